/* A turned rectangle on the ground: where a pad or a stamp lies. */
#ifndef WOLD_LAND_EDITS_FOOTPRINT_H
#define WOLD_LAND_EDITS_FOOTPRINT_H

#include "core/maths.h"

typedef struct wold_footprint {
    double centre[2], size[2];
    double rotation;     /* degrees, anticlockwise on a map */
    double cosine, sine; /* set by wold_footprint_place */
} wold_footprint;

/* Returns what the rectangle covers, with a margin all round it. */
static inline wold_rect wold_footprint_place(wold_footprint *f, double margin)
{
    f->cosine = wold_cos(f->rotation * WOLD_DEGREE);
    f->sine = wold_sin(f->rotation * WOLD_DEGREE);
    const double c = fabs(f->cosine) / 2, s = fabs(f->sine) / 2;
    const double x = c * f->size[0] + s * f->size[1], z = s * f->size[0] + c * f->size[1];
    /* The millimetre keeps rounding from moving a point on the edge out of reach. */
    return wold_rect_grown(
        (wold_rect){f->centre[0] - x, f->centre[1] - z, f->centre[0] + x, f->centre[1] + z},
        margin + 1e-3);
}

/* A place's offsets from the centre, along the rectangle's own x and z. */
static inline void wold_footprint_local(const wold_footprint *f, double x, double z, double *u,
                                        double *v)
{
    const double dx = x - f->centre[0], dz = z - f->centre[1];
    *u = dx * f->cosine - dz * f->sine;
    *v = dx * f->sine + dz * f->cosine;
}

#endif
