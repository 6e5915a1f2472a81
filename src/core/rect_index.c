/* A bounding-volume hierarchy, stored depth first so that a query needs no stack. */
#include "core/rect_index.h"

#include <stdlib.h>

#include "core/error.h"
#include "core/maths.h"

#define BRANCH UINT32_MAX

typedef struct wold_rect_node {
    wold_rect bounds;
    uint32_t item;  /* or BRANCH */
    uint32_t after; /* the first node that is not below this one */
} rect_node;

typedef struct entry {
    uint32_t key, item;
} entry;

static int by_key(const void *a, const void *b)
{
    const entry *p = a, *q = b;
    if (p->key != q->key)
        return p->key < q->key ? -1 : 1;
    return p->item < q->item ? -1 : 1;
}

/* The low 16 bits of a share of 0..1, each followed by a gap: half of a Morton code. */
static uint32_t spread_bits(double share)
{
    uint32_t bits = share > 0 ? (uint32_t)(wold_min(share, 1) * 65535) : 0;
    bits = (bits | bits << 8) & 0x00FF00FFU;
    bits = (bits | bits << 4) & 0x0F0F0F0FU;
    bits = (bits | bits << 2) & 0x33333333U;
    return (bits | bits << 1) & 0x55555555U;
}

/* Splits where the Morton codes' highest differing bit changes, or in half if they are equal. */
static size_t split_point(const entry *entries, size_t count)
{
    const uint32_t differing = entries[0].key ^ entries[count - 1].key;
    if (!differing)
        return count / 2;
    const uint32_t bit = 0x80000000U >> __builtin_clz(differing);
    size_t split = 1;
    while (!(entries[split].key & bit))
        split++;
    return split;
}

static void build(rect_node *nodes, size_t at, const wold_rect *rects, const entry *entries,
                  size_t count)
{
    const uint32_t after = (uint32_t)(at + 2 * count - 1);
    if (count == 1) {
        nodes[at] = (rect_node){rects[entries->item], entries->item, after};
        return;
    }
    const size_t split = split_point(entries, count), second = at + 2 * split;
    build(nodes, at + 1, rects, entries, split);
    build(nodes, second, rects, entries + split, count - split);
    const wold_rect a = nodes[at + 1].bounds, b = nodes[second].bounds;
    const wold_rect both = {wold_min(a.min_x, b.min_x), wold_min(a.min_z, b.min_z),
                            wold_max(a.max_x, b.max_x), wold_max(a.max_z, b.max_z)};
    nodes[at] = (rect_node){both, BRANCH, after};
}

wold_status wold_rect_index_build(wold_arena *arena, const wold_rect *rects, size_t count,
                                  wold_rect_index *index, wold_error *err)
{
    *index = (wold_rect_index){0};
    if (!count)
        return WOLD_OK;
    rect_node *nodes =
        count < BRANCH / 2 ? wold_arena_alloc(arena, 2 * count, sizeof *nodes) : NULL;
    entry *entries = nodes ? wold_alloc(arena->ctx, count, sizeof *entries) : NULL;
    if (!entries)
        return wold_no_memory(err);

    /* Twice the centres. An unbounded rectangle has none, and sorts first. */
    wold_rect centres = wold_rect_empty();
    for (size_t i = 0; i < count; i++) {
        const double x = rects[i].min_x + rects[i].max_x, z = rects[i].min_z + rects[i].max_z;
        if (isfinite(x + z))
            centres = wold_rect_with(centres, x, z);
    }
    const double span = wold_max(centres.max_x - centres.min_x, centres.max_z - centres.min_z);
    for (size_t i = 0; i < count; i++) {
        const double u = (rects[i].min_x + rects[i].max_x - centres.min_x) / span;
        const double v = (rects[i].min_z + rects[i].max_z - centres.min_z) / span;
        entries[i] = (entry){spread_bits(u) | spread_bits(v) << 1, (uint32_t)i};
    }
    qsort(entries, count, sizeof *entries, by_key);
    build(nodes, 0, rects, entries, count);
    wold_free(arena->ctx, entries);
    *index = (wold_rect_index){nodes, 2 * count - 1};
    return WOLD_OK;
}

bool wold_rect_index_next(const wold_rect_index *index, wold_rect area, size_t *cursor,
                          size_t *found)
{
    size_t at = *cursor;
    while (at < index->node_count) {
        const rect_node *node = &index->nodes[at];
        if (!wold_rect_overlaps(node->bounds, area)) {
            at = node->after;
        } else if (node->item == BRANCH) {
            at++;
        } else {
            *cursor = at + 1;
            *found = node->item;
            return true;
        }
    }
    *cursor = at;
    return false;
}
