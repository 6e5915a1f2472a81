/* The "channel" edit: a bed along a line, wider and deeper where more water flows. */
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

static size_t end_of(const channel *c, size_t stretch)
{
    return stretch + 1 < c->count ? stretch + 1 : stretch;
}

static double cut_by(const channel *c, size_t stretch, double x, double z)
{
    const size_t end = end_of(c, stretch);
    const double *a = c->xz + 2 * stretch, *b = c->xz + 2 * end;
    const double dx = b[0] - a[0], dz = b[1] - a[1], squared = dx * dx + dz * dz;
    const double t =
        squared > 0 ? wold_clamp(((x - a[0]) * dx + (z - a[1]) * dz) / squared, 0, 1) : 0;
    const double distance = wold_hypot(x - a[0] - t * dx, z - a[1] - t * dz);
    const double doublings = wold_lerp(c->doublings[stretch], c->doublings[end], t);
    return (c->depth + DEEPENING * doublings) *
           wold_smoothstep(1 - 2 * distance / (c->width + WIDENING * doublings));
}

/* The deepest cut of any stretch, so that the bed has no step where two of them meet. */
static void apply_channel(const void *state, const wold_samples *at, double *y)
{
    const channel *c = state;
    size_t cursor = 0, stretch;
    if (at->grid &&
        !wold_rect_index_next(&c->stretches, wold_grid_rect(at->grid), &cursor, &stretch))
        return;
    for (size_t i = 0; i < at->count; i++) {
        const wold_rect point = {at->x[i], at->z[i], at->x[i], at->z[i]};
        double cut = 0;
        for (cursor = 0; wold_rect_index_next(&c->stretches, point, &cursor, &stretch);)
            cut = wold_max(cut, cut_by(c, stretch, at->x[i], at->z[i]));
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
        const size_t end = end_of(c, i);
        const double width = c->width + WIDENING * wold_max(c->doublings[i], c->doublings[end]);
        const wold_rect line =
            wold_rect_with(wold_rect_about(c->xz + 2 * i, 0), c->xz[2 * end], c->xz[2 * end + 1]);
        rects[i] = wold_rect_grown(line, width / 2);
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
