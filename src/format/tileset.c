#include "format/tileset.h"

#include <stdio.h>

#include "core/error.h"
#include "core/maths.h"
#include "format/json.h"

enum {
    /* A tree of up to this many tiles is one file. */
    SINGLE_FILE_TILES = 8192,
    /* A larger one is cut every few levels, where what hangs below is worth a request. */
    LEVELS_PER_FILE = 4,
    SMALLEST_EXTERNAL = 64
};

typedef struct writer {
    wold_context *ctx;
    const wold_tileset *tileset;
    bool split;
} writer;

static wold_status write_file(const writer *w, const wold_tileset_tile *root, const char *name,
                              wold_error *err);

static size_t subtree_size(const wold_tileset *tileset, const wold_tileset_tile *tile)
{
    size_t size = !wold_box_is_empty(&tile->box);
    for (uint32_t i = 0; i < tile->child_count; i++)
        size += subtree_size(tileset, &tileset->tiles[tile->first_child + i]);
    return size;
}

/* Volumes are Z up. The half sizes gain what rounding the figures could lose. */
static void add_volume(wold_buffer *out, const wold_tileset_tile *tile)
{
    double centre[3], half[3];
    for (int axis = 0; axis < 3; axis++) {
        centre[axis] = (tile->box.min[axis] + tile->box.max[axis]) / 2;
        half[axis] = (tile->box.max[axis] - tile->box.min[axis]) / 2 + 0.002;
    }
    const double box[12] = {centre[0], -centre[2], centre[1], half[0], 0, 0,
                            0,         half[2],    0,         0,       0, half[1]};
    wold_buffer_add_text(out, "\"boundingVolume\":{\"box\":");
    wold_json_write_numbers(out, box, 12, 3);
    wold_buffer_add_text(out, "},\"geometricError\":");
    wold_buffer_add_fixed(out, tile->error, 3);
}

/* The members of a tile that lies `level` levels below its file's root. */
static wold_status add_tile(const writer *w, const wold_tileset_tile *tile, int level,
                            wold_buffer *out, wold_error *err)
{
    add_volume(out, tile);
    if (w->split && level >= LEVELS_PER_FILE &&
        subtree_size(w->tileset, tile) >= SMALLEST_EXTERNAL) {
        char name[sizeof tile->name + 8];
        snprintf(name, sizeof name, "%s.json", tile->name);
        wold_buffer_printf(out, ",\"content\":{\"uri\":\"%s\"}", name);
        return write_file(w, tile, name, err);
    }
    if (tile->has_content)
        wold_buffer_printf(out, ",\"content\":{\"uri\":\"%s.glb\"}", tile->name);
    bool any = false;
    for (uint32_t i = 0; i < tile->child_count; i++) {
        const wold_tileset_tile *child = &w->tileset->tiles[tile->first_child + i];
        if (wold_box_is_empty(&child->box))
            continue;
        wold_buffer_add_text(out, any ? ",\n{" : ",\"children\":[\n{");
        any = true;
        WOLD_TRY(add_tile(w, child, level + 1, out, err));
        wold_buffer_add_text(out, "}");
    }
    wold_buffer_add_text(out, any ? "]" : "");
    return WOLD_OK;
}

static wold_status add_document(const writer *w, const wold_tileset_tile *root, wold_buffer *out,
                                wold_error *err)
{
    const wold_tileset *tileset = w->tileset;
    const bool top = root == tileset->tiles;
    wold_buffer_printf(
        out, "{\"asset\":{\"version\":\"1.1\",\"generator\":\"Wold %s\",\"gltfUpAxis\":\"Y\"",
        wold_version());
    if (top && tileset->copyright) {
        wold_buffer_add_text(out, ",\"copyright\":");
        wold_json_write_text(out, tileset->copyright);
    }
    /* The error of drawing nothing at all. */
    const double *low = root->box.min, *high = root->box.max;
    const double diagonal =
        wold_hypot(wold_hypot(high[0] - low[0], high[2] - low[2]), high[1] - low[1]);
    wold_buffer_add_text(out, "},\n\"geometricError\":");
    wold_buffer_add_fixed(out, top ? wold_max(diagonal, root->error) : root->error, 3);
    wold_buffer_add_text(out, ",\n\"root\":{\"refine\":\"REPLACE\",");
    for (int i = 0; top && tileset->transform && i < 16; i++) {
        wold_buffer_add_text(out, i ? "," : "\"transform\":[");
        wold_buffer_add_exact(out, tileset->transform[i]);
        wold_buffer_add_text(out, i == 15 ? "]," : "");
    }
    WOLD_TRY(add_tile(w, root, 0, out, err));
    wold_buffer_add_text(out, top ? "},\n\"extras\":" : "}");
    wold_buffer_add_text(out, top ? tileset->extras : "");
    wold_buffer_add_text(out, "}\n");
    return wold_buffer_status(out, err);
}

static wold_status write_file(const writer *w, const wold_tileset_tile *root, const char *name,
                              wold_error *err)
{
    wold_buffer out = {w->ctx};
    wold_status status = add_document(w, root, &out, err);
    if (status == WOLD_OK)
        status = w->tileset->write(w->tileset->user, name, out.bytes, out.size, err);
    wold_buffer_free(&out);
    return status;
}

wold_status wold_tileset_write(wold_context *ctx, const wold_tileset *tileset, wold_error *err)
{
    const writer w = {ctx, tileset, subtree_size(tileset, tileset->tiles) > SINGLE_FILE_TILES};
    return write_file(&w, tileset->tiles, "tileset.json", err);
}
