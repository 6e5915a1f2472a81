/* A glb file's materials and their colour textures. */
#include <stdio.h>
#include <string.h>

#include "core/error.h"
#include "format/ascii.h"
#include "format/glb_document.h"

enum {
    MAX_MATERIALS = 4096,
    CLAMP_TO_EDGE = 33071
};

static int hex_digit(char c)
{
    c = wold_ascii_lower(c);
    return wold_ascii_digit(c) ? c - '0' : c >= 'a' && c <= 'f' ? c - 'a' + 10 : -1;
}

char *wold_uri_decode(wold_arena *arena, const char *uri)
{
    char *plain = wold_arena_text(arena, uri), *to = plain;
    for (; to && *uri; uri++) {
        const int high = *uri == '%' ? hex_digit(uri[1]) : -1;
        const int low = high >= 0 ? hex_digit(uri[2]) : -1;
        const bool escaped = low >= 0 && high + low > 0;
        *to++ = escaped ? (char)(high * 16 + low) : *uri;
        uri += escaped ? 2 : 0;
    }
    if (to)
        *to = '\0';
    return plain;
}

static float share(const json_t *object, const char *key, double fallback)
{
    const json_t *value = json_object_get(object, key);
    return (float)wold_clamp(json_is_number(value) ? json_number_value(value) : fallback, 0, 1);
}

/* images holds the copy of each embedded image that was made so far. */
static wold_status read_image(wold_glb_document *doc, const json_t *reference,
                              wold_glb_span *images, wold_material *material, wold_error *err)
{
    const json_t *image;
    size_t index;
    WOLD_TRY(wold_glb_entry(doc, "images", reference, &image, &index, err));
    const char *uri = json_string_value(json_object_get(image, "uri"));
    if (uri && !strncmp(uri, "data:", 5))
        return wold_fail(err, WOLD_INVALID,
                         "a texture is stored as text; export the model as a plain .glb");
    if (uri) {
        WOLD_TRY(wold_glb_spend(doc, strlen(uri), 1, err));
        material->texture_file = wold_uri_decode(doc->kept, uri);
        return material->texture_file ? WOLD_OK : wold_no_memory(err);
    }
    if (!images[index].bytes) {
        wold_glb_span stored;
        uint8_t *copy;
        WOLD_TRY(wold_glb_view(doc, json_object_get(image, "bufferView"), &stored, err));
        WOLD_TRY(wold_glb_take(doc, doc->kept, stored.size, 1, &copy, err));
        images[index] = (wold_glb_span){memcpy(copy, stored.bytes, stored.size), stored.size};
    }
    material->texture_bytes = images[index].bytes;
    material->texture_size = images[index].size;
    return WOLD_OK;
}

static wold_status read_mapping(const json_t *use, wold_glb_surface *surface, wold_error *err)
{
    const json_t *transform = wold_glb_extension(use, "KHR_texture_transform");
    const json_t *set =
        json_object_get(json_object_get(transform, "texCoord") ? transform : use, "texCoord");
    surface->uv_set = (size_t)wold_clamp(json_number_value(set), 0, 99);
    double offset[3] = {0}, scale[3] = {1, 1, 1};
    WOLD_TRY(wold_glb_numbers(transform, "offset", offset, 2, err));
    WOLD_TRY(wold_glb_numbers(transform, "scale", scale, 2, err));
    const double half =
        wold_clamp(json_number_value(json_object_get(transform, "rotation")), -1e3, 1e3) / 2;
    surface->uv_frame =
        wold_affine_from_parts(offset, (double[]){0, 0, -wold_sin(half), wold_cos(half)}, scale);
    return WOLD_OK;
}

static wold_status read_texture(wold_glb_document *doc, const json_t *use, wold_glb_span *images,
                                wold_glb_surface *surface, wold_error *err)
{
    const json_t *texture, *sampler = NULL;
    WOLD_TRY(read_mapping(use, surface, err));
    if (!use)
        return WOLD_OK;
    WOLD_TRY(wold_glb_entry(doc, "textures", json_object_get(use, "index"), &texture, NULL, err));
    if (json_object_get(texture, "sampler"))
        WOLD_TRY(wold_glb_entry(doc, "samplers", json_object_get(texture, "sampler"), &sampler,
                                NULL, err));
    surface->material.clamp_texture =
        json_number_value(json_object_get(sampler, "wrapS")) == CLAMP_TO_EDGE &&
        json_number_value(json_object_get(sampler, "wrapT")) == CLAMP_TO_EDGE;
    const json_t *source = json_object_get(texture, "source");
    return source ? read_image(doc, source, images, &surface->material, err) : WOLD_OK;
}

