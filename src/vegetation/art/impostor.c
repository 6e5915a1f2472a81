/* Impostors, drawn from the very triangles that they stand in for, so that the two match. */
#include "core/error.h"
#include "vegetation/art/tree_art.h"

enum {
    IMPOSTOR_WIDTH = 128,
    SIDE_HEIGHT = 256,
    TEXTURE_SIDE = 128 /* a finer texture would sparkle at this size */
};

typedef struct film {
    int width, height;
    uint8_t (*pixels)[4];
    float *nearness; /* of what each pixel shows; 0 for nothing */
    float tree_width;
    bool from_above;
} film;

enum {
    NEARNESS,
    U,
    V,
    TINT,
    VALUES = TINT + 3
};

typedef struct corner {
    float x, y;
    float values[VALUES];
} corner;

static corner project(const film *f, const wold_vertex *vertex)
{
    const float *at = vertex->position;
    corner c = {(0.5F + at[0] / f->tree_width) * (float)f->width,
                (f->from_above ? 0.5F + at[2] / f->tree_width : 1 - at[1]) * (float)f->height,
                {f->tree_width + 1 + at[f->from_above ? 1 : 2], vertex->uv[0], vertex->uv[1]}};
    /* The square root stands in for sRGB's curve. */
    for (int k = 0; k < 3; k++)
        c.values[TINT + k] = sqrtf((float)vertex->colour[k] / 255);
    return c;
}

/* values holds those of the row's column 0, and steps what each column adds. */
static void draw_span(const film *f, int row, int first, int end, const float *values,
                      const float *steps, const wold_canvas *texture)
{
    for (int i = first; i < end; i++) {
        const int at = row * f->width + i;
        const float x = (float)i, nearness = values[NEARNESS] + steps[NEARNESS] * x;
        if (nearness <= f->nearness[at])
            continue;
        const uint8_t *colour =
            wold_canvas_texel(texture, values[U] + steps[U] * x, values[V] + steps[V] * x);
        if (colour[3] < 128)
            continue;
        f->nearness[at] = nearness;
        for (int k = 0; k < 3; k++)
            f->pixels[at][k] =
                wold_channel((float)colour[k] * (values[TINT + k] + steps[TINT + k] * x));
        f->pixels[at][3] = 255;
    }
}

/* The first pixel whose middle is at or past a position. */
static int pixel_from(double position, int count)
{
    return (int)-wold_floor(-wold_clamp(position - 0.5, 0, count));
}

static void draw_triangle(const film *f, const corner c[3], const wold_canvas *texture)
{
    const float x1 = c[1].x - c[0].x, y1 = c[1].y - c[0].y;
    const float x2 = c[2].x - c[0].x, y2 = c[2].y - c[0].y, area = x1 * y2 - x2 * y1;
    if (fabsf(area) < 1e-3F)
        return;
    float across[VALUES], down[VALUES], values[VALUES];
    for (int k = 0; k < VALUES; k++) {
        const float d1 = c[1].values[k] - c[0].values[k], d2 = c[2].values[k] - c[0].values[k];
        across[k] = (d1 * y2 - d2 * y1) / area;
        down[k] = (d2 * x1 - d1 * x2) / area;
    }
    const int end = pixel_from(wold_max(c[0].y, wold_max(c[1].y, c[2].y)), f->height);
    for (int j = pixel_from(wold_min(c[0].y, wold_min(c[1].y, c[2].y)), f->height); j < end; j++) {
        const float y = (float)j + 0.5F;
        double left = INFINITY, right = -INFINITY;
        for (int k = 0; k < 3; k++) {
            const corner *a = &c[k], *b = &c[(k + 1) % 3];
            if ((a->y <= y) == (b->y <= y))
                continue;
            const float x = a->x + (b->x - a->x) * (y - a->y) / (b->y - a->y);
            left = wold_min(left, x);
            right = wold_max(right, x);
        }
        for (int k = 0; k < VALUES; k++)
            values[k] = c[0].values[k] + across[k] * (0.5F - c[0].x) + down[k] * (y - c[0].y);
        draw_span(f, j, pixel_from(left, f->width), pixel_from(right, f->width), values, across,
                  texture);
    }
}

static void draw_shape(const film *f, const wold_shape *shape, const wold_canvas *texture)
{
    /* Trees are built from the ground up, so going backwards hides more before it is drawn. */
    for (size_t i = shape->indices.count; i >= 3; i -= 3) {
        corner corners[3];
        for (size_t k = 0; k < 3; k++)
            corners[k] = project(f, &shape->vertices.items[shape->indices.items[i - 3 + k]]);
        draw_triangle(f, corners, texture);
    }
}

static wold_status draw(wold_tree_art *art, const wold_canvas *leaves, bool from_above,
                        wold_canvas *canvas, wold_error *err)
{
    wold_context *ctx = art->arena.ctx;
    *canvas =
        wold_canvas_make(&art->arena, IMPOSTOR_WIDTH, from_above ? IMPOSTOR_WIDTH : SIDE_HEIGHT);
    film f = {canvas->width, canvas->height, canvas->pixels, NULL, art->width, from_above};
    f.nearness = f.pixels ? WOLD_NEW(ctx, float, (size_t)f.width *(size_t)f.height) : NULL;
    if (!f.nearness)
        return wold_no_memory(err);
    draw_shape(&f, &art->foliage, leaves);
    draw_shape(&f, &art->solid, &art->bark);
    wold_free(ctx, f.nearness);
    return wold_canvas_bleed(ctx, canvas, err);
}

wold_status wold_tree_art_draw_impostors(wold_tree_art *art, wold_error *err)
{
    const wold_canvas leaves = wold_canvas_make(&art->arena, TEXTURE_SIDE, TEXTURE_SIDE);
    if (!leaves.pixels)
        return wold_no_memory(err);
    wold_canvas_copy(&leaves, (wold_window){0, 0, TEXTURE_SIDE, TEXTURE_SIDE}, &art->leaves,
                     (wold_spot){0, 0}, (wold_spot){1, 1});
    WOLD_TRY(draw(art, &leaves, false, &art->side, err));
    return draw(art, &leaves, true, &art->crown, err);
}
