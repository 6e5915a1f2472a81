/* From a glb file's buffer views and accessors to numbers. */
#include <string.h>

#include <meshoptimizer.h>

#include "core/error.h"
#include "format/glb_document.h"

/* No model has a number this large, and products of a few of them still fit a float. */
#define LARGEST_NUMBER 1e12

enum {
    BYTE = 5120,
    UNSIGNED_BYTE = 5121,
    SHORT = 5122,
    UNSIGNED_SHORT = 5123,
    UNSIGNED_INT = 5125,
    FLOAT = 5126
};

wold_status wold_glb_spend(wold_glb_document *doc, size_t count, size_t size, wold_error *err)
{
    if (size && count > doc->budget / size) {
        wold_fail(err, WOLD_TOO_LARGE, "the model unpacks to too much; simplify it");
        return WOLD_TOO_LARGE;
    }
    doc->budget -= count * size;
    return WOLD_OK;
}

wold_status wold_glb_take(wold_glb_document *doc, wold_arena *arena, size_t count, size_t size,
                          void *out, wold_error *err)
{
    WOLD_TRY(wold_glb_spend(doc, count, size, err));
    void *block = wold_arena_zero(arena, count, size);
    memcpy(out, &block, sizeof block);
    return block ? WOLD_OK : wold_no_memory(err);
}

static wold_status damaged(const char *what, wold_error *err)
{
    wold_fail(err, WOLD_INVALID, "the glb file is damaged: %s", what);
    return WOLD_INVALID;
}

/* A missing value is 0. One that is no size is too large for any check that follows to pass. */
static uint64_t size_of(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    const double number = json_is_number(value) ? json_number_value(value) : value ? -1 : 0;
    return number >= 0 && number < 0x1p32 ? (uint64_t)number : (uint64_t)1 << 32;
}

wold_status wold_glb_entry(const wold_glb_document *doc, const char *list, const json_t *reference,
                           const json_t **entry, size_t *index, wold_error *err)
{
    const double number = json_is_number(reference) ? json_number_value(reference) : -1;
    const size_t at = number >= 0 && number < 0x1p31 ? (size_t)number : SIZE_MAX;
    *entry = json_array_get(json_object_get(doc->root, list), at);
    if (index)
        *index = at;
    if (json_is_object(*entry))
        return WOLD_OK;
    wold_fail(err, WOLD_INVALID, "the glb file is damaged: it refers to %s that it lacks", list);
    return WOLD_INVALID;
}

wold_status wold_glb_numbers(const json_t *object, const char *key, double *values, size_t count,
                             wold_error *err)
{
    const json_t *list = json_object_get(object, key);
    for (size_t i = 0; list && i < count; i++) {
        const json_t *value = json_array_get(list, i);
        values[i] = json_number_value(value);
        if (!json_is_number(value) || fabs(values[i]) > LARGEST_NUMBER)
            return wold_fail(err, WOLD_INVALID, "the glb file is damaged: %s is not %zu numbers",
                             key, count);
    }
    return WOLD_OK;
}

const json_t *wold_glb_extension(const json_t *object, const char *name)
{
    return json_object_get(json_object_get(object, "extensions"), name);
}

static bool text_is(const json_t *object, const char *key, const char *text)
{
    const char *value = json_string_value(json_object_get(object, key));
    return value && !strcmp(value, text);
}

static wold_status stored_bytes(const wold_glb_document *doc, const json_t *view,
                                wold_glb_span *span, wold_error *err)
{
    const json_t *buffer;
    size_t index;
    WOLD_TRY(wold_glb_entry(doc, "buffers", json_object_get(view, "buffer"), &buffer, &index, err));
    if (index != 0 || json_object_get(buffer, "uri")) {
        wold_fail(err, WOLD_INVALID, "the model's data is in another file; export it as one .glb");
        return WOLD_INVALID;
    }
    const uint64_t offset = size_of(view, "byteOffset"), size = size_of(view, "byteLength");
    if (!size || offset + size > doc->binary.size)
        return damaged("a buffer view lies outside the data", err);
    *span = (wold_glb_span){doc->binary.bytes + offset, size};
    return WOLD_OK;
}

