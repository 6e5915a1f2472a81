#include <wold/contours.h>
#include <wold/patch.h>

#include "land/sources.h"
#include "support/ration.h"

enum {
    COLUMNS = 21,
    ROWS = 9
};

static wold_contours_desc desc_for(const float *values, uint32_t columns, uint32_t rows,
                                   double interval)
{
    wold_contours_desc desc;
    wold_contours_desc_init(&desc, sizeof desc);
    desc.values = values;
    desc.grid = (wold_grid){0, 0, 1, 0, 0, columns, rows};
    desc.interval = interval;
    return desc;
}

static wold_contours *trace(fixture *f, wold_contours_desc desc)
{
    wold_contours *contours;
    assert_ok(f, wold_contours_create(f->ctx, &desc, &contours, &f->err));
    return contours;
}

static void cone(const void *user, const wold_samples *at, double *y)
{
    (void)user;
    for (size_t i = 0; i < at->count; i++)
        y[i] = 100 - hypot(at->x[i], at->z[i]);
}

static void a_cone_gives_circles_with_the_top_on_their_left(void **state)
{
    fixture *f = *state;
    wold_height *height;
    assert_ok(f, wold_height_from_sampler(f->ctx, cone, NULL, &height, &f->err));
    wold_contours_desc desc = desc_for(NULL, 0, 0, 20);
    desc.height = height;
    desc.grid = wold_world_grid(200, 101);
    desc.base = 5;
    wold_contours *contours = trace(f, desc);
    const wold_contours_info *info = wold_contours_describe(contours);
    /* The levels -35 and -15 cut each of the four corners; 5 to 85 are whole. */
    assert_int_equal(info->line_count, 8 + 5);
    for (size_t n = 0; n < info->line_count; n++) {
        const wold_contour *line = &info->lines[n];
        const double radius = 100 - line->elevation;
        assert_near(line->elevation, n < 4 ? -35 : n < 8 ? -15 : 5 + 20 * (n - 8.0), 0);
        assert_int_equal(line->closed, n >= 8);
        double anticlockwise_area = 0;
        for (size_t i = 0; i + 1 < line->count; i++) {
            assert_near(hypot(line->x[i], line->z[i]), radius, 0.04);
            anticlockwise_area += (line->z[i] * line->x[i + 1] - line->x[i] * line->z[i + 1]) / 2;
        }
        if (line->closed)
            assert_near(anticlockwise_area / (WOLD_PI * radius * radius), 1, 0.01);
    }
    wold_contours_destroy(contours);
    wold_height_destroy(height);
}

static void a_saddle_is_joined_as_the_surface_is(void **state)
{
    fixture *f = *state;
    /* The pass between the two high corners is at 5. */
    const float values[4] = {10, 0, 0, 10};
    wold_contours_desc desc = desc_for(values, 2, 2, 100);
    for (int level = 4; level <= 6; level += 2) {
        desc.base = level;
        wold_contours *contours = trace(f, desc);
        const wold_contours_info *info = wold_contours_describe(contours);
        assert_int_equal(info->line_count, 2);
        for (int n = 0; n < 2; n++) {
            const double *x = info->lines[n].x, *z = info->lines[n].z;
            const bool round_a_high_corner = (x[0] + x[1] < 1) == (z[0] + z[1] < 1);
            assert_int_equal(round_a_high_corner, level == 6);
        }
        wold_contours_destroy(contours);
    }
}

static double side_of(const wold_contour *line, size_t i, double x, double z)
{
    return (line->x[i + 1] - line->x[i]) * (z - line->z[i]) -
           (line->z[i + 1] - line->z[i]) * (x - line->x[i]);
}

static bool reaches(const wold_contour *a, size_t i, const wold_contour *b, size_t k)
{
    const double from = side_of(a, i, b->x[k], b->z[k]),
                 to = side_of(a, i, b->x[k + 1], b->z[k + 1]);
    return from * to <= 0;
}

static wold_rect rect_of(const wold_contour *line, size_t i)
{
    return wold_samples_rect(&(wold_samples){2, line->x + i, line->z + i});
}

static void assert_apart(const wold_contour *a, const wold_contour *b)
{
    for (size_t i = 0; i + 1 < a->count; i++) {
        const wold_rect rect = rect_of(a, i);
        const size_t end = b->count - 1 - (a == b && a->closed && i == 0);
        for (size_t k = a == b ? i + 2 : 0; k < end; k++)
            if (wold_rect_overlaps(rect, rect_of(b, k)))
                assert_false(reaches(a, i, b, k) && reaches(b, k, a, i));
    }
}

static size_t count_crossings(const float *values)
{
    size_t count = 0;
    for (int i = 0; i < COLUMNS * ROWS; i++) {
        for (int level = -6; level <= 6; level += 2) {
            const bool above = values[i] > (float)level;
            count += i % COLUMNS > 0 && above != (values[i - 1] > (float)level);
            count += i >= COLUMNS && above != (values[i - COLUMNS] > (float)level);
        }
    }
    return count;
}

