/* Writing MagicaVoxel's .vox, whose Z is up. */
#ifndef WOLD_FORMAT_VOX_H
#define WOLD_FORMAT_VOX_H

#include "core/buffer.h"

enum {
    WOLD_VOX_SIDE = 256 /* the largest model */
};

/* Start from {out}, which must be empty. Add the models, and end. */
typedef struct wold_vox_file {
    wold_buffer *out;
    wold_buffer scene;
    int32_t models;
} wold_vox_file;

/* voxels holds x, y, z and a slot for each. corner is where its (0, 0, 0) lies in the scene. */
void wold_vox_add(wold_vox_file *file, const int32_t size[3], const int32_t corner[3],
                  const wold_buffer *voxels);
/* rgba has 256 slots, of which the first is air. One that is not opaque becomes glass. */
wold_status wold_vox_end(wold_vox_file *file, const uint8_t (*rgba)[4], wold_error *err);

#endif
