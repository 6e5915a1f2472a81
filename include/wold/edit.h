/* The editing toolkit: a project with named commands, gestures, undo, and a journal that outlives a
 * crash. sketch.h shows and picks what is being edited. docs/editor-toolkit.md lists the commands.
 *
 * A document can be changed, by one thread at a time. A call that fails changes nothing. */
#ifndef WOLD_EDIT_H
#define WOLD_EDIT_H

#include "project.h"

typedef struct wold_document wold_document;
typedef struct wold_snapshot wold_snapshot;
typedef struct wold_sketch wold_sketch;

#define WOLD_MAX_UNDO_STEPS 1000

/* A document of a copy of a project, in memory alone: it has no journal, and cannot be saved. */
WOLD_API wold_status wold_document_create(wold_context *ctx, const wold_project *project,
                                          wold_document **out, wold_error *err);
/* A document of a file, or of a new project if there is none. Each change is in a journal beside
 * the file before its call returns, and work that was never saved comes back from there. A file
 * that another document has open is refused. */
WOLD_API wold_status wold_document_open(wold_context *ctx, const char *path, wold_document **out,
                                        wold_error *err);
/* Unsaved work stays in the journal, unless wold_document_reload was called first. */
WOLD_API void wold_document_destroy(wold_document *document);

/* Owned by the document, and valid until the next call on it; fields may be appended. */
typedef struct wold_document_info {
    const char *path;        /* from the root; NULL for one in memory */
    const char *undo, *redo; /* what these would do, for a menu; or NULL */
    size_t index;            /* in its list, of what the last command made or changed */
    size_t road;             /* that the last command changed; SIZE_MAX for none */
    bool unsaved;
    bool recovered;       /* from the journal, and not saved since */
    bool changed_on_disk; /* by another program, since it was read or saved */
} wold_document_info;

WOLD_API const wold_document_info *wold_document_describe(wold_document *document);

/* Runs a command, such as {"do": "spring.add", "at": [-800, 700]}, as one step to undo. A value
 * that no project may have is refused, as is a new path that leads out of the project's folder.
 * sketch, which may be NULL, saves the commands that read the ground from compiling it. */
WOLD_API wold_status wold_document_do(wold_document *document, const char *command,
                                      const wold_sketch *sketch, wold_error *err);

/* A gesture shows a command while it is being shaped. Each update takes the place of the one
 * before; the commit makes the last one a step to undo. While a gesture is open, whatever else
 * would change or save the document is refused. */
WOLD_API wold_status wold_gesture_begin(wold_document *document, wold_error *err);
WOLD_API wold_status wold_gesture_update(wold_document *document, const char *command,
                                         const wold_sketch *sketch, wold_error *err);
WOLD_API wold_status wold_gesture_commit(wold_document *document, wold_error *err);
WOLD_API void wold_gesture_cancel(wold_document *document);

/* Both do nothing where there is no step. */
WOLD_API wold_status wold_document_undo(wold_document *document, wold_error *err);
WOLD_API wold_status wold_document_redo(wold_document *document, wold_error *err);

/* Writes the whole file or nothing, leaving out roads of fewer than two points. name is NULL, or a
 * new name for the document in the same folder. Without `overwrite`, a file that this document did
 * not read or write as it now stands is refused. */
WOLD_API wold_status wold_document_save(wold_document *document, const char *name, bool overwrite,
                                        wold_error *err);
/* Takes what the file now holds, as a step to undo, and empties the journal. */
WOLD_API wold_status wold_document_reload(wold_document *document, wold_error *err);

/* The document as it stands, with any gesture. It costs little, never changes, may outlive the
 * document, and any thread may read it. */
WOLD_API wold_status wold_snapshot_create(const wold_document *document, wold_snapshot **out,
                                          wold_error *err);
WOLD_API void wold_snapshot_destroy(wold_snapshot *snapshot);
/* All of it, to read keys from. */
WOLD_API const wold_project *wold_snapshot_project(const wold_snapshot *snapshot);
/* What a save would write, to compile and bake. */
WOLD_API const wold_project *wold_snapshot_finished(const wold_snapshot *snapshot);
/* All of it, on one line. Free it with wold_free. */
WOLD_API wold_status wold_snapshot_to_json(const wold_snapshot *snapshot, char **json,
                                           wold_error *err);

#endif