static void assert_follows(const wold_contour *line, const wold_patch *ground)
{
    for (size_t i = 0; i < line->count; i++)
        assert_near(wold_patch_at(ground, line->x[i], line->z[i]), line->elevation, 0.01);
    const size_t last = line->count - 1;
    assert_int_equal(line->closed, line->x[0] == line->x[last] && line->z[0] == line->z[last]);
    for (size_t i = 0; !line->closed && i <= last; i += last)
        assert_true(fmod(line->x[i], COLUMNS - 1) == 0 || fmod(line->z[i], ROWS - 1) == 0);
}

/* Noise has a saddle in most cells; whole numbers put half of the samples exactly on a level. */
static void contours_never_cross_and_miss_nothing(void **state)
{
    fixture *f = *state;
    for (uint64_t seed = 0; seed < 60; seed++) {
        wold_random random = {seed};
        float values[COLUMNS * ROWS];
        for (int i = 0; i < COLUMNS * ROWS; i++) {
            const double value = wold_random_between(&random, -5, 5);
            const bool level = seed % 3 == 0 && i % COLUMNS < 12 && i / COLUMNS < 5;
            values[i] = (float)(level ? 2 : seed % 2 ? round(value) : value);
        }
        const wold_contours_desc desc = desc_for(values, COLUMNS, ROWS, 2);
        wold_contours *contours = trace(f, desc);
        const wold_contours_info *info = wold_contours_describe(contours);
        size_t points = 0;
        for (size_t n = 0; n < info->line_count; n++) {
            points += info->lines[n].count - info->lines[n].closed;
            assert_follows(&info->lines[n], &(wold_patch){desc.grid, values});
            for (size_t m = n; m < info->line_count; m++)
                assert_apart(&info->lines[n], &info->lines[m]);
        }
        assert_int_equal(points, count_crossings(values));
        wold_contours_destroy(contours);
    }
}

static void lines_stop_at_a_void(void **state)
{
    fixture *f = *state;
    const float values[] = {0, 9, 0, 9, NAN, 9, 0, 9, 0, 9};
    wold_contours_desc desc = desc_for(values, 2, 5, 10);
    desc.base = 3;
    wold_contours *contours = trace(f, desc);
    const wold_contours_info *info = wold_contours_describe(contours);
    assert_int_equal(info->line_count, 2);
    assert_int_equal(info->point_count, 4);
    assert_near(info->lines[1].x[0], 1.0 / 3, 1e-12);
    wold_contours_destroy(contours);
}

static void bad_and_huge_requests_are_refused(void **state)
{
    fixture *f = *state;
    const float values[4] = {0, 1e5F, 1e5F, 0};
    const struct {
        wold_contours_desc desc;
        wold_status status;
        const char *words;
    } cases[] = {{desc_for(values, 2, 2, 0), WOLD_INVALID, "interval"},
                 {desc_for(values, 2, 2, NAN), WOLD_INVALID, "interval"},
                 {desc_for(values, 1, 4, 1), WOLD_INVALID, "2 x 2"},
                 {desc_for(NULL, 2, 2, 1), WOLD_INVALID, "either"},
                 {desc_for(values, 99999, 2, 1), WOLD_TOO_LARGE, "a side"},
                 {desc_for(values, 2, 2, 0.001), WOLD_TOO_LARGE, "raise the interval"}};
    for (size_t i = 0; i < WOLD_COUNT(cases); i++) {
        wold_contours *contours;
        assert_refused(f, wold_contours_create(f->ctx, &cases[i].desc, &contours, &f->err),
                       cases[i].status, cases[i].words);
    }
}

static wold_status trace_and_save(wold_context *ctx, const void *path, wold_error *err)
{
    const float values[9] = {0, 0, 0, 0, 70, 0, 0, 0, 0};
    const wold_contours_desc desc = desc_for(values, 3, 3, 10);
    wold_contours *contours;
    wold_status status = wold_contours_create(ctx, &desc, &contours, err);
    if (status == WOLD_OK)
        status = wold_contours_save_geojson(contours, path, err);
    if (status == WOLD_OK)
        status = wold_contours_save_svg(contours, path, err);
    wold_contours_destroy(contours);
    return status;
}

static void every_failed_allocation_is_a_clean_error(void **state)
{
    assert_survives_no_memory(*state, trace_and_save, scratch_path(*state, "out").text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_cone_gives_circles_with_the_top_on_their_left),
        TEST(a_saddle_is_joined_as_the_surface_is),
        TEST(contours_never_cross_and_miss_nothing),
        TEST(lines_stop_at_a_void),
        TEST(bad_and_huge_requests_are_refused),
        TEST(every_failed_allocation_is_a_clean_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
