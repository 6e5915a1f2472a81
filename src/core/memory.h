/* Memory, all of it through the context's allocator. */
#ifndef WOLD_CORE_MEMORY_H
#define WOLD_CORE_MEMORY_H

#include <wold/context.h>

/* The allocator of a context whose host gives none. */
void *wold_system_reallocate(void *user, void *block, size_t size);

/* NULL only when out of memory, or when count * size overflows. Free with wold_free. */
void *wold_alloc(wold_context *ctx, size_t count, size_t size);
void *wold_alloc_zero(wold_context *ctx, size_t count, size_t size);
void *wold_copy(wold_context *ctx, const void *bytes, size_t size);
char *wold_copy_text(wold_context *ctx, const char *text);

#define WOLD_NEW(ctx, type, count) ((type *)wold_alloc_zero(ctx, count, sizeof(type)))

/* Blocks that are freed together. Start from {ctx}. One thread at a time. A failure is remembered,
 * so several allocations need one check of `failed`. */
typedef struct wold_arena {
    wold_context *ctx;
    struct wold_arena_block *last;
    bool failed;
} wold_arena;

void *wold_arena_alloc(wold_arena *arena, size_t count, size_t size);
void *wold_arena_zero(wold_arena *arena, size_t count, size_t size);
void *wold_arena_copy(wold_arena *arena, const void *bytes, size_t size);
/* NULL text gives NULL. */
char *wold_arena_text(wold_arena *arena, const char *text);
void wold_arena_free(wold_arena *arena);

#define WOLD_ARENA_NEW(arena, type, count) ((type *)wold_arena_zero(arena, count, sizeof(type)))

/* A growing array: typedef WOLD_VEC(double) doubles; doubles list = {0};
 * A push that finds no memory is dropped and sets `failed`, so a loop needs one check after it.
 * The macros evaluate vec more than once. */
#define WOLD_VEC(type)                                                                             \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
        bool failed;                                                                               \
    }

/* Makes room for `more` further items; false on failure. */
#define WOLD_RESERVE(ctx, vec, more)                                                               \
    ((vec)->capacity - (vec)->count >= (size_t)(more) ||                                           \
     wold_vec_grow(ctx, &(vec)->items, &(vec)->capacity, &(vec)->failed, (vec)->count, more,       \
                   sizeof *(vec)->items))

#define WOLD_PUSH(ctx, vec, ...)                                                                   \
    do {                                                                                           \
        if (WOLD_RESERVE(ctx, vec, 1)) {                                                           \
            (vec)->items[(vec)->count] = __VA_ARGS__;                                              \
            (vec)->count++;                                                                        \
        }                                                                                          \
    } while (0)

#define WOLD_VEC_FREE(ctx, vec)                                                                    \
    (wold_free(ctx, (vec)->items), (vec)->items = NULL, (vec)->count = (vec)->capacity = 0)

bool wold_vec_grow(wold_context *ctx, void *items_address, size_t *capacity, bool *failed,
                   size_t count, size_t more, size_t item_size);

#define WOLD_COUNT(array) (sizeof(array) / sizeof((array)[0]))

#endif
