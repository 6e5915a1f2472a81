/* Fine columns. The surface is separable, so each coarse row is first spread across the plot, and
 * the rest is whole vectors down it. Every fine column lies among four coarse centres, and a
 * look-up that strays by under half a cell picks one of those four: nothing is gathered. */
#include "land/lane_maths.h"
#include "voxel/terrain.h"

#define MICRO_RELIEF 1.1F /* fine voxels */
#define STRAY 0.45F       /* coarse columns */
#define REACH 3           /* coarse voxels, so that cliffs stay cliffs */
#define PEBBLES 0.06F

enum {
    WIDE = WOLD_PLOT_STRIDE + WOLD_MAX_LANES /* a ringed row, in whole vectors */
};

/* Where a fine column lies along an axis: t of the way from one coarse centre to the next. */
typedef struct place {
    int32_t cell;
    float t, weights[4];
} place;

/* A coarse row at each fine x. Heights are of the surface, in fine voxels. */
typedef struct spread {
    float curve[WIDE], low[WIDE], high[WIDE]; /* the last two, of the centres on either side */
    float own[WIDE], reach[WIDE]; /* its own coarse column, and how far it may leave that */
    uint32_t west[WIDE], east[WIDE];
    int32_t water_top[WIDE];
} spread;

/* The plot with a ring round it. */
typedef struct work {
    const wold_voxels *voxels;
    const wold_plot_area *area;
    int32_t columns, rows, lanes;
    place down[WOLD_PLOT_SIDE + 2]; /* cells count from the first spread row */
    float across[WIDE];             /* each column's t */
    spread spreads[WOLD_CELLS_SIDE];
    int32_t ground[WOLD_PLOT_SIDE + 2][WIDE];
} work;

static inline vi32 load(const void *values)
{
    return (vi32)v_load_bits(values);
}

static inline void store(void *values, vi32 v)
{
    memcpy(values, &v, sizeof v);
}

static inline vi32 choose(vi32 mask, vi32 a, vi32 b)
{
    return (mask & a) | (~mask & b);
}

static inline vi32 least(vi32 a, vi32 b)
{
    return choose(a < b, a, b);
}

/* Returns the first coarse column that the places' Catmull-Rom curves read. */
static int32_t find_places(int32_t first, int32_t count, int32_t k, place *places)
{
    const int32_t halves = 2 * first + 1 - k;
    const int32_t start = halves / (2 * k) - (halves % (2 * k) < 0);
    int32_t cell = 1, rest = halves - start * 2 * k;
    const float half = 0.5F / (float)k;
    for (int32_t i = 0; i < count; i++, rest += 2) {
        if (rest >= 2 * k) {
            rest -= 2 * k;
            cell++;
        }
        const float t = (float)rest * half, s = 1 - t;
        places[i] = (place){cell,
                            t,
                            {-0.5F * t * s * s, 1 + t * t * (1.5F * t - 2.5F),
                             1 + s * s * (1.5F * s - 2.5F), -0.5F * s * t * t}};
    }
    return start - 1;
}

static void spread_row(const work *w, const place *across, const wold_voxel_cell *row, spread *out)
{
    const int32_t k = w->voxels->info.fineness;
    float tops[WOLD_CELLS_SIDE];
    for (int32_t i = 0; i < across[w->columns - 1].cell + 3; i++)
        tops[i] = (float)((row[i].height + 1) * k);
    for (int32_t i = 0; i < w->lanes; i++) {
        const place *p = &across[wold_least(i, w->columns - 1)];
        const float *y = tops + p->cell - 1;
        const int32_t own = p->cell + (p->t >= 0.5F);
        out->curve[i] = y[0] * p->weights[0] + y[1] * p->weights[1] + y[2] * p->weights[2] +
                        y[3] * p->weights[3];
        out->low[i] = y[1] < y[2] ? y[1] : y[2];
        out->high[i] = y[1] > y[2] ? y[1] : y[2];
        out->own[i] = tops[own];
        out->reach[i] = row[own].pad ? 0 : (float)(REACH * k);
        out->west[i] = row[p->cell].slots;
        out->east[i] = row[p->cell + 1].slots;
        out->water_top[i] = (row[own].water_top + 1) * k - 1;
    }
}

