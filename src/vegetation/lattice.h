/* Candidates for a scatter, a block at a time. wold/scatter.h describes the method. */
#ifndef WOLD_VEGETATION_LATTICE_H
#define WOLD_VEGETATION_LATTICE_H

#include <wold/height.h>

#include "vegetation/thinning.h"

/* The blocks of WOLD_BLOCK_SIDE squares a side that cover an area. */
typedef struct wold_lattice {
    wold_simd simd;
    uint64_t seed;
    double spacing, separation; /* metres; and squares */
    wold_rect area;
    wold_grid blocks; /* each sample is a block's north-west corner */
} wold_lattice;

/* The squares that an area spans, to be held under WOLD_MAX_CANDIDATES before a lattice is made. */
double wold_lattice_size(wold_rect area, double spacing);
wold_lattice wold_lattice_over(const wold_context *ctx, wold_rect area, int64_t seed,
                               double spacing, double separation);

/* What is left of a block's candidates. A filter moves those it keeps to the front. */
typedef struct wold_candidates {
    size_t count;
    double x[WOLD_BLOCK_SIZE], z[WOLD_BLOCK_SIZE];
    uint64_t dice[WOLD_BLOCK_SIZE]; /* random bits of each one's own */
    double y[WOLD_BLOCK_SIZE];
    float slope[WOLD_BLOCK_SIZE];
    double scratch[2][WOLD_BLOCK_SIZE];
    wold_thinning thinning;
} wold_candidates;

/* Sets count, x, z and dice to a block's thinned candidates within the area, row by row. */
void wold_lattice_thin(const wold_lattice *lattice, uint32_t column, uint32_t row,
                       wold_candidates *out);

static inline wold_samples wold_candidates_at(const wold_candidates *candidates)
{
    return (wold_samples){candidates->count, candidates->x, candidates->z};
}

/* Copies a candidate to place `kept`, and returns the place for the next. It has no branch, since
 * no CPU can predict a random filter. */
static inline size_t wold_candidates_keep(wold_candidates *c, size_t kept, size_t i, bool keep)
{
    c->x[kept] = c->x[i];
    c->z[kept] = c->z[i];
    c->y[kept] = c->y[i];
    c->dice[kept] = c->dice[i];
    return kept + keep;
}

/* One of four independent numbers from 0 up to 1. */
static inline float wold_die(uint64_t dice, int which)
{
    return (float)(int32_t)(dice >> (16 * which) & 0xFFFF) * 0x1p-16F;
}

/* Sets slope, for candidates whose y is set. */
void wold_candidates_measure_slope(wold_candidates *candidates, const wold_height *height);

#endif
