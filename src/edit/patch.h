/* The difference between two JSON values. A patch is one of
 *
 *   {"is": value}                          the whole value
 *   {"keys": {name: patch or null}}        of an object; null removes
 *   {"at": i, "in": patch}                 of one entry of a list
 *   {"at": i, "cut": n, "add": [values]}   of a run of entries */
#ifndef WOLD_EDIT_PATCH_H
#define WOLD_EDIT_PATCH_H

#include <jansson.h>

/* Both leave their arguments alone, share what they can with them, and return a new reference. They
 * give NULL for want of memory, or for a patch that does not fit. before may be NULL. */
json_t *wold_json_diff(json_t *before, json_t *after);
json_t *wold_json_patch(json_t *before, const json_t *patch);

/* The entries of `after` from *first up to *end are those that differ from `before`'s. */
void wold_json_changed_run(const json_t *before, const json_t *after, size_t *first, size_t *end);

#endif
