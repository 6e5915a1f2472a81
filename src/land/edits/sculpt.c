/* The "sculpt" edit: one stroke of a brush that raises or lowers the ground. */
#include "core/context.h"
#include "core/error.h"
#include "core/maths.h"
#include "land/kinds.h"
#include "land/noise/value.h"

typedef struct sculpt {
    const char *kind;
    double centre[2], radius, amount, falloff, detail;
    int64_t seed;
    wold_value_noise_fn *noise;
} sculpt;

static const wold_field sculpt_fields[] = {
    {"kind", WOLD_FIELD_TEXT, offsetof(sculpt, kind)},
    {"centre", WOLD_FIELD_PAIR, offsetof(sculpt, centre), -WOLD_MAX_COORDINATE,
     WOLD_MAX_COORDINATE},
    {"radius", WOLD_FIELD_NUMBER, offsetof(sculpt, radius), WOLD_MIN_LENGTH, WOLD_MAX_COORDINATE},
    {"amount", WOLD_FIELD_NUMBER, offsetof(sculpt, amount), -WOLD_MAX_HEIGHT, WOLD_MAX_HEIGHT},
    {"falloff", WOLD_FIELD_NUMBER, offsetof(sculpt, falloff), 0, 100},
    {"detail", WOLD_FIELD_NUMBER, offsetof(sculpt, detail), 0, 10,
     "detail is a share of the lift: for 35% write 0.35"},
    {"seed", WOLD_FIELD_INTEGER, offsetof(sculpt, seed), -WOLD_MAX_SEED, WOLD_MAX_SEED},
};

static void apply_sculpt(const void *state, const wold_samples *at, double *y)
{
    const sculpt *s = state;
    float noise[WOLD_PADDED_BLOCK];
    bool have_noise = false;
    for (size_t i = 0; i < at->count; i++) {
        const double dx = at->x[i] - s->centre[0], dz = at->z[i] - s->centre[1];
        const double squared = dx * dx + dz * dz;
        if (!(squared < s->radius * s->radius))
            continue;
        if (!have_noise)
            s->noise(&(wold_value_fractal){4 / s->radius, 0, 0, 101 + 7 * s->seed, 4}, at, noise);
        have_noise = true;
        const double nearness = wold_max(1 - sqrt(squared) / s->radius, 0);
        const double lift = s->falloff == 2 ? nearness * nearness : wold_pow(nearness, s->falloff);
        y[i] += s->amount * lift * (1 + 2 * s->detail * (noise[i] - 0.5));
    }
}

wold_status wold_sculpt_create(const wold_land_setup *setup, wold_arena *arena,
                               const json_t *object, wold_land_edit *out, wold_error *err)
{
    sculpt s = {.radius = 100, .amount = 20, .falloff = 2, .detail = 0.35};
    WOLD_TRY(wold_fields_read(object, sculpt_fields, WOLD_COUNT(sculpt_fields), &s, err));
    s.noise = WOLD_KERNEL_PICK(setup->ctx->simd, wold_value_noise);
    out->edit = (wold_edit){.reach = wold_rect_about(s.centre, s.radius),
                            .state = wold_arena_copy(arena, &s, sizeof s),
                            .apply = apply_sculpt};
    return out->edit.state ? WOLD_OK : wold_no_memory(err);
}
