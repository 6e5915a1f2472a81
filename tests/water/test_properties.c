/* What must hold of rivers and lakes on any ground. */
#include <stdlib.h>
#include <string.h>

#include "core/blocks.h"
#include "water/landscapes.h"

static bool encloses(const wold_lake *lake, double x, double z)
{
    bool inside = false;
    for (size_t s = 0; s < lake->shore_count; s++) {
        const double *sx = lake->shores[s].x, *sz = lake->shores[s].z;
        for (size_t i = 1; i < lake->shores[s].count; i++)
            if ((sz[i] > z) != (sz[i - 1] > z) &&
                x < sx[i] + (z - sz[i]) / (sz[i - 1] - sz[i]) * (sx[i - 1] - sx[i]))
                inside = !inside;
    }
    return inside;
}

static void check_mouth(const landscape *l, const wold_river *river)
{
    const size_t last = river->count - 1;
    const double x = river->x[last], y = river->y[last], z = river->z[last];
    if (river->mouth == WOLD_MOUTH_RIVER) {
        const wold_river *next = l->info->rivers[river->into];
        assert_true(next != river && next->x[0] == x && next->y[0] == y && next->z[0] == z);
    } else if (river->mouth == WOLD_MOUTH_LAKE) {
        const wold_lake *lake = l->info->lakes[river->into];
        assert_true(y == lake->level);
        bool touches = false; /* to within half of the 5 m between the shore's points */
        for (int east = -1; east <= 1; east++)
            for (int south = -1; south <= 1; south++)
                touches |= encloses(lake, x + 2.5 * east, z + 2.5 * south);
        assert_true(touches);
    } else if (river->mouth == WOLD_MOUTH_SEA) {
        assert_true(y == l->desc.water_level);
        assert_between(ground_at(l->info->land, x, z, 0), -INFINITY, y);
    } else {
        assert_near(fmax(fabs(x), fabs(z)), l->desc.extent / 2, 1e-9);
    }
}

static void check_course(const landscape *l, const wold_river *river)
{
    for (size_t i = 0; i < river->count; i++) {
        const double x = river->x[i], y = river->y[i], z = river->z[i];
        assert_between(y - ground_at(l->info->land, x, z, 0), i && i + 1 < river->count ? 0.3 : 0,
                       INFINITY);
        if (i == 0)
            continue;
        assert_between(y, l->desc.water_level, river->y[i - 1]);
        assert_between(river->discharge[i], river->discharge[i - 1], INFINITY);
        assert_between(river->width[i], river->width[i - 1], INFINITY);
        assert_between(hypot(x - river->x[i - 1], z - river->z[i - 1]), 0.1, 6);
    }
}

static void rivers_fall_in_their_beds_to_a_mouth(void **state)
{
    fixture *f = *state;
    int mouths[4] = {0};
    for (int seed = 0; seed < seed_count(15); seed++) {
        landscape l = seeded(f, f->ctx, seed);
        for (size_t r = 0; r < l.info->river_count; r++) {
            check_course(&l, l.info->rivers[r]);
            check_mouth(&l, l.info->rivers[r]);
            mouths[l.info->rivers[r]->mouth]++;
        }
        landscape_free(&l);
    }
    for (int kind = 0; kind < 4; kind++)
        assert_true(mouths[kind] >= 5);
}

static void discharge_adds_up_at_junctions(void **state)
{
    fixture *f = *state;
    int junctions = 0;
    for (int seed = 0; seed < seed_count(15); seed++) {
        landscape l = seeded(f, f->ctx, seed);
        double leaving = 0;
        for (size_t r = 0; r < l.info->river_count; r++) {
            const wold_river *river = l.info->rivers[r];
            double arriving = 0;
            for (size_t b = 0; b < l.info->river_count; b++) {
                const wold_river *branch = l.info->rivers[b];
                if (branch->mouth == WOLD_MOUTH_RIVER && branch->into == r)
                    arriving += branch->discharge[branch->count - 1];
            }
            if (arriving > 0)
                assert_near(river->discharge[0], arriving, 1e-12);
            junctions += arriving > 0;
            if (river->mouth >= WOLD_MOUTH_SEA)
                leaving += river->discharge[river->count - 1];
        }
        /* No more leaves than a metre of rain a year brings. */
        assert_between(leaving, 0, pow(l.desc.extent + 8, 2) / 31557600);
        landscape_free(&l);
    }
    assert_true(junctions >= 10);
}

