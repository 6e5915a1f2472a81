/* The "noise" base: a sum of layers of gradient noise, each of which may be warped, terraced and
 * masked. */
#include "core/error.h"
#include "core/maths.h"
#include "core/random.h"
#include "land/kinds.h"
#include "land/noise/gradient.h"

enum {
    MOST_LAYERS = 32,
    CHUNK = 384
};

typedef struct layer {
    double amplitude, lift;
    double warp;                  /* metres; 0 for none */
    double step, flatness, tread; /* step is 0 for no terraces; tread is about their width */
    double threshold, softness;   /* of the mask's noise; softness is 0 for no mask */
    wold_noise noise, warp_x, warp_z, mask;
} layer;

typedef struct layers {
    const char *kind;
    double datum, relief, finest;
    int64_t seed;
    const json_t *list;
    size_t count;
    layer *items;
} layers;

static double terraced(const layer *l, double strength, double y)
{
    const double steps = y / l->step, whole = (double)wold_floor(steps);
    const double riser = wold_smoothstep((steps - whole - 0.5) / (1 - l->flatness) + 0.5);
    return wold_lerp(y, (whole + riser) * l->step, strength);
}

static void add_layer(const layer *l, wold_samples at, double *y)
{
    float first[CHUNK], second[CHUNK];
    double x[CHUNK], z[CHUNK];
    if (l->warp > 0) {
        wold_noise_sample(&l->warp_x, &at, first);
        wold_noise_sample(&l->warp_z, &at, second);
        for (size_t i = 0; i < at.count; i++) {
            x[i] = at.x[i] + l->warp * first[i];
            z[i] = at.z[i] + l->warp * second[i];
        }
        at.x = x;
        at.z = z;
    }
    double part[CHUNK];
    wold_noise_sample(&l->noise, &at, first);
    for (size_t i = 0; i < at.count; i++)
        part[i] = l->lift + l->amplitude * first[i];
    /* Terraces fade as an octave as wide as their treads does. */
    const double terracing = at.spacing > 0 ? wold_smoothstep(l->tread / at.spacing / 2 - 1) : 1;
    for (size_t i = 0; l->step > 0 && i < at.count; i++)
        part[i] = terraced(l, terracing, part[i]);
    if (l->softness > 0) {
        wold_noise_sample(&l->mask, &at, second);
        for (size_t i = 0; i < at.count; i++)
            part[i] *= wold_smoothstep(0.5 + (second[i] - l->threshold) / l->softness);
    }
    for (size_t i = 0; i < at.count; i++)
        y[i] += part[i];
}

static void sample_layers(const void *state, const wold_samples *at, double *y)
{
    const layers *base = state;
    for (size_t i = 0; i < at->count; i++)
        y[i] = base->datum;
    for (size_t first = 0; first < at->count; first += CHUNK) {
        const size_t left = at->count - first;
        const wold_samples chunk = {left < CHUNK ? left : CHUNK, at->x + first, at->z + first,
                                    at->spacing};
        for (size_t i = 0; i < base->count; i++)
            add_layer(&base->items[i], chunk, y + first);
    }
    for (size_t i = 0; i < at->count; i++)
        y[i] *= base->relief;
}

/* The keys of a layer, and of its warp, terraces and mask. */
typedef struct keys {
    const char *shape;
    double wavelength, lacunarity, gain, amplitude, lift, amount, cover, softness, step, flatness;
    int64_t octaves, seed;
    const json_t *warp, *terrace, *mask;
} keys;

static const wold_field layer_fields[] = {
    {"shape", WOLD_FIELD_TEXT, offsetof(keys, shape)},
    {"amplitude", WOLD_FIELD_NUMBER, offsetof(keys, amplitude), -WOLD_MAX_HEIGHT, WOLD_MAX_HEIGHT},
    {"lift", WOLD_FIELD_NUMBER, offsetof(keys, lift), -WOLD_MAX_HEIGHT, WOLD_MAX_HEIGHT},
    {"wavelength", WOLD_FIELD_NUMBER, offsetof(keys, wavelength), 0.1, WOLD_MAX_COORDINATE,
     "it is in metres, from one hilltop to the next"},
    {"octaves", WOLD_FIELD_INTEGER, offsetof(keys, octaves), 1, WOLD_MOST_OCTAVES},
    {"lacunarity", WOLD_FIELD_NUMBER, offsetof(keys, lacunarity), 1.1, 8},
    {"gain", WOLD_FIELD_NUMBER, offsetof(keys, gain), 0, 1},
    {"seed", WOLD_FIELD_INTEGER, offsetof(keys, seed), -WOLD_MAX_SEED, WOLD_MAX_SEED},
    {"warp", WOLD_FIELD_OBJECT, offsetof(keys, warp)},
    {"terrace", WOLD_FIELD_OBJECT, offsetof(keys, terrace)},
    {"mask", WOLD_FIELD_OBJECT, offsetof(keys, mask)},
};

