/* Roadworks on made-up lines and land, and ways to measure their triangles. */
#ifndef WOLD_TESTS_ROAD_WORKS_SUPPORT_H
#define WOLD_TESTS_ROAD_WORKS_SUPPORT_H

#include <string.h>

#include "road/build/works.h"
#include "support/support.h"

enum {
    MOST_POINTS = 1024
};

typedef double land_shape(double x, double z);

/* A road that starts at (0, start_z), heading east. Each function is of the distance along it. */
typedef struct road_recipe {
    land_shape *land;
    double length, step, height, grade;
    double (*curvature)(double distance);         /* NULL for a straight */
    wold_structure (*structure)(double distance); /* NULL for none */
    double bank_per_curvature, room, speed;
    bool closed;
    wold_sampler *water;
    double start_z;
} road_recipe;

typedef struct site {
    road_recipe recipe;
    wold_road_line line;
    double station[MOST_POINTS], x[MOST_POINTS], y[MOST_POINTS], z[MOST_POINTS],
        heading_x[MOST_POINTS], heading_z[MOST_POINTS], curvature[MOST_POINTS], bank[MOST_POINTS],
        widening[MOST_POINTS], clearing[MOST_POINTS], under[MOST_POINTS], room[MOST_POINTS];
    uint8_t structure[MOST_POINTS];
    wold_height *land, *ground;
    wold_roadworks *works;
} site;

static inline void sample_shape(const void *user, const wold_samples *at, double *y)
{
    for (size_t i = 0; i < at->count; i++)
        y[i] = ((const site *)user)->recipe.land(at->x[i], at->z[i]);
}

static inline void trace_line(site *s)
{
    const road_recipe *r = &s->recipe;
    const size_t count = (size_t)round(r->length / r->step) + 1;
    assert_true(count <= MOST_POINTS);
    double angle = 0, x = 0, z = r->start_z;
    for (size_t i = 0; i < count; i++) {
        const double distance = (double)i * r->step;
        s->station[i] = distance * sqrt(1 + r->grade * r->grade);
        s->x[i] = x;
        s->y[i] = r->height + r->grade * distance;
        s->z[i] = z;
        s->heading_x[i] = cos(angle);
        s->heading_z[i] = sin(angle);
        s->curvature[i] = r->curvature ? r->curvature(distance) : 0;
        s->bank[i] = s->curvature[i] * r->bank_per_curvature;
        s->clearing[i] = 7;
        s->under[i] = r->land(x, z);
        s->room[i] = r->room > 0 ? r->room : 100;
        s->structure[i] = r->structure ? r->structure(distance) : WOLD_ON_GROUND;
        const double turn = r->curvature ? r->curvature(distance + r->step / 2) * r->step : 0;
        x += r->step * cos(angle + turn / 2);
        z += r->step * sin(angle + turn / 2);
        angle += turn;
    }
    s->line = (wold_road_line){"test",
                               count,
                               r->closed,
                               r->step,
                               s->station[count - 1],
                               .section = {3.6, 2, 0.7, 0.05, 1, 0.35, 0.02, 22},
                               .design_speed = r->speed > 0 ? r->speed : 25,
                               .max_bank = 0.1,
                               .posted_speed = 80 / 3.6,
                               .station = s->station,
                               .x = s->x,
                               .y = s->y,
                               .z = s->z,
                               .heading_x = s->heading_x,
                               .heading_z = s->heading_z,
                               .curvature = s->curvature,
                               .bank = s->bank,
                               .widening = s->widening,
                               .clearing = s->clearing,
                               .land = s->under,
                               .room_left = s->room,
                               .room_right = s->room,
                               .structure = s->structure};
}

static inline wold_status build_works(wold_context *ctx, const site *s, wold_roadworks **works,
                                      wold_error *err)
{
    wold_roadworks_desc desc;
    wold_roadworks_desc_init(&desc, sizeof desc);
    desc.land = s->land;
    desc.water = s->recipe.water;
    return wold_roadworks_from_lines(ctx, &desc, (const wold_road_line *[]){&s->line}, 1, works,
                                     err);
}

static inline site *site_open(fixture *f, road_recipe recipe)
{
    site *s = WOLD_NEW(f->ctx, site, 1);
    s->recipe = recipe;
    trace_line(s);
    assert_ok(f, wold_height_from_sampler(f->ctx, sample_shape, s, &s->land, &f->err));
    assert_ok(f, build_works(f->ctx, s, &s->works, &f->err));
    const wold_edit edit = wold_roadworks_edit(s->works);
    assert_ok(f, wold_height_derive(f->ctx, s->land, &edit, 1, &s->ground, &f->err));
    return s;
}

