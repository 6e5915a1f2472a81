/* The ground cover's cards: clumps of arching stalks. */
#include "vegetation/art/textures.h"

enum {
    JOINTS = 6
};

typedef struct stalk {
    wold_spot joints[JOINTS + 1];
    float angles[JOINTS];
} stalk;

/* It leans this many radians by its tip. */
static stalk bend_stalk(float foot, float length, float lean)
{
    stalk s = {{{foot, 1}}};
    for (int i = 0; i < JOINTS; i++) {
        const float t = (float)i / (JOINTS - 1);
        s.angles[i] = lean * (0.2F + 0.8F * t * t);
        s.joints[i + 1] = wold_spot_towards(s.joints[i], s.angles[i], length / JOINTS);
    }
    return s;
}

/* One stalk of a clump whose feet spread this far from the middle. Outer ones lean outwards. */
static stalk grow_stalk(int id, float spread, float length, float arch)
{
    const float foot = wold_quirk(id, 0), lean = 0.7F * foot + 0.6F * wold_quirk(id, 1);
    return bend_stalk(0.5F + spread * foot,
                      length * (0.78F + 0.22F * wold_quirk(id, 2) - 0.2F * foot * foot),
                      lean * arch);
}

static void paint_stalk(const wold_canvas *canvas, const stalk *s, float width, wold_rgb colour)
{
    const wold_rgb root = wold_rgb_lit(colour, 0.68F);
    for (int i = 0; i < JOINTS; i++) {
        const float t = (float)i / JOINTS;
        /* Overlapping the next piece leaves no gap on the outside of a bend. */
        const wold_spot end = wold_spot_towards(s->joints[i + 1], s->angles[i], 0.005F);
        wold_canvas_stroke(canvas,
                           &(wold_stroke){i + 1 < JOINTS ? WOLD_BRUSH_STEM : WOLD_BRUSH_BLADE,
                                          s->joints[i], end, width * (1 - 0.5F * t * t),
                                          wold_rgb_mix(root, colour, t),
                                          wold_rgb_mix(root, colour, t + 1.0F / JOINTS)});
    }
}

static void paint_blades(const wold_canvas *canvas, int count, float length)
{
    static const wold_rgb green = {82, 112, 52}, dry = {128, 136, 78};
    for (int i = 0; i < count; i++) {
        const stalk blade = grow_stalk(i, 0.27F, length, 0.7F);
        const float dryness = 0.5F + 0.5F * wold_quirk(i, 3);
        paint_stalk(canvas, &blade, 0.017F, wold_rgb_mix(green, dry, dryness * dryness));
    }
}

static void paint_grass(const wold_canvas *canvas)
{
    paint_blades(canvas, 64, 1);
}

static void paint_meadow_grass(const wold_canvas *canvas)
{
    static const wold_rgb straw = {128, 132, 78}, seed = {156, 142, 100};
    for (int i = 0; i < 15; i++) {
        const stalk stem = grow_stalk(100 + i, 0.26F, 0.88F, 0.42F);
        const wold_spot top = stem.joints[JOINTS];
        const float angle = stem.angles[JOINTS - 1];
        paint_stalk(canvas, &stem, 0.01F, straw);
        wold_canvas_stroke(canvas,
                           &(wold_stroke){WOLD_BRUSH_NEEDLES, wold_spot_towards(top, angle, -0.05F),
                                          wold_spot_towards(top, 1.3F * angle, 0.1F), 0.022F, straw,
                                          seed});
    }
    paint_blades(canvas, 40, 0.66F);
}

static void paint_fern(const wold_canvas *canvas)
{
    static const wold_rgb dark = {52, 80, 42}, light = {92, 122, 60};
    const int pairs = 3 * JOINTS;
    for (int i = 0; i < 9; i++) {
        const float side = (float)(i * 4 % 9 - 4) / 4;
        const stalk frond =
            bend_stalk(0.5F + 0.04F * side, 0.9F - 0.42F * fabsf(side) + 0.05F * wold_quirk(i, 5),
                       2.1F * side);
        const wold_rgb colour = wold_rgb_mix(dark, light, (float)i / 9);
        paint_stalk(canvas, &frond, 0.01F, colour);
        for (int leaf = 6; leaf < 2 * pairs; leaf++) {
            const int pair = leaf / 2, joint = pair / 3;
            const float t = (float)pair / (float)pairs, along = (float)(pair % 3) / 3;
            const wold_spot a = frond.joints[joint], b = frond.joints[joint + 1];
            const wold_spot from = {a.x + (b.x - a.x) * along, a.y + (b.y - a.y) * along};
            const float angle = frond.angles[joint] + (leaf % 2 ? 1.2F : -1.2F);
            const wold_spot to = wold_spot_towards(from, angle, 0.22F * sqrtf(t) * (1.06F - t));
            wold_canvas_stroke(canvas, &(wold_stroke){WOLD_BRUSH_LEAF, from, to, 0.026F, colour,
                                                      wold_rgb_lit(colour, 1.12F)});
        }
    }
}

static void paint_flowers(const wold_canvas *canvas, int first, wold_rgb petal, wold_rgb heart)
{
    static const wold_rgb green = {92, 126, 58};
    paint_blades(canvas, 26, 0.6F);
    for (int i = first; i < first + 10; i++) {
        const stalk stem = grow_stalk(i, 0.3F, 0.92F, 0.35F);
        const wold_spot top = stem.joints[JOINTS];
        paint_stalk(canvas, &stem, 0.011F, green);
        for (int k = 0; k < 9; k++) {
            wold_spot end = wold_spot_towards(top, (float)k * (float)(2 * WOLD_PI / 9), 0.045F);
            end.y = top.y + (end.y - top.y) * (0.7F + 0.25F * wold_quirk(i, 4));
            wold_canvas_stroke(canvas, &(wold_stroke){WOLD_BRUSH_STEM, top, end, 0.024F,
                                                      wold_rgb_mix(heart, petal, 0.5F), petal});
        }
        const wold_spot above = {top.x, top.y - 0.01F}, below = {top.x, top.y + 0.01F};
        wold_canvas_stroke(canvas,
                           &(wold_stroke){WOLD_BRUSH_STEM, above, below, 0.024F, heart, heart});
    }
}

static void paint_daisies(const wold_canvas *canvas)
{
    paint_flowers(canvas, 300, (wold_rgb){236, 234, 222}, (wold_rgb){220, 180, 56});
}

static void paint_knapweed(const wold_canvas *canvas)
{
    paint_flowers(canvas, 400, (wold_rgb){156, 104, 170}, (wold_rgb){108, 64, 122});
}

const wold_cover wold_covers[WOLD_COVER_COUNT] = {
    {"grass", paint_grass, 2.2, 0.42, 1.5, 0.15, 26, {0, 0.9}},
    {"meadow-grass", paint_meadow_grass, 0.6, 0.8, 1.1, 0.7, 34, {0, 0.45}},
    {"fern", paint_fern, 0.45, 0.75, 1.5, 0.6, 18, {0.45, 1}},
    {"daisy", paint_daisies, 0.22, 0.5, 1, 0.85, 22, {0, 0.3}},
    {"knapweed", paint_knapweed, 0.12, 0.58, 1, 0.9, 15, {0, 0.4}},
};
