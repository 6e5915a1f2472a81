/* A user's glb as a prop. Its textures become files of the world, which every tile shares. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "core/error.h"
#include "core/files.h"
#include "format/glb_read.h"
#include "world/props.h"

enum {
    MAX_FILE_SIZE = 128 << 20,
    MAX_TRIANGLES = 200000,
    MAX_SIDE = 10000 /* metres */
};

static const char *picture_ending(const wold_material *material)
{
    if (material->texture_size < 4)
        return NULL;
    if (memcmp(material->texture_bytes, "\x89PNG", 4) == 0)
        return "png";
    return memcmp(material->texture_bytes, "\xFF\xD8\xFF", 3) == 0 ? "jpg" : NULL;
}

/* Its material is renamed, so that it cannot be taken for another model's, or for the road. */
static wold_status add_part(wold_prop_model *prop, size_t index, wold_error *err)
{
    const wold_part part = wold_model_part(prop->source, index);
    wold_material material = *part.material;
    const char *ending = picture_ending(&material);
    if (!ending && (material.texture_file || material.texture_bytes))
        return wold_fail(err, WOLD_INVALID,
                         "the texture of \"%s\" is not a PNG or JPEG inside the glb; export the "
                         "model with its textures embedded",
                         material.name);
    char name[64], texture[80];
    snprintf(name, sizeof name, "%s-%zu", prop->name, index);
    snprintf(texture, sizeof texture, "props/%s.%s", name, ending ? ending : "");
    material.name = name;
    material.texture_file = ending ? texture : NULL;
    material.texture_bytes = material.extras = NULL;
    material.texture_size = 0;
    return wold_model_add(prop->model, &material, part.vertices, part.vertex_count, part.indices,
                          part.index_count, err);
}

static wold_status read_model(const char *path, wold_buffer *file, wold_prop_model *prop,
                              wold_error *err)
{
    WOLD_TRY(wold_file_read(path, MAX_FILE_SIZE, file, err));
    wold_glb glb;
    WOLD_TRY(wold_glb_read(file->ctx, file->bytes, file->size, &glb, err));
    const wold_status status = wold_glb_flatten(&glb, MAX_TRIANGLES, &prop->source, err);
    wold_glb_free(&glb);
    WOLD_TRY(status);
    const wold_box box = wold_model_bounds(prop->source);
    if (!wold_model_part_count(prop->source))
        return wold_fail(err, WOLD_INVALID, "the model has no triangles");
    for (int axis = 0; axis < 3; axis++)
        if (box.min[axis] < -MAX_SIDE || box.max[axis] > MAX_SIDE)
            return wold_fail(err, WOLD_TOO_LARGE,
                             "the model reaches over %d m from its origin; save it in metres, "
                             "with the origin at its foot",
                             MAX_SIDE);
    snprintf(prop->name, sizeof prop->name, "prop-%016" PRIx64,
             wold_model_fingerprint(prop->source));
    for (size_t i = 0; i < wold_model_part_count(prop->source); i++)
        WOLD_TRY(add_part(prop, i, err));
    return WOLD_OK;
}

wold_status wold_prop_read(wold_context *ctx, const char *path, wold_prop_model *prop,
                           wold_error *err)
{
    wold_buffer file = {ctx};
    const wold_status status = read_model(path, &file, prop, err);
    wold_buffer_free(&file);
    return wold_error_in_file(status, err, path, 0);
}
