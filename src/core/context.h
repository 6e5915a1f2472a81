/* The context, as the library sees it. */
#ifndef WOLD_CORE_CONTEXT_H
#define WOLD_CORE_CONTEXT_H

#include <wold/context.h>

#include "core/simd.h"
#include "core/threads.h"

struct wold_context {
    wold_context_desc host;
    wold_simd simd;
    struct wold_pool *pool; /* NULL with one thread, or the host's job system */
    wold_lock *report_lock; /* keeps the host's progress and warning callbacks apart */
    /* Kinds of height base and edit that the program registered: one block, freed with the rest. */
    void *height_kinds;
    size_t height_kind_count;
};

void wold_warn(wold_context *ctx, const char *format, ...) __attribute__((format(printf, 2, 3)));
void wold_progress(wold_context *ctx, const char *stage, size_t done, size_t total);
/* WOLD_CANCELLED once the host asks to stop. wold_parallel_for checks before each task. */
wold_status wold_check_cancel(wold_context *ctx, wold_error *err);

#endif
