/* The "channel" edit: a bed along a line, wider and deeper where more water flows. */
#include <string.h>

#include "core/blocks.h"
#include "core/error.h"
#include "core/maths.h"
#include "land/kinds.h"

#define MOST_POINTS 1e6
#define MOST_FLOW 1e15
/* Metres gained each time the flow doubles. */
#define WIDENING 5.0
#define DEEPENING 1.1

typedef struct channel_keys {
    const char *kind;
    const json_t *points, *flow;
    double width, depth;
} channel_keys;

static const wold_field channel_fields[] = {
    {"kind", WOLD_FIELD_TEXT, offsetof(channel_keys, kind)},
    {"points", WOLD_FIELD_LIST, offsetof(channel_keys, points), 0, MOST_POINTS},
    {"flow", WOLD_FIELD_LIST, offsetof(channel_keys, flow), 0, MOST_POINTS},
    {"width", WOLD_FIELD_NUMBER, offsetof(channel_keys, width), WOLD_MIN_LENGTH, WOLD_MAX_HEIGHT},
    {"depth", WOLD_FIELD_NUMBER, offsetof(channel_keys, depth), 0, WOLD_MAX_HEIGHT,
     "depth is measured downwards"},
};

typedef struct channel {
    double width, depth;
    double *xz, *doublings; /* of the flow, at each point */
    size_t count;
    wold_rect_index stretches; /* each from a point to the next; a lone point is one too */
} channel;

/* From one point of the line to the next. */
typedef struct stretch {
    double x, z, dx, dz, per_length_squared;
    double width, widening, depth, deepening; /* at its start, and gained by its end */
} stretch;

static inline stretch stretch_from(const channel *c, size_t start)
{
    const size_t end = start + 1 < c->count ? start + 1 : start;
    const double *a = c->xz + 2 * start, *b = c->xz + 2 * end;
    const double dx = b[0] - a[0], dz = b[1] - a[1], squared = dx * dx + dz * dz;
    const double doublings = c->doublings[start], gained = c->doublings[end] - doublings;
    return (stretch){.x = a[0],
                     .z = a[1],
                     .dx = dx,
                     .dz = dz,
                     .per_length_squared = squared > 1e-18 ? 1 / squared : 0,
                     .width = c->width + WIDENING * doublings,
                     .widening = WIDENING * gained,
                     .depth = c->depth + DEEPENING * doublings,
                     .deepening = DEEPENING * gained};
}

/* With a margin for rounding, so that the cut is exactly 0 outside. */
static wold_rect reach_of(const stretch *s)
{
    const wold_rect line =
        wold_rect_with((wold_rect){s->x, s->z, s->x, s->z}, s->x + s->dx, s->z + s->dz);
    return wold_rect_grown(line, (s->width + wold_max(s->widening, 0)) / 2 + WOLD_MIN_LENGTH);
}

static inline double cut_by(const stretch *s, double x, double z)
{
    const double east = x - s->x, south = z - s->z;
    const double t = wold_clamp((east * s->dx + south * s->dz) * s->per_length_squared, 0, 1);
    const double distance = wold_hypot(east - t * s->dx, south - t * s->dz);
    return (s->depth + s->deepening * t) *
           wold_smoothstep(1 - 2 * distance / (s->width + s->widening * t));
}

static void cut_grid(const channel *c, const wold_samples *at, double *y)
{
    const size_t columns = at->grid->columns;
    const wold_rect area = wold_grid_rect(at->grid);
    double cuts[WOLD_BLOCK_SIZE];
    memset(cuts, 0, at->count * sizeof *cuts);
    for (size_t cursor = 0, start; wold_rect_index_next(&c->stretches, area, &cursor, &start);) {
        const stretch s = stretch_from(c, start);
        const wold_rect reach = reach_of(&s);
        for (size_t row = 0; row < at->count; row += columns) {
            const double z = at->z[row];
            if (z < reach.min_z || z > reach.max_z)
                continue;
            for (size_t i = 0; i < columns; i++)
                cuts[row + i] = wold_max(cuts[row + i], cut_by(&s, at->x[i], z));
        }
    }
    for (size_t i = 0; i < at->count; i++)
        y[i] -= cuts[i];
}

/* The deepest cut of any stretch, so that the bed has no step where two of them meet. */
static void apply_channel(const void *state, const wold_samples *at, double *y)
{
    const channel *c = state;
    if (at->grid) {
        cut_grid(c, at, y);
        return;
    }
    for (size_t i = 0; i < at->count; i++) {
        const wold_rect point = {at->x[i], at->z[i], at->x[i], at->z[i]};
        double cut = 0;
        for (size_t cursor = 0, start;
             wold_rect_index_next(&c->stretches, point, &cursor, &start);) {
            const stretch s = stretch_from(c, start);
            cut = wold_max(cut, cut_by(&s, at->x[i], at->z[i]));
        }
        y[i] -= cut;
    }
}

static wold_status read_flow(const json_t *list, channel *c, wold_error *err)
{
    const size_t given = json_array_size(list);
    if (given && given != c->count)
        return wold_error_within(
            wold_fail(err, WOLD_INVALID,
                      "has %zu values for %zu points; give one for each point, or none", given,
                      c->count),
            err, "flow");
    for (size_t i = 0; i < given; i++) {
        double flow = 1;
        const wold_status status =
            wold_json_number(json_array_get(list, i), 0, MOST_FLOW, NULL, &flow, err);
        WOLD_TRY(wold_error_within(status, err, "flow[%zu]", i));
        c->doublings[i] = wold_log(wold_max(flow, 1)) / wold_log(2);
    }
    return WOLD_OK;
}

static wold_status index_stretches(wold_arena *arena, channel *c, wold_rect *reach, wold_error *err)
{
    const size_t count = c->count > 1 ? c->count - 1 : c->count;
    wold_rect *rects = wold_alloc(arena->ctx, count + 1, sizeof *rects);
    if (!rects)
        return wold_no_memory(err);
    *reach = wold_rect_empty();
    for (size_t i = 0; i < count; i++) {
        const stretch s = stretch_from(c, i);
        rects[i] = reach_of(&s);
        *reach = wold_rect_with(*reach, rects[i].min_x, rects[i].min_z);
        *reach = wold_rect_with(*reach, rects[i].max_x, rects[i].max_z);
    }
    const wold_status status = wold_rect_index_build(arena, rects, count, &c->stretches, err);
    wold_free(arena->ctx, rects);
    return status;
}

wold_status wold_channel_create(const wold_land_setup *setup, wold_arena *arena,
                                const json_t *object, wold_land_edit *out, wold_error *err)
{
    (void)setup;
    channel_keys keys = {.width = 9, .depth = 2};
    WOLD_TRY(wold_fields_read(object, channel_fields, WOLD_COUNT(channel_fields), &keys, err));
    channel *c = WOLD_ARENA_NEW(arena, channel, 1);
    double *doublings = WOLD_ARENA_NEW(arena, double, json_array_size(keys.points) + 1);
    if (!c || !doublings)
        return wold_no_memory(err);
    *c = (channel){keys.width, keys.depth, .doublings = doublings};
    if (json_array_size(keys.points)) {
        const wold_status status = wold_json_points(keys.points, arena, &c->xz, &c->count, err);
        WOLD_TRY(wold_error_within(status, err, "points"));
    }
    WOLD_TRY(read_flow(keys.flow, c, err));
    out->edit = (wold_edit){.state = c, .apply = apply_channel};
    return index_stretches(arena, c, &out->edit.reach, err);
}
