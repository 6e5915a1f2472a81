/* Gradient noise, and the base that is made of it. */
#include <wold/noise.h>

#include "land/sources.h"

enum {
    SIDE = 200,
    COUNT = SIDE * SIDE
};

static double x[COUNT], z[COUNT];
static float values[COUNT];

static wold_noise_desc one_octave(wold_noise_shape shape)
{
    wold_noise_desc desc;
    wold_noise_desc_init(&desc, sizeof desc);
    desc.wavelength = 100;
    desc.octaves = 1;
    desc.shape = shape;
    return desc;
}

/* Fills values from points `step` apart, asking for detail of `spacing`. */
static void sample(fixture *f, wold_noise_desc desc, double origin, double step, double spacing)
{
    wold_noise *noise;
    assert_ok(f, wold_noise_create(f->ctx, &desc, &noise, &f->err));
    wold_samples at = points_of(&(wold_grid){origin, -origin, step, 0, 0, SIDE, SIDE}, x, z);
    at.spacing = spacing;
    wold_noise_sample(noise, &at, values);
    wold_noise_destroy(noise);
}

static double moment(const float *of, int power)
{
    double sum = 0;
    for (size_t i = 0; i < COUNT; i++)
        sum += pow(of[i], power);
    return sum / COUNT;
}

static void noise_is_centred_bounded_and_shaped(void **state)
{
    static const double skews[][2] = {{-0.05, 0.05}, {-1, -0.3}, {0.3, 1}};
    for (int shape = WOLD_NOISE_FBM; shape <= WOLD_NOISE_BILLOW; shape++) {
        sample(*state, one_octave(shape), 0, 71, 0);
        for (size_t i = 0; i < COUNT; i++)
            assert_between(values[i], -1, 1);
        assert_near(moment(values, 1), 0, 0.01);
        assert_between(moment(values, 3) / pow(moment(values, 2), 1.5), skews[shape][0],
                       skews[shape][1]);
    }
}

static void noise_is_smooth_and_has_its_wavelength_even_far_away(void **state)
{
    for (int far = 0; far < 2; far++) {
        sample(*state, one_octave(WOLD_NOISE_FBM), far * 1e7, 10, 0);
        assert_near(sqrt(moment(values, 2)), 0.3, 0.03);
        int crossings = 0;
        for (size_t i = 1; i < COUNT; i++)
            crossings += i % SIDE && values[i] * values[i - 1] < 0;
        /* A straight line meets waves from all directions, which stretches them by root 2. */
        assert_near(2 * 10.0 * COUNT / crossings / sqrt(2), 100, 12);
        sample(*state, one_octave(WOLD_NOISE_FBM), far * 1e7, 1, 0);
        for (size_t i = 0; i < COUNT - 2 * SIDE; i++)
            assert_near(values[i] - 2 * values[i + SIDE] + values[i + 2 * SIDE], 0, 0.006);
    }
}

static void noise_shows_no_grid_where_value_noise_does(void **state)
{
    wold_height *old = source(*state, "{'base': {'kind': 'preset', 'name': 'hills'}}");
    wold_height *new = source(*state, "{'base': {'kind': 'noise', 'layers': [{'octaves': 5}]}}");
    float *blocky = heights_over(old, 8000, 400), *even = heights_over(new, 8000, 400);
    assert_between(grid_bias(blocky, 400, 4), 0.04, 1);
    for (int fold = 4; fold <= 8; fold += 2)
        assert_between(grid_bias(even, 400, fold), 0, 0.015);
    free(blocky);
    free(even);
    wold_height_destroy(old);
    wold_height_destroy(new);
}

static void an_octave_fades_before_it_can_alias(void **state)
{
    static const double shares[][2] = {{25, 1}, {100 / 3.0, 0.5}, {50, 0}, {1e9, 0}};
    sample(*state, one_octave(WOLD_NOISE_RIDGED), 0, 71, 0);
    const double whole = moment(values, 2);
    for (size_t i = 0; i < WOLD_COUNT(shares); i++) {
        sample(*state, one_octave(WOLD_NOISE_RIDGED), 0, 71, shares[i][0]);
        assert_near(sqrt(moment(values, 2) / whole), shares[i][1], 1e-6);
    }
}

static void the_base_is_whole_at_four_metres_and_calm_when_coarse(void **state)
{
    wold_height *height = source(
        *state, "{'base': {'kind': 'noise', 'layers': [{'wavelength': 128, 'gain': 1, "
                "'warp': {'octaves': 9}, 'terrace': {'step': 2}, 'mask': {'octaves': 9}}]}}");
    float *baked = heights_over(height, 4 * 19, 20), *coarse = heights_over(height, 64 * 19, 20);
    for (int i = 0; i < 20 * 20; i++) {
        const int row = i / 20;
        assert_near(baked[i], height_at(height, i % 20 * 4 - 38, row * 4 - 38), 1e-4);
        assert_near(coarse[i], 0, 0);
    }
    free(baked);
    free(coarse);
    wold_height_destroy(height);
}

static double share_of(fixture *f, const char *layer, double step)
{
    wold_height *height = source(f, "{'base': {'kind': 'noise', 'layers': [{%s}]}}", layer);
    float *y = heights_over(height, 20000, SIDE);
    double count = 0;
    for (size_t i = 0; i < COUNT; i++)
        count += step > 0 ? fmod(y[i], step) == 0 : y[i] > 0.5;
    free(y);
    wold_height_destroy(height);
    return count / COUNT;
}

static void masks_and_terraces_take_their_share_of_the_land(void **state)
{
    for (int percent = 0; percent <= 100; percent += 20) {
        char layer[128];
        snprintf(layer, sizeof layer, "'amplitude': 0, 'lift': 1, 'mask': {'cover': %de-2}",
                 percent);
        assert_near(share_of(*state, layer, 0), percent / 100.0, 0.05);
    }
    assert_near(
        share_of(*state, "'wavelength': 9000, 'terrace': {'step': 10, 'flatness': 0.7}", 10), 0.7,
        0.03);
}

static void bad_descriptions_are_refused(void **state)
{
    fixture *f = *state;
    wold_noise *noise;
    wold_noise_desc desc = one_octave(3);
    assert_refused(f, wold_noise_create(f->ctx, &desc, &noise, &f->err), WOLD_INVALID, "shape");
    desc.octaves = 25;
    assert_refused(f, wold_noise_create(f->ctx, &desc, &noise, &f->err), WOLD_INVALID, "octaves");
    desc.wavelength = NAN;
    assert_refused(f, wold_noise_create(f->ctx, &desc, &noise, &f->err), WOLD_INVALID,
                   "wavelength");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(noise_is_centred_bounded_and_shaped),
        TEST(noise_is_smooth_and_has_its_wavelength_even_far_away),
        TEST(noise_shows_no_grid_where_value_noise_does),
        TEST(an_octave_fades_before_it_can_alias),
        TEST(the_base_is_whole_at_four_metres_and_calm_when_coarse),
        TEST(masks_and_terraces_take_their_share_of_the_land),
        TEST(bad_descriptions_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
