/* The built-in plants' textures. Each fills a clear canvas of any size. */
#ifndef WOLD_VEGETATION_ART_TEXTURES_H
#define WOLD_VEGETATION_ART_TEXTURES_H

#include "vegetation/art/canvas.h"
#include "vegetation/grain.h"
#include "vegetation/habitat.h"

/* A number from -1 to 1 for one feature of one thing. Art has no seed: every world's is the same.
 */
static inline float wold_quirk(int thing, int feature)
{
    return wold_grain_corner(7, (uint32_t)thing, (uint32_t)feature);
}

/* The turn between one shoot and the next, which never lines two up. */
#define WOLD_GOLDEN_ANGLE 2.39996323F

/* A branch with its leaves, growing up from the middle of the bottom edge. A spruce's lies within
 * the kite that joins the edges' middles. A bough is a larger branch, for a model of few cards. */
void wold_paint_foliage(wold_tree_kind kind, bool bough, const wold_canvas *canvas);

/* Repeats both ways; the trunk runs down the picture. */
void wold_paint_bark(wold_tree_kind kind, const wold_canvas *canvas);

/* A plant of the ground cover, as engine-format's recipe describes it. */
typedef struct wold_cover {
    const char *name;
    void (*paint)(const wold_canvas *canvas); /* a clump, standing on the bottom edge */
    double density;                           /* clumps to a square metre */
    double height, card_width;                /* metres; and heights */
    double patchiness, patch_metres;
    double canopy[2]; /* the least and the most closure that it grows under */
} wold_cover;

enum {
    WOLD_COVER_COUNT = 5
};

extern const wold_cover wold_covers[WOLD_COVER_COUNT];

#endif
