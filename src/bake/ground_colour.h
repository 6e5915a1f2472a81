/* Colouring ground tiles for viewers that know nothing of splat maps. */
#ifndef WOLD_BAKE_GROUND_COLOUR_H
#define WOLD_BAKE_GROUND_COLOUR_H

#include <wold/layers.h>

#include "core/buffer.h"
#include "mesh/ground.h"

#define WOLD_GROUND_DETAIL_FILE "ground-detail.png"

typedef struct wold_ground_palette {
    wold_painter *paint;
    const void *user;
    uint8_t srgb[4096]; /* from linear light */
} wold_ground_palette;

/* paint may be NULL for the default. */
void wold_ground_palette_init(wold_ground_palette *palette, wold_painter *paint, const void *user);

/* For ground seen from close by: colours at the vertices, times the detail texture. */
void wold_ground_tint(const wold_ground_palette *palette, const wold_ground *ground,
                      wold_ground_mesh *mesh);
wold_status wold_ground_write_detail(const wold_ground_palette *palette, wold_output *output,
                                     wold_error *err);

/* For ground whose vertices are too far apart for that: a JPEG of `finer`, which is the same square
 * with a sample for each pixel, stretched over the mesh of `grid`. */
wold_status wold_ground_picture(const wold_ground_palette *palette, const wold_ground *finer,
                                const wold_grid *grid, wold_ground_mesh *mesh, wold_buffer *jpeg,
                                wold_error *err);

#endif
