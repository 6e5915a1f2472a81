#include "land/elevation/detail.h"

#include "core/error.h"
#include "core/maths.h"
#include "core/random.h"

#define FINE_WAVELENGTH 1.5 /* samples */
#define FINE_HEIGHT 0.3     /* of a sample's width, on a cliff */
#define FIRST_BAND 6.0      /* samples; each band is two octaves, and 4 times the one before */
#define LONGEST_HILL 8000.0 /* metres */
#define HILL_HEIGHT 0.4     /* of a band's wavelength, for a mean slope of 1 */
#define RUGGEDNESS_PROBES 192

static wold_status make_noise(wold_context *ctx, uint64_t seed, double wavelength, uint32_t octaves,
                              wold_noise **out, wold_error *err)
{
    wold_noise_desc desc;
    wold_noise_desc_init(&desc, sizeof desc);
    desc.seed = seed;
    desc.wavelength = wavelength;
    desc.octaves = octaves;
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

double wold_detail_ruggedness(const wold_dem_sheet *sheet)
{
    /* The overview, where there is one, is the same whatever the world's extent. */
    wold_dem_sheet whole = *sheet;
    if (sheet->overview.cells.values)
        whole.window.cells = (wold_cells){0};
    double u[RUGGEDNESS_PROBES], v[RUGGEDNESS_PROBES], y[RUGGEDNESS_PROBES];
    double slopes[RUGGEDNESS_PROBES], sum = 0, known = 0;
    for (int j = 0; j < RUGGEDNESS_PROBES; j++) {
        for (int i = 0; i < RUGGEDNESS_PROBES; i++) {
            u[i] = floor((double)(sheet->mosaic->columns - 1) * i / RUGGEDNESS_PROBES);
            v[i] = floor((double)(sheet->mosaic->rows - 1) * j / RUGGEDNESS_PROBES);
        }
        wold_dem_sheet_sample(&whole, RUGGEDNESS_PROBES, u, v, y);
        measure_slopes(&(batch){&whole, RUGGEDNESS_PROBES, u, v}, y, 1, slopes);
        for (int i = 0; i < RUGGEDNESS_PROBES; i++) {
            const bool counts = slopes[i] > 0 && wold_dem_sheet_gap(&whole, u[i], v[i]) == 0;
            sum += counts ? slopes[i] : 0;
            known += counts;
        }
    }
    return known > 0 ? wold_min(sum / known, 0.6) : 0;
}

/* Noise, less its own interpolation between the samples, so that nothing is left at a sample. Its
 * height follows the slope: crags on cliffs, and nothing on lakes and plains. */
static void add_fine(const wold_detail *detail, const batch *at, const double *base, double *y)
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
        y[i] += height * slopes[i] / (1 + slopes[i]) * (noise[i] - through);
    }
}

/* A hill of each size rises only where there is room for it between the real samples. */
static void add_hills(const wold_detail *detail, const batch *at, double ruggedness,
                      const double *base, double *y)
{
    double gaps[WOLD_DEM_BATCH], widest = 0;
    for (size_t i = 0; i < at->count; i++) {
        gaps[i] = wold_dem_sheet_gap(at->sheet, at->u[i], at->v[i]);
        widest = wold_max(widest, gaps[i]);
    }
    const bool has_sea = wold_mosaic_is_on_earth(at->sheet->mosaic);
    for (int band = 0; band < WOLD_DETAIL_BANDS && widest > 0; band++) {
        const double samples = band_wavelength(band), metres = samples * sample_width(at->sheet);
        if (band > 0 && metres > LONGEST_HILL)
            break;
        float noise[WOLD_DEM_BATCH];
        sample_noise(detail->bands[band], at, noise);
        /* Real hills are less steep the larger they are. */
        const double height = detail->amount * HILL_HEIGHT * ruggedness * metres /
                              sqrt(1 + metres / (LONGEST_HILL / 8));
        for (size_t i = 0; i < at->count; i++) {
            /* No taller than the ground is above the sea, which stays where it is. */
            const double room = has_sea ? fabs(base[i]) : INFINITY;
            y[i] += wold_min(height, room) * wold_smoothstep(2 * gaps[i] / samples) * noise[i];
        }
    }
}

void wold_detail_add(const wold_detail *detail, const wold_dem_sheet *sheet, double ruggedness,
                     size_t count, const double *u, const double *v, double spacing, double *y)
{
    const batch at = {sheet, count, u, v, spacing};
    double base[WOLD_DEM_BATCH];
    for (size_t i = 0; i < WOLD_DEM_BATCH; i++)
        base[i] = i < count ? y[i] : 0;
    add_fine(detail, &at, base, y);
    add_hills(detail, &at, ruggedness, base, y);
}
