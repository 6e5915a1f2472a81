#define _GNU_SOURCE
#include "core/staging.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "core/error.h"
#include "core/files.h"
#include "core/memory.h"
#include "core/threads.h"

/* The files that Wold wrote, one name a line: all that it may ever delete. */
#define MANIFEST WOLD_PRIVATE_FOLDER "/files"
#define MAX_MANIFEST_SIZE ((size_t)256 << 20)

typedef WOLD_VEC(const char *) name_list;

struct wold_staging {
    wold_arena arena;
    wold_lock *lock;   /* guards arena and fresh */
    const char *given; /* the folder as the caller named it */
    wold_path folder, stage;
    int folder_lock, stage_lock; /* descriptors, or -1 */
    bool made_folder, exchangeable;
    name_list earlier, fresh;
};

static int by_name(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void sort_names(name_list *names)
{
    if (names->count)
        qsort(names->items, names->count, sizeof *names->items, by_name);
}

static bool lists(const name_list *sorted, const char *name)
{
    return sorted->count && bsearch(&name, sorted->items, sorted->count, sizeof name, by_name);
}

static int remove_entry(const char *path, const struct stat *info, int type, struct FTW *walk)
{
    (void)info, (void)type, (void)walk;
    remove(path);
    return 0;
}

static void remove_tree(const char *path)
{
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

/* Called for each file, and for each folder before what it holds. name is relative to the root.
 * Of info, only the mode is set. */
typedef wold_status visitor(wold_staging *s, const char *name, const char *path,
                            const struct stat *info, wold_error *err);

/* Follows no link, and leaves out the private folder. */
static wold_status walk(wold_staging *s, const char *root, const char *within, visitor *visit,
                        wold_error *err)
{
    wold_path name, path;
    WOLD_TRY(wold_path_join(&path, root, within, err));
    DIR *folder = opendir(path.text);
    if (!folder)
        return wold_file_error("list", path.text, err);
    wold_status status = WOLD_OK;
    for (const struct dirent *entry; status == WOLD_OK && (entry = readdir(folder));) {
        if (!strcmp(entry->d_name, ".") || !strcmp(entry->d_name, "..") ||
            (!*within &&
             (!strcmp(entry->d_name, WOLD_PRIVATE_FOLDER) || !strcmp(entry->d_name, "lost+found"))))
            continue;
        status = wold_path_join(&name, within, entry->d_name, err);
        if (status == WOLD_OK)
            status = wold_path_join(&path, root, name.text, err);
        struct stat info = {.st_mode = S_IFREG};
        if (status != WOLD_OK || (entry->d_type != DT_REG && lstat(path.text, &info) != 0))
            continue;
        status = visit(s, name.text, path.text, &info, err);
        if (status == WOLD_OK && S_ISDIR(info.st_mode))
            status = walk(s, root, name.text, visit, err);
    }
    closedir(folder);
    return status;
}

static wold_status refuse_stranger(wold_staging *s, const char *name, const char *path,
                                   const struct stat *info, wold_error *err)
{
    (void)path, (void)info;
    /* File managers and version control leave these in folders that their owner sees as empty. */
    static const char *const litter[] = {".DS_Store", "Thumbs.db", "desktop.ini", ".gitkeep"};
    for (size_t i = 0; i < WOLD_COUNT(litter); i++)
        if (strcmp(name, litter[i]) == 0)
            return WOLD_OK;
    wold_fail(err, WOLD_INVALID,
              "the folder is not empty (it holds \"%s\") and is not a world that Wold baked, so "
              "nothing was written; name a new or empty folder",
              name);
    return wold_error_in_file(WOLD_INVALID, err, s->given, 0);
}

static wold_status read_manifest(wold_staging *s, wold_error *err)
{
    wold_context *ctx = s->arena.ctx;
    wold_path path;
    WOLD_TRY(wold_path_join(&path, s->folder.text, MANIFEST, err));
    if (!wold_file_exists(path.text))
        return walk(s, s->folder.text, "", refuse_stranger, err);
    wold_buffer file = {ctx};
    const wold_status status = wold_file_read(path.text, MAX_MANIFEST_SIZE, &file, err);
    char *text = wold_arena_text(&s->arena, wold_buffer_text(&file)), *rest;
    wold_buffer_free(&file);
    WOLD_TRY(status);
    for (char *line = text ? strtok_r(text, "\r\n", &rest) : NULL; line;
         line = strtok_r(NULL, "\r\n", &rest))
        WOLD_PUSH(ctx, &s->earlier, line);
    sort_names(&s->earlier);
    return text && !s->earlier.failed ? WOLD_OK : wold_no_memory(err);
}

static wold_status lock_folder(const wold_staging *s, const char *path, int *lock, wold_error *err)
{
    *lock = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (*lock < 0)
        return wold_file_error("open", path, err);
    /* Another bake may also have exchanged the folder between the open and the lock. A file system
     * without locks is no reason to refuse. */
    struct stat locked, named;
    if ((flock(*lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) ||
        fstat(*lock, &locked) != 0 || stat(path, &named) != 0 || locked.st_ino != named.st_ino) {
        close(*lock);
        *lock = -1;
        wold_fail(err, WOLD_IO, "another bake is writing to this folder; let it finish first");
        return wold_error_in_file(WOLD_IO, err, s->given, 0);
    }
    return WOLD_OK;
}

static bool holds_working_folder(const char *folder)
{
    char working[WOLD_PATH_SIZE];
    const size_t length = strlen(folder);
    return getcwd(working, sizeof working) && strncmp(working, folder, length) == 0 &&
           (working[length] == '/' || !working[length]);
}

static wold_status make_stage(wold_staging *s, wold_error *err)
{
    wold_path parent, inside;
    char name[256];
    wold_path_folder(&parent, s->folder.text);
    const int length =
        snprintf(name, sizeof name, ".%s.wold-stage", wold_path_name(s->folder.text));
    WOLD_TRY(wold_path_join(&s->stage, parent.text, name, err));
    WOLD_TRY(wold_path_join(&inside, s->folder.text, WOLD_PRIVATE_FOLDER, err));
    struct stat outer, own;
    if (lstat(inside.text, &own) == 0 && !S_ISDIR(own.st_mode))
        return refuse_stranger(s, WOLD_PRIVATE_FOLDER, inside.text, &own, err);
    WOLD_TRY(wold_path_join(&inside, inside.text, "stage", err));
    /* What a killed bake left. */
    remove_tree(inside.text);
    if (length < (int)sizeof name)
        remove_tree(s->stage.text);
    s->exchangeable = length < (int)sizeof name && !holds_working_folder(s->folder.text) &&
                      stat(parent.text, &outer) == 0 && stat(s->folder.text, &own) == 0 &&
                      outer.st_dev == own.st_dev && own.st_uid == geteuid() &&
                      mkdir(s->stage.text, 0700) == 0;
    if (s->exchangeable) {
        chmod(s->stage.text, own.st_mode & 07777);
    } else {
        s->stage = inside;
        WOLD_TRY(wold_folder_make(s->stage.text, err));
    }
    return lock_folder(s, s->stage.text, &s->stage_lock, err);
}

static wold_status open_folder(wold_staging *s, const char *folder, wold_error *err)
{
    s->given = wold_arena_text(&s->arena, folder);
    if (!s->given)
        return wold_no_memory(err);
    WOLD_TRY(wold_lock_create(s->arena.ctx, &s->lock, err));
    WOLD_TRY(wold_path_absolute(&s->folder, folder, err));
    s->made_folder = !wold_file_exists(s->folder.text);
    WOLD_TRY(wold_folder_make(s->made_folder ? s->folder.text : folder, err));
    WOLD_TRY(lock_folder(s, s->folder.text, &s->folder_lock, err));
    WOLD_TRY(read_manifest(s, err));
    return make_stage(s, err);
}

wold_status wold_staging_open(wold_context *ctx, const char *folder, wold_staging **out,
                              wold_error *err)
{
    *out = NULL;
    wold_staging *s = WOLD_NEW(ctx, wold_staging, 1);
    if (!s)
        return wold_no_memory(err);
    s->arena.ctx = ctx;
    s->folder_lock = s->stage_lock = -1;
    const wold_status status = open_folder(s, folder, err);
    if (status == WOLD_OK)
        *out = s;
    else
        wold_staging_close(s);
    return status;
}

/* No step may be empty or start with a dot, which rules out "..", the root and the private folder.
 */
bool wold_staging_allows(const char *name)
{
    for (const char *c = name;; c++) {
        if ((c == name || c[-1] == '/') && (*c == '.' || *c == '/' || !*c))
            return false;
        if (!*c)
            return true;
        if ((unsigned char)*c < ' ' || *c == '\\')
            return false;
    }
}

/* root/name, with the folders between them made. */
static wold_status make_way(wold_path *path, const char *root, const char *name, wold_error *err)
{
    WOLD_TRY(wold_path_join(path, root, name, err));
    if (!strchr(name, '/'))
        return WOLD_OK;
    wold_path folder;
    wold_path_folder(&folder, path->text);
    return wold_folder_make(folder.text, err);
}

static bool list_as_fresh(wold_staging *s, const char *name)
{
    wold_lock_take(s->lock);
    const char *kept = wold_arena_text(&s->arena, name);
    const bool listed = kept && WOLD_RESERVE(s->arena.ctx, &s->fresh, 1);
    if (listed)
        s->fresh.items[s->fresh.count++] = kept;
    wold_lock_release(s->lock);
    return listed;
}

static bool stamp_of(const char *path, wold_stamp *stamp)
{
    struct stat info;
    if (lstat(path, &info) != 0 || !S_ISREG(info.st_mode))
        return false;
    *stamp =
        (wold_stamp){(uint64_t)info.st_size, (int64_t)((uint64_t)info.st_mtim.tv_sec * 1000000000U +
                                                       (uint64_t)info.st_mtim.tv_nsec)};
    return true;
}

wold_status wold_staging_write(wold_staging *s, const char *name, const void *bytes, size_t size,
                               wold_stamp *stamp, wold_error *err)
{
    if (!list_as_fresh(s, name))
        return wold_no_memory(err);
    wold_path path;
    WOLD_TRY(make_way(&path, s->stage.text, name, err));
    wold_status status = wold_file_create(path.text, bytes, size, err);
    if (status == WOLD_OK && !stamp_of(path.text, stamp))
        status = wold_file_error("find", path.text, err);
    if (status != WOLD_OK && err)
        snprintf(err->file, sizeof err->file, "%.300s/%.200s", s->given, name);
    return status;
}

static bool earlier_path(const wold_staging *s, const char *name, wold_path *path)
{
    return lists(&s->earlier, name) && wold_path_join(path, s->folder.text, name, NULL) == WOLD_OK;
}

bool wold_staging_stamp(const wold_staging *s, const char *name, wold_stamp *stamp)
{
    wold_path path;
    return earlier_path(s, name, &path) && stamp_of(path.text, stamp);
}

bool wold_staging_keep(wold_staging *s, const char *name)
{
    wold_path from, to;
    if (!earlier_path(s, name, &from) || make_way(&to, s->stage.text, name, NULL) != WOLD_OK ||
        linkat(AT_FDCWD, from.text, AT_FDCWD, to.text, 0) != 0)
        return false;
    if (list_as_fresh(s, name))
        return true;
    unlink(to.text);
    return false;
}

bool wold_staging_read(const wold_staging *s, const char *name, uint64_t offset, uint64_t size,
                       wold_buffer *into)
{
    wold_path path;
    wold_stamp stamp;
    if (!earlier_path(s, name, &path) || !stamp_of(path.text, &stamp) || offset > stamp.size ||
        size > stamp.size - offset)
        return false;
    const int file = open(path.text, O_RDONLY | O_CLOEXEC | O_NOFOLLOW);
    if (file < 0)
        return false;
    const size_t start = into->size;
    void *space = wold_buffer_extend(into, size);
    const bool whole = space && pread(file, space, size, (off_t)offset) == (ssize_t)size;
    close(file);
    if (!whole)
        wold_buffer_truncate(into, start);
    return whole;
}

/* Lists the fresh files, and with `both` the earlier ones too. */
static wold_status write_manifest(const wold_staging *s, const char *root, bool both,
                                  wold_error *err)
{
    wold_path path;
    WOLD_TRY(make_way(&path, root, MANIFEST, err));
    wold_buffer text = {s->arena.ctx};
    for (size_t i = 0; i < s->fresh.count + (both ? s->earlier.count : 0); i++)
        wold_buffer_printf(&text, "%s\n",
                           i < s->fresh.count ? s->fresh.items[i]
                                              : s->earlier.items[i - s->fresh.count]);
    wold_status status = wold_buffer_status(&text, err);
    if (status == WOLD_OK)
        status = (root == s->stage.text ? wold_file_create : wold_file_save)(path.text, text.bytes,
                                                                             text.size, err);
    wold_buffer_free(&text);
    return status;
}

static wold_status refuse_overwrite(wold_staging *s, const char *name, const char *path,
                                    const struct stat *info, wold_error *err)
{
    if (S_ISREG(info->st_mode) && lists(&s->earlier, name) && lists(&s->fresh, name))
        return WOLD_OK;
    bool in_the_way =
        lists(&s->fresh, name) && (S_ISDIR(info->st_mode) || !lists(&s->earlier, name));
    /* A file or a link where the bake has a folder. */
    wold_path staged;
    struct stat wanted;
    WOLD_TRY(wold_path_join(&staged, s->stage.text, name, err));
    if (!S_ISDIR(info->st_mode) && !lists(&s->fresh, name) && lstat(staged.text, &wanted) == 0)
        in_the_way = true;
    if (!in_the_way)
        return WOLD_OK;
    wold_fail(err, WOLD_INVALID,
              "Wold did not write this, and the world needs its name; move it away");
    return wold_error_in_file(WOLD_INVALID, err, path, 0);
}

/* Gives a file that is not Wold's a second name under `to`, so that it is never in neither place.
 */
static wold_status link_stranger(const wold_staging *s, const char *to, const char *name,
                                 const char *path, const struct stat *info, wold_error *err)
{
    if (lists(&s->earlier, name))
        return WOLD_OK;
    wold_path twin;
    WOLD_TRY(wold_path_join(&twin, to, name, err));
    const int failed = S_ISDIR(info->st_mode) ? mkdir(twin.text, info->st_mode & 07777)
                                              : linkat(AT_FDCWD, path, AT_FDCWD, twin.text, 0);
    return failed && errno != EEXIST ? wold_file_error("keep", path, err) : WOLD_OK;
}

static wold_status link_into_stage(wold_staging *s, const char *name, const char *path,
                                   const struct stat *info, wold_error *err)
{
    return link_stranger(s, s->stage.text, name, path, info, err);
}

static wold_status link_into_folder(wold_staging *s, const char *name, const char *path,
                                    const struct stat *info, wold_error *err)
{
    return link_stranger(s, s->folder.text, name, path, info, err);
}

static wold_status remove_orphan(wold_staging *s, const char *name, const char *path,
                                 const struct stat *info, wold_error *err)
{
    (void)err;
    if (!S_ISDIR(info->st_mode) && lists(&s->earlier, name) && !lists(&s->fresh, name))
        unlink(path);
    return WOLD_OK;
}

/* Removes the folders that held earlier files and now hold nothing. */
static void remove_emptied_folders(const wold_staging *s)
{
    for (size_t i = 0; i < s->earlier.count; i++) {
        wold_path name, path;
        wold_path_folder(&name, s->earlier.items[i]);
        while (wold_staging_allows(name.text) &&
               wold_path_join(&path, s->folder.text, name.text, NULL) == WOLD_OK &&
               rmdir(path.text) == 0)
            wold_path_folder(&name, name.text);
    }
}

static bool exchange(wold_staging *s)
{
#ifdef RENAME_EXCHANGE
    if (!s->exchangeable || walk(s, s->folder.text, "", link_into_stage, NULL) != WOLD_OK ||
        renameat2(AT_FDCWD, s->stage.text, AT_FDCWD, s->folder.text, RENAME_EXCHANGE) != 0)
        return false;
    /* Most of the old folder goes by name, which is quicker than finding it there. The lock's
     * descriptor still points at that folder. */
    for (size_t i = 0; i < s->earlier.count; i++)
        if (!strchr(s->earlier.items[i], '/'))
            unlinkat(s->folder_lock, s->earlier.items[i], 0);
    /* Again, for a file that someone saved in between. */
    walk(s, s->stage.text, "", link_into_folder, NULL);
    return true;
#else
    return false;
#endif
}

static wold_status move_files_in(wold_staging *s, wold_error *err)
{
    /* However far this gets, the next bake knows every file for Wold's. */
    WOLD_TRY(write_manifest(s, s->folder.text, true, err));
    for (size_t i = 0; i < s->fresh.count; i++) {
        wold_path from, to;
        WOLD_TRY(wold_path_join(&from, s->stage.text, s->fresh.items[i], err));
        WOLD_TRY(make_way(&to, s->folder.text, s->fresh.items[i], err));
        if (rename(from.text, to.text) != 0)
            return wold_file_error("replace", to.text, err);
    }
    WOLD_TRY(walk(s, s->folder.text, "", remove_orphan, err));
    /* The world is whole by now, and a manifest that lists too much does no harm. */
    write_manifest(s, s->folder.text, false, NULL);
    return WOLD_OK;
}

wold_status wold_staging_publish(wold_staging *s, wold_error *err)
{
    sort_names(&s->fresh);
    WOLD_TRY(walk(s, s->folder.text, "", refuse_overwrite, err));
    WOLD_TRY(write_manifest(s, s->stage.text, false, err));
    if (!exchange(s))
        WOLD_TRY(move_files_in(s, err));
    remove_emptied_folders(s);
    return WOLD_OK;
}

uint64_t wold_staging_room(const wold_staging *s)
{
    struct statvfs disk;
    return statvfs(s->stage.text, &disk) == 0 && disk.f_blocks
               ? (uint64_t)disk.f_bavail * disk.f_frsize
               : UINT64_MAX;
}

void wold_staging_close(wold_staging *s)
{
    if (!s)
        return;
    wold_context *ctx = s->arena.ctx;
    if (s->stage_lock >= 0) {
        remove_tree(s->stage.text);
        close(s->stage_lock);
    }
    if (s->folder_lock >= 0) {
        /* Neither goes unless it is empty. */
        wold_path private_folder;
        if (s->stage_lock >= 0 &&
            wold_path_join(&private_folder, s->folder.text, WOLD_PRIVATE_FOLDER, NULL) == WOLD_OK)
            rmdir(private_folder.text);
        if (s->made_folder)
            rmdir(s->folder.text);
        close(s->folder_lock);
    }
    WOLD_VEC_FREE(ctx, &s->earlier);
    WOLD_VEC_FREE(ctx, &s->fresh);
    wold_lock_destroy(ctx, s->lock);
    wold_arena_free(&s->arena);
    wold_free(ctx, s);
}
