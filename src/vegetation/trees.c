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

size_t wold_trees_count(const wold_trees *trees)
{
    size_t count = 0;
    for (uint32_t row = 0; row < trees->blocks.rows; row++)
        for (size_t i = 0; i < trees->rows[row].trees.count; i++)
            count += !isnan(trees->rows[row].trees.items[i].y);
    return count;
}

static int64_t block_at(double metres, double side, int64_t first, uint32_t count)
{
    return wold_floor(wold_clamp(metres / side - (double)first, 0, count - 1));
}

bool wold_trees_next(const wold_trees *trees, wold_rect area, wold_tree_run *run)
{
    const wold_grid *blocks = &trees->blocks;
    /* Rounding may have moved a tree out of its block. */
    area = wold_rect_grown(area, WOLD_TREE_PLAN_STEP);
    const int64_t north = block_at(area.min_z, blocks->spacing, blocks->first_row, blocks->rows);
    const int64_t row = run->next_row > north ? run->next_row : north;
    if (row > block_at(area.max_z, blocks->spacing, blocks->first_row, blocks->rows))
        return false;
    const size_t *starts = trees->rows[row].starts;
    const size_t first =
        starts[block_at(area.min_x, blocks->spacing, blocks->first_column, blocks->columns)];
    const size_t end =
        starts[block_at(area.max_x, blocks->spacing, blocks->first_column, blocks->columns) + 1];
    *run = (wold_tree_run){end > first ? trees->rows[row].trees.items + first : NULL, end - first,
                           row + 1};
    return true;
}
