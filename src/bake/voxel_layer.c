/* The layer that draws a world's ground as voxels. Every tile has as many, so they double in size
 * with each level up. */
#include "bake/scene.h"
#include "core/error.h"
#include "core/maths.h"
#include "voxel/mesh.h"
#include "world/voxels.h"

enum {
    MARGIN = 4, /* columns of the neighbours that roles and walls depend on */
    SKIRT = 4,  /* voxels of wall that close the seam with a coarser tile */
    HOLE = 255
};

static double voxel_size(const wold_scene *scene, const wold_place *place)
{
    return place->width / (scene->resolution - 1);
}

static void survey(void *state, const wold_place *place, wold_survey *answer)
{
    const wold_scene *scene = state;
    answer->occupied = true;
    answer->refine = place->cell.level >= place->depth &&
                     voxel_size(scene, place) > wold_world_road_spacing(scene->world, place->rect);
}

static uint64_t fingerprint(void *state, const wold_tile *tile)
{
    const wold_scene *scene = state;
    const wold_place *place = wold_tile_place(tile);
    const double size = voxel_size(scene, place);
    return wold_scene_print(scene, wold_rect_grown(place->rect, MARGIN * size), size);
}

/* Opens the columns that stand in a tunnel's mouth. */
static void open_mouths(const wold_world *world, const wold_grid *grid, uint8_t *slots)
{
    const double size = grid->spacing;
    for (uint32_t n = 0; n < grid->columns * grid->rows; n++) {
        const double west = wold_grid_x(grid, n % grid->columns) - size / 2, east = west + size;
        const double north = wold_grid_z(grid, n / grid->columns) - size / 2, south = north + size;
        if (!wold_world_has_mouth(world, (wold_rect){west, north, east, south}, size))
            continue;
        const double x[4] = {west, west, east, east}, z[4] = {north, south, north, south};
        double y[4], corners[12];
        wold_height_sample(world->info.ground, &(wold_samples){4, x, z, size}, y);
        for (int i = 0; i < 4; i++) {
            corners[3 * i] = x[i];
            corners[3 * i + 1] = y[i];
            corners[3 * i + 2] = z[i];
        }
        if (wold_world_mouth_opens(world, corners, size) ||
            wold_world_mouth_opens(world, corners + 3, size))
            slots[n] = HOLE;
    }
}

/* Each corner takes the lowest of its four columns, so nothing that stands on it floats. */
static wold_status declare_ground(const wold_voxels *voxels, const wold_grid *corners,
                                  wold_tile *tile, wold_error *err)
{
    const size_t side = corners->columns, stride = (size_t)voxels->columns;
    float *y = wold_alloc(voxels->arena.ctx, side * side, sizeof *y);
    if (!y)
        return wold_no_memory(err);
    for (size_t n = 0; n < side * side; n++) {
        const int16_t *h =
            voxels->desc.heights + (n / side + MARGIN - 1) * stride + n % side + MARGIN - 1;
        const int32_t low =
            wold_least(wold_least(h[0], h[1]), wold_least(h[stride], h[stride + 1]));
        y[n] = (float)(voxels->info.origin[1] + (low + 1) * corners->spacing);
    }
    const wold_status status = wold_tile_set_ground(tile, &(wold_patch){*corners, y}, err);
    wold_free(voxels->arena.ctx, y);
    return status;
}

static wold_status build(void *state, wold_tile *tile, wold_error *err)
{
    const wold_scene *scene = state;
    const wold_place *place = wold_tile_place(tile);
    const double size = voxel_size(scene, place), edge = -place->extent / 2;
    const uint32_t side = scene->resolution - 1;
    const int64_t column = (int64_t)place->cell.x * side, row = (int64_t)place->cell.z * side;
    const wold_grid corners = {edge, edge, size, column, row, side + 1, side + 1};
    const wold_grid centres = {edge + size / 2,  edge + size / 2, size,
                               column - MARGIN,  row - MARGIN,    side + 2 * MARGIN,
                               side + 2 * MARGIN};
    wold_voxel_blank made;
    WOLD_TRY(wold_world_voxels(scene->ctx, scene->world, &centres, SKIRT, true, &made, err));
    if (wold_world_has_mouth(scene->world, place->rect, size))
        open_mouths(scene->world, &centres, made.slots);

    wold_voxel_palette palette;
    wold_voxel_palette_init(&palette);
    wold_voxel_meshing how = {&palette, .margin = MARGIN, .skirt = SKIRT, .dry = true,
                              .hole = HOLE};
    for (int axis = 0; axis < 3; axis++)
        how.origin[axis] = made.voxels->info.origin[axis] - wold_tile_origin(tile)[axis];
    wold_status status = wold_voxel_mesh(made.voxels, &how, wold_tile_model(tile), err);
    if (status == WOLD_OK)
        status = declare_ground(made.voxels, &corners, tile, err);
    wold_voxels_destroy(made.voxels);
    if (!wold_tile_is_leaf(tile))
        wold_tile_add_error(tile, size);
    return status;
}

wold_status wold_voxel_layer(wold_scene *scene, wold_layer **out, wold_error *err)
{
    wold_layer_desc desc;
    wold_layer_desc_init(&desc, sizeof desc);
    desc.name = "voxels";
    desc.state = scene;
    desc.survey = survey;
    desc.fingerprint = fingerprint;
    desc.build = build;
    return wold_layer_create(scene->ctx, &desc, out, err);
}
