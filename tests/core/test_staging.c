#include "support/support.h"

#include <dirent.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/staging.h"

/* Stages files, each holding `text`, in the fixture's folder "world". names ends with NULL. */
static wold_staging *stage(fixture *f, const char *text, const char *const *names)
{
    wold_staging *staging;
    assert_ok(f, wold_staging_open(f->ctx, scratch_path(f, "world").text, &staging, &f->err));
    for (; *names; names++)
        assert_ok(
            f, wold_staging_write(staging, *names, text, strlen(text), &(wold_stamp){0}, &f->err));
    return staging;
}

static void publish(fixture *f, const char *text, const char *const *names)
{
    wold_staging *staging = stage(f, text, names);
    assert_ok(f, wold_staging_publish(staging, &f->err));
    wold_staging_close(staging);
}

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

static void assert_holds(fixture *f, const char *name, const char *text)
{
    wold_buffer file = {f->ctx};
    assert_ok(f, wold_file_read(scratch_path(f, name).text, 100, &file, &f->err));
    assert_string_equal(wold_buffer_text(&file), text);
    wold_buffer_free(&file);
}

static size_t entries_in(const fixture *f, const char *name)
{
    DIR *folder = opendir(scratch_path(f, name).text);
    size_t count = 0;
    while (folder && readdir(folder))
        count++;
    if (folder)
        closedir(folder);
    return count - 2;
}

static void replace_and_keep(fixture *f)
{
    scratch_file(f, "world/notes.txt", "mine", 4);
    scratch_file(f, "world/art/mine.png", "mine", 4);
    assert_int_equal(mkdir(scratch_path(f, "world/empty").text, 0777), 0);
    wold_staging *staging = stage(f, "new", NAMES("a", "art/new.png"));
    assert_holds(f, "world/a", "old");
    assert_ok(f, wold_staging_publish(staging, &f->err));
    wold_staging_close(staging);
    assert_holds(f, "world/a", "new");
    assert_holds(f, "world/art/new.png", "new");
    assert_holds(f, "world/notes.txt", "mine");
    assert_holds(f, "world/art/mine.png", "mine");
    assert_int_equal(entries_in(f, "world"), 5); /* .wold, a, art, empty, notes.txt */
    assert_int_equal(entries_in(f, "world/art"), 2);
    assert_int_equal(entries_in(f, ""), 1);
}

static void earlier_files_go_and_other_peoples_stay(void **state)
{
    publish(*state, "old", NAMES("a", "b", "art/old.png", "deep/er/c"));
    replace_and_keep(*state);
}

static void the_working_folder_is_updated_in_place(void **state)
{
    fixture *f = *state;
    publish(f, "old", NAMES("a", "b", "art/old.png", "deep/er/c"));
    assert_int_equal(chdir(scratch_path(f, "world").text), 0);
    replace_and_keep(f);
    assert_true(wold_file_exists("art/new.png"));
    assert_int_equal(chdir("/"), 0);
}

static void what_is_not_published_leaves_no_trace(void **state)
{
    fixture *f = *state;
    wold_staging_close(stage(f, "new", NAMES("a")));
    assert_int_equal(entries_in(f, ""), 0);
    publish(f, "old", NAMES("a"));
    wold_staging_close(stage(f, "new", NAMES("a", "b")));
    assert_holds(f, "world/a", "old");
    assert_int_equal(entries_in(f, "world"), 2);
    assert_int_equal(entries_in(f, ""), 1);
}

static void a_folder_of_other_files_is_refused(void **state)
{
    fixture *f = *state;
    wold_staging *staging;
    const wold_path file = scratch_file(f, "world/thesis.tex", "mine", 4);
    assert_refused(f, wold_staging_open(f->ctx, scratch_path(f, "world").text, &staging, &f->err),
                   WOLD_INVALID, "thesis.tex");
    assert_refused(f, wold_staging_open(f->ctx, file.text, &staging, &f->err), WOLD_INVALID,
                   "name a folder");
    assert_holds(f, "world/thesis.tex", "mine");
    assert_int_equal(entries_in(f, "world"), 1);
}

static void someones_file_is_never_overwritten(void **state)
{
    fixture *f = *state;
    publish(f, "old", NAMES("a"));
    scratch_file(f, "world/b", "mine", 4);
    assert_int_equal(symlink("..", scratch_path(f, "world/link").text), 0);
    const char *const clashes[] = {"b", "b/inner", "link/escaped"};
    for (size_t i = 0; i < 3; i++) {
        wold_staging *staging = stage(f, "new", NAMES("a", clashes[i]));
        assert_refused(f, wold_staging_publish(staging, &f->err), WOLD_INVALID, "move it away");
        wold_staging_close(staging);
    }
    assert_holds(f, "world/a", "old");
    assert_holds(f, "world/b", "mine");
    assert_int_equal(entries_in(f, ""), 1);
}

static void nothing_outside_the_folder_is_touched(void **state)
{
    fixture *f = *state;
    scratch_file(f, "outside", "mine", 4);
    scratch_file(f, "world/.wold/files", "../outside\n", 11);
    wold_staging *staging = stage(f, "new", NAMES("a"));
    const char *const names[] = {"../x", "/x", "a/../../x", ".wold/files", "", "a/", "x\ny"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        assert_false(wold_staging_allows(names[i]));
    assert_ok(f, wold_staging_publish(staging, &f->err));
    wold_staging_close(staging);
    assert_holds(f, "outside", "mine");
}

static void two_bakes_do_not_mix(void **state)
{
    fixture *f = *state;
    wold_staging *first = stage(f, "first", NAMES("a")), *second;
    assert_refused(f, wold_staging_open(f->ctx, scratch_path(f, "world").text, &second, &f->err),
                   WOLD_IO, "another bake");
    assert_ok(f, wold_staging_publish(first, &f->err));
    assert_refused(f, wold_staging_open(f->ctx, scratch_path(f, "world").text, &second, &f->err),
                   WOLD_IO, "another bake");
    wold_staging_close(first);
    assert_holds(f, "world/a", "first");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(earlier_files_go_and_other_peoples_stay),
        TEST(the_working_folder_is_updated_in_place),
        TEST(what_is_not_published_leaves_no_trace),
        TEST(a_folder_of_other_files_is_refused),
        TEST(someones_file_is_never_overwritten),
        TEST(nothing_outside_the_folder_is_touched),
        TEST(two_bakes_do_not_mix),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
