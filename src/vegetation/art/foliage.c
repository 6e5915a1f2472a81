#include "vegetation/art/textures.h"

static const wold_rgb twig_colour = {66, 56, 42};

/* Leaves or needles gathered in sprigs at the ends of twigs. */
typedef struct spray {
    wold_brush brush;
    int sprigs, leaves;
    float sprig_length, leaf_length, leaf_width;
    float splay; /* radians between a leaf and its twig */
    float droop; /* how far sprigs turn to hang straight down, 0 to 1 */
    wold_rgb dark, light;
} spray;

static const spray sprays[] = {
    [WOLD_PINE] =
        {WOLD_BRUSH_BLADE, 56, 24, 0.06F, 0.062F, 0.0105F, 0.85F, 0, {56, 82, 56}, {112, 138, 86}},
    [WOLD_OAK] =
        {WOLD_BRUSH_LOBED, 44, 10, 0.11F, 0.062F, 0.038F, 0.95F, 0, {54, 78, 40}, {116, 140, 74}},
    [WOLD_BIRCH] =
        {WOLD_BRUSH_LEAF, 44, 14, 0.2F, 0.04F, 0.028F, 0.9F, 0.85F, {70, 96, 46}, {134, 154, 82}},
};

static void paint_twig(const wold_canvas *canvas, wold_spot from, wold_spot to, float width)
{
    wold_canvas_stroke(canvas,
                       &(wold_stroke){WOLD_BRUSH_STEM, from, to, width, twig_colour, twig_colour});
}

/* Sprigs fill a ragged disc, from its rim inwards. */
static wold_spot sprig_middle(const spray *s, int sprig)
{
    const float angle = (float)sprig * WOLD_GOLDEN_ANGLE + 0.3F * wold_quirk(sprig, 0);
    const float rim = 0.46F - s->sprig_length / 2 - s->leaf_length * 0.7F;
    const float ragged =
        0.92F + 0.08F * (float)wold_sin(5 * angle + 1) + 0.07F * wold_quirk(sprig, 1);
    return wold_spot_towards((wold_spot){0.5F, 0.5F}, angle,
                             rim * ragged * sqrtf(1 - ((float)sprig + 0.5F) / (float)s->sprigs) *
                                 1.1F);
}

static float sprig_angle(const spray *s, int sprig, wold_spot middle)
{
    const float outwards = (float)wold_atan2(middle.x - 0.5F, 0.72F - middle.y);
    const float down = outwards < 0 ? (float)-WOLD_PI : (float)WOLD_PI;
    return outwards + (down - outwards) * s->droop +
           0.5F * (1.2F - s->droop) * wold_quirk(sprig, 2);
}

static void paint_sprig(const wold_canvas *canvas, const spray *s, int sprig)
{
    const wold_spot middle = sprig_middle(s, sprig);
    const float angle = sprig_angle(s, sprig, middle);
    const wold_spot base = wold_spot_towards(middle, angle, -s->sprig_length / 2);
    const wold_spot tip = {2 * middle.x - base.x, 2 * middle.y - base.y};
    const float sunlit = 0.45F + 0.35F * wold_quirk(sprig, 3) + 0.35F * (0.5F - middle.y);
    for (int leaf = 0; leaf < s->leaves; leaf++) {
        const int id = sprig * 64 + leaf;
        const float t = (float)leaf / (float)(s->leaves - 1), side = leaf % 2 ? 1 : -1;
        const wold_spot from = {base.x + (tip.x - base.x) * t, base.y + (tip.y - base.y) * t};
        const float turn = side * s->splay * (1.25F - t * t) + 0.4F * wold_quirk(id, 4);
        const float size = 1 + 0.22F * wold_quirk(id, 5);
        const wold_rgb colour =
            wold_rgb_mix(s->dark, s->light, sunlit + 0.3F * (t - 0.5F) + 0.45F * wold_quirk(id, 6));
        wold_canvas_stroke(
            canvas, &(wold_stroke){s->brush, from,
                                   wold_spot_towards(from, angle + turn, s->leaf_length * size),
                                   s->leaf_width * size * (0.85F + 0.2F * wold_quirk(id, 7)),
                                   wold_rgb_lit(colour, 0.88F), wold_rgb_lit(colour, 1.06F)});
    }
}

