#include "core/random.h"
#include "measure.h"

static double tightest(const wold_road_line *l)
{
    double sharpest = 0;
    for (size_t i = 0; i < l->count; i++)
        sharpest = fmax(sharpest, fabs(l->curvature[i]));
    return 1 / sharpest;
}

static double largest_curvature_step(const wold_road_line *l)
{
    double largest = 0;
    for (size_t i = 1; i < l->count; i++)
        largest = fmax(largest, fabs(l->curvature[i] - l->curvature[i - 1]));
    return largest;
}

static double plan_tightest(const wold_plan *plan)
{
    double sharpest = 0;
    for (const wold_plan_point *p = plan->points; p + 2 < plan->points + plan->count; p++) {
        const double ax = p[1].x - p[0].x, az = p[1].z - p[0].z;
        const double bx = p[2].x - p[1].x, bz = p[2].z - p[1].z;
        sharpest = fmax(sharpest, fabs(atan2(ax * bz - az * bx, ax * bx + az * bz)) /
                                      ((hypot(ax, az) + hypot(bx, bz)) / 2));
    }
    return 1 / sharpest;
}

static void a_corner_has_the_design_radius_spirals_and_bank(void **state)
{
    fixture *f = *state;
    const double points[] = {-1500, 0, 0, 0, 0, 1500}; /* east, then south: a right turn */
    for (int flat = 0; flat < 2; flat++) {
        wold_road_desc desc = DRAWN(points);
        desc.max_bank = flat ? 0 : 0.1;
        wold_road *road;
        assert_ok(f, try_road(f, plain, &desc, &road));
        const wold_road_line *l = wold_road_describe(road);
        const size_t apex = nearest_point(l, 0, 0);
        assert_sound(l, 0.1);
        assert_near(1 / l->curvature[apex], flat ? 315 : 270, 1);
        assert_between(largest_curvature_step(l), 0, 0.07 * l->curvature[apex]);
        assert_near(l->speed[apex], 200 * KMH, 0.2);
        assert_near(l->bank[apex], desc.max_bank, 1e-9);
        size_t entry = 0;
        while (l->curvature[entry] < 0.95 * l->curvature[apex])
            entry++;
        assert_near(l->bank[entry], desc.max_bank, 0.002);
        assert_near(l->z[nearest_point(l, -400, 0)], 0, 1e-6);
        assert_true(l->clearing[apex] > l->clearing[0] + 2);
        wold_road_destroy(road);
    }
}

static void a_switchback_keeps_its_legs_and_is_slower(void **state)
{
    fixture *f = *state;
    const double points[] = {0, 0, 500, 0, 500, 40, 0, 40};
    const wold_road_desc desc = DRAWN(points);
    wold_road *road;
    assert_ok(f, try_road(f, plain, &desc, &road));
    const wold_road_line *l = wold_road_describe(road);
    assert_sound(l, 0.1);
    assert_between(furthest_from(l, points, 4), 0, 7);
    assert_between(l->x[nearest_point(l, 500, 20)], 499, 501);
    assert_between(tightest(l), 11, 18);
    assert_between(wold_road_summarise(road)->speed.least, 35 * KMH, 50 * KMH);
    assert_true(wold_road_summarise(road)->varies);
    wold_road_destroy(road);
}

static void a_zigzag_keeps_the_length_that_it_climbs_in(void **state)
{
    fixture *f = *state;
    const double points[] = {0, 0, 300, 50, 0, 100, 300, 150, 0, 200};
    const wold_road_desc desc = DRAWN(points);
    wold_road *road;
    assert_ok(f, try_road(f, plain, &desc, &road));
    const wold_road_line *l = wold_road_describe(road);
    assert_sound(l, 0.1);
    assert_between(furthest_from(l, points, 5), 0, 8);
    assert_between(l->length / (4 * hypot(300, 50)), 0.8, 1);
    assert_between(tightest(l), 6, 12);
    wold_road_destroy(road);
}

static void a_sampled_curve_is_left_alone(void **state)
{
    fixture *f = *state;
    double points[2 * 40];
    for (int i = 0; i < 40; i++) {
        points[2 * i] = 120 * cos(i * M_PI / 20);
        points[2 * i + 1] = 120 * sin(i * M_PI / 20);
    }
    wold_road_desc desc = DRAWN(points);
    desc.closed = true;
    wold_road *road;
    assert_ok(f, try_road(f, plain, &desc, &road));
    const wold_road_line *l = wold_road_describe(road);
    assert_sound(l, 0.1);
    for (size_t i = 0; i < l->count; i++) {
        assert_near(hypot(l->x[i], l->z[i]), 120, 0.6);
        assert_near(1 / l->curvature[i], 120, 2);
    }
    assert_false(wold_road_summarise(road)->varies);
    wold_road_destroy(road);
}

