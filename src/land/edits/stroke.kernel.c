/* Plain loops, which the compiler widens for each instruction set. */
#include "land/edits/stroke.h"
#include "core/lanes.h"
#include "core/maths.h"

/* Whether any sample may lie within reach of a segment. A coordinate that is no number does not. */
static bool comes_near(const double *ends, const wold_samples *at, double reach)
{
    const wold_rect near = wold_rect_grown(
        wold_rect_with((wold_rect){ends[0], ends[1], ends[0], ends[1]}, ends[2], ends[3]),
        reach + 1e-3);
    if (at->grid)
        return wold_rect_overlaps(near, wold_grid_rect(at->grid));
    for (size_t i = 0; i < at->count; i++)
        if (wold_rect_overlaps(near, (wold_rect){at->x[i], at->z[i], at->x[i], at->z[i]}))
            return true;
    return false;
}

void WOLD_KERNEL(wold_stroke_distances)(const wold_stroke *stroke, const wold_samples *at,
                                        double reach, double *restrict squared)
{
    const double *xs = at->x, *zs = at->z, *a = stroke->xz;
    const size_t count = at->count;
    for (size_t i = 0; i < count; i++)
        squared[i] = (xs[i] - a[0]) * (xs[i] - a[0]) + (zs[i] - a[1]) * (zs[i] - a[1]);
    for (; a < stroke->xz + 2 * (stroke->count - 1); a += 2) {
        const double x = a[0], z = a[1], dx = a[2] - x, dz = a[3] - z, length = dx * dx + dz * dz;
        if (!(length > 1e-18) || !comes_near(a, at, reach))
            continue;
        const double per_length = 1 / length;
        for (size_t i = 0; i < count; i++) {
            const double east = xs[i] - x, south = zs[i] - z;
            const double t = wold_clamp((east * dx + south * dz) * per_length, 0, 1);
            const double u = east - t * dx, v = south - t * dz;
            squared[i] = wold_min(u * u + v * v, squared[i]);
        }
    }
}
