#include "land/bases/recipes.h"

#include <inttypes.h>

#include "core/maths.h"
#include "core/random.h"

/* A smaller world is the middle of this one, so that cropping a world keeps its ground. */
#define LEAST_EXTENT 4096.0
#define MOST_CELLS 912.0 /* across the extent; 1024 with the margins */
#define VALLEY_STEP 140.0
#define LONGEST_VALLEY 2e5 /* each way from the middle */

/* A recipe being written. Places are given as u and v, in a frame that the seed turns. */
typedef struct layout {
    wold_buffer *json;
    int64_t seed;
    double extent, turn, phases[2];
    bool line_started;
} layout;

static layout start(wold_buffer *json, int64_t seed, double extent, const char *noise)
{
    layout l = {json, seed, wold_max(extent, LEAST_EXTENT)};
    wold_random random = {wold_mix((uint64_t)seed)};
    l.turn = wold_random_between(&random, -WOLD_PI, WOLD_PI);
    l.phases[0] = wold_random_between(&random, 0, 2 * WOLD_PI);
    l.phases[1] = wold_random_between(&random, 0, 2 * WOLD_PI);
    wold_buffer_printf(json, "{\"base\":{\"kind\":\"noise\",\"seed\":%" PRId64 ",%s},\"edits\":[",
                       seed, noise);
    return l;
}

static void add_place(const layout *l, double u, double v)
{
    const double c = wold_cos(l->turn), s = wold_sin(l->turn);
    wold_buffer_printf(l->json, "[%ld,%ld]", (long)(u * c + v * s), (long)(v * c - u * s));
}

static void start_channel(layout *l, int width, int depth)
{
    wold_buffer_printf(l->json, "{\"kind\":\"channel\",\"width\":%d,\"depth\":%d,\"points\":[",
                       width, depth);
    l->line_started = false;
}

static void add_point(layout *l, double u, double v)
{
    wold_buffer_add_text(l->json, l->line_started ? "," : "");
    l->line_started = true;
    add_place(l, u, v);
}

static void end_channel(const layout *l)
{
    wold_buffer_add_text(l->json, "]},");
}

/* An edit that has a centre and a rotation. */
static void add_placed(const layout *l, double u, double v, const char *keys)
{
    wold_buffer_printf(l->json, "{%s,\"rotation\":", keys);
    wold_buffer_add_exact(l->json, l->turn / WOLD_DEGREE);
    wold_buffer_add_text(l->json, ",\"centre\":");
    add_place(l, u, v);
    wold_buffer_add_text(l->json, "},");
}

static void end_with_erosion(const layout *l, double finest_cell, const char *keys)
{
    wold_buffer_printf(l->json, "{\"kind\":\"erode\",%s,\"seed\":%" PRId64 ",\"extent\":", keys,
                       l->seed);
    wold_buffer_add_exact(l->json, l->extent);
    wold_buffer_add_text(l->json, ",\"cell\":");
    wold_buffer_add_exact(l->json, wold_max(finest_cell, l->extent / MOST_CELLS));
    wold_buffer_add_text(l->json, "}]}");
}

/* A winding line's v: 0 where u is, and within about 1.7 swings of that. */
static double winding(const layout *l, double u, double swing, double wavelength)
{
    const double angle = 2 * WOLD_PI * u / wavelength;
    return swing * (0.65 * (wold_sin(angle + l->phases[0]) - wold_sin(l->phases[0])) +
                    0.2 * (wold_sin(2.7 * angle + l->phases[1]) - wold_sin(l->phases[1])));
}

/* Enough to leave the eroded square, even by a corner. */
static int valley_steps(const layout *l)
{
    return (int)(wold_min(0.85 * l->extent, LONGEST_VALLEY) / VALLEY_STEP);
}

/* Billowed noise gives massifs with a web of valleys between them. A chain of pads makes sure of
 * one main valley, with a steady fall, to one side of the middle. */
void wold_alpine_recipe(wold_buffer *json, int64_t seed, double extent)
{
    layout l =
        start(json, seed, extent,
              "\"datum\":2250,\"layers\":[{\"shape\":\"billow\",\"amplitude\":4500,"
              "\"wavelength\":10000,\"octaves\":2,\"gain\":0.25,\"warp\":{\"amount\":1300,"
              "\"wavelength\":5000,\"octaves\":2}},{\"amplitude\":520,\"wavelength\":2400}]");
    for (int i = -valley_steps(&l); i <= valley_steps(&l); i += 2) {
        const double u = i * VALLEY_STEP;
        const double breadth =
            780 + 260 * wold_sin(u / 1130 + l.phases[1]) + 170 * wold_sin(u / 370 + l.phases[0]);
        wold_buffer_printf(
            json, "{\"kind\":\"flatten\",\"radius\":0,\"blend\":%d,\"level\":%d,\"centre\":",
            (int)breadth, (int)(300 + 250 * u / (fabs(u) + 15000)));
        add_place(&l, u, 500 + winding(&l, u, 750, 7000) + 110 * wold_sin(u / 230 + l.phases[1]));
        wold_buffer_add_text(json, "},");
    }
    end_with_erosion(&l, wold_clamp(extent / 455, 9, 36),
                     "\"strength\":1.25,\"hillside\":600,\"smoothing\":14,\"maximumSlope\":0.66,"
                     "\"sediment\":28,\"variety\":0.33");
}

