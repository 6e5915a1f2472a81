/* What holds for every height source: its bits, its order, its cost, its JSON and its errors. */
#include "land/sources.h"
#include "support/ration.h"

static const char *const every_kind[] = {
    "{'edits': [{'kind': 'sculpt', 'falloff': 1.5}, {'kind': 'channel', 'points': [[-300, -90], "
    "[0, 9], [250, 30]], 'flow': [1, 9, 40]}, {'kind': 'flatten', 'size': [80, 30], 'rotation': "
    "20},"
    "{'kind': 'smooth', 'centre': [60, 60]}, {'kind': 'stamp', 'shape': 'crater'}, {'kind': "
    "'stamp',"
    "'heights': [[0, 9], [4, 1]]}, {'kind': 'stamp', 'base': {'kind': 'preset'}, 'rotation': "
    "-70}]}",
    "{'base': {'kind': 'noise', 'datum': 60, 'layers': [{'shape': 'ridged', 'warp': {}, 'mask': {},"
    "'terrace': {}}, {'shape': 'billow'}]}, 'edits': [{'kind': 'sculpt'}, {'kind': 'erode', "
    "'extent': 400, 'steps': 1}, {'kind': 'smooth'}]}",
    "{'base': {'kind': 'preset', 'name': 'downs'}}",
};

enum {
    MOST_POINTS = 101 * 53
};

static void check_batches_agree(const wold_height *reference, const wold_height *other,
                                const wold_grid *grid)
{
    static double x[MOST_POINTS], z[MOST_POINTS], expected[MOST_POINTS], y[MOST_POINTS];
    static float floats[MOST_POINTS];
    wold_samples at = points_of(grid, x, z);
    wold_height_sample(reference, &at, expected);
    wold_height_sample(other, &at, y);
    assert_memory_equal(y, expected, at.count * sizeof *y);
    at.grid = grid;
    wold_height_sample(other, &at, y);
    assert_memory_equal(y, expected, at.count * sizeof *y);
    wold_height_sample_grid(other, grid, floats);
    for (size_t i = 0; i < at.count; i++)
        assert_true(floats[i] == (float)expected[i]);
    for (size_t i = 0; i < at.count; i += 41) {
        wold_height_sample(other, &(wold_samples){1, x + i, z + i, at.spacing}, y);
        assert_memory_equal(y, expected + i, sizeof *y);
    }
}

static void bits_do_not_depend_on_batch_threads_or_vectors(void **state)
{
    fixture *f = *state;
    static const wold_grid grids[] = {{-260.3, -140.7, 5.3, 0, 0, 101, 53},
                                      {0, 0, 128, -17, -17, 35, 35},
                                      {1, 2, 0.5, 3, -9, 3, 17},
                                      {0, 0, 2, 0, 0, 17, 1}};
    for (size_t k = 0; k < WOLD_COUNT(every_kind); k++) {
        wold_height *reference = source(f, "%s", every_kind[k]);
        for (size_t level = 0; level < WOLD_COUNT(simd_levels); level++) {
            wold_context *ctx = context_with(1 + 2 * level, simd_levels[level]);
            wold_height *other;
            assert_ok(f, try_source(ctx, every_kind[k], 1024, &other, &f->err));
            for (size_t g = 0; g < WOLD_COUNT(grids); g++)
                check_batches_agree(reference, other, &grids[g]);
            wold_height_destroy(other);
            wold_context_destroy(ctx);
        }
        wold_height_destroy(reference);
    }
}

static void wild_places_do_not_disturb_their_neighbours(void **state)
{
    const double x[] = {NAN, 10, INFINITY, -1e300, 5, NAN}, z[] = {0, 20, 3, 1e300, -INFINITY, NAN};
    for (size_t k = 0; k < WOLD_COUNT(every_kind); k++) {
        wold_height *height = source(*state, "%s", every_kind[k]);
        double y[WOLD_COUNT(x)];
        wold_height_sample(height, &(wold_samples){WOLD_COUNT(x), x, z}, y);
        assert_near(y[1], height_at(height, 10, 20), 0);
        wold_height_destroy(height);
    }
}

/* An edit whose effect depends on its place in the order, and that counts what it is shown. */
typedef struct patch {
    double x, z, level;
    size_t *shown;
} patch;

