/* Files are polled: that works on every file system, and through editors that save by renaming. */
#include "watch.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

#define POLL_NANOSECONDS 40000000

typedef struct watched_file {
    char *path;
    int64_t state[4]; /* all 0 if it is missing */
} watched_file;

static bool note(watched_file *file)
{
    struct stat info = {0};
    stat(file->path, &info);
    const int64_t state[4] = {(int64_t)info.st_ino, info.st_size, info.st_ctim.tv_sec,
                              info.st_ctim.tv_nsec};
    const bool changed = memcmp(state, file->state, sizeof state) != 0;
    memcpy(file->state, state, sizeof state);
    return changed;
}

wold_status watch_file(watch *w, const char *path, wold_error *err)
{
    for (size_t i = 0; i < w->count; i++)
        if (strcmp(w->files[i].path, path) == 0)
            return WOLD_OK;
    watched_file *files = realloc(w->files, (w->count + 1) * sizeof *files);
    w->files = files ? files : w->files;
    char *copy = files ? strdup(path) : NULL;
    if (!copy)
        return wold_fail(err, WOLD_NO_MEMORY, "out of memory");
    files[w->count] = (watched_file){copy};
    note(&files[w->count++]);
    return WOLD_OK;
}

static wold_status watch_named_file(void *user, const char *path, wold_error *err)
{
    return watch_file(user, path, err);
}

wold_status watch_project_files(watch *w, const wold_project *project, wold_error *err)
{
    return wold_project_each_file(project, watch_named_file, w, err);
}

bool files_changed(watch *w)
{
    bool changed = false;
    for (size_t i = 0; i < w->count; i++)
        changed |= note(&w->files[i]);
    return changed;
}

bool wait_for_change(watch *w)
{
    for (bool seen = false; !interrupted();) {
        nanosleep(&(struct timespec){0, POLL_NANOSECONDS}, NULL);
        if (files_changed(w))
            seen = true;
        else if (seen)
            return true;
    }
    return false;
}

void free_watch(watch *w)
{
    for (size_t i = 0; i < w->count; i++)
        free(w->files[i].path);
    free(w->files);
    *w = (watch){0};
}
