#include "world/map/paper.h"

#include <string.h>

#include "core/maths.h"

/* The pixels that a box touches, as first and one past the last; false if there are none. */
static bool clip(wold_paper *paper, wold_rect *box)
{
    *box = (wold_rect){wold_max(floor(box->min_x), 0), wold_max(floor(box->min_z), 0),
                       wold_min(ceil(box->max_x), paper->columns),
                       wold_min(ceil(box->max_z), paper->rows)};
    if (!(box->min_x < box->max_x && box->min_z < box->max_z))
        return false;
    paper->touched = wold_rect_with(paper->touched, box->min_x, box->min_z);
    paper->touched = wold_rect_with(paper->touched, box->max_x, box->max_z);
    return true;
}

void wold_paper_stroke(wold_paper *paper, const wold_pen_stroke *stroke)
{
    const double *x = stroke->x, *y = stroke->y;
    /* A line under a pixel wide is drawn fainter instead. */
    const double edge = wold_max(stroke->width, 1) / 2 + 0.5;
    const double strength = 255 * wold_min(stroke->width, 1);
    wold_rect box = wold_rect_with((wold_rect){x[0], y[0], x[0], y[0]}, x[1], y[1]);
    box = wold_rect_grown(box, edge - 0.5);
    if (!clip(paper, &box))
        return;
    const double length = wold_hypot(x[1] - x[0], y[1] - y[0]);
    const double way_x = length > 0 ? (x[1] - x[0]) / length : 1;
    const double way_y = length > 0 ? (y[1] - y[0]) / length : 0;
    for (size_t j = (size_t)box.min_z; j < (size_t)box.max_z; j++) {
        uint8_t *mask = paper->mask + j * paper->columns;
        for (size_t i = (size_t)box.min_x; i < (size_t)box.max_x; i++) {
            const double dx = (double)i + 0.5 - x[0], dy = (double)j + 0.5 - y[0];
            const double along = dx * way_x + dy * way_y, across = dy * way_x - dx * way_y;
            double cover = edge - wold_hypot(along - wold_clamp(along, 0, length), across);
            cover = stroke->square[0] ? wold_min(cover, along + 0.5) : cover;
            cover = stroke->square[1] ? wold_min(cover, length - along + 0.5) : cover;
            const uint8_t value = (uint8_t)(wold_clamp(cover, 0, 1) * strength + 0.5);
            mask[i] = value > mask[i] ? value : mask[i];
        }
    }
}

void wold_paper_box(wold_paper *paper, wold_rect box)
{
    box = (wold_rect){round(box.min_x), round(box.min_z), round(box.max_x), round(box.max_z)};
    if (!clip(paper, &box))
        return;
    for (size_t j = (size_t)box.min_z; j < (size_t)box.max_z; j++)
        memset(paper->mask + j * paper->columns + (size_t)box.min_x, 255,
               (size_t)(box.max_x - box.min_x));
}

void wold_paper_paint(wold_paper *paper, wold_ink ink, float opacity)
{
    const wold_rect box = paper->touched;
    if (box.min_x > box.max_x)
        return;
    for (size_t j = (size_t)box.min_z; j < (size_t)box.max_z; j++) {
        const size_t end = j * paper->columns + (size_t)box.max_x;
        for (size_t at = j * paper->columns + (size_t)box.min_x; at < end; at++) {
            if (!paper->mask[at])
                continue;
            uint8_t *pixel = paper->rgb + 3 * at;
            const wold_ink under = {pixel[0], pixel[1], pixel[2]};
            wold_ink_store(wold_ink_mix(under, ink, opacity * paper->mask[at] / 255), pixel);
            paper->mask[at] = 0;
        }
    }
    paper->touched = wold_rect_empty();
}
