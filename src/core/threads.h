/* Locks and the core count. */
#ifndef WOLD_CORE_THREADS_H
#define WOLD_CORE_THREADS_H

#include <wold/context.h>

typedef struct wold_lock wold_lock;

wold_status wold_lock_create(wold_context *ctx, wold_lock **out, wold_error *err);
void wold_lock_destroy(wold_context *ctx, wold_lock *lock);
void wold_lock_take(wold_lock *lock);
void wold_lock_release(wold_lock *lock);

/* Cores that this process may run on. */
size_t wold_core_count(void);

#endif
