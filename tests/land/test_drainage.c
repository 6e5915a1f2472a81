#include <stdlib.h>
#include <string.h>

#include <wold/drainage.h>

#include "core/maths.h"
#include "core/random.h"
#include "support/support.h"

enum {
    MAX_SIDE = 70
};

typedef struct land {
    int columns, rows;
    double sea_level;
    float heights[MAX_SIDE * MAX_SIDE];
} land;

/* Waves and noise; some seeds are rounded into wide flats, and some have a sea. */
static void make_land(land *l, uint64_t seed)
{
    wold_random random = {seed};
    l->columns = 1 + (int)(wold_random_bits(&random) % MAX_SIDE);
    l->rows = 1 + (int)(wold_random_bits(&random) % MAX_SIDE);
    l->sea_level = seed % 3 ? -INFINITY : -4;
    const double noise = wold_random_between(&random, 0, 3);
    for (int cell = 0; cell < l->columns * l->rows; cell++) {
        const int column = cell % l->columns, row = cell / l->columns;
        const double y = 4 * sin(column * 0.2 + (double)seed) + 3 * cos(row * 0.3) +
                         wold_random_between(&random, -noise, noise);
        l->heights[cell] = (float)(seed % 2 ? y : round(y / 2));
    }
}

static bool is_outlet(const land *l, int cell)
{
    const int column = cell % l->columns, row = cell / l->columns;
    return column == 0 || row == 0 || column == l->columns - 1 || row == l->rows - 1 ||
           l->heights[cell] <= l->sea_level;
}

/* Floods everything, then lets the water run off until nothing changes. */
static void fill_slowly(const land *l, float *filled)
{
    for (int cell = 0; cell < l->columns * l->rows; cell++)
        filled[cell] = is_outlet(l, cell) ? l->heights[cell] : INFINITY;
    for (bool changed = true; changed;) {
        changed = false;
        for (int cell = 0; cell < l->columns * l->rows; cell++) {
            for (int k = 0; k < 9 && !is_outlet(l, cell); k++) {
                const float beside = filled[cell + (k / 3 - 1) * l->columns + k % 3 - 1];
                const float level = fmaxf(beside, l->heights[cell]);
                changed |= level < filled[cell];
                filled[cell] = fminf(level, filled[cell]);
            }
        }
    }
}

static wold_drainage *drain(fixture *f, wold_context *ctx, const land *l)
{
    wold_drainage *d;
    assert_ok(f, wold_drainage_create(ctx, l->columns, l->rows, &d, &f->err));
    assert_ok(f, wold_drainage_solve(d, l->heights, l->sea_level, &f->err));
    return d;
}

static void hollows_fill_to_where_they_spill(void **state)
{
    fixture *f = *state;
    static land l;
    static float expected[MAX_SIDE * MAX_SIDE];
    int raised = 0;
    for (uint64_t seed = 0; seed < 60; seed++) {
        make_land(&l, seed);
        fill_slowly(&l, expected);
        wold_drainage *d = drain(f, f->ctx, &l);
        for (int cell = 0; cell < l.columns * l.rows; cell++) {
            assert_true(wold_drainage_describe(d)->filled[cell] == expected[cell]);
            raised += expected[cell] > l.heights[cell];
        }
        wold_drainage_destroy(d);
    }
    assert_true(raised > 5000);
}

static void all_water_reaches_an_outlet_and_is_counted(void **state)
{
    fixture *f = *state;
    static land l;
    static uint32_t passed[MAX_SIDE * MAX_SIDE], place[MAX_SIDE * MAX_SIDE];
    for (uint64_t seed = 0; seed < 60; seed++) {
        make_land(&l, seed);
        const int cells = l.columns * l.rows;
        wold_drainage *d = drain(f, f->ctx, &l);
        const wold_drainage_info *info = wold_drainage_describe(d);
        memset(passed, 0, sizeof passed);
        memset(place, 0, sizeof place);
        for (int i = 0; i < cells; i++)
            place[info->order[i]] = i + 1;
        for (int start = 0; start < cells; start++) {
            int cell = start;
            assert_true(place[start] > 0);
            for (passed[cell]++; !is_outlet(&l, cell); passed[cell]++) {
                const int next = (int)info->receiver[cell];
                assert_true(abs(next % l.columns - cell % l.columns) <= 1);
                assert_true(abs(next / l.columns - cell / l.columns) <= 1);
                assert_true(place[next] > place[cell]);
                assert_true(info->filled[next] <= info->filled[cell]);
                cell = next;
            }
            assert_int_equal(info->receiver[cell], cell);
        }
        assert_memory_equal(passed, info->upstream, cells * sizeof *passed);
        wold_drainage_destroy(d);
    }
}

static void results_do_not_depend_on_threads_or_vectors(void **state)
{
    fixture *f = *state;
    static land l;
    wold_context *plain = context_with(1, "scalar");
    for (uint64_t seed = 0; seed < 20; seed++) {
        make_land(&l, seed);
        wold_drainage *a = drain(f, f->ctx, &l), *b = drain(f, plain, &l);
        const size_t size = sizeof(uint32_t) * l.columns * l.rows;
        assert_memory_equal(wold_drainage_describe(a)->receiver,
                            wold_drainage_describe(b)->receiver, size);
        assert_memory_equal(wold_drainage_describe(a)->order, wold_drainage_describe(b)->order,
                            size);
        wold_drainage_destroy(a);
        wold_drainage_destroy(b);
    }
    wold_context_destroy(plain);
}

static void bad_grids_are_refused(void **state)
{
    fixture *f = *state;
    wold_drainage *d;
    assert_refused(f, wold_drainage_create(f->ctx, 0, 5, &d, &f->err), WOLD_INVALID, "one row");
    assert_refused(f, wold_drainage_create(f->ctx, 70000, 70000, &d, &f->err), WOLD_TOO_LARGE,
                   "limit");
    const float heights[9] = {0, 0, 0, 0, NAN};
    assert_ok(f, wold_drainage_create(f->ctx, 3, 3, &d, &f->err));
    assert_refused(f, wold_drainage_solve(d, heights, 0, &f->err), WOLD_INVALID, "row 1");
    wold_drainage_destroy(d);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(hollows_fill_to_where_they_spill),
        TEST(all_water_reaches_an_outlet_and_is_counted),
        TEST(results_do_not_depend_on_threads_or_vectors),
        TEST(bad_grids_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
