#include "core/error.h"
#include "edit/document.h"

bool wold_road_is_unfinished(const json_t *road)
{
    const json_t *points = json_object_get(road, "points");
    return json_is_array(points) && json_array_size(points) < 2;
}

static json_t *without_unfinished_roads(json_t *tree)
{
    json_t *copy = json_copy(tree), *roads = json_object_get(tree, "roads");
    if (!json_is_array(roads))
        return copy;
    json_t *kept = json_array();
    bool failed = json_object_set_new(copy, "roads", kept) != 0;
    for (size_t i = 0; !failed && i < json_array_size(roads); i++)
        if (!wold_road_is_unfinished(json_array_get(roads, i)))
            failed = json_array_append(kept, json_array_get(roads, i)) != 0;
    if (!failed)
        return copy;
    json_decref(copy);
    return NULL;
}

wold_status wold_snapshot_create(const wold_document *document, wold_snapshot **out,
                                 wold_error *err)
{
    json_t *tree = document->gesture.tree ? document->gesture.tree : wold_document_tree(document);
    json_t *finished = without_unfinished_roads(tree);
    *out = finished ? WOLD_NEW(document->ctx, wold_snapshot, 1) : NULL;
    if (!*out) {
        json_decref(finished);
        return wold_no_memory(err);
    }
    (*out)->whole = wold_document_view(document, json_incref(tree));
    (*out)->finished = wold_document_view(document, finished);
    return WOLD_OK;
}

void wold_snapshot_destroy(wold_snapshot *snapshot)
{
    if (!snapshot)
        return;
    json_decref(snapshot->whole.document);
    json_decref(snapshot->finished.document);
    wold_free(snapshot->whole.ctx, snapshot);
}

const wold_project *wold_snapshot_project(const wold_snapshot *snapshot)
{
    return &snapshot->whole;
}

const wold_project *wold_snapshot_finished(const wold_snapshot *snapshot)
{
    return &snapshot->finished;
}

wold_status wold_snapshot_to_json(const wold_snapshot *snapshot, char **json, wold_error *err)
{
    wold_buffer text = {snapshot->whole.ctx};
    wold_json_write(&text, snapshot->whole.document, false);
    const wold_status status = wold_buffer_status(&text, err);
    if (status != WOLD_OK)
        wold_buffer_free(&text);
    *json = status == WOLD_OK ? (char *)text.bytes : NULL;
    return status;
}
