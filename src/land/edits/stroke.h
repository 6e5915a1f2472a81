/* The line that a brush was dragged along: an edit's `points`, or else its `centre`. */
#ifndef WOLD_LAND_EDITS_STROKE_H
#define WOLD_LAND_EDITS_STROKE_H

#include "core/simd.h"
#include "format/json.h"

#define WOLD_MAX_STROKE_POINTS 100000

typedef struct wold_stroke wold_stroke;

/* The square of each sample's distance from the line. Where the distance is beyond reach, any value
 * beyond it may be given. */
typedef void wold_stroke_distances_fn(const wold_stroke *stroke, const wold_samples *at,
                                      double reach, double *restrict squared);
WOLD_KERNEL_DECLARE(wold_stroke_distances_fn, wold_stroke_distances);

struct wold_stroke {
    double *xz;
    size_t count; /* 1 or more */
    wold_rect bounds;
    wold_stroke_distances_fn *distances;
};

/* Reads from an edit's object, whose centre has been read already. */
wold_status wold_stroke_read(const json_t *object, const double centre[2], wold_arena *arena,
                             wold_stroke *stroke, wold_error *err);

#endif
