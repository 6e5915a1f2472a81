#include <wold/road_draft.h>

#include "measure.h"

static const double west_to_east[] = {-1000, 0, 1000, 0};

static double bump(double x, double width)
{
    return exp(-x * x / (width * width));
}

static const wold_road_line *solve(fixture *f, surface *ground, const wold_road_desc *desc,
                                   wold_road **road)
{
    assert_ok(f, try_road(f, ground, desc, road));
    assert_sound(wold_road_describe(*road), desc->max_grade > 0 ? desc->max_grade : 0.14);
    return wold_road_describe(*road);
}

static wold_structure structure_at(const wold_road_line *l, double x)
{
    return l->structure[nearest_point(l, x, 0)];
}

static double swells(double x, double z)
{
    (void)z;
    return 30 + 8 * sin(x / 200);
}

static void gentle_land_is_followed(void **state)
{
    const wold_road_desc desc = DRAWN(west_to_east);
    wold_road *road;
    const wold_road_line *l = solve(*state, swells, &desc, &road);
    for (size_t i = 0; i < l->count; i++)
        assert_near(l->y[i], swells(l->x[i], 0), 0.1);
    wold_road_destroy(road);
}

static double step_up(double x, double z)
{
    (void)z;
    return x < 0 ? 20 : 30;
}

/* The least earthwork over a cliff is a ramp at the limit, half cut and half fill. */
static void cut_and_fill_share_a_cliff(void **state)
{
    wold_road_desc desc = DRAWN(west_to_east);
    desc.max_grade = 0.04;
    desc.design_speed = 50 * KMH;
    desc.smoothing = 0;
    wold_road *road;
    const wold_road_line *l = solve(*state, step_up, &desc, &road);
    for (size_t i = 0; i < l->count; i++)
        assert_near(l->y[i], fmin(fmax(25 + 0.04 * l->x[i], 20), 30), 0.25);
    wold_road_destroy(road);
}

static double ridge_and_gorge(double x, double z)
{
    (void)z;
    return 400 + 150 * bump(x + 450, 110) - 320 * bump(x - 450, 110);
}

static void a_ridge_is_bored_and_a_gorge_spanned_evenly(void **state)
{
    const wold_road_desc desc = DRAWN(west_to_east);
    wold_road *road;
    const wold_road_line *l = solve(*state, ridge_and_gorge, &desc, &road);
    assert_structures_fit(l);
    assert_int_equal(structure_at(l, -450), WOLD_TUNNEL);
    assert_int_equal(structure_at(l, 0), WOLD_ON_GROUND);
    assert_int_equal(structure_at(l, 450), WOLD_BRIDGE);
    assert_near(l->y[nearest_point(l, -450, 0)], l->y[nearest_point(l, -590, 0)], 4);
    assert_near(l->y[nearest_point(l, 450, 0)], l->y[nearest_point(l, 590, 0)], 4);
    assert_near(l->y[nearest_point(l, 0, 0)], 400, 1);
    wold_road_destroy(road);
}

static double mountainside(double x, double z)
{
    return 900 + 60 * bump(x, 150) + 9 * z;
}

static void a_bore_needs_cover_across_its_width(void **state)
{
    const wold_road_desc desc = DRAWN(west_to_east);
    wold_road *road;
    const wold_road_line *l = solve(*state, mountainside, &desc, &road);
    const size_t middle = nearest_point(l, 0, 0);
    assert_between(l->land[middle] - l->y[middle], 18, 60);
    assert_true(metres_on(l, WOLD_TUNNEL) == 0);
    wold_road_destroy(road);
}

static double two_bays(double x, double z)
{
    (void)z;
    return 4 - 7 * bump(x + 450, 150) - 40 * bump(x - 450, 100);
}

