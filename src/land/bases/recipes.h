/* The eroded presets. Each is an ordinary height source: noise, a few edits that lay out its main
 * valleys from the seed, and erosion. */
#ifndef WOLD_LAND_BASES_RECIPES_H
#define WOLD_LAND_BASES_RECIPES_H

#include "core/buffer.h"

/* Adds the source's JSON for a world of this extent. */
typedef void wold_recipe(wold_buffer *json, int64_t seed, double extent);

wold_recipe wold_alpine_recipe, wold_highlands_recipe, wold_downs_recipe, wold_coast_recipe;

#endif
