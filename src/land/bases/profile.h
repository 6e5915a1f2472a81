/* The terrain profiles of OpenGLContext-editor: hills, masked mountains, a canyon and basins. */
#ifndef WOLD_LAND_BASES_PROFILE_H
#define WOLD_LAND_BASES_PROFILE_H

#include "core/simd.h"

/* Heights, scales and widths in metres. A part whose height is 0 is left out. */
typedef struct wold_profile {
    double datum;
    double hills, hill_scale;
    double mountains, mountain_scale, cover; /* cover: 0 to 1 */
    double canyon, canyon_width, meander;
    double basin, basin_scale;
} wold_profile;

typedef struct wold_profile_base {
    wold_profile profile;
    double relief;
    int64_t seed;
} wold_profile_base;

/* Given a wold_profile_base. */
WOLD_KERNEL_DECLARE(wold_sampler, wold_profile_sample);

#endif
