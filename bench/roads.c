/* Prints "name metres seconds" for roads solved whole, from their points to the finished line. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include <wold/road.h>

enum {
    REPEATS = 5
};

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static wold_status measure(wold_context *ctx, const wold_height *land, const wold_road_desc *desc,
                           wold_error *err)
{
    double best = INFINITY, length = 0;
    for (int i = 0; i < REPEATS; i++) {
        const double start = now();
        wold_road *road;
        const wold_status status = wold_road_create(ctx, land, desc, &road, err);
        if (status != WOLD_OK)
            return status;
        best = fmin(best, now() - start);
        length = wold_road_describe(road)->length;
        wold_road_destroy(road);
    }
    printf("%s %.0f %.6f\n", desc->name, length, best);
    return WOLD_OK;
}

/* A road that winds eastwards: drawn with a corner every 400 m, or traced with a fix every 10 m. */
static wold_status measure_line(wold_context *ctx, const wold_height *land, wold_line_kind kind,
                                double metres, wold_error *err)
{
    const double spacing = kind == WOLD_LINE_TRACED ? 10 : 400;
    const size_t count = (size_t)(metres / spacing) + 1;
    double *points = calloc(count, 2 * sizeof *points);
    if (!points)
        return wold_fail(err, WOLD_NO_MEMORY, "out of memory");
    for (size_t i = 1; i < count; i++) {
        const double along = (double)i * spacing;
        const double heading = 0.7 * sin(along / 310) + 0.6 * sin(along / 47);
        points[2 * i] = points[2 * i - 2] + spacing * cos(heading);
        points[2 * i + 1] = points[2 * i - 1] + spacing * sin(heading);
    }
    wold_road_desc desc;
    wold_road_desc_init(&desc, sizeof desc);
    desc.name = kind == WOLD_LINE_TRACED ? "traced" : "drawn";
    desc.kind = kind;
    desc.points = points;
    desc.point_count = count;
    const wold_status status = measure(ctx, land, &desc, err);
    free(points);
    return status;
}

static wold_status measure_all(wold_context *ctx, const wold_height *land, wold_error *err)
{
    wold_road_desc desc;
    wold_road_desc_init(&desc, sizeof desc);
    desc.name = "generated";
    desc.kind = WOLD_LINE_GENERATED;
    wold_status status = measure(ctx, land, &desc, err);
    const double lengths[] = {7.4e3, 50e3, 250e3};
    for (wold_line_kind kind = WOLD_LINE_DRAWN; kind <= WOLD_LINE_TRACED; kind++)
        for (int i = 0; i < 3 && status == WOLD_OK; i++)
            status = measure_line(ctx, land, kind, lengths[i], err);
    return status;
}

int main(void)
{
    wold_error err;
    wold_context *ctx = NULL;
    wold_height *land = NULL;
    wold_height_desc ground;
    wold_height_desc_init(&ground, sizeof ground);
    const bool failed = wold_context_create(NULL, &ctx, &err) != WOLD_OK ||
                        wold_height_create(ctx, &ground, &land, &err) != WOLD_OK ||
                        measure_all(ctx, land, &err) != WOLD_OK;
    if (failed)
        fprintf(stderr, "%s\n", err.message);
    wold_height_destroy(land);
    wold_context_destroy(ctx);
    return failed;
}
