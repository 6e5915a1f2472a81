/* A forest's trees, kept by the block of the lattice that they came from, and their shade. */
#ifndef WOLD_VEGETATION_TREES_H
#define WOLD_VEGETATION_TREES_H

#include <wold/patch.h>

#include "core/memory.h"

/* Values are held in these steps, which also makes them compress well. */
#define WOLD_TREE_PLAN_STEP 0.0625F
#define WOLD_TREE_RISE_STEP 0.015625F
#define WOLD_TREE_HEIGHT_STEP 0.125F
#define WOLD_TREE_YAW_STEP 0.125F

typedef struct wold_tree {
    float x, y, z;   /* of the trunk's base; y is NaN once the tree is felled */
    uint16_t height; /* in steps */
    uint8_t yaw;     /* in steps */
    uint8_t species;
} wold_tree;

/* The trees of one row of blocks. */
typedef struct wold_tree_row {
    WOLD_VEC(wold_tree) trees;
    size_t *starts; /* of each block, and then the count */
} wold_tree_row;

typedef struct wold_trees {
    wold_grid blocks; /* as in wold_lattice */
    wold_tree_row *rows;
} wold_trees;

void wold_trees_free(wold_context *ctx, wold_trees *trees);

/* The blocks that hold all the trees of an area, from first to last each way. */
typedef struct wold_blocks {
    size_t west, east, north, south;
} wold_blocks;

wold_blocks wold_trees_blocks(const wold_trees *trees, wold_rect area);

/* Finds, row by row, runs of trees that hold all those in an area and some beside it:
 *
 *   wold_tree_run run = {0};
 *   while (wold_trees_next(trees, area, &run)) ... */
typedef struct wold_tree_run {
    wold_tree *trees;
    size_t count;
    size_t next_row;
} wold_tree_run;

bool wold_trees_next(const wold_trees *trees, wold_rect area, wold_tree_run *run);

/* The height of a base on this ground: never above it. */
static inline float wold_tree_seat(double ground)
{
    const double steps = ground / WOLD_TREE_RISE_STEP;
    const int64_t whole = (int64_t)steps;
    return (float)(whole - ((double)whole > steps)) * WOLD_TREE_RISE_STEP;
}

/* Fills the share of the sky that crowns hide, from 0 to 1, for each sample of a grid. It reads the
 * trees within the grid's reach. */
wold_status wold_trees_closure(wold_context *ctx, const wold_trees *trees, const wold_grid *grid,
                               float *closure, wold_error *err);
wold_rect wold_closure_reach(const wold_grid *grid);
/* Fills what the crowns' shade leaves of the sun, from 0 to 1, on the same square grid. */
wold_status wold_closure_light(wold_context *ctx, const wold_patch *closure, float *light,
                               wold_error *err);

#endif
