#include "land/elevation/detail.h"

#include "core/error.h"
#include "core/maths.h"
#include "core/random.h"

#define FINE_WAVELENGTH 1.5  /* samples */
#define FINE_HEIGHT 0.3      /* of a sample's width, on a cliff */
#define FIRST_BAND 6.0       /* samples; each band is two octaves, and 4 times the one before */
#define LONGEST_HILL 12000.0 /* metres */
#define HILL_HEIGHT 0.08     /* of the first band's wavelength, for a mean slope of 1 */
#define MOST_RUGGED 0.6
#define SURVEY_SIDE 256
#define SURVEY_MARGIN ((size_t)128)

static wold_status make_noise(wold_context *ctx, uint64_t seed, double wavelength, uint32_t octaves,
                              wold_noise **out, wold_error *err)
{
    wold_noise_desc desc;
    wold_noise_desc_init(&desc, sizeof desc);
    desc.seed = seed;
    desc.wavelength = wavelength;
    desc.octaves = octaves;
    /* Large hills have crests and round valleys. */
    desc.shape = wavelength > FIRST_BAND ? WOLD_NOISE_RIDGED : WOLD_NOISE_FBM;
    return wold_noise_create(ctx, &desc, out, err);
}

static double band_wavelength(int band)
{
    return FIRST_BAND * (1 << 2 * band);
}

wold_status wold_detail_create(wold_context *ctx, double amount, int64_t seed, wold_detail *out,
                               wold_error *err)
{
    *out = (wold_detail){amount};
    if (amount == 0)
        return WOLD_OK;
    for (int band = 0; band < WOLD_DETAIL_BANDS; band++)
        WOLD_TRY(make_noise(ctx, wold_hash_cell((uint64_t)seed, band, 1), band_wavelength(band), 2,
                            &out->bands[band], err));
    return make_noise(ctx, wold_hash_cell((uint64_t)seed, 0, 0), FINE_WAVELENGTH, 6, &out->fine,
                      err);
}

void wold_detail_destroy(wold_detail *detail)
{
    wold_noise_destroy(detail->fine);
    for (int band = 0; band < WOLD_DETAIL_BANDS; band++)
        wold_noise_destroy(detail->bands[band]);
}

typedef struct batch {
    const wold_dem_sheet *sheet;
    size_t count;
    const double *u, *v;
    double spacing; /* metres */
    const double *gaps;
} batch;

static double sample_width(const wold_dem_sheet *sheet)
{
    return sqrt(sheet->mosaic->cell[0] * sheet->mosaic->cell[1]);
}

/* The noise is fixed to the file, so moving the world's centre does not change it. */
static void sample_noise(const wold_noise *noise, const batch *at, float *values)
{
    const double width = sample_width(at->sheet), *cell = at->sheet->mosaic->cell;
    double x[WOLD_DEM_BATCH], z[WOLD_DEM_BATCH];
    for (size_t i = 0; i < at->count; i++) {
        x[i] = at->u[i] * (cell[0] / width);
        z[i] = at->v[i] * (cell[1] / width);
    }
    wold_noise_sample(noise, &(wold_samples){at->count, x, z, at->spacing / width}, values);
}

/* Rise over run, measured from heights y over `step` samples. */
static void measure_slopes(const batch *at, const double *y, double step, double *slopes)
{
    const double *cell = at->sheet->mosaic->cell;
    double moved[WOLD_DEM_BATCH], rise[WOLD_DEM_BATCH];
    for (size_t i = 0; i < WOLD_DEM_BATCH; i++)
        moved[i] = i < at->count ? at->u[i] + step : 0;
    wold_dem_sheet_sample(at->sheet, at->count, moved, at->v, slopes);
    for (size_t i = 0; i < at->count; i++)
        moved[i] = at->v[i] + step;
    wold_dem_sheet_sample(at->sheet, at->count, at->u, moved, rise);
    for (size_t i = 0; i < at->count; i++)
        slopes[i] = wold_hypot((slopes[i] - y[i]) / cell[0], (rise[i] - y[i]) / cell[1]) / step;
}

