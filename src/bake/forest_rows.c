/* A forest is planted row by row, and only where a bake has to look at it. For the rest, a summary
 * of each row and the canopy are kept from the earlier bake. */
#include <string.h>

#include "bake/bands.h"
#include "bake/forest.h"
#include "core/error.h"
#include "core/jobs.h"
#include "format/huffman.h"

#define SUMMARY_FILE WOLD_PRIVATE_FOLDER "/forest"
#define CLOSURE_FILE WOLD_PRIVATE_FOLDER "/canopy"
#define CANOPY_SPACING 4.0 /* metres, in worlds small enough */
#define CANOPY_MAX_CELLS 2048
/* Metres. A changed band has all the trees under it planted, so it is no deeper in a large world.
 */
#define CANOPY_BAND 192.0

wold_status wold_forest_plant_row(wold_forest *forest, size_t row, wold_error *err)
{
    wold_forest_row *state = &forest->rows[row];
    wold_lock_take(state->lock);
    const wold_status status =
        state->planted ? WOLD_OK : wold_plant_row(&forest->planting, row, err);
    state->planted = status == WOLD_OK;
    wold_lock_release(state->lock);
    return status;
}

typedef struct some_rows {
    wold_forest *forest;
    size_t first;
} some_rows;

static wold_status plant_task(void *work, size_t index, wold_error *err)
{
    const some_rows *rows = work;
    return wold_forest_plant_row(rows->forest, rows->first + index, err);
}

wold_status wold_forest_plant(wold_forest *forest, wold_rect area, wold_error *err)
{
    const wold_blocks span = wold_trees_blocks(&forest->trees, area);
    some_rows rows = {forest, span.north};
    while (rows.first <= span.south && forest->rows[rows.first].planted)
        rows.first++;
    return wold_parallel_for(forest->scene->ctx, span.south + 1 - rows.first, plant_task, &rows,
                             err);
}

static double overlap(double low, double high, double start, double side)
{
    return wold_max(0, wold_min(high, start + side) - wold_max(low, start)) / side;
}

double wold_forest_estimate(const wold_forest *forest, wold_rect area)
{
    const wold_grid *blocks = &forest->trees.blocks;
    const wold_blocks span = wold_trees_blocks(&forest->trees, area);
    area = wold_rect_grown(area, 2 * WOLD_TREE_PLAN_STEP);
    double count = 0;
    for (size_t row = span.north; row <= span.south; row++) {
        const double share =
            overlap(area.min_z, area.max_z, wold_grid_z(blocks, (int64_t)row), blocks->spacing);
        for (size_t column = span.west; column <= span.east; column++)
            count += forest->rows[row].counts[column] * share *
                     overlap(area.min_x, area.max_x, wold_grid_x(blocks, (int64_t)column),
                             blocks->spacing);
    }
    return count;
}

typedef struct summarising {
    wold_forest *forest;
    const wold_output *output;
    wold_piece *pieces;
    wold_grid canopy;
    uint32_t band_rows;
} summarising;

/* A summary is each block's count of trees, then of sparse trees, and then the sparse trees. */
static void write_summary(const wold_forest *forest, const wold_tree_row *row, wold_buffer *out)
{
    const size_t columns = forest->trees.blocks.columns;
    if (!wold_buffer_extend(out, 2 * columns * sizeof(uint32_t)))
        return;
    for (size_t column = 0; column < columns; column++) {
        const size_t before = out->size;
        for (size_t i = row->starts[column];
             forest->scene->forest_in_tiles && i < row->starts[column + 1]; i++)
            if (wold_tree_stands_for_others(&row->trees.items[i], WOLD_SPARSE_SIZE))
                wold_buffer_add(out, &row->trees.items[i], sizeof(wold_tree));
        uint32_t *counts = (uint32_t *)out->bytes;
        counts[column] = (uint32_t)(row->starts[column + 1] - row->starts[column]);
        counts[columns + column] = (uint32_t)((out->size - before) / sizeof(wold_tree));
    }
}

