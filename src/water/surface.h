/* What surface.c and beds.c share: where a place lies against the rivers. */
#ifndef WOLD_WATER_SURFACE_H
#define WOLD_WATER_SURFACE_H

#include "core/maths.h"
#include "water/water.h"

typedef struct wold_stretch_entry wold_stretch_entry;

/* A place, seen from a stretch. */
typedef struct wold_bearing {
    double t;        /* of the nearest point on its line: 0 at its start, 1 at its end */
    double distance; /* from the stretch itself */
} wold_bearing;

static inline wold_bearing wold_bearing_from(const wold_stretch *stretch, double x, double z)
{
    const double dx = x - stretch->x, dz = z - stretch->z;
    const double t =
        (dx * stretch->dx + dz * stretch->dz) * (stretch->per_length * stretch->per_length);
    const double on = wold_clamp(t, 0, 1);
    return (wold_bearing){t, wold_hypot(dx - on * stretch->dx, dz - on * stretch->dz)};
}

/* The spacing that beds are shaped for. */
static inline double wold_bed_spacing(double spacing)
{
    return wold_clamp(spacing, WOLD_BED_FINEST, WOLD_BED_COARSEST);
}

/* Wide enough that a mesh edge along a river's middle has both its ends under water. */
static inline double wold_bed_half_width(const wold_stretch *stretch, double bed_spacing)
{
    return wold_max(stretch->half_width, 0.8 * bed_spacing);
}

/* The most that wold_bed_half_width adds. */
static inline double wold_bed_growth(double bed_spacing)
{
    return 0.8 * (bed_spacing - WOLD_BED_FINEST);
}

/* The index's square that holds a place, or -1. */
static inline int64_t wold_stretch_square(const wold_stretch_index *index, double x, double z)
{
    const double i = (x - index->corner) * index->per_metre;
    const double j = (z - index->corner) * index->per_metre;
    if (!(i >= 0 && j >= 0 && i < index->side && j < index->side))
        return -1;
    return (int64_t)j * index->side + (int64_t)i;
}

#endif
