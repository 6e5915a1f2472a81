/* A glb file being read: what its readers of accessors, materials and meshes share. */
#ifndef WOLD_FORMAT_GLB_DOCUMENT_H
#define WOLD_FORMAT_GLB_DOCUMENT_H

#include "format/glb_read.h"
#include "format/json.h"

typedef struct wold_glb_span {
    const uint8_t *bytes;
    size_t size;
} wold_glb_span;

/* A material, and how its texture is laid on. */
typedef struct wold_glb_surface {
    wold_material material;
    size_t uv_set;
    wold_affine uv_frame;
} wold_glb_surface;

typedef struct wold_glb_document {
    const json_t *root;
    wold_glb_span binary;
    wold_arena *kept, scratch;
    size_t budget;              /* bytes that may still be unpacked */
    wold_glb_span *views;       /* each filled on first use */
    wold_glb_surface *surfaces; /* one for each material, then the default */
    size_t material_count;
    bool compressed;
} wold_glb_document;

/* Takes count items of this size from the budget. */
wold_status wold_glb_spend(wold_glb_document *doc, size_t count, size_t size, wold_error *err);
/* Zeroed memory from an arena, paid for from the budget. `out` is the address of a pointer. */
wold_status wold_glb_take(wold_glb_document *doc, wold_arena *arena, size_t count, size_t size,
                          void *out, wold_error *err);
/* The entry of one of the document's lists that a JSON number refers to. index may be NULL. */
wold_status wold_glb_entry(const wold_glb_document *doc, const char *list, const json_t *reference,
                           const json_t **entry, size_t *index, wold_error *err);
/* Reads a list of count numbers, if it is there; a list of another shape is an error. */
wold_status wold_glb_numbers(const json_t *object, const char *key, double *values, size_t count,
                             wold_error *err);
const json_t *wold_glb_extension(const json_t *object, const char *name);

/* A buffer view's bytes, unpacked. */
wold_status wold_glb_view(wold_glb_document *doc, const json_t *reference, wold_glb_span *span,
                          wold_error *err);

/* An accessor's values as doubles, `width` for each element, in memory for the caller to free. */
typedef struct wold_glb_array {
    double *values;
    size_t count, width;
} wold_glb_array;

wold_status wold_glb_accessor(wold_glb_document *doc, const json_t *reference, size_t least_width,
                              wold_glb_array *array, wold_error *err);

wold_status wold_glb_read_materials(wold_glb_document *doc, wold_error *err);
/* Leaves index_count 0 for a primitive without triangles. */
wold_status wold_glb_read_primitive(wold_glb_document *doc, const json_t *primitive,
                                    wold_part *part, wold_error *err);
/* Scales to unit length; a vector without a direction becomes straight up. */
void wold_glb_set_normal(float normal[3], const double direction[3]);

#endif
