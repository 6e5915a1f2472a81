#include "vegetation/art/canvas.h"

#include "core/error.h"
#include "core/maths.h"

enum {
    PATCH = 8,       /* pixels along the side of a square that bleeds one colour */
    HOLE_ALPHA = 64, /* well under any viewer's cut */
    CUT = 128
};

wold_canvas wold_canvas_make(wold_arena *arena, int width, int height)
{
    return (wold_canvas){width, height, wold_arena_zero(arena, (size_t)width * (size_t)height, 4)};
}

wold_spot wold_spot_towards(wold_spot from, float angle, float distance)
{
    return (wold_spot){from.x + distance * (float)wold_sin(angle),
                       from.y - distance * (float)wold_cos(angle)};
}

/* Rises from 0 to 1 and falls again between whole numbers, for t above 0. */
static inline float zigzag(float t)
{
    return 1 - fabsf(2 * (t - (float)(int)t) - 1);
}

/* A brush's share of its full width, t of the way along a stroke and `run` pixels from its start.
 */
static inline float profile(wold_brush brush, float t, float run)
{
    switch (brush) {
    case WOLD_BRUSH_STEM:
        return 1 - 0.3F * t;
    case WOLD_BRUSH_BLADE:
        return 1 - t * t;
    case WOLD_BRUSH_LEAF:
        return 2.6F * sqrtf(t) * (1 - t);
    case WOLD_BRUSH_LOBED:
        return 2.6F * t * sqrtf(1 - t) * (0.72F + 0.38F * zigzag(3.5F * t));
    default:
        return sqrtf(1 - t * t * t) * (0.6F + 0.7F * zigzag(0.37F * run));
    }
}

static inline void blend(uint8_t pixel[4], wold_rgb colour, float coverage)
{
    const float kept = (float)pixel[3] * (1.0F / 255) * (1 - coverage);
    const float share = coverage / (coverage + kept);
    pixel[0] = wold_channel((float)pixel[0] + (colour.r - (float)pixel[0]) * share);
    pixel[1] = wold_channel((float)pixel[1] + (colour.g - (float)pixel[1]) * share);
    pixel[2] = wold_channel((float)pixel[2] + (colour.b - (float)pixel[2]) * share);
    pixel[3] = wold_channel(255 * (coverage + kept));
}

static int pixel_within(double position, int count)
{
    return (int)wold_clamp(position, 0, count);
}

void wold_canvas_stroke(const wold_canvas *canvas, const wold_stroke *stroke)
{
    const float x0 = stroke->from.x * (float)canvas->width,
                x1 = stroke->to.x * (float)canvas->width;
    const float y0 = stroke->from.y * (float)canvas->height;
    const float y1 = stroke->to.y * (float)canvas->height;
    const float length = sqrtf((x1 - x0) * (x1 - x0) + (y1 - y0) * (y1 - y0)) + 1e-6F;
    const float dx = (x1 - x0) / length, dy = (y1 - y0) / length, step = 1 / length;
    const float half = stroke->width * (float)canvas->height / 2, reach = 1.3F * half + 0.5F;
    const float pad_x = reach * fabsf(dy), pad_y = reach * fabsf(dx);
    const int left = pixel_within(wold_min(x0, x1) - pad_x, canvas->width);
    const int right = pixel_within(wold_max(x0, x1) + pad_x + 1, canvas->width);
    const int bottom = pixel_within(wold_max(y0, y1) + pad_y + 1, canvas->height);
    const bool folded = stroke->brush == WOLD_BRUSH_LEAF || stroke->brush == WOLD_BRUSH_LOBED;
    for (int j = pixel_within(wold_min(y0, y1) - pad_y, canvas->height); j < bottom; j++) {
        for (int i = left; i < right; i++) {
            const float x = (float)i + 0.5F - x0, y = (float)j + 0.5F - y0;
            const float run = x * dx + y * dy, t = run * step, aside = x * dy - y * dx;
            if ((fabsf(aside) > reach) | (t < 0) | (t > 1))
                continue;
            /* Needles lean towards the tip. */
            const float edge = half * profile(stroke->brush, t, run + 64 - fabsf(aside));
            const float coverage = edge + 0.5F - fabsf(aside);
            if (coverage <= 0)
                continue;
            const wold_rgb colour = wold_rgb_mix(stroke->base, stroke->tip, t);
            blend(canvas->pixels[j * canvas->width + i],
                  wold_rgb_lit(colour, folded && aside > 0 ? 0.88F : 1),
                  coverage < 1 ? coverage : 1);
        }
    }
}

