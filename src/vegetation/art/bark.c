#include "vegetation/art/textures.h"

/* Plates of bark with furrows between; for birch, the furrows are dark bands round the trunk. */
static const struct bark {
    uint32_t across, down; /* plates in each direction: powers of two */
    float furrow_width;
    wold_rgb furrow, plate, stain;
} barks[] = {
    [WOLD_SPRUCE] = {16, 16, 0.22F, {74, 60, 50}, {126, 106, 90}, {120, 118, 102}},
    [WOLD_PINE] = {8, 8, 0.16F, {70, 50, 40}, {152, 108, 78}, {128, 108, 92}},
    [WOLD_OAK] = {16, 4, 0.34F, {68, 60, 50}, {132, 120, 102}, {116, 124, 98}},
    [WOLD_BIRCH] = {4, 32, 0.3F, {46, 44, 40}, {216, 212, 200}, {176, 172, 156}},
};

static inline float tiled(uint32_t seed, float u, float v, uint32_t across, uint32_t down)
{
    return wold_grain_tiled(seed, u * (float)across, v * (float)down, across - 1, down - 1);
}

void wold_paint_bark(wold_tree_kind kind, const wold_canvas *canvas)
{
    const struct bark *bark = &barks[kind];
    for (int j = 0; j < canvas->height; j++) {
        for (int i = 0; i < canvas->width; i++) {
            const float u = (float)i / (float)canvas->width, v = (float)j / (float)canvas->height;
            const float blotch = tiled(1, u, v, 4, 8), fine = tiled(2, u, v, 32, 64);
            const float plates = tiled(3, u + 0.015F * blotch, v, bark->across, bark->down);
            const float ridge = kind == WOLD_BIRCH ? 0.78F - plates + 0.45F * blotch + 0.15F * fine
                                                   : fabsf(plates + 0.16F * fine);
            const wold_rgb plate =
                wold_rgb_mix(bark->plate, bark->stain, wold_saturate(blotch + 0.2F));
            const wold_rgb colour = wold_rgb_lit(
                wold_rgb_mix(bark->furrow, plate, wold_saturate(ridge / bark->furrow_width)),
                1 + 0.08F * fine);
            uint8_t *pixel = canvas->pixels[j * canvas->width + i];
            pixel[0] = wold_channel(colour.r);
            pixel[1] = wold_channel(colour.g);
            pixel[2] = wold_channel(colour.b);
            pixel[3] = 255;
        }
    }
}