static const wold_field warp_fields[] = {
    {"amount", WOLD_FIELD_NUMBER, offsetof(keys, amount), 0, WOLD_MAX_COORDINATE},
    {"wavelength", WOLD_FIELD_NUMBER, offsetof(keys, wavelength), 0.1, WOLD_MAX_COORDINATE},
    {"octaves", WOLD_FIELD_INTEGER, offsetof(keys, octaves), 1, WOLD_MOST_OCTAVES},
};

static const wold_field terrace_fields[] = {
    {"step", WOLD_FIELD_NUMBER, offsetof(keys, step), 0.01, WOLD_MAX_HEIGHT},
    {"flatness", WOLD_FIELD_NUMBER, offsetof(keys, flatness), 0, 0.95,
     "it is the share of each step that is level: for half write 0.5"},
};

static const wold_field mask_fields[] = {
    {"cover", WOLD_FIELD_NUMBER, offsetof(keys, cover), 0, 1,
     "it is a share of the land: for 40% write 0.4"},
    {"softness", WOLD_FIELD_NUMBER, offsetof(keys, softness), 0.01, 2},
    {"wavelength", WOLD_FIELD_NUMBER, offsetof(keys, wavelength), 0.1, WOLD_MAX_COORDINATE},
    {"octaves", WOLD_FIELD_INTEGER, offsetof(keys, octaves), 1, WOLD_MOST_OCTAVES},
};

typedef struct layer_maker {
    wold_context *ctx;
    double finest;
    uint64_t seed;
    layer *made;
} layer_maker;

/* Leaves out the octaves that are finer than the base allows. */
static wold_status make_noise(layer_maker *maker, const keys *k, size_t shape, wold_noise *noise,
                              wold_error *err)
{
    if (k->wavelength < maker->finest)
        return wold_error_within(
            wold_fail(err, WOLD_INVALID,
                      "is below the base's \"finest\", so nothing would be left of it; raise the "
                      "wavelength, or lower \"finest\""),
            err, "wavelength");
    wold_noise_desc desc = {sizeof desc, maker->seed++,  k->wavelength, k->lacunarity, k->gain,
                            1,           (uint32_t)shape};
    double next = k->wavelength / k->lacunarity;
    for (; desc.octaves < k->octaves && next >= maker->finest; desc.octaves++)
        next /= k->lacunarity;
    wold_noise_init(noise, maker->ctx, &desc);
    return WOLD_OK;
}

static wold_status read_warp(layer_maker maker, const keys *of_layer, wold_error *err)
{
    keys k = {.wavelength = of_layer->wavelength,
              .amount = of_layer->wavelength / 4,
              .octaves = 3,
              .lacunarity = 2,
              .gain = 0.5};
    WOLD_TRY(wold_fields_read(of_layer->warp, warp_fields, WOLD_COUNT(warp_fields), &k, err));
    maker.made->warp = k.amount;
    maker.seed += 1;
    WOLD_TRY(make_noise(&maker, &k, WOLD_NOISE_FBM, &maker.made->warp_x, err));
    return make_noise(&maker, &k, WOLD_NOISE_FBM, &maker.made->warp_z, err);
}

static wold_status read_terrace(layer_maker maker, const keys *of_layer, wold_error *err)
{
    keys k = {.step = 20, .flatness = 0.5};
    WOLD_TRY(
        wold_fields_read(of_layer->terrace, terrace_fields, WOLD_COUNT(terrace_fields), &k, err));
    const double slope = wold_max(2 * fabs(of_layer->amplitude), k.step) / of_layer->wavelength;
    maker.made->step = k.step;
    maker.made->flatness = k.flatness;
    maker.made->tread = wold_max(k.step / slope, maker.finest);
    return WOLD_OK;
}

