/* Contours, as the library sees them. */
#ifndef WOLD_LAND_CONTOURS_CONTOURS_H
#define WOLD_LAND_CONTOURS_CONTOURS_H

#include <wold/contours.h>
#include <wold/patch.h>

#include "core/memory.h"

/* Every fifth level is an index contour: heavier, and labelled. */
#define WOLD_INDEX_CONTOUR_STEP 5

struct wold_contours {
    wold_arena arena;
    wold_contours_info info;
    bool real;
    wold_geo origin;
};

/* Sets the lines and the counts of info, whose interval and base are given. */
wold_status wold_contours_trace(wold_arena *arena, const wold_patch *ground,
                                wold_contours_info *info, wold_error *err);

bool wold_contour_is_index(const wold_contours_info *info, const wold_contour *line);

/* A height to write along a line, centred on (x, z). It reads from west to east. */
typedef struct wold_contour_label {
    double elevation, x, z;
    double along_x, along_z; /* of unit length */
} wold_contour_label;

typedef WOLD_VEC(wold_contour_label) wold_contour_labels;

/* Finds straight stretches for labels of this length in metres, clear of each other and of the
 * area's edge. The caller frees the list, even on failure. */
wold_status wold_contours_label(wold_context *ctx, const wold_contours_info *info, bool index_only,
                                double length, wold_contour_labels *labels, wold_error *err);

#endif
