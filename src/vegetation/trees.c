#include "vegetation/trees.h"

#include "core/maths.h"

void wold_trees_free(wold_context *ctx, wold_trees *trees)
{
    for (uint32_t row = 0; trees->rows && row < trees->blocks.rows; row++) {
        wold_free(ctx, trees->rows[row].trees.items);
        wold_free(ctx, trees->rows[row].starts);
    }
    wold_free(ctx, trees->rows);
    trees->rows = NULL;
}

static size_t block_at(double metres, double side, int64_t first, uint32_t count)
{
    return (size_t)wold_floor(wold_clamp(metres / side - (double)first, 0, count - 1));
}

wold_blocks wold_trees_blocks(const wold_trees *trees, wold_rect area)
{
    const wold_grid *blocks = &trees->blocks;
    /* Rounding may have moved a tree out of its block. */
    area = wold_rect_grown(area, WOLD_TREE_PLAN_STEP);
    return (wold_blocks){
        block_at(area.min_x, blocks->spacing, blocks->first_column, blocks->columns),
        block_at(area.max_x, blocks->spacing, blocks->first_column, blocks->columns),
        block_at(area.min_z, blocks->spacing, blocks->first_row, blocks->rows),
        block_at(area.max_z, blocks->spacing, blocks->first_row, blocks->rows)};
}

bool wold_trees_next(const wold_trees *trees, wold_rect area, wold_tree_run *run)
{
    const wold_blocks span = wold_trees_blocks(trees, area);
    const size_t row = run->next_row > span.north ? run->next_row : span.north;
    if (row > span.south)
        return false;
    const size_t first = trees->rows[row].starts[span.west],
                 end = trees->rows[row].starts[span.east + 1];
    *run = (wold_tree_run){end > first ? trees->rows[row].trees.items + first : NULL, end - first,
                           row + 1};
    return true;
}
