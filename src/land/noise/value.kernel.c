/* A grid shares lattice values along its rows and down its columns, but does the same arithmetic on
 * them as a batch of points does, so both give the same bits. */
#include "land/noise/value.h"

#include "land/lane_maths.h"
#include "land/noise/wide_lanes.h"

#define X_STEP 374761393U
#define Z_STEP 668265263U
#define SEED_STEP 1013904223U
#define SCRAMBLE 1274126177U
#define LATTICE_MAX 0xFFFFFF

typedef struct keys {
    vu64 even, odd;
} keys;

static inline keys keys_of(vu32 cells, uint32_t step)
{
#if WOLD_LANES == 1
    return (keys){v_widening_product((vu64){cells[0]}, step), {0}};
#else
    return (keys){v_widening_product((vu64)cells, step),
                  v_widening_product((vu64)cells >> 32, step)};
#endif
}

static inline vu64 scramble(vu64 key)
{
    key ^= key >> 13;
#if defined(__x86_64__) && WOLD_LANES == 16
    return (vu64)_mm512_mullo_epi64((__m512i)key, _mm512_set1_epi64(SCRAMBLE));
#else
    return v_widening_product(key, SCRAMBLE) + (v_widening_product(key >> 32, SCRAMBLE) << 32);
#endif
}

/* The lattice's values, from 0 to LATTICE_MAX. */
static inline vf32 lattice(keys cells, uint64_t shift)
{
    const vu64 even = scramble(cells.even + shift), odd = scramble(cells.odd + shift);
    return v_to_float((vi32)((v_narrow(even, odd, 0) ^ v_narrow(even, odd, 16)) & LATTICE_MAX));
}

static inline vf32 along_row(keys cells, uint64_t shift, vf32 blend)
{
    const vf32 west = lattice(cells, shift);
    return west + (lattice(cells, shift + X_STEP) - west) * blend;
}

/* Cells are counted at the finest octave; a coarser one drops their low bits. */
typedef struct octave {
    int dropped_bits;
    uint64_t shift; /* the seed's part of the key, less the cells' bias */
    float weight;
} octave;

static void plan_octaves(const wold_value_fractal *fractal, octave *octaves)
{
    const float total = 2 - 2.0F / (float)(1 << fractal->octaves);
    for (int o = 0; o < fractal->octaves; o++) {
        const int dropped = fractal->octaves - 1 - o;
        const uint64_t seed = (uint64_t)fractal->seed + (uint64_t)(fractal->ridged ? 211 : 101) * o;
        const uint64_t bias = (uint64_t)(WOLD_CELL_BIAS >> dropped) * (X_STEP + Z_STEP);
        const float weight = 1 / (total * (float)(1 << o));
        octaves[o] = (octave){dropped, seed * SEED_STEP - bias,
                              fractal->ridged ? weight : weight / LATTICE_MAX};
    }
}

static inline vf32 blend_of(const octave *o, vu32 cells, vf32 places)
{
    const uint32_t size = 1U << o->dropped_bits;
    const vf32 t = (v_to_float((vi32)(cells & (size - 1))) + places) * (1 / (float)size);
    return t * t * (3.0F - 2.0F * t);
}

static inline vf32 weighted(const octave *o, bool ridged, vf32 value)
{
    if (!ridged)
        return value * o->weight;
    const vf32 ridge = 1.0F - v_abs(value * (2.0F / LATTICE_MAX) - 1.0F);
    return ridge * ridge * o->weight;
}

enum {
    CHUNK = 256
};

typedef struct axis {
    uint32_t cells[CHUNK];
    float places[CHUNK];
} axis;

static void split_axis(const wold_value_fractal *fractal, const double *values, size_t count,
                       double offset, axis *out)
{
    const double finest = 1 << (fractal->octaves - 1);
    split_coordinates(values, count, fractal->frequency * finest, offset * finest, out->cells,
                      out->places);
}

/* A cell's values: those of its west corners, and how they change towards the east. */
typedef struct corners {
    vf32 north, north_change, south, south_change;
} corners;

static inline corners corners_of(const octave *o, vu32 columns, vu32 rows)
{
    const keys across = keys_of(columns >> o->dropped_bits, X_STEP);
    const keys down = keys_of(rows >> o->dropped_bits, Z_STEP);
    const keys cells = {across.even + down.even, across.odd + down.odd};
    const vf32 north = lattice(cells, o->shift), south = lattice(cells, o->shift + Z_STEP);
    return (corners){north, lattice(cells, o->shift + X_STEP) - north, south,
                     lattice(cells, o->shift + X_STEP + Z_STEP) - south};
}

