/* Knowing what a change to a source has touched, and keeping what it has not. */
#include "land/sources.h"
#include "land/stack.h"

#define NEAR "{'kind': 'sculpt', 'radius': 30}"
#define PAD "{'kind': 'flatten', 'radius': 5, 'blend': 5, 'level': 3}"
#define BESIDE "{'kind': 'sculpt', 'centre': [60, 0], 'radius': 30}"
#define ERODE "{'kind': 'erode', 'extent': 300}"

static const wold_rect middle = {-10, -10, 10, 10};

static uint64_t print_of(wold_height *height)
{
    const uint64_t print = wold_height_fingerprint(height, middle, 0);
    wold_height_destroy(height);
    assert_int_not_equal(print, 0);
    return print;
}

static void a_fingerprint_changes_just_when_the_ground_does(void **state)
{
    static const struct {
        const char *first, *second;
        bool same;
    } cases[] = {
        {NEAR, BESIDE "," NEAR, true},
        {NEAR, "{'kind': 'sculpt', 'radius': 30, 'enabled': true}", true},
        {"", "{'kind': 'sculpt', 'enabled': false}", true},
        {PAD, BESIDE "," PAD, true},
        {"{'kind': 'smooth'}", "{'kind': 'smooth'}," BESIDE, true},
        {"", NEAR, false},
        {NEAR, "{'kind': 'sculpt', 'radius': 31}", false},
        {NEAR "," PAD, PAD "," NEAR, false},
        {"{'kind': 'smooth'}", BESIDE ", {'kind': 'smooth'}", false},
        {"{'kind': 'flatten'}", BESIDE ", {'kind': 'flatten'}", false},
        {ERODE, BESIDE "," ERODE, false},
    };
    for (size_t i = 0; i < WOLD_COUNT(cases); i++) {
        wold_height *first = source(*state, "{'edits': [%s]}", cases[i].first);
        wold_height *second = source(*state, "{'edits': [%s]}", cases[i].second);
        assert_int_equal(height_at(first, 4, 2) == height_at(second, 4, 2), cases[i].same);
        assert_int_equal(print_of(first) == print_of(second), cases[i].same);
    }
    assert_int_not_equal(print_of(source(*state, "{}")),
                         print_of(source(*state, "{'base': {'kind': 'preset'}}")));
}

#define FILE_BASE                                                                                  \
    "{\"kind\": \"dem\", \"path\": \"hill.raw\", \"size\": 900, \"heightRange\": [0, 100]}"

static void write_hill(fixture *f, uint16_t middle_sample, size_t side)
{
    uint16_t samples[5 * 5] = {0};
    samples[side * side / 2] = middle_sample;
    const wold_path path = scratch_path(f, "hill.raw");
    assert_ok(f, wold_file_save(path.text, samples, side * side * sizeof *samples, &f->err));
}

static wold_height *source_after(fixture *f, const wold_height *previous, double extent,
                                 const char *text)
{
    json_t *json = json_loads(text, 0, NULL);
    wold_height *height;
    const wold_land_setup setup = {f->ctx, f->folder, extent, previous};
    assert_ok(f, wold_height_from_json(&setup, json, &height, &f->err));
    json_decref(json);
    return height;
}

static void a_file_counts_by_what_it_holds(void **state)
{
    static const char *const uses[] = {"{\"base\": " FILE_BASE "}",
                                       "{\"edits\": [{\"kind\": \"stamp\", \"base\": " FILE_BASE
                                       "}]}"};
    for (size_t i = 0; i < WOLD_COUNT(uses); i++) {
        write_hill(*state, 1000, 5);
        const uint64_t print = print_of(source_after(*state, NULL, 500, uses[i]));
        write_hill(*state, 1000, 5);
        assert_int_equal(print_of(source_after(*state, NULL, 500, uses[i])), print);
        write_hill(*state, 2000, 5);
        assert_int_not_equal(print_of(source_after(*state, NULL, 500, uses[i])), print);
    }
}

static void an_unchanged_base_is_shared_and_outlives_its_first_source(void **state)
{
    const char *plain = "{\"base\": " FILE_BASE "}";
    write_hill(*state, 65535, 5);
    wold_height *first = source_after(*state, NULL, 500, plain);
    wold_height *edited = source_after(
        *state, first, 500, "{\"base\": " FILE_BASE ", \"edits\": [{\"kind\": \"stamp\"}]}");
    wold_height *wider = source_after(*state, first, 600, plain);
    wold_height *other = source_after(*state, first, 500, "{}");
    assert_ptr_equal(edited->shared, first->shared);
    assert_ptr_not_equal(wider->shared, first->shared);
    assert_ptr_not_equal(other->shared, first->shared);
    wold_height_destroy(first);
    assert_near(height_at(edited, 0, 0), 120, 0.01);

    write_hill(*state, 0, 3);
    wold_height *saved_again = source_after(*state, edited, 500, plain);
    assert_near(height_at(saved_again, 0, 0), 0, 0.01);
    wold_height_destroy(saved_again);
    wold_height_destroy(other);
    wold_height_destroy(wider);
    wold_height_destroy(edited);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_fingerprint_changes_just_when_the_ground_does),
        TEST(a_file_counts_by_what_it_holds),
        TEST(an_unchanged_base_is_shared_and_outlives_its_first_source),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