static void paint_spray(const wold_canvas *canvas, spray s, bool bough)
{
    if (bough) {
        s.sprigs = s.sprigs * 2;
        s.sprig_length *= 0.66F;
        s.leaf_length *= 0.72F;
        s.leaf_width *= 0.85F;
    }
    paint_twig(canvas, (wold_spot){0.5F, 0.9F}, (wold_spot){0.5F, 0.35F}, 0.011F);
    for (int sprig = 0; sprig < s.sprigs; sprig += bough ? 4 : 2) {
        const wold_spot end = sprig_middle(&s, sprig);
        const float fork = (float)wold_clamp(end.y + 0.7 * fabsf(end.x - 0.5F), 0.35, 0.88);
        paint_twig(canvas, (wold_spot){0.5F, fork}, end, 0.005F);
    }
    for (int sprig = 0; sprig < s.sprigs; sprig++)
        paint_sprig(canvas, &s, sprig);
}

static void paint_shoot(const wold_canvas *canvas, wold_spot from, float angle, float length,
                        float width, float sunlit)
{
    static const wold_rgb dark = {42, 66, 46}, light = {96, 124, 74};
    wold_canvas_stroke(canvas, &(wold_stroke){WOLD_BRUSH_NEEDLES, from,
                                              wold_spot_towards(from, angle, length), width,
                                              wold_rgb_mix(dark, light, sunlit - 0.25F),
                                              wold_rgb_mix(dark, light, sunlit + 0.3F)});
}

/* A spruce's branch is a feather of shoots, each with smaller ones along it. */
static void paint_feather(const wold_canvas *canvas, bool bough)
{
    const int count = bough ? 40 : 30;
    const float width = bough ? 0.022F : 0.023F;
    paint_twig(canvas, (wold_spot){0.5F, 1}, (wold_spot){0.5F, 0.2F}, 0.016F);
    for (int shoot = 0; shoot < count; shoot++) {
        const wold_spot from = {0.5F, 0.97F - 0.84F * (float)shoot / (float)count};
        const float angle = 0.85F + 0.12F * wold_quirk(shoot, 0), side = shoot % 2 ? 1 : -1;
        /* As far as the kite's edge, less a ragged margin. */
        const float across = (float)wold_sin(angle), up = (float)wold_cos(angle);
        const float room = (float)wold_min(from.y / (across + up), 3.2F * (1.02F - from.y));
        const float length = room * (0.8F + 0.14F * wold_quirk(shoot, 1));
        const float sunlit = 0.3F + 0.2F * wold_quirk(shoot, 2) + 0.3F * (1 - from.y);
        const int twigs = (int)(length / 0.026F);
        for (int twig = 1; twig < twigs; twig++) {
            const float t = (float)twig / (float)twigs, quirk = wold_quirk(shoot * 64 + twig, 3);
            paint_shoot(canvas, wold_spot_towards(from, side * angle, length * t),
                        side * angle + (twig % 2 ? 0.65F : -0.65F) + 0.2F * quirk,
                        0.085F * (1.1F - 0.7F * t) + 0.012F * quirk, width * 0.85F,
                        sunlit + 0.3F * (t - 0.5F) + 0.15F * quirk);
        }
        paint_shoot(canvas, from, side * angle, length, width, sunlit);
    }
    paint_shoot(canvas, (wold_spot){0.5F, 0.3F}, 0, 0.27F, width, 0.6F);
}

void wold_paint_foliage(wold_tree_kind kind, bool bough, const wold_canvas *canvas)
{
    if (kind == WOLD_SPRUCE)
        paint_feather(canvas, bough);
    else
        paint_spray(canvas, sprays[kind], bough);
}
