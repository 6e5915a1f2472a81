/* A base that several sources can hold, so that an edit to a project does not erode its preset or
 * read its elevation files again. */
#ifndef WOLD_LAND_SHARED_BASE_H
#define WOLD_LAND_SHARED_BASE_H

#include <stdatomic.h>

#include "land/source.h"

typedef struct wold_shared_base {
    atomic_size_t holders;
    wold_arena arena;
    wold_land_base base;
    uint64_t print;  /* of its ground */
    uint64_t origin; /* of what it was asked for, and the state of its files */
} wold_shared_base;

/* The base of setup->previous if that was made from the same things, or else a new one. object may
 * be NULL. */
wold_status wold_shared_base_take(const wold_land_setup *setup, const json_t *object,
                                  wold_shared_base **out, wold_error *err);
/* Accepts NULL. */
void wold_shared_base_release(wold_shared_base *shared);

#endif
