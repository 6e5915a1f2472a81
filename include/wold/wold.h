/* All of Wold. base.h gives the conventions that every header follows. */
#ifndef WOLD_WOLD_H
#define WOLD_WOLD_H

#include "bake.h"
#include "base.h"
#include "check.h"
#include "context.h"
#include "contours.h"
#include "drainage.h"
#include "elevation.h"
#include "erosion.h"
#include "export.h"
#include "geo.h"
#include "height.h"
#include "layer.h"
#include "layers.h"
#include "map.h"
#include "model.h"
#include "noise.h"
#include "patch.h"
#include "project.h"
#include "road.h"
#include "road_draft.h"
#include "road_plan.h"
#include "roadworks.h"
#include "route.h"
#include "route_place.h"
#include "scatter.h"
#include "water.h"
#include "world.h"

#endif