/* The standard deviation of fBm. */
static double spread_of(const wold_noise *noise)
{
    double sum = 0;
    for (size_t i = 0; i < noise->octave_count; i++)
        sum += noise->octaves[i].weight * noise->octaves[i].weight;
    return 0.31 * sqrt(sum);
}

static wold_status read_mask(layer_maker maker, const keys *of_layer, wold_error *err)
{
    keys k = {.wavelength = 2 * of_layer->wavelength,
              .cover = 0.5,
              .softness = 0.5,
              .octaves = 3,
              .lacunarity = 2,
              .gain = 0.5};
    WOLD_TRY(wold_fields_read(of_layer->mask, mask_fields, WOLD_COUNT(mask_fields), &k, err));
    maker.seed += 3;
    WOLD_TRY(make_noise(&maker, &k, WOLD_NOISE_FBM, &maker.made->mask, err));
    /* The noise is near enough to a logistic distribution for its inverse to give the cover. */
    const double spread = spread_of(&maker.made->mask);
    const double odds = wold_clamp(1 - k.cover, 1e-15, 1) / wold_max(k.cover, 1e-15);
    maker.made->threshold = spread * wold_log(odds) / 1.65;
    maker.made->softness = spread * 4 * k.softness;
    return WOLD_OK;
}

static wold_status read_layer(layer_maker maker, const json_t *object, wold_error *err)
{
    static const char *const shapes[] = {"fbm", "ridged", "billow"};
    keys k = {"fbm", 1000, 2, 0.5, .amplitude = 100, .octaves = WOLD_MOST_OCTAVES};
    WOLD_TRY(wold_fields_read(object, layer_fields, WOLD_COUNT(layer_fields), &k, err));
    size_t shape = 0;
    WOLD_TRY(wold_error_within(
        wold_choose(k.shape, shapes, WOLD_COUNT(shapes), "shape", &shape, err), err, "shape"));
    maker.seed = wold_mix(maker.seed + (uint64_t)k.seed);
    maker.made->amplitude = k.amplitude;
    maker.made->lift = k.lift;
    if (k.warp)
        WOLD_TRY(wold_error_within(read_warp(maker, &k, err), err, "warp"));
    if (k.terrace)
        WOLD_TRY(wold_error_within(read_terrace(maker, &k, err), err, "terrace"));
    if (k.mask)
        WOLD_TRY(wold_error_within(read_mask(maker, &k, err), err, "mask"));
    return make_noise(&maker, &k, shape, &maker.made->noise, err);
}

static const wold_field base_fields[] = {
    {"kind", WOLD_FIELD_TEXT, offsetof(layers, kind)},
    {"layers", WOLD_FIELD_LIST, offsetof(layers, list), 0, MOST_LAYERS},
    {"datum", WOLD_FIELD_NUMBER, offsetof(layers, datum), -WOLD_MAX_HEIGHT, WOLD_MAX_HEIGHT},
    {"relief", WOLD_FIELD_NUMBER, offsetof(layers, relief), 0, WOLD_MAX_RELIEF},
    {"finest", WOLD_FIELD_NUMBER, offsetof(layers, finest), 0.1, WOLD_MAX_COORDINATE},
    {"seed", WOLD_FIELD_INTEGER, offsetof(layers, seed), -WOLD_MAX_SEED, WOLD_MAX_SEED},
};

wold_status wold_layers_create(const wold_land_setup *setup, wold_arena *arena,
                               const json_t *object, wold_land_base *out, wold_error *err)
{
    /* The default finest octave is whole at the 4 m spacing of a baked world's height image. */
    layers base = {.relief = 1, .finest = 16};
    WOLD_TRY(wold_fields_read(object, base_fields, WOLD_COUNT(base_fields), &base, err));
    base.count = base.list ? json_array_size(base.list) : 1;
    base.items = WOLD_ARENA_NEW(arena, layer, base.count + 1);
    out->state = wold_arena_copy(arena, &base, sizeof base);
    out->sample = sample_layers;
    if (arena->failed)
        return wold_no_memory(err);
    for (size_t i = 0; i < base.count; i++) {
        const uint64_t seed = wold_hash_cell((uint64_t)base.seed, (int64_t)i, 0);
        const layer_maker maker = {setup->ctx, base.finest, seed, &base.items[i]};
        const wold_status status = read_layer(maker, json_array_get(base.list, i), err);
        WOLD_TRY(wold_error_within(status, err, "layers[%zu]", i));
    }
    return WOLD_OK;
}
