/* The figures that the plan, the profile and the choice of structures must agree on, in metres. */
#ifndef WOLD_ROAD_DESIGN_RULES_H
#define WOLD_ROAD_DESIGN_RULES_H

#include "core/maths.h"

#define WOLD_BRIDGE_HEIGHT 14.0 /* fill never stands higher */
#define WOLD_TUNNEL_DEPTH 18.0  /* a cutting is deeper only where a bore would be too short */
#define WOLD_TUNNEL_COVER 9.0   /* over the road: a 7.5 m crown and its soil */
#define WOLD_CAUSEWAY_DEPTH 8.0 /* of water */
#define WOLD_SHORTEST_CAUSEWAY 40.0
#define WOLD_UNDER_WATER_COVER 14.0 /* of a bore under a river or a lake */
#define WOLD_DECK_DEPTH 1.8
#define WOLD_HEADROOM 5.0

#define WOLD_FORMATION_WIDTH 12.0
#define WOLD_BATTER 0.6
/* What a metre more of height adds to a structure's cost. */
#define WOLD_PIER_COST 2.5
#define WOLD_OVERBURDEN_COST 0.5

/* For each metre of height between an open road's end and the land, so that it stops neither in
 * mid-air nor inside a hill. It is worth about a kilometre of shallow earthworks. */
#define WOLD_END_COST 20000.0

/* The cost of a metre of road at a height over the land, in cubic metres of earthwork. A structure
 * costs what the earthwork does at the height where it takes over. */
static inline double wold_road_cost(double height)
{
    const double size = fabs(height);
    const double earth = wold_min(size, height > 0 ? WOLD_BRIDGE_HEIGHT : WOLD_TUNNEL_DEPTH);
    return earth * (WOLD_FORMATION_WIDTH + earth * (1 / WOLD_BATTER)) +
           (size - earth) * (height > 0 ? WOLD_PIER_COST : WOLD_OVERBURDEN_COST);
}

#endif