/* Neighbouring points mostly share their cells, so a lane's corners are kept for the next vector,
 * and hashed again only when some lane has moved on. */
static void sample_chunk(const wold_value_fractal *fractal, const octave *octaves, const axis *x,
                         const axis *z, size_t count, float *values)
{
    memset(values, 0, whole_vectors(count) * sizeof *values);
    for (int index = 0; index < fractal->octaves; index++) {
        const octave o = octaves[index];
        vu32 known_columns = v_load_bits(x->cells), known_rows = v_load_bits(z->cells);
        corners c = corners_of(&o, known_columns, known_rows);
        for (size_t i = 0; i < count; i += WOLD_LANES) {
            const vu32 columns = v_load_bits(x->cells + i), rows = v_load_bits(z->cells + i);
            if (v_any(((columns ^ known_columns) | (rows ^ known_rows)) >> o.dropped_bits)) {
                known_columns = columns;
                known_rows = rows;
                c = corners_of(&o, columns, rows);
            }
            const vf32 u = blend_of(&o, columns, v_load(x->places + i));
            const vf32 v = blend_of(&o, rows, v_load(z->places + i));
            const vf32 north = c.north + c.north_change * u, south = c.south + c.south_change * u;
            v_store(values + i, v_load(values + i) +
                                    weighted(&o, fractal->ridged, north + (south - north) * v));
        }
    }
}

/* Adds one octave to a strip of columns one vector wide. */
static void add_to_strip(const octave *o, bool ridged, vu32 columns, vf32 places, const axis *z,
                         const float *blends, size_t rows, vf32 *sums)
{
    const keys across = keys_of(columns >> o->dropped_bits, X_STEP);
    const vf32 u = blend_of(o, columns, places);
    vf32 south = {0};
    for (size_t j = 0; j < rows;) {
        const uint32_t row = z->cells[j] >> o->dropped_bits;
        const uint64_t shift = o->shift + (uint64_t)row * Z_STEP;
        const bool follows = j && row == (z->cells[j - 1] >> o->dropped_bits) + 1;
        const vf32 north = follows ? south : along_row(across, shift, u);
        south = along_row(across, shift + Z_STEP, u);
        const vf32 change = south - north;
        for (; j < rows && z->cells[j] >> o->dropped_bits == row; j++)
            sums[j] += weighted(o, ridged, north + change * blends[j]);
    }
}

static void sample_grid(const wold_value_fractal *fractal, const octave *octaves,
                        const wold_samples *at, float *values)
{
    const size_t columns = at->grid->columns, rows = at->grid->rows;
    double row_z[WOLD_BLOCK_SIDE] = {0};
    for (size_t j = 0; j < rows; j++)
        row_z[j] = at->z[j * columns];
    axis x, z;
    split_axis(fractal, at->x, columns, fractal->offset_x, &x);
    split_axis(fractal, row_z, rows, fractal->offset_z, &z);
    float blends[WOLD_VALUE_MOST_OCTAVES][WOLD_BLOCK_SIDE];
    for (int o = 0; o < fractal->octaves; o++)
        for (size_t j = 0; j < rows; j += WOLD_LANES)
            v_store(blends[o] + j,
                    blend_of(&octaves[o], v_load_bits(z.cells + j), v_load(z.places + j)));

    /* The last strip goes first: it runs over into the next row, which the others then mend. */
    for (size_t i = whole_vectors(columns); i > 0;) {
        i -= WOLD_LANES;
        vf32 sums[WOLD_BLOCK_SIDE];
        memset(sums, 0, rows * sizeof *sums);
        for (int o = 0; o < fractal->octaves; o++)
            add_to_strip(&octaves[o], fractal->ridged, v_load_bits(x.cells + i),
                         v_load(x.places + i), &z, blends[o], rows, sums);
        for (size_t j = 0; j < rows; j++)
            v_store(values + j * columns + i, sums[j]);
    }
}

void WOLD_KERNEL(wold_value_noise)(const wold_value_fractal *fractal, const wold_samples *at,
                                   float *values)
{
    octave octaves[WOLD_VALUE_MOST_OCTAVES];
    plan_octaves(fractal, octaves);
    if (at->grid) {
        sample_grid(fractal, octaves, at, values);
        v_store(values + at->count, v_splat(0));
        return;
    }
    for (size_t first = 0; first < at->count; first += CHUNK) {
        const size_t count = at->count - first < CHUNK ? at->count - first : CHUNK;
        axis x, z;
        split_axis(fractal, at->x + first, count, fractal->offset_x, &x);
        split_axis(fractal, at->z + first, count, fractal->offset_z, &z);
        sample_chunk(fractal, octaves, &x, &z, count, values + first);
    }
}
