#define _GNU_SOURCE
#include "core/threads.h"

#include <pthread.h>
#include <sched.h>
#include <unistd.h>

#include "core/error.h"
#include "core/memory.h"

struct wold_lock {
    pthread_mutex_t mutex;
};

wold_status wold_lock_create(wold_context *ctx, wold_lock **out, wold_error *err)
{
    *out = WOLD_NEW(ctx, wold_lock, 1);
    if (!*out)
        return wold_no_memory(err);
    pthread_mutex_init(&(*out)->mutex, NULL);
    return WOLD_OK;
}

void wold_lock_destroy(wold_context *ctx, wold_lock *lock)
{
    if (lock)
        pthread_mutex_destroy(&lock->mutex);
    wold_free(ctx, lock);
}

void wold_lock_take(wold_lock *lock)
{
    pthread_mutex_lock(&lock->mutex);
}

void wold_lock_release(wold_lock *lock)
{
    pthread_mutex_unlock(&lock->mutex);
}

size_t wold_core_count(void)
{
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (size_t)CPU_COUNT(&allowed);
#endif
    const long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (size_t)online : 1;
}
