#include "mesh/water.h"

#include "core/error.h"
#include "core/maths.h"

uint32_t wold_water_vertex(wold_water_mesh *mesh, double x, double y, double z, double u, double v)
{
    const double *origin = mesh->origin;
    WOLD_PUSH(
        mesh->ctx, &mesh->vertices,
        (wold_vertex){{(float)(x - origin[0]), (float)(y - origin[1]), (float)(z - origin[2])},
                      {0, 1, 0},
                      {(float)u, (float)v},
                      {255, 255, 255, 255}});
    return (uint32_t)mesh->vertices.count - 1;
}

void wold_water_triangle(wold_water_mesh *mesh, uint32_t a, uint32_t b, uint32_t c)
{
    WOLD_PUSH(mesh->ctx, &mesh->indices, a);
    WOLD_PUSH(mesh->ctx, &mesh->indices, b);
    WOLD_PUSH(mesh->ctx, &mesh->indices, c);
}

static wold_status add_to_model(const wold_water_mesh *mesh, wold_model *model, wold_error *err)
{
    if (mesh->vertices.failed || mesh->indices.failed)
        return wold_no_memory(err);
    if (mesh->indices.count == 0)
        return WOLD_OK;
    /* Opaque, as few viewers sort blended tiles. The colour stands in for the sky that they do not
     * reflect. */
    wold_material material;
    wold_material_init(&material, sizeof material);
    material.name = "water";
    material.colour[0] = 0.035F;
    material.colour[1] = 0.125F;
    material.colour[2] = 0.19F;
    material.roughness = 0.25F;
    material.extras = "{\"OGLC_hook\":{\"kind\":\"water\",\"style\":\"lake\",\"depth\":4}}";
    return wold_model_add(model, &material, mesh->vertices.items, mesh->vertices.count,
                          mesh->indices.items, mesh->indices.count, err);
}

wold_status wold_water_mesh_finish(wold_water_mesh *mesh, wold_model *model, wold_error *err)
{
    const wold_status status = add_to_model(mesh, model, err);
    WOLD_VEC_FREE(mesh->ctx, &mesh->vertices);
    WOLD_VEC_FREE(mesh->ctx, &mesh->indices);
    return status;
}

static uint32_t smaller(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

void wold_cells_within(const wold_patch *ground, wold_rect area, uint32_t first[2], uint32_t end[2])
{
    const wold_grid *grid = &ground->grid;
    const double x = wold_grid_x(grid, 0), z = wold_grid_z(grid, 0);
    const double low[2] = {area.min_x - x, area.min_z - z},
                 high[2] = {area.max_x - x, area.max_z - z};
    const double cells[2] = {grid->columns - 1, grid->rows - 1};
    for (int axis = 0; axis < 2; axis++) {
        first[axis] = (uint32_t)wold_clamp(low[axis] / grid->spacing + 0.5, 0, cells[axis]);
        end[axis] = (uint32_t)wold_clamp(high[axis] / grid->spacing + 0.5, 0, cells[axis]);
    }
}

/* The first cell of a block, or the sheet's end. */
static uint32_t cell_of(const wold_sheet *sheet, int axis, uint32_t block)
{
    return smaller(sheet->first[axis] + block * sheet->stride, sheet->end[axis]);
}

static float lower(float a, float b)
{
    return a < b ? a : b;
}

/* Down the columns first, which vectorises, and then along each block. */
static void find_lowest(wold_sheet *sheet)
{
    const size_t columns = sheet->ground->grid.columns, width = sheet->end[0] - sheet->first[0];
    const float *values = sheet->ground->values + sheet->first[0];
    const size_t stride = sheet->stride, count = sheet->blocks[0];
    float lowest[WOLD_SHEET_SIDE * WOLD_MAX_STRIDE + 1] = {0};
    for (uint32_t j = 0; j < sheet->blocks[1]; j++) {
        const size_t north = cell_of(sheet, 1, j), south = cell_of(sheet, 1, j + 1);
        for (size_t at = 0; at <= count * stride; at++)
            lowest[at] = INFINITY;
        for (size_t row = north; row <= south; row++)
            for (size_t at = 0; at <= width; at++)
                lowest[at] = lower(values[row * columns + at], lowest[at]);
        float *blocks = sheet->values[j];
        for (size_t i = 0; i < count; i++)
            blocks[i] = lowest[i * stride];
        for (size_t k = 1; k <= stride; k++)
            for (size_t i = 0; i < count; i++)
                blocks[i] = lower(lowest[i * stride + k], blocks[i]);
    }
}

bool wold_sheet_next(wold_sheet *sheet, wold_rect area)
{
    uint32_t first[2], end[2];
    wold_cells_within(sheet->ground, area, first, end);
    if (sheet->blocks[0] == 0) {
        sheet->first[0] = first[0];
        sheet->first[1] = first[1];
    } else if (sheet->end[0] < end[0]) {
        sheet->first[0] = sheet->end[0];
    } else {
        sheet->first[0] = first[0];
        sheet->first[1] = sheet->end[1];
    }
    for (int axis = 0; axis < 2; axis++) {
        if (sheet->first[axis] >= end[axis])
            return false;
        sheet->end[axis] = smaller(sheet->first[axis] + WOLD_SHEET_SIDE * sheet->stride, end[axis]);
        sheet->blocks[axis] = (sheet->end[axis] - sheet->first[axis] - 1) / sheet->stride + 1;
    }
    find_lowest(sheet);
    return true;
}

double wold_sheet_x(const wold_sheet *sheet, uint32_t column)
{
    return wold_grid_x(&sheet->ground->grid, cell_of(sheet, 0, column));
}

double wold_sheet_z(const wold_sheet *sheet, uint32_t row)
{
    return wold_grid_z(&sheet->ground->grid, cell_of(sheet, 1, row));
}

/* Takes the blocks of a row from `first` up to `end` if all have this level. */
static bool take_run(float *row, uint32_t first, uint32_t end, float level)
{
    for (uint32_t i = first; i < end; i++)
        if (row[i] != level)
            return false;
    for (uint32_t i = first; i < end; i++)
        row[i] = NAN;
    return true;
}

void wold_sheet_cover(wold_sheet *sheet, wold_water_mesh *mesh)
{
    for (uint32_t j = 0; j < sheet->blocks[1]; j++) {
        for (uint32_t i = 0; i < sheet->blocks[0]; i++) {
            const float level = sheet->values[j][i];
            if (isnan(level))
                continue;
            uint32_t east = i + 1, south = j;
            while (east < sheet->blocks[0] && sheet->values[j][east] == level)
                east++;
            while (south < sheet->blocks[1] && take_run(sheet->values[south], i, east, level))
                south++;
            uint32_t corners[4];
            for (int k = 0; k < 4; k++)
                corners[k] = wold_water_vertex(mesh, wold_sheet_x(sheet, k % 2 ? east : i), level,
                                               wold_sheet_z(sheet, k / 2 ? south : j), 0, 0);
            wold_water_triangle(mesh, corners[0], corners[2], corners[1]);
            wold_water_triangle(mesh, corners[1], corners[2], corners[3]);
        }
    }
}
