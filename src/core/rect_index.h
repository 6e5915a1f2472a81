/* A fixed set of rectangles, indexed so that a query costs only what lies near it. */
#ifndef WOLD_CORE_RECT_INDEX_H
#define WOLD_CORE_RECT_INDEX_H

#include "core/memory.h"

/* All zero is an empty index. */
typedef struct wold_rect_index {
    const struct wold_rect_node *nodes;
    size_t node_count;
} wold_rect_index;

/* Copies the rectangles; the index lives in the arena. */
wold_status wold_rect_index_build(wold_arena *arena, const wold_rect *rects, size_t count,
                                  wold_rect_index *index, wold_error *err);

/* Finds, one by one, the rectangles that touch an area, in an order that depends on the index
 * alone. It never allocates:
 *
 *   size_t cursor = 0, found;
 *   while (wold_rect_index_next(index, area, &cursor, &found)) ... */
bool wold_rect_index_next(const wold_rect_index *index, wold_rect area, size_t *cursor,
                          size_t *found);

#endif
