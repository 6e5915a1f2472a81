#include <wold/route_place.h>

#include "core/random.h"
#include "measure.h"

enum {
    MAX_FIXES = 8000,
    SEEDS = 6
};

typedef struct track {
    double points[2 * MAX_FIXES];
    size_t count;
    wold_random random;
    double jitter; /* a standard deviation */
} track;

typedef void path(double along, double *x, double *z);

static double noise(track *t)
{
    double sum = 0;
    for (int i = 0; i < 3; i++)
        sum += wold_random_between(&t->random, -1, 1);
    return sum * t->jitter;
}

static void add_fix(track *t, double x, double z)
{
    assert_true(t->count < MAX_FIXES);
    t->points[2 * t->count] = x + noise(t);
    t->points[2 * t->count + 1] = z + noise(t);
    t->count++;
}

/* Travels a path, `aside` metres to the south of it. */
static void travel(track *t, path *way, double from, double to, double stride, double aside)
{
    const int steps = (int)ceil(fabs(to - from) / stride);
    for (int i = 0; i <= steps; i++) {
        double x, z;
        way(from + (to - from) * i / steps, &x, &z);
        add_fix(t, x, z + aside);
    }
}

static double length_of(const double *points, size_t count, bool closed)
{
    double length = 0;
    for (size_t i = 0; i + !closed < count; i++) {
        const double *next = &points[2 * ((i + 1) % count)];
        length += hypot(next[0] - points[2 * i], next[1] - points[2 * i + 1]);
    }
    return length;
}

static void winding(double along, double *x, double *z)
{
    *x = along;
    *z = 60 * sin(along / 110) + 12 * sin(along / 37);
}

/* One lap in 1000. */
static void oval(double along, double *x, double *z)
{
    *x = 220 * cos(along * M_PI / 500);
    *z = 110 * sin(along * M_PI / 500);
}

/* Legs of 150 m, 7 m apart, joined by half circles. */
static void switchbacks(double along, double *x, double *z)
{
    const double turn = 3.5 * M_PI, leg = floor(along / (150 + turn));
    const double into = along - leg * (150 + turn), angle = fmax(into - 150, 0) / 3.5;
    const double ahead = fmin(into, 150) + 3.5 * sin(angle);
    *x = fmod(leg, 2) == 0 ? ahead : 150 - ahead;
    *z = 7 * leg + 3.5 * (1 - cos(angle));
}

/* Legs of 60 m, joined by half circles of radius 9 m. */
static void mountain_pass(double along, double *x, double *z)
{
    const double turn = 9 * M_PI, leg = floor(along / (60 + turn));
    const double into = along - leg * (60 + turn), angle = fmax(into - 60, 0) / 9;
    const double ahead = fmin(into, 60) + 9 * sin(angle);
    *x = fmod(leg, 2) == 0 ? ahead : 60 - ahead;
    *z = 18 * leg + 9 * (1 - cos(angle));
}

static wold_road *solve(fixture *f, const double *points, size_t count)
{
    wold_road_desc desc = drawn(points, 2 * count);
    desc.kind = WOLD_LINE_TRACED;
    wold_road *road;
    assert_ok(f, try_road(f, plain, &desc, &road));
    assert_sound(wold_road_describe(road), 0.1);
    return road;
}

/* The road must be this stretch of the path, and nothing else. */
static wold_road_summary assert_follows(fixture *f, const track *t, path *way, double from,
                                        double to, bool closed)
{
    static track truth;
    truth = (track){0};
    travel(&truth, way, from, to, 3, 0);
    wold_road *road = solve(f, t->points, t->count);
    const wold_road_line *l = wold_road_describe(road);
    assert_int_equal(l->closed, closed);
    assert_between(furthest_from(l, truth.points, truth.count), 0, 5 + 1.5 * t->jitter);
    assert_near(l->length / length_of(truth.points, truth.count, false), 1, 0.03);
    assert_int_equal(assert_headroom(l, l), 0);
    const wold_road_summary summary = *wold_road_summarise(road);
    wold_road_destroy(road);
    return summary;
}

