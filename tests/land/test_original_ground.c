/* The kinds of OpenGLContext-editor, against its formulas written out plainly in doubles. */
#include "land/sources.h"

static double ease(double t)
{
    t = fmin(fmax(t, 0), 1);
    return t * t * (3 - 2 * t);
}

static double lattice(double x, double z, int64_t seed)
{
    const int64_t a = (int64_t)(374761393 * (uint64_t)(int64_t)x +
                                668265263 * (uint64_t)(int64_t)z + 1013904223 * (uint64_t)seed);
    const int64_t b = (int64_t)((uint64_t)(a ^ a >> 13) * 1274126177);
    return (double)((b ^ b >> 16) & 0xFFFFFF) / 16777215;
}

static double fractal(double x, double z, int64_t seed, int octaves, bool ridged)
{
    double sum = 0, weights = 0;
    for (int o = 0; o < octaves; o++) {
        const double i = floor(ldexp(x, o)), j = floor(ldexp(z, o));
        const double u = ease(ldexp(x, o) - i), v = ease(ldexp(z, o) - j);
        const int64_t s = seed + (ridged ? 211 : 101) * o;
        const double value = (lattice(i, j, s) * (1 - u) + lattice(i + 1, j, s) * u) * (1 - v) +
                             (lattice(i, j + 1, s) * (1 - u) + lattice(i + 1, j + 1, s) * u) * v;
        sum += ldexp(ridged ? pow(1 - fabs(2 * value - 1), 2) : value, -o);
        weights += ldexp(1, -o);
    }
    return sum / weights;
}

typedef struct profile {
    const char *name;
    double datum, hills[2], mountains[3], canyon[3], basin[2];
} profile;

static const profile profiles[] = {
    {"shipped", 20, {45, 625}, {360, 1 / 0.0011, 0.6}, {120, 70, 240}, {60, 1 / 0.0009}},
    {"mountains", 60, {70, 625}, {900, 1400, 0.82}, {0, 1}, {0, 1}},
    {"lakes", 26, {55, 900}, {90, 1600, 0.35}, {0, 1}, {190, 1500}},
    {"hills", 30, {40, 1100}, {0, 1}, {0, 1}, {0, 1}},
    {"canyon", 150, {35, 800}, {60, 1200, 0.3}, {320, 140, 420}, {0, 1}},
};

static double profile_at(const profile *p, int64_t s, double x, double z)
{
    const double cover = fractal(0.0006 * x + 5, 0.0006 * z - 3, 7 + s, 3, false);
    const double course = p->canyon[2] * (sin(0.0016 * z) + 0.5 * sin(0.0007 * z + 1.3));
    const double basin = fractal(x / p->basin[1] - 8, z / p->basin[1] + 4, 9 + s, 4, false);
    return p->datum +
           p->hills[0] * (fractal(x / p->hills[1], z / p->hills[1], 1 + s, 5, false) - 0.5) +
           p->mountains[0] * fractal(x / p->mountains[1], z / p->mountains[1], 3 + s, 6, true) *
               ease((cover - (1 - p->mountains[2])) / 0.28) -
           p->canyon[0] * exp(-pow((x - course) / p->canyon[1], 2)) -
           p->basin[0] * ease((basin - 0.5) / 0.25);
}

static void presets_follow_their_formulas_anywhere_and_for_any_seed(void **state)
{
    static const long long seeds[] = {0, 11, -1, -987654321, 9007199254740000};
    static const double reaches[] = {700, 1e5, 1e7};
    wold_random random = {1};
    for (size_t k = 0; k < WOLD_COUNT(profiles) * WOLD_COUNT(seeds); k++) {
        const profile *p = &profiles[k / WOLD_COUNT(seeds)];
        const long long seed = seeds[k % WOLD_COUNT(seeds)];
        wold_height *height = source(
            *state, "{'base': {'kind': 'preset', 'name': '%s', 'seed': %lld, 'relief': 1.5}}",
            p->name, seed);
        double x[270], z[270], y[270];
        for (size_t i = 0; i < WOLD_COUNT(x); i++) {
            x[i] = wold_random_between(&random, -1, 1) * reaches[i % 3];
            z[i] = wold_random_between(&random, -1, 1) * reaches[i / 3 % 3];
        }
        wold_height_sample(height, &(wold_samples){WOLD_COUNT(x), x, z}, y);
        for (size_t i = 0; i < WOLD_COUNT(x); i++)
            assert_near(y[i], 1.5 * profile_at(p, seed, x[i], z[i]), 0.002);
        wold_height_destroy(height);
    }
}

static void no_source_means_the_shipped_profile_at_half_relief(void **state)
{
    fixture *f = *state;
    wold_height *height;
    assert_ok(f, wold_height_create(f->ctx, NULL, &height, &f->err));
    for (int x = -2000; x < 2000; x += 37)
        assert_near(height_at(height, x, x / 3.0), profile_at(profiles, 0, x, x / 3.0) / 2, 0.001);
    assert_false(wold_height_describe(height)->real);
    wold_height_destroy(height);
}

static void a_stroke_follows_its_formula(void **state)
{
    for (int falloff = 1; falloff <= 5; falloff++) {
        wold_height *height = source(*state,
                                     "{'base': " LEVEL_AT_100 ", 'edits': [{'kind': 'sculpt', "
                                     "'centre': [120, -40], 'radius': 150, 'amount': -25, "
                                     "'falloff': %g, 'seed': -3}]}",
                                     falloff / 2.0);
        for (int x = -60; x < 300; x += 7) {
            const double z = -40 + (x - 120) / 2.0,
                         near = fmax(0, 1 - hypot(x - 120, z + 40) / 150);
            const double noise = fractal(x / 37.5, z / 37.5, 101 - 21, 4, false);
            assert_near(height_at(height, x, z),
                        100 - 25 * pow(near, falloff / 2.0) * (1 + 0.7 * (noise - 0.5)), 1e-4);
        }
        wold_height_destroy(height);
    }
}

static void a_channel_widens_and_deepens_with_its_flow(void **state)
{
    wold_height *height = source(
        *state, "{'base': " LEVEL_AT_100 ", 'edits': [{'kind': 'channel', 'flow': [0, 1, 8, 8], "
                "'points': [[0, 0], [100, 0], [200, 0], [200, 100]]}, {'kind': 'channel'}, "
                "{'kind': 'channel', 'points': [[-50, 0]], 'depth': 7}]}");
    for (int d = -15; d <= 15; d++) {
        assert_near(height_at(height, 50, d), 100 - 2 * ease(1 - 2 * abs(d) / 9.0), 1e-9);
        assert_near(height_at(height, 200 + d, 50), 100 - 5.3 * ease(1 - 2 * abs(d) / 24.0), 1e-9);
    }
    assert_near(height_at(height, 200, 0), 94.7, 1e-9); /* a bend is cut once */
    assert_near(height_at(height, -50, 0), 93, 1e-9);
    wold_height_destroy(height);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(presets_follow_their_formulas_anywhere_and_for_any_seed),
        TEST(no_source_means_the_shipped_profile_at_half_relief),
        TEST(a_stroke_follows_its_formula),
        TEST(a_channel_widens_and_deepens_with_its_flow),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
