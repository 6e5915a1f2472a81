#include <string.h>

#include "core/error.h"
#include "core/random.h"
#include "format/glb_read.h"
#include "format/glb_write.h"
#include "support/ration.h"

/* A square as a strip: quantized positions interleaved with texture coordinates, and one corner
 * moved by a sparse accessor. Its node is mirrored, within one that turns a quarter about Y. */
static const char foreign[] =
    "{'scenes':[{'nodes':[0]}],'extensionsRequired':['KHR_mesh_quantization'],"
    "'nodes':[{'translation':[10,0,0],'rotation':[0,0.70710678,0,0.70710678],'children':[1]},"
    "{'name':'leaf','mesh':0,'matrix':[-0.5,0,0,0,0,1,0,0,0,0,0.5,0,0,0,0,1]}],"
    "'meshes':[{'primitives':[{'mode':1,'attributes':{'POSITION':0}},"
    "{'mode':5,'material':1,'attributes':{'POSITION':0,'TEXCOORD_0':1}}]}],"
    "'materials':[{'name':'bark'},{'name':'bark','alphaMode':'MASK','pbrMetallicRoughness':{"
    "'baseColorTexture':{'index':0,'extensions':{'KHR_texture_transform':{'scale':[2,3]}}}}}],"
    "'textures':[{'source':0}],'images':[{'bufferView':2}],"
    "'accessors':[{'bufferView':0,'componentType':5122,'count':4,'type':'VEC3','sparse':{'count':1,"
    "'indices':{'bufferView':1,'componentType':5123},'values':{'bufferView':1,'byteOffset':2}}},"
    "{'bufferView':0,'byteOffset':8,'componentType':5123,'normalized':true,'count':4,'type':'VEC2'}"
    "],"
    "'bufferViews':[{'buffer':0,'byteLength':48,'byteStride':12},"
    "{'buffer':0,'byteOffset':48,'byteLength':8},{'buffer':0,'byteOffset':56,'byteLength':4}],"
    "'buffers':[{'byteLength':60}]}";

static const int16_t foreign_data[] = {0, 0,  0, 0, 0, 0, 0, 0,  4,  0, 0, -1, 4, 0,      0,
                                       0, -1, 0, 9, 9, 9, 0, -1, -1, 3, 4, 0,  4, 0x5089, 0x474E};

/* The foreign file, with one piece of its description replaced. */
static wold_buffer foreign_file(wold_context *ctx, const char *old, const char *replacement)
{
    const char *at = strstr(foreign, old);
    assert_non_null(at);
    wold_buffer file = {ctx};
    wold_buffer_add(&file, "glTF\2\0\0\0........JSON", 20);
    wold_buffer_printf(&file, "%.*s%s%s", (int)(at - foreign), foreign, replacement,
                       at + strlen(old));
    for (size_t i = 20; i < file.size; i++)
        file.bytes[i] = file.bytes[i] == '\'' ? '"' : file.bytes[i];
    wold_buffer_pad(&file, 4, ' ');
    const uint32_t sizes[] = {(uint32_t)file.size + 68, (uint32_t)file.size - 20};
    memcpy(file.bytes + 8, sizes, sizeof sizes);
    wold_buffer_add(&file, "\x3C\0\0\0BIN", 8);
    wold_buffer_add(&file, foreign_data, sizeof foreign_data);
    return file;
}

static const wold_instance instances[] = {{{100, 5, -20}, 0, 1}, {{104, 6, -30}, 1.5707964F, 3}};

static wold_buffer own_file(fixture *f, bool compress)
{
    static const wold_vertex vertices[] = {{{0, 0, 0}, {0, 1, 0}, {0, 0}, {255, 0, 0, 255}},
                                           {{0, 0, 2}, {0, 1, 0}, {0, 1}, {0, 255, 0, 255}},
                                           {{1.25F, 0, 0}, {0, 1, 0}, {1, 0}, {0, 0, 9, 255}}};
    wold_material material;
    wold_material_init(&material, sizeof material);
    material.name = "leaves";
    material.texture_file = "trees/a b.png";
    const wold_part part = {&material, vertices, (uint32_t[]){0, 1, 2}, 3, 3};
    const wold_glb_node node = {"tree", &part, 1, {96, 0, -16}, instances, 2};
    wold_buffer file = {f->ctx};
    assert_ok(f, wold_glb_write(&node, 1, compress, &file, &f->err));
    return file;
}

static wold_status read_model(wold_context *ctx, const wold_buffer *file, wold_model **model,
                              wold_error *err)
{
    wold_glb glb;
    *model = NULL;
    WOLD_TRY(wold_glb_read(ctx, file->bytes, file->size, &glb, err));
    const wold_status status = wold_glb_flatten(&glb, 1000, model, err);
    wold_glb_free(&glb);
    return status;
}

static void expect_position(const wold_vertex *vertex, double x, double y, double z)
{
    assert_near(vertex->position[0], x, 0.02);
    assert_near(vertex->position[1], y, 0.02);
    assert_near(vertex->position[2], z, 0.02);
}

