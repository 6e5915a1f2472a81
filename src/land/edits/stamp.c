/* The "stamp" edit: a landform, a table of heights or a piece of another base, set on the land. */
#include "core/blocks.h"
#include "core/error.h"
#include "land/edits/footprint.h"
#include "land/kinds.h"
#include "land/raster.h"

enum {
    MOST_SIDE = 4097 /* of a table of heights */
};

typedef enum shape {
    DOME,
    CONE,
    MESA,
    CRATER
} shape;
static const char *const shape_names[] = {"dome", "cone", "mesa", "crater"};

typedef enum mode {
    ADD,
    REPLACE,
    RAISE,
    LOWER
} mode;
static const char *const mode_names[] = {"add", "replace", "raise", "lower"};

typedef struct stamp {
    wold_footprint footprint;
    double amount, level, feather;
    size_t mode, shape;
    wold_raster table;   /* used if it has values */
    wold_land_base base; /* used if it has a sampler */
} stamp;

typedef struct stamp_keys {
    const char *kind, *shape, *mode;
    const json_t *heights, *base;
    stamp stamp;
} stamp_keys;

static const wold_field stamp_fields[] = {
    {"kind", WOLD_FIELD_TEXT, offsetof(stamp_keys, kind)},
    {"centre", WOLD_FIELD_PAIR, offsetof(stamp_keys, stamp.footprint.centre), -WOLD_MAX_COORDINATE,
     WOLD_MAX_COORDINATE},
    {"size", WOLD_FIELD_PAIR, offsetof(stamp_keys, stamp.footprint.size), WOLD_MIN_LENGTH,
     WOLD_MAX_COORDINATE},
    {"rotation", WOLD_FIELD_NUMBER, offsetof(stamp_keys, stamp.footprint.rotation), -360, 360},
    {"shape", WOLD_FIELD_TEXT, offsetof(stamp_keys, shape)},
    {"heights", WOLD_FIELD_LIST, offsetof(stamp_keys, heights), 0, MOST_SIDE},
    {"base", WOLD_FIELD_OBJECT, offsetof(stamp_keys, base)},
    {"amount", WOLD_FIELD_NUMBER, offsetof(stamp_keys, stamp.amount), -WOLD_MAX_HEIGHT,
     WOLD_MAX_HEIGHT},
    {"level", WOLD_FIELD_NUMBER, offsetof(stamp_keys, stamp.level), -WOLD_MAX_HEIGHT,
     WOLD_MAX_HEIGHT},
    {"mode", WOLD_FIELD_TEXT, offsetof(stamp_keys, mode)},
    {"feather", WOLD_FIELD_NUMBER, offsetof(stamp_keys, stamp.feather), 0, 1,
     "it is a share of the way from the edge to the middle: for 20% write 0.2"},
};

/* From 0 to 1, but for a crater's floor. r is 0 in the middle and 1 at the edge. */
static double landform(shape form, double r)
{
    switch (form) {
    case CONE:
        return 1 - r;
    case MESA:
        return wold_smoothstep((1 - r) / 0.35);
    case CRATER:
        return r < 0.6 ? 2 * wold_smoothstep(r * r / 0.36) - 1 : wold_smoothstep((1 - r) / 0.4);
    case DOME:
        break;
    }
    return (1 - r * r) * (1 - r * r);
}

/* The points of a batch that lie on the stamp, in its own frame. */
typedef struct covered {
    size_t count;
    uint16_t index[WOLD_BLOCK_SIZE];
    double u[WOLD_BLOCK_SIZE], v[WOLD_BLOCK_SIZE], share[WOLD_BLOCK_SIZE], value[WOLD_BLOCK_SIZE];
} covered;

static double feathered(const stamp *s, double r)
{
    return s->feather > 0 ? wold_smoothstep((1 - r) / s->feather) : 1;
}

/* A landform fills the ellipse inside the rectangle. A base's values are left for the caller. */
static void find_covered(const stamp *s, const wold_samples *at, covered *c)
{
    const bool round = !s->table.values && !s->base.sample;
    c->count = 0;
    for (size_t i = 0; i < at->count; i++) {
        const size_t n = c->count;
        wold_footprint_local(&s->footprint, at->x[i], at->z[i], &c->u[n], &c->v[n]);
        const double a = 2 * c->u[n] / s->footprint.size[0], b = 2 * c->v[n] / s->footprint.size[1];
        if (!(round ? a * a + b * b <= 1 : fabs(a) <= 1 && fabs(b) <= 1))
            continue;
        c->index[c->count++] = (uint16_t)i;
        c->share[n] =
            round ? feathered(s, wold_hypot(a, b)) : feathered(s, fabs(a)) * feathered(s, fabs(b));
        if (round)
            c->value[n] = landform((shape)s->shape, wold_hypot(a, b));
        else if (s->table.values)
            c->value[n] = wold_raster_at(&s->table, (a + 1) / 2 * (s->table.grid.columns - 1),
                                         (b + 1) / 2 * (s->table.grid.rows - 1));
    }
}

