/* What a baked world says about its roads, in tileset.json's extras and in world.json. */
#ifndef WOLD_BAKE_ROAD_EXTRAS_H
#define WOLD_BAKE_ROAD_EXTRAS_H

#include "bake/scene.h"

wold_status wold_describe_roads(const wold_scene *scene, wold_output *output, wold_error *err);

#endif
