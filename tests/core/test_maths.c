#include "support/support.h"

#include "core/maths.h"
#include "core/random.h"
#include "core/rect_index.h"

#include <wold/geo.h>

static void functions_agree_with_the_c_library(void **state)
{
    (void)state;
    wold_random random = {1};
    for (int i = 0; i < 20000; i++) {
        const double angle = wold_random_between(&random, -1000, 1000);
        const double other = wold_random_between(&random, -30, 30);
        assert_near(wold_sin(angle), sin(angle), 1e-15);
        assert_near(wold_cos(angle), cos(angle), 1e-15);
        assert_near(wold_atan2(angle / 40, other), atan2(angle / 40, other), 2e-15);
        assert_near(wold_exp(other) / exp(other), 1, 1e-15);
        assert_near(wold_log(exp(other)), other, 1e-14);
        assert_near(wold_pow(fabs(angle), other / 10) / pow(fabs(angle), other / 10), 1, 2e-14);
    }
}

static void functions_keep_their_edge_values(void **state)
{
    (void)state;
    assert_true(wold_sin(0) == 0 && wold_cos(0) == 1 && wold_exp(0) == 1 && wold_log(1) == 0);
    assert_true(wold_exp(-1000) == 0 && wold_exp(1000) == INFINITY && wold_log(0) == -INFINITY);
    assert_true(wold_pow(0, 2) == 0 && wold_pow(0, 0) == 1 && wold_atan2(0, 0) == 0);
    assert_true(isnan(wold_log(-1)) && isnan(wold_sin(INFINITY)) && isnan(wold_exp(NAN)));
    assert_true(wold_floor(-0.5) == -1 && wold_floor(-2) == -2 && wold_floor(2.9) == 2);
}

static double distance_between(const double a[16], const double b[16])
{
    return sqrt(pow(a[12] - b[12], 2) + pow(a[13] - b[13], 2) + pow(a[14] - b[14], 2));
}

static void world_metres_are_metres_on_the_ellipsoid(void **state)
{
    (void)state;
    double here[16], there[16];
    wold_geo_frame((wold_geo){0, 0}, 10, here);
    assert_near(here[12], 6378147, 1e-6);
    wold_geo_frame((wold_geo){90, 0}, 0, here);
    assert_near(here[14], 6356752.3142, 1e-3);

    const wold_geo origins[] = {{47.5, 8.5}, {-28.5, -71.5}, {-17, 179.999}};
    for (size_t i = 0; i < WOLD_COUNT(origins); i++) {
        const wold_geo place = wold_geo_from_world(origins[i], 300, -400);
        assert_true(place.latitude > origins[i].latitude);
        assert_between(place.longitude, -180, 180);
        wold_geo_frame(origins[i], 0, here);
        wold_geo_frame(place, 0, there);
        assert_near(distance_between(here, there), 500, 0.02);
        double x, z;
        wold_geo_to_world(origins[i], place, &x, &z);
        assert_near(x, 300, 1e-6);
        assert_near(z, -400, 1e-6);
    }
}

static wold_rect random_rect(wold_random *random, double largest)
{
    const double x = wold_random_between(random, -500, 500);
    const double z = wold_random_between(random, -500, 500);
    return wold_rect_grown((wold_rect){x, z, x, z}, wold_random_between(random, 0, largest));
}

static void the_index_finds_what_a_full_search_finds(void **state)
{
    fixture *f = *state;
    enum {
        COUNT = 500
    };
    wold_random random = {2};
    wold_rect rects[COUNT];
    for (size_t i = 0; i < COUNT; i++)
        rects[i] = i % 7 == 6 ? rects[0] : random_rect(&random, 30);
    rects[3] = (wold_rect){-INFINITY, -INFINITY, INFINITY, INFINITY};
    wold_arena arena = {f->ctx};
    wold_rect_index index;
    assert_ok(f, wold_rect_index_build(&arena, rects, COUNT, &index, &f->err));
    for (int query = 0; query < 200; query++) {
        const wold_rect a = random_rect(&random, 100);
        int times_found[COUNT] = {0};
        for (size_t cursor = 0, found; wold_rect_index_next(&index, a, &cursor, &found);)
            times_found[found]++;
        for (size_t i = 0; i < COUNT; i++)
            assert_int_equal(times_found[i],
                             !(rects[i].max_x < a.min_x || rects[i].min_x > a.max_x ||
                               rects[i].max_z < a.min_z || rects[i].min_z > a.max_z));
    }
    wold_arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(functions_agree_with_the_c_library),
        TEST(functions_keep_their_edge_values),
        TEST(world_metres_are_metres_on_the_ellipsoid),
        TEST(the_index_finds_what_a_full_search_finds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
