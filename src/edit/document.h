/* The document and its snapshots. A tree of JSON is never changed once a document holds it, so the
 * steps of the history, the snapshots and the threads share all that they have in common. */
#ifndef WOLD_EDIT_DOCUMENT_H
#define WOLD_EDIT_DOCUMENT_H

#include <wold/edit.h>

#include "edit/journal.h"
#include "world/project.h"

typedef struct wold_step {
    json_t *tree;
    char label[32]; /* of the change that led to it */
} wold_step;

struct wold_document {
    wold_context *ctx;
    wold_document_info info;
    wold_path path, folder;

    wold_step steps[WOLD_MAX_UNDO_STEPS + 1];
    size_t step_count, current;
    bool in_gesture;
    wold_step gesture; /* its tree is NULL until the first update */

    json_t *saved;         /* the tree as last read or saved */
    wold_journal *journal; /* NULL for a document in memory */
    bool foreign;          /* the file has another form, which a save would destroy */
    /* Of the file's bytes: as last read or saved, and as last seen, in a state of seen_state. */
    uint64_t known_print, seen_print, seen_state;
};

struct wold_snapshot {
    wold_project whole, finished;
};

static inline json_t *wold_document_tree(const wold_document *document)
{
    return document->steps[document->current].tree;
}

/* Takes the reference to tree; gives NULL for want of memory. */
wold_document *wold_document_new(wold_context *ctx, json_t *tree);
/* Makes a tree the newest step, without the journal. Takes the reference. */
void wold_document_push(wold_document *document, json_t *tree, const char *label);
wold_status wold_document_check_idle(const wold_document *document, wold_error *err);
/* Puts the way from the current tree to another in the journal, if there is one. */
wold_status wold_document_record(wold_document *document, json_t *tree, const char *label,
                                 wold_error *err);
/* Looks whether another program has changed the file. */
bool wold_document_changed_on_disk(wold_document *document);

/* A project that borrows a tree, and lies where the document does. */
wold_project wold_document_view(const wold_document *document, json_t *tree);
/* A road that is still being drawn, with fewer than two points. */
bool wold_road_is_unfinished(const json_t *road);

#endif
