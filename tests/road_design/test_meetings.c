#include "measure.h"

static const double west_to_east[] = {-600, 0, 600, 0};

static double hillside(double x, double z)
{
    return 80 + 0.05 * x + 0.04 * z;
}

static double valley(double x, double z)
{
    (void)z;
    return 80 - 50 * exp(-x * x / 4900);
}

/* Solves a road along the x axis and then another. */
static wold_status try_two(fixture *f, surface *ground, wold_road_desc second, wold_road *roads[2])
{
    const wold_road_desc first = DRAWN(west_to_east);
    assert_ok(f, try_road(f, ground, &first, &roads[0]));
    second.earlier = (const wold_road *const *)roads;
    second.earlier_count = 1;
    return try_road(f, ground, &second, &roads[1]);
}

static void destroy_two(wold_road *roads[2])
{
    wold_road_destroy(roads[0]);
    wold_road_destroy(roads[1]);
}

static void a_figure_of_eight_bridges_itself_at_any_angle(void **state)
{
    fixture *f = *state;
    for (int half_height = 60; half_height <= 900; half_height *= 2) {
        const double h = half_height;
        /* It starts at the crossing, so that this lies over the circuit's join. */
        const double points[] = {0, 0, 700, h, 700, -h, -700, h, -700, -h};
        wold_road_desc desc = DRAWN(points);
        desc.closed = true;
        desc.max_grade = 0.06;
        wold_road *road;
        assert_ok(f, try_road(f, hillside, &desc, &road));
        const wold_road_line *l = wold_road_describe(road);
        assert_sound(l, 0.06);
        assert_true(assert_headroom(l, l) > 0);
        wold_road_destroy(road);
    }
}

static void a_loop_too_short_to_clear_itself_names_its_stations(void **state)
{
    fixture *f = *state;
    const double points[] = {-300, 0, 40, 0, 40, 40, 0, 40, 0, -300};
    wold_road_desc desc = DRAWN(points);
    desc.max_grade = 0.02;
    wold_road *road;
    assert_refused(f, try_road(f, plain, &desc, &road), WOLD_IMPOSSIBLE,
                   "cannot cross with headroom at stations 2");
    assert_non_null(strstr(f->err.message, "raise its grade limit"));
    desc.max_grade = 0.1;
    assert_ok(f, try_road(f, plain, &desc, &road));
    assert_true(assert_headroom(wold_road_describe(road), wold_road_describe(road)) > 0);
    wold_road_destroy(road);
}

static void a_later_road_goes_over_unless_there_is_a_bridge(void **state)
{
    fixture *f = *state;
    const double points[] = {0, -500, 0, 500};
    for (int under = 0; under < 2; under++) {
        wold_road *roads[2];
        assert_ok(f, try_two(f, under ? valley : hillside, DRAWN(points), roads));
        const wold_road_line *first = wold_road_describe(roads[0]);
        const wold_road_line *second = wold_road_describe(roads[1]);
        assert_true(assert_headroom(first, second) > 0);
        assert_int_equal(metres_on(second, WOLD_BRIDGE) == 0, under);
        destroy_two(roads);
    }
}

/* For a place on the crown. */
static double height_at(const wold_road_line *l, const double place[2])
{
    const size_t nearest = nearest_point(l, place[0], place[1]), i = nearest ? nearest - 1 : 0;
    const double along =
        (place[0] - l->x[i]) * l->heading_x[i] + (place[1] - l->z[i]) * l->heading_z[i];
    return l->y[i] + (l->y[i + 1] - l->y[i]) * along / l->step;
}

static void a_road_that_ends_on_another_meets_it(void **state)
{
    fixture *f = *state;
    /* The last two are met by the first road's end, and carry on from it. */
    const double cases[][4] = {
        {200, -500, 100, 1}, {-60, 0, -400, 200}, {600, -300, 600, 300}, {600, 0, 900, 40}};
    const double places[][2] = {{100, 1}, {-60, 0}, {600, 0}, {600, 0}};
    for (size_t k = 0; k < WOLD_COUNT(cases); k++) {
        wold_road *roads[2];
        assert_ok(f, try_two(f, valley, DRAWN(cases[k]), roads));
        const wold_road_line *first = wold_road_describe(roads[0]);
        const wold_road_line *second = wold_road_describe(roads[1]);
        assert_sound(second, 0.14);
        assert_near(height_at(second, places[k]), height_at(first, places[k]), 0.02);
        destroy_two(roads);
    }
}

static void two_junctions_too_far_apart_in_height_are_refused(void **state)
{
    fixture *f = *state;
    const double points[] = {-400, 0, 0, 200, 400, 0};
    wold_road_desc desc = DRAWN(points);
    desc.max_grade = 0.02;
    wold_road *roads[2];
    assert_refused(f, try_two(f, hillside, desc, roads), WOLD_IMPOSSIBLE,
                   "meet the other road at its height");
    destroy_two(roads);
}

static void a_road_beside_another_gives_way_to_it(void **state)
{
    fixture *f = *state;
    const double points[] = {-300, 8.5, 300, 8.5};
    wold_road *roads[2];
    assert_ok(f, try_two(f, plain, DRAWN(points), roads));
    const wold_road_line *l = wold_road_describe(roads[1]);
    assert_sound(l, 0.1);
    assert_int_equal(assert_headroom(wold_road_describe(roads[0]), l), 0);
    for (size_t i = 0; i < l->count; i++) {
        assert_between(l->room_left[i], 2.5, 8.5 - 5.3);
        assert_true(l->room_right[i] == WOLD_ROAD_OPEN_ROOM);
    }
    destroy_two(roads);
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(a_figure_of_eight_bridges_itself_at_any_angle),
                                       TEST(a_loop_too_short_to_clear_itself_names_its_stations),
                                       TEST(a_later_road_goes_over_unless_there_is_a_bridge),
                                       TEST(a_road_that_ends_on_another_meets_it),
                                       TEST(two_junctions_too_far_apart_in_height_are_refused),
                                       TEST(a_road_beside_another_gives_way_to_it)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
