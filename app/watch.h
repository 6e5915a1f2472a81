/* Noticing when a project, or a file that it names, changes. */
#ifndef WOLD_APP_WATCH_H
#define WOLD_APP_WATCH_H

#include "cli.h"

/* Start from {0}. */
typedef struct watch {
    struct watched_file *files;
    size_t count;
} watch;

/* Notes how a file is now, unless it is watched already. It need not exist. */
wold_status watch_file(watch *w, const char *path, wold_error *err);
wold_status watch_project_files(watch *w, const wold_project *project, wold_error *err);
/* Whether any file differs from how it was noted; they are then noted anew. */
bool files_changed(watch *w);
/* Returns once files have changed and then been left alone for a moment, since programs save in
 * several steps; or false, if the user interrupts first. */
bool wait_for_change(watch *w);
void free_watch(watch *w);

#endif