static void spread_cells(work *w)
{
    const int32_t k = w->voxels->info.fineness;
    place across[WOLD_PLOT_SIDE + 2];
    wold_plot_area coarse = *w->area;
    coarse.x = find_places(w->area->x - 1, w->columns, k, across);
    coarse.z = find_places(w->area->z - 1, w->rows, k, w->down);
    coarse.columns = across[w->columns - 1].cell + 3;
    coarse.rows = w->down[w->rows - 1].cell + 3;
    wold_voxel_cell cells[WOLD_CELLS_SIDE * WOLD_CELLS_SIDE];
    wold_voxel_cells(w->voxels, &coarse, cells);
    for (int32_t j = 0; j < coarse.rows; j++)
        spread_row(w, across, cells + j * coarse.columns, &w->spreads[j]);
    for (int32_t i = 0; i < w->lanes; i++)
        w->across[i] = across[wold_least(i, w->columns - 1)].t;
}

/* Holding the curve between its four centres keeps level ground level, and dry ground dry. */
static void shape_ground(work *w, const float *relief)
{
    for (int32_t j = 0; j < w->rows; j++) {
        const place *p = &w->down[j];
        const spread *s = &w->spreads[p->cell - 1], *own = &s[1 + (p->t >= 0.5F)];
        for (int32_t i = 0; i < w->lanes; i += WOLD_LANES) {
            vf32 y = (v_load(relief + j * w->columns + i) - 0.5F) * (2 * MICRO_RELIEF);
            for (int n = 0; n < 4; n++)
                y += v_load(s[n].curve + i) * p->weights[n];
            y = v_max(y, v_min(v_load(s[1].low + i), v_load(s[2].low + i)));
            y = v_min(y, v_max(v_load(s[1].high + i), v_load(s[2].high + i)));
            const vf32 level = v_load(own->own + i), reach = v_load(own->reach + i);
            y = v_min(v_max(y, level - reach), level + reach);
            store(w->ground[j] + i, v_to_int(y - 0.5F));
        }
    }
}

static inline vu32 hash_columns(uint32_t seed, vi32 x, int32_t z)
{
    vu32 bits = (vu32)x * 0x9E3779B1U + ((uint32_t)z * 0x7FEB352DU + seed);
    bits = (bits ^ bits >> 15) * 0x846CA68BU;
    bits = (bits ^ bits >> 13) * 0xC2B2AE35U;
    return bits ^ bits >> 16;
}

enum {
    RELIEF,
    STRAY_X,
    STRAY_Z,
    CLUMPS,
    FIELDS
};

typedef float noise_field[(WOLD_PLOT_SIDE + 3) * (WOLD_PLOT_SIDE + 2) + WIDE];

