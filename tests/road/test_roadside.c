#include "core/fingerprint.h"
#include "road/build/textures.h"
#include "road/works_support.h"
#include "support/ration.h"

static size_t count_of(const site *s, wold_fixture_kind kind, const wold_fixture **last)
{
    size_t count = 0;
    for (size_t i = 0; i < wold_roadworks_fixture_count(s->works); i++)
        if (wold_roadworks_fixture(s->works, i)->kind == kind) {
            *last = wold_roadworks_fixture(s->works, i);
            count++;
        }
    return count;
}

static double one_right_bend(double distance)
{
    return distance >= 600 && distance < 660 ? 1 / 40.0 : 0;
}

static void a_bend_is_signed_a_stopping_distance_ahead_in_both_directions(void **state)
{
    site *s = site_open(
        *state, (road_recipe){flat_land, 1200, 4, .curvature = one_right_bend, .speed = 30});
    const double stop = 1.5 * 30 + 30 * 30 / (2 * 0.55 * 9.81);
    const wold_fixture *sign = NULL;
    assert_int_equal(count_of(s, WOLD_SIGN_BEND_RIGHT, &sign), 1);
    assert_near(sign->position[0], 600 - stop, 4);
    assert_between(sign->position[2], 4.5, 7); /* south is to the right of east */
    assert_near(sign->yaw, WOLD_PI / 2, 1e-6); /* it faces west */
    assert_int_equal(sign->speed_kmh, 40);     /* 60% of 71 km/h */
    assert_int_equal(count_of(s, WOLD_SIGN_BEND_LEFT, &sign), 1);
    assert_near(sign->station, 660 + stop, 5);
    assert_int_equal(count_of(s, WOLD_SIGN_LIMIT, &sign), 2);
    assert_int_equal(sign->speed_kmh, 80);
    site_close(*state, s);

    s = site_open(*state,
                  (road_recipe){flat_land, 1200, 4, .curvature = one_right_bend, .speed = 12});
    assert_int_equal(count_of(s, WOLD_SIGN_BEND_RIGHT, &sign), 0);
    site_close(*state, s);
}

static void structures_have_piers_lamps_and_a_warning(void **state)
{
    site *s = site_open(*state, mountain_road);
    const wold_fixture *found = NULL;
    assert_int_equal(count_of(s, WOLD_PIER, &found), 3);
    assert_near(found->position[1], valley_and_hill(found->position[0], 0), 1e-6);
    assert_near(found->position[1] + found->height, -1.8, 1e-6);
    assert_int_equal(count_of(s, WOLD_TUNNEL_LAMP, &found), 5);
    assert_between(found->position[1], 6.5, 7.5);
    assert_int_equal(count_of(s, WOLD_SIGN_TUNNEL, &found), 2);
    assert_int_equal(count_of(s, WOLD_GANTRY, &found), 0);
    site_close(*state, s);
}

static double circle(double distance)
{
    (void)distance;
    return 2 * WOLD_PI / 800;
}

static wold_structure half_causeway(double distance)
{
    return distance >= 400 ? WOLD_CAUSEWAY : WOLD_ON_GROUND;
}

static const road_recipe circuit = {flat_land, 800,           4, 3, 0, circle, half_causeway,
                                    12,        .closed = true};

static void a_circuit_has_a_gantry_and_a_causeway_can_be_seen_over(void **state)
{
    fixture *f = *state;
    site *s = site_open(f, circuit);
    const wold_fixture *found = NULL;
    assert_int_equal(count_of(s, WOLD_GANTRY_LEG, &found), 2);
    assert_between(fabs(found->position[2]), 4.6, 5.6);
    wold_model *model = mesh_of(f, s, whole_mesh());
    assert_near(first_hit_above(model, "paint", 0.2, 0, 0.1), 3, 0.04);
    assert_between(first_hit_above(model, NULL, 0, 3.1, 0), 3 + 5.4, 3 + 7);
    const double x = s->x[150] + 4.5 * s->heading_z[150], z = s->z[150] - 4.5 * s->heading_x[150];
    const double edge = 3 + 4.5 * s->bank[150];
    assert_near(first_hit_above(model, "concrete", x, 0, z), edge + 0.75, 0.1);
    assert_true(isinf(first_hit_above(model, NULL, x, edge + 0.9, z)));
    assert_near(ground_at(s, x, z, 1), 0, 0);
    wold_model_destroy(model);
    site_close(f, s);
}

