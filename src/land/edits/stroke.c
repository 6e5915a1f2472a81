#include "land/edits/stroke.h"

#include "core/context.h"
#include "core/error.h"
#include "core/maths.h"

wold_status wold_stroke_read(const json_t *object, const double centre[2], wold_arena *arena,
                             wold_stroke *stroke, wold_error *err)
{
    const json_t *points = json_object_get(object, "points");
    *stroke = (wold_stroke){.count = 1, .bounds = wold_rect_empty()};
    stroke->distances = WOLD_KERNEL_PICK(arena->ctx->simd, wold_stroke_distances);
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
