/* Gradient noise, as the library sees it. */
#ifndef WOLD_LAND_NOISE_GRADIENT_H
#define WOLD_LAND_NOISE_GRADIENT_H

#include <wold/noise.h>

#include "core/simd.h"

enum {
    WOLD_MOST_OCTAVES = 24
};

typedef struct wold_octave {
    double u[3], v[3]; /* lattice coordinates: times x, times z, and a shift */
    double wavelength;
    float weight;
    uint32_t seed;
} wold_octave;

/* Writes count values: the sum of the octaves, each by its weight. */
typedef void wold_simplex_fn(const wold_octave *octaves, size_t octave_count,
                             wold_noise_shape shape, const wold_samples *at, float *values);
WOLD_KERNEL_DECLARE(wold_simplex_fn, wold_simplex);

struct wold_noise {
    wold_context *ctx;
    wold_noise_shape shape;
    size_t octave_count;
    wold_octave octaves[WOLD_MOST_OCTAVES];
};

/* wold_noise_create in place, for a description that is known to be in range. */
void wold_noise_init(wold_noise *noise, wold_context *ctx, const wold_noise_desc *desc);

/* fBm with the default lacunarity and gain. */
void wold_noise_init_fbm(wold_noise *noise, wold_context *ctx, uint64_t seed, double wavelength,
                         uint32_t octaves);

#endif