/* meshoptimizer asserts on a stride or a count that its formats cannot have. */
static bool unpack(const json_t *packing, wold_glb_span packed, void *into, size_t count,
                   size_t stride)
{
    if (!text_is(packing, "mode", "ATTRIBUTES")) {
        if (stride != 2 && stride != 4)
            return false;
        if (text_is(packing, "mode", "INDICES"))
            return !meshopt_decodeIndexSequence(into, count, stride, packed.bytes, packed.size);
        return text_is(packing, "mode", "TRIANGLES") && count % 3 == 0 &&
               !meshopt_decodeIndexBuffer(into, count, stride, packed.bytes, packed.size);
    }
    if (stride % 4 || meshopt_decodeVertexBuffer(into, count, stride, packed.bytes, packed.size))
        return false;
    if (text_is(packing, "filter", "EXPONENTIAL"))
        meshopt_decodeFilterExp(into, count, stride);
    else if (text_is(packing, "filter", "OCTAHEDRAL") && stride <= 8)
        meshopt_decodeFilterOct(into, count, stride);
    else if (text_is(packing, "filter", "QUATERNION") && stride == 8)
        meshopt_decodeFilterQuat(into, count, stride);
    else
        return !json_object_get(packing, "filter") || text_is(packing, "filter", "NONE");
    return true;
}

static wold_status load_view(wold_glb_document *doc, const json_t *view, wold_glb_span *span,
                             wold_error *err)
{
    const json_t *packing = wold_glb_extension(view, "EXT_meshopt_compression");
    if (!packing)
        return stored_bytes(doc, view, span, err);
    doc->compressed = true;
    wold_glb_span packed;
    WOLD_TRY(stored_bytes(doc, packing, &packed, err));
    const uint64_t count = size_of(packing, "count"), stride = size_of(packing, "byteStride");
    if (!count || !stride || stride > 256)
        return damaged("a compressed view has no sound size", err);
    uint8_t *bytes;
    WOLD_TRY(wold_glb_take(doc, &doc->scratch, count, stride, &bytes, err));
    if (!unpack(packing, packed, bytes, count, stride))
        return damaged("its compressed data cannot be unpacked", err);
    *span = (wold_glb_span){bytes, count * stride};
    return WOLD_OK;
}

wold_status wold_glb_view(wold_glb_document *doc, const json_t *reference, wold_glb_span *span,
                          wold_error *err)
{
    const json_t *view;
    size_t index;
    WOLD_TRY(wold_glb_entry(doc, "bufferViews", reference, &view, &index, err));
    if (!doc->views[index].bytes)
        WOLD_TRY(load_view(doc, view, &doc->views[index], err));
    *span = doc->views[index];
    return WOLD_OK;
}

typedef struct layout {
    uint64_t component, count, width;
    bool normalized;
} layout;

static size_t component_size(uint64_t component)
{
    switch (component) {
    case BYTE:
    case UNSIGNED_BYTE:
        return 1;
    case SHORT:
    case UNSIGNED_SHORT:
        return 2;
    case UNSIGNED_INT:
    case FLOAT:
        return 4;
    default:
        return 0;
    }
}

#define WIDEN(type, largest)                                                                       \
    for (size_t i = 0; i < shape->count; i++, bytes += stride)                                     \
        for (size_t k = 0; k < shape->width; k++) {                                                \
            type value;                                                                            \
            memcpy(&value, bytes + k * sizeof value, sizeof value);                                \
            *values++ = shape->normalized ? wold_max(value / (largest), -1) : value;               \
        }

static void widen(const layout *shape, const uint8_t *bytes, size_t stride, double *values)
{
    switch (shape->component) {
    case BYTE:
        WIDEN(int8_t, 127.0)
        break;
    case UNSIGNED_BYTE:
        WIDEN(uint8_t, 255.0)
        break;
    case SHORT:
        WIDEN(int16_t, 32767.0)
        break;
    case UNSIGNED_SHORT:
        WIDEN(uint16_t, 65535.0)
        break;
    case UNSIGNED_INT:
        WIDEN(uint32_t, 4294967295.0)
        break;
    default:
        WIDEN(float, 1.0)
    }
}

