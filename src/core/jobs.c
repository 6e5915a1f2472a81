#include "core/jobs.h"

#include <pthread.h>
#include <stdatomic.h>

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"

/* One call of wold_parallel_for. It lives on its caller's stack. */
typedef struct batch {
    wold_context *ctx;
    wold_task *task;
    void *work;
    size_t count;
    atomic_size_t first_failure; /* count while there is none */
    wold_error error;
    /* The rest is guarded by the pool's mutex. */
    size_t started, finished;
    uint64_t serial;
    struct batch *older;
} batch;

struct wold_pool {
    pthread_mutex_t mutex;
    pthread_cond_t changed;
    batch *newest; /* of those with tasks left to start */
    uint64_t next_serial;
    bool stopping;
    size_t worker_count;
    pthread_t workers[];
};

static void run_task(void *work, size_t index)
{
    batch *b = work;
    if (index > atomic_load(&b->first_failure))
        return;
    wold_error error;
    error.status = WOLD_OK;
    wold_status status = wold_check_cancel(b->ctx, &error);
    if (status == WOLD_OK)
        status = b->task(b->work, index, &error);
    if (status == WOLD_OK)
        return;
    if (error.status != status)
        wold_fail(&error, status, "a task failed without saying why");
    wold_lock_take(b->ctx->report_lock);
    if (index < atomic_load(&b->first_failure)) {
        atomic_store(&b->first_failure, index);
        b->error = error;
    }
    wold_lock_release(b->ctx->report_lock);
}

/* Runs the next task of b. Called, and returns, with the mutex held. */
static void run_next(wold_pool *pool, batch *b)
{
    const size_t index = b->started++;
    if (b->started == b->count) {
        batch **link = &pool->newest;
        while (*link != b)
            link = &(*link)->older;
        *link = b->older;
    }
    pthread_mutex_unlock(&pool->mutex);
    run_task(b, index);
    pthread_mutex_lock(&pool->mutex);
    if (++b->finished == b->count)
        pthread_cond_broadcast(&pool->changed);
}

/* The oldest open batch, from a serial on: its tasks are the largest, so they should start first.
 */
static batch *oldest_since(const wold_pool *pool, uint64_t serial)
{
    batch *found = NULL;
    for (batch *b = pool->newest; b && b->serial >= serial; b = b->older)
        found = b;
    return found;
}

static void *work_until_stopped(void *argument)
{
    wold_pool *pool = argument;
    pthread_mutex_lock(&pool->mutex);
    while (!pool->stopping) {
        batch *b = oldest_since(pool, 0);
        if (b)
            run_next(pool, b);
        else
            pthread_cond_wait(&pool->changed, &pool->mutex);
    }
    pthread_mutex_unlock(&pool->mutex);
    return NULL;
}

static void run_in_pool(wold_pool *pool, batch *own)
{
    pthread_mutex_lock(&pool->mutex);
    own->serial = pool->next_serial++;
    own->older = pool->newest;
    pool->newest = own;
    pthread_cond_broadcast(&pool->changed);
    while (own->finished < own->count) {
        /* While waiting, help with newer batches only: an older one's task could hold this call up
         * for long, and would let the stack grow without bound. */
        batch *b = oldest_since(pool, own->serial);
        if (b)
            run_next(pool, b);
        else
            pthread_cond_wait(&pool->changed, &pool->mutex);
    }
    pthread_mutex_unlock(&pool->mutex);
}

wold_status wold_parallel_for(wold_context *ctx, size_t count, wold_task *task, void *work,
                              wold_error *err)
{
    batch b = {.ctx = ctx, .task = task, .work = work, .count = count, .first_failure = count};
    if (count > 1 && ctx->host.parallel_for)
        ctx->host.parallel_for(ctx->host.user, count, run_task, &b);
    else if (count > 1 && ctx->pool)
        run_in_pool(ctx->pool, &b);
    else
        for (size_t i = 0; i < count; i++)
            run_task(&b, i);
    if (atomic_load(&b.first_failure) == count)
        return WOLD_OK;
    if (err)
        *err = b.error;
    return b.error.status;
}

wold_status wold_pool_create(wold_context *ctx, size_t workers, wold_pool **out, wold_error *err)
{
    wold_pool *pool = wold_alloc_zero(ctx, 1, sizeof *pool + workers * sizeof(pthread_t));
    *out = pool;
    if (!pool)
        return wold_no_memory(err);
    pthread_mutex_init(&pool->mutex, NULL);
    pthread_cond_init(&pool->changed, NULL);
    /* Samplers keep their batches on the stack, and some systems give a thread very little. */
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, (size_t)8 << 20);
    /* Fewer threads than asked for give the same result, so a refusal is no failure. */
    while (pool->worker_count < workers && !pthread_create(&pool->workers[pool->worker_count],
                                                           &attributes, work_until_stopped, pool))
        pool->worker_count++;
    pthread_attr_destroy(&attributes);
    return WOLD_OK;
}

void wold_pool_destroy(wold_context *ctx, wold_pool *pool)
{
    if (!pool)
        return;
    pthread_mutex_lock(&pool->mutex);
    pool->stopping = true;
    pthread_cond_broadcast(&pool->changed);
    pthread_mutex_unlock(&pool->mutex);
    for (size_t i = 0; i < pool->worker_count; i++)
        pthread_join(pool->workers[i], NULL);
    pthread_cond_destroy(&pool->changed);
    pthread_mutex_destroy(&pool->mutex);
    wold_free(ctx, pool);
}
