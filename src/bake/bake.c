/* Baking into a folder: the checks before, and the publishing after. */
#include <wold/bake.h>

#include <stdio.h>
#include <string.h>

#include "bake/cache.h"
#include "bake/octree.h"
#include "bake/world_bake.h"
#include "core/context.h"
#include "core/error.h"
#include "core/files.h"
#include "core/maths.h"
#include "core/staging.h"

static const wold_bake_desc defaults = {.depth = 4, .resolution = 33};

void wold_bake_desc_init(wold_bake_desc *desc, size_t size)
{
    wold_desc_init(desc, size, &defaults, sizeof defaults);
}

void wold_bake_summary_init(wold_bake_summary *summary, size_t size)
{
    const wold_bake_summary nothing = {0};
    wold_desc_init(summary, size, &nothing, sizeof nothing);
}

/* One call of wold_bake_world, or of wold_bake_layers when world is NULL. */
typedef struct bake {
    wold_context *ctx;
    const wold_world *world;
    double extent;
    wold_bake_desc desc;
    wold_bake_summary summary;
    wold_staging *staging;
    wold_cache cache;
    wold_output output;
} bake;

static wold_status check(const bake *b, wold_error *err)
{
    const wold_bake_desc *desc = &b->desc;
    if (!desc->output || !*desc->output)
        return wold_fail(err, WOLD_INVALID, "a bake needs an output folder");
    if (!(b->extent >= WOLD_MIN_EXTENT && b->extent <= WOLD_MAX_EXTENT))
        return wold_fail(err, WOLD_INVALID, "an extent of %g is not from %.0f to %.0f m", b->extent,
                         WOLD_MIN_EXTENT, WOLD_MAX_EXTENT);
    if (desc->depth > WOLD_MAX_DEPTH)
        return wold_fail(err, WOLD_TOO_LARGE, "a depth of %u is over the limit of %d", desc->depth,
                         WOLD_MAX_DEPTH);
    if ((unsigned)desc->compression > WOLD_COMPRESS_NONE)
        return wold_fail(err, WOLD_INVALID, "the compression is unknown");
    if (desc->layer_count > WOLD_MAX_OWN_LAYERS)
        return wold_fail(err, WOLD_TOO_LARGE, "%zu layers are over the limit of %d",
                         desc->layer_count, WOLD_MAX_OWN_LAYERS);
    for (size_t i = 0; i < desc->layer_count; i++)
        if (!desc->layers || !desc->layers[i])
            return wold_fail(err, WOLD_INVALID, "layer %zu is NULL", i);
    return b->world ? wold_world_bake_check(b->world, desc, err) : WOLD_OK;
}
_Static_assert(WOLD_MAX_OWN_LAYERS + WOLD_WORLD_LAYERS <= WOLD_MAX_LAYERS, "a bit for each layer");

/* A world whose ground alone cannot fit is refused before it fills the disk. */
static wold_status check_room(const bake *b, wold_error *err)
{
    if (!b->world || b->desc.ground == WOLD_FIELD)
        return WOLD_OK;
    const double vertices = (double)b->desc.resolution * b->desc.resolution;
    const double per_tile =
        wold_max(4096, vertices * (b->desc.compression == WOLD_COMPRESS_NONE ? 44 : 6));
    const double least = per_tile * ldexp(4.0 / 3, 2 * (int)b->desc.depth),
                 room = (double)wold_staging_room(b->staging);
    if (least <= room)
        return WOLD_OK;
    wold_fail(err, WOLD_IO,
              "the ground's tiles need %.0f MB or more, and the disk has %.0f MB free; bake less "
              "depth or resolution",
              least / 1e6, room / 1e6);
    return wold_error_in_file(WOLD_IO, err, b->desc.output, 0);
}

