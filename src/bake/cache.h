/* What one bake leaves for the next, in the world's private folder: tables of fixed-size records,
 * each of which starts with a uint64_t key. The cache is only ever a shortcut. If it is missing,
 * damaged or from other code, every table is empty. */
#ifndef WOLD_BAKE_CACHE_H
#define WOLD_BAKE_CACHE_H

#include "core/staging.h"
#include "core/threads.h"

typedef enum wold_table {
    WOLD_FILES,
    WOLD_PIECES,
    WOLD_TILES_BUILT,
    WOLD_TABLE_COUNT
} wold_table;

typedef struct wold_cache {
    wold_staging *staging;
    wold_buffer earlier; /* the whole file */
    struct wold_cache_table {
        size_t offset, size; /* in earlier */
        size_t record_size;  /* of those added */
        wold_buffer added;
    } tables[WOLD_TABLE_COUNT];
    wold_lock *lock; /* guards what is added */
} wold_cache;

/* With clean, the earlier cache is not read. Close it afterwards, even on failure. */
wold_status wold_cache_open(wold_cache *cache, wold_context *ctx, wold_staging *staging, bool clean,
                            wold_error *err);
void wold_cache_close(wold_cache *cache);

/* Any thread may call these two. cache may be NULL. The first copies the earlier bake's record, if
 * it has one with the key that `record` starts with. */
bool wold_cache_find(const wold_cache *cache, wold_table table, void *record, size_t size);
void wold_cache_add(wold_cache *cache, wold_table table, const void *record, size_t size);

/* Stages what was added, for the next bake. */
wold_status wold_cache_save(wold_cache *cache, wold_error *err);

#endif
