/* Solved water, as the library sees it. */
#ifndef WOLD_WATER_WATER_H
#define WOLD_WATER_WATER_H

#include <wold/water.h>

#include "core/memory.h"

/* Beds widen with the sample spacing, so that they still hold a line of samples: from the first of
 * these spacings, in metres, up to the second. Coarser ground cannot hold a river. */
#define WOLD_BED_FINEST 4.0
#define WOLD_BED_COARSEST 16.0

/* Beyond a bank, made-up ground slopes back to the land within this many metres. */
#define WOLD_BANK_BACK 12.0

#define WOLD_MAX_SPRINGS 100000

/* A few metres of a river, heading downstream. */
typedef struct wold_stretch {
    double x, y, z, dx, dy, dz;
    double length, per_length;
    double along; /* grows to 0 at the last mouth, so it has no jump at junctions */
    double half_width, depth;
    double valley; /* how far from the water's edge the land may be cut */
} wold_stretch;

/* For each square of a grid, the stretches that may change its ground, nearest first. */
typedef struct wold_stretch_index {
    double corner, per_metre; /* the squares start at x = z = corner */
    uint32_t side;
    const uint32_t *starts; /* side * side + 1 */
    const float *nearest;   /* the least `gap` of each square */
    const struct wold_stretch_entry {
        uint32_t stretch;
        float gap; /* no point of the square is nearer to the water's edge */
    } * entries;
} wold_stretch_index;

struct wold_water {
    wold_context *ctx;
    wold_arena arena;
    wold_water_info info;
    double extent, level;
    wold_grid grid;             /* that it is solved on */
    const wold_height *terrain; /* before any bed is cut */
    wold_height *with_sea_bed, *with_beds;

    const wold_stretch *stretches;
    size_t stretch_count;
    wold_stretch_index index;
    const uint64_t *print_sums; /* for fingerprints; NULL without rivers or lakes */

    /* On the grid, or NULL without lakes: metres to the nearest sample under a lake, and which. */
    const float *lake_distance;
    const uint32_t *nearest_lake;
    const bool *surveyed; /* for each lake: elevation data gives its surface, and not its bed */
};

/* The water at one place. */
typedef struct wold_water_point {
    double surface;    /* level across a river, and out under its banks */
    double edge;       /* no water is at a place where this is above 0, but for the sea */
    double lake_share; /* from 0 by a river to 1 by a lake */
    bool surveyed;     /* in such a lake */
    bool flowing;
    double across, along; /* in a flowing river: metres right of its middle, and downstream */
} wold_water_point;

/* Ground sampled at `spacing` stands above the surface wherever `edge` is from 0 to this. It is
 * more than a cell's diagonal, so every mesh of the ground closes round the water. */
static inline double wold_bank_width(double spacing)
{
    return 1.55 * (spacing > WOLD_BED_FINEST ? spacing : WOLD_BED_FINEST);
}

/* Rivers' points are at most this far apart. */
static inline double wold_river_step(const wold_water *water)
{
    return water->grid.spacing > 8 ? 0.625 * water->grid.spacing : 5;
}

/* The nearest river or lake, for ground sampled at `spacing`; false if its edge is not within
 * `reach`, which is at most WOLD_BANK_BACK beyond the bank. */
bool wold_water_at(const wold_water *water, double x, double z, double spacing, double reach,
                   wold_water_point *point);
/* The same for lakes alone. */
bool wold_lake_at(const wold_water *water, double x, double z, wold_water_point *point);

/* Whether a river, or a lake, may have water or banks in an area. */
bool wold_rivers_near(const wold_water *water, wold_rect area);
bool wold_lakes_near(const wold_water *water, wold_rect area);

/* Stands for the rivers and lakes that may show in an area, and for the sea's rules. */
uint64_t wold_water_fingerprint(const wold_water *water, wold_rect area, double spacing);

/* The squares of the index that an area touches, from first to last; false if none. */
bool wold_stretch_squares(const wold_stretch_index *index, wold_rect area, uint32_t first[2],
                          uint32_t last[2]);

#endif