static void mixed_radii_come_in_their_shares(void **state)
{
    (void)state;
    double radii[10], again[10];
    wold_plan_mix_radii(270, 3, 10, radii);
    wold_plan_mix_radii(270, 4, 10, again);
    assert_memory_not_equal(radii, again, sizeof radii);
    const double factors[] = {0.22, 0.5, 1, 1.9, 3.2};
    const int shares[] = {1, 2, 4, 2, 1};
    for (int k = 0; k < 5; k++) {
        int count = 0;
        for (int i = 0; i < 10; i++)
            count += fabs(radii[i] - 270 * factors[k]) < 1e-9;
        assert_int_equal(count, shares[k]);
    }
}

static void holding_a_radius_relaxes_a_jagged_line(void **state)
{
    fixture *f = *state;
    for (uint64_t seed = 0; seed < 8; seed++) {
        wold_random random = {seed};
        double points[2 * 30];
        for (int i = 0; i < 30; i++) {
            points[2 * i] = 100 * i;
            points[2 * i + 1] = wold_random_between(&random, -120, 120);
        }
        wold_plan *plan, *held;
        assert_ok(f, wold_plan_create(f->ctx, points, 30, false, &plan, &f->err));
        assert_ok(f, wold_plan_hold_radius(plan, 150, &held, &f->err));
        assert_between(plan_tightest(held), 150, 200);
        assert_near(held->points[0].z, points[1], 0.01);
        assert_near(held->points[held->count - 1].z, points[59], 0.01);
        wold_plan_destroy(held);
        wold_plan_destroy(plan);
    }
    wold_plan *small, *none;
    assert_ok(f,
              wold_plan_create(f->ctx, (double[]){0, 0, 90, 0, 0, 90}, 3, true, &small, &f->err));
    assert_refused(f, wold_plan_hold_radius(small, 150, &none, &f->err), WOLD_IMPOSSIBLE, "150 m");
    assert_null(none);
    wold_plan_destroy(small);
}

static double knoll(double x, double z)
{
    return 20 + 50 * exp(-(x * x + (z - 40) * (z - 40)) / (2 * 110 * 110));
}

static void easing_goes_round_a_hill(void **state)
{
    fixture *f = *state;
    const double points[] = {-1200, 0, 1200, 0};
    wold_road_desc desc = DRAWN(points);
    desc.ease = true;
    wold_road *road;
    assert_ok(f, try_road(f, knoll, &desc, &road));
    const wold_road_line *l = wold_road_describe(road);
    assert_sound(l, 0.14);
    assert_between(knoll(0, 0), 60, 70);
    for (size_t i = 0; i < l->count; i++)
        assert_between(knoll(l->x[i], l->z[i]), 20, 28);
    assert_between(furthest_from(l, points, 2), 100, 300);
    assert_between(tightest(l), 265, INFINITY);
    assert_near(l->z[0], 0, 0.01);
    wold_road_destroy(road);
}

static void a_reversed_circuit_keeps_its_first_point(void **state)
{
    fixture *f = *state;
    const double points[] = {0, 0, 900, 0, 900, 900, -900, 900, -900, 0, 0, 0};
    wold_road_desc desc = DRAWN(points);
    desc.reversed = true;
    desc.start_at = (double[]){-950, 450};
    wold_road *road;
    assert_ok(f, try_road(f, plain, &desc, &road));
    const wold_road_line *l = wold_road_describe(road);
    assert_true(l->closed);
    assert_near(hypot(l->x[0], l->z[0]), 0, 1e-6);
    assert_near(l->heading_x[0], -1, 1e-6);
    assert_near(l->start, l->station[nearest_point(l, -950, 450)], 1e-9);
    wold_road_destroy(road);
}

static void unusable_lines_are_refused(void **state)
{
    fixture *f = *state;
    static const struct {
        double points[6];
        wold_status status;
        const char *words;
    } cases[] = {{{5, 5, 5, 5, 5, 5}, WOLD_INVALID, "at least 2 different points"},
                 {{0, 0, NAN, 0, 9, 9}, WOLD_INVALID, "point 1"},
                 {{0, 0, 0.1, 0, 0.2, 0}, WOLD_INVALID, "must be in metres"},
                 {{0, 0, 9e5, 0, 0, 9e5}, WOLD_TOO_LARGE, "the limit is 1000 km"},
                 {{0, 0, 500, 0, 100, 0}, WOLD_IMPOSSIBLE, "turns back on itself at station"}};
    for (size_t i = 0; i < WOLD_COUNT(cases); i++) {
        const wold_road_desc desc = DRAWN(cases[i].points);
        wold_road *road;
        assert_refused(f, try_road(f, plain, &desc, &road), cases[i].status, cases[i].words);
        assert_null(road);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(a_corner_has_the_design_radius_spirals_and_bank),
                                       TEST(a_switchback_keeps_its_legs_and_is_slower),
                                       TEST(a_zigzag_keeps_the_length_that_it_climbs_in),
                                       TEST(a_sampled_curve_is_left_alone),
                                       TEST(mixed_radii_come_in_their_shares),
                                       TEST(holding_a_radius_relaxes_a_jagged_line),
                                       TEST(easing_goes_round_a_hill),
                                       TEST(a_reversed_circuit_keeps_its_first_point),
                                       TEST(unusable_lines_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