static void shallows_get_a_causeway_and_deeps_a_bridge(void **state)
{
    const wold_road_desc desc = DRAWN(west_to_east);
    wold_road *road;
    const wold_road_line *l = solve(*state, two_bays, &desc, &road);
    assert_structures_fit(l);
    assert_int_equal(structure_at(l, -450), WOLD_CAUSEWAY);
    assert_int_equal(structure_at(l, 450), WOLD_BRIDGE);
    assert_between(l->y[nearest_point(l, -450, 0)], 2.5, 2.7);
    wold_road_destroy(road);
}

static double shore(double x, double z)
{
    (void)z;
    return -0.2 * bump(x, 1) + 1e-3;
}

static void land_at_sea_level_needs_no_structure(void **state)
{
    const wold_road_desc desc = DRAWN(west_to_east);
    wold_road *road;
    const wold_road_line *l = solve(*state, shore, &desc, &road);
    assert_near(metres_on(l, WOLD_ON_GROUND), 2000, 0.01);
    assert_between(l->y[0], 0.5, 1);
    wold_road_destroy(road);
}

/* A brook 5 m wide at x = -600, and a shallow river 100 m wide on top of a plateau at x = 300. */
static double beds(double x, double z)
{
    const double plateau = 200 * fmin(fmax(2.5 - fabs(x - 300) / 100, 0), 1);
    return 700 + 0.001 * z + plateau - (fabs(x + 600) < 2.5 || fabs(x - 300) < 50 ? 1 : 0);
}

static double rivers(double x, double z)
{
    return fabs(x + 600) < 2.5 || fabs(x - 300) < 50 ? beds(x, z) + 0.4 : 0;
}

static void rivers_are_bridged_or_passed_deep_under(void **state)
{
    static surface *const water = rivers;
    wold_road_desc desc = DRAWN(west_to_east);
    desc.water = sample_surface;
    desc.water_user = &water;
    wold_road *road;
    const wold_road_line *l = solve(*state, beds, &desc, &road);
    assert_int_equal(structure_at(l, -600), WOLD_BRIDGE);
    assert_between(l->y[nearest_point(l, -600, 0)] - rivers(-600, 0), 2.5, 4);
    assert_between(metres_on(l, WOLD_BRIDGE), 16, 40);
    assert_int_equal(structure_at(l, 300), WOLD_TUNNEL);
    wold_road_destroy(road);

    desc.points = (double[]){180, 0, 420, 0};
    l = solve(*state, beds, &desc, &road);
    assert_int_equal(structure_at(l, 300), WOLD_BRIDGE);
    assert_true(metres_on(l, WOLD_CAUSEWAY) == 0);
    wold_road_destroy(road);
}

static void overrides_change_the_structure_and_the_profile(void **state)
{
    fixture *f = *state;
    wold_structure_override overrides[] = {{300, 500, WOLD_TUNNEL}, {1400, 1500, WOLD_BRIDGE}};
    wold_road_desc desc = DRAWN(west_to_east);
    desc.overrides = overrides;
    desc.override_count = 2;
    wold_road *road;
    const wold_road_line *l = solve(f, plain, &desc, &road);
    assert_structures_fit(l);
    assert_near(metres_on(l, WOLD_TUNNEL), 200, 8);
    assert_near(metres_on(l, WOLD_BRIDGE), 100, 8);
    wold_road_destroy(road);

    assert_refused(f, try_road(f, two_bays, &desc, &road), WOLD_IMPOSSIBLE,
                   "get deep enough for its tunnel at stations 2");
    overrides[0] = (wold_structure_override){0, 1000, WOLD_ON_GROUND};
    assert_true(metres_on(solve(f, ridge_and_gorge, &desc, &road), WOLD_TUNNEL) == 0);
    wold_road_destroy(road);
    overrides[1].from = 2500;
    assert_refused(f, try_road(f, plain, &desc, &road), WOLD_INVALID, "structures[1]");
}

static double incline(double x, double z)
{
    (void)z;
    return 300 + 0.06 * x;
}

