/* Where a route from a file lies in a world. */
#ifndef WOLD_ROUTE_PLACE_H
#define WOLD_ROUTE_PLACE_H

#include "route.h"

/* The middle of the box round a geographic route, which may span the 180th meridian. */
WOLD_API wold_geo wold_route_middle(const wold_route *route);

/* Writes an x, z pair for each point. A geographic route is measured from origin, or from its own
 * middle with NULL. A route in metres stays where it is, unless it lies more than 50 km from the
 * origin, as one in a national grid does: then its middle is moved there. */
WOLD_API void wold_route_place(const wold_route *route, const wold_geo *origin, double *points);

#endif
