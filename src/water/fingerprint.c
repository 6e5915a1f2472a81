/* Fingerprints of the water in any area, from a table of running sums over the index's squares. */
#include "core/fingerprint.h"

#include "core/error.h"
#include "core/random.h"
#include "water/solver.h"
#include "water/surface.h"

/* The table has a row and a column of zeros before the squares. */
static uint64_t *entry_for(uint64_t *table, const wold_stretch_index *index, int64_t square)
{
    return &table[(square / index->side + 1) * (index->side + 1) + square % index->side + 1];
}

/* In their order, which decides how their weighted sum is rounded. */
static void add_stretches(const wold_water *water, const uint64_t *prints, uint64_t *table)
{
    const wold_stretch_index *index = &water->index;
    for (uint32_t square = 0; square < index->side * index->side; square++) {
        uint64_t print = 0;
        for (uint32_t i = index->starts[square]; i < index->starts[square + 1]; i++)
            print = wold_mix(print + square + prints[index->entries[i].stretch]);
        *entry_for(table, index, square) += print;
    }
}

/* A piece of a ribbon depends on where its river starts, however far away. */
static void add_river(const wold_water *water, const wold_river *river, uint64_t *table)
{
    const double *arrays[] = {river->x, river->y, river->z, river->width};
    uint64_t print = WOLD_PRINT_START;
    for (size_t k = 0; k < WOLD_COUNT(arrays); k++)
        print = wold_print_bytes(print, arrays[k], river->count * sizeof(double));
    for (size_t i = 0; i < river->count; i++)
        *entry_for(table, &water->index,
                   wold_stretch_square(&water->index, river->x[i], river->z[i])) +=
            wold_mix(print + i);
}

static void add_lakes(const wold_water *water, uint64_t *table)
{
    const wold_grid *grid = &water->grid;
    for (uint32_t cell = 0; cell < grid->columns * grid->rows; cell++) {
        if (water->lake_distance[cell] > 0)
            continue;
        const uint32_t lake = water->nearest_lake[cell];
        const int64_t square =
            wold_stretch_square(&water->index, wold_grid_x(grid, cell % grid->columns),
                                wold_grid_z(grid, cell / grid->columns));
        *entry_for(table, &water->index, square) += wold_print_number(
            2 * (uint64_t)cell + water->surveyed[lake] + 1, water->info.lakes[lake]->level);
    }
}

wold_status wold_tabulate_prints(wold_water *water, wold_error *err)
{
    const size_t side = water->index.side + 1;
    uint64_t *table = WOLD_ARENA_NEW(&water->arena, uint64_t, side * side);
    uint64_t *prints = table ? wold_alloc(water->ctx, water->stretch_count, sizeof *prints) : NULL;
    if (!prints)
        return wold_no_memory(err);
    for (size_t i = 0; i < water->stretch_count; i++)
        prints[i] = wold_print_bytes(WOLD_PRINT_START, &water->stretches[i], sizeof(wold_stretch));
    add_stretches(water, prints, table);
    wold_free(water->ctx, prints);
    for (size_t i = 0; i < water->info.river_count; i++)
        add_river(water, water->info.rivers[i], table);
    if (water->lake_distance)
        add_lakes(water, table);
    for (size_t j = 1; j < side; j++)
        for (size_t at = j * side + 1; at < (j + 1) * side; at++)
            table[at] += table[at - 1] + table[at - side] - table[at - side - 1];
    water->print_sums = table;
    return WOLD_OK;
}

uint64_t wold_water_fingerprint(const wold_water *water, wold_rect area, double spacing)
{
    /* Lakes' banks widen with the spacing, and a tile looks for lakes in the circle round it. */
    const double width = wold_min(area.max_x - area.min_x, area.max_z - area.min_z);
    const double reach =
        wold_max(wold_bank_width(spacing) + WOLD_BANK_BACK, 0.3 * width) + 4 * water->grid.spacing;
    uint64_t sum = 0;
    uint32_t first[2], last[2];
    if (water->print_sums &&
        wold_stretch_squares(&water->index, wold_rect_grown(area, reach), first, last)) {
        const size_t side = water->index.side + 1;
        const uint64_t *north = water->print_sums + first[1] * side;
        const uint64_t *south = water->print_sums + (last[1] + 1) * side;
        sum = south[last[0] + 1] - south[first[0]] - north[last[0] + 1] + north[first[0]];
    }
    const double settings[] = {water->extent, water->level, water->with_sea_bed != NULL};
    return wold_print_bytes(wold_print_bytes(WOLD_PRINT_START, settings, sizeof settings), &sum,
                            sizeof sum);
}