/* Copies the sheet into the middle of the surroundings, and returns its mean slope. */
static double copy_sheet(const wold_dem_sheet *sheet, const wold_detail_setting *setting)
{
    double u[SURVEY_SIDE], v[SURVEY_SIDE], y[SURVEY_SIDE], slopes[SURVEY_SIDE];
    double sum = 0, known = 0;
    const size_t columns = setting->surroundings.columns - 2 * SURVEY_MARGIN;
    for (size_t j = 0; j + 2 * SURVEY_MARGIN < setting->surroundings.rows; j++) {
        for (size_t i = 0; i < SURVEY_SIDE; i++) {
            u[i] = (double)i * setting->cell[0];
            v[i] = (double)j * setting->cell[1];
        }
        wold_dem_sheet_sample(sheet, columns, u, v, y);
        measure_slopes(&(batch){sheet, columns, u, v}, y, 1, slopes);
        float *row =
            setting->surroundings.values + (j + SURVEY_MARGIN) * setting->surroundings.columns;
        for (size_t i = 0; i < columns; i++) {
            const bool counts = slopes[i] > 0 && wold_dem_sheet_gap(sheet, u[i], v[i]) == 0;
            sum += counts ? slopes[i] : 0;
            known += counts;
            row[i + SURVEY_MARGIN] = (float)y[i];
        }
    }
    return known > 0 ? sum / known : 0;
}

wold_status wold_detail_survey(wold_arena *arena, const wold_dem_sheet *sheet,
                               wold_detail_setting *out, wold_error *err)
{
    const double last[2] = {(double)sheet->mosaic->columns - 1, (double)sheet->mosaic->rows - 1};
    const double step = wold_max(wold_max(last[0], last[1]) / (SURVEY_SIDE - 2), 1);
    uint32_t sides[2];
    for (int axis = 0; axis < 2; axis++) {
        const double cells = ceil(last[axis] / step);
        out->cell[axis] = last[axis] / cells;
        sides[axis] = (uint32_t)cells + 1 + 2 * SURVEY_MARGIN;
    }
    const size_t count = (size_t)sides[0] * sides[1];
    out->surroundings = (wold_cells){WOLD_ARENA_NEW(arena, float, count), sides[0], sides[1]};
    if (!out->surroundings.values)
        return wold_no_memory(err);
    for (size_t i = 0; i < count; i++)
        out->surroundings.values[i] = NAN;

    /* The overview, where there is one, is the same whatever the world's extent. */
    wold_dem_sheet whole = *sheet;
    if (sheet->overview.cells.values)
        whole.window.cells = (wold_cells){0};
    out->ruggedness = wold_min(copy_sheet(&whole, out), MOST_RUGGED);
    return wold_cells_fill(arena->ctx, &out->surroundings, NULL, NULL, err);
}

/* Beyond the sheet, moves y from the edge's height to that of the surroundings. */
static void leave_edge(const wold_detail_setting *setting, const batch *at, double *y)
{
    const wold_mosaic *mosaic = at->sheet->mosaic;
    double u[WOLD_DEM_BATCH], v[WOLD_DEM_BATCH], share[WOLD_DEM_BATCH], settled[WOLD_DEM_BATCH];
    bool beyond = false;
    for (size_t i = 0; i < at->count; i++) {
        const double out_u = at->u[i] - wold_clamp(at->u[i], 0, (double)mosaic->columns - 1);
        const double out_v = at->v[i] - wold_clamp(at->v[i], 0, (double)mosaic->rows - 1);
        share[i] = wold_smoothstep(wold_hypot(out_u / setting->cell[0], out_v / setting->cell[1]));
        u[i] = at->u[i] / setting->cell[0] + SURVEY_MARGIN;
        v[i] = at->v[i] / setting->cell[1] + SURVEY_MARGIN;
        beyond |= share[i] > 0;
    }
    if (!beyond)
        return;
    wold_cells_interpolate(&setting->surroundings, at->count, u, v, settled);
    for (size_t i = 0; i < at->count; i++)
        y[i] = wold_lerp(y[i], settled[i], share[i]);
}

