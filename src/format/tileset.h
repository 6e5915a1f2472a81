/* Writing a 3D Tiles 1.1 tileset from a tree of tiles. */
#ifndef WOLD_FORMAT_TILESET_H
#define WOLD_FORMAT_TILESET_H

#include <wold/context.h>

/* A tile's children lie side by side in the same array, after it. The root is first. */
typedef struct wold_tileset_tile {
    char name[48]; /* of its files, without an ending */
    wold_box box;  /* Y up; a tile with an empty one is left out */
    double error;
    bool has_content; /* in NAME.glb */
    uint32_t first_child, child_count;
} wold_tileset_tile;

typedef struct wold_tileset {
    const wold_tileset_tile *tiles;
    const char *copyright;   /* or NULL */
    const char *extras;      /* a JSON object */
    const double *transform; /* the root's, column-major; or NULL */
    wold_status (*write)(void *user, const char *name, const void *bytes, size_t size,
                         wold_error *err);
    void *user;
} wold_tileset;

/* Writes tileset.json, and for a large tree the external tilesets that it refers to. */
wold_status wold_tileset_write(wold_context *ctx, const wold_tileset *tileset, wold_error *err);

#endif
