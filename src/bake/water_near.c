/* Water from close by. Each of the ground's triangles that has a wet corner gets one of water, so
 * there is a single layer wherever rivers, lakes and the sea meet, and its rim is under ground. */
#include "bake/water_surface.h"
#include "core/maths.h"

#define NO_VERTEX UINT32_MAX

typedef struct corner {
    float surface, across, along;
    bool wet, flowing;
    uint32_t vertex[2]; /* in the mesh: for still water, and for flowing */
} corner;

typedef struct mesher {
    wold_sheet *sheet;
    wold_water_mesh *mesh;
    float sea;
    corner corners[2][WOLD_SHEET_SIDE + 1]; /* the last two rows, by turns */
} mesher;

static corner corner_at(const wold_water *water, double x, double z, double ground, double spacing)
{
    corner c = {(float)water->level, .wet = ground < water->level - WOLD_SHALLOWEST,
                .vertex = {NO_VERTEX, NO_VERTEX}};
    wold_water_point point;
    const double reach = wold_bank_width(spacing) + WOLD_BANK_BACK / 3;
    if (!wold_water_at(water, x, z, spacing, reach, &point) || (c.wet && point.edge >= 0))
        return c;
    /* A road's cutting may have lowered the bank: the water must not follow it. */
    const double surface = point.edge < 0 ? point.surface : wold_min(point.surface, ground);
    c.surface = (float)wold_max(surface, water->level);
    c.wet = ground < c.surface - WOLD_SHALLOWEST;
    c.flowing = point.flowing;
    c.across = (float)point.across;
    c.along = (float)point.along;
    return c;
}

static uint32_t vertex_for(mesher *m, uint32_t i, uint32_t j, const corner *flow)
{
    corner *c = &m->corners[j % 2][i];
    const double x = wold_sheet_x(m->sheet, i), z = wold_sheet_z(m->sheet, j);
    if (flow && !c->flowing)
        return wold_water_vertex(m->mesh, x, c->surface, z, flow->across, flow->along);
    uint32_t *vertex = &c->vertex[flow != NULL];
    if (*vertex == NO_VERTEX)
        *vertex =
            wold_water_vertex(m->mesh, x, c->surface, z, flow ? c->across : 0, flow ? c->along : 0);
    return *vertex;
}

/* Returns the cell's level if its water is still, else adds its triangles and returns NAN. */
static float mesh_cell(mesher *m, uint32_t i, uint32_t j)
{
    const corner *north = &m->corners[j % 2][i], *south = &m->corners[(j + 1) % 2][i];
    const corner *c[4] = {north, north + 1, south, south + 1};
    const corner *wet = NULL;
    for (int k = 0; k < 4; k++)
        wet = c[k]->wet ? c[k] : wet;
    if (!wet)
        return NAN;
    bool level = true, flowing = true;
    for (int k = 0; k < 4; k++) {
        const float above = c[k]->surface - wet->surface;
        /* The sea must not climb a bank that holds other water. */
        const bool agrees = fabsf(above) < WOLD_SHALLOWEST || wet->surface == m->sea;
        level &= !c[k]->flowing && (c[k]->wet ? above == 0 : agrees);
        flowing &= !c[k]->wet || c[k]->flowing;
    }
    if (level)
        return wet->surface;
    static const int halves[2][3] = {{0, 2, 1}, {1, 2, 3}};
    for (int half = 0; half < 2; half++) {
        const int *k = halves[half];
        if (!c[k[0]]->wet && !c[k[1]]->wet && !c[k[2]]->wet)
            continue;
        uint32_t vertices[3];
        for (int n = 0; n < 3; n++)
            vertices[n] = vertex_for(m, i + k[n] % 2, j + k[n] / 2, flowing ? wet : NULL);
        wold_water_triangle(m->mesh, vertices[0], vertices[1], vertices[2]);
    }
    return NAN;
}

void wold_mesh_near_water(const wold_water *water, wold_sheet *sheet, wold_water_mesh *mesh)
{
    mesher m = {sheet, mesh, (float)water->level};
    const wold_grid *grid = &sheet->ground->grid;
    for (uint32_t j = 0; j <= sheet->blocks[1]; j++) {
        const size_t row = sheet->first[1] + j;
        const float *ground = sheet->ground->values + row * grid->columns + sheet->first[0];
        for (uint32_t i = 0; i <= sheet->blocks[0]; i++)
            m.corners[j % 2][i] =
                corner_at(water, wold_grid_x(grid, sheet->first[0] + i),
                          wold_grid_z(grid, (int64_t)row), ground[i], grid->spacing);
        for (uint32_t i = 0; j > 0 && i < sheet->blocks[0]; i++)
            sheet->values[j - 1][i] = mesh_cell(&m, i, j - 1);
    }
}
