/* The "procedural" and "preset" bases. */
#include "core/context.h"
#include "core/error.h"
#include "land/bases/profile.h"
#include "land/bases/recipes.h"
#include "land/kinds.h"

typedef struct preset {
    wold_preset label;
    wold_profile profile;
    wold_recipe *recipe; /* in place of the profile, or NULL */
} preset;

static const preset presets[] = {
    {{"shipped", "A bit of everything: hills, a mountain range, a winding canyon and lakes."},
     {20, 45, 625, 360, 1 / 0.0011, 0.60, 120, 70, 240, 60, 1 / 0.0009}},
    {{"mountains", "High ridges nearly everywhere, with little level ground between them."},
     {60, 70, 625, 900, 1400, 0.82}},
    {{"lakes", "Low country whose broad basins lie under water."},
     {26, 55, 900, 90, 1600, 0.35, .basin = 190, 1500}},
    {{"hills", "Gentle, dry, rolling ground that takes a road anywhere."}, {30, 40, 1100}},
    {{"canyon", "A high plateau split by one deep, winding gorge."},
     {150, 35, 800, 60, 1200, 0.30, 320, 140, 420}},
    {{"alpine", "Sharp peaks and steep side valleys above one flat-floored main valley."},
     .recipe = wold_alpine_recipe},
    {{"highlands", "Craggy hills round a loch, with broad glens for rivers and roads."},
     .recipe = wold_highlands_recipe},
    {{"downs", "Smooth, rounded chalk hills with branching valleys."}, .recipe = wold_downs_recipe},
    {{"coast", "Hills that fall to the sea, with headlands and drowned river mouths."},
     .recipe = wold_coast_recipe},
};

const wold_preset *wold_preset_at(size_t index)
{
    return index < WOLD_COUNT(presets) ? &presets[index].label : NULL;
}

typedef struct preset_keys {
    const char *kind, *name;
    double relief;
    int64_t seed;
} preset_keys;

/* The procedural base has the first two. */
static const wold_field preset_fields[] = {
    {"kind", WOLD_FIELD_TEXT, offsetof(preset_keys, kind)},
    {"relief", WOLD_FIELD_NUMBER, offsetof(preset_keys, relief), 0, WOLD_MAX_RELIEF,
     "relief multiplies heights: 0.5 halves them"},
    {"name", WOLD_FIELD_TEXT, offsetof(preset_keys, name)},
    {"seed", WOLD_FIELD_INTEGER, offsetof(preset_keys, seed), -WOLD_MAX_SEED, WOLD_MAX_SEED},
};

static wold_status create_profile(wold_arena *arena, const wold_profile *profile,
                                  const preset_keys *keys, wold_land_base *out, wold_error *err)
{
    const wold_profile_base base = {*profile, keys->relief, keys->seed};
    out->state = wold_arena_copy(arena, &base, sizeof base);
    out->sample = WOLD_KERNEL_PICK(arena->ctx->simd, wold_profile_sample);
    return out->state ? WOLD_OK : wold_no_memory(err);
}

typedef struct eroded {
    wold_height *source;
    double relief;
} eroded;

static void sample_eroded(const void *state, const wold_samples *at, double *y)
{
    const eroded *e = state;
    wold_height_sample(e->source, at, y);
    for (size_t i = 0; i < at->count; i++)
        y[i] *= e->relief;
}

static void sample_soil(const void *state, const wold_samples *at, float *flow, float *sediment)
{
    wold_height_sample_soil(((const eroded *)state)->source, at, flow, sediment);
}

static void destroy_eroded(void *state)
{
    wold_height_destroy(((eroded *)state)->source);
}

static wold_status create_eroded(const wold_land_setup *setup, wold_arena *arena,
                                 wold_recipe *recipe, const preset_keys *keys, wold_land_base *out,
                                 wold_error *err)
{
    eroded *e = WOLD_ARENA_NEW(arena, eroded, 1);
    if (!e)
        return wold_no_memory(err);
    e->relief = keys->relief;
    out->state = e;
    out->sample = sample_eroded;
    out->soil = sample_soil;
    out->destroy = destroy_eroded;

    wold_buffer text = {setup->ctx};
    json_t *source = NULL;
    recipe(&text, keys->seed, setup->extent);
    wold_status status = wold_buffer_status(&text, err);
    if (status == WOLD_OK)
        status = wold_json_parse(setup->ctx, text.bytes, text.size, &source, err);
    if (status == WOLD_OK)
        status = wold_height_from_json(&(wold_land_setup){setup->ctx, .extent = setup->extent},
                                       source, &e->source, err);
    json_decref(source);
    wold_buffer_free(&text);
    return status;
}

wold_status wold_procedural_create(const wold_land_setup *setup, wold_arena *arena,
                                   const json_t *object, wold_land_base *out, wold_error *err)
{
    (void)setup;
    preset_keys keys = {.relief = 0.5};
    WOLD_TRY(wold_fields_read(object, preset_fields, 2, &keys, err));
    return create_profile(arena, &presets[0].profile, &keys, out, err);
}

wold_status wold_preset_create(const wold_land_setup *setup, wold_arena *arena,
                               const json_t *object, wold_land_base *out, wold_error *err)
{
    preset_keys keys = {.name = presets[0].label.name, .relief = 1};
    WOLD_TRY(wold_fields_read(object, preset_fields, WOLD_COUNT(preset_fields), &keys, err));
    const char *names[WOLD_COUNT(presets)];
    for (size_t i = 0; i < WOLD_COUNT(presets); i++)
        names[i] = presets[i].label.name;
    size_t index = 0;
    const wold_status status =
        wold_choose(keys.name, names, WOLD_COUNT(names), "preset", &index, err);
    WOLD_TRY(wold_error_within(status, err, "name"));
    if (presets[index].recipe)
        return create_eroded(setup, arena, presets[index].recipe, &keys, out, err);
    return create_profile(arena, &presets[index].profile, &keys, out, err);
}
