#include "export/gather.h"

#include <stdlib.h>
#include <string.h>

#include "bake/tile.h"
#include "core/error.h"
#include "core/files.h"
#include "core/random.h"
#include "format/glb_read.h"

/* Metres from a road: where a tree's chance of being kept has halved, and where it stops falling.
 */
#define ROADSIDE 12.0
#define FAR_FROM_ROAD 120.0

enum {
    BATCH = 256
};

static wold_status take_file(void *user, const char *name, const void *bytes, size_t size,
                             wold_error *err)
{
    wold_catch *caught = user;
    if (!wold_path_ends_with(name, ".png") && !wold_path_ends_with(name, ".jpg"))
        return WOLD_OK;
    wold_lock_take(caught->lock);
    wold_caught_file file = {wold_arena_text(&caught->arena, name), .size = size};
    file.bytes = wold_arena_copy(&caught->arena, bytes, size);
    WOLD_PUSH(caught->arena.ctx, &caught->images, file);
    const bool failed = caught->arena.failed || caught->images.failed;
    wold_lock_release(caught->lock);
    return failed ? wold_no_memory(err) : WOLD_OK;
}

static wold_status add_model(wold_context *ctx, wold_model *into, const wold_model *model,
                             const wold_affine *frame, wold_error *err)
{
    for (size_t i = 0; i < wold_model_part_count(model); i++) {
        const wold_part part = wold_model_part(model, i);
        WOLD_TRY(wold_model_add_moved(ctx, into, &part, frame, err));
    }
    return WOLD_OK;
}

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static int by_rank(const void *first, const void *second)
{
    const wold_caught_tree *a = first, *b = second;
    int order = COMPARE(a->rank, b->rank);
    for (int axis = 0; axis < 3 && !order; axis++)
        order = COMPARE(a->instance.position[axis], b->instance.position[axis]);
    return order ? order : strcmp(a->kind, b->kind);
}

static int by_cell(const void *first, const void *second)
{
    const wold_cell *a = &((const wold_caught_tile *)first)->cell;
    const wold_cell *b = &((const wold_caught_tile *)second)->cell;
    const uint32_t keys[2][4] = {{a->level, a->z, a->x, a->y}, {b->level, b->z, b->x, b->y}};
    int order = 0;
    for (int i = 0; i < 4 && !order; i++)
        order = COMPARE(keys[0][i], keys[1][i]);
    return order;
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const wold_caught_kind *)a)->name, ((const wold_caught_kind *)b)->name);
}

static void keep_best_trees(wold_catch *caught)
{
    if (caught->trees.count)
        qsort(caught->trees.items, caught->trees.count, sizeof *caught->trees.items, by_rank);
    if (caught->trees.count > caught->max_trees)
        caught->trees.count = caught->max_trees;
}

/* The bake's own model is gone when the bake ends, so each kind is copied once. Needs the lock. */
static wold_status find_kind(wold_catch *caught, const wold_placing *placing, const char **name,
                             wold_error *err)
{
    wold_context *ctx = caught->arena.ctx;
    for (size_t i = 0; i < caught->kinds.count; i++)
        if (!strcmp(*name = caught->kinds.items[i].name, placing->name))
            return WOLD_OK;
    wold_caught_kind kind = { *name = wold_arena_text(&caught->arena, placing->name)};
    if (!kind.name || !WOLD_RESERVE(ctx, &caught->kinds, 1))
        return wold_no_memory(err);
    WOLD_TRY(wold_model_create(ctx, &kind.model, err));
    caught->kinds.items[caught->kinds.count++] = kind;
    const wold_affine identity = wold_affine_identity();
    return add_model(ctx, kind.model, placing->model, &identity, err);
}

static void rank_trees(const wold_world *world, const wold_instance *trees, size_t count,
                       double *ranks)
{
    double x[BATCH], z[BATCH];
    float distance[BATCH];
    for (size_t i = 0; i < count; i++) {
        x[i] = trees[i].position[0];
        z[i] = trees[i].position[2];
    }
    const bool near = wold_world_road_distance(world, &(wold_samples){count, x, z}, FAR_FROM_ROAD,
                                               distance, NULL);
    for (size_t i = 0; i < count; i++) {
        const double away = (near ? wold_max(distance[i], 0) : FAR_FROM_ROAD) / ROADSIDE;
        ranks[i] = wold_unit(wold_hash_cell(1, llround(x[i] * 64), llround(z[i] * 64))) *
                   (1 + away * away * away);
    }
}

static wold_status take_trees(wold_catch *caught, const wold_placing *placing, wold_error *err)
{
    for (size_t first = 0; first < placing->count; first += BATCH) {
        const size_t count = placing->count - first < BATCH ? placing->count - first : BATCH;
        double ranks[BATCH];
        const char *kind;
        rank_trees(caught->world, placing->instances + first, count, ranks);
        wold_lock_take(caught->lock);
        wold_status status = find_kind(caught, placing, &kind, err);
        for (size_t i = 0; i < count && status == WOLD_OK; i++)
            if (ranks[i] <= caught->worst_rank)
                WOLD_PUSH(caught->arena.ctx, &caught->trees,
                          (wold_caught_tree){ranks[i], kind, placing->instances[first + i]});
        if (caught->trees.count > 2 * caught->max_trees) {
            keep_best_trees(caught);
            caught->worst_rank = caught->trees.items[caught->max_trees - 1].rank;
        }
        caught->trees_seen += count;
        status = caught->trees.failed ? wold_no_memory(err) : status;
        wold_lock_release(caught->lock);
        WOLD_TRY(status);
    }
    return WOLD_OK;
}

