/* The routes that change the document, or show what a change would do. */
#include <stdlib.h>

#include "editor.h"

wold_status check_revision(exchange *x, wold_error *err)
{
    const json_t *given = json_object_get(x->body, "revision");
    double revision = json_is_number(given) ? json_number_value(given) : -1;
    TRY(query_number(x, "revision", 0, 0x1p53, &revision, err));
    if (revision < 0)
        return wold_fail(err, WOLD_INVALID, "give the revision that this change is meant for");
    if (revision != (double)x->editor->revision)
        return refuse_conflict(x, "stale", "the project was changed elsewhere first; try again",
                               err);
    return WOLD_OK;
}

wold_status answer_revision(exchange *x, wold_error *err)
{
    editor *e = x->editor;
    const size_t index = wold_document_describe(e->document)->index;
    return answer_json(x,
                       json_pack("{s:I,s:I,s:o}", "revision", (json_int_t)e->revision, "index",
                                 (json_int_t)index, "file", text_value(project_name(e))),
                       err);
}

/* Leaves a gesture open on success. */
static wold_status try_command(editor *e, wold_document *document, const json_t *wanted,
                               wold_error *err)
{
    char *text = json_is_object(wanted) ? json_dumps(wanted, JSON_COMPACT) : NULL;
    if (!text)
        return wold_fail(err, WOLD_INVALID, "give a command, such as {\"do\": \"route.add\"}");
    wold_status status = wold_gesture_begin(document, err);
    if (status == WOLD_OK)
        status = wold_gesture_update(document, text, e->newest ? e->newest->sketch : NULL, err);
    if (status != WOLD_OK)
        wold_gesture_cancel(document);
    free(text);
    return status;
}

wold_status run_command(editor *e, wold_document *document, const json_t *wanted, wold_error *err)
{
    TRY(try_command(e, document, wanted, err));
    const wold_status status = wold_gesture_commit(document, err);
    wold_gesture_cancel(document);
    return status;
}

wold_status post_do(exchange *x, wold_error *err)
{
    TRY(check_revision(x, err));
    TRY(run_command(x->editor, x->editor->document, json_object_get(x->body, "command"), err));
    revise(x->editor);
    return answer_revision(x, err);
}

static wold_status step(exchange *x, wold_status (*move)(wold_document *, wold_error *),
                        wold_error *err)
{
    TRY(check_revision(x, err));
    TRY(move(x->editor->document, err));
    revise(x->editor);
    return answer_revision(x, err);
}

wold_status post_undo(exchange *x, wold_error *err)
{
    return step(x, wold_document_undo, err);
}

wold_status post_redo(exchange *x, wold_error *err)
{
    return step(x, wold_document_redo, err);
}

/* The gesture lasts only while the lock is held, so a page that goes away leaves none open. */
wold_status post_preview(exchange *x, wold_error *err)
{
    editor *e = x->editor;
    FILE *out = x->request->out;
    wold_snapshot *snapshot = NULL;
    pthread_mutex_lock(&e->lock);
    wold_status status = try_command(e, e->document, json_object_get(x->body, "command"), err);
    if (status == WOLD_OK)
        status = wold_snapshot_create(e->document, &snapshot, err);
    const wold_document_info *info = wold_document_describe(e->document);
    const size_t road = info->road, index = info->index;
    wold_gesture_cancel(e->document);
    pthread_mutex_unlock(&e->lock);
    TRY(status);

    fprintf(out, "{\"index\":%zu,\"road\":", index);
    if (road == SIZE_MAX)
        fputs("null", out);
    else
        status = write_road(out, e->ctx, x->compiled->sketch, snapshot, road, err);
    fputc('}', out);
    wold_snapshot_destroy(snapshot);
    return status;
}
