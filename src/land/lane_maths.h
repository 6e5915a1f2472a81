/* Vector arithmetic that the land's kernels share. */
#ifndef WOLD_LAND_LANE_MATHS_H
#define WOLD_LAND_LANE_MATHS_H

#include "core/lanes.h"
#include "core/maths.h"

/* Added to lattice coordinates so that they are never negative, and truncation is floor. */
#define WOLD_CELL_BIAS 0x40000000

static inline size_t whole_vectors(size_t count)
{
    return (count + WOLD_LANES - 1) / WOLD_LANES * WOLD_LANES;
}

static inline vu32 v_load_bits(const uint32_t *values)
{
    vu32 v;
    memcpy(&v, values, sizeof v);
    return v;
}

/* Whether any bit is set. */
static inline bool v_any(vu32 v)
{
#if defined(__x86_64__) && WOLD_LANES == 8
    return !_mm256_testz_si256((__m256i)v, (__m256i)v);
#else
    uint32_t bits = 0;
    for (int lane = 0; lane < WOLD_LANES; lane++)
        bits |= v[lane];
    return bits != 0;
#endif
}

/* Splits a lattice coordinate into its cell, plus WOLD_CELL_BIAS, and its place in that cell. This
 * is the only step that needs doubles. NaN and far places are clamped. */
static inline void split_coordinate(double coordinate, uint32_t *cell, float *place)
{
    const double biased = wold_clamp(coordinate + WOLD_CELL_BIAS, 0, 2.0 * WOLD_CELL_BIAS - 2);
    const int32_t whole = (int32_t)biased;
    *cell = (uint32_t)whole;
    *place = (float)(biased - whole);
}

/* split_coordinate of each value * scale + offset; the results are padded to whole vectors. */
static inline void split_coordinates(const double *values, size_t count, double scale,
                                     double offset, uint32_t *restrict cells,
                                     float *restrict places)
{
    const size_t last = whole_vectors(count) - WOLD_LANES;
    memset(cells + last, 0, sizeof(vu32));
    v_store(places + last, v_splat(0));
    for (size_t i = 0; i < count; i++)
        split_coordinate(values[i] * scale + offset, &cells[i], &places[i]);
}

/* sin(2 pi turns) for turns from 0 to 1, within 3e-7. */
static inline vf32 v_sine_of_turns(vf32 turns)
{
    const vf32 centred = 0.5F - turns;
    const vf32 folded = v_max(v_min(centred, 0.5F - centred), -0.5F - centred);
    const vf32 a = folded * (float)(2 * WOLD_PI), s = a * a;
    const vf32 tail = 1.0F / 5040 - s * (1.0F / 362880 - s * (1.0F / 39916800));
    return a * (1.0F - s * (1.0F / 6 - s * (1.0F / 120 - s * tail)));
}

/* exp(-t) for t of 0 or more, within 3e-7. */
static inline vf32 v_decay(vf32 t)
{
    const vf32 halvings = v_min(t * 1.44269504F, v_splat(60));
    const vi32 whole = v_to_int(halvings + 0.5F);
    const vf32 r = (v_to_float(whole) - halvings) * 0.69314718F;
    const vf32 tail = 1.0F / 24 + r * (1.0F / 120 + r * (1.0F / 720));
    return (1.0F + r * (1.0F + r * (0.5F + r * (1.0F / 6 + r * tail)))) *
           (vf32)((127 - whole) << 23);
}

#endif