enum {
    MAX_SIDE = 380
};

typedef struct raster {
    uint32_t side;
    float ground[MAX_SIDE * MAX_SIDE], water[MAX_SIDE * MAX_SIDE];
} raster;

static void rasterise(const landscape *l, double spacing, raster *out)
{
    static wold_block block;
    static double y[WOLD_BLOCK_SIZE];
    out->side = (uint32_t)(l->desc.extent / spacing);
    const double corner = 1.3 - l->desc.extent / 2;
    const wold_grid grid = {corner, corner, spacing, 0, 0, out->side, out->side};
    wold_height_sample_grid(l->info->land, &grid, out->ground);
    for (size_t b = 0; b < wold_block_count(&grid); b++) {
        wold_block_load(&block, &grid, b);
        wold_water_sample(l->water, &block.at, y);
        wold_block_store(&block, &grid, y, out->water);
    }
}

static bool near_a_river(const landscape *l, double x, double z)
{
    for (size_t r = 0; r < l->info->river_count; r++) {
        const wold_river *river = l->info->rivers[r];
        for (size_t i = 0; i < river->count; i++)
            if (fabs(river->x[i] - x) < 20 && fabs(river->z[i] - z) < 20)
                return true;
    }
    return false;
}

static void check_lake(const landscape *l, const wold_lake *lake)
{
    const wold_shore *shore = &lake->shores[0];
    const size_t last = shore->count - 1;
    assert_true(lake->area > 0 && lake->depth > 0 && lake->level > l->desc.water_level);
    assert_true(shore->x[0] == shore->x[last] && shore->z[0] == shore->z[last]);
    for (size_t i = 0; i < last; i++) {
        const double x = shore->x[i], z = shore->z[i];
        if (!near_a_river(l, x, z))
            assert_near(water_at(l, x, z, 0), lake->level, 1e-6);
    }
}

static void lakes_are_level_to_their_shores(void **state)
{
    fixture *f = *state;
    size_t lakes = 0;
    for (int seed = 0; seed < seed_count(15); seed++) {
        landscape l = seeded(f, f->ctx, seed);
        for (size_t i = 0; i < l.info->lake_count; i++)
            check_lake(&l, l.info->lakes[i]);
        lakes += l.info->lake_count;
        landscape_free(&l);
    }
    assert_true(lakes >= 10);
}

static void bytes_do_not_depend_on_threads_vectors_or_batches(void **state)
{
    fixture *f = *state;
    static raster first, second;
    const char *levels[] = {"scalar", "sse2", NULL};
    for (int seed = 0; seed < 3; seed++) {
        wold_context *other = context_with(1 + 3 * seed, levels[seed]);
        landscape a = seeded(f, f->ctx, seed), b = seeded(f, other, seed);
        rasterise(&a, 8, &first);
        rasterise(&b, 8, &second);
        assert_memory_equal(&first, &second, sizeof first);
        for (uint32_t cell = 0; cell < first.side * first.side; cell += 7) {
            const uint32_t column = cell % first.side, row = cell / first.side;
            const double corner = 1.3 - a.desc.extent / 2, x = corner + column * 8.0,
                         z = corner + row * 8.0;
            assert_true((float)ground_at(a.info->land, x, z, 8) == first.ground[cell]);
            assert_true((float)water_at(&a, x, z, 8) == first.water[cell]);
        }
        landscape_free(&a);
        landscape_free(&b);
        wold_context_destroy(other);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(rivers_fall_in_their_beds_to_a_mouth),
        TEST(discharge_adds_up_at_junctions),
        TEST(lakes_are_level_to_their_shores),
        TEST(bytes_do_not_depend_on_threads_vectors_or_batches),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
