/* Replacing a folder's files all at once. New files are written to a stage beside the folder, and
 * the two are then exchanged in one step, so a failure or a kill leaves the earlier files whole.
 *
 * A folder that cannot be exchanged (the working folder, a mount point, or one on a file system
 * without the call) has the finished files moved in one by one instead. */
#ifndef WOLD_CORE_STAGING_H
#define WOLD_CORE_STAGING_H

#include "core/buffer.h"

/* For state that is no part of the world. */
#define WOLD_PRIVATE_FOLDER ".wold"

/* What shows, without reading it, that a file has not been touched. */
typedef struct wold_stamp {
    uint64_t size;
    int64_t modified; /* nanoseconds */
} wold_stamp;

typedef struct wold_staging wold_staging;

/* Makes the folder if need be, and locks it. Refuses one that holds files but no earlier bake. */
wold_status wold_staging_open(wold_context *ctx, const char *folder, wold_staging **out,
                              wold_error *err);
/* Whether a name is relative, stays inside the folder, and is not a private one. */
bool wold_staging_allows(const char *name);

/* Any thread may call these four, with a name that is allowed or lies in the private folder. */
wold_status wold_staging_write(wold_staging *staging, const char *name, const void *bytes,
                               size_t size, wold_stamp *stamp, wold_error *err);
/* These are false if the earlier bake has no such file. Keeping stages it as it is. Reading adds a
 * range of it to a buffer. */
bool wold_staging_stamp(const wold_staging *staging, const char *name, wold_stamp *stamp);
bool wold_staging_keep(wold_staging *staging, const char *name);
bool wold_staging_read(const wold_staging *staging, const char *name, uint64_t offset,
                       uint64_t size, wold_buffer *into);

/* Earlier staged files go, and all other files stay. */
wold_status wold_staging_publish(wold_staging *staging, wold_error *err);
/* Discards what was not published. Accepts NULL. */
void wold_staging_close(wold_staging *staging);

/* Bytes free where the files are written. */
uint64_t wold_staging_room(const wold_staging *staging);

#endif