/* Row j of the plot, which is row j + 1 of the ringed one. */
static void dress_row(const work *w, noise_field *noise, int32_t j, wold_plot *plot)
{
    const wold_voxel_fine_desc *fine = &w->voxels->fine;
    const place *p = &w->down[j + 1];
    const spread *north = &w->spreads[p->cell], *south = north + 1;
    const int32_t *water_tops = (p->t >= 0.5F ? south : north)->water_top;
    const vi32 zero = {0}, sand = zero + (int32_t)wold_role_slots(WOLD_VOXEL_SAND, w->area->base);
    const vi32 water = zero + (int32_t)((uint32_t)plot->water << WOLD_SLOT_CREST);
    const uint32_t seed = (uint32_t)(fine->seed ^ fine->seed >> 32) * 0x85EBCA6BU;
    const float grass = (float)fine->grass, tallest = (float)fine->blade_height;
    for (int32_t i = 1; i <= w->area->columns; i += WOLD_LANES) {
        const int32_t n = (j + 1) * w->columns + i, out = j * WOLD_PLOT_STRIDE + i - 1;
        const vi32 east =
            v_load(w->across + i) + (v_load(noise[STRAY_X] + n) - 0.5F) * (2 * STRAY) >= 0.5F;
        const vi32 southern = p->t + (v_load(noise[STRAY_Z] + n) - 0.5F) * (2 * STRAY) >= 0.5F;
        vi32 slots = choose(southern, choose(east, load(south->east + i), load(south->west + i)),
                            choose(east, load(north->east + i), load(north->west + i)));
        const int32_t *here = w->ground[j + 1] + i;
        const vi32 ground = load(here), water_top = load(water_tops + i), wet = ground < water_top;
        const vi32 grassy = slots >> WOLD_SLOT_CREST != 0;
        slots = choose(wet & grassy, sand, slots);

        const vu32 bits = hash_columns(seed, v_iota() + (w->area->x + i - 1), w->area->z + j);
        const vf32 chance = v_to_float((vi32)(bits & 0xFFFF)) * 0x1p-16F;
        const vf32 growth = v_to_float((vi32)(bits >> 16)) * 0x1p-16F;
        const vf32 clump = v_smoothstep((v_load(noise[CLUMPS] + n) - 0.25F) * 2.0F);
        const vi32 blade = grassy & ~wet & (chance < clump * (2 * grass));
        const vf32 length = 2.0F + (tallest - 1) * growth * (0.4F + 0.6F * clump);
        /* A pebble never takes the place of a column's only water. */
        const vi32 pebble = (slots >> WOLD_SLOT_COVER != 0) & (slots >> WOLD_SLOT_CREST == 0) &
                            (chance < PEBBLES) & (ground + 1 != water_top);
        const vi32 cover = ground + (blade & v_to_int(length * 0.65F)) + (pebble & 1);

        const vi32 lowest = least(least(least(load(here - 1), load(here + 1)), ground),
                                  least(load(w->ground[j] + i), load(w->ground[j + 2] + i)));
        const vi32 floor = lowest - (int32_t)fine->skin;
        store(plot->floor + out, floor & (floor > 0));
        store(plot->ground + out, ground);
        store(plot->cover + out, cover);
        store(plot->crest + out,
              choose(wet, water_top, choose(blade, ground + v_to_int(length), cover)));
        store(plot->slots + out, slots | (wet & water));
    }
}

static void sample_noise(const work *w, noise_field *noise)
{
    const double k = w->voxels->info.fineness;
    const double cells[FIELDS] = {wold_max(3, 0.6 * k), wold_max(2, 0.7 * k), wold_max(2, 0.7 * k),
                                  wold_max(4, 1.8 * k)};
    const wold_grid grid = {
        0, 0, 1, w->area->x - 1, w->area->z - 1, (uint32_t)w->columns, (uint32_t)w->rows};
    wold_block block;
    wold_block_load(&block, &grid, 0);
    for (int i = 0; i < FIELDS; i++) {
        const wold_value_fractal field =
            wold_valley_field(w->voxels->fine.seed, 6 + i, cells[i], 1);
        WOLD_KERNEL(wold_value_noise)(&field, &block.at, noise[i]);
        memset(noise[i] + block.at.count, 0, WIDE * sizeof(float));
    }
}

void WOLD_KERNEL(wold_fine_plot)(const wold_voxels *voxels, const wold_plot_area *area,
                                 wold_plot *plot)
{
    work w;
    w.voxels = voxels;
    w.area = area;
    w.columns = area->columns + 2;
    w.rows = area->rows + 2;
    w.lanes = (int32_t)whole_vectors(whole_vectors((size_t)area->columns) + 2);
    noise_field noise[FIELDS];
    sample_noise(&w, noise);
    spread_cells(&w);
    shape_ground(&w, noise[RELIEF]);
    for (int32_t j = 0; j < area->rows; j++)
        dress_row(&w, noise, j, plot);
    memset(plot->deep, plot->rock, (size_t)area->rows * WOLD_PLOT_STRIDE);
}