/* A world may come from a stranger, and its cache with it. */
static bool is_sound_summary(const wold_forest *forest, const wold_buffer *summary)
{
    const size_t columns = forest->trees.blocks.columns, head = 2 * columns * sizeof(uint32_t);
    if (summary->size < head)
        return false;
    size_t count = 0;
    for (size_t column = 0; column < columns; column++)
        count += ((const uint32_t *)summary->bytes)[columns + column];
    bool sound = summary->size - head == count * sizeof(wold_tree);
    const wold_tree *trees = (const wold_tree *)(summary->bytes + head);
    for (size_t i = 0; sound && i < count; i++)
        sound = trees[i].species < forest->species_count &&
                fabsf(trees[i].x) + fabsf(trees[i].y) + fabsf(trees[i].z) < 1e8F;
    return sound;
}

static wold_status read_summary(wold_forest *forest, size_t row, const wold_buffer *summary,
                                wold_error *err)
{
    wold_context *ctx = forest->scene->ctx;
    const size_t columns = forest->trees.blocks.columns, head = 2 * columns * sizeof(uint32_t);
    const uint32_t *counts = (const uint32_t *)summary->bytes;
    wold_tree_row *sparse = &forest->sparse.rows[row];
    forest->rows[row].counts = wold_copy(ctx, counts, head / 2);
    sparse->starts = WOLD_NEW(ctx, size_t, columns + 1);
    sparse->trees.items = wold_copy(ctx, summary->bytes + head, summary->size - head);
    if (!forest->rows[row].counts || !sparse->starts || !sparse->trees.items)
        return wold_no_memory(err);
    for (size_t column = 0; column < columns; column++)
        sparse->starts[column + 1] = sparse->starts[column] + counts[columns + column];
    return WOLD_OK;
}

static wold_status summarise_row(void *work, size_t row, wold_error *err)
{
    const summarising *s = work;
    wold_forest *forest = s->forest;
    const wold_grid *blocks = &forest->trees.blocks;
    const wold_rect area = {wold_grid_x(blocks, 0), wold_grid_z(blocks, (int64_t)row),
                            wold_grid_x(blocks, blocks->columns),
                            wold_grid_z(blocks, (int64_t)row + 1)};
    wold_piece *piece = &s->pieces[row];
    piece->print = forest->rows[row].print = wold_scene_print(forest->scene, area, 0);
    WOLD_TRY(wold_lock_create(forest->scene->ctx, &forest->rows[row].lock, err));
    if (!wold_recall_piece(s->output, SUMMARY_FILE, piece) ||
        !is_sound_summary(forest, &piece->bytes)) {
        WOLD_TRY(wold_forest_plant_row(forest, row, err));
        wold_buffer_truncate(&piece->bytes, 0);
        write_summary(forest, &forest->trees.rows[row], &piece->bytes);
        WOLD_TRY(wold_buffer_status(&piece->bytes, err));
    }
    return read_summary(forest, row, &piece->bytes, err);
}

/* Closure is held in 256 steps, so that a band is the same whether it was kept or made. */
static wold_status find_closure(const summarising *s, const wold_grid *band, wold_piece *piece,
                                uint8_t *steps, float *closure, wold_error *err)
{
    wold_context *ctx = s->forest->scene->ctx;
    const size_t count = (size_t)band->columns * band->rows;
    piece->print = wold_scene_print(s->forest->scene, wold_grid_rect(band), 0);
    if (!wold_recall_piece(s->output, CLOSURE_FILE, piece) ||
        !wold_huffman_unpack(ctx, piece->bytes.bytes, piece->bytes.size, steps, count)) {
        WOLD_TRY(wold_forest_plant(s->forest, wold_closure_reach(band), err));
        WOLD_TRY(wold_trees_closure(ctx, &s->forest->trees, band, closure, err));
        for (size_t i = 0; i < count; i++)
            steps[i] = (uint8_t)(int32_t)(255 * closure[i] + 0.5F);
        wold_buffer_truncate(&piece->bytes, 0);
        wold_huffman_add(&piece->bytes, steps, count);
    }
    for (size_t i = 0; i < count; i++)
        closure[i] = (float)steps[i] * (1 / 255.0F);
    return wold_buffer_status(&piece->bytes, err);
}

