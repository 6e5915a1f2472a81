#include "format/vox.h"

#include <stdio.h>
#include <string.h>

#define VERSION 150
#define MAIN_CHILDREN 20 /* where they start */
#define NUMBERS(out, ...)                                                                          \
    wold_buffer_add(out, (const int32_t[]){__VA_ARGS__}, sizeof((const int32_t[]){__VA_ARGS__}))

/* Returns where the chunk's content starts. */
static size_t open_chunk(wold_buffer *out, const char *id)
{
    wold_buffer_add(out, id, 4);
    NUMBERS(out, 0, 0);
    return out->size;
}

/* Writes the size of all that follows start, so many bytes before it. */
static void write_size(wold_buffer *out, size_t start, size_t before)
{
    const uint32_t size = (uint32_t)(out->size - start);
    if (!out->failed)
        memcpy(out->bytes + start - before, &size, sizeof size);
}

static void close_chunk(wold_buffer *out, size_t start)
{
    write_size(out, start, 8);
}

/* Keys and values in turn. */
static void add_dictionary(wold_buffer *out, const char *const *words, int32_t pairs)
{
    NUMBERS(out, pairs);
    for (int32_t i = 0; i < 2 * pairs; i++) {
        NUMBERS(out, (int32_t)strlen(words[i]));
        wold_buffer_add_text(out, words[i]);
    }
}

/* A node that moves the next one. */
static void add_transform(wold_buffer *out, int32_t node, const char *translation)
{
    const size_t start = open_chunk(out, "nTRN");
    NUMBERS(out, node, 0, node + 1, -1, node ? 0 : -1, 1);
    add_dictionary(out, (const char *[]){"_t", translation}, 1);
    close_chunk(out, start);
}

void wold_vox_add(wold_vox_file *file, const int32_t size[3], const int32_t corner[3],
                  const wold_buffer *voxels)
{
    wold_buffer *out = file->out;
    if (!file->models) {
        file->scene.ctx = out->ctx;
        wold_buffer_add_text(out, "VOX ");
        NUMBERS(out, VERSION);
        open_chunk(out, "MAIN");
    }
    size_t start = open_chunk(out, "SIZE");
    NUMBERS(out, size[0], size[1], size[2]);
    close_chunk(out, start);
    start = open_chunk(out, "XYZI");
    NUMBERS(out, (int32_t)(voxels->size / 4));
    wold_buffer_add(out, voxels->bytes, voxels->size);
    close_chunk(out, start);

    /* A model is placed by its middle, rounded down. */
    char middle[48];
    snprintf(middle, sizeof middle, "%d %d %d", corner[0] + size[0] / 2, corner[1] + size[1] / 2,
             corner[2] + size[2] / 2);
    const int32_t node = 2 + 2 * file->models;
    add_transform(&file->scene, node, middle);
    start = open_chunk(&file->scene, "nSHP");
    NUMBERS(&file->scene, node + 1, 0, 1, file->models, 0);
    close_chunk(&file->scene, start);
    file->models++;
}

wold_status wold_vox_end(wold_vox_file *file, const uint8_t (*rgba)[4], wold_error *err)
{
    wold_buffer *out = file->out;
    add_transform(out, 0, "0 0 0");
    size_t start = open_chunk(out, "nGRP");
    NUMBERS(out, 1, 0, file->models);
    for (int32_t i = 0; i < file->models; i++)
        NUMBERS(out, 2 + 2 * i);
    close_chunk(out, start);
    out->failed |= file->scene.failed;
    wold_buffer_add(out, wold_buffer_text(&file->scene), file->scene.size);
    wold_buffer_free(&file->scene);

    start = open_chunk(out, "RGBA");
    for (int slot = 1; slot <= 256; slot++)
        wold_buffer_add(out, rgba[slot % 256], 4);
    close_chunk(out, start);
    for (int32_t slot = 1; slot < 256; slot++) {
        if (rgba[slot][3] == 255)
            continue;
        const int percent = (255 - rgba[slot][3]) * 100 / 255;
        char clear[16];
        snprintf(clear, sizeof clear, "%d.%02d", percent / 100, percent % 100);
        start = open_chunk(out, "MATL");
        NUMBERS(out, slot);
        add_dictionary(out, (const char *[]){"_type", "_glass", "_trans", clear, "_alpha", clear},
                       3);
        close_chunk(out, start);
    }
    write_size(out, MAIN_CHILDREN, 4);
    return wold_buffer_status(out, err);
}