static wold_status copy_tile(wold_catch *caught, const wold_tile *tile, wold_model *model,
                             wold_error *err)
{
    wold_context *ctx = caught->world->ctx;
    const wold_affine identity = wold_affine_identity();
    WOLD_TRY(add_model(ctx, model, tile->model, &identity, err));
    for (size_t p = 0; p < tile->placings.count; p++) {
        const wold_placing *placing = &tile->placings.items[p];
        if (!strncmp(placing->name, "tree", 4)) {
            WOLD_TRY(take_trees(caught, placing, err));
            continue;
        }
        for (const wold_instance *at = placing->instances; at < placing->instances + placing->count;
             at++) {
            const double *to = at->position, *from = tile->origin, size = at->scale;
            const wold_affine frame = wold_affine_from_parts(
                (double[]){to[0] - from[0], to[1] - from[1], to[2] - from[2]},
                (double[]){0, wold_sin(at->yaw / 2.0), 0, wold_cos(at->yaw / 2.0)},
                (double[]){size, size, size});
            WOLD_TRY(add_model(ctx, model, placing->model, &frame, err));
        }
    }
    return WOLD_OK;
}

/* Takes the model, even on failure. */
static wold_status keep_tile(wold_catch *caught, wold_caught_tile tile, wold_error *err)
{
    wold_lock_take(caught->lock);
    for (size_t i = 0; i < wold_model_part_count(tile.model); i++)
        caught->triangles += wold_model_part(tile.model, i).index_count / 3;
    const bool too_many = caught->triangles > WOLD_MAX_EXPORTED_TRIANGLES;
    const bool kept = WOLD_RESERVE(caught->arena.ctx, &caught->tiles, 1);
    if (kept)
        caught->tiles.items[caught->tiles.count++] = tile;
    wold_lock_release(caught->lock);
    if (!kept) {
        wold_model_destroy(tile.model);
        return wold_no_memory(err);
    }
    return too_many ? wold_too_many_triangles(err) : WOLD_OK;
}

wold_status wold_too_many_triangles(wold_error *err)
{
    return wold_fail(err, WOLD_TOO_LARGE,
                     "the scene would have over %d million triangles; lower --depth or "
                     "--resolution, or export a heightmap",
                     WOLD_MAX_EXPORTED_TRIANGLES / 1000000);
}

static wold_status take_tile(void *user, const wold_tile *tile, wold_error *err)
{
    wold_catch *caught = user;
    if (!tile->leaf || !caught->with_tiles)
        return WOLD_OK;
    wold_caught_tile copy = {tile->place.cell, {tile->origin[0], tile->origin[1], tile->origin[2]}};
    WOLD_TRY(wold_model_create(caught->world->ctx, &copy.model, err));
    const wold_status status = copy_tile(caught, tile, copy.model, err);
    if (status == WOLD_OK)
        return keep_tile(caught, copy, err);
    wold_model_destroy(copy.model);
    return status;
}

wold_status wold_catch_bake(wold_catch *caught, const wold_bake_desc *desc, wold_error *err)
{
    wold_context *ctx = caught->arena.ctx = caught->world->ctx;
    caught->worst_rank = INFINITY;
    WOLD_TRY(wold_world_bake_check(caught->world, desc, err));
    WOLD_TRY(wold_lock_create(ctx, &caught->lock, err));
    wold_output output;
    wold_bake_summary summary;
    wold_bake_summary_init(&summary, sizeof summary);
    wold_status status = wold_output_open(&output, ctx, take_file, caught, err);
    if (status == WOLD_OK)
        status = wold_world_bake_into(caught->world, desc,
                                      (wold_bake_job){.take_tile = take_tile, .user = caught},
                                      &output, &summary, err);
    wold_output_close(&output);
    WOLD_TRY(status);
    keep_best_trees(caught);
    if (caught->tiles.count)
        qsort(caught->tiles.items, caught->tiles.count, sizeof *caught->tiles.items, by_cell);
    if (caught->kinds.count)
        qsort(caught->kinds.items, caught->kinds.count, sizeof *caught->kinds.items, by_name);
    return WOLD_OK;
}

const wold_caught_file *wold_catch_image(const wold_catch *caught, const char *name)
{
    for (size_t i = 0; i < caught->images.count; i++)
        if (!strcmp(caught->images.items[i].name, name))
            return &caught->images.items[i];
    return NULL;
}

void wold_catch_free(wold_catch *caught)
{
    wold_context *ctx = caught->world->ctx;
    for (size_t i = 0; i < caught->tiles.count; i++)
        wold_model_destroy(caught->tiles.items[i].model);
    for (size_t i = 0; i < caught->kinds.count; i++)
        wold_model_destroy(caught->kinds.items[i].model);
    WOLD_VEC_FREE(ctx, &caught->images);
    WOLD_VEC_FREE(ctx, &caught->tiles);
    WOLD_VEC_FREE(ctx, &caught->kinds);
    WOLD_VEC_FREE(ctx, &caught->trees);
    wold_arena_free(&caught->arena);
    wold_lock_destroy(ctx, caught->lock);
}