static inline void site_close(fixture *f, site *s)
{
    wold_height_destroy(s->ground);
    wold_roadworks_destroy(s->works);
    wold_height_destroy(s->land);
    wold_free(f->ctx, s);
}

static inline double ground_at(const site *s, double x, double z, double spacing)
{
    double y;
    wold_height_sample(s->ground, &(wold_samples){1, &x, &z, spacing}, &y);
    return y;
}

/* The ground as triangles on a lattice through (offset, offset). */
static inline double meshed_ground_at(const site *s, double x, double z, double spacing,
                                      double offset)
{
    float y[4];
    const wold_patch cell = {{offset, offset, spacing, wold_floor((x - offset) / spacing),
                              wold_floor((z - offset) / spacing), 2, 2},
                             y};
    wold_height_sample_grid(s->ground, &cell.grid, y);
    return wold_patch_at(&cell, x, z);
}

static inline wold_road_mesh_desc whole_mesh(void)
{
    wold_road_mesh_desc desc;
    wold_road_mesh_desc_init(&desc, sizeof desc);
    return desc;
}

static inline wold_model *mesh_of(fixture *f, const site *s, wold_road_mesh_desc desc)
{
    wold_model *model;
    assert_ok(f, wold_model_create(f->ctx, &model, &f->err));
    assert_ok(f, wold_roadworks_mesh(s->works, &desc, model, &f->err));
    return model;
}

/* The lowest height above `from` at which a vertical line meets a material, or any for NULL. */
static inline double first_hit_above(const wold_model *model, const char *material, double x,
                                     double from, double z)
{
    double lowest = INFINITY;
    for (size_t p = 0; p < wold_model_part_count(model); p++) {
        const wold_part part = wold_model_part(model, p);
        if (material && strcmp(part.material->name, material) != 0)
            continue;
        for (size_t i = 0; i < part.index_count; i += 3) {
            const float *a = part.vertices[part.indices[i]].position;
            const float *b = part.vertices[part.indices[i + 1]].position;
            const float *c = part.vertices[part.indices[i + 2]].position;
            const double area = (b[2] - a[2]) * (c[0] - a[0]) - (b[0] - a[0]) * (c[2] - a[2]);
            const double u = ((z - a[2]) * (c[0] - a[0]) - (x - a[0]) * (c[2] - a[2])) / area;
            const double v = ((x - a[0]) * (b[2] - a[2]) - (z - a[2]) * (b[0] - a[0])) / area;
            const double y = a[1] + u * (b[1] - a[1]) + v * (c[1] - a[1]);
            if (u > -1e-5 && v > -1e-5 && u + v < 1 + 1e-5 && y > from && y < lowest)
                lowest = y;
        }
    }
    return lowest;
}

/* Land and lines that several tests use. */
static inline double flat_land(double x, double z)
{
    (void)x, (void)z;
    return 0;
}

/* It rises southwards at 0.7, with lumps. */
static inline double mountainside(double x, double z)
{
    return 0.7 * z + 3 * sin(x / 17) * cos(z / 11);
}

/* Legs 60 m long and 12 m apart, joined by bends of 6 m radius. */
static inline double switchbacks(double distance)
{
    const double period = 60 + 6 * WOLD_PI;
    const double hand = fmod(distance, 2 * period) < period ? 1 : -1;
    return fmod(distance, period) > 60 ? hand / 6 : 0;
}

static const road_recipe alpine_pass = {mountainside, 300, 1, 0, 0.11, switchbacks, .room = 5};

/* A valley 30 m deep about x = 150, and a hill 40 m high about x = 450. */
static inline double valley_and_hill(double x, double z)
{
    return 40 * exp(-pow((x - 450) / 60, 2)) - 30 * exp(-pow((x - 150) / 50, 2)) + 0.05 * z;
}

static inline wold_structure bridge_and_tunnel(double distance)
{
    if (distance >= 72 && distance < 228)
        return WOLD_BRIDGE;
    return distance >= 380 && distance < 520 ? WOLD_TUNNEL : WOLD_ON_GROUND;
}

static const road_recipe mountain_road = {valley_and_hill, 640, 4, .structure = bridge_and_tunnel};

/* A straight, a loop to the right that climbs over it, and away. */
static inline double spiral(double distance)
{
    return (wold_smoothstep((distance - 100) / 30) - wold_smoothstep((distance - 290) / 30)) / 40;
}

static inline wold_structure spiral_bridge(double distance)
{
    return distance >= 260 && distance < 440 ? WOLD_BRIDGE : WOLD_ON_GROUND;
}

static const road_recipe flyover = {flat_land, 480, 2, 0.3, 0.03, spiral, spiral_bridge, 4};

#endif