static void apply_stamp(const void *state, const wold_samples *at, double *y)
{
    const stamp *s = state;
    covered c;
    find_covered(s, at, &c);
    if (s->base.sample && c.count)
        s->base.sample(s->base.state, &(wold_samples){c.count, c.u, c.v, at->spacing}, c.value);
    for (size_t n = 0; n < c.count; n++) {
        const double ground = y[c.index[n]], value = s->level + s->amount * c.value[n];
        const double goal = s->mode == ADD     ? ground + value
                            : s->mode == RAISE ? wold_max(ground, value)
                            : s->mode == LOWER ? wold_min(ground, value)
                                               : value;
        y[c.index[n]] = wold_lerp(ground, goal, c.share[n]);
    }
}

static void destroy_stamp(void *state)
{
    const stamp *s = state;
    if (s->base.destroy)
        s->base.destroy(s->base.state);
}

static wold_status read_row(const json_t *row, size_t columns, float *values, wold_error *err)
{
    for (size_t i = 0; i < columns; i++) {
        double value = 0;
        const wold_status status = wold_json_number(json_array_get(row, i), -WOLD_MAX_HEIGHT,
                                                    WOLD_MAX_HEIGHT, NULL, &value, err);
        WOLD_TRY(wold_error_within(status, err, "[%zu]", i));
        values[i] = (float)value;
    }
    return WOLD_OK;
}

static wold_status read_table(wold_arena *arena, const json_t *list, wold_raster *table,
                              wold_error *err)
{
    const size_t rows = json_array_size(list), columns = json_array_size(json_array_get(list, 0));
    if (rows < 2 || columns < 2 || columns > MOST_SIDE)
        return wold_fail(err, WOLD_INVALID,
                         "must be 2 to %d rows of 2 to %d numbers, such as [[0, 1], [2, 3]]",
                         MOST_SIDE, MOST_SIDE);
    for (size_t j = 0; j < rows; j++)
        if (json_array_size(json_array_get(list, j)) != columns)
            return wold_error_within(wold_fail(err, WOLD_INVALID,
                                               "must have %zu numbers, as the first row has",
                                               columns),
                                     err, "[%zu]", j);
    *table = (wold_raster){{.spacing = 1, .columns = (uint32_t)columns, .rows = (uint32_t)rows},
                           wold_arena_alloc(arena, rows * columns, sizeof(float)),
                           true};
    if (!table->values)
        return wold_no_memory(err);
    for (size_t j = 0; j < rows; j++) {
        const wold_status status =
            read_row(json_array_get(list, j), columns, table->values + j * columns, err);
        WOLD_TRY(wold_error_within(status, err, "[%zu]", j));
    }
    return WOLD_OK;
}

static wold_status read_content(const wold_land_setup *setup, wold_arena *arena,
                                const stamp_keys *keys, stamp *s, wold_error *err)
{
    if (!!keys->shape + !!keys->heights + !!keys->base > 1)
        return wold_fail(err, WOLD_INVALID, "give only one of \"shape\", \"heights\" and \"base\"");
    if (isnan(s->amount))
        s->amount = keys->heights || keys->base ? 1 : 20;
    if (isnan(s->feather))
        s->feather = keys->heights || keys->base || s->mode != ADD || s->level != 0 ? 0.25 : 0;
    if (keys->heights)
        return wold_error_within(read_table(arena, keys->heights, &s->table, err), err, "heights");
    if (keys->base) {
        wold_land_setup own = *setup;
        own.extent = wold_max(s->footprint.size[0], s->footprint.size[1]);
        return wold_error_within(wold_base_create(&own, arena, keys->base, &s->base, err), err,
                                 "base");
    }
    const wold_status status =
        wold_choose(keys->shape ? keys->shape : shape_names[DOME], shape_names,
                    WOLD_COUNT(shape_names), "shape", &s->shape, err);
    return wold_error_within(status, err, "shape");
}

static uint64_t print_base(uint64_t print, const void *state)
{
    return wold_print_base(print, &((const stamp *)state)->base);
}

wold_status wold_stamp_create(const wold_land_setup *setup, wold_arena *arena, const json_t *object,
                              wold_land_edit *out, wold_error *err)
{
    stamp_keys keys = {.mode = mode_names[ADD],
                       .stamp = {.footprint.size = {200, 200}, .amount = NAN, .feather = NAN}};
    WOLD_TRY(wold_fields_read(object, stamp_fields, WOLD_COUNT(stamp_fields), &keys, err));
    stamp *s = wold_arena_copy(arena, &keys.stamp, sizeof *s);
    if (!s)
        return wold_no_memory(err);
    const wold_status status =
        wold_choose(keys.mode, mode_names, WOLD_COUNT(mode_names), "mode", &s->mode, err);
    WOLD_TRY(wold_error_within(status, err, "mode"));
    WOLD_TRY(read_content(setup, arena, &keys, s, err));
    out->print_state = print_base;
    out->edit =
        (wold_edit){wold_footprint_place(&s->footprint, 0), 0, s, apply_stamp, destroy_stamp};
    return WOLD_OK;
}
