#include "export/scene.h"

#include <stdio.h>
#include <string.h>

#include "core/error.h"
#include "core/maths.h"

const char *const wold_group_names[WOLD_GROUPS] = {"ground", "road",  "structures",
                                                   "water",  "trees", "collision"};

/* It draws nothing, so collision objects hide nothing in a program that takes them for scenery. */
static const char unseen_material[] =
    ",{\"name\":\"collision\",\"alphaMode\":\"MASK\",\"pbrMetallicRoughness\":{\"baseColorFactor\":"
    "[1,1,1,0],\"metallicFactor\":0}}";

/* The new entries of the document's lists, as text with a comma before each. */
typedef struct arranger {
    const wold_catch *caught;
    json_t *root;
    wold_buffer nodes, meshes, children[WOLD_GROUPS];
    size_t node_count, mesh_count;
} arranger;

/* Leaves the node open for more members. */
static void begin_node(arranger *a, wold_group group, const char *name, size_t mesh,
                       const double at[3])
{
    wold_buffer_printf(&a->children[group], ",%zu", a->node_count++);
    wold_buffer_add_text(&a->nodes, ",{\"name\":");
    wold_json_write_text(&a->nodes, name);
    wold_buffer_printf(&a->nodes, ",\"mesh\":%zu,\"translation\":", mesh);
    wold_json_write_numbers(&a->nodes, at, 3, 3);
}

static void place_trees(arranger *a, const char *kind, size_t mesh)
{
    char name[128];
    for (size_t i = 0; i < a->caught->trees.count; i++) {
        const wold_instance *tree = &a->caught->trees.items[i].instance;
        if (a->caught->trees.items[i].kind != kind)
            continue;
        snprintf(name, sizeof name, "%s_%zu", kind, i);
        begin_node(a, WOLD_GROUP_TREES, name, mesh, tree->position);
        wold_buffer_add_text(&a->nodes, ",\"rotation\":");
        wold_json_write_numbers(
            &a->nodes, (double[]){0, wold_sin(tree->yaw / 2.0), 0, wold_cos(tree->yaw / 2.0)}, 4,
            7);
        wold_buffer_add_text(&a->nodes, ",\"scale\":");
        wold_json_write_numbers(&a->nodes, (double[]){tree->scale, tree->scale, tree->scale}, 3, 3);
        wold_buffer_add_text(&a->nodes, "}");
    }
}

static size_t list_size(const arranger *a, const char *name)
{
    return json_array_size(json_object_get(a->root, name));
}

static void add_collision(arranger *a, const wold_glb_node *node, size_t mesh)
{
    const json_t *visible = json_array_get(json_object_get(a->root, "meshes"), mesh);
    char name[128];
    /* Godot makes a static body of an object with this ending. */
    snprintf(name, sizeof name, "collision_%s-colonly", node->name);
    size_t added = 0;
    for (size_t i = 0; i < node->part_count; i++) {
        /* The start line lies just over the road, and would jolt every car. */
        if (!strcmp(node->parts[i].material->name, "paint"))
            continue;
        if (!added)
            wold_buffer_printf(&a->meshes, ",{\"name\":\"%s\",\"primitives\":[", name);
        const json_t *primitive = json_array_get(json_object_get(visible, "primitives"), i);
        const json_t *attributes = json_object_get(primitive, "attributes");
        wold_buffer_printf(
            &a->meshes, "%s{\"attributes\":{\"POSITION\":%lld},\"indices\":%lld,\"material\":%zu}",
            added++ ? "," : "", json_integer_value(json_object_get(attributes, "POSITION")),
            json_integer_value(json_object_get(primitive, "indices")), list_size(a, "materials"));
    }
    if (!added)
        return;
    wold_buffer_add_text(&a->meshes, "]}");
    /* A ray tracer that passes through an unseen surface also skips one in the very same place. */
    const double *at = node->origin;
    begin_node(a, WOLD_GROUP_COLLISION, name, a->mesh_count++,
               (double[]){at[0] + 0.002, at[1] - 0.003, at[2] + 0.001});
    wold_buffer_add_text(&a->nodes, "}");
}

/* Adds a list of the document with more entries, each of which has a comma before it. */
static void add_list(wold_buffer *out, const char *name, const json_t *list, const char *more)
{
    wold_buffer_printf(out, ",\"%s\":[", name);
    for (size_t i = 0; i < json_array_size(list); i++) {
        wold_buffer_add_text(out, i ? "," : "");
        wold_json_write(out, json_array_get(list, i), false);
    }
    wold_buffer_add_text(out, more + (!json_array_size(list) && *more));
    wold_buffer_add_text(out, "]");
}

