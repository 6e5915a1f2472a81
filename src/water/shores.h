/* Bodies of still water on a grid: gathering their cells, and tracing their shores. */
#ifndef WOLD_WATER_SHORES_H
#define WOLD_WATER_SHORES_H

#include <wold/patch.h>
#include <wold/water.h>

#include "core/memory.h"

/* Whether `cell` joins the body that its neighbour `from` is in. */
typedef bool wold_joins_fn(const void *user, uint32_t from, uint32_t cell);

/* Gives `label` to start, and to all the cells with label 0 that join on to it, diagonals included.
 * Lists them in `members`, and returns their number. */
uint32_t wold_gather(const wold_grid *grid, uint32_t start, wold_joins_fn *joins, const void *user,
                     uint32_t label, uint32_t *labels, uint32_t *members);

/* Completes lakes whose levels are set. Lake i covers the cells with label i + 1, which must be
 * connected. Shores go in the arena. */
wold_status wold_trace_shores(const wold_patch *ground, const uint32_t *labels, wold_lake *lakes,
                              size_t count, wold_arena *arena, wold_error *err);

#endif
