/* The built-in props' triangles. Most reach below their origin, so that a slope shows no gap. */
#include "core/error.h"
#include "core/random.h"
#include "vegetation/art/shape.h"
#include "world/props.h"

#define TREE_HEIGHT 12.0F

typedef struct colour {
    uint8_t r, g, b; /* linear */
} colour;

static const colour stone = {62, 59, 52}, rubber = {7, 7, 8}, orange = {240, 44, 4},
                    white = {205, 205, 198}, red = {170, 10, 8}, concrete = {120, 117, 108};

/* A point of an outline, and the colour from there to the next. */
typedef struct knot {
    double out, up;
    colour paint;
} knot;

typedef struct builder {
    wold_context *ctx;
    wold_shape shape;
} builder;

static void add_triangle(builder *b, const double *p, const double *q, const double *r,
                         colour paint)
{
    double normal[3];
    for (int i = 0; i < 3; i++) {
        const int j = (i + 1) % 3, k = (i + 2) % 3;
        normal[i] = (q[j] - p[j]) * (r[k] - p[k]) - (q[k] - p[k]) * (r[j] - p[j]);
    }
    const double length = wold_hypot(wold_hypot(normal[0], normal[1]), normal[2]);
    const double *corners[] = {p, q, r};
    for (int n = 0; n < 3 && length > 1e-9; n++) {
        wold_vertex vertex = {.colour = {paint.r, paint.g, paint.b, 255}};
        for (int i = 0; i < 3; i++) {
            vertex.position[i] = (float)corners[n][i];
            vertex.normal[i] = (float)(normal[i] / length);
        }
        WOLD_PUSH(b->ctx, &b->shape.indices, (uint32_t)b->shape.vertices.count);
        WOLD_PUSH(b->ctx, &b->shape.vertices, vertex);
    }
}

/* Corners run anticlockwise. */
static void add_quad(builder *b, double corners[4][3], colour paint)
{
    add_triangle(b, corners[0], corners[1], corners[2], paint);
    add_triangle(b, corners[0], corners[2], corners[3], paint);
}

typedef struct turning {
    int sides;
    double x, y, size;
    double rough; /* the share by which each corner may stray */
} turning;

/* Turns an outline, given from the bottom up, about an upright axis. */
static void add_turned(builder *b, turning t, const knot *outline, size_t count)
{
    for (size_t n = 0; n < (count - 1) * (size_t)t.sides; n++) {
        const size_t band = n / (size_t)t.sides;
        double corners[4][3];
        for (size_t c = 0; c < 4; c++) {
            const size_t ring = band + c / 2, side = (n + (c == 1 || c == 2)) % (size_t)t.sides;
            const knot *k = &outline[ring];
            const uint64_t lot =
                wold_hash_cell((uint64_t)t.sides, (int64_t)ring, k->out > 0 ? (int64_t)side : 0);
            const double size = t.size * (1 + t.rough * (2 * wold_unit(lot) - 1));
            const double angle = 2 * WOLD_PI * ((double)side + 0.5) / t.sides;
            corners[c][0] = t.x + size * k->out * wold_sin(angle);
            corners[c][1] = t.y + size * k->up;
            corners[c][2] = size * k->out * wold_cos(angle);
        }
        add_quad(b, corners, outline[band].paint);
    }
}

static void add_rock(builder *b, int sides, double radius)
{
    const knot outline[] = {{0.6, -0.6, stone},  {0.9, -0.1, stone},  {0.88, 0.35, stone},
                            {0.66, 0.72, stone}, {0.33, 0.93, stone}, {0, 1, stone}};
    add_turned(b, (turning){sides, .size = radius, .rough = 0.15}, outline, WOLD_COUNT(outline));
}

static void add_cone(builder *b)
{
    const knot foot[] = {{0.3, -0.04, rubber}, {0.3, 0.04, rubber}, {0, 0.04, rubber}};
    const knot cone[] = {{0.16, 0.04, orange},
                         {0.108, 0.32, white},
                         {0.075, 0.5, orange},
                         {0.03, 0.75, orange},
                         {0, 0.75, orange}};
    add_turned(b, (turning){4, .size = 1}, foot, WOLD_COUNT(foot));
    add_turned(b, (turning){12, .size = 1}, cone, WOLD_COUNT(cone));
}