static void limits_given_for_each_point_hold_there(void **state)
{
    const double points[] = {-1000, 0, -100, 0, 100, 0, 1000, 0};
    wold_road_desc desc = DRAWN(points);
    desc.point_grade = (double[]){0.02, 0.02, 0.2, 0.2};
    desc.point_speed = (double[]){10, 10, 30, 30};
    desc.point_width = (double[]){6, 6, 12, 12};
    desc.max_grade = 0.08;
    for (int reversed = 0; reversed < 2; reversed++) {
        desc.reversed = reversed;
        wold_road *road;
        const wold_road_line *l = solve(*state, incline, &desc, &road);
        for (size_t i = 0; i + 1 < l->count; i++) {
            if (fabs(l->x[i]) < 130)
                continue;
            assert_between(fabs(grade_after(l, i)), 0, l->x[i] < 0 ? 0.02 : 0.08);
            assert_near(l->speed[i], l->x[i] < 0 ? 10 : 30, 1e-6);
            assert_near(2 * half_carriageway(l, i), l->x[i] < 0 ? 6 : 12, 1e-6);
        }
        wold_road_destroy(road);
    }
}

static void a_road_starts_and_ends_on_the_ground(void **state)
{
    const double points[] = {-540, 0, 1000, 0};
    const wold_road_desc desc = DRAWN(points);
    wold_road *road;
    const wold_road_line *l = solve(*state, ridge_and_gorge, &desc, &road);
    assert_near(l->y[0], l->land[0], 2.1);
    assert_near(l->y[l->count - 1], 400, 2.1);
    wold_road_destroy(road);
}

static void a_long_climb_gets_a_lane(void **state)
{
    const double points[] = {-2000, 0, 2000, 0};
    const wold_road_desc desc = DRAWN(points);
    wold_road *road;
    const wold_road_line *l = solve(*state, incline, &desc, &road);
    double widened = 0;
    for (size_t i = 0; i < l->count; i++)
        widened += l->widening[i] > 0 ? l->step : 0;
    assert_between(widened, 400, 0.16 * l->length);
    assert_near(wold_road_summarise(road)->widening.most, 3.6, 1e-6);
    wold_road_destroy(road);
}

static void an_editor_can_change_a_draft_between_steps(void **state)
{
    fixture *f = *state;
    static surface *const ground = incline;
    const wold_road_desc desc = DRAWN(west_to_east);
    wold_height *land;
    wold_plan *plan;
    wold_road_draft *draft;
    wold_road *road;
    assert_ok(f, wold_height_from_sampler(f->ctx, sample_surface, &ground, &land, &f->err));
    assert_ok(f, wold_road_make_plan(f->ctx, land, &desc, &plan, &f->err));
    assert_ok(f, wold_road_draft_create(plan, land, &desc, &draft, &f->err));
    assert_refused(f, wold_road_draft_solve_profile(draft, &f->err), WOLD_INVALID, "characterise");
    wold_road_draft_characterise(draft);
    for (size_t i = 0; i < draft->line->count; i++)
        draft->grade_limit[i] = 0.03;
    assert_ok(f, wold_road_draft_solve_profile(draft, &f->err));
    wold_road_draft_choose_structures(draft);
    assert_ok(f, wold_road_draft_finish(draft, &road, &f->err));
    wold_road_draft_destroy(draft);
    assert_sound(wold_road_describe(road), 0.03);
    wold_road_destroy(road);
    wold_plan_destroy(plan);
    wold_height_destroy(land);
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(gentle_land_is_followed),
                                       TEST(cut_and_fill_share_a_cliff),
                                       TEST(a_ridge_is_bored_and_a_gorge_spanned_evenly),
                                       TEST(a_bore_needs_cover_across_its_width),
                                       TEST(shallows_get_a_causeway_and_deeps_a_bridge),
                                       TEST(land_at_sea_level_needs_no_structure),
                                       TEST(rivers_are_bridged_or_passed_deep_under),
                                       TEST(overrides_change_the_structure_and_the_profile),
                                       TEST(limits_given_for_each_point_hold_there),
                                       TEST(a_road_starts_and_ends_on_the_ground),
                                       TEST(a_long_climb_gets_a_lane),
                                       TEST(an_editor_can_change_a_draft_between_steps)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
