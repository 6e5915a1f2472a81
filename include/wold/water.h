/* Rivers and lakes, solved on a height source. docs/water.md gives the rules. */
#ifndef WOLD_WATER_H
#define WOLD_WATER_H

#include "drainage.h"
#include "height.h"

typedef struct wold_water wold_water;
struct wold_world;

typedef struct wold_spring {
    double x, z;      /* one outside the extent is left out, with a warning */
    double discharge; /* m3/s, 0.0001 to 1000; 0.01 makes a stream 8 m wide */
} wold_spring;

typedef struct wold_water_desc {
    size_t struct_size;
    const wold_height *height;  /* borrowed until the water is destroyed */
    double extent;              /* side of the square about the origin, in metres; default 4096 */
    double water_level;         /* all ground below it is sea; default 0; may be -INFINITY */
    const wold_spring *springs; /* read only while solving */
    size_t spring_count;        /* up to 100,000 */
    double catchment_km2; /* a river starts where this much land drains; default 0, for nowhere */
    double runoff_mm;     /* of rain that reaches those rivers in a year; default 1000 */
    double meander;       /* 0 to 2: how far rivers wander where there is room; default 1 */
    /* A hollow holds a lake if it is this deep, in metres, and the lake this large. Rivers cut
     * their way out of all others. Negative, the default, suits each to the ground's data. */
    double lake_depth, lake_km2;
} wold_water_desc;

WOLD_API void wold_water_desc_init(wold_water_desc *desc, size_t size);
WOLD_API wold_status wold_water_create(wold_context *ctx, const wold_water_desc *desc,
                                       wold_water **out, wold_error *err);
WOLD_API void wold_water_destroy(wold_water *water);

/* What a river flows into. */
typedef enum wold_mouth {
    WOLD_MOUTH_RIVER = 0,
    WOLD_MOUTH_LAKE = 1,
    WOLD_MOUTH_SEA = 2,
    WOLD_MOUTH_EDGE = 3 /* of the world */
} wold_mouth;

/* A river from one source, junction or lake to the next, heading downstream, as one array for each
 * quantity. Owned by the water; fields may be appended. */
typedef struct wold_river {
    size_t count;            /* 2 or more */
    const double *x, *y, *z; /* the middle of the surface; y never rises */
    const double *width;     /* of the surface, in metres; pools are up to 8 m wider */
    const double *depth;     /* of the bed below it, at least */
    const double *discharge; /* m3/s */
    wold_mouth mouth;
    size_t into; /* the index of that river, which starts where this one ends, or of that lake */
} wold_river;

/* A closed line: its last point repeats its first. */
typedef struct wold_shore {
    size_t count;
    const double *x, *z;
} wold_shore;

/* Owned by the water; fields may be appended. */
typedef struct wold_lake {
    double level;
    double area;  /* m2 */
    double depth; /* at its deepest */
    /* The outer shore, anticlockwise on a map, and then its islands' shores, clockwise. */
    size_t shore_count;
    const wold_shore *shores;
} wold_lake;

/* Owned by the water, as is all that it points to; fields may be appended. */
typedef struct wold_water_info {
    const wold_height *land; /* the source, with beds cut and banks made good */
    size_t river_count;
    const wold_river *const *rivers;
    size_t lake_count; /* of those above the water level */
    const wold_lake *const *lakes;
} wold_water_info;

WOLD_API const wold_water_info *wold_water_describe(const wold_water *water);

/* The height of the water at each sample: `land`, at the same spacing, is wet where it is lower.
 * That is a river's or a lake's surface on it, a table that sinks away under its banks for a few
 * metres, and the water level elsewhere. Only still water is exactly level: a river that does not
 * fall is a fraction of a millimetre higher in its middle. It follows wold_sampler's rules. */
WOLD_API void wold_water_sample(const wold_water *water, const wold_samples *at, double *y);

/* Writes the rivers, the lakes, and each body of water at the water level, as a whole GeoJSON file
 * or nothing. If lake_count is given, it is set to the number of polygons. */
WOLD_API wold_status wold_water_save_geojson(const wold_water *water, const char *path,
                                             size_t *lake_count, wold_error *err);

/* A world's water, which it owns. Never NULL. */
WOLD_API const wold_water *wold_world_water(const struct wold_world *world);

#endif
