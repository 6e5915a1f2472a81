#include "core/error.h"
#include "core/maths.h"
#include "land/contours/contours.h"

/* In label lengths. */
#define SHORTEST_LINE 4.0
#define CLEAR_OF_OTHERS 3.5
#define REPEAT_AFTER 14.0
/* A stretch is straight enough if its chord is this share of its length. */
#define STRAIGHTNESS 0.97

static double step_length(const wold_contour *line, size_t i)
{
    return wold_hypot(line->x[i + 1] - line->x[i], line->z[i + 1] - line->z[i]);
}

static bool has_room(const wold_contour_labels *labels, wold_rect area, double length,
                     const wold_contour_label *label)
{
    if (!wold_rect_overlaps(wold_rect_grown(area, -length),
                            (wold_rect){label->x, label->z, label->x, label->z}))
        return false;
    for (size_t i = labels->count; i-- > 0;) {
        const wold_contour_label *other = &labels->items[i];
        if (wold_hypot(other->x - label->x, other->z - label->z) < CLEAR_OF_OTHERS * length)
            return false;
    }
    return true;
}

/* The label for the stretch between two points of a line, which is this long; false if it bends. */
static bool fit(const wold_contour *line, size_t first, size_t last, double run,
                wold_contour_label *label)
{
    const double dx = line->x[last] - line->x[first], dz = line->z[last] - line->z[first];
    const double chord = wold_hypot(dx, dz), eastward = dx < 0 ? -chord : chord;
    *label = (wold_contour_label){line->elevation, line->x[first] + dx / 2, line->z[first] + dz / 2,
                                  dx / eastward, dz / eastward};
    return chord >= STRAIGHTNESS * run;
}

static void label_line(wold_context *ctx, const wold_contour *line, wold_rect area, double length,
                       wold_contour_labels *labels)
{
    double whole = 0;
    for (size_t i = 0; i + 1 < line->count; i++)
        whole += step_length(line, i);
    if (whole < SHORTEST_LINE * length)
        return;
    double wait = length, run = 0;
    for (size_t first = 0, last = 0; first + 1 < line->count; first++) {
        while (run < length && last + 1 < line->count)
            run += step_length(line, last++);
        wold_contour_label label;
        if (wait <= 0 && run >= length && fit(line, first, last, run, &label)) {
            const bool room = has_room(labels, area, length, &label);
            if (room)
                WOLD_PUSH(ctx, labels, label);
            wait = room ? REPEAT_AFTER * length : length / 2;
        }
        run -= step_length(line, first);
        wait -= step_length(line, first);
    }
}

wold_status wold_contours_label(wold_context *ctx, const wold_contours_info *info, bool index_only,
                                double length, wold_contour_labels *labels, wold_error *err)
{
    /* From the top, since summits have the shortest lines and the least choice. */
    for (size_t i = info->line_count; i-- > 0;)
        if (!index_only || wold_contour_is_index(info, &info->lines[i]))
            label_line(ctx, &info->lines[i], info->area, length, labels);
    return labels->failed ? wold_no_memory(err) : WOLD_OK;
}
