/* Tiles are built depth first. A tile's ground stays in memory while the tiles below it are built,
 * so every leaf can be measured against all its ancestors, in memory that depends on the depth and
 * the thread count alone. */
#include "bake/baker.h"

#include <stdio.h>

#include "bake/tile.h"
#include "core/context.h"
#include "core/error.h"
#include "core/jobs.h"
#include "core/maths.h"
#include "mesh/ground.h"

/* A parent's error is at least this much above its children's, in metres. */
#define ERROR_STEP 0.01

typedef struct baker {
    const wold_bake_job *job;
    wold_output *output;
    wold_tree tree;
    wold_tileset_tile *tiles; /* one for each node */
    atomic_size_t done;
    atomic_uint_fast64_t written, triangles, instances;
} baker;

/* For each level above, how far that ancestor's ground lies from the leaves' at worst. */
typedef struct gaps {
    double at_level[WOLD_MAX_LEVELS];
} gaps;

/* A built tile whose children are being built. */
typedef struct family {
    baker *baker;
    const struct family *elders;
    const wold_node *node;
    const wold_patch *ground; /* or NULL */
    gaps of_child[8];
} family;

static wold_status bake_node(baker *b, size_t index, const family *elders, gaps *found,
                             wold_error *err);

static wold_status bake_child(void *work, size_t child, wold_error *err)
{
    family *f = work;
    return bake_node(f->baker, f->node->first_child + child, f, &f->of_child[child], err);
}

static void count_leaf(baker *b, const wold_tile *tile)
{
    for (size_t i = 0; i < wold_model_part_count(tile->model); i++)
        b->triangles += wold_model_part(tile->model, i).index_count / 3;
    for (size_t i = 0; i < tile->placings.count; i++)
        b->instances += tile->placings.items[i].count;
}

static wold_status write_content(baker *b, const wold_tile *tile, wold_tileset_tile *entry,
                                 wold_error *err)
{
    entry->box = wold_tile_bounds(tile, b->job->compress);
    entry->has_content = !wold_box_is_empty(&entry->box);
    if (!entry->has_content)
        return WOLD_OK;
    b->written++;
    if (tile->leaf)
        count_leaf(b, tile);
    if (b->job->take_tile)
        return b->job->take_tile(b->job->user, tile, err);
    char name[sizeof entry->name + 8];
    snprintf(name, sizeof name, "%s.glb", entry->name);
    wold_buffer glb = {b->tree.ctx};
    wold_status status = wold_tile_encode(tile, b->job->compress, &glb, err);
    if (status == WOLD_OK)
        status = wold_output_write(b->output, name, glb.bytes, glb.size, err);
    wold_buffer_free(&glb);
    return status;
}

/* Grows a tile's box and error to cover its finished children. */
static void gather_children(const family *f, const wold_tile *tile, wold_tileset_tile *entry,
                            gaps *found)
{
    const uint32_t level = f->node->cell.level;
    for (uint32_t i = 0; i < f->node->child_count; i++) {
        const wold_tileset_tile *child = &f->baker->tiles[f->node->first_child + i];
        for (uint32_t above = 0; above < level; above++)
            found->at_level[above] =
                wold_max(found->at_level[above], f->of_child[i].at_level[above]);
        if (wold_box_is_empty(&child->box))
            continue;
        wold_box_merge(&entry->box, &child->box);
        /* The step also covers what rounding the vertices and this figure could lose. */
        const double own = wold_max(tile->error, f->of_child[i].at_level[level]);
        entry->error = wold_max(entry->error, wold_max(own, child->error) + ERROR_STEP);
    }
}

static wold_status finish_node(baker *b, size_t index, wold_tile *tile, const family *elders,
                               gaps *found, wold_error *err)
{
    wold_tileset_tile *entry = &b->tiles[index];
    WOLD_TRY(write_content(b, tile, entry, err));
    wold_tile_drop_content(tile);
    family f = {b, elders, &b->tree.nodes.items[index], wold_tile_ground(tile)};
    for (const family *elder = elders; tile->leaf && f.ground && elder; elder = elder->elders)
        if (elder->ground)
            found->at_level[elder->node->cell.level] = wold_ground_gap(f.ground, elder->ground);
    WOLD_TRY(wold_parallel_for(b->tree.ctx, f.node->child_count, bake_child, &f, err));
    gather_children(&f, tile, entry, found);
    return WOLD_OK;
}

