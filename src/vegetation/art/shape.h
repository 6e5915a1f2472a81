/* The built-in trees' triangles. */
#ifndef WOLD_VEGETATION_ART_SHAPE_H
#define WOLD_VEGETATION_ART_SHAPE_H

#include <wold/model.h>

#include "core/memory.h"
#include "vegetation/habitat.h"

typedef struct wold_shape {
    WOLD_VEC(wold_vertex) vertices;
    WOLD_VEC(uint32_t) indices;
} wold_shape;

void wold_shape_free(wold_context *ctx, wold_shape *shape);

static inline bool wold_shape_failed(const wold_shape *shape)
{
    return shape->vertices.failed || shape->indices.failed;
}

/* Adds a tree 1 tall, with its trunk's base at the origin and a little root below it. Vertex
 * colours hold the crown's own shade. A light tree has the same outline in under 200
 * one-sided triangles: its cards want a bough's texture, and its bark's coordinates stay within 0
 * to 1. */
wold_status wold_shape_tree(wold_context *ctx, wold_tree_kind kind, bool light, wold_shape *solid,
                            wold_shape *foliage, wold_error *err);

#endif
