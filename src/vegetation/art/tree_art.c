#include "vegetation/art/tree_art.h"

#include "core/error.h"
#include "vegetation/art/textures.h"

enum {
    LEAVES_SIDE = 256,
    BARK_WIDTH = 64,
    BARK_HEIGHT = 128,
    /* A light tree's texture has its bough on the left and a strip of bark on the right. */
    BOUGH_WIDTH = 224,
    STRIP_LEFT = 232
};

static void measure(wold_tree_art *art)
{
    double reach = 0.01, heights = 0;
    const wold_shape *shapes[] = {&art->solid, &art->foliage};
    for (size_t s = 0; s < WOLD_COUNT(shapes); s++) {
        for (size_t i = 0; i < shapes[s]->vertices.count; i++) {
            const float *at = shapes[s]->vertices.items[i].position;
            reach = wold_max(reach, wold_hypot(at[0], at[2]));
            heights += shapes[s] == &art->foliage ? at[1] : 0;
        }
    }
    /* In 128ths, which are written exactly. */
    art->width = (float)(ceil(2 * reach * 128) / 128);
    art->crown_height = (float)(round(heights / (double)art->foliage.vertices.count * 128) / 128);
}

static wold_status make_built_in(wold_tree_kind kind, wold_tree_art *art, wold_error *err)
{
    art->bark = wold_canvas_make(&art->arena, BARK_WIDTH, BARK_HEIGHT);
    art->leaves = wold_canvas_make(&art->arena, LEAVES_SIDE, LEAVES_SIDE);
    if (art->arena.failed)
        return wold_no_memory(err);
    wold_paint_bark(kind, &art->bark);
    wold_paint_foliage(kind, false, &art->leaves);
    WOLD_TRY(wold_canvas_bleed(art->arena.ctx, &art->leaves, err));
    return wold_shape_tree(art->arena.ctx, kind, false, &art->solid, &art->foliage, err);
}

wold_status wold_tree_art_make(const wold_species *species, wold_tree_art *art, wold_error *err)
{
    WOLD_TRY(species->kind == WOLD_OWN_TREE ? wold_tree_art_read(species->file, art, err)
                                            : make_built_in(species->kind, art, err));
    measure(art);
    return WOLD_OK;
}

static void move_into_one_texture(wold_tree_art *art)
{
    wold_context *ctx = art->arena.ctx;
    wold_shape *all = &art->foliage;
    const uint32_t first = (uint32_t)all->vertices.count;
    for (size_t i = 0; i < first; i++)
        all->vertices.items[i].uv[0] *= (float)BOUGH_WIDTH / LEAVES_SIDE;
    for (size_t i = 0; i < art->solid.vertices.count; i++) {
        wold_vertex vertex = art->solid.vertices.items[i];
        /* Clear of the strip's edge, which blurs into the gap in the mipmaps. */
        vertex.uv[0] = (LEAVES_SIDE - 16 + 16 * vertex.uv[0]) / LEAVES_SIDE;
        WOLD_PUSH(ctx, &all->vertices, vertex);
    }
    for (size_t i = 0; i < art->solid.indices.count; i++)
        WOLD_PUSH(ctx, &all->indices, first + art->solid.indices.items[i]);
    wold_shape_free(ctx, &art->solid);
}

wold_status wold_tree_art_make_light(wold_tree_kind kind, const wold_canvas *bark,
                                     wold_tree_art *art, wold_error *err)
{
    wold_context *ctx = art->arena.ctx;
    const wold_canvas bough = wold_canvas_make(&art->arena, BOUGH_WIDTH, LEAVES_SIDE);
    art->leaves = wold_canvas_make(&art->arena, LEAVES_SIDE, LEAVES_SIDE);
    if (art->arena.failed)
        return wold_no_memory(err);
    wold_paint_foliage(kind, true, &bough);
    const wold_spot origin = {0, 0};
    wold_canvas_copy(&art->leaves, (wold_window){0, 0, BOUGH_WIDTH, LEAVES_SIDE}, &bough, origin,
                     (wold_spot){1, 1});
    WOLD_TRY(wold_canvas_bleed(ctx, &art->leaves, err));
    wold_canvas_copy(&art->leaves,
                     (wold_window){STRIP_LEFT, 0, LEAVES_SIDE - STRIP_LEFT, LEAVES_SIDE}, bark,
                     origin, (wold_spot){1.5F, 4});
    WOLD_TRY(wold_shape_tree(ctx, kind, true, &art->solid, &art->foliage, err));
    measure(art);
    move_into_one_texture(art);
    return wold_shape_failed(&art->foliage) ? wold_no_memory(err) : WOLD_OK;
}

void wold_tree_art_free(wold_tree_art *art)
{
    wold_shape_free(art->arena.ctx, &art->solid);
    wold_shape_free(art->arena.ctx, &art->foliage);
    wold_arena_free(&art->arena);
}
