/* Picking: a ray visits every column under it, in order (Amanatides and Woo, 1987). */
#include "core/maths.h"
#include "voxel/terrain.h"

enum {
    SIDE = 16 /* of the plots that it passes through */
};

/* When the ray crosses a plane across an axis along which it moves. */
static double crossing(const wold_voxel_ray *ray, int axis, double plane)
{
    return (plane - ray->origin[axis]) / ray->direction[axis];
}

/* Narrows t to the part of the ray that lies over the map. */
static bool clip(const wold_voxel_ray *ray, const int32_t size[3], double t[2])
{
    for (int axis = 0; axis < 3; axis++)
        if (!isfinite(ray->origin[axis]) || !isfinite(ray->direction[axis]))
            return false;
    for (int axis = 0; axis < 3; axis += 2) {
        if (ray->direction[axis] != 0) {
            const double a = crossing(ray, axis, 0), b = crossing(ray, axis, size[axis]);
            t[0] = wold_max(t[0], wold_min(a, b));
            t[1] = wold_min(t[1], wold_max(a, b));
        } else if (ray->origin[axis] < 0 || ray->origin[axis] >= size[axis]) {
            return false;
        }
    }
    return t[0] <= t[1] && isfinite(t[0]);
}

/* Whether the ray is at or below `top` at some time from enter to leave, and when first. */
static bool meets(const wold_voxel_ray *ray, double top, double enter, double leave, double *t)
{
    *t = enter;
    if (ray->origin[1] + enter * ray->direction[1] < top)
        return true;
    if (ray->direction[1] >= 0)
        return false;
    *t = wold_max(enter, crossing(ray, 1, top));
    return *t <= leave;
}

bool wold_voxels_pick(const wold_voxels *voxels, const wold_voxel_ray *ray, wold_voxel_hit *hit)
{
    const int32_t size[3] = {voxels->info.width, 0, voxels->info.depth};
    double t[2] = {0, ray->max_t};
    if (!(ray->max_t >= 0) || !clip(ray, size, t))
        return false;
    int32_t at[3] = {0};
    for (int axis = 0; axis < 3; axis += 2)
        at[axis] =
            (int32_t)wold_clamp(ray->origin[axis] + t[0] * ray->direction[axis], 0, size[axis] - 1);
    wold_plot plot;
    wold_plot_area area = {-1, -1, SIDE, SIDE, 1, &(wold_voxel_top){0}};
    for (;;) {
        if ((at[0] & -SIDE) != area.x || (at[2] & -SIDE) != area.z) {
            area.x = at[0] & -SIDE;
            area.z = at[2] & -SIDE;
            wold_plot_load(voxels, &area, &plot);
        }
        double leaves[3] = {INFINITY, 0, INFINITY};
        for (int axis = 0; axis < 3; axis += 2)
            if (ray->direction[axis] != 0)
                leaves[axis] = crossing(ray, axis, at[axis] + (ray->direction[axis] > 0));
        const int axis = leaves[0] <= leaves[2] ? 0 : 2;
        const size_t n = (size_t)(at[2] - area.z) * WOLD_PLOT_STRIDE + (at[0] - area.x);
        const bool wet = ray->water && wold_plot_is_wet(&plot, n);
        double when;
        if (meets(ray, 1 + (wet ? plot.crest[n] : plot.ground[n]), t[0],
                  wold_min(leaves[axis], t[1]), &when)) {
            *hit = (wold_voxel_hit){when, .x = at[0], .z = at[2]};
            for (int i = 0; i < 3; i++)
                hit->point[i] = ray->origin[i] + when * ray->direction[i];
            hit->water = wet && hit->point[1] > plot.ground[n] + 1;
            return true;
        }
        at[axis] += ray->direction[axis] > 0 ? 1 : -1;
        if (leaves[axis] >= t[1] || at[axis] < 0 || at[axis] >= size[axis])
            return false;
        t[0] = wold_max(t[0], leaves[axis]);
    }
}
