/* Files whose samples lie on one lattice, such as adjoining tiles, taken as one large raster. */
#ifndef WOLD_LAND_ELEVATION_MOSAIC_H
#define WOLD_LAND_ELEVATION_MOSAIC_H

#include <wold/geo.h>

#include "land/elevation/raster.h"

#define WOLD_MAX_ELEVATION_LAYERS 32

typedef struct wold_mosaic_part {
    wold_raster raster;
    int64_t left, top; /* of its first sample, in the mosaic */
    struct wold_mosaic_part *next;
} wold_mosaic_part;

typedef struct wold_mosaic {
    /* In the order given; later ones lie on top. All share the first one's frame and scale. */
    wold_mosaic_part *parts;
    int64_t columns, rows;
    double transform[6]; /* as a raster's */

    double middle_sample[2]; /* u, v */
    wold_geo middle;         /* if it is on Earth */
    double steps[2][2];      /* world x and z from one column to the next, and one row */
    double cell[2];          /* the lengths of those steps */
    wold_geo rim[8];         /* if it is on Earth: its corners, and the middles of its sides */
} wold_mosaic;

/* All the files of a base. */
typedef struct wold_dem_files {
    wold_mosaic *mosaics; /* coarsest first */
    size_t count;
    bool real;
    wold_geo origin;        /* if real */
    double local_origin[2]; /* the coordinates of the world's origin, for WOLD_FRAME_UNKNOWN */
} wold_dem_files;

wold_status wold_dem_files_open(wold_arena *arena, const wold_dem_settings *settings,
                                const char *folder, wold_dem_files *out, wold_error *err);

static inline bool wold_mosaic_is_on_earth(const wold_mosaic *mosaic)
{
    return mosaic->parts->raster.frame >= WOLD_FRAME_DEGREES;
}

static inline double wold_mosaic_spacing(const wold_mosaic *mosaic)
{
    return mosaic->cell[0] < mosaic->cell[1] ? mosaic->cell[0] : mosaic->cell[1];
}

/* Whether (u, v) lies in one of the files, or within `slack` samples of it. */
bool wold_mosaic_holds(const wold_mosaic *mosaic, double u, double v, double slack);

#endif