static void apply_patch(const void *state, const wold_samples *at, double *y)
{
    const patch *p = state;
    *p->shown += at->count;
    for (size_t i = 0; i < at->count; i++)
        if (fmax(fabs(at->x[i] - p->x), fabs(at->z[i] - p->z)) <= 20 + at->spacing / 4)
            y[i] = y[i] / 2 + p->level;
}

static void sample_level(const void *user, const wold_samples *at, double *y)
{
    for (size_t i = 0; i < at->count; i++)
        y[i] = *(const double *)user;
}

static void many_edits_apply_in_order_and_cost_only_where_they_lie(void **state)
{
    enum {
        EDITS = 10000,
        POINTS = 50 * 50
    };
    fixture *f = *state;
    static patch patches[EDITS];
    static wold_edit edits[EDITS];
    static double x[POINTS], z[POINTS], expected[POINTS], y[POINTS];
    const wold_grid grid = wold_world_grid(4096, 50);
    wold_samples at = points_of(&grid, x, z);
    wold_random random = {7};
    size_t shown = 0;
    for (size_t i = 0; i < EDITS; i++) {
        patch *p = &patches[i];
        *p = (patch){wold_random_between(&random, -2048, 2048), 0, (double)i, &shown};
        p->z = wold_random_between(&random, -2048, 2048);
        edits[i] = (wold_edit){{p->x - 20, p->z - 20, p->x + 20, p->z + 20}, 0.25, p, apply_patch};
        apply_patch(p, &at, expected);
    }
    wold_height *level, *edited;
    const double zero = 0;
    assert_ok(f, wold_height_from_sampler(f->ctx, sample_level, &zero, &level, &f->err));
    assert_ok(f, wold_height_derive(f->ctx, level, edits, EDITS, &edited, &f->err));
    for (int as_grid = 0; as_grid < 2; as_grid++) {
        shown = 0;
        at.grid = as_grid ? &grid : NULL;
        wold_height_sample(edited, &at, y);
        assert_memory_equal(y, expected, sizeof y);
        assert_in_range(shown, EDITS / 2, 4 * EDITS); /* each covers about one point */
    }
    assert_int_equal(wold_height_fingerprint(edited, (wold_rect){0, 0, 1, 1}, 0), 0);
    char *json;
    assert_refused(f, wold_height_to_json(edited, &json, &f->err), WOLD_INVALID, "cannot be saved");
    wold_height_destroy(edited);
    wold_height_destroy(level);
}

static wold_status create_level(void *user, const wold_height_request *request, void **state,
                                wold_error *err)
{
    if (strcmp(request->json, "{\"kind\":\"Table\",\"legs\":4}") != 0)
        return wold_fail(err, WOLD_INVALID, "not a table");
    *state = user;
    return WOLD_OK;
}

static void add_found(const void *state, const wold_samples *at, double *y)
{
    for (size_t i = 0; i < at->count; i++)
        y[i] += *(const double *)state;
}

static wold_status create_doubler(void *user, const wold_height_request *request, wold_edit *edit,
                                  wold_error *err)
{
    (void)user, (void)err;
    assert_null(strstr(request->json, "enabled"));
    *edit = (wold_edit){{-INFINITY, -INFINITY, INFINITY, INFINITY},
                        .state = malloc(sizeof(double)),
                        add_found,
                        free};
    return WOLD_OK;
}

static wold_status find_height(void *state, const wold_height *before, wold_error *err)
{
    (void)err;
    *(double *)state = height_at(before, 0, 0);
    return WOLD_OK;
}