static wold_status read_material(wold_glb_document *doc, const json_t *spec, wold_glb_span *images,
                                 wold_glb_surface *surface, wold_error *err)
{
    wold_material *material = &surface->material;
    /* Model libraries still hand out the older specular workflow. */
    const json_t *older = wold_glb_extension(spec, "KHR_materials_pbrSpecularGlossiness");
    const json_t *pbr = older ? older : json_object_get(spec, "pbrMetallicRoughness");
    double colour[4] = {1, 1, 1, 1}, emissive[3] = {0};
    WOLD_TRY(wold_glb_numbers(pbr, older ? "diffuseFactor" : "baseColorFactor", colour, 4, err));
    WOLD_TRY(wold_glb_numbers(spec, "emissiveFactor", emissive, 3, err));
    wold_material_init(material, sizeof *material);
    for (int i = 0; i < 4; i++)
        material->colour[i] = (float)wold_clamp(colour[i], 0, 1);
    /* Without the texture that shapes it, a glow would cover the whole surface. */
    for (int i = 0; i < 3 && !json_object_get(spec, "emissiveTexture"); i++)
        material->emissive[i] = (float)wold_clamp(emissive[i], 0, 1);
    material->roughness = share(pbr, "roughnessFactor", 1);
    const bool plain = spec && !older && !json_object_get(pbr, "metallicRoughnessTexture");
    material->metallic = plain ? share(pbr, "metallicFactor", 1) : 0;
    material->double_sided = json_is_true(json_object_get(spec, "doubleSided"));
    const char *alpha = json_string_value(json_object_get(spec, "alphaMode"));
    if (alpha && strcmp(alpha, "OPAQUE") != 0)
        material->alpha = strcmp(alpha, "MASK") ? WOLD_ALPHA_BLEND : WOLD_ALPHA_MASK;
    return read_texture(doc, json_object_get(pbr, older ? "diffuseTexture" : "baseColorTexture"),
                        images, surface, err);
}

static const char *unique_name(wold_glb_document *doc, size_t index, const char *given)
{
    char name[160];
    given = given && *given && strlen(given) < 120 ? given : "material";
    snprintf(name, sizeof name, "%s", given);
    /* Numbers go up in steps that no other material takes, so few are ever tried. */
    for (size_t i = 0, number = index; i < index; i++)
        if (!strcmp(doc->surfaces[i].material.name, name)) {
            snprintf(name, sizeof name, "%s.%zu", given, number);
            number += MAX_MATERIALS + 1;
            i = SIZE_MAX;
        }
    return wold_arena_text(doc->kept, name);
}

wold_status wold_glb_read_materials(wold_glb_document *doc, wold_error *err)
{
    const json_t *list = json_object_get(doc->root, "materials");
    const size_t count = doc->material_count = json_array_size(list);
    if (count > MAX_MATERIALS)
        return wold_fail(err, WOLD_TOO_LARGE, "a model may have %d materials at most",
                         MAX_MATERIALS);
    wold_glb_span *images;
    WOLD_TRY(wold_glb_take(doc, &doc->scratch,
                           json_array_size(json_object_get(doc->root, "images")), sizeof *images,
                           &images, err));
    WOLD_TRY(wold_glb_take(doc, doc->kept, count + 1, sizeof *doc->surfaces, &doc->surfaces, err));
    for (size_t i = 0; i <= count; i++) {
        const json_t *spec = json_array_get(list, i);
        wold_glb_surface *surface = &doc->surfaces[i];
        WOLD_TRY(read_material(doc, spec, images, surface, err));
        surface->material.name =
            unique_name(doc, i, json_string_value(json_object_get(spec, "name")));
        if (!surface->material.name)
            return wold_no_memory(err);
    }
    return WOLD_OK;
}
