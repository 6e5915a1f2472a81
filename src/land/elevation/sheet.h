/* A mosaic's heights, read into memory with their voids filled: all of them if that is affordable,
 * and otherwise a window for the world and a coarse overview of the rest. */
#ifndef WOLD_LAND_ELEVATION_SHEET_H
#define WOLD_LAND_ELEVATION_SHEET_H

#include "land/elevation/cells.h"
#include "land/elevation/placement.h"

/* Each cell stands for factor by factor of the mosaic's samples, from (left, top). */
typedef struct wold_dem_sheet_level {
    wold_cells cells; /* metres; values is NULL for a level that is not there */
    int64_t left, top, factor;
    uint8_t *gaps; /* as wold_cells_measure_gaps gave them; NULL if not asked for, or no voids */
} wold_dem_sheet_level;

typedef struct wold_dem_sheet {
    const wold_mosaic *mosaic;
    wold_placement placement;
    wold_dem_sheet_level window, overview;
    size_t voids, voids_in_world; /* of the window's cells that lie in a file */
} wold_dem_sheet;

/* The sheet lives in the arena. extent is as in wold_height_desc. */
wold_status wold_dem_sheet_load(wold_arena *arena, const wold_dem_files *files,
                                const wold_mosaic *mosaic, double extent, bool with_gaps,
                                wold_dem_sheet *out, wold_error *err);

/* The next call takes this many of the mosaic's u and v at most. */
#define WOLD_DEM_BATCH 576

void wold_dem_sheet_sample(const wold_dem_sheet *sheet, size_t count, const double *u,
                           const double *v, double *y);
/* Roughly how many samples away the nearest real one is: under a half, on the data. Needs gaps. */
double wold_dem_sheet_gap(const wold_dem_sheet *sheet, double u, double v);

/* Of the heights that were read, and of where they lie in the world. */
uint64_t wold_dem_sheet_fingerprint(const wold_dem_sheet *sheet);

/* Metres between the samples that were read. */
static inline double wold_dem_sheet_spacing(const wold_dem_sheet *sheet)
{
    const wold_dem_sheet_level *finest =
        sheet->window.cells.values ? &sheet->window : &sheet->overview;
    return wold_mosaic_spacing(sheet->mosaic) * (double)finest->factor;
}

#endif
