#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli.h"

enum {
    BATCH = 1024,
    MAX_LINE = 4096
};

#define MAX_COORDINATE 1e7

typedef struct sampler {
    const wold_height *land;
    json_t *heights; /* with --json */
    size_t count;
    double x[BATCH], z[BATCH];
} sampler;

static void flush(sampler *s)
{
    double y[BATCH];
    wold_height_sample(s->land, &(wold_samples){s->count, s->x, s->z}, y);
    for (size_t i = 0; i < s->count; i++) {
        /* Adding zero turns -0 into 0. */
        const double rounded = round(y[i] * 1e4) / 1e4 + 0.0;
        if (s->heights)
            json_array_append_new(s->heights, json_real(rounded));
        else
            printf("%.4f\n", rounded);
    }
    s->count = 0;
}

/* Two numbers, apart by blanks, a comma or a semicolon. */
static bool read_point(const char *text, double *x, double *z)
{
    const char *end = read_number(text, x);
    if (!end || !(*end == ',' || *end == ';' || end[-1] == ' ' || end[-1] == '\t'))
        return false;
    end = read_number(end + (*end == ',' || *end == ';'), z);
    return end && !end[strspn(end, ",; \t")];
}

/* The same, as a spreadsheet may write it: in quotes, or with decimal commas. */
static bool read_row(const char *line, double *x, double *z)
{
    char text[MAX_LINE];
    for (int decimal_commas = 0; decimal_commas < 2; decimal_commas++) {
        size_t i = 0;
        for (; line[i]; i++)
            text[i] = (char)(line[i] == '"'                     ? ' '
                             : line[i] == ',' && decimal_commas ? '.'
                                                                : line[i]);
        text[i] = '\0';
        if (read_point(text, x, z))
            return true;
    }
    return false;
}

static wold_status read_points(sampler *s, wold_error *err)
{
    const bool typed = isatty(STDIN_FILENO);
    char buffer[MAX_LINE];
    bool started = false;
    for (size_t number = 1; !interrupted() && fgets(buffer, sizeof buffer, stdin); number++) {
        if (strlen(buffer) == MAX_LINE - 1)
            return wold_fail(err, WOLD_TOO_LARGE, "standard input:%zu: the line is over %d bytes",
                             number, MAX_LINE - 2);
        char *line = buffer + (strncmp(buffer, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0);
        line[strcspn(line, "#\r\n")] = '\0';
        const char *first = line + strspn(line, ",; \t\"");
        /* A heading, such as "x,z", holds no digits. */
        const bool heading =
            !started && strpbrk(line, "xX") && strpbrk(line, "zZ") && !strpbrk(line, "0123456789");
        if (!*first || heading)
            continue;
        started = true;
        if (!read_row(line, &s->x[s->count], &s->z[s->count]))
            return wold_fail(err, WOLD_INVALID,
                             "standard input:%zu: \"%.60s\" is not a point; write x and z in "
                             "metres, such as 120 -40",
                             number, line);
        if (fabs(s->x[s->count]) > MAX_COORDINATE || fabs(s->z[s->count]) > MAX_COORDINATE)
            return wold_fail(err, WOLD_TOO_LARGE,
                             "standard input:%zu: the point is over %.0f m from the origin", number,
                             MAX_COORDINATE);
        if (++s->count == BATCH || typed)
            flush(s);
    }
    return interrupted() ? wold_fail(err, WOLD_CANCELLED, "cancelled") : WOLD_OK;
}

static wold_status run(invocation *call, wold_error *err)
{
    wold_world *world;
    TRY(open_world(call, false, &world, err));
    sampler s = {wold_world_describe(world)->land, call->json ? json_array() : NULL};
    const wold_status status = read_points(&s, err);
    flush(&s);
    if (call->json && status == WOLD_OK)
        print_result(call, json_pack("{s:O}", "heights", s.heights));
    json_decref(s.heights);
    wold_world_destroy(world);
    return status;
}

const command sample_command = {
    .name = "sample",
    .usage = "[PROJECT] [options] < POINTS",
    .summary = "print the ground's height, before roads, for each line \"x z\" of the input",
    .example = "echo 120 -40 | wold sample --preset canyon",
    .takes_world = true,
    .run = run,
};