/* Five stacks of four, over one that is buried. */
static void add_tyres(builder *b)
{
    for (int stack = 0; stack < 5; stack++) {
        for (int level = -1; level < 4; level++) {
            const colour paint = level < 2 ? rubber : stack % 2 ? white : red;
            const knot tyre[] = {{0.25, 0, paint},    {0.3, 0.05, paint},   {0.3, 0.18, paint},
                                 {0.25, 0.23, paint}, {0.17, 0.23, rubber}, {0, 0.05, rubber}};
            add_turned(b, (turning){10, 0.6 * (stack - 2), 0.23 * level, 1}, tyre,
                       WOLD_COUNT(tyre) - (level < 3 ? 2 : 0));
        }
    }
}

/* A concrete block 3 m long, with a painted top. */
static void add_barrier(builder *b)
{
    const knot outline[] = {{0.3, -0.3, concrete}, {0.3, 0.08, concrete}, {0.14, 0.33, concrete},
                            {0.11, 0.62, red},     {0.09, 0.85, red},     {0, 0.85, red}};
    for (const knot *low = outline; low + 1 < outline + WOLD_COUNT(outline); low++) {
        const knot *high = low + 1;
        for (int side = -1; side < 2; side += 2) {
            const double end = 1.5 * side, foot = side * low->out, head = side * high->out;
            add_quad(b,
                     (double[4][3]){{end, low->up, foot},
                                    {end, low->up, -foot},
                                    {end, high->up, -head},
                                    {end, high->up, head}},
                     low->paint);
            for (int stripe = 0; stripe < 4; stripe++) {
                const double from = end * (stripe / 2.0 - 1), to = from + end / 2;
                add_quad(b,
                         (double[4][3]){{from, low->up, foot},
                                        {to, low->up, foot},
                                        {to, high->up, head},
                                        {from, high->up, head}},
                         low->up > 0.5 && (stripe + (side > 0)) % 2 ? white : low->paint);
            }
        }
    }
}

static wold_status add_shape(wold_model *model, const wold_material *material,
                             const wold_shape *shape, wold_error *err)
{
    if (wold_shape_failed(shape))
        return wold_no_memory(err);
    return wold_model_add(model, material, shape->vertices.items, shape->vertices.count,
                          shape->indices.items, shape->indices.count, err);
}

static wold_status add_tree(wold_context *ctx, wold_model *model, wold_material material,
                            wold_error *err)
{
    wold_shape parts[2] = {0};
    wold_status status = wold_shape_tree(ctx, WOLD_OAK, false, &parts[0], &parts[1], err);
    for (int leaves = 0; leaves < 2; leaves++) {
        for (size_t i = 0; i < 3 * parts[leaves].vertices.count; i++)
            parts[leaves].vertices.items[i / 3].position[i % 3] *= TREE_HEIGHT;
        material.name = leaves ? "prop-tree-leaves" : "prop-tree-bark";
        material.texture_file = leaves ? WOLD_PROP_LEAVES : WOLD_PROP_BARK;
        material.alpha = leaves ? WOLD_ALPHA_MASK : WOLD_ALPHA_OPAQUE;
        /* A face for each side, since a double-sided material would turn the crown's normals. */
        for (size_t i = leaves ? parts[1].indices.count : 0; i-- > 0;)
            WOLD_PUSH(ctx, &parts[1].indices, parts[1].indices.items[i]);
        if (status == WOLD_OK)
            status = add_shape(model, &material, &parts[leaves], err);
        wold_shape_free(ctx, &parts[leaves]);
    }
    return status;
}

wold_status wold_prop_shape(wold_context *ctx, wold_prop_model *prop, wold_error *err)
{
    wold_material material;
    wold_material_init(&material, sizeof material);
    material.name = prop->name;
    builder b = {ctx};
    switch (prop->kind) {
    case WOLD_PROP_ROCK:
        add_rock(&b, 7, 0.8);
        break;
    case WOLD_PROP_BOULDER:
        add_rock(&b, 10, 2.2);
        break;
    case WOLD_PROP_CONE:
        add_cone(&b);
        break;
    case WOLD_PROP_TYRES:
        add_tyres(&b);
        break;
    case WOLD_PROP_BARRIER:
        add_barrier(&b);
        break;
    default:
        return add_tree(ctx, prop->model, material, err);
    }
    const wold_status status = add_shape(prop->model, &material, &b.shape, err);
    wold_shape_free(ctx, &b.shape);
    return status;
}
