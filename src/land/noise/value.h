/* The lattice value noise of OpenGLContext-editor, whose kinds of ground Wold keeps. */
#ifndef WOLD_LAND_NOISE_VALUE_H
#define WOLD_LAND_NOISE_VALUE_H

#include "core/blocks.h"
#include "core/simd.h"

enum {
    WOLD_VALUE_MOST_OCTAVES = 6,
    /* Floats that a kernel may write for one batch. */
    WOLD_PADDED_BLOCK = WOLD_BLOCK_SIZE + WOLD_MAX_LANES
};

/* Octaves of noise at (x * frequency + offset_x, z * frequency + offset_z), from 0 to 1. */
typedef struct wold_value_fractal {
    double frequency, offset_x, offset_z;
    int64_t seed;
    int octaves;
    bool ridged;
} wold_value_fractal;

/* For a batch of one block or less, and not empty; values has room for WOLD_PADDED_BLOCK. */
typedef void wold_value_noise_fn(const wold_value_fractal *fractal, const wold_samples *at,
                                 float *values);
WOLD_KERNEL_DECLARE(wold_value_noise_fn, wold_value_noise);

#endif