/* Walks over every triangle in small steps, so that upright faces are seen too. */
static void assert_clear_of_carriageway(const site *s, wold_part part)
{
    for (size_t n = 0; n < part.index_count * 7; n++) {
        const uint32_t *corner = part.indices + n / 21 * 3;
        const float *a = part.vertices[corner[n % 3]].position;
        const float *b = part.vertices[corner[(n + 1) % 3]].position;
        const double t = (double)(n / 3 % 7) / 7;
        const double x = wold_lerp(a[0], b[0], t), z = wold_lerp(a[2], b[2], t);
        for (size_t i = 0; i < s->line.count; i++) {
            const double dx = x - s->x[i], dz = z - s->z[i];
            if (fabs(dx * s->heading_x[i] + dz * s->heading_z[i]) > 0.6 * s->line.step)
                continue;
            const double across = dz * s->heading_x[i] - dx * s->heading_z[i];
            const double up = wold_lerp(a[1], b[1], t) - s->y[i] + s->bank[i] * across;
            if (fabs(across) < 3.5 && up > 0.3 && up < 4.5)
                fail_msg("%s is %.2f m over the road at point %zu", part.material->name, up, i);
        }
    }
}

static void nothing_stands_in_the_carriageway(void **state)
{
    const road_recipe recipes[] = {alpine_pass, mountain_road, flyover, circuit};
    for (size_t r = 0; r < WOLD_COUNT(recipes); r++) {
        site *s = site_open(*state, recipes[r]);
        wold_model *model = mesh_of(*state, s, whole_mesh());
        assert_true(wold_model_part_count(model) >= 4);
        for (size_t p = 0; p < wold_model_part_count(model); p++)
            if (strcmp(wold_model_part(model, p).material->name, "road") != 0)
                assert_clear_of_carriageway(s, wold_model_part(model, p));
        wold_model_destroy(model);
        site_close(*state, s);
    }
}

/* The road's area from above; every one of its triangles must face up. */
static double road_area(const wold_model *model)
{
    double total = 0;
    for (size_t p = 0; p < wold_model_part_count(model); p++) {
        const wold_part part = wold_model_part(model, p);
        for (size_t i = 0; strcmp(part.material->name, "road") == 0 && i < part.index_count;
             i += 3) {
            const float *a = part.vertices[part.indices[i]].position;
            const float *b = part.vertices[part.indices[i + 1]].position;
            const float *c = part.vertices[part.indices[i + 2]].position;
            const double area = ((b[2] - a[2]) * (c[0] - a[0]) - (b[0] - a[0]) * (c[2] - a[2])) / 2;
            assert_true(area > 0);
            total += area;
        }
    }
    return total;
}

static void pieces_of_any_detail_make_one_road(void **state)
{
    fixture *f = *state;
    site *s = site_open(f, flyover);
    wold_model *whole = mesh_of(f, s, whole_mesh()), *pieces = NULL;
    assert_ok(f, wold_model_create(f->ctx, &pieces, &f->err));
    for (int n = 0; n < 8; n++) {
        wold_road_mesh_desc desc = whole_mesh();
        *(n & 1 ? &desc.area.min_x : &desc.area.max_x) = 101;
        *(n & 2 ? &desc.area.min_z : &desc.area.max_z) = 33;
        *(n & 4 ? &desc.from : &desc.to) = 51;
        desc.omit_below = n % 3 * 4;
        assert_ok(f, wold_roadworks_mesh(s->works, &desc, pieces, &f->err));
    }
    assert_near(road_area(whole), 480 * 8.6, 2);
    assert_near(road_area(pieces), 480 * 8.6, 8);
    assert_true(wold_model_part(pieces, 0).index_count <
                wold_model_part(whole, 0).index_count * 0.8);
    for (int n = 0; n < 3 * 470; n++) {
        const size_t i = (size_t)n / 6;
        const double across = (n % 3 - 1) * 3.3, along = n % 2 + 0.01;
        const double x = s->x[i] + s->heading_x[i] * along - s->heading_z[i] * across;
        const double z = s->z[i] + s->heading_z[i] * along + s->heading_x[i] * across;
        assert_near(first_hit_above(pieces, "road", x, s->y[i] - 1, z),
                    first_hit_above(whole, "road", x, s->y[i] - 1, z), 0.04);
    }
    wold_road_mesh_desc desc = whole_mesh();
    desc.road = 1;
    assert_refused(f, wold_roadworks_mesh(s->works, &desc, pieces, &f->err), WOLD_INVALID,
                   "no road 1");
    wold_model_destroy(pieces);
    wold_model_destroy(whole);
    site_close(f, s);
}

