/* The running surface, as something to stand on. */
#ifndef WOLD_ROAD_BUILD_PAVING_H
#define WOLD_ROAD_BUILD_PAVING_H

#include "road/build/works.h"

/* The height of the highest road or verge in the open air at a place, or -INFINITY. */
double wold_paving_at(const wold_roadworks *works, double x, double z);

#endif
