/* Replacing a folder's files all at once. New files are written to a stage beside the folder, and
 * the two are then exchanged in one step, so a failure or a kill leaves the earlier files whole.
 *
 * A folder that cannot be exchanged (the working folder, a mount point, or one on a file system
 * without the call) has the finished files moved in one by one instead. */
#ifndef WOLD_CORE_STAGING_H
#define WOLD_CORE_STAGING_H

#include <wold/context.h>

typedef struct wold_staging wold_staging;

/* Makes the folder if need be, and locks it. Refuses one that holds files but no earlier bake. */
wold_status wold_staging_open(wold_context *ctx, const char *folder, wold_staging **out,
                              wold_error *err);
/* From any thread. name is relative, and stays inside the folder. */
wold_status wold_staging_write(wold_staging *staging, const char *name, const void *bytes,
                               size_t size, wold_error *err);
/* Earlier staged files go, and all other files stay. */
wold_status wold_staging_publish(wold_staging *staging, wold_error *err);
/* Discards what was not published. Accepts NULL. */
void wold_staging_close(wold_staging *staging);

/* Bytes free where the files are written. */
uint64_t wold_staging_room(const wold_staging *staging);

#endif