static uint64_t print_of_model(const wold_model *model)
{
    uint64_t print = WOLD_PRINT_START;
    for (size_t p = 0; p < wold_model_part_count(model); p++) {
        const wold_part part = wold_model_part(model, p);
        print = wold_print_bytes(print, part.vertices, part.vertex_count * sizeof *part.vertices);
        print = wold_print_bytes(print, part.indices, part.index_count * sizeof *part.indices);
    }
    return print;
}

/* A second road, listed first, passes 200 m and then 9 m from the first. */
static void equal_fingerprints_mean_equal_ground_and_meshes(void **state)
{
    fixture *f = *state;
    site *alone = site_open(f, (road_recipe){flat_land, 640, 4, 4});
    for (int near = 0; near < 2; near++) {
        site *other = site_open(f, (road_recipe){flat_land, 300, 4, -3, .start_z = near ? 9 : 200});
        wold_roadworks *own = other->works;
        const wold_road_line *lines[] = {&other->line, &alone->line};
        assert_ok(f,
                  wold_roadworks_from_lines(f->ctx, &own->desc, lines, 2, &other->works, &f->err));
        size_t same = 0;
        for (int n = 0; n < 11; n++) {
            wold_road_mesh_desc desc = whole_mesh();
            desc.area = (wold_rect){64.0 * n, -32, 64.0 * n + 64, 32};
            const uint64_t print = wold_works_fingerprint(alone->works, desc.area, 4);
            assert_true(print != WOLD_PRINT_START);
            if (print != wold_works_fingerprint(other->works, desc.area, 4))
                continue;
            same++;
            wold_model *before = mesh_of(f, alone, desc), *after = mesh_of(f, other, desc);
            assert_true(print_of_model(before) == print_of_model(after));
            for (int z = -32; z <= 32; z += 4)
                assert_true(wold_works_ground(other->works, 64.0 * n, z, 4) ==
                            ground_at(alone, 64.0 * n, z, 4));
            wold_model_destroy(before);
            wold_model_destroy(after);
        }
        assert_int_equal(same, near ? 4 : 11);
        wold_roadworks_destroy(other->works);
        other->works = own;
        site_close(f, other);
    }
    const wold_rect far = {0, 300, 100, 400};
    assert_true(wold_works_fingerprint(alone->works, far, 4) == WOLD_PRINT_START);
    assert_true(wold_works_fingerprint(alone->works, far, 256) != WOLD_PRINT_START);
    site_close(f, alone);
}

/* On an eastward road; u may be in either half of the texture. */
static bool has_vertex(wold_part road, double across, double u)
{
    for (size_t i = 0; i < road.vertex_count; i++)
        if (fabs(road.vertices[i].position[2] - across) < 1e-3 &&
            fabs(fabs(road.vertices[i].uv[0] - 0.5) - fabs(u - 0.5)) < 1e-3)
            return true;
    return false;
}

