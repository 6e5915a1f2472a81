#ifndef WOLD_LAND_ELEVATION_WINDOW_H
#define WOLD_LAND_ELEVATION_WINDOW_H

#include <wold/base.h>

/* A block of a file's samples, averaged or picked down to columns by rows. */
typedef struct wold_raster_window {
    int64_t left, top, width, height;
    uint32_t columns, rows;
    bool rough; /* picking will do, where that saves reading */
    /* Takes the values as they are stored. Where the file has none, it is left alone. */
    float *values;
    size_t stride;
} wold_raster_window;

#endif
