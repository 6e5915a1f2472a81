#include "check/surface.h"

#include <string.h>

#include "core/error.h"

typedef struct window {
    uint32_t first_column, end_column, first_row, end_row;
} window;

static inline uint32_t cell_of(double offset, double cells_per_metre, uint32_t count)
{
    return (uint32_t)wold_clamp(offset * cells_per_metre, 0, count - 1);
}

static inline window window_of(const wold_surface *s, wold_rect area)
{
    const double k = s->cells_per_metre;
    return (window){cell_of(area.min_x - s->rect.min_x, k, s->columns),
                    cell_of(area.max_x - s->rect.min_x, k, s->columns) + 1,
                    cell_of(area.min_z - s->rect.min_z, k, s->rows),
                    cell_of(area.max_z - s->rect.min_z, k, s->rows) + 1};
}

/* A little less than the triangle covers, so that one on a regular grid lands in one cell. Queries
 * make up for it. */
static window triangle_window(const wold_surface *s, size_t index)
{
    const wold_triangle t = wold_surface_triangle(s, index);
    wold_rect r = wold_rect_empty();
    for (int k = 0; k < 3; k++)
        r = wold_rect_with(r, t.p[k][0], t.p[k][2]);
    const double x = wold_min(WOLD_HIT_SLACK, (r.max_x - r.min_x) / 4);
    const double z = wold_min(WOLD_HIT_SLACK, (r.max_z - r.min_z) / 4);
    return window_of(s, (wold_rect){r.min_x + x, r.min_z + z, r.max_x - x, r.max_z - z});
}

/* Lays a grid of `side` cells along the longer side. Returns how many entries it needs. */
static uint64_t lay_grid(wold_surface *s, uint32_t side, window *windows)
{
    const double width = s->rect.max_x - s->rect.min_x, depth = s->rect.max_z - s->rect.min_z;
    s->cells_per_metre = side / wold_max(wold_max(width, depth), 1);
    s->columns = cell_of(width, s->cells_per_metre, side) + 1;
    s->rows = cell_of(depth, s->cells_per_metre, side) + 1;
    uint64_t entries = 0;
    for (size_t i = 0; i < wold_surface_size(s); i++) {
        const window w = windows[i] = triangle_window(s, i);
        entries += (uint64_t)(w.end_column - w.first_column) * (w.end_row - w.first_row);
    }
    return entries;
}

static wold_status fill_grid(wold_context *ctx, wold_surface *s, window *windows, wold_error *err)
{
    const size_t count = wold_surface_size(s);
    uint32_t side = (uint32_t)wold_clamp(round(sqrt((double)count / 2)), 1, 2048);
    uint64_t entries;
    /* Long slanting triangles would each fill a fine grid. */
    while ((entries = lay_grid(s, side, windows)) > 8 * (uint64_t)count)
        side /= 2;
    const size_t cells = (size_t)s->columns * s->rows;
    s->starts = WOLD_NEW(ctx, uint32_t, cells + 2);
    s->members = wold_alloc(ctx, entries, sizeof *s->members);
    if (!s->starts || !s->members)
        return wold_no_memory(err);
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < count; i++)
            for (size_t row = windows[i].first_row; row < windows[i].end_row; row++)
                for (size_t column = windows[i].first_column; column < windows[i].end_column;
                     column++) {
                    uint32_t *start = &s->starts[row * s->columns + column];
                    if (pass == 0)
                        start[2]++;
                    else
                        s->members[start[1]++] = (uint32_t)i;
                }
        for (size_t cell = 2; pass == 0 && cell < cells + 2; cell++)
            s->starts[cell] += s->starts[cell - 1];
    }
    return WOLD_OK;
}

wold_status wold_surface_finish(wold_context *ctx, wold_surface *s, wold_error *err)
{
    if (s->positions.failed || s->corners.failed)
        return wold_no_memory(err);
    if (!s->corners.count)
        return WOLD_OK;
    s->rect = wold_rect_empty();
    for (size_t i = 0; i < s->positions.count / 3; i++) {
        double point[3];
        wold_surface_vertex(s, i, point);
        s->rect = wold_rect_with(s->rect, point[0], point[2]);
    }
    window *windows = wold_alloc(ctx, wold_surface_size(s), sizeof *windows);
    const wold_status status = windows ? fill_grid(ctx, s, windows, err) : wold_no_memory(err);
    wold_free(ctx, windows);
    return status;
}

void wold_surface_free(wold_context *ctx, wold_surface *s)
{
    WOLD_VEC_FREE(ctx, &s->positions);
    WOLD_VEC_FREE(ctx, &s->corners);
    wold_free(ctx, s->starts);
    wold_free(ctx, s->members);
    *s = (wold_surface){0};
}

static inline bool find_window(const wold_surface *s, wold_rect area, window *w)
{
    area = wold_rect_grown(area, 2 * WOLD_HIT_SLACK);
    if (!s->members || !wold_rect_overlaps(s->rect, area))
        return false;
    *w = window_of(s, area);
    return true;
}

wold_nearby wold_surface_near(const wold_surface *s, wold_rect area)
{
    window w = {0};
    find_window(s, area, &w);
    return (wold_nearby){s, w.first_column, w.end_column, w.first_row, w.end_row};
}

bool wold_nearby_next(wold_nearby *n)
{
    const wold_surface *s = n->surface;
    for (; n->next == n->end; n->row++) {
        if (n->row == n->end_row)
            return false;
        n->next = s->starts[(size_t)n->row * s->columns + n->first_column];
        n->end = s->starts[(size_t)n->row * s->columns + n->end_column];
    }
    n->triangle = wold_surface_triangle(s, s->members[n->next++]);
    return true;
}

double wold_surface_height(const wold_surface *s, double x, double z, double near,
                           wold_triangle *hit)
{
    double best = NAN;
    window w = {0};
    find_window(s, wold_rect_about(x, z, 0), &w);
    for (size_t row = w.first_row; row < w.end_row; row++) {
        const uint32_t *starts = s->starts + row * s->columns;
        for (uint32_t i = starts[w.first_column]; i < starts[w.end_column]; i++) {
            const wold_triangle t = wold_surface_triangle(s, s->members[i]);
            if (wold_triangle_inside(&t, 0, x, z) < 0 || wold_triangle_inside(&t, 1, x, z) < 0 ||
                wold_triangle_inside(&t, 2, x, z) < 0 || wold_triangle_area(&t) < 1e-7)
                continue;
            const double height = wold_triangle_height(&t, x, z);
            if (!wold_height_is_nearer(height, best, near))
                continue;
            best = height;
            if (hit)
                *hit = t;
        }
    }
    return best;
}