/* source has a bufferView and a byteOffset. */
static wold_status read_values(wold_glb_document *doc, const json_t *source, const layout *shape,
                               double *values, wold_error *err)
{
    const json_t *reference = json_object_get(source, "bufferView"), *view;
    wold_glb_span span;
    WOLD_TRY(wold_glb_entry(doc, "bufferViews", reference, &view, NULL, err));
    WOLD_TRY(wold_glb_view(doc, reference, &span, err));
    const uint64_t size = component_size(shape->component) * shape->width;
    const uint64_t stride = size_of(view, "byteStride") ? size_of(view, "byteStride") : size;
    const uint64_t offset = size_of(source, "byteOffset");
    if (!size || stride < size || stride > 256 ||
        offset + (shape->count - 1) * stride + size > span.size)
        return damaged("an accessor lies outside its buffer view", err);
    widen(shape, span.bytes + offset, stride, values);
    return WOLD_OK;
}

static wold_status apply_sparse(wold_glb_document *doc, const json_t *sparse, const layout *whole,
                                double *values, wold_error *err)
{
    const json_t *indices = json_object_get(sparse, "indices");
    layout shape = *whole;
    shape.count = size_of(sparse, "count");
    if (!shape.count || shape.count > whole->count)
        return damaged("a sparse accessor has a wrong count", err);
    const layout index_shape = {size_of(indices, "componentType"), shape.count, 1, false};
    double *places, *changes;
    WOLD_TRY(wold_glb_take(doc, &doc->scratch, shape.count, sizeof *places, &places, err));
    WOLD_TRY(wold_glb_take(doc, &doc->scratch, shape.count, shape.width * sizeof *changes, &changes,
                           err));
    WOLD_TRY(read_values(doc, indices, &index_shape, places, err));
    WOLD_TRY(read_values(doc, json_object_get(sparse, "values"), &shape, changes, err));
    for (size_t i = 0; i < shape.count; i++) {
        if (!(places[i] >= 0 && places[i] < (double)whole->count))
            return damaged("a sparse index is out of range", err);
        memcpy(values + (size_t)places[i] * shape.width, changes + i * shape.width,
               shape.width * sizeof *values);
    }
    return WOLD_OK;
}

static wold_status fill(wold_glb_document *doc, const json_t *accessor, const layout *shape,
                        double *values, wold_error *err)
{
    const json_t *sparse = json_object_get(accessor, "sparse");
    const size_t total = shape->count * shape->width;
    if (json_object_get(accessor, "bufferView"))
        WOLD_TRY(read_values(doc, accessor, shape, values, err));
    else
        memset(values, 0, total * sizeof *values);
    if (sparse)
        WOLD_TRY(apply_sparse(doc, sparse, shape, values, err));
    bool sound = true;
    for (size_t i = 0; shape->component == FLOAT && i < total; i++)
        sound &= fabs(values[i]) <= LARGEST_NUMBER;
    return sound ? WOLD_OK : damaged("a vertex has a value that is no number, or is huge", err);
}

wold_status wold_glb_accessor(wold_glb_document *doc, const json_t *reference, size_t least_width,
                              wold_glb_array *array, wold_error *err)
{
    static const char *const types[] = {"SCALAR", "VEC2", "VEC3", "VEC4"};
    *array = (wold_glb_array){0};
    const json_t *accessor;
    WOLD_TRY(wold_glb_entry(doc, "accessors", reference, &accessor, NULL, err));
    layout shape = {size_of(accessor, "componentType"), size_of(accessor, "count")};
    shape.normalized =
        json_is_true(json_object_get(accessor, "normalized")) && shape.component != FLOAT;
    for (size_t i = 0; i < WOLD_COUNT(types); i++)
        shape.width = text_is(accessor, "type", types[i]) ? i + 1 : shape.width;
    if (shape.width < least_width || !shape.count || !component_size(shape.component))
        return damaged("an accessor is empty, or of the wrong type", err);
    WOLD_TRY(wold_glb_spend(doc, shape.count, shape.width * sizeof(double), err));
    double *values = wold_alloc(doc->scratch.ctx, shape.count, shape.width * sizeof *values);
    if (!values)
        return wold_no_memory(err);
    const wold_status status = fill(doc, accessor, &shape, values, err);
    if (status == WOLD_OK)
        *array = (wold_glb_array){values, shape.count, shape.width};
    else
        wold_free(doc->scratch.ctx, values);
    return status;
}
