#define _GNU_SOURCE
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "editor.h"

#define PREFIX ".wold-preview-"

static int remove_one(const char *path, const struct stat *facts, int kind, struct FTW *place)
{
    (void)facts, (void)kind, (void)place;
    remove(path);
    return 0;
}

static void remove_tree(const char *path)
{
    nftw(path, remove_one, 16, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

/* Gives -1 for a folder that a running editor holds. */
static int lock_folder(const char *path)
{
    const int folder = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (folder < 0 || flock(folder, LOCK_EX | LOCK_NB) == 0)
        return folder;
    close(folder);
    return -1;
}

/* An editor that was killed leaves its folder behind. */
static void remove_abandoned(const editor *e)
{
    DIR *folder = opendir(e->folder);
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        char path[PATH_MAX + sizeof entry->d_name];
        snprintf(path, sizeof path, "%s%s", e->folder, entry->d_name);
        const int lock = strncmp(entry->d_name, PREFIX, strlen(PREFIX)) ? -1 : lock_folder(path);
        if (lock < 0)
            continue;
        remove_tree(path);
        close(lock);
    }
    if (folder)
        closedir(folder);
}

wold_status make_scratch(editor *e, wold_error *err)
{
    remove_abandoned(e);
    snprintf(e->scratch, sizeof e->scratch, "%s" PREFIX "XXXXXX", e->folder);
    if (!mkdtemp(e->scratch)) {
        e->scratch[0] = '\0';
        return wold_fail(err, WOLD_IO, "cannot write in %s: %s", e->folder, strerror(errno));
    }
    e->scratch_lock = lock_folder(e->scratch);
    snprintf(e->preview, sizeof e->preview, "%s/world", e->scratch);
    return WOLD_OK;
}

void remove_scratch(editor *e)
{
    if (!e->scratch[0])
        return;
    remove_tree(e->scratch);
    if (e->scratch_lock >= 0)
        close(e->scratch_lock);
}