static void a_programs_kinds_work_and_save_like_the_rest(void **state)
{
    fixture *f = *state;
    double three = 3;
    const wold_base_kind table = {sizeof table, "table", &three, create_level, sample_level};
    wold_edit_kind doubler;
    wold_edit_kind_init(&doubler, sizeof doubler);
    doubler.name = "SCULPT";
    doubler.create = create_doubler;
    doubler.prepare = find_height;
    assert_refused(f, wold_height_register_edit(f->ctx, &doubler, &f->err), WOLD_INVALID, "exists");
    doubler.name = "double";
    assert_ok(f, wold_height_register_edit(f->ctx, &doubler, &f->err));
    assert_ok(f, wold_height_register_base(f->ctx, &table, &f->err));

    wold_height *height = source(f, "{'base': {'kind': 'Table', 'legs': 4}, 'edits': [{'kind': "
                                    "'double'}, {'kind': 'double', 'enabled': false}, "
                                    "{'kind': 'double', 'enabled': true}]}");
    assert_near(height_at(height, 5e5, 9), 12, 0);
    assert_int_equal(wold_height_fingerprint(height, (wold_rect){0, 0, 1, 1}, 0), 0);
    char *json;
    assert_ok(f, wold_height_to_json(height, &json, &f->err));
    assert_non_null(strstr(json, "false"));
    wold_height_destroy(height);
    height = source(f, "%s", json);
    assert_near(height_at(height, 0, 0), 12, 0);
    wold_free(f->ctx, json);
    wold_height_destroy(height);
    assert_refused(f, try_source(f->ctx, "{'base': {'kind': 'table'}}", 1, &height, &f->err),
                   WOLD_INVALID, "base: not a table");
}

static void mistakes_are_refused_by_line_and_key(void **state)
{
    static const char *const cases[][2] = {
        {"{'base': {'kind': 'lava'}}", "base.kind: unknown kind of base \"lava\""},
        {"{'base': {'kind': 'preset', 'name': 'alps'}}", "alpine"},
        {"{'base': {'kind': 'procedural', 'seed': 1}}", "base.seed"},
        {"{'edits': [7]}", "edits[0]: must be an object"},
        {"{'edits': [{'kind': 'sculpt'},\n{'kind': 'sculpt', 'radius': 0, 'enabled': false}]}",
         "line 2: edits[1].radius"},
        {"{'edits': [{'kind': 'sculpt', 'enabled': 0}]}", "enabled: must be true or false"},
        {"{'edits': [{'kind': 'channel', 'points': [[0, 0]], 'flow': [1, 2]}]}", "2 values for 1"},
        {"{'edits': [{'kind': 'stamp', 'heights': [[0, 1], [2]]}]}", "heights[1]: must have 2"},
        {"{'edits': [{'kind': 'stamp', 'heights': [[0, 1], [2, 'x']]}]}", "heights[1][1]"},
        {"{'edits': [{'kind': 'stamp', 'shape': 'cone', 'base': {}}]}", "only one of"},
        {"{'edits': [{'kind': 'stamp', 'mode': 'mix'}]}", "mode: unknown mode"},
        {"{'base': {'kind': 'noise', 'layers': [{'wavelength': 3}]}}", "lower \"finest\""},
        {"{'base': {'kind': 'noise', 'layers': [{'mask': {'cover': 40}}]}}",
         "layers[0].mask.cover"},
    };
    fixture *f = *state;
    wold_height *height;
    for (size_t i = 0; i < WOLD_COUNT(cases); i++) {
        assert_refused(f, try_source(f->ctx, cases[i][0], 4096, &height, &f->err), WOLD_INVALID,
                       cases[i][1]);
        assert_null(height);
    }
    assert_refused(f, try_source(f->ctx, "{}", -1, &height, &f->err), WOLD_INVALID, "extent");
    const char *fine = "{'edits': [{'kind': 'erode', 'cell': 0.5}]}";
    assert_refused(f, try_source(f->ctx, fine, 4096, &height, &f->err), WOLD_TOO_LARGE,
                   "write 2 or more");
    const char *wide = "{'edits': [{'kind': 'smooth', 'scale': 1}]}";
    assert_refused(f, try_source(f->ctx, wide, 4096, &height, &f->err), WOLD_TOO_LARGE, "scale");
}

static wold_status create_and_destroy(wold_context *ctx, const void *json, wold_error *err)
{
    wold_height *height;
    const wold_status status = try_source(ctx, json, 1024, &height, err);
    wold_height_destroy(height);
    return status;
}

static void every_failed_allocation_is_a_clean_error(void **state)
{
    for (size_t k = 0; k < WOLD_COUNT(every_kind); k++)
        assert_survives_no_memory(*state, create_and_destroy, every_kind[k]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(bits_do_not_depend_on_batch_threads_or_vectors),
        TEST(wild_places_do_not_disturb_their_neighbours),
        TEST(many_edits_apply_in_order_and_cost_only_where_they_lie),
        TEST(a_programs_kinds_work_and_save_like_the_rest),
        TEST(mistakes_are_refused_by_line_and_key),
        TEST(every_failed_allocation_is_a_clean_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
