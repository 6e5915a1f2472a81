/* A bake, caught in memory instead of being written. */
#ifndef WOLD_EXPORT_GATHER_H
#define WOLD_EXPORT_GATHER_H

#include "bake/world_bake.h"
#include "export/formats.h"

typedef struct wold_caught_file {
    const char *name;
    const void *bytes;
    size_t size;
} wold_caught_file;

typedef struct wold_caught_tile {
    wold_cell cell;
    double origin[3];
    wold_model *model; /* with its instances written out, but for the trees */
} wold_caught_tile;

/* A kind of tree. */
typedef struct wold_caught_kind {
    const char *name;
    wold_model *model;
} wold_caught_kind;

typedef struct wold_caught_tree {
    double rank;      /* the lowest are kept */
    const char *kind; /* a wold_caught_kind's own name pointer */
    wold_instance instance;
} wold_caught_tree;

/* Start from {world, with_tiles, max_trees}, and free it even on failure. Afterwards the order of
 * tiles, kinds and trees does not depend on the threads. */
typedef struct wold_catch {
    const wold_world *world;
    bool with_tiles; /* the leaves are kept; else only the images are */
    size_t max_trees;
    wold_lock *lock;
    wold_arena arena;
    WOLD_VEC(wold_caught_file) images;
    WOLD_VEC(wold_caught_tile) tiles;
    WOLD_VEC(wold_caught_kind) kinds;
    WOLD_VEC(wold_caught_tree) trees;
    double worst_rank; /* that can still be kept */
    size_t trees_seen, triangles;
} wold_catch;

enum {
    WOLD_MAX_EXPORTED_TRIANGLES = 40000000
};

wold_status wold_too_many_triangles(wold_error *err);
wold_status wold_catch_bake(wold_catch *caught, const wold_bake_desc *desc, wold_error *err);
/* NULL if the bake wrote none of that name. */
const wold_caught_file *wold_catch_image(const wold_catch *caught, const char *name);
void wold_catch_free(wold_catch *caught);

#endif
