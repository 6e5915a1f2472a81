/* A glb file's container and scene. */
#include "format/glb_read.h"

#include <string.h>

#include "core/error.h"
#include "format/glb_document.h"

enum {
    MAX_DEPTH = 128,
    MAX_JSON = 64 << 20
};

/* The largest entry of a node's matrix; with the largest vertex it still fits a float. */
#define LARGEST_FRAME 1e15

typedef struct mesh {
    wold_part *parts; /* NULL until a node uses it */
    size_t count;
} mesh;

typedef struct scene {
    wold_glb_document doc;
    mesh *meshes;
    bool *visited; /* for each node */
    wold_glb_placing *placings;
    size_t placing_count;
} scene;

static uint32_t word_at(const uint8_t *bytes)
{
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static wold_status split(const uint8_t *bytes, size_t size, wold_glb_span *json,
                         wold_glb_span *binary, wold_error *err)
{
    if (size < 4 || memcmp(bytes, "glTF", 4) != 0)
        return wold_fail(err, WOLD_INVALID,
                         "this is not a glb file; export the model as glTF Binary (.glb)");
    if (size >= 8 && word_at(bytes + 4) != 2)
        return wold_fail(err, WOLD_INVALID, "this is not glTF 2.0; export the model again");
    if (size < 20 || word_at(bytes + 8) > size || word_at(bytes + 12) > size - 20 ||
        memcmp(bytes + 16, "JSON", 4) != 0)
        return wold_fail(err, WOLD_INVALID, "the glb file is damaged or cut short");
    *json = (wold_glb_span){bytes + 20, word_at(bytes + 12)};
    if (json->size > MAX_JSON)
        return wold_fail(err, WOLD_TOO_LARGE, "the model's description is over 64 MB");
    const uint8_t *rest = json->bytes + json->size;
    const size_t left = size - 20 - json->size;
    if (left >= 8 && !memcmp(rest + 4, "BIN", 4) && word_at(rest) <= left - 8)
        *binary = (wold_glb_span){rest + 8, word_at(rest)};
    while (json->size && !json->bytes[json->size - 1])
        json->size--;
    return WOLD_OK;
}

static wold_status check_extensions(const json_t *root, wold_error *err)
{
    static const char *const known[] = {"EXT_meshopt_compression", "EXT_mesh_gpu_instancing",
                                        "KHR_mesh_quantization",   "KHR_texture_transform",
                                        "KHR_lights_punctual",     "KHR_materials_"};
    const json_t *required = json_object_get(root, "extensionsRequired");
    for (size_t i = 0; i < json_array_size(required); i++) {
        const char *name = json_string_value(json_array_get(required, i));
        bool found = !name;
        for (size_t k = 0; k < WOLD_COUNT(known) && !found; k++)
            found = !strncmp(name, known[k], strlen(known[k]));
        if (!found)
            return wold_fail(err, WOLD_INVALID,
                             "the model needs %.60s; export it without compression, and with PNG "
                             "or JPEG textures",
                             name);
    }
    return WOLD_OK;
}

static wold_status load_mesh(scene *s, const json_t *reference, wold_glb_placing *placing,
                             wold_error *err)
{
    const json_t *spec;
    size_t index;
    WOLD_TRY(wold_glb_entry(&s->doc, "meshes", reference, &spec, &index, err));
    mesh *m = &s->meshes[index];
    if (!m->parts) {
        const json_t *list = json_object_get(spec, "primitives");
        WOLD_TRY(wold_glb_take(&s->doc, s->doc.kept, json_array_size(list), sizeof *m->parts,
                               &m->parts, err));
        for (size_t i = 0; i < json_array_size(list); i++) {
            wold_part *part = &m->parts[m->count];
            WOLD_TRY(wold_glb_read_primitive(&s->doc, json_array_get(list, i), part, err));
            m->count += part->index_count > 0;
        }
    }
    placing->parts = m->parts;
    placing->part_count = m->count;
    return WOLD_OK;
}

static wold_status check_frame(const wold_affine *frame, wold_error *err)
{
    bool sound = true;
    for (int i = 0; i < 12; i++)
        sound &= fabs(frame->m[i / 4][i % 4]) <= LARGEST_FRAME;
    return sound ? WOLD_OK
                 : wold_fail(err, WOLD_INVALID, "a node of the model has a huge transform");
}

static wold_status place_instances(scene *s, const wold_glb_array arrays[3],
                                   const wold_affine *frame, wold_glb_placing *placing,
                                   wold_error *err)
{
    static const double defaults[3][4] = {{0}, {0, 0, 0, 1}, {1, 1, 1}};
    size_t count = 0;
    for (int k = 0; k < 3; k++) {
        if (count && arrays[k].values && arrays[k].count != count)
            return wold_fail(err, WOLD_INVALID,
                             "the glb file is damaged: its instances' attributes differ in length");
        count = arrays[k].values ? arrays[k].count : count;
    }
    placing->instanced = count > 0;
    placing->frame_count = count ? count : 1;
    wold_affine *frames;
    WOLD_TRY(
        wold_glb_take(&s->doc, s->doc.kept, placing->frame_count, sizeof *frames, &frames, err));
    placing->frames = frames;
    for (size_t i = 0; i < placing->frame_count; i++) {
        const double *parts[3];
        for (int k = 0; k < 3; k++)
            parts[k] = arrays[k].values ? arrays[k].values + i * arrays[k].width : defaults[k];
        const wold_affine own = wold_affine_from_parts(parts[0], parts[1], parts[2]);
        frames[i] = wold_affine_join(frame, &own);
        WOLD_TRY(check_frame(&frames[i], err));
    }
    return WOLD_OK;
}

static wold_status place_mesh(scene *s, const json_t *node, const wold_affine *frame,
                              wold_error *err)
{
    static const char *const names[3] = {"TRANSLATION", "ROTATION", "SCALE"};
    wold_glb_placing *placing = &s->placings[s->placing_count];
    WOLD_TRY(load_mesh(s, json_object_get(node, "mesh"), placing, err));
    if (!placing->part_count)
        return WOLD_OK;
    s->placing_count++;
    const char *name = json_string_value(json_object_get(node, "name"));
    placing->name = wold_arena_text(s->doc.kept, name ? name : "");
    const json_t *attributes =
        json_object_get(wold_glb_extension(node, "EXT_mesh_gpu_instancing"), "attributes");
    wold_glb_array arrays[3] = {0};
    wold_status status = placing->name ? WOLD_OK : wold_no_memory(err);
    for (int k = 0; k < 3 && status == WOLD_OK; k++)
        if (json_object_get(attributes, names[k]))
            status = wold_glb_accessor(&s->doc, json_object_get(attributes, names[k]),
                                       k == 1 ? 4 : 3, &arrays[k], err);
    if (status == WOLD_OK)
        status = place_instances(s, arrays, frame, placing, err);
    for (int k = 0; k < 3; k++)
        wold_free(s->doc.scratch.ctx, arrays[k].values);
    return status;
}

static wold_status node_frame(const json_t *node, wold_affine *frame, wold_error *err)
{
    double columns[16] = {0}, move[3] = {0}, turn[4] = {0, 0, 0, 1}, scale[3] = {1, 1, 1};
    WOLD_TRY(wold_glb_numbers(node, "matrix", columns, 16, err));
    WOLD_TRY(wold_glb_numbers(node, "translation", move, 3, err));
    WOLD_TRY(wold_glb_numbers(node, "rotation", turn, 4, err));
    WOLD_TRY(wold_glb_numbers(node, "scale", scale, 3, err));
    *frame = json_object_get(node, "matrix") ? wold_affine_from_columns(columns)
                                             : wold_affine_from_parts(move, turn, scale);
    return WOLD_OK;
}

static wold_status visit(scene *s, const json_t *references, const wold_affine *parent, int depth,
                         wold_error *err)
{
    if (depth > MAX_DEPTH)
        return wold_fail(err, WOLD_TOO_LARGE, "the model's nodes nest more than %d deep",
                         MAX_DEPTH);
    for (size_t i = 0; i < json_array_size(references); i++) {
        const json_t *node;
        size_t index;
        WOLD_TRY(
            wold_glb_entry(&s->doc, "nodes", json_array_get(references, i), &node, &index, err));
        if (s->visited[index])
            return wold_fail(err, WOLD_INVALID, "the glb file is damaged: a node has two parents");
        s->visited[index] = true;
        wold_affine own;
        WOLD_TRY(node_frame(node, &own, err));
        const wold_affine frame = wold_affine_join(parent, &own);
        WOLD_TRY(check_frame(&frame, err));
        if (json_object_get(node, "mesh"))
            WOLD_TRY(place_mesh(s, node, &frame, err));
        WOLD_TRY(visit(s, json_object_get(node, "children"), &frame, depth + 1, err));
    }
    return WOLD_OK;
}

static size_t list_size(const scene *s, const char *name)
{
    return json_array_size(json_object_get(s->doc.root, name));
}

static wold_status read_scene(scene *s, wold_error *err)
{
    wold_glb_document *doc = &s->doc;
    WOLD_TRY(check_extensions(doc->root, err));
    doc->views = WOLD_ARENA_NEW(&doc->scratch, wold_glb_span, list_size(s, "bufferViews"));
    s->meshes = WOLD_ARENA_NEW(&doc->scratch, mesh, list_size(s, "meshes"));
    s->visited = WOLD_ARENA_NEW(&doc->scratch, bool, list_size(s, "nodes"));
    if (doc->scratch.failed)
        return wold_no_memory(err);
    WOLD_TRY(wold_glb_take(doc, doc->kept, list_size(s, "nodes"), sizeof *s->placings, &s->placings,
                           err));
    WOLD_TRY(wold_glb_read_materials(doc, err));
    const json_t *chosen = json_array_get(json_object_get(doc->root, "scenes"), 0);
    if (json_object_get(doc->root, "scene"))
        WOLD_TRY(
            wold_glb_entry(doc, "scenes", json_object_get(doc->root, "scene"), &chosen, NULL, err));
    const wold_affine identity = wold_affine_identity();
    return visit(s, json_object_get(chosen, "nodes"), &identity, 0, err);
}

wold_status wold_glb_read(wold_context *ctx, const void *bytes, size_t size, wold_glb *glb,
                          wold_error *err)
{
    *glb = (wold_glb){.arena = {ctx}};
    scene s = {.doc = {.kept = &glb->arena, .scratch = {ctx}}};
    s.doc.budget = (size_t)wold_min(0x1p26 + 512 * (double)size, 0x1p31);
    wold_glb_span json = {0};
    json_t *root;
    WOLD_TRY(split(bytes, size, &json, &s.doc.binary, err));
    wold_status status = wold_json_parse(ctx, json.bytes, json.size, &root, err);
    if (status == WOLD_INVALID)
        return wold_fail(err, status, "the glb file is damaged: its description is not JSON");
    s.doc.root = root;
    if (status == WOLD_OK)
        status = read_scene(&s, err);
    glb->compressed = s.doc.compressed;
    json_decref(root);
    wold_arena_free(&s.doc.scratch);
    glb->placings = s.placings;
    glb->placing_count = s.placing_count;
    if (status != WOLD_OK)
        wold_glb_free(glb);
    return status;
}

void wold_glb_free(wold_glb *glb)
{
    wold_arena_free(&glb->arena);
    glb->placings = NULL;
    glb->placing_count = 0;
}
