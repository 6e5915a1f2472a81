#include <wold/layers.h>

#include "bake/ground_colour.h"
#include "bake/openings.h"
#include "core/error.h"
#include "core/fingerprint.h"
#include "core/maths.h"
#include "mesh/water.h"

/* Tiles whose vertices are further apart than this, in metres, carry a picture. */
#define PICTURE_FROM_SPACING 12.0

enum {
    PICTURE_SIDE = 128
};

typedef struct heightfield {
    wold_context *ctx;
    wold_heightfield_desc desc;
    wold_ground_palette palette;
} heightfield;

static const wold_heightfield_desc defaults = {.resolution = 33, .water_level = -INFINITY};

void wold_heightfield_desc_init(wold_heightfield_desc *desc, size_t size)
{
    wold_desc_init(desc, size, &defaults, sizeof defaults);
}

/* The cell's window on its level's lattice, with `side` samples from edge to edge. */
static wold_grid cell_grid(const wold_place *place, size_t side)
{
    const int64_t cells = (int64_t)side - 1;
    return (wold_grid){-place->extent / 2,    -place->extent / 2,    place->width / (double)cells,
                       place->cell.x * cells, place->cell.z * cells, (uint32_t)side,
                       (uint32_t)side};
}

static void survey(void *state, const wold_place *place, wold_survey *answer)
{
    const wold_heightfield_desc *desc = &((const heightfield *)state)->desc;
    answer->occupied = true;
    answer->refine =
        desc->spacing_needed && place->cell.level >= place->depth &&
        cell_grid(place, desc->resolution).spacing > desc->spacing_needed(desc->user, place->rect);
}

static wold_ground sample_ground(const heightfield *field, wold_arena *arena, const wold_grid *grid)
{
    const wold_grid ringed = wold_grid_with_ring(grid);
    float *heights = wold_arena_alloc(arena, (size_t)ringed.columns * ringed.rows, sizeof(float));
    if (!heights)
        return (wold_ground){0};
    wold_height_sample_grid(field->desc.height, &ringed, heights);
    return wold_ground_make(arena, grid, heights);
}

/* The height of a line of samples at a position along it, counted in samples. */
static double along(const float *heights, size_t stride, size_t count, double position)
{
    const size_t i = (size_t)wold_min(position, (double)count - 2);
    return wold_lerp(heights[i * stride], heights[(i + 1) * stride], position - (double)i);
}

static bool runs_south(wold_side side)
{
    return side == WOLD_WEST || side == WOLD_EAST;
}

/* The samples along a tile's side of a neighbour `finer` levels below it (or above, if negative).
 */
static wold_grid their_edge(const wold_grid *own, wold_side side, int finer)
{
    const bool south = runs_south(side);
    const double ratio = ldexp(1, finer), cells = own->columns - 1.0;
    const double start = (double)(south ? own->first_row : own->first_column) * ratio;
    const double across = (double)(south ? own->first_column : own->first_row) +
                          (side == WOLD_EAST || side == WOLD_SOUTH ? cells : 0);
    const int64_t first = (int64_t)floor(start), line = (int64_t)(across * ratio);
    const uint32_t count = (uint32_t)((int64_t)ceil(start + cells * ratio) - first + 1);
    return (wold_grid){own->origin_x,        own->origin_z,        own->spacing / ratio,
                       south ? line : first, south ? first : line, south ? 1 : count,
                       south ? count : 1};
}

/* The levels that can be drawn beside each side of a tile, counted from its own. */
typedef struct levels_beside {
    int coarsest[4], finest[4]; /* none on the world's rim */
} levels_beside;

static levels_beside find_levels_beside(const wold_tile *tile)
{
    const wold_cell cell = wold_tile_place(tile)->cell;
    const uint32_t lines[4] = {cell.x, cell.x + 1, cell.z, cell.z + 1};
    uint32_t deepest[4];
    wold_tile_neighbours(tile, deepest);
    levels_beside levels;
    for (int side = 0; side < 4; side++) {
        /* A coarser level has an edge here only while this line's number stays whole. */
        levels.coarsest[side] = deepest[side] ? -__builtin_ctz(lines[side]) : 1;
        levels.finest[side] = (int)deepest[side] - (int)cell.level;
    }
    return levels;
}

