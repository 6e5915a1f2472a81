/* Water from far away, where the ground is too coarse to hold a river. */
#include "bake/water_surface.h"
#include "core/maths.h"

void wold_level_far_water(const wold_water *water, wold_sheet *sheet)
{
    const double step = sheet->stride * sheet->ground->grid.spacing;
    const wold_rect area = {wold_sheet_x(sheet, 0), wold_sheet_z(sheet, 0),
                            wold_sheet_x(sheet, sheet->blocks[0]),
                            wold_sheet_z(sheet, sheet->blocks[1])};
    const bool has_lakes = wold_lakes_near(water, wold_rect_grown(area, step));
    const float sea = (float)water->level, sea_bed = (float)(water->level - WOLD_SHALLOWEST);
    for (uint32_t j = 0; j < sheet->blocks[1]; j++) {
        float *values = sheet->values[j];
        for (uint32_t i = 0; i < sheet->blocks[0] && !has_lakes; i++)
            values[i] = values[i] < sea_bed ? sea : NAN;
        for (uint32_t i = 0; i < sheet->blocks[0] && has_lakes; i++) {
            const float lowest = values[i];
            values[i] = lowest < sea_bed ? sea : NAN;
            wold_water_point lake;
            if (wold_lake_at(water, area.min_x + (i + 0.5) * step, area.min_z + (j + 0.5) * step,
                             &lake) &&
                lake.edge < 0.7 * step && lowest < lake.surface - WOLD_SHALLOWEST)
                values[i] = (float)lake.surface;
        }
    }
}

typedef struct ribbon {
    const wold_river *river;
    size_t stride; /* of the river's points */
    double least_half_width, lift;
    const wold_patch *ground;
    wold_water_mesh *mesh;
    double error;
} ribbon;

/* Adds the left and then the right vertex at a point, and returns the first. */
static uint32_t add_section(ribbon *r, size_t i, double along)
{
    const wold_river *river = r->river;
    const size_t from = i > r->stride ? i - r->stride : 0;
    const size_t to = i + r->stride < river->count ? i + r->stride : river->count - 1;
    const double dx = river->x[to] - river->x[from], dz = river->z[to] - river->z[from];
    const double half_width = wold_max(river->width[i] / 2, r->least_half_width);
    const double out = half_width / wold_max(wold_hypot(dx, dz), 1e-6);
    uint32_t vertex = 0;
    for (int side = -1; side <= 1; side += 2) {
        const double x = river->x[i] - side * out * dz, z = river->z[i] + side * out * dx;
        double y = river->y[i] + r->lift;
        if (r->ground)
            y = wold_max(y, wold_patch_at(r->ground, x, z) + 0.015 * r->ground->grid.spacing);
        r->error = wold_max(r->error, y - river->y[i]);
        vertex = wold_water_vertex(r->mesh, x, y, z, side * half_width, along);
    }
    return vertex - 1;
}

/* How far the points between two lie from the straight line. */
static double stray(const wold_river *river, size_t from, size_t to)
{
    double most = 0;
    for (size_t i = from + 1; i < to; i++) {
        const double t = (double)(i - from) / (double)(to - from);
        const double dx = river->x[i] - wold_lerp(river->x[from], river->x[to], t);
        const double dy = river->y[i] - wold_lerp(river->y[from], river->y[to], t);
        const double dz = river->z[i] - wold_lerp(river->z[from], river->z[to], t);
        most = wold_max(most, dx * dx + dy * dy + dz * dz);
    }
    return sqrt(most);
}

static void add_ribbon(ribbon *r, wold_rect area, double sea)
{
    const wold_river *river = r->river;
    double along = 0;
    uint32_t start = 0;
    bool started = false;
    for (size_t from = 0, to; from + 1 < river->count && river->y[from] > sea; from = to) {
        to = from + r->stride < river->count ? from + r->stride : river->count - 1;
        const double x = (river->x[from] + river->x[to]) / 2,
                     z = (river->z[from] + river->z[to]) / 2;
        const double length =
            wold_hypot(river->x[to] - river->x[from], river->z[to] - river->z[from]);
        const bool owned = x >= area.min_x && x < area.max_x && z >= area.min_z && z < area.max_z;
        if (owned) {
            start = started ? start : add_section(r, from, along);
            const uint32_t end = add_section(r, to, along + length);
            wold_water_triangle(r->mesh, start, start + 1, end);
            wold_water_triangle(r->mesh, end, start + 1, end + 1);
            r->error = wold_max(r->error, stray(river, from, to));
            start = end;
        }
        started = owned;
        along += length;
    }
}

double wold_mesh_far_rivers(const wold_water *water, const wold_rect_index *rivers, wold_rect area,
                            double step, const wold_patch *ground, wold_water_mesh *mesh)
{
    ribbon r = {.least_half_width = wold_min(0.6 * step, 6), .ground = ground, .mesh = mesh};
    /* Viewers thin out a distant field, which fills in the beds. */
    r.lift = ground ? 0 : wold_min(0.2 * step, 1.5);
    r.stride = (size_t)wold_max(wold_max(step, 10) / wold_river_step(water), 1);
    size_t cursor = 0, found;
    while (wold_rect_index_next(rivers, area, &cursor, &found)) {
        r.river = water->info.rivers[found];
        add_ribbon(&r, area, water->level);
    }
    return r.error;
}