static void jitter_repeats_stops_and_strays_go(void **state)
{
    static track t;
    const double strides[] = {1.4, 5, 14};
    for (uint64_t run = 0; run < 3 * SEEDS; run++) {
        t = (track){.random = {run}, .jitter = run % 2 ? 2 : 0.5};
        const double jitter = t.jitter, stride = strides[run % 3];
        double x, z;
        travel(&t, winding, 0, 400, stride, 0);
        winding(400, &x, &z);
        t.jitter = 2.5;
        for (int i = 0; i < 120; i++)
            add_fix(&t, x, z);
        t.jitter = jitter;
        travel(&t, winding, 400, 900, stride, 0);
        add_fix(&t, 930, 200);
        travel(&t, winding, 905, 1200, stride, 0);
        for (int i = 0; i < 2 * 30; i++)
            t.points[2 * t.count + i] = t.points[2 * t.count + i - 2];
        t.count += 30;
        travel(&t, winding, 1200, 1500, stride, 0);
        const wold_road_summary summary = assert_follows(*state, &t, winding, 0, 1500, false);
        assert_between(summary.tightest_bend, 35, 146); /* within twice the path's 73 m */
    }
}

static void the_way_home_is_trimmed_and_reported(void **state)
{
    static track t;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        t = (track){.random = {seed}, .jitter = (double)(seed % 3) * 0.7};
        travel(&t, winding, 0, 1200, 8, 0);
        travel(&t, winding, 1200, seed % 2 ? 0 : 700, 8, 3);
        const wold_road_summary summary = assert_follows(*state, &t, winding, 0, 1200, false);
        assert_near(summary.trimmed, seed % 2 ? 1310 : 545, 70);
    }
}

static void a_side_trip_and_a_false_start_are_left_out(void **state)
{
    static track t;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        t = (track){.random = {seed}, .jitter = (double)(seed % 3) * 0.5};
        double x, z;
        winding(700, &x, &z);
        travel(&t, winding, 150, 0, 8, 2);
        travel(&t, winding, 0, 700, 8, 0);
        for (int i = -19; i < 20; i++)
            add_fix(&t, x + (i < 0 ? -1 : 1), z - 8 * (20 - abs(i)));
        travel(&t, winding, 700, 1500, 8, 0);
        assert_near(assert_follows(*state, &t, winding, 0, 1500, false).trimmed, 480, 50);
    }
}

static void wrong_turns_and_steps_back_are_left_out(void **state)
{
    static track t;
    for (int reach = 4; reach <= 64; reach += 6) {
        t = (track){.random = {(uint64_t)reach}, .jitter = reach % 4 ? 1 : 0};
        double x, z;
        winding(900, &x, &z);
        travel(&t, winding, fmin(reach, 16), 0, 4, 1);
        travel(&t, winding, 0, 400, 4, 0);
        travel(&t, winding, 400, 400 - reach, 4, 1);
        travel(&t, winding, 400 - reach, 900, 4, 0);
        for (int i = 2 - reach; i < reach; i += 4)
            add_fix(&t, x, z + reach - abs(i));
        travel(&t, winding, 900, 1500, 4, 0);
        travel(&t, winding, 1500, 1500 - fmin(reach, 16), 4, 1);
        assert_between(assert_follows(*state, &t, winding, 0, 1500, false).tightest_bend, 15, 146);
    }
}

static void a_loop_is_recognised_however_it_ends(void **state)
{
    static track t;
    const double ends[] = {985, 1000, 1012, 1100, 3400};
    for (uint64_t run = 0; run < 2 * WOLD_COUNT(ends); run++) {
        t = (track){.random = {run}, .jitter = run % 2 ? 1.5 : 0};
        travel(&t, oval, 0, ends[run / 2], 9, 0);
        assert_between(assert_follows(*state, &t, oval, 0, 1000, true).tightest_bend, 20, 70);
    }
    t = (track){0};
    travel(&t, oval, 0, 900, 9, 0);
    assert_follows(*state, &t, oval, 0, 900, false);
}