/* How far a tile's edge stands above such a neighbour's, at worst. */
static double edge_above(const heightfield *field, wold_arena *arena, const wold_patch *own,
                         wold_side side, int finer)
{
    const wold_grid *grid = &own->grid, edge = their_edge(grid, side, finer);
    const bool south = runs_south(side);
    const size_t count = (size_t)edge.columns * edge.rows;
    const double ratio = ldexp(1, finer), cells = grid->columns - 1.0;
    const double start = south ? (double)grid->first_row * ratio - (double)edge.first_row
                               : (double)grid->first_column * ratio - (double)edge.first_column;
    float *theirs = wold_arena_alloc(arena, count, sizeof(float));
    if (!theirs)
        return 0;
    wold_height_sample_grid(field->desc.height, &edge, theirs);

    const float *ours = own->values + wold_side_sample(grid, side, 0);
    const double step = wold_min(1, 1 / ratio); /* of the finer of the two, in our cells */
    double above = 0;
    for (int64_t i = 0; (double)i * step <= cells; i++) {
        const double position = (double)i * step;
        above = wold_max(above, along(ours, south ? grid->columns : 1, grid->columns, position) -
                                    along(theirs, 1, count, start + position * ratio));
    }
    return above;
}

/* Each skirt is just deep enough to reach the ground of any tile that can be drawn beside it. */
static void add_skirts(const heightfield *field, wold_tile *tile, wold_arena *arena,
                       const wold_patch *own, wold_ground_mesh *mesh)
{
    const levels_beside levels = find_levels_beside(tile);
    for (wold_side side = WOLD_WEST; side <= WOLD_SOUTH; side++) {
        if (levels.coarsest[side] > levels.finest[side])
            continue;
        double depth = 0;
        for (int finer = levels.coarsest[side]; finer <= levels.finest[side]; finer++)
            depth = wold_max(depth, finer ? edge_above(field, arena, own, side, finer) : 0);
        /* The margin hides the pinholes that rounding leaves between equal edges too. */
        wold_ground_mesh_add_skirt(mesh, &own->grid, side, depth + 0.02 + 0.02 * own->grid.spacing);
    }
}

static uint64_t print_of_area(const wold_heightfield_desc *desc, const wold_grid *grid)
{
    if (desc->fingerprint)
        return desc->fingerprint(desc->user, wold_grid_rect(grid), grid->spacing);
    return desc->paint || desc->is_open
               ? WOLD_PRINT_UNKNOWN
               : wold_height_fingerprint(desc->height, wold_grid_rect(grid), grid->spacing);
}

static uint64_t fingerprint(void *state, const wold_tile *tile)
{
    const wold_heightfield_desc *desc = &((const heightfield *)state)->desc;
    const wold_grid grid = cell_grid(wold_tile_place(tile), desc->resolution),
                    ringed = wold_grid_with_ring(&grid);
    const levels_beside levels = find_levels_beside(tile);
    uint64_t print = wold_print_bytes(print_of_area(desc, &ringed), &levels, sizeof levels);
    /* A coarser neighbour's edge rests on samples beyond this tile. They are few, and a change far
     * from them should not count, so it is their heights that go in. */
    for (wold_side side = WOLD_WEST; side <= WOLD_SOUTH && print != WOLD_PRINT_UNKNOWN; side++)
        for (int finer = levels.coarsest[side]; finer < 0 && finer <= levels.finest[side];
             finer++) {
            const wold_grid edge = their_edge(&grid, side, finer);
            float heights[WOLD_MAX_RESOLUTION];
            wold_height_sample_grid(desc->height, &edge, heights);
            print = wold_print_bytes(print, heights,
                                     (size_t)edge.columns * edge.rows * sizeof *heights);
        }
    return wold_print_number(wold_print_number(print, desc->water_level), (double)desc->resolution);
}

static wold_status colour(const heightfield *field, const wold_tile *tile, wold_arena *arena,
                          const wold_ground *ground, wold_ground_mesh *mesh, wold_buffer *jpeg,
                          wold_error *err)
{
    if (ground->patch.grid.spacing <= PICTURE_FROM_SPACING ||
        field->desc.resolution >= PICTURE_SIDE) {
        wold_ground_tint(&field->palette, ground, mesh);
        return WOLD_OK;
    }
    const wold_grid pixels = cell_grid(wold_tile_place(tile), PICTURE_SIDE);
    const wold_ground finer = sample_ground(field, arena, &pixels);
    if (arena->failed)
        return wold_no_memory(err);
    return wold_ground_picture(&field->palette, &finer, &ground->patch.grid, mesh, jpeg, err);
}

