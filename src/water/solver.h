/* The steps that solve rivers and lakes, in the order that water.c runs them. */
#ifndef WOLD_WATER_SOLVER_H
#define WOLD_WATER_SOLVER_H

#include <wold/patch.h>

#include "water/water.h"

#define WOLD_NO_NODE UINT32_MAX

/* A point of the river network. */
typedef struct wold_river_node {
    double x, y, z;
    double discharge; /* that arrives here */
    double inflow;    /* that joins it on the way to the next */
    double half_width, valley, along;
    uint32_t next; /* downstream, and earlier in the list; or WOLD_NO_NODE */
    uint32_t cell; /* of the grid, that the course was traced through */
    uint32_t donors;
    uint32_t lake; /* that holds the river at its level here, from 1; or 0 */
    bool drowned;  /* within that lake's shore */
    bool needs_bed;
} wold_river_node;

typedef struct wold_solver {
    wold_water *water;
    wold_water_desc desc; /* with its defaults settled */
    wold_arena scratch;
    wold_grid grid;
    uint32_t cells;
    wold_drainage *drainage;
    const wold_drainage_info *flow;

    /* One for each cell. */
    float *heights;
    float *routing;    /* the heights that were drained */
    double *discharge; /* 0 where there is no river */
    float *backwater;  /* the highest still water downstream: no river here can be lower */
    uint32_t *lake_of; /* from 1, or 0 */
    uint32_t *node_of; /* where a course was traced through the cell, or WOLD_NO_NODE */
    bool *has_spring;

    WOLD_VEC(wold_river_node) nodes;
} wold_solver;

/* sea.c. Where elevation data has a sea that is level with the water, gives it a bed. Sets
 * `terrain`. */
wold_status wold_sink_sea(wold_water *water, const wold_height *source, wold_error *err);
/* Ground at y, lowered a little if it is nearly level with water. */
double wold_sunk(double y, double level);

/* runoff.c. Samples the terrain on the water's grid, into the arena. */
wold_status wold_water_heights(const wold_water *water, wold_arena *arena, float **heights,
                               wold_error *err);
/* Drains the heights, and finds the cells that have rivers. */
wold_status wold_find_runoff(wold_solver *s, wold_error *err);
/* The rain and the springs of each cell, in m3/s. */
void wold_add_sources(const wold_solver *s, double *discharge);
/* The cell nearest to a place. */
uint32_t wold_cell_at(const wold_grid *grid, double x, double z);
/* Of a river's surface, in metres. */
double wold_river_width(double discharge);

/* surveyed.c. Finds the real lakes in elevation data that cover at least so many cells. Marks their
 * cells as `surveyed`, and sets their `backwater`. Uses `members` and `lake_of` as scratch. */
void wold_find_surveyed_lakes(wold_solver *s, double least_cells, uint32_t *members,
                              bool *surveyed);

/* lakes.c. Sets `backwater`, `lake_of`, and the water's lakes. */
wold_status wold_find_lakes(wold_solver *s, wold_error *err);

/* courses.c. Sets the nodes' places and links, and `node_of`. */
wold_status wold_trace_courses(wold_solver *s, wold_error *err);

/* profile.c. Sets the rest of each node. */
wold_status wold_settle_profiles(wold_solver *s, wold_error *err);

/* rivers.c. Sets the water's rivers and stretches. */
wold_status wold_list_rivers(wold_solver *s, wold_error *err);

/* beds.c. Indexes the stretches, and sets `with_beds`. */
wold_status wold_cut_beds(wold_water *water, wold_error *err);

/* fingerprint.c. Sets `print_sums`. */
wold_status wold_tabulate_prints(wold_water *water, wold_error *err);

#endif