static void add_asset(const wold_world *world, wold_buffer *out)
{
    wold_buffer credits = {world->ctx};
    wold_export_credits(world, &credits);
    wold_buffer_add_text(out, "{\"asset\":{\"version\":\"2.0\",\"generator\":\"Wold\"");
    if (credits.size) {
        wold_buffer_add_text(out, ",\"copyright\":");
        wold_json_write_text(out, wold_buffer_text(&credits));
    }
    wold_buffer_add_text(out, "}");
    out->failed |= credits.failed;
    wold_buffer_free(&credits);
}

static void add_document(arranger *a, wold_buffer *out)
{
    static const char *const kept[] = {"textures",  "images",      "samplers",
                                       "accessors", "bufferViews", "buffers"};
    add_asset(a->caught->world, out);
    wold_buffer_add_text(out, ",\"scene\":0,\"scenes\":[{\"nodes\":");
    const char *before = "[";
    for (int group = 0; group < WOLD_GROUPS; group++) {
        out->failed |= a->children[group].failed;
        if (!a->children[group].size)
            continue;
        wold_buffer_printf(out, "%s%zu", before, a->node_count++);
        wold_buffer_printf(&a->nodes, ",{\"name\":\"%s\",\"children\":[", wold_group_names[group]);
        wold_buffer_add_text(&a->nodes, wold_buffer_text(&a->children[group]) + 1);
        wold_buffer_add_text(&a->nodes, "]}");
        before = ",";
    }
    wold_buffer_add_text(out, "]}]");
    add_list(out, "nodes", NULL, wold_buffer_text(&a->nodes));
    add_list(out, "meshes", json_object_get(a->root, "meshes"), wold_buffer_text(&a->meshes));
    add_list(out, "materials", json_object_get(a->root, "materials"), unseen_material);
    for (size_t i = 0; i < WOLD_COUNT(kept); i++)
        if (list_size(a, kept[i]))
            add_list(out, kept[i], json_object_get(a->root, kept[i]), "");
    wold_buffer_add_text(out, "}");
    out->failed |= a->nodes.failed || a->meshes.failed;
}

enum {
    HEADER_SIZE = 20,
    FILE_SIZE_AT = 8,
    JSON_SIZE_AT = 12
};

static wold_status assemble(arranger *a, const wold_buffer *plain, size_t old_json,
                            wold_buffer *out, wold_error *err)
{
    wold_buffer_add(out, plain->bytes, HEADER_SIZE);
    add_document(a, out);
    wold_buffer_pad(out, 4, ' ');
    const uint32_t json_size = (uint32_t)(out->size - HEADER_SIZE);
    wold_buffer_add(out, plain->bytes + HEADER_SIZE + old_json,
                    plain->size - HEADER_SIZE - old_json);
    WOLD_TRY(wold_buffer_status(out, err));
    if (out->size > UINT32_MAX)
        return wold_too_many_triangles(err);
    memcpy(out->bytes + FILE_SIZE_AT, &(uint32_t){(uint32_t)out->size}, sizeof(uint32_t));
    memcpy(out->bytes + JSON_SIZE_AT, &json_size, sizeof json_size);
    return WOLD_OK;
}

wold_status wold_arrange_scene(const wold_catch *caught, const wold_glb_node *nodes,
                               const wold_group *groups, size_t count, const wold_buffer *plain,
                               wold_buffer *out, wold_error *err)
{
    arranger a = {caught, .nodes = {out->ctx}, .meshes = {out->ctx}, .mesh_count = count};
    uint32_t json_size;
    memcpy(&json_size, plain->bytes + JSON_SIZE_AT, sizeof json_size);
    WOLD_TRY(wold_json_parse(out->ctx, plain->bytes + HEADER_SIZE, json_size, &a.root, err));
    for (int group = 0; group < WOLD_GROUPS; group++)
        a.children[group].ctx = out->ctx;
    for (size_t i = 0; i < count; i++) {
        if (groups[i] == WOLD_GROUP_TREES) {
            place_trees(&a, nodes[i].name, i);
            continue;
        }
        begin_node(&a, groups[i], nodes[i].name, i, nodes[i].origin);
        wold_buffer_add_text(&a.nodes, "}");
        if (groups[i] != WOLD_GROUP_WATER)
            add_collision(&a, &nodes[i], i);
    }
    const wold_status status = assemble(&a, plain, json_size, out, err);
    json_decref(a.root);
    wold_buffer_free(&a.nodes);
    wold_buffer_free(&a.meshes);
    for (int group = 0; group < WOLD_GROUPS; group++)
        wold_buffer_free(&a.children[group]);
    return status;
}