static void lines_follow_the_lanes(void **state)
{
    fixture *f = *state;
    static const struct {
        uint32_t lanes;
        double widening, dashes, edge;
    } sections[] = {
        {2, 0, 0, 3.6}, {2, -1, 0, 3.1}, {2, 3.6, 1.8, 5.4}, {3, 0, 1.8, 5.4}, {4, 0, 3.6, 7.2}};
    site *s = site_open(f, (road_recipe){flat_land, 8, 4});
    for (size_t n = 0; n < WOLD_COUNT(sections); n++) {
        s->line.section.lanes = sections[n].lanes;
        s->widening[0] = s->widening[1] = s->widening[2] = sections[n].widening;
        wold_roadworks_destroy(s->works);
        assert_ok(f, build_works(f->ctx, s, &s->works, &f->err));
        wold_model *model = mesh_of(f, s, whole_mesh());
        for (int sign = -1; sign <= 1; sign += 2) {
            assert_true(
                has_vertex(wold_model_part(model, 0), sign * sections[n].dashes, WOLD_U_DASHES));
            assert_true(
                has_vertex(wold_model_part(model, 0), sign * sections[n].edge, WOLD_U_EDGE));
        }
        assert_near(road_area(model), 16 * (sections[n].edge + 0.7), 1e-3);
        wold_model_destroy(model);
    }
    site_close(f, s);
}

static void roadworks_are_made_from_solved_roads(void **state)
{
    fixture *f = *state;
    site *s = site_open(f, mountain_road);
    wold_road_desc drawn;
    wold_road_desc_init(&drawn, sizeof drawn);
    drawn.points = (const double[]){0, 0, 640, 0};
    drawn.point_count = 2;
    drawn.water_level = -100;
    wold_road *road;
    assert_ok(f, wold_road_create(f->ctx, s->land, &drawn, &road, &f->err));
    wold_roadworks_desc desc;
    wold_roadworks_desc_init(&desc, sizeof desc);
    wold_roadworks *works;
    assert_refused(f, wold_roadworks_create(f->ctx, &desc, &works, &f->err), WOLD_INVALID,
                   "at least one road");
    desc.land = s->land;
    desc.roads = (const wold_road *[]){road};
    desc.road_count = 1;
    desc.batter = 31;
    assert_refused(f, wold_roadworks_create(f->ctx, &desc, &works, &f->err), WOLD_INVALID,
                   "rise over run");
    desc.batter = 1;
    assert_ok(f, wold_roadworks_create(f->ctx, &desc, &works, &f->err));
    assert_true(wold_roadworks_edit(works).reach.max_x > 640);
    assert_null(wold_roadworks_fixture(works, wold_roadworks_fixture_count(works)));
    wold_roadworks_destroy(works);
    wold_road_destroy(road);
    site_close(f, s);
}

static wold_status build_everything(wold_context *ctx, const void *s, wold_error *err)
{
    wold_roadworks *works;
    wold_model *model = NULL;
    wold_road_mesh_desc desc = whole_mesh();
    desc.from = 200;
    desc.to = 400;
    void *png = NULL;
    size_t size;
    wold_status status = build_works(ctx, s, &works, err);
    if (status == WOLD_OK)
        status = wold_model_create(ctx, &model, err);
    if (status == WOLD_OK)
        status = wold_roadworks_mesh(works, &desc, model, err);
    if (status == WOLD_OK)
        status = wold_roadworks_texture(works, 4, &png, &size, err);
    wold_free(ctx, png);
    wold_model_destroy(model);
    wold_roadworks_destroy(works);
    return status;
}

static void every_failed_allocation_is_a_clean_error(void **state)
{
    fixture *f = *state;
    site *s = site_open(f, mountain_road);
    assert_survives_no_memory(f, build_everything, s);
    site_close(f, s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_bend_is_signed_a_stopping_distance_ahead_in_both_directions),
        TEST(structures_have_piers_lamps_and_a_warning),
        TEST(a_circuit_has_a_gantry_and_a_causeway_can_be_seen_over),
        TEST(nothing_stands_in_the_carriageway),
        TEST(pieces_of_any_detail_make_one_road),
        TEST(equal_fingerprints_mean_equal_ground_and_meshes),
        TEST(lines_follow_the_lanes),
        TEST(roadworks_are_made_from_solved_roads),
        TEST(every_failed_allocation_is_a_clean_error)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