/* "ashdown-forest" gives "Ashdown Forest". */
static wold_status name_after_folder(const char *folder, wold_path *name, wold_error *err)
{
    wold_path whole;
    WOLD_TRY(wold_path_absolute(&whole, folder, err));
    WOLD_TRY(wold_path_join(name, NULL, wold_path_name(whole.text), err));
    for (char *c = name->text; *c; c++) {
        if (*c == '-' || *c == '_')
            *c = ' ';
        else if (*c >= 'a' && *c <= 'z' && (c == name->text || c[-1] == ' '))
            *c = (char)(*c - 'a' + 'A');
    }
    return WOLD_OK;
}

static wold_status state_facts(bake *b, wold_error *err)
{
    wold_path folder_name;
    const char *name = b->desc.name ? b->desc.name
                       : b->world   ? wold_world_describe(b->world)->name
                                    : NULL;
    if (!name || !*name) {
        WOLD_TRY(name_after_folder(b->desc.output, &folder_name, err));
        name = folder_name.text;
    }
    WOLD_TRY(wold_output_text_fact(&b->output, "name", name, err));
    WOLD_TRY(wold_output_text_fact(&b->output, "tileset", "tileset.json", err));
    WOLD_TRY(wold_output_number_fact(&b->output, "extent", b->extent, err));
    if (b->desc.date)
        WOLD_TRY(wold_output_text_fact(&b->output, "baked", b->desc.date, err));
    char maker[64];
    snprintf(maker, sizeof maker, "\"Wold %s\"", wold_version());
    return wold_output_set_extra(&b->output, "bakedBy", maker, err);
}

static wold_status run(bake *b, wold_error *err)
{
    WOLD_TRY(check(b, err));
    WOLD_TRY(wold_staging_open(b->ctx, b->desc.output, &b->staging, err));
    WOLD_TRY(check_room(b, err));
    WOLD_TRY(wold_cache_open(&b->cache, b->ctx, b->staging, b->desc.clean != 0, err));
    WOLD_TRY(wold_output_open(&b->output, b->ctx, NULL, NULL, err));
    b->output.cache = &b->cache;
    WOLD_TRY(state_facts(b, err));
    const wold_bake_job job = {b->extent, b->desc.depth, b->desc.layers, b->desc.layer_count,
                               b->desc.compression != WOLD_COMPRESS_NONE};
    WOLD_TRY(b->world ? wold_world_bake_into(b->world, &b->desc, job, &b->output, &b->summary, err)
                      : wold_baker_run(&job, &b->output, &b->summary, err));
    WOLD_TRY(wold_check_cancel(b->ctx, err));
    wold_progress(b->ctx, "publish", 0, 1);
    WOLD_TRY(wold_cache_save(&b->cache, err));
    return wold_staging_publish(b->staging, err);
}

static wold_status bake_into_folder(bake *b, const wold_bake_desc *desc, wold_bake_summary *summary,
                                    wold_error *err)
{
    b->desc = defaults;
    b->output.arena.ctx = b->ctx;
    WOLD_TRY(wold_desc_read(&b->desc, sizeof b->desc, desc, err));
    if (summary)
        WOLD_TRY(wold_desc_read(&(wold_bake_summary){0}, sizeof *summary, summary, err));
    const wold_status status = run(b, err);
    wold_output_close(&b->output);
    wold_cache_close(&b->cache);
    wold_staging_close(b->staging);
    if (summary && status == WOLD_OK)
        wold_desc_init(summary, summary->struct_size, &b->summary, sizeof b->summary);
    return status;
}

wold_status wold_bake_world(wold_context *ctx, const wold_world *world, const wold_bake_desc *desc,
                            wold_bake_summary *summary, wold_error *err)
{
    return bake_into_folder(&(bake){ctx, world, wold_world_describe(world)->extent}, desc, summary,
                            err);
}

wold_status wold_bake_layers(wold_context *ctx, double extent, const wold_bake_desc *desc,
                             wold_bake_summary *summary, wold_error *err)
{
    return bake_into_folder(&(bake){ctx, NULL, extent}, desc, summary, err);
}
