#include "vegetation/art/shape.h"

#include "core/error.h"
#include "vegetation/art/textures.h"

#define ROOT_DEPTH 0.04F  /* keeps a trunk's downhill side in the ground */
#define BARK_REPEAT 0.14F /* of the tree's height */

typedef float vec __attribute__((vector_size(16))); /* x, y, z and nothing */

static const vec up = {0, 1, 0};

static float dot(vec a, vec b)
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static vec cross(vec a, vec b)
{
    return (vec){a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

static vec unit(vec a)
{
    const float length = sqrtf(dot(a, a));
    return length > 1e-9F ? a / length : up;
}

static vec heading(float angle)
{
    return (vec){(float)wold_cos(angle), 0, (float)wold_sin(angle)};
}

static vec wobble(int thing, int feature)
{
    return (vec){wold_quirk(thing, feature), wold_quirk(thing, feature + 1),
                 wold_quirk(thing, feature + 2)};
}

/* Sizes are shares of the tree's height. */
typedef struct habit {
    float trunk_radius, trunk_top, sway;
    float crown_base, crown_radius;
    float widest; /* how far up the crown, 0 to 1 */
    /* The crown of all but the spruce is made of lobes, each at the end of a limb. */
    int lobes, cards; /* and the cards in each */
    float lobe_radius, card_size;
    float squash;  /* a lobe's height over its width */
    float climb;   /* of a limb: rise over run */
    bool hanging;  /* cards keep upright, as their leaves hang down */
    float foot[3]; /* tints the bark at the ground */
} habit;

static const habit habits[] = {
    [WOLD_SPRUCE] = {0.0135F, 0.97F, 0.002F, 0.13F, 0.215F, .foot = {0.85F, 0.9F, 0.8F}},
    [WOLD_PINE] = {0.013F,
                   0.93F,
                   0.012F,
                   0.48F,
                   0.23F,
                   0.45F,
                   15,
                   10,
                   0.075F,
                   0.135F,
                   0.42F,
                   0.35F,
                   false,
                   {0.52F, 0.68F, 0.85F}},
    [WOLD_OAK] = {0.021F,
                  0.8F,
                  0.014F,
                  0.2F,
                  0.34F,
                  0.45F,
                  22,
                  11,
                  0.1F,
                  0.155F,
                  0.72F,
                  0.65F,
                  false,
                  {0.85F, 0.92F, 0.78F}},
    [WOLD_BIRCH] = {0.0105F,
                    0.9F,
                    0.016F,
                    0.27F,
                    0.21F,
                    0.36F,
                    19,
                    8,
                    0.066F,
                    0.135F,
                    1.3F,
                    1.3F,
                    true,
                    {0.35F, 0.35F, 0.33F}},
};

typedef struct grower {
    wold_context *ctx;
    const habit *habit;
    int id; /* sets this kind's quirks apart */
    bool light;
    wold_shape *solid, *foliage;
} grower;

void wold_shape_free(wold_context *ctx, wold_shape *shape)
{
    WOLD_VEC_FREE(ctx, &shape->vertices);
    WOLD_VEC_FREE(ctx, &shape->indices);
}

static void add_vertex(const grower *g, wold_shape *shape, vec at, vec normal, wold_spot uv,
                       vec tint)
{
    normal = unit(normal);
    tint *= 255;
    WOLD_PUSH(
        g->ctx, &shape->vertices,
        (wold_vertex){{at[0], at[1], at[2]},
                      {normal[0], normal[1], normal[2]},
                      {uv.x, uv.y},
                      {wold_channel(tint[0]), wold_channel(tint[1]), wold_channel(tint[2]), 255}});
}

static void add_triangle(const grower *g, wold_shape *shape, size_t a, size_t b, size_t c)
{
    WOLD_PUSH(g->ctx, &shape->indices, (uint32_t)a);
    WOLD_PUSH(g->ctx, &shape->indices, (uint32_t)b);
    WOLD_PUSH(g->ctx, &shape->indices, (uint32_t)c);
}

/* Most viewers turn a double-sided card's normals round from behind, which blackens it. So a light
 * tree, which is made for any viewer, has a triangle for each side. */
static void add_leaf_triangle(const grower *g, size_t a, size_t b, size_t c)
{
    add_triangle(g, g->foliage, a, b, c);
    if (g->light)
        add_triangle(g, g->foliage, a, c, b);
}

static void add_card(const grower *g, size_t first)
{
    add_leaf_triangle(g, first, first + 1, first + 2);
    add_leaf_triangle(g, first, first + 2, first + 3);
}

static vec trunk_at(const grower *g, float y)
{
    const float sway = g->habit->sway * wold_saturate(4 * y);
    return (vec){sway * (float)wold_sin(7 * y + (float)g->id), y,
                 sway * (float)wold_sin(5 * y + 2 * (float)g->id)};
}

static float trunk_radius(const grower *g, float y)
{
    const float flare = wold_saturate(1 - y / 0.05F);
    return g->habit->trunk_radius *
           (1.04F - wold_saturate(y / g->habit->trunk_top) + 0.45F * flare);
}

/* Wood is shaded within the crown, and stained near the ground. */
static vec bark_tint(const grower *g, float y)
{
    const vec foot = {g->habit->foot[0], g->habit->foot[1], g->habit->foot[2]};
    const float stain = wold_saturate(1 - y / (0.9F * g->habit->crown_base));
    return (1 + (foot - 1) * stain) * (1 - 0.3F * wold_saturate((y - g->habit->crown_base) * 6));
}

static void add_tube(const grower *g, const vec *path, const float *radii, int count, int sides)
{
    const size_t first = g->solid->vertices.count, ring = (size_t)sides + 1;
    float run = 0;
    for (int i = 0; i < count; i++) {
        const vec step = path[i] - path[i ? i - 1 : 0];
        const vec along = unit(path[i + 1 < count ? i + 1 : i] - path[i ? i - 1 : 0]);
        /* No limb points quite this way. */
        const vec across = unit(cross(along, (vec){0.6F, -0.3F, 0.74F}));
        run += sqrtf(dot(step, step));
        for (int k = 0; k <= sides; k++) {
            const vec turn = heading((float)(k % sides) * (float)(2 * WOLD_PI) / (float)sides);
            const vec out = across * turn[0] + cross(along, across) * turn[2];
            const wold_spot uv = {(float)k / (float)sides,
                                  g->light ? (float)(i % 2) : -run / BARK_REPEAT};
            add_vertex(g, g->solid, path[i] + out * radii[i], out, uv, bark_tint(g, path[i][1]));
            if (i && k) {
                const size_t at = first + (size_t)i * ring + (size_t)k;
                add_triangle(g, g->solid, at - ring - 1, at - ring, at);
                add_triangle(g, g->solid, at - ring - 1, at, at - 1);
            }
        }
    }
}

static void add_trunk(const grower *g)
{
    static const float full[] = {-ROOT_DEPTH, 0.01F, 0.06F, 0.2F, 0.36F, 0.52F, 0.68F, 0.84F, 1};
    static const float light[] = {-ROOT_DEPTH, 0.4F, 1};
    const int count = g->light ? WOLD_COUNT(light) : WOLD_COUNT(full);
    vec path[WOLD_COUNT(full)];
    float radii[WOLD_COUNT(full)];
    for (int i = 0; i < count; i++) {
        const float y = (g->light ? light : full)[i] * g->habit->trunk_top;
        path[i] = trunk_at(g, y);
        radii[i] = trunk_radius(g, g->light && i == 0 ? 0.025F : y);
    }
    add_tube(g, path, radii, count, g->light ? 4 : 7);
}

static void add_limb(const grower *g, vec end, int lobe)
{
    const habit *h = g->habit;
    const float run = sqrtf(end[0] * end[0] + end[2] * end[2]);
    /* Low limbs leave the trunk one above another, not as a whorl. */
    const float lowest = h->crown_base + 0.016F * (float)(lobe - 1);
    const float y =
        (float)wold_clamp(end[1] - h->climb * run - 0.03F, lowest, 0.92F * h->trunk_top);
    const vec start = trunk_at(g, y), span = end - start;
    const float radius = 0.5F * trunk_radius(g, y) + 0.001F, crook = 0.09F * sqrtf(dot(span, span));
    const vec path[] = {start, start + span * 0.5F + (wobble(g->id + lobe, 20) - up * 0.6F) * crook,
                        end};
    add_tube(g, path, (float[]){radius, 0.62F * radius, 0.2F * radius}, 3, 3);
}

/* Leaves are a little warmer or cooler from one card to the next. A light tree's few corners are
 * most of what is seen of it, so their shade is milder. */
static vec leaf_tint(const grower *g, int card, float light)
{
    const float warmth = wold_quirk(card, 12);
    return (vec){0.92F + 0.08F * warmth, 0.97F + 0.03F * warmth, 0.92F - 0.08F * warmth} *
           (g->light ? 0.2F + 0.8F * light : light);
}

/* A card's corner is lit as part of its lobe and of the whole crown, not as a flat sheet. */
static void add_leaf_vertex(const grower *g, vec at, vec lobe, wold_spot uv, int card)
{
    const habit *h = g->habit;
    const float half = (1 - h->crown_base) / 2;
    const vec in_crown = (at - up * (1 - half)) / (vec){h->crown_radius, half, h->crown_radius, 1};
    const vec in_lobe = unit((at - lobe) / (vec){1, h->squash, 1, 1});
    const float depth = wold_saturate(sqrtf(dot(in_crown, in_crown)));
    const float light = (0.3F + 0.7F * depth * depth) * (0.84F + 0.2F * in_crown[1]) *
                        (0.76F + 0.42F * in_lobe[1]) * (1 + 0.16F * wold_quirk(card, 13));
    add_vertex(g, g->foliage, at, in_crown + in_lobe * 0.55F + up * 0.5F, uv,
               leaf_tint(g, card, wold_saturate(light + 0.08F)));
}

typedef struct leaf_card {
    vec centre, facing;
    float side;
} leaf_card;

/* Cards lie round their lobe's upper side, like the scales of a cone. */
static leaf_card full_card(const grower *g, int lobe, int k, int id)
{
    const habit *h = g->habit;
    const float y = 1 - 1.7F * ((float)k + 0.5F) / (float)h->cards;
    const vec way = heading((float)(k + lobe) * WOLD_GOLDEN_ANGLE) * sqrtf(1 - y * y) + up * y;
    const vec squash = {1, h->squash, 1, 1};
    return (leaf_card){way * squash * (0.62F * h->lobe_radius),
                       (way + wobble(id, 0) * 0.6F) / squash,
                       h->card_size * (1 + 0.15F * wold_quirk(id, 6))};
}

/* Two cards cross in each lobe: one nearly upright, and one that leans back to face the sky. */
static leaf_card light_card(const grower *g, vec outwards, int k, int id)
{
    const habit *h = g->habit;
    const vec out = unit(outwards * (vec){1, 0, 1} + wobble(id, 0) * (vec){0.1F, 0, 0.1F}),
              aside = cross(up, out);
    const vec facing = k ? out * 0.7F + aside * 0.8F + up * 0.1F
                         : out * 0.7F - aside * 0.6F + up * (0.6F / h->squash);
    return (leaf_card){{0}, facing + wobble(id, 0) * 0.15F, h->card_size + 1.2F * h->lobe_radius};
}

static void add_lobe(const grower *g, vec middle, int lobe, float size)
{
    static const wold_spot corners[] = {{0, 1}, {1, 1}, {1, 0}, {0, 0}};
    const habit *h = g->habit;
    const vec outwards = unit(middle - up * (h->crown_base + 0.1F));
    const vec flatten = {1, g->light ? (1 + h->squash) / 2 : 1, 1};
    for (int k = 0; k < (g->light ? 2 : h->cards); k++) {
        const int id = g->id + lobe * 32 + k;
        const leaf_card card =
            g->light ? light_card(g, outwards, k, id) : full_card(g, lobe, k, id);
        const vec facing = unit(card.facing + outwards * 0.2F);
        const vec growth = h->hanging ? up + wobble(id, 3) * 0.2F : outwards + wobble(id, 3) * 0.7F;
        const vec right = unit(cross(growth, facing)), top = cross(facing, right);
        const size_t first = g->foliage->vertices.count;
        for (int c = 0; c < 4; c++) {
            const vec offset = right * (corners[c].x - 0.5F) + top * (0.5F - corners[c].y);
            add_leaf_vertex(g, middle + (card.centre + offset * flatten * card.side) * size, middle,
                            corners[c], id);
        }
        add_card(g, first);
    }
}

static void add_lobed_crown(const grower *g)
{
    const habit *h = g->habit;
    const float margin = h->lobe_radius * h->squash;
    const float low = h->crown_base + margin, high = 0.97F - margin;
    for (int lobe = 0; lobe < h->lobes; lobe++) {
        const int id = g->id + lobe;
        const float t = (float)lobe / (float)(h->lobes - 1);
        const float off = (t - h->widest) / (t > h->widest ? 1 - h->widest : h->widest * 1.5F);
        const float reach = (h->crown_radius - 0.9F * h->lobe_radius) *
                            sqrtf(wold_saturate(1 - off * off)) *
                            (0.88F + 0.24F * wold_quirk(id, 8));
        const float turn = (float)lobe * WOLD_GOLDEN_ANGLE + 0.35F * wold_quirk(id, 9);
        const vec middle = trunk_at(g, low + (high - low) * t) + heading(turn) * reach;
        if (!g->light)
            add_limb(g, middle, lobe);
        add_lobe(g, middle, lobe, 1.04F - 0.16F * t + 0.14F * wold_quirk(id, 10));
    }
}

/* A kite, folded down on both sides of its spine like a roof. t is how far up the crown it is. */
static void add_spruce_branch(const grower *g, int branch, float t)
{
    const habit *h = g->habit;
    const int id = g->id + branch;
    const vec out = heading((float)branch * WOLD_GOLDEN_ANGLE + 0.3F * wold_quirk(id, 0));
    const vec aside = cross(up, out),
              base = trunk_at(g, h->crown_base + 0.07F + (0.9F - h->crown_base) * t);
    const float length =
        (h->crown_radius * (1 - t) * (0.75F + 0.25F * wold_saturate(8 * t)) + 0.03F) *
        (0.92F + (g->light ? 0.1F : 0.2F) * wold_quirk(id, 1));
    const float rise = -0.5F + 0.85F * t * t + 0.14F * wold_quirk(id, 2);
    const vec tip = base + (out + up * rise) * length;
    const vec middle = (base + tip) / 2 - up * (0.09F * length);
    const float half = g->light ? 0.55F * length + 0.03F : 0.34F * length + 0.01F,
                roll = 0.25F * wold_quirk(id, 3);
    const vec points[] = {base, middle - (aside + up * (0.75F + roll)) * half, tip,
                          middle + (aside - up * (0.75F - roll)) * half, middle};
    static const wold_spot uvs[] = {{0.5F, 1}, {1, 0.5F}, {0.5F, 0}, {0, 0.5F}, {0.5F, 0.5F}};
    static const float lights[] = {0.22F, 0.66F, 1.1F, 0.66F, 0.66F}, sides[] = {0, -1, 0, 1, 0};
    const size_t first = g->foliage->vertices.count;
    for (int i = 0; i < (g->light ? 4 : 5); i++)
        add_vertex(g, g->foliage, points[i], out + aside * (0.5F * sides[i]) + up * 0.8F, uvs[i],
                   leaf_tint(g, id, wold_saturate(lights[i] * (0.8F + 0.45F * t))));
    if (g->light)
        add_card(g, first);
    for (size_t i = 0; !g->light && i < 4; i++)
        add_leaf_triangle(g, first + i, first + (i + 1) % 4, first + 4);
}

/* Two crossed upright kites make the leading shoot, and fill out a light tree's middle. */
static void add_spruce_spire(const grower *g, float top, float length, float width)
{
    static const wold_spot uvs[] = {{0.5F, 1}, {1, 0.5F}, {0.5F, 0}, {0, 0.5F}};
    for (int card = 0; card < 2; card++) {
        const vec aside = heading((float)card * (float)(WOLD_PI / 2) + length);
        const size_t first = g->foliage->vertices.count;
        for (int i = 0; i < 4; i++) {
            const vec out = aside * (uvs[i].x - 0.5F);
            add_vertex(g, g->foliage, trunk_at(g, top - length * uvs[i].y) + out * width, up + out,
                       uvs[i], leaf_tint(g, card, top * top - 0.4F * uvs[i].y - 0.05F));
        }
        add_card(g, first);
    }
}

static void add_spruce_crown(const grower *g)
{
    const int count = g->light ? 40 : 190;
    for (int branch = 0; branch < count; branch++) {
        const float t = (float)branch / (float)count;
        add_spruce_branch(g, branch, g->light ? 0.92F * t : t * (1.25F - 0.25F * t));
    }
    add_spruce_spire(g, 1.02F, 0.2F, 0.085F);
    if (g->light) {
        add_spruce_spire(g, 0.94F, 0.5F, 0.23F);
        add_spruce_spire(g, 0.72F, 0.6F, 0.36F);
    }
}

static void scale_shape(wold_shape *shape, float scale)
{
    for (size_t i = 0; i < shape->vertices.count; i++)
        for (int axis = 0; axis < 3; axis++)
            shape->vertices.items[i].position[axis] *= scale;
}

wold_status wold_shape_tree(wold_context *ctx, wold_tree_kind kind, bool light, wold_shape *solid,
                            wold_shape *foliage, wold_error *err)
{
    const grower g = {ctx, &habits[kind], 1000 * (int)kind + 1, light, solid, foliage};
    add_trunk(&g);
    if (kind == WOLD_SPRUCE)
        add_spruce_crown(&g);
    else
        add_lobed_crown(&g);
    if (wold_shape_failed(solid) || wold_shape_failed(foliage))
        return wold_no_memory(err);
    float top = 0;
    for (size_t i = 0; i < foliage->vertices.count; i++)
        top = (float)wold_max(top, foliage->vertices.items[i].position[1]);
    scale_shape(solid, 1 / top);
    scale_shape(foliage, 1 / top);
    return WOLD_OK;
}
