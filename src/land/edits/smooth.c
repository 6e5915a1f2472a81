/* The "smooth" edit: one stroke of a brush that blurs the ground. The blurred ground is worked out
 * once, so sampling it costs the same however many strokes lie under it. */
#include "core/blocks.h"
#include "core/error.h"
#include "core/maths.h"
#include "land/kinds.h"
#include "land/raster.h"

enum {
    MOST_SCALES = 32, /* in the radius */
    CELLS_PER_SCALE = 2,
    MARGIN_CELLS = 3 * CELLS_PER_SCALE,
    WIDEST = 2 * (MOST_SCALES * CELLS_PER_SCALE + MARGIN_CELLS + 1) + 1
};

typedef struct smooth {
    const char *kind;
    double centre[2], radius, scale, strength;
    wold_arena *arena;
    wold_raster blurred;
} smooth;

static const wold_field smooth_fields[] = {
    {"kind", WOLD_FIELD_TEXT, offsetof(smooth, kind)},
    {"centre", WOLD_FIELD_PAIR, offsetof(smooth, centre), -WOLD_MAX_COORDINATE,
     WOLD_MAX_COORDINATE},
    {"radius", WOLD_FIELD_NUMBER, offsetof(smooth, radius), WOLD_MIN_LENGTH, WOLD_MAX_COORDINATE},
    {"scale", WOLD_FIELD_NUMBER, offsetof(smooth, scale), WOLD_MIN_LENGTH, WOLD_MAX_COORDINATE},
    {"strength", WOLD_FIELD_NUMBER, offsetof(smooth, strength), 0, 1, "for 50% write 0.5"},
};

static void apply_smooth(const void *state, const wold_samples *at, double *y)
{
    const smooth *s = state;
    float blurred[WOLD_BLOCK_SIZE];
    if (at->grid)
        wold_raster_sample(&s->blurred, at, blurred);
    for (size_t i = 0; i < at->count; i++) {
        const double distance = wold_hypot(at->x[i] - s->centre[0], at->z[i] - s->centre[1]);
        if (!(distance < s->radius))
            continue;
        const double goal = at->grid ? blurred[i] : wold_raster_at(&s->blurred, at->x[i], at->z[i]);
        y[i] = wold_lerp(y[i], goal, s->strength * wold_smoothstep(2 - 2 * distance / s->radius));
    }
}

static wold_status blur_ground(void *state, const wold_height *before, wold_error *err)
{
    smooth *s = state;
    const double cell = s->scale / CELLS_PER_SCALE;
    const uint32_t half = (uint32_t)ceil(s->radius / cell) + MARGIN_CELLS, side = 2 * half + 1;
    s->blurred.grid =
        (wold_grid){s->centre[0] - half * cell, s->centre[1] - half * cell, cell, 0, 0, side, side};
    s->blurred.values = wold_arena_alloc(s->arena, (size_t)side * side, sizeof(float));
    if (!s->blurred.values)
        return wold_no_memory(err);
    wold_height_sample_grid(before, &s->blurred.grid, s->blurred.values);
    /* Reading the raster back blurs by a third of a cell squared. */
    float scratch[3 * WIDEST];
    wold_blur(s->blurred.values, side, side, CELLS_PER_SCALE * CELLS_PER_SCALE - 1.0 / 3, scratch);
    return WOLD_OK;
}

static uint64_t print_blurred(uint64_t print, const void *state)
{
    return wold_print_raster(print, &((const smooth *)state)->blurred);
}

wold_status wold_smooth_create(const wold_land_setup *setup, wold_arena *arena,
                               const json_t *object, wold_land_edit *out, wold_error *err)
{
    (void)setup;
    smooth s = {.radius = 100, .strength = 1, .arena = arena};
    WOLD_TRY(wold_fields_read(object, smooth_fields, WOLD_COUNT(smooth_fields), &s, err));
    if (s.scale == 0)
        s.scale = s.radius / 4;
    if (s.radius > MOST_SCALES * s.scale)
        return wold_error_within(
            wold_fail(err, WOLD_TOO_LARGE,
                      "must be at least 1/%d of the radius; raise it, or use smaller strokes",
                      MOST_SCALES),
            err, "scale");
    out->edit = (wold_edit){.reach = wold_rect_about(s.centre, s.radius),
                            .state = wold_arena_copy(arena, &s, sizeof s),
                            .apply = apply_smooth};
    out->print_state = print_blurred;
    out->prepare = blur_ground;
    return out->edit.state ? WOLD_OK : wold_no_memory(err);
}
