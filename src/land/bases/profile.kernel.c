#include "land/bases/profile.h"

#include "land/lane_maths.h"
#include "land/noise/value.h"

#define NOISE WOLD_KERNEL(wold_value_noise)

static void start_with_hills(const wold_profile_base *base, const wold_samples *at, float *sum)
{
    const wold_profile *p = &base->profile;
    NOISE(&(wold_value_fractal){1 / p->hill_scale, 0, 0, base->seed + 1, 5}, at, sum);
    for (size_t i = 0; i < at->count; i += WOLD_LANES)
        v_store(sum + i, (v_load(sum + i) - 0.5F) * (float)p->hills + (float)p->datum);
}

static void add_mountains(const wold_profile_base *base, const wold_samples *at, float *sum)
{
    const wold_profile *p = &base->profile;
    float cover[WOLD_PADDED_BLOCK], ridges[WOLD_PADDED_BLOCK];
    NOISE(&(wold_value_fractal){0.0006, 5, -3, base->seed + 7, 3}, at, cover);
    const float bare = (float)(1 - p->cover);
    int covered = 0;
    for (size_t i = 0; i < at->count; i++)
        covered |= cover[i] > bare;
    if (!covered)
        return;
    NOISE(&(wold_value_fractal){1 / p->mountain_scale, 0, 0, base->seed + 3, 6, true}, at, ridges);
    for (size_t i = 0; i < at->count; i += WOLD_LANES) {
        const vf32 mask = v_smoothstep((v_load(cover + i) - bare) * (1 / 0.28F));
        v_store(sum + i, v_load(sum + i) + v_load(ridges + i) * mask * (float)p->mountains);
    }
}

/* The x of the canyon's middle at each z. */
static void find_course(const wold_profile *p, const double *z, size_t count, float *course)
{
    const double turn = 1 / (2 * WOLD_PI);
    uint32_t whole_turns[WOLD_BLOCK_SIZE];
    float slow[WOLD_BLOCK_SIZE];
    split_coordinates(z, count, 0.0016 * turn, 0, whole_turns, course);
    split_coordinates(z, count, 0.0007 * turn, 1.3 * turn, whole_turns, slow);
    for (size_t i = 0; i < count; i += WOLD_LANES) {
        const vf32 swing =
            v_sine_of_turns(v_load(course + i)) + 0.5F * v_sine_of_turns(v_load(slow + i));
        v_store(course + i, swing * (float)p->meander);
    }
}

static void cut_canyon(const wold_profile *p, const wold_samples *at, float *sum)
{
    float across[WOLD_PADDED_BLOCK];
    if (at->grid) {
        const size_t columns = at->grid->columns, rows = at->grid->rows;
        double z[WOLD_BLOCK_SIDE] = {0};
        float course[WOLD_BLOCK_SIDE];
        for (size_t j = 0; j < rows; j++)
            z[j] = at->z[j * columns];
        find_course(p, z, rows, course);
        for (size_t j = 0; j < rows; j++)
            for (size_t i = 0; i < columns; i++)
                across[j * columns + i] = (float)at->x[i] - course[j];
        v_store(across + at->count, v_splat(0));
    } else {
        find_course(p, at->z, at->count, across);
        for (size_t i = 0; i < at->count; i++)
            across[i] = (float)at->x[i] - across[i];
    }
    for (size_t i = 0; i < at->count; i += WOLD_LANES) {
        const vf32 widths = v_load(across + i) * (float)(1 / p->canyon_width);
        v_store(sum + i, v_load(sum + i) - v_decay(widths * widths) * (float)p->canyon);
    }
}

static void sink_basins(const wold_profile_base *base, const wold_samples *at, float *sum)
{
    const wold_profile *p = &base->profile;
    float noise[WOLD_PADDED_BLOCK];
    NOISE(&(wold_value_fractal){1 / p->basin_scale, -8, 4, base->seed + 9, 4}, at, noise);
    for (size_t i = 0; i < at->count; i += WOLD_LANES) {
        const vf32 depth = v_smoothstep((v_load(noise + i) - 0.5F) * 4.0F) * (float)p->basin;
        v_store(sum + i, v_load(sum + i) - depth);
    }
}

void WOLD_KERNEL(wold_profile_sample)(const void *user, const wold_samples *at, double *values)
{
    const wold_profile_base *base = user;
    float sum[WOLD_PADDED_BLOCK];
    start_with_hills(base, at, sum);
    if (base->profile.mountains != 0)
        add_mountains(base, at, sum);
    if (base->profile.canyon != 0)
        cut_canyon(&base->profile, at, sum);
    if (base->profile.basin != 0)
        sink_basins(base, at, sum);
    const double relief = base->relief;
    for (size_t i = 0; i < at->count; i++)
        values[i] = sum[i] * relief;
}
