/* A file of JSON records, each on a line behind its hash, which one process at a time holds. */
#ifndef WOLD_EDIT_JOURNAL_H
#define WOLD_EDIT_JOURNAL_H

#include "core/files.h"
#include "format/json.h"

typedef struct wold_journal {
    wold_context *ctx;
    wold_path path;
    int file;
    size_t size; /* of its whole records, once they have been replayed */
} wold_journal;

/* The journal of a project's file: made if there is none, and locked. */
wold_status wold_journal_open(wold_context *ctx, const char *project, wold_journal **out,
                              wold_error *err);
/* Removes the file if it is empty. Accepts NULL. */
void wold_journal_close(wold_journal *journal);

/* Visits the records in order, up to the first that is torn, and cuts the file there. */
wold_status wold_journal_replay(wold_journal *journal,
                                wold_status (*visit)(void *user, const json_t *record,
                                                     wold_error *err),
                                void *user, wold_error *err);
/* Returns once the record is on the disk. Takes the reference, which is NULL for want of memory. */
wold_status wold_journal_add(wold_journal *journal, json_t *record, wold_error *err);
wold_status wold_journal_empty(wold_journal *journal, wold_error *err);

#endif
