/* The splat map's image. */
#ifndef WOLD_BAKE_CONTROL_MAP_H
#define WOLD_BAKE_CONTROL_MAP_H

#include "bake/scene.h"

#define WOLD_CONTROL_FILE "terrain-control.png"

/* From the scene's field and canopy, with twice the field's samples, to 4096 a side. */
wold_status wold_control_map_write(const wold_scene *scene, wold_output *output, wold_error *err);

#endif
