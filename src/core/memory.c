#define _GNU_SOURCE
#include "core/memory.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/context.h"

void *wold_system_reallocate(void *user, void *block, size_t size)
{
    (void)user;
    if (!size) {
        free(block);
        return NULL;
    }
    char *grown = realloc(block, size);
#ifdef MADV_HUGEPAGE
    /* Touching a large array for the first time, a small page at once, costs more than filling it.
     */
    if (grown && size >= (size_t)4 << 20) {
        const size_t lead = (uintptr_t)grown % (size_t)sysconf(_SC_PAGESIZE);
        madvise(grown - lead, size + lead, MADV_HUGEPAGE);
    }
#endif
    return grown;
}

static void *reallocate(wold_context *ctx, void *block, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX)
        return NULL;
    return ctx->host.reallocate(ctx->host.user, block, bytes ? bytes : 1);
}

void *wold_alloc(wold_context *ctx, size_t count, size_t size)
{
    return reallocate(ctx, NULL, count, size);
}

void *wold_alloc_zero(wold_context *ctx, size_t count, size_t size)
{
    void *block = wold_alloc(ctx, count, size);
    return block ? memset(block, 0, count * size) : NULL;
}

void *wold_copy(wold_context *ctx, const void *bytes, size_t size)
{
    void *block = wold_alloc(ctx, size, 1);
    return block && size ? memcpy(block, bytes, size) : block;
}

char *wold_copy_text(wold_context *ctx, const char *text)
{
    return wold_copy(ctx, text, strlen(text) + 1);
}

void wold_free(wold_context *ctx, void *block)
{
    if (block)
        ctx->host.reallocate(ctx->host.user, block, 0);
}

/* Each allocation is a block of its own, so that the address sanitizer sees an overrun. */
struct wold_arena_block {
    struct wold_arena_block *previous;
    alignas(max_align_t) unsigned char bytes[];
};

void *wold_arena_alloc(wold_arena *arena, size_t count, size_t size)
{
    size_t bytes;
    struct wold_arena_block *block = NULL;
    if (!__builtin_mul_overflow(count, size, &bytes) && bytes <= PTRDIFF_MAX)
        block = wold_alloc(arena->ctx, sizeof *block + bytes, 1);
    if (!block) {
        arena->failed = true;
        return NULL;
    }
    block->previous = arena->last;
    arena->last = block;
    return block->bytes;
}

void *wold_arena_zero(wold_arena *arena, size_t count, size_t size)
{
    void *block = wold_arena_alloc(arena, count, size);
    return block ? memset(block, 0, count * size) : NULL;
}

void *wold_arena_copy(wold_arena *arena, const void *bytes, size_t size)
{
    void *block = wold_arena_alloc(arena, size, 1);
    return block && size ? memcpy(block, bytes, size) : block;
}

char *wold_arena_text(wold_arena *arena, const char *text)
{
    return text ? wold_arena_copy(arena, text, strlen(text) + 1) : NULL;
}

void wold_arena_free(wold_arena *arena)
{
    /* The arena may live in one of its own blocks. */
    wold_context *ctx = arena->ctx;
    struct wold_arena_block *block = arena->last;
    arena->last = NULL;
    while (block) {
        struct wold_arena_block *previous = block->previous;
        wold_free(ctx, block);
        block = previous;
    }
}

bool wold_vec_grow(wold_context *ctx, void *items_address, size_t *capacity, bool *failed,
                   size_t count, size_t more, size_t item_size)
{
    void *items;
    memcpy(&items, items_address, sizeof items);
    size_t wanted = *capacity < 8 ? 16 : *capacity * 2;
    if (wanted - count < more)
        wanted = count + more;
    items = wanted > count ? reallocate(ctx, items, wanted, item_size) : NULL;
    if (!items) {
        *failed = true;
        return false;
    }
    memcpy(items_address, &items, sizeof items);
    *capacity = wanted;
    return true;
}
