/* Simplex noise in two dimensions, after Ken Perlin, with gradients taken from a hash. */
#include "land/noise/gradient.h"
#include "land/noise/wide_lanes.h"

/* Adding this to a double leaves its floor, and 24 bits of fraction, in the low bits. */
#define FIXED_POINT 0x1.8p28
#define FRACTION_BITS 24
#define UNSKEW 0.21132487F /* (3 - sqrt 3) / 6 */
#define U_STEP 0x9E3779B1U
#define V_STEP 0x7FEB352DU
/* Brings the largest sum that three corners can have to just under 1. */
#define TO_UNIT (70.0F * 0x1p-31F)
/* The mean of the noise's absolute value. */
#define MEAN_SIZE 0.255F

enum {
    CHUNK = 128,
    VECTORS = CHUNK / WOLD_LANES
};

typedef struct coordinates {
    vf64 even, odd;
} coordinates;

/* The three corners of each sample's triangle, and its offset from the first. */
typedef struct triangles {
    vu32 keys[3];
    vf32 x, y;
    vi32 along_u; /* set where the second corner is one step along u; else it is along v */
} triangles;

static inline void locate(const double *axis, const coordinates *x, const coordinates *z,
                          vu32 *cell, vf32 *place)
{
    const double shift = axis[2] + FIXED_POINT;
    const vu64 even = (vu64)(x->even * axis[0] + z->even * axis[1] + shift);
    const vu64 odd = (vu64)(x->odd * axis[0] + z->odd * axis[1] + shift);
    *cell = v_narrow(even, odd, FRACTION_BITS);
    *place = v_to_float((vi32)(v_narrow(even, odd, 0) & ((1U << FRACTION_BITS) - 1))) * 0x1p-24F;
}

static inline vu32 scramble(vu32 key)
{
    return (key ^ key >> 15) * 0x846CA68BU;
}

static inline triangles find_triangles(const wold_octave *octave, const coordinates *x,
                                       const coordinates *z)
{
    vu32 column, row;
    vf32 u, v;
    locate(octave->u, x, z, &column, &u);
    locate(octave->v, x, z, &row, &v);
    const vf32 unskew = (u + v) * UNSKEW;
    const vi32 along_u = u > v;
    const vu32 key = column * U_STEP + row * V_STEP + octave->seed;
    return (triangles){{scramble(key), scramble(key + V_STEP + ((vu32)along_u & (U_STEP - V_STEP))),
                        scramble(key + (U_STEP + V_STEP))},
                       u - unskew,
                       v - unskew,
                       along_u};
}

static inline vf32 corner(vu32 hash, vf32 x, vf32 y)
{
    const vf32 nearness = v_max(0.5F - (x * x + y * y), v_splat(0)), squared = nearness * nearness;
    return squared * squared * (v_to_float((vi32)hash) * x + v_to_float((vi32)(hash << 10)) * y);
}

static inline vf32 blend_corners(const triangles *t)
{
    const vf32 step_x = (vf32)(t->along_u & (vi32)v_splat(1));
    return corner(t->keys[0], t->x, t->y) +
           corner(t->keys[1], t->x + UNSKEW - step_x, t->y + (UNSKEW - 1) + step_x) +
           corner(t->keys[2], t->x + (2 * UNSKEW - 1), t->y + (2 * UNSKEW - 1));
}

/* Two short loops, since the processor cannot overlap the turns of one long one. */
static void add_octave(const wold_octave *octave, wold_noise_shape shape, const coordinates *x,
                       const coordinates *z, size_t vectors, vf32 *restrict sums)
{
    triangles found[VECTORS];
    for (size_t i = 0; i < vectors; i++)
        found[i] = find_triangles(octave, &x[i], &z[i]);
    if (shape == WOLD_NOISE_FBM) {
        const float weight = octave->weight * TO_UNIT;
        for (size_t i = 0; i < vectors; i++)
            sums[i] += blend_corners(&found[i]) * weight;
        return;
    }
    const float weight =
        octave->weight / (shape == WOLD_NOISE_RIDGED ? MEAN_SIZE - 1 : 1 - MEAN_SIZE);
    for (size_t i = 0; i < vectors; i++)
        sums[i] += (v_abs(blend_corners(&found[i])) * TO_UNIT - MEAN_SIZE) * weight;
}

static void load_coordinates(const double *values, size_t count, coordinates *out)
{
    const size_t whole = count / WOLD_LANES;
    for (size_t i = 0; i < whole; i++) {
        for (int lane = 0; lane < WOLD_WIDE_LANES; lane++) {
            out[i].even[lane] = values[i * WOLD_LANES + 2 * lane];
            out[i].odd[lane] = values[i * WOLD_LANES + 2 * lane + (WOLD_LANES > 1)];
        }
    }
    if (whole * WOLD_LANES < count) {
        double last[WOLD_LANES] = {0};
        memcpy(last, values + whole * WOLD_LANES, count % WOLD_LANES * sizeof *last);
        load_coordinates(last, WOLD_LANES, out + whole);
    }
}

void WOLD_KERNEL(wold_simplex)(const wold_octave *octaves, size_t octave_count,
                               wold_noise_shape shape, const wold_samples *at, float *values)
{
    for (size_t first = 0; first < at->count; first += CHUNK) {
        const size_t count = at->count - first < CHUNK ? at->count - first : CHUNK;
        coordinates x[VECTORS], z[VECTORS];
        vf32 sums[VECTORS] = {0};
        load_coordinates(at->x + first, count, x);
        load_coordinates(at->z + first, count, z);
        for (size_t o = 0; o < octave_count; o++)
            add_octave(&octaves[o], shape, x, z, (count + WOLD_LANES - 1) / WOLD_LANES, sums);
        memcpy(values + first, sums, count * sizeof *values);
    }
}
