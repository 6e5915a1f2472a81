/* From a glb file's primitive to vertices and triangles. */
#include <stdio.h>
#include <string.h>

#include "core/error.h"
#include "format/glb_document.h"

enum {
    TRIANGLES = 4,
    TRIANGLE_STRIP = 5,
    TRIANGLE_FAN = 6
};

enum {
    POSITIONS,
    NORMALS,
    UVS,
    COLOURS,
    INDICES,
    ARRAYS
};

void wold_glb_set_normal(float normal[3], const double direction[3])
{
    const double *d = direction, length = sqrt(d[0] * d[0] + d[1] * d[1] + d[2] * d[2]);
    const bool usable = length > 1e-150 && length < INFINITY;
    const double scale = usable ? 1 / length : 0;
    for (int axis = 0; axis < 3; axis++)
        normal[axis] = usable ? (float)(d[axis] * scale) : axis == 1;
}

static void fill_vertices(const wold_glb_array *arrays, const wold_glb_surface *surface,
                          wold_vertex *vertices)
{
    const wold_glb_array *uvs = &arrays[UVS], *colours = &arrays[COLOURS];
    for (size_t i = 0; i < arrays[POSITIONS].count; i++) {
        wold_vertex *vertex = &vertices[i];
        for (int axis = 0; axis < 3; axis++)
            vertex->position[axis] =
                (float)arrays[POSITIONS].values[i * arrays[POSITIONS].width + axis];
        if (arrays[NORMALS].values)
            wold_glb_set_normal(vertex->normal, arrays[NORMALS].values + i * arrays[NORMALS].width);
        if (uvs->values) {
            double uv[3] = {uvs->values[i * uvs->width], uvs->values[i * uvs->width + 1]};
            wold_affine_apply(&surface->uv_frame, uv, uv);
            vertex->uv[0] = (float)uv[0];
            vertex->uv[1] = (float)uv[1];
        }
        memset(vertex->colour, 255, sizeof vertex->colour);
        for (size_t k = 0; k < colours->width; k++)
            vertex->colour[k] =
                (uint8_t)lrint(wold_clamp(colours->values[i * colours->width + k], 0, 1) * 255);
    }
}

/* Which entry of the index list is this corner of the triangles. */
static size_t entry_for(int mode, size_t corner)
{
    const size_t triangle = corner / 3, k = corner % 3;
    if (mode == TRIANGLE_STRIP)
        return triangle + (triangle % 2 && k ? 3 - k : k);
    if (mode == TRIANGLE_FAN)
        return k == 2 ? 0 : triangle + k + 1;
    return corner;
}

/* Each vertex takes the mean of its faces, weighted by area. */
static wold_status make_normals(wold_glb_document *doc, wold_vertex *vertices,
                                const wold_part *part, wold_error *err)
{
    double *sums;
    WOLD_TRY(wold_glb_take(doc, &doc->scratch, part->vertex_count, 3 * sizeof *sums, &sums, err));
    for (const uint32_t *t = part->indices; t < part->indices + part->index_count; t += 3) {
        const float *a = vertices[t[0]].position, *b = vertices[t[1]].position,
                    *c = vertices[t[2]].position;
        for (int axis = 0; axis < 3; axis++) {
            const int p = (axis + 1) % 3, q = (axis + 2) % 3;
            const double cross = ((double)b[p] - a[p]) * ((double)c[q] - a[q]) -
                                 ((double)b[q] - a[q]) * ((double)c[p] - a[p]);
            for (int corner = 0; corner < 3; corner++)
                sums[3 * (size_t)t[corner] + axis] += cross;
        }
    }
    for (size_t i = 0; i < part->vertex_count; i++)
        wold_glb_set_normal(vertices[i].normal, sums + 3 * i);
    return WOLD_OK;
}

static wold_status assemble(wold_glb_document *doc, const wold_glb_array *arrays, int mode,
                            const wold_glb_surface *surface, wold_part *part, wold_error *err)
{
    const wold_glb_array *given = &arrays[INDICES];
    const size_t count = arrays[POSITIONS].count, entries = given->values ? given->count : count;
    for (int i = NORMALS; i < INDICES; i++)
        if (arrays[i].values && arrays[i].count != count)
            return wold_fail(err, WOLD_INVALID,
                             "the glb file is damaged: a mesh's attributes differ in length");
    if (entries < 3)
        return WOLD_OK;
    const size_t corners = 3 * (mode == TRIANGLES ? entries / 3 : entries - 2);
    wold_vertex *vertices;
    uint32_t *indices;
    WOLD_TRY(wold_glb_take(doc, doc->kept, count, sizeof *vertices, &vertices, err));
    WOLD_TRY(wold_glb_take(doc, doc->kept, corners, sizeof *indices, &indices, err));
    for (size_t i = 0; i < corners; i++) {
        const size_t entry = mode == TRIANGLES ? i : entry_for(mode, i);
        const double index = given->values ? given->values[entry * given->width] : (double)entry;
        if (!(index >= 0 && index < (double)count))
            return wold_fail(err, WOLD_INVALID,
                             "the glb file is damaged: a triangle has a corner that is no vertex");
        indices[i] = (uint32_t)index;
    }
    fill_vertices(arrays, surface, vertices);
    *part = (wold_part){&surface->material, vertices, indices, count, corners};
    return arrays[NORMALS].values ? WOLD_OK : make_normals(doc, vertices, part, err);
}

wold_status wold_glb_read_primitive(wold_glb_document *doc, const json_t *primitive,
                                    wold_part *part, wold_error *err)
{
    *part = (wold_part){0};
    const json_t *attributes = json_object_get(primitive, "attributes");
    const json_t *given_mode = json_object_get(primitive, "mode");
    const double mode = given_mode ? json_number_value(given_mode) : TRIANGLES;
    if (mode < TRIANGLES || mode > TRIANGLE_FAN || !json_object_get(attributes, "POSITION"))
        return WOLD_OK;
    const json_t *material = json_object_get(primitive, "material");
    size_t index = doc->material_count;
    if (material)
        WOLD_TRY(wold_glb_entry(doc, "materials", material, &material, &index, err));
    const wold_glb_surface *surface = &doc->surfaces[index];

    char uv_name[32];
    snprintf(uv_name, sizeof uv_name, "TEXCOORD_%zu", surface->uv_set);
    const json_t *references[ARRAYS] = {
        json_object_get(attributes, "POSITION"), json_object_get(attributes, "NORMAL"),
        json_object_get(attributes, uv_name), json_object_get(attributes, "COLOR_0"),
        json_object_get(primitive, "indices")};
    static const size_t widths[ARRAYS] = {3, 3, 2, 3, 1};
    wold_glb_array arrays[ARRAYS] = {0};
    wold_status status = WOLD_OK;
    for (int i = 0; i < ARRAYS && status == WOLD_OK; i++)
        if (references[i])
            status = wold_glb_accessor(doc, references[i], widths[i], &arrays[i], err);
    if (status == WOLD_OK)
        status = assemble(doc, arrays, (int)mode, surface, part, err);
    for (int i = 0; i < ARRAYS; i++)
        wold_free(doc->scratch.ctx, arrays[i].values);
    return status;
}
