#include "support/support.h"

#include <string.h>

#include <wold/world.h>

static wold_project *parse(fixture *f, const char *text)
{
    wold_project *project;
    assert_ok(f, wold_project_parse(f->ctx, text, strlen(text), "alps.json", &project, &f->err));
    return project;
}

static wold_status compile(fixture *f, const char *text)
{
    wold_project *project;
    wold_status status =
        wold_project_parse(f->ctx, text, strlen(text), "alps.json", &project, &f->err);
    wold_world_desc desc;
    wold_world_desc_init(&desc, sizeof desc);
    desc.project = project;
    wold_world *world = NULL;
    if (status == WOLD_OK)
        status = wold_world_create(f->ctx, &desc, &world, &f->err);
    wold_world_destroy(world);
    wold_project_destroy(project);
    return status;
}

static void errors_name_the_file_line_key_and_mend(void **state)
{
    fixture *f = *state;
    static const char *const cases[][2] = {
        {"{\"wold\": 1,\n\"extent\": -5}", "alps.json:2: extent: -5 is below 16; give the side"},
        {"{\"wold\": 1,\n\n\"waterlevel\": 3}",
         "alps.json:3: waterlevel: unknown key; did you mean \"waterLevel\"?"},
        {"{\"wold\": 1, \"seed\": \"7\"}", "seed: must be a number, not the text \"7\""},
        {"{\"wold\": 1, \"seed\": 1.5}", "seed: 1.5 must be a whole number"},
        {"{\"wold\": 1, \"source\": {\"edits\": [\n{\"kind\": \"sculpt\"},\n{\"kind\": "
         "\"melt\"}]}}",
         "alps.json:3: source.edits[1].kind: unknown"},
        {"{\"base\":\n{\"kind\": \"moon\"}}", "alps.json:2: base.kind: unknown"},
        {"{\"generator\": \"glisteel-editor\",\n\"landscape\": {\n\"extent\": -1}}",
         "alps.json:3: landscape.extent"},
        {"{\"routes\": [{\"colour\": 1}]}", "routes[0].colour: unknown key"},
        {"{\"type\": \"FeatureCollection\"}", "alps.json: this is no Wold project"},
        {"[]", "no Wold project"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_refused(f, compile(f, cases[i][0]), WOLD_INVALID, cases[i][1]);
    assert_refused(f, compile(f, "{\"wold\": 2, \"later\": 1}"), WOLD_TOO_NEW,
                   "version 2 is newer");
    assert_refused(f, compile(f, "{\"generator\": \"glisteel-editor\", \"version\": 3}"),
                   WOLD_TOO_NEW, "version 3");
    assert_ok(f, compile(f, "{\"wold\": 1}"));
}

static void values_are_set_by_key(void **state)
{
    fixture *f = *state;
    wold_project *project = parse(f, "{\"wold\": 1}");
    assert_ok(f, wold_project_set_number(project, "roads[0].maximumGrade", 0.1, &f->err));
    assert_ok(f, wold_project_set_text(project, "roads[1].name", "\"b\"", &f->err));
    assert_ok(f, wold_project_set_json(project, "roads[0].points", "[[1, 2]]", &f->err));
    assert_true(wold_project_number(project, "roads[0].points[0][1]", 0) == 2);
    assert_true(wold_project_number(project, "roads[0].maximumGrade", 0) == 0.1);
    assert_refused(f, wold_project_set_number(project, "springs[3].at", 1, &f->err), WOLD_INVALID,
                   "springs[3].at");
    assert_false(wold_project_has(project, "springs"));
    assert_ok(f, wold_project_set_json(project, "roads[0]", NULL, &f->err));
    assert_int_equal(wold_project_count(project, "roads"), 1);
    assert_string_equal(wold_project_text(project, "roads[0].name"), "\"b\"");
    wold_project_destroy(project);
}

static void saving_elsewhere_keeps_paths_pointing_at_their_files(void **state)
{
    fixture *f = *state;
    static const char text[] = "{\"wold\": 1, \"name\": \"a/b\", \"extent\": 1000.1,"
                               "\"source\": {\"base\": {\"paths\": [\"Data\\\\ONE.hgt\", "
                               "\"/two.hgt\"]}}, \"roads\": [{\"file\": \"../pass.gpx\"}]}";
    scratch_file(f, "old/data/one.hgt", "", 0);
    wold_project *project;
    assert_ok(f, wold_project_load(f->ctx, scratch_file(f, "old/p.json", text, strlen(text)).text,
                                   &project, &f->err));
    const wold_path moved = scratch_path(f, "new/deeper/p.json");
    assert_ok(f, wold_project_save(project, moved.text, &f->err));
    wold_project_destroy(project);
    assert_ok(f, wold_project_load(f->ctx, moved.text, &project, &f->err));
    assert_string_equal(wold_project_text(project, "source.base.paths[0]"),
                        "../../old/data/one.hgt");
    assert_string_equal(wold_project_text(project, "source.base.paths[1]"), "/two.hgt");
    assert_string_equal(wold_project_text(project, "roads[0].file"), "../../pass.gpx");
    assert_string_equal(wold_project_text(project, "name"), "a/b");
    assert_true(wold_project_number(project, "extent", 0) == 1000.1);
    wold_project_destroy(project);
}

static void a_glisteel_project_keeps_its_meaning(void **state)
{
    wold_project *project =
        parse(*state, "{\"generator\": \"glisteel-editor\", \"version\": 2, \"name\": \"Ring\", "
                      "\"landscape\": {\"treeDensity\": 0.01,"
                      "\"springs\": [{\"at\": [5, 6]}]}, \"routes\": [{\"points\": [[0, 0], [500, "
                      "0], [500, 400], [0, 400]],"
                      "\"reversed\": true, \"start\": 1}, {\"points\": []}]}");
    assert_string_equal(wold_project_text(project, "name"), "Ring");
    assert_true(wold_project_number(project, "extent", 0) == 2048);
    assert_true(wold_project_number(project, "forest.spacing", 0) == 10);
    assert_true(wold_project_number(project, "springs[0].at[1]", 0) == 6);
    assert_int_equal(wold_project_count(project, "roads"), 1);
    assert_true(wold_project_number(project, "roads[0].points[0][1]", -1) == 0);
    assert_true(wold_project_number(project, "roads[0].points[1][1]", -1) == 400);
    assert_true(wold_project_number(project, "roads[0].startAt[0]", -1) == 500);
    wold_project_destroy(project);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(errors_name_the_file_line_key_and_mend),
        TEST(values_are_set_by_key),
        TEST(saving_elsewhere_keeps_paths_pointing_at_their_files),
        TEST(a_glisteel_project_keeps_its_meaning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