static void legs_seven_metres_apart_stay_switchbacks(void **state)
{
    static track t;
    for (int legs = 2; legs <= 6; legs += 2) {
        t = (track){0};
        travel(&t, switchbacks, 0, 161 * legs - 60, 3, 0);
        const wold_road_summary summary =
            assert_follows(*state, &t, switchbacks, 0, 161 * legs - 60, false);
        assert_true(summary.trimmed == 0);
        assert_between(summary.speed.least, 15 * KMH, 30 * KMH);
    }
}

static void noisy_hairpins_keep_their_length(void **state)
{
    static track t;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        t = (track){.random = {seed}, .jitter = 1.5};
        travel(&t, mountain_pass, 0, 940, 3, 0);
        assert_follows(*state, &t, mountain_pass, 0, 940, false);
    }
}

static void a_hairpin_of_one_vertex_is_opened(void **state)
{
    for (int spread = -120; spread <= 120; spread += 16) {
        const double points[] = {0, 0, 300 + spread / 50.0,
                                 0, 0, 5.0 * spread / fmin(abs(spread) / 6.0, 5)};
        wold_road *road = solve(*state, points, 3);
        const wold_road_line *l = wold_road_describe(road);
        const size_t tip = nearest_point(l, points[2], 0);
        assert_between(hypot(l->x[tip] - points[2], l->z[tip]), 0, 8);
        assert_between(furthest_from(l, points, 3), 0, 8);
        assert_int_equal(assert_headroom(l, l), 0);
        wold_road_destroy(road);
    }
}

static void assert_keeps_to_its_file(fixture *f, const char *name, bool closed, bool crosses)
{
    const wold_path file = shared_data(name);
    wold_route *route;
    assert_ok(f, wold_route_load(f->ctx, file.text, NULL, &route, &f->err));
    static track t;
    assert_true(route->count < MAX_FIXES);
    wold_route_place(route, NULL, t.points);
    wold_road *road = solve(f, t.points, route->count);
    const wold_road_line *l = wold_road_describe(road);
    assert_int_equal(l->closed, closed);
    assert_between(furthest_from(l, t.points, route->count), 0, 5);
    for (const double *p = t.points; p < t.points + 2 * route->count; p += 2) {
        const size_t i = nearest_point(l, p[0], p[1]);
        assert_between(hypot(l->x[i] - p[0], l->z[i] - p[1]), 0, 5);
    }
    assert_near(l->length / length_of(t.points, route->count, closed), 1, 0.01);
    assert_int_equal(assert_headroom(l, l) > 0, crosses);
    assert_true(wold_road_summarise(road)->trimmed == 0);
    wold_road_destroy(road);
    wold_route_destroy(route);
}

static void real_roads_keep_their_line_and_length(void **state)
{
    assert_keeps_to_its_file(*state, "routes/stelvio.gpx", false, false);
    assert_keeps_to_its_file(*state, "routes/mc-1929.geojson", true, false);
    assert_keeps_to_its_file(*state, "routes/jp-1962.geojson", true, true);
    assert_keeps_to_its_file(*state, "routes/Suzuka.csv", true, true);
}

static void a_route_over_the_date_line_is_centred(void **state)
{
    (void)state;
    const wold_route route = {"", 2, true, (double[]){179.99, -179.97}, (double[]){0, 0}};
    double points[4];
    wold_route_place(&route, NULL, points);
    assert_near(wold_route_middle(&route).longitude, -179.99, 1e-9);
    assert_near(points[0], -2226, 1);
    assert_near(points[2], 2226, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(jitter_repeats_stops_and_strays_go),
                                       TEST(the_way_home_is_trimmed_and_reported),
                                       TEST(a_side_trip_and_a_false_start_are_left_out),
                                       TEST(wrong_turns_and_steps_back_are_left_out),
                                       TEST(a_loop_is_recognised_however_it_ends),
                                       TEST(legs_seven_metres_apart_stay_switchbacks),
                                       TEST(noisy_hairpins_keep_their_length),
                                       TEST(a_hairpin_of_one_vertex_is_opened),
                                       TEST(real_roads_keep_their_line_and_length),
                                       TEST(a_route_over_the_date_line_is_centred)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