/* The v of the strath that passes the highlands' middle hill: it bends away on both sides. */
static double strath(const layout *l, double u)
{
    const double away = u * u / (u * u + 1e6);
    return 880 + away * (winding(l, u, 260, 3400) + 0.2 * fabs(u));
}

/* A glen runs right round the middle hill, over a low pass, and so gives a circuit somewhere to go.
 * It meets the strath at the loch, whose near shore is left wide enough for a road. */
void wold_highlands_recipe(wold_buffer *json, int64_t seed, double extent)
{
    layout l = start(json, seed, extent,
                     "\"datum\":720,\"layers\":[{\"amplitude\":70,\"wavelength\":800,"
                     "\"gain\":0.45}]");
    start_channel(&l, 2300, 695);
    for (int i = -valley_steps(&l); i < 0; i++)
        add_point(&l, i * VALLEY_STEP, strath(&l, i * VALLEY_STEP));
    for (int i = 0; i <= 48; i++) {
        const double angle = 2 * WOLD_PI * i / 48;
        const double wobble =
            150 * wold_sin(2 * angle + l.phases[0]) + 110 * wold_sin(3 * angle + l.phases[1]);
        const double radius = 1130 + wobble * wold_sin(angle / 2);
        add_point(&l, radius * wold_sin(angle), radius * wold_cos(angle) - 250);
    }
    for (int i = 1; i <= valley_steps(&l); i++)
        add_point(&l, i * VALLEY_STEP, strath(&l, i * VALLEY_STEP));
    end_channel(&l);
    start_channel(&l, 820, 190);
    for (int i = -4; i <= 4; i++)
        add_point(&l, i * VALLEY_STEP, strath(&l, i * VALLEY_STEP) + 290);
    end_channel(&l);
    add_placed(&l, 0, -1400, "\"kind\":\"stamp\",\"size\":[4200,4600],\"amount\":45");
    end_with_erosion(&l, 9,
                     "\"strength\":1.7,\"hillside\":220,\"smoothing\":10,\"maximumSlope\":0.72,"
                     "\"sediment\":16,\"variety\":0.45,\"seaLevel\":-12");
}

void wold_downs_recipe(wold_buffer *json, int64_t seed, double extent)
{
    layout l = start(json, seed, extent,
                     "\"datum\":230,\"layers\":[{\"amplitude\":60,\"wavelength\":1600,"
                     "\"gain\":0.45}]");
    start_channel(&l, 1500, 190);
    for (int i = -valley_steps(&l); i <= valley_steps(&l); i++)
        add_point(&l, i * VALLEY_STEP, winding(&l, i * VALLEY_STEP, 600, 5000));
    end_channel(&l);
    end_with_erosion(&l, 20,
                     "\"strength\":4,\"hillside\":110,\"smoothing\":45,\"maximumSlope\":0.3,"
                     "\"sediment\":5,\"variety\":0.2");
}

/* Rivers cut down to a sea that stood lower than the world's, so their mouths are drowned. */
void wold_coast_recipe(wold_buffer *json, int64_t seed, double extent)
{
    layout l = start(json, seed, extent, "\"datum\":230,\"layers\":[]");
    add_placed(&l, 0, 5e6 + 1700,
               "\"kind\":\"flatten\",\"size\":[1e7,1e7],\"level\":-70,\"blend\":3200");
    wold_buffer_printf(json,
                       "{\"kind\":\"stamp\",\"size\":[1e7,1e7],\"base\":{\"kind\":\"noise\","
                       "\"seed\":%" PRId64 ",\"layers\":[{\"amplitude\":230,\"wavelength\":2000,"
                       "\"gain\":0.42}]}},",
                       seed);
    end_with_erosion(&l, 9,
                     "\"strength\":1.4,\"hillside\":130,\"smoothing\":14,\"maximumSlope\":0.9,"
                     "\"sediment\":4,\"variety\":0.5,\"seaLevel\":-22");
}