static wold_status bake_node(baker *b, size_t index, const family *elders, gaps *found,
                             wold_error *err)
{
    const wold_node *node = &b->tree.nodes.items[index];
    const wold_cell cell = node->cell;
    wold_tileset_tile *entry = &b->tiles[index];
    *entry = (wold_tileset_tile){.box = wold_box_empty(),
                                 .first_child = node->first_child,
                                 .child_count = node->child_count};
    snprintf(entry->name, sizeof entry->name, cell.y ? "t_%u_%u_%u_%u" : "t_%u_%u_%u", cell.level,
             cell.x, cell.z, cell.y);
    wold_progress(b->tree.ctx, "tiles", ++b->done, b->tree.nodes.count);
    if (!node->layers)
        return WOLD_OK;
    wold_tile tile;
    wold_status status = wold_tile_build(&b->tree, node, &tile, err);
    if (status == WOLD_OK)
        status = finish_node(b, index, &tile, elders, found, err);
    wold_tile_free(&tile);
    return status;
}

/* The layers' own files come first: each is one long task, which should start early. */
static wold_status write_part(void *work, size_t index, wold_error *err)
{
    baker *b = work;
    if (index == b->job->layer_count)
        return bake_node(b, 0, NULL, &(gaps){0}, err);
    const wold_layer_desc *layer = &b->job->layers[index]->desc;
    return layer->write_files ? layer->write_files(layer->state, b->output, err) : WOLD_OK;
}

static wold_status run(baker *b, wold_error *err)
{
    const wold_bake_job *job = b->job;
    wold_context *ctx = b->tree.ctx;
    for (size_t i = 0; i < job->layer_count; i++) {
        const wold_layer_desc *layer = &job->layers[i]->desc;
        if (!layer->prepare)
            continue;
        WOLD_TRY(wold_check_cancel(ctx, err));
        wold_progress(ctx, layer->name, 0, 1);
        WOLD_TRY(layer->prepare(layer->state, b->output, err));
    }
    wold_progress(ctx, "tiles", 0, 1);
    WOLD_TRY(wold_tree_plan(&b->tree, err));
    b->tiles = wold_alloc(ctx, b->tree.nodes.count, sizeof *b->tiles);
    if (!b->tiles)
        return wold_no_memory(err);
    WOLD_TRY(wold_parallel_for(ctx, job->layer_count + 1, write_part, b, err));

    wold_progress(ctx, "finish", 0, 1);
    for (size_t i = 0; i < job->layer_count; i++) {
        const wold_layer_desc *layer = &job->layers[i]->desc;
        if (layer->finish)
            WOLD_TRY(layer->finish(layer->state, b->output, err));
    }
    /* A tileset needs a root even when no tile has content. */
    if (wold_box_is_empty(&b->tiles->box))
        b->tiles->box = (wold_box){{-job->extent / 2, 0, -job->extent / 2},
                                   {job->extent / 2, 0, job->extent / 2}};
    return wold_output_finish(b->output, b->tiles, job->transform, err);
}

wold_status wold_baker_run(const wold_bake_job *job, wold_output *output,
                           wold_bake_summary *summary, wold_error *err)
{
    wold_context *ctx = output->arena.ctx;
    baker b = {job, output, {ctx, job->extent, job->depth, job->layers, job->layer_count}};
    const wold_status status = run(&b, err);
    if (status == WOLD_OK) {
        summary->tiles = b.written;
        summary->files = output->files;
        summary->bytes = output->bytes;
        summary->triangles = b.triangles;
        summary->instances = b.instances;
        for (size_t i = 0; i < b.tree.nodes.count; i++)
            if (b.tiles[i].has_content)
                summary->levels = b.tree.nodes.items[i].cell.level + 1;
    }
    wold_free(ctx, b.tiles);
    WOLD_VEC_FREE(ctx, &b.tree.nodes);
    return status;
}