static wold_status add_ground(const heightfield *field, wold_tile *tile, wold_arena *arena,
                              wold_buffer *jpeg, wold_error *err)
{
    const wold_grid grid = cell_grid(wold_tile_place(tile), field->desc.resolution);
    const wold_ground ground = sample_ground(field, arena, &grid);
    if (arena->failed)
        return wold_no_memory(err);
    wold_ground_mesh mesh = wold_ground_mesh_make(arena, &ground, wold_tile_origin(tile));
    if (arena->failed)
        return wold_no_memory(err);
    WOLD_TRY(colour(field, tile, arena, &ground, &mesh, jpeg, err));
    add_skirts(field, tile, arena, &ground.patch, &mesh);
    if (arena->failed)
        return wold_no_memory(err);

    wold_material material;
    wold_material_init(&material, sizeof material);
    material.name = "ground";
    material.specular = 0;
    material.texture_file = jpeg->size ? NULL : WOLD_GROUND_DETAIL_FILE;
    material.texture_bytes = jpeg->bytes;
    material.texture_size = jpeg->size;
    material.clamp_texture = jpeg->size > 0;
    WOLD_TRY(wold_add_opened_ground(&field->desc, tile, &grid, &mesh, &material, err));
    return wold_tile_set_ground(tile, &ground.patch, err);
}

static wold_status add_water(const heightfield *field, wold_tile *tile, wold_error *err)
{
    const double level = field->desc.water_level;
    wold_water_mesh mesh = {field->ctx, wold_tile_origin(tile)};
    wold_sheet sheet = {.ground = wold_tile_ground(tile), .stride = 1};
    while (wold_sheet_next(&sheet, wold_tile_place(tile)->rect)) {
        for (uint32_t j = 0; j < sheet.blocks[1]; j++)
            for (uint32_t i = 0; i < sheet.blocks[0]; i++)
                sheet.values[j][i] =
                    sheet.values[j][i] < level - WOLD_SHALLOWEST ? (float)level : NAN;
        wold_sheet_cover(&sheet, &mesh);
    }
    return wold_water_mesh_finish(&mesh, wold_tile_model(tile), err);
}

static wold_status build(void *state, wold_tile *tile, wold_error *err)
{
    const heightfield *field = state;
    wold_arena arena = {field->ctx};
    wold_buffer jpeg = {field->ctx};
    const wold_status status = add_ground(field, tile, &arena, &jpeg, err);
    wold_buffer_free(&jpeg);
    wold_arena_free(&arena);
    WOLD_TRY(status);
    return field->desc.water_level == -INFINITY ? WOLD_OK : add_water(field, tile, err);
}

static wold_status write_files(void *state, wold_output *output, wold_error *err)
{
    if (wold_output_reuse(output, &(const char *){WOLD_GROUND_DETAIL_FILE}, 1, WOLD_PRINT_START))
        return WOLD_OK;
    return wold_ground_write_detail(&((const heightfield *)state)->palette, output, err);
}

static void destroy(void *state)
{
    wold_free(((heightfield *)state)->ctx, state);
}

wold_status wold_heightfield_layer_create(wold_context *ctx, const wold_heightfield_desc *desc,
                                          wold_layer **out, wold_error *err)
{
    *out = NULL;
    wold_heightfield_desc given = defaults;
    WOLD_TRY(wold_desc_read(&given, sizeof given, desc, err));
    if (!given.height)
        return wold_fail(err, WOLD_INVALID, "a heightfield layer needs a height source");
    if (given.resolution < 3 || given.resolution > WOLD_MAX_RESOLUTION)
        return wold_fail(err, WOLD_INVALID,
                         "a resolution of %zu is not from 3 to %d samples a side", given.resolution,
                         WOLD_MAX_RESOLUTION);
    if (!(given.water_level < INFINITY))
        return wold_fail(err, WOLD_INVALID,
                         "the water level must be a height, or -INFINITY for none");
    heightfield *field = WOLD_NEW(ctx, heightfield, 1);
    if (!field)
        return wold_no_memory(err);
    field->ctx = ctx;
    field->desc = given;
    wold_ground_palette_init(&field->palette, given.paint, given.user);
    const wold_layer_desc layer = {sizeof layer,
                                   "ground",
                                   field,
                                   .draped = true,
                                   .survey = survey,
                                   .fingerprint = fingerprint,
                                   .build = build,
                                   .write_files = write_files,
                                   .destroy = destroy};
    return wold_layer_create(ctx, &layer, out, err);
}
