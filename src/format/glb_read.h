/* Reading binary glTF from any source: node transforms, quantization, sparse and interleaved
 * accessors, strips and fans, EXT_meshopt_compression and EXT_mesh_gpu_instancing. Points, lines,
 * skins and animations are passed over. It opens no file.
 *
 * What it returns can be trusted: every index is in range, every number finite, every normal of
 * unit length, and every material has a name of its own. */
#ifndef WOLD_FORMAT_GLB_READ_H
#define WOLD_FORMAT_GLB_READ_H

#include <wold/model.h>

#include "core/affine.h"
#include "core/memory.h"

/* A node of the scene that draws a mesh. */
typedef struct wold_glb_placing {
    const char *name;       /* the node's; "" if it has none */
    const wold_part *parts; /* in the mesh's own frame; none is empty */
    size_t part_count;
    bool instanced;
    const wold_affine *frames; /* from the mesh to the scene: one, or one for each instance */
    size_t frame_count;
} wold_glb_placing;

/* A material's texture is its base colour's: texture_bytes, or texture_file as the file names it,
 * which may lead anywhere. */
typedef struct wold_glb {
    wold_arena arena; /* holds everything */
    const wold_glb_placing *placings;
    size_t placing_count;
    bool compressed; /* so its vertices were probably rounded */
} wold_glb;

/* Keeps no pointer to bytes. On failure there is nothing to free. A file that would unpack to over
 * 64 MB and 512 times its size, or to over 2 GB, is refused. */
wold_status wold_glb_read(wold_context *ctx, const void *bytes, size_t size, wold_glb *glb,
                          wold_error *err);
void wold_glb_free(wold_glb *glb);

/* Adds a part to a model, moved by frame. A mirror keeps its faces' fronts outward. */
wold_status wold_model_add_moved(wold_context *ctx, wold_model *model, const wold_part *part,
                                 const wold_affine *frame, wold_error *err);
/* The whole scene as one new model, with each instance written out. More than max_triangles are
 * refused. */
wold_status wold_glb_flatten(const wold_glb *glb, size_t max_triangles, wold_model **out,
                             wold_error *err);

/* A relative URI with its %XX escapes undone, in the arena; NULL if memory ran out. */
char *wold_uri_decode(wold_arena *arena, const char *uri);

#endif
