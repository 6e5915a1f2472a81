/* One entry of a project's `roads`, read and checked. */
#ifndef WOLD_WORLD_ROAD_KEYS_H
#define WOLD_WORLD_ROAD_KEYS_H

#include <wold/road.h>

#include "format/json.h"

/* It points into itself, the JSON and the arena. */
typedef struct wold_road_keys {
    wold_road_desc desc; /* without the world's part, or a file's points */
    wold_road_section section;
    double start_at[2];
    bool has_section;
    const char *file, *line; /* or NULL */
} wold_road_keys;

/* seed is the world's. Error keys start inside the entry. */
wold_status wold_road_keys_read(const json_t *entry, int64_t seed, wold_arena *arena,
                                wold_road_keys *road, wold_error *err);

#endif
