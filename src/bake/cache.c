/* The file is a header, the tables in order of key, and a hash of both. */
#include "bake/cache.h"

#include <stdlib.h>
#include <string.h>

#include "core/error.h"
#include "core/fingerprint.h"

#define CACHE_FILE WOLD_PRIVATE_FOLDER "/cache"
#define MAX_CACHE_SIZE ((uint64_t)1 << 30)

typedef struct header {
    uint64_t code;
    uint64_t table_sizes[WOLD_TABLE_COUNT];
} header;

static bool find_tables(wold_cache *cache)
{
    const wold_buffer *file = &cache->earlier;
    header head;
    uint64_t hash;
    if (file->failed || file->size < sizeof head + sizeof hash)
        return false;
    const size_t end = file->size - sizeof hash;
    memcpy(&head, file->bytes, sizeof head);
    memcpy(&hash, file->bytes + end, sizeof hash);
    if (head.code != wold_print_of_code() ||
        hash != wold_print_bytes(WOLD_PRINT_START, file->bytes, end))
        return false;
    size_t offset = sizeof head;
    for (int i = 0; i < WOLD_TABLE_COUNT; i++) {
        if (head.table_sizes[i] > end - offset)
            return false;
        cache->tables[i].offset = offset;
        cache->tables[i].size = head.table_sizes[i];
        offset += head.table_sizes[i];
    }
    return true;
}

wold_status wold_cache_open(wold_cache *cache, wold_context *ctx, wold_staging *staging, bool clean,
                            wold_error *err)
{
    *cache = (wold_cache){staging, {ctx}};
    for (int i = 0; i < WOLD_TABLE_COUNT; i++)
        cache->tables[i].added.ctx = ctx;
    wold_stamp stamp;
    if (clean || !wold_staging_stamp(staging, CACHE_FILE, &stamp) || stamp.size > MAX_CACHE_SIZE ||
        !wold_staging_read(staging, CACHE_FILE, 0, stamp.size, &cache->earlier) ||
        !find_tables(cache))
        wold_buffer_free(&cache->earlier);
    return wold_lock_create(ctx, &cache->lock, err);
}

void wold_cache_close(wold_cache *cache)
{
    wold_lock_destroy(cache->earlier.ctx, cache->lock);
    for (int i = 0; i < WOLD_TABLE_COUNT; i++)
        wold_buffer_free(&cache->tables[i].added);
    wold_buffer_free(&cache->earlier);
}

static int by_key(const void *a, const void *b)
{
    uint64_t first, second;
    memcpy(&first, a, sizeof first);
    memcpy(&second, b, sizeof second);
    return (first > second) - (first < second);
}

bool wold_cache_find(const wold_cache *cache, wold_table table, void *record, size_t size)
{
    if (!cache || !cache->earlier.bytes)
        return false;
    const struct wold_cache_table *t = &cache->tables[table];
    const void *found =
        bsearch(record, cache->earlier.bytes + t->offset, t->size / size, size, by_key);
    if (found)
        memcpy(record, found, size);
    return found != NULL;
}

void wold_cache_add(wold_cache *cache, wold_table table, const void *record, size_t size)
{
    if (!cache)
        return;
    wold_lock_take(cache->lock);
    cache->tables[table].record_size = size;
    wold_buffer_add(&cache->tables[table].added, record, size);
    wold_lock_release(cache->lock);
}

wold_status wold_cache_save(wold_cache *cache, wold_error *err)
{
    header head = {wold_print_of_code()};
    for (int i = 0; i < WOLD_TABLE_COUNT; i++)
        head.table_sizes[i] = cache->tables[i].added.size;
    wold_buffer file = {cache->earlier.ctx};
    wold_buffer_add(&file, &head, sizeof head);
    for (struct wold_cache_table *t = cache->tables; t < cache->tables + WOLD_TABLE_COUNT; t++) {
        if (t->added.size)
            qsort(t->added.bytes, t->added.size / t->record_size, t->record_size, by_key);
        wold_buffer_add(&file, t->added.bytes, t->added.size);
        file.failed |= t->added.failed;
    }
    const uint64_t hash = wold_print_bytes(WOLD_PRINT_START, file.bytes, file.size);
    wold_buffer_add(&file, &hash, sizeof hash);
    wold_status status = wold_buffer_status(&file, err);
    if (status == WOLD_OK)
        status = wold_staging_write(cache->staging, CACHE_FILE, file.bytes, file.size,
                                    &(wold_stamp){0}, err);
    wold_buffer_free(&file);
    return status;
}