/* Nothing invented is taller than its ground is above the sea, which so stays where it is. */
static double headroom(const wold_dem_sheet *sheet, double y)
{
    return wold_mosaic_is_on_earth(sheet->mosaic) ? fabs(y) : INFINITY;
}

/* Noise, less its own interpolation between the samples, so that nothing is left at a sample. Its
 * height follows the slope: crags on cliffs, and nothing on lakes and plains. */
static void make_fine(const wold_detail *detail, const batch *at, double ruggedness,
                      const double *base, double *fine)
{
    float noise[WOLD_DEM_BATCH], corners[4][WOLD_DEM_BATCH];
    double u[WOLD_DEM_BATCH], v[WOLD_DEM_BATCH], slopes[WOLD_DEM_BATCH];
    sample_noise(detail->fine, at, noise);
    for (int corner = 0; corner < 4; corner++) {
        for (size_t i = 0; i < at->count; i++) {
            u[i] = floor(at->u[i]) + (corner & 1);
            v[i] = floor(at->v[i]) + (corner >> 1);
        }
        sample_noise(detail->fine, &(batch){at->sheet, at->count, u, v, at->spacing},
                     corners[corner]);
    }
    measure_slopes(at, base, 1.0 / 16, slopes);
    const double height = detail->amount * FINE_HEIGHT * sample_width(at->sheet);
    for (size_t i = 0; i < at->count; i++) {
        const double s = wold_smoothstep(at->u[i] - floor(at->u[i]));
        const double through = wold_lerp(wold_lerp(corners[0][i], corners[1][i], s),
                                         wold_lerp(corners[2][i], corners[3][i], s),
                                         wold_smoothstep(at->v[i] - floor(at->v[i])));
        /* Far from the data its slopes mean nothing, and invented land is evenly rough. */
        const double usual = wold_min(ruggedness, headroom(at->sheet, base[i]) / height);
        const double slope = wold_lerp(slopes[i], usual, wold_smoothstep(at->gaps[i] / FIRST_BAND));
        fine[i] = height * slope / (1 + slope) * (noise[i] - through);
    }
}

/* A hill of each size rises only where there is room for it between the real samples. */
static void add_hills(const wold_detail *detail, const batch *at, double ruggedness, double *y)
{
    double rooms[WOLD_DEM_BATCH], widest = 0;
    for (size_t i = 0; i < at->count; i++) {
        rooms[i] = headroom(at->sheet, y[i]);
        widest = wold_max(widest, at->gaps[i]);
    }
    for (int band = 0; band < WOLD_DETAIL_BANDS && widest > 0; band++) {
        const double samples = band_wavelength(band), metres = samples * sample_width(at->sheet);
        if (band > 0 && metres > LONGEST_HILL)
            break;
        float noise[WOLD_DEM_BATCH];
        sample_noise(detail->bands[band], at, noise);
        /* Most of a real slope belongs to the large hills. */
        const double height = detail->amount * HILL_HEIGHT * (band + 1) * ruggedness * metres;
        for (size_t i = 0; i < at->count; i++) {

            y[i] +=
                wold_min(height, rooms[i]) * wold_smoothstep(3 * at->gaps[i] / samples) * noise[i];
        }
    }
}

void wold_detail_add(const wold_detail *detail, const wold_dem_sheet *sheet,
                     const wold_detail_setting *setting, size_t count, const double *u,
                     const double *v, double spacing, double *y)
{
    double gaps[WOLD_DEM_BATCH] = {0};
    for (size_t i = 0; i < count; i++)
        gaps[i] = wold_dem_sheet_gap(sheet, u[i], v[i]);
    const batch at = {sheet, count, u, v, spacing, gaps};
    double fine[WOLD_DEM_BATCH];
    make_fine(detail, &at, setting->ruggedness, y, fine);
    leave_edge(setting, &at, y);
    add_hills(detail, &at, setting->ruggedness, y);
    for (size_t i = 0; i < count; i++)
        y[i] += fine[i];
}
