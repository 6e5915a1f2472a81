#include "land/edits/stroke.h"

#include "core/error.h"
#include "core/maths.h"

wold_status wold_stroke_read(const json_t *object, const double centre[2], wold_arena *arena,
                             wold_stroke *stroke, wold_error *err)
{
    const json_t *points = json_object_get(object, "points");
    *stroke = (wold_stroke){.count = 1, .bounds = wold_rect_empty()};
    if (json_is_array(points)) {
        const wold_status status =
            !json_array_size(points) || json_is_array(json_object_get(object, "centre"))
                ? wold_fail(err, WOLD_INVALID,
                            "give one point or more, or a `centre`, but not both")
                : wold_json_points(points, arena, &stroke->xz, &stroke->count, err);
        WOLD_TRY(wold_error_within(status, err, "points"));
    } else {
        stroke->xz = wold_arena_copy(arena, centre, 2 * sizeof *centre);
    }
    if (!stroke->xz)
        return wold_no_memory(err);
    for (size_t i = 0; i < stroke->count; i++)
        stroke->bounds = wold_rect_with(stroke->bounds, stroke->xz[2 * i], stroke->xz[2 * i + 1]);
    return WOLD_OK;
}

void wold_stroke_distances(const wold_stroke *stroke, const wold_samples *at, double reach,
                           double *squared)
{
    /* In this order of arguments, a coordinate that is no number is passed over. */
    wold_rect area = wold_rect_empty();
    for (size_t i = 0; i < at->count; i++) {
        const double dx = at->x[i] - stroke->xz[0], dz = at->z[i] - stroke->xz[1];
        squared[i] = dx * dx + dz * dz;
    }
    for (size_t i = 0; stroke->count > 1 && i < at->count; i++)
        area = (wold_rect){wold_min(at->x[i], area.min_x), wold_min(at->z[i], area.min_z),
                           wold_max(at->x[i], area.max_x), wold_max(at->z[i], area.max_z)};
    area = wold_rect_grown(area, reach + 1e-3);
    for (const double *a = stroke->xz; a < stroke->xz + 2 * (stroke->count - 1); a += 2) {
        const double x = a[0], z = a[1], dx = a[2] - x, dz = a[3] - z, length = dx * dx + dz * dz;
        if (!(length > 1e-18) ||
            !wold_rect_overlaps(area, wold_rect_with((wold_rect){x, z, x, z}, a[2], a[3])))
            continue;
        const double per_length = 1 / length;
        for (size_t i = 0; i < at->count; i++) {
            const double east = at->x[i] - x, south = at->z[i] - z;
            const double t = wold_clamp((east * dx + south * dz) * per_length, 0, 1);
            const double u = east - t * dx, v = south - t * dz;
            squared[i] = wold_min(u * u + v * v, squared[i]);
        }
    }
}
