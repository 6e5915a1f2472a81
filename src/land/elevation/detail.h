/* Invented ground, where a sheet has nothing to say: between its samples, in its voids and beyond
 * its edge. Every real sample keeps its height. */
#ifndef WOLD_LAND_ELEVATION_DETAIL_H
#define WOLD_LAND_ELEVATION_DETAIL_H

#include <wold/noise.h>

#include "land/elevation/sheet.h"

#define WOLD_DETAIL_BANDS 5

/* All zero is no detail. The noises' wavelengths are in samples, so one set serves every sheet. */
typedef struct wold_detail {
    double amount;                        /* 1 is natural */
    wold_noise *fine;                     /* between samples */
    wold_noise *bands[WOLD_DETAIL_BANDS]; /* ever larger hills, ever further from the data */
} wold_detail;

/* Destroy it even on failure. */
wold_status wold_detail_create(wold_context *ctx, double amount, int64_t seed, wold_detail *out,
                               wold_error *err);
void wold_detail_destroy(wold_detail *detail);

/* What invented land takes from a sheet. */
typedef struct wold_detail_setting {
    double ruggedness; /* the data's mean slope */
    /* A coarse copy with a wide margin, where the ground settles instead of repeating the edge. */
    wold_cells surroundings;
    double cell[2]; /* samples from one of its columns, and one of its rows, to the next */
} wold_detail_setting;

/* The setting lives in the arena. This call and the next need the sheet's gaps. */
wold_status wold_detail_survey(wold_arena *arena, const wold_dem_sheet *sheet,
                               wold_detail_setting *out, wold_error *err);

/* Adds to y, the sheet's heights at up to WOLD_DEM_BATCH of its u and v. spacing is as in
 * wold_samples. */
void wold_detail_add(const wold_detail *detail, const wold_dem_sheet *sheet,
                     const wold_detail_setting *setting, size_t count, const double *u,
                     const double *v, double spacing, double *y);

#endif
