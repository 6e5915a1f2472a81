/* Meshes of water, as the material "water". Still water has no texture coordinates. */
#ifndef WOLD_MESH_WATER_H
#define WOLD_MESH_WATER_H

#include <wold/model.h>
#include <wold/patch.h>

#include "core/memory.h"

/* Ground must be this many metres under still water to be wet: a height image rounds ground that
 * is level with the water to either side of it. */
#define WOLD_SHALLOWEST 0.02

/* Start from {ctx, origin}. A failure to grow is reported by wold_water_mesh_finish. */
typedef struct wold_water_mesh {
    wold_context *ctx;
    const double *origin;
    WOLD_VEC(wold_vertex) vertices;
    WOLD_VEC(uint32_t) indices;
} wold_water_mesh;

/* Returns its index. */
uint32_t wold_water_vertex(wold_water_mesh *mesh, double x, double y, double z, double u, double v);
/* Corners anticlockwise from above. */
void wold_water_triangle(wold_water_mesh *mesh, uint32_t a, uint32_t b, uint32_t c);
/* Adds the triangles, if any, to the model, and frees the mesh. */
wold_status wold_water_mesh_finish(wold_water_mesh *mesh, wold_model *model, wold_error *err);

enum {
    WOLD_SHEET_SIDE = 64,
    WOLD_MAX_STRIDE = 64
};

/* A window on the cells of some ground, in square blocks of `stride` cells a side. It has at most
 * WOLD_SHEET_SIDE blocks a side, and the last of each row and column may be cut short. */
typedef struct wold_sheet {
    const wold_patch *ground;
    uint32_t first[2], end[2]; /* cells: columns, then rows */
    uint32_t stride;           /* to WOLD_MAX_STRIDE */
    uint32_t blocks[2];
    /* For each block. wold_sheet_next sets it to the lowest ground, and the caller then to the
     * level of its water, or to NAN where it has none. */
    float values[WOLD_SHEET_SIDE][WOLD_SHEET_SIDE];
} wold_sheet;

/* The ground's cells whose middles lie in an area: from first up to, but not including, end. */
void wold_cells_within(const wold_patch *ground, wold_rect area, uint32_t first[2],
                       uint32_t end[2]);

/* Walks an area sheet by sheet; false when there are no more. Start with only `ground` and `stride`
 * set. */
bool wold_sheet_next(wold_sheet *sheet, wold_rect area);
/* The west edge of a column of blocks, and the north edge of a row. */
double wold_sheet_x(const wold_sheet *sheet, uint32_t column);
double wold_sheet_z(const wold_sheet *sheet, uint32_t row);
/* Covers the sheet's wet blocks with a few large rectangles. The ground hides their corners. */
void wold_sheet_cover(wold_sheet *sheet, wold_water_mesh *mesh);

#endif
