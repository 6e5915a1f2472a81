/* Lines on the map, as x, z pairs. */
#ifndef WOLD_EDIT_LINES_H
#define WOLD_EDIT_LINES_H

#include <wold/world.h>

#include "core/memory.h"

/* Keeps the ends, and as few points between as hold the line within tolerance metres (Douglas and
 * Peucker, 1973). Works in place, and returns the new count. */
size_t wold_simplify_line(double *xz, size_t count, double tolerance);

/* The land's contour through `from`, as far as its place nearest to `towards`, in the arena. The
 * line starts with `from`. */
wold_status wold_follow_contour(const wold_world *world, const double from[2],
                                const double towards[2], wold_arena *arena, double **xz,
                                size_t *count, wold_error *err);

/* The distance from a place to the segment from a to b, and the nearest place on that. */
double wold_segment_distance(const double at[2], const double a[2], const double b[2],
                             double nearest[2]);

#endif
