/* What must hold for any seed, on any ground. */
#include "core/random.h"
#include "measure.h"
#include "support/ration.h"

enum {
    CIRCUIT_SEEDS = 6,
    SCRIBBLES = 40
};

static const char *const presets[] = {"shipped", "mountains", "lakes", "hills", "canyon"};

static wold_road_desc circuit(int seed, double extent)
{
    wold_road_desc desc = drawn(NULL, 0);
    desc.kind = WOLD_LINE_GENERATED;
    desc.seed = seed;
    desc.extent = extent;
    return desc;
}

static void assert_good_circuit(fixture *f, const wold_height *land, const wold_road_desc *desc)
{
    wold_road *road;
    assert_ok(f, wold_road_create(f->ctx, land, desc, &road, &f->err));
    const wold_road_line *l = wold_road_describe(road);
    assert_true(l->closed);
    assert_between(l->length / desc->extent, 6000.0 / 4096, 9000.0 / 4096);
    for (size_t i = 0; i < l->count; i++)
        assert_between(fmax(fabs(l->x[i]), fabs(l->z[i])), 0, 0.45 * desc->extent);
    assert_sound(l, desc->max_grade > 0 ? desc->max_grade : 0.14);
    assert_structures_fit(l);
    assert_int_equal(assert_headroom(l, l), 0);
    wold_road_destroy(road);
}

static void every_preset_and_seed_has_a_circuit(void **state)
{
    for (size_t p = 0; p < WOLD_COUNT(presets); p++)
        for (int seed = 0; seed < CIRCUIT_SEEDS; seed++) {
            wold_height *land = preset(*state, presets[p], seed);
            wold_road_desc desc = circuit(seed, 4096);
            desc.max_grade = seed % 3 ? 0 : 0.05;
            assert_good_circuit(*state, land, &desc);
            wold_height_destroy(land);
        }
}

static void a_circuit_scales_with_the_world(void **state)
{
    fixture *f = *state;
    wold_height *land = preset(f, "shipped", 0);
    for (int run = 0; run < 2 * CIRCUIT_SEEDS; run++) {
        const double extents[] = {128, 200, 256, 512, 1024, 16384};
        const wold_road_desc desc = circuit(run, extents[run % 6]);
        assert_good_circuit(f, land, &desc);
    }
    const wold_road_desc tiny = circuit(1, 100);
    wold_road *road;
    assert_refused(f, wold_road_create(f->ctx, land, &tiny, &road, &f->err), WOLD_INVALID,
                   "--route none");
    wold_height_destroy(land);
}

static void the_default_circuit_has_every_structure_on_any_machine(void **state)
{
    fixture *f = *state;
    const wold_road_desc desc = circuit(11, 4096);
    wold_context *contexts[] = {f->ctx, context_with(1, "scalar")};
    wold_road *roads[2];
    wold_height_desc ground;
    wold_height_desc_init(&ground, sizeof ground);
    for (int i = 0; i < 2; i++) {
        wold_height *land;
        assert_ok(f, wold_height_create(contexts[i], &ground, &land, &f->err));
        assert_ok(f, wold_road_create(contexts[i], land, &desc, &roads[i], &f->err));
        wold_height_destroy(land);
    }
    const wold_road_line *l = wold_road_describe(roads[0]);
    assert_memory_equal(l->y, wold_road_describe(roads[1])->y, l->count * sizeof *l->y);
    assert_between(metres_on(l, WOLD_ON_GROUND) / l->length, 0.75, 1);
    for (wold_structure kind = WOLD_BRIDGE; kind <= WOLD_CAUSEWAY; kind++)
        assert_between(metres_on(l, kind), 100, 1000);
    const size_t start = (size_t)(l->start / l->length * (double)l->count);
    assert_int_equal(l->structure[start], WOLD_ON_GROUND);
    assert_between(fabs(l->curvature[start]), 0, 1e-3);
    wold_road_destroy(roads[0]);
    wold_road_destroy(roads[1]);
    wold_context_destroy(contexts[1]);
}

static bool ends_on_itself(const wold_road_line *l)
{
    for (size_t i = 0; !l->closed && i < l->count; i++)
        if ((l->station[i] > 30 && apart(l, i, 0) < 15) ||
            (l->length - l->station[i] > 30 && apart(l, i, l->count - 1) < 15))
            return true;
    return false;
}

/* Lines that cross themselves, double back and wade into lakes give a sound road or a reason. */
static void scribbles_are_solved_or_explained(void **state)
{
    fixture *f = *state;
    int solved = 0;
    for (int run = 0; run < SCRIBBLES; run++) {
        wold_random random = {(uint64_t)run};
        double points[2 * 7];
        for (size_t i = 0; i < WOLD_COUNT(points); i++)
            points[i] = wold_random_between(&random, -700, 700);
        wold_road_desc desc = drawn(points, 2 * (3 + (size_t)run % 5));
        desc.kind = run % 4 == 3 ? WOLD_LINE_TRACED : WOLD_LINE_DRAWN;
        desc.closed = run % 3 == 0;
        desc.max_grade = wold_random_between(&random, 0.03, 0.2);
        desc.design_speed = wold_random_between(&random, 30, 200) * KMH;
        wold_height *land = preset(f, presets[run / 5 % 5], run);
        wold_road *road;
        const wold_status status = wold_road_create(f->ctx, land, &desc, &road, &f->err);
        wold_height_destroy(land);
        if (status != WOLD_OK) {
            assert_refused(f, status, WOLD_IMPOSSIBLE, " at station");
            continue;
        }
        const wold_road_line *l = wold_road_describe(road);
        assert_sound(l, desc.max_grade);
        if (!ends_on_itself(l))
            assert_headroom(l, l);
        wold_road_destroy(road);
        solved++;
    }
    assert_between(solved, 0.8 * SCRIBBLES, SCRIBBLES);
}

static wold_status solve_on_a_plain(wold_context *ctx, const void *desc, wold_error *err)
{
    static surface *const ground = plain;
    wold_height *land;
    wold_road *road = NULL;
    wold_status status = wold_height_from_sampler(ctx, sample_surface, &ground, &land, err);
    if (status == WOLD_OK)
        status = wold_road_create(ctx, land, desc, &road, err);
    wold_road_destroy(road);
    wold_height_destroy(land);
    return status;
}

static void any_allocation_may_fail(void **state)
{
    const double points[] = {-90, 0, 40, 0, 40, 9, 0, 9, 0, 50, -40, 50, -40, -60};
    for (wold_line_kind kind = WOLD_LINE_DRAWN; kind <= WOLD_LINE_GENERATED; kind++) {
        wold_road_desc desc = DRAWN(points);
        desc.kind = kind;
        desc.extent = 128;
        assert_survives_no_memory(*state, solve_on_a_plain, &desc);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_preset_and_seed_has_a_circuit), TEST(a_circuit_scales_with_the_world),
        TEST(the_default_circuit_has_every_structure_on_any_machine),
        TEST(scribbles_are_solved_or_explained), TEST(any_allocation_may_fail)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
