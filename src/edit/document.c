/* The history of a document, and its gestures. */
#include "edit/document.h"

#include <stdio.h>
#include <string.h>

#include "core/error.h"
#include "edit/commands.h"

wold_document *wold_document_new(wold_context *ctx, json_t *tree)
{
    wold_document *document = tree ? WOLD_NEW(ctx, wold_document, 1) : NULL;
    if (!document) {
        json_decref(tree);
        return NULL;
    }
    document->ctx = ctx;
    document->info.road = SIZE_MAX;
    document->steps[0].tree = tree;
    document->step_count = 1;
    document->saved = json_incref(tree);
    return document;
}

wold_status wold_document_create(wold_context *ctx, const wold_project *project,
                                 wold_document **out, wold_error *err)
{
    *out = wold_document_new(ctx, json_deep_copy(project->document));
    if (!*out)
        return wold_no_memory(err);
    const wold_status status = wold_path_absolute(&(*out)->folder, project->folder.text, err);
    if (status != WOLD_OK) {
        wold_document_destroy(*out);
        *out = NULL;
    }
    return status;
}

void wold_document_destroy(wold_document *document)
{
    if (!document)
        return;
    wold_journal_close(document->journal);
    for (size_t i = 0; i < document->step_count; i++)
        json_decref(document->steps[i].tree);
    json_decref(document->gesture.tree);
    json_decref(document->saved);
    wold_free(document->ctx, document);
}

const wold_document_info *wold_document_describe(wold_document *document)
{
    wold_document_info *info = &document->info;
    const wold_step *step = &document->steps[document->current];
    info->path = document->journal ? document->path.text : NULL;
    info->undo = document->current ? step->label : NULL;
    info->redo = document->current + 1 < document->step_count ? step[1].label : NULL;
    info->unsaved = !json_equal(document->saved, step->tree);
    info->changed_on_disk = document->journal && wold_document_changed_on_disk(document);
    return info;
}

wold_project wold_document_view(const wold_document *document, json_t *tree)
{
    return (wold_project){.ctx = document->ctx,
                          .document = tree,
                          .folder = document->folder,
                          .text = {document->ctx}};
}

void wold_document_push(wold_document *document, json_t *tree, const char *label)
{
    wold_step *steps = document->steps;
    while (document->step_count > document->current + 1)
        json_decref(steps[--document->step_count].tree);
    if (document->step_count == WOLD_COUNT(document->steps)) {
        json_decref(steps[0].tree);
        memmove(steps, steps + 1, --document->step_count * sizeof *steps);
    }
    document->current = document->step_count++;
    steps[document->current].tree = tree;
    snprintf(steps[document->current].label, sizeof steps->label, "%s", label);
}

wold_status wold_document_check_idle(const wold_document *document, wold_error *err)
{
    return document->in_gesture
               ? wold_fail(err, WOLD_INVALID, "a gesture is open; commit or cancel it first")
               : WOLD_OK;
}

wold_status wold_gesture_begin(wold_document *document, wold_error *err)
{
    WOLD_TRY(wold_document_check_idle(document, err));
    document->in_gesture = true;
    return WOLD_OK;
}

static wold_status check_gesture(const wold_document *document, wold_error *err)
{
    return document->in_gesture ? WOLD_OK
                                : wold_fail(err, WOLD_INVALID, "no gesture is open; begin one");
}

wold_status wold_gesture_update(wold_document *document, const char *command,
                                const wold_sketch *sketch, wold_error *err)
{
    WOLD_TRY(check_gesture(document, err));
    wold_outcome outcome;
    WOLD_TRY(wold_command_run(document, command, sketch, &outcome, err));
    json_decref(document->gesture.tree);
    document->gesture.tree = outcome.tree;
    snprintf(document->gesture.label, sizeof document->gesture.label, "%s", outcome.label);
    document->info.index = outcome.index;
    document->info.road = outcome.road;
    return WOLD_OK;
}

wold_status wold_gesture_commit(wold_document *document, wold_error *err)
{
    WOLD_TRY(check_gesture(document, err));
    const wold_step *gesture = &document->gesture;
    if (gesture->tree && !json_equal(gesture->tree, wold_document_tree(document))) {
        WOLD_TRY(wold_document_record(document, gesture->tree, gesture->label, err));
        wold_document_push(document, json_incref(gesture->tree), gesture->label);
    }
    wold_gesture_cancel(document);
    return WOLD_OK;
}

void wold_gesture_cancel(wold_document *document)
{
    json_decref(document->gesture.tree);
    document->gesture.tree = NULL;
    document->in_gesture = false;
}

wold_status wold_document_do(wold_document *document, const char *command,
                             const wold_sketch *sketch, wold_error *err)
{
    WOLD_TRY(wold_gesture_begin(document, err));
    wold_status status = wold_gesture_update(document, command, sketch, err);
    if (status == WOLD_OK)
        status = wold_gesture_commit(document, err);
    wold_gesture_cancel(document);
    return status;
}

static wold_status go_to(wold_document *document, size_t step, const char *label, wold_error *err)
{
    WOLD_TRY(wold_document_check_idle(document, err));
    if (step >= document->step_count)
        return WOLD_OK;
    WOLD_TRY(wold_document_record(document, document->steps[step].tree, label, err));
    document->current = step;
    return WOLD_OK;
}

wold_status wold_document_undo(wold_document *document, wold_error *err)
{
    return go_to(document, document->current - 1, "Undo", err);
}

wold_status wold_document_redo(wold_document *document, wold_error *err)
{
    return go_to(document, document->current + 1, "Redo", err);
}