static wold_status close_band(void *work, size_t index, wold_error *err)
{
    const summarising *s = work;
    const wold_grid band = wold_band_of_rows(&s->canopy, index, s->band_rows);
    uint8_t *steps = wold_alloc(s->forest->scene->ctx, band.columns, band.rows);
    float *closure = s->forest->closure + band.first_row * band.columns;
    const wold_status status = steps
                                   ? find_closure(s, &band, &s->pieces[index], steps, closure, err)
                                   : wold_no_memory(err);
    wold_free(s->forest->scene->ctx, steps);
    return status;
}

/* Makes a piece with each task, and stores them. */
static wold_status make_pieces(summarising s, size_t count, wold_task *task, const char *file,
                               wold_output *output, wold_error *err)
{
    wold_context *ctx = s.forest->scene->ctx;
    s.pieces = wold_pieces_new(ctx, count);
    wold_status status =
        s.pieces ? wold_parallel_for(ctx, count, task, &s, err) : wold_no_memory(err);
    if (status == WOLD_OK)
        status = wold_store_pieces(output, file, s.pieces, count, err);
    wold_pieces_free(ctx, s.pieces, count);
    return status;
}

wold_status wold_forest_survey_rows(wold_forest *forest, wold_output *output, wold_error *err)
{
    wold_scene *scene = forest->scene;
    for (size_t i = 0; i < forest->species_count; i++)
        forest->crown_widths[i] = forest->species[i].art.width;
    WOLD_TRY(wold_planting_start(scene->world, &scene->field, forest->crown_widths, &forest->trees,
                                 &forest->planting, err));
    const size_t rows = forest->trees.blocks.rows;
    const double extent = scene->world->info.extent;
    const uint32_t side =
        1 + (uint32_t)wold_clamp(round(extent / CANOPY_SPACING), 1, CANOPY_MAX_CELLS);
    forest->rows = WOLD_NEW(scene->ctx, wold_forest_row, rows);
    forest->sparse = (wold_trees){forest->trees.blocks, WOLD_NEW(scene->ctx, wold_tree_row, rows)};
    forest->closure = wold_alloc(scene->ctx, (size_t)side * side, sizeof(float));
    forest->light = wold_alloc(scene->ctx, (size_t)side * side, sizeof(float));
    if (!forest->rows || !forest->sparse.rows || !forest->closure || !forest->light)
        return wold_no_memory(err);

    summarising s = {forest, output, NULL, wold_world_grid(extent, side)};
    s.band_rows = (uint32_t)wold_clamp(round(CANOPY_BAND / s.canopy.spacing), 8, WOLD_BAND_ROWS);
    WOLD_TRY(make_pieces(s, rows, summarise_row, SUMMARY_FILE, output, err));
    WOLD_TRY(make_pieces(s, (side + s.band_rows - 1) / s.band_rows, close_band, CLOSURE_FILE,
                         output, err));
    scene->closure = (wold_patch){s.canopy, forest->closure};
    scene->light = (wold_patch){s.canopy, forest->light};
    return wold_closure_light(scene->ctx, &scene->closure, forest->light, err);
}

void wold_forest_free_rows(wold_forest *forest)
{
    wold_context *ctx = forest->scene->ctx;
    for (size_t row = 0; forest->rows && row < forest->trees.blocks.rows; row++) {
        wold_lock_destroy(ctx, forest->rows[row].lock);
        wold_free(ctx, forest->rows[row].counts);
    }
    wold_free(ctx, forest->rows);
    wold_trees_free(ctx, &forest->trees);
    wold_trees_free(ctx, &forest->sparse);
    wold_free(ctx, forest->closure);
    wold_free(ctx, forest->light);
}
