/* The keys of a "dem" base. */
#ifndef WOLD_LAND_ELEVATION_SETTINGS_H
#define WOLD_LAND_ELEVATION_SETTINGS_H

#include "format/json.h"

#define WOLD_MAX_ELEVATION_FILES 4096

typedef enum wold_pixel_encoding {
    WOLD_PIXELS_UNSTATED,
    WOLD_PIXELS_GREY,
    WOLD_PIXELS_TERRARIUM,
    WOLD_PIXELS_TERRAIN_RGB
} wold_pixel_encoding;

/* A number that was not given is NaN, and text NULL. Text is borrowed from the JSON. */
typedef struct wold_dem_settings {
    const char *path;
    const json_t *paths;
    size_t file_count;
    double centre[2]; /* latitude, longitude */
    double datum, relief, geoid_offset, detail;
    int64_t seed;
    const char *credit;

    /* What the files cannot say for themselves. */
    double size, height_range[2], nodata;
    double unit;     /* metres in a unit of height */
    int64_t columns; /* 0 if not given */
    wold_pixel_encoding encoding;
    const char *crs, *tile;
} wold_dem_settings;

wold_status wold_dem_settings_read(const json_t *object, wold_dem_settings *out, wold_error *err);
const char *wold_dem_settings_file(const wold_dem_settings *settings, size_t index);

#endif
