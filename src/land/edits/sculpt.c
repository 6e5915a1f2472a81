/* The "sculpt" edit: one stroke of a brush that raises or lowers the ground. */
#include "core/blocks.h"
#include "core/context.h"
#include "core/error.h"
#include "core/maths.h"
#include "land/edits/stroke.h"
#include "land/kinds.h"
#include "land/noise/value.h"

typedef struct sculpt {
    const char *kind;
    double centre[2], radius, amount, falloff, detail;
    int64_t seed;
    const json_t *points; /* after creation, only whether it was given counts */
    wold_stroke line;
    wold_value_noise_fn *noise;
} sculpt;

static const wold_field sculpt_fields[] = {
    {"kind", WOLD_FIELD_TEXT, offsetof(sculpt, kind)},
    {"centre", WOLD_FIELD_PAIR, offsetof(sculpt, centre), -WOLD_MAX_COORDINATE,
     WOLD_MAX_COORDINATE},
    {"points", WOLD_FIELD_LIST, offsetof(sculpt, points), 0, WOLD_MAX_STROKE_POINTS},
    {"radius", WOLD_FIELD_NUMBER, offsetof(sculpt, radius), WOLD_MIN_LENGTH, WOLD_MAX_COORDINATE},
    {"amount", WOLD_FIELD_NUMBER, offsetof(sculpt, amount), -WOLD_MAX_HEIGHT, WOLD_MAX_HEIGHT},
    {"falloff", WOLD_FIELD_NUMBER, offsetof(sculpt, falloff), 0, 100},
    {"detail", WOLD_FIELD_NUMBER, offsetof(sculpt, detail), 0, 10,
     "detail is a share of the lift: for 35% write 0.35"},
    {"seed", WOLD_FIELD_INTEGER, offsetof(sculpt, seed), -WOLD_MAX_SEED, WOLD_MAX_SEED},
};

/* Turns squared distances into shares of the amount. The usual falloff has loops of its own, which
 * the compiler widens. */
static void shape_lift(const sculpt *s, size_t count, double *restrict lift)
{
    const double radius = s->radius;
    for (size_t i = 0; i < count; i++)
        lift[i] = wold_max(1 - sqrt(lift[i]) / radius, 0);
    /* A point at the top would become a crease all along a line. */
    if (s->points)
        for (size_t i = 0; i < count; i++)
            lift[i] = wold_smoothstep(lift[i]);
    if (s->falloff != 2)
        for (size_t i = 0; i < count; i++)
            lift[i] = wold_pow(lift[i], s->points ? s->falloff / 2 : s->falloff);
    else if (!s->points)
        for (size_t i = 0; i < count; i++)
            lift[i] *= lift[i];
}

static void apply_sculpt(const void *state, const wold_samples *at, double *y)
{
    const sculpt *s = state;
    double lift[WOLD_BLOCK_SIZE], x[WOLD_BLOCK_SIZE], z[WOLD_BLOCK_SIZE];
    uint16_t within[WOLD_BLOCK_SIZE];
    size_t count = 0;
    s->line.distances(&s->line, at, s->radius, lift);
    for (size_t i = 0; i < at->count; i++) {
        if (lift[i] < s->radius * s->radius) {
            lift[count] = lift[i];
            within[count++] = (uint16_t)i;
        }
    }
    if (!count)
        return;
    shape_lift(s, count, lift);

    /* Noise is cheapest on a whole grid, and else on as few points as can be. */
    const bool whole = at->grid && 4 * count > at->count;
    for (size_t i = 0; !whole && i < count; i++) {
        x[i] = at->x[within[i]];
        z[i] = at->z[within[i]];
    }
    /* A rounded top is broad, and would look crumpled under the finer noise. */
    const double frequency = (s->points ? 1.5 : 4) / s->radius;
    float noise[WOLD_PADDED_BLOCK];
    s->noise(&(wold_value_fractal){frequency, 0, 0, 101 + 7 * s->seed, 4},
             whole ? at : &(wold_samples){count, x, z}, noise);
    const double amount = s->amount, detail = s->detail;
    for (size_t i = 0; i < count; i++)
        y[within[i]] += amount * lift[i] * (1 + 2 * detail * (noise[whole ? within[i] : i] - 0.5));
}

wold_status wold_sculpt_create(const wold_land_setup *setup, wold_arena *arena,
                               const json_t *object, wold_land_edit *out, wold_error *err)
{
    sculpt s = {.radius = 100, .amount = 20, .falloff = 2, .detail = 0.35};
    WOLD_TRY(wold_fields_read(object, sculpt_fields, WOLD_COUNT(sculpt_fields), &s, err));
    WOLD_TRY(wold_stroke_read(object, s.centre, arena, &s.line, err));
    s.noise = WOLD_KERNEL_PICK(setup->ctx->simd, wold_value_noise);
    out->edit = (wold_edit){.reach = wold_rect_grown(s.line.bounds, s.radius + 1e-3),
                            .state = wold_arena_copy(arena, &s, sizeof s),
                            .apply = apply_sculpt};
    return out->edit.state ? WOLD_OK : wold_no_memory(err);
}