static void a_foreign_file_is_placed_and_faces_up(void **state)
{
    fixture *f = *state;
    wold_buffer file = foreign_file(f->ctx, "", "");
    wold_model *model;
    assert_ok(f, read_model(f->ctx, &file, &model, &f->err));
    assert_int_equal(wold_model_part_count(model), 1);
    const wold_part part = wold_model_part(model, 0);
    assert_string_equal(part.material->name, "bark.1");
    assert_int_equal(part.material->alpha, WOLD_ALPHA_MASK);
    assert_memory_equal(part.material->texture_bytes, "\x89PNG", 4);
    expect_position(&part.vertices[1], 12, 0, 0);
    expect_position(&part.vertices[3], 12, 0, 2);
    assert_memory_equal(part.vertices[3].uv, ((float[]){2, 3}), 2 * sizeof(float));
    assert_int_equal(part.index_count, 6);
    for (const uint32_t *t = part.indices; t < part.indices + 6; t += 3) {
        const float *a = part.vertices[t[0]].position, *b = part.vertices[t[1]].position,
                    *c = part.vertices[t[2]].position;
        assert_near((b[2] - a[2]) * (c[0] - a[0]) - (b[0] - a[0]) * (c[2] - a[2]), 4, 1e-4);
        assert_near(part.vertices[t[0]].normal[1], 1, 1e-6);
    }
    wold_model_destroy(model);
    wold_buffer_free(&file);
}

static void instances_come_back_compressed_or_not(void **state)
{
    fixture *f = *state;
    for (int compress = 0; compress < 2; compress++) {
        wold_buffer file = own_file(f, compress);
        wold_model *model;
        assert_ok(f, read_model(f->ctx, &file, &model, &f->err));
        const wold_part part = wold_model_part(model, 0);
        assert_string_equal(part.material->texture_file, "trees/a b.png");
        assert_int_equal(part.vertex_count, 6);
        expect_position(&part.vertices[1], 100, 5, -18);
        expect_position(&part.vertices[4], 110, 6, -30);
        expect_position(&part.vertices[5], 104, 6, -33.75);
        assert_int_equal(part.vertices[5].colour[2], 9);
        wold_model_destroy(model);
        wold_buffer_free(&file);
    }
}

static void faults_are_named(void **state)
{
    fixture *f = *state;
    static const char *const cases[][3] = {
        {"KHR_mesh_quantization", "KHR_draco_mesh_compression", "needs KHR_draco"},
        {"'children':[1]", "'children':[1,0]", "two parents"},
        {"'mesh':0", "'mesh':-1", "meshes that it lacks"},
        {"'count':4", "'count':5", "outside its buffer view"},
        {"'byteOffset':48", "'byteOffset':1e18", "outside the data"},
        {"'byteStride':12", "'byteStride':2", "outside its buffer view"},
        {"'componentType':5123}", "'componentType':5123,'byteOffset':2}", "sparse index"},
        {"'mode':5", "'mode':5,'indices':0", "no vertex"},
        {"{'byteLength':60}", "{'uri':'data.bin'}", "another file"},
        {"[10,0,0]", "[10,0]", "translation"},
        {"'bufferView':0,'componentType':5122,'count':4", "'componentType':5122,'count':4e9",
         "too much"},
    };
    for (size_t i = 0; i < WOLD_COUNT(cases); i++) {
        wold_buffer file = foreign_file(f->ctx, cases[i][0], cases[i][1]);
        wold_model *model;
        assert_refused(f, read_model(f->ctx, &file, &model, &f->err),
                       i + 1 < WOLD_COUNT(cases) ? WOLD_INVALID : WOLD_TOO_LARGE, cases[i][2]);
        wold_buffer_free(&file);
    }
}

static void damaged_files_give_a_model_or_an_error(void **state)
{
    fixture *f = *state;
    wold_buffer files[] = {foreign_file(f->ctx, "", ""), own_file(f, false), own_file(f, true)};
    wold_random random = {7};
    for (size_t i = 0; i < 6000; i++) {
        const wold_buffer *whole = &files[i % 3];
        const uint64_t bits = wold_random_bits(&random);
        /* An exact copy, so that the sanitizer sees any read past its end. */
        wold_buffer file = {.size = i % 10 ? whole->size : 1 + (bits >> 40) % whole->size};
        file.bytes = wold_copy(f->ctx, whole->bytes, file.size);
        uint8_t *byte = &file.bytes[bits % file.size];
        *byte = *byte >= '0' && *byte <= '9' ? '0' + (bits >> 32) % 10 : (uint8_t)(bits >> 32);
        wold_model *model;
        const wold_status status = read_model(f->ctx, &file, &model, NULL);
        assert_true(status == WOLD_OK || status == WOLD_INVALID || status == WOLD_TOO_LARGE);
        wold_model_destroy(model);
        wold_free(f->ctx, file.bytes);
    }
    for (size_t i = 0; i < 3; i++)
        wold_buffer_free(&files[i]);
}

static wold_status read_only(wold_context *ctx, const void *file, wold_error *err)
{
    wold_model *model;
    const wold_status status = read_model(ctx, file, &model, err);
    wold_model_destroy(model);
    return status;
}

static void running_out_of_memory_is_clean(void **state)
{
    fixture *f = *state;
    wold_buffer files[] = {foreign_file(f->ctx, "", ""), own_file(f, true)};
    for (size_t i = 0; i < 2; i++) {
        assert_survives_no_memory(*state, read_only, &files[i]);
        wold_buffer_free(&files[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_foreign_file_is_placed_and_faces_up),
        TEST(instances_come_back_compressed_or_not),
        TEST(faults_are_named),
        TEST(damaged_files_give_a_model_or_an_error),
        TEST(running_out_of_memory_is_clean),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