/* The colours of a patch's solid pixels, added up, and then their count. */
typedef struct tally {
    int64_t sums[4];
} tally;

static void add_tally(tally *total, const tally *more)
{
    for (int k = 0; k < 4; k++)
        total->sums[k] += more->sums[k];
}

static void fill_patch(const wold_canvas *canvas, int column, int row, const uint8_t fill[4])
{
    for (int j = row * PATCH; j < (row + 1) * PATCH && j < canvas->height; j++) {
        for (int i = column * PATCH; i < (column + 1) * PATCH && i < canvas->width; i++) {
            uint8_t *pixel = canvas->pixels[j * canvas->width + i];
            if (pixel[3] <= fill[3])
                for (int k = 0; k < 4; k++)
                    pixel[k] = fill[k];
        }
    }
}

wold_status wold_canvas_bleed(wold_context *ctx, const wold_canvas *canvas, wold_error *err)
{
    const int columns = (canvas->width + PATCH - 1) / PATCH;
    const int rows = (canvas->height + PATCH - 1) / PATCH, stride = columns + 2;
    tally *border = WOLD_NEW(ctx, tally, (size_t)stride * (size_t)(rows + 2));
    if (!border)
        return wold_no_memory(err);
    tally *patches = border + stride + 1, whole = {{0}};
    for (int j = 0; j < canvas->height; j++) {
        for (int i = 0; i < canvas->width; i++) {
            const uint8_t *p = canvas->pixels[j * canvas->width + i];
            if (p[3] >= CUT)
                add_tally(&patches[j / PATCH * stride + i / PATCH],
                          &(tally){{p[0], p[1], p[2], 1}});
        }
    }
    for (int i = 0; i < stride * (rows + 2); i++)
        add_tally(&whole, &border[i]);
    for (int row = 0; row < rows; row++) {
        for (int column = 0; column < columns; column++) {
            tally near = {{0}};
            for (int k = 0; k < 9; k++)
                add_tally(&near, &patches[(row + k / 3 - 1) * stride + column + k % 3 - 1]);
            const tally *source = near.sums[3] ? &near : &whole;
            uint8_t fill[4] = {[3] = (uint8_t)wold_min((double)near.sums[3] / 2, HOLE_ALPHA)};
            for (int k = 0; k < 3 && source->sums[3]; k++)
                fill[k] = (uint8_t)(source->sums[k] / source->sums[3]);
            fill_patch(canvas, column, row, fill);
        }
    }
    wold_free(ctx, border);
    return WOLD_OK;
}

static int64_t repeat(int64_t position, int size)
{
    return position >= 0 && position < size ? position : (position % size + size) % size;
}

void wold_canvas_copy(const wold_canvas *into, wold_window window, const wold_canvas *from,
                      wold_spot first, wold_spot last)
{
    const double step_x = (double)(last.x - first.x) * from->width / window.width;
    const double step_y = (double)(last.y - first.y) * from->height / window.height;
    const int taps_x = (int)wold_clamp(round(step_x), 1, 8);
    const int taps_y = (int)wold_clamp(round(step_y), 1, 8), taps = taps_x * taps_y;
    for (int j = 0; j < window.height; j++) {
        const int64_t top = wold_floor((double)first.y * from->height + j * step_y + 1e-6);
        for (int i = 0; i < window.width; i++) {
            const int64_t left = wold_floor((double)first.x * from->width + i * step_x + 1e-6);
            int sums[4] = {0};
            for (int y = 0; y < taps_y; y++)
                for (int x = 0; x < taps_x; x++)
                    for (int k = 0; k < 4; k++)
                        sums[k] += from->pixels[repeat(top + y, from->height) * from->width +
                                                repeat(left + x, from->width)][k];
            uint8_t *pixel = into->pixels[(window.top + j) * into->width + window.left + i];
            for (int k = 0; k < 4; k++)
                pixel[k] = (uint8_t)(taps == 1 ? sums[k] : (sums[k] + taps / 2) / taps);
        }
    }
}
