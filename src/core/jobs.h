/* Work spread over the context's threads. */
#ifndef WOLD_CORE_JOBS_H
#define WOLD_CORE_JOBS_H

#include <wold/context.h>

typedef wold_status wold_task(void *work, size_t index, wold_error *err);

/* Runs task for each index below count, lowest first, and returns when all are done. A task may
 * call this again, but not while it holds a lock. On failure the later tasks are skipped, and the
 * error is that of the lowest index that failed, whatever the scheduling.
 *
 * Output must not depend on the thread count: cut work into pieces of a fixed size, give each its
 * own result, and combine those in index order. */
wold_status wold_parallel_for(wold_context *ctx, size_t count, wold_task *task, void *work,
                              wold_error *err);

typedef struct wold_pool wold_pool;
wold_status wold_pool_create(wold_context *ctx, size_t workers, wold_pool **out, wold_error *err);
void wold_pool_destroy(wold_context *ctx, wold_pool *pool);

#endif
