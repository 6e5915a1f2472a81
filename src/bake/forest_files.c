/* The pictures that a forest writes beside the tiles. */
#include <stdio.h>

#include "bake/forest.h"
#include "bake/output.h"
#include "core/error.h"
#include "core/fingerprint.h"
#include "core/jobs.h"
#include "vegetation/art/textures.h"

enum {
    COVER_SIDE = 160
};

typedef struct writing {
    wold_forest *forest;
    wold_context *ctx;
    wold_output *output;
    bool table;
} writing;

wold_forest_file wold_forest_file_name(const char *name, const char *part)
{
    wold_forest_file file;
    snprintf(file.name, sizeof file.name, "trees/%s-%s", name, part);
    return file;
}

static wold_status write_canvas(const writing *w, const char *name, const char *part,
                                const wold_canvas *canvas, wold_error *err)
{
    const wold_image image = {(uint32_t)canvas->width, (uint32_t)canvas->height, 4, 8,
                              canvas->pixels};
    return wold_output_png(w->output, wold_forest_file_name(name, part).name, &image, err);
}

/* The names that write_species writes. */
bool wold_forest_reuse_species(const wold_scene *scene, const wold_baked_species *species,
                               wold_output *output)
{
    static const char *const of_table[] = {"foliage.png", "bark.png", "impostor.png", "crown.png",
                                           "mesh.npz"};
    static const char *const of_tiles[] = {"foliage.png", "cards.png", "bark.png"};
    const bool in_tiles = scene->forest_in_tiles;
    const size_t count =
        in_tiles ? 2 + (species->plan->kind == WOLD_OWN_TREE) : WOLD_COUNT(of_table);
    wold_forest_file files[WOLD_COUNT(of_table)];
    const char *names[WOLD_COUNT(of_table)];
    for (size_t i = 0; i < count; i++) {
        files[i] = wold_forest_file_name(species->plan->name, in_tiles ? of_tiles[i] : of_table[i]);
        names[i] = files[i].name;
    }
    return wold_output_reuse(output, names, count, wold_print_number(species->print, in_tiles));
}

static wold_status write_species(const writing *w, wold_baked_species *species, wold_error *err)
{
    wold_tree_art *art = &species->art;
    const char *name = species->plan->name;
    const bool in_tiles = w->forest->scene->forest_in_tiles;
    if (species->files_kept)
        return WOLD_OK;
    WOLD_TRY(wold_tree_art_draw_impostors(art, err));
    if (in_tiles && species->plan->kind != WOLD_OWN_TREE) {
        WOLD_TRY(write_canvas(w, name, "foliage.png", &species->light.leaves, err));
    } else {
        WOLD_TRY(write_canvas(w, name, "foliage.png", &art->leaves, err));
        WOLD_TRY(write_canvas(w, name, "bark.png", &art->bark, err));
    }
    if (in_tiles) {
        wold_canvas cards;
        WOLD_TRY(wold_forest_card_texture(art, &cards, err));
        return write_canvas(w, name, "cards.png", &cards, err);
    }
    WOLD_TRY(write_canvas(w, name, "impostor.png", &art->side, err));
    WOLD_TRY(write_canvas(w, name, "crown.png", &art->crown, err));
    return wold_forest_write_mesh(w->ctx, species, w->output, err);
}

static wold_status write_cover(const writing *w, const wold_cover *cover, wold_arena *arena,
                               wold_error *err)
{
    const wold_forest_file file = wold_forest_file_name(cover->name, "cover.png");
    if (wold_output_reuse(w->output, &(const char *){file.name}, 1, WOLD_PRINT_START))
        return WOLD_OK;
    const wold_canvas card = wold_canvas_make(arena, COVER_SIDE, COVER_SIDE);
    if (!card.pixels)
        return wold_no_memory(err);
    cover->paint(&card);
    WOLD_TRY(wold_canvas_bleed(w->ctx, &card, err));
    return write_canvas(w, cover->name, "cover.png", &card, err);
}

static wold_status write_canopy(const writing *w, wold_arena *arena, wold_error *err)
{
    const wold_patch *light = &w->forest->scene->light;
    const size_t count = (size_t)light->grid.columns * light->grid.rows;
    const float *values = light->values;
    uint8_t *grey = wold_arena_alloc(arena, count, 1);
    if (!grey)
        return wold_no_memory(err);
    for (size_t i = 0; i < count; i++)
        grey[i] = (uint8_t)(int32_t)(255 * values[i] + 0.5F);
    return wold_output_png(w->output, "canopy.png",
                           &(wold_image){light->grid.columns, light->grid.rows, 1, 8, grey}, err);
}

/* The longest jobs come first. */
static wold_status write_piece(void *work, size_t index, wold_error *err)
{
    const writing *w = work;
    const size_t species_count = w->forest->species_count;
    if (index == 0)
        return w->table ? wold_forest_write_table(w->forest, w->output, err) : WOLD_OK;
    if (index >= 2 && index - 2 < species_count)
        return write_species(w, &w->forest->species[index - 2], err);
    wold_arena arena = {w->ctx};
    const wold_status status =
        index == 1 ? write_canopy(w, &arena, err)
                   : write_cover(w, &wold_covers[index - 2 - species_count], &arena, err);
    wold_arena_free(&arena);
    return status;
}

wold_status wold_forest_write_files(wold_forest *forest, bool table, wold_output *output,
                                    wold_error *err)
{
    writing w = {forest, forest->scene->ctx, output, table};
    return wold_parallel_for(w.ctx, 2 + forest->species_count + WOLD_COVER_COUNT, write_piece, &w,
                             err);
}
