#include <math.h>

#include "core/random.h"
#include "road/design/programme.h"
#include "support/support.h"

static void a_ring_with_chords_is_solved_exactly(void **state)
{
    fixture *f = *state;
    enum {
        SIZE = 200
    };
    wold_random random = {5};
    double wanted[SIZE], x[SIZE] = {0};
    for (int i = 0; i < SIZE; i++)
        wanted[i] = wold_random_between(&random, -50, 50);
    static wold_row rows[2 * SIZE];
    for (uint32_t r = 0; r < 2 * SIZE; r++) {
        rows[r] = (wold_row){.weight = 1, .lower = -INFINITY, .upper = INFINITY};
        for (uint32_t k = 0; k < (r < SIZE ? 1 : 3); k++)
            wold_row_add(&rows[r], (r + k) % SIZE, wold_random_between(&random, 0.5, 2));
        if (r % 9 == 0)
            wold_row_add(&rows[r], (uint32_t)(wold_random_bits(&random) % SIZE), 0.3);
        rows[r].target = wold_row_sum(&rows[r], wanted);
    }
    assert_ok(f, wold_programme_solve(f->ctx, rows, WOLD_COUNT(rows), x, SIZE, &f->err));
    for (int i = 0; i < SIZE; i++)
        assert_near(x[i], wanted[i], 1e-6);
}

static void a_hard_bound_shares_its_cost_by_weight(void **state)
{
    fixture *f = *state;
    const wold_row rows[] = {{1, {0}, {1}, 3, 0, -INFINITY, INFINITY},
                             {1, {1}, {1}, 1, 10, -INFINITY, INFINITY},
                             {2, {0, 1}, {-1, 1}, 0, 0, -2, 2}};
    double x[] = {100, -100};
    assert_ok(f, wold_programme_solve(f->ctx, rows, 3, x, 2, &f->err));
    assert_near(x[0], 2, 1e-3);
    assert_between(x[1] - x[0], 1.999, 2 + 1e-6);
}

static void a_priced_bound_gives_way_only_to_a_greater_pull(void **state)
{
    fixture *f = *state;
    const wold_row rows[] = {{1, {0}, {1}, 1, 0, 10, INFINITY, 4},
                             {1, {1}, {1}, 1, 0, 10, INFINITY, 40}};
    double x[] = {0, 0};
    assert_ok(f, wold_programme_solve(f->ctx, rows, 2, x, 2, &f->err));
    assert_near(x[0], 4, 0.01);
    assert_near(x[1], 10, 0.01);
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(a_ring_with_chords_is_solved_exactly),
                                       TEST(a_hard_bound_shares_its_cost_by_weight),
                                       TEST(a_priced_bound_gives_way_only_to_a_greater_pull)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
