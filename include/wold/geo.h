/* Between latitude and longitude on WGS 84 and a world's metres. */
#ifndef WOLD_GEO_H
#define WOLD_GEO_H

#include "base.h"

/* Where a world's origin stands, in degrees. */
typedef struct wold_geo {
    double latitude, longitude;
} wold_geo;

/* Degrees map linearly to metres, at the ellipsoid's scale at the origin. That holds over tens of
 * kilometres, and across the 180th meridian, but it is no projection for a continent. */
WOLD_API void wold_geo_to_world(wold_geo origin, wold_geo place, double *x, double *z);
WOLD_API wold_geo wold_geo_from_world(wold_geo origin, double x, double z);

/* The column-major matrix from east, north and up at the origin, height metres above the
 * ellipsoid, to Earth-centred coordinates. */
WOLD_API void wold_geo_frame(wold_geo origin, double height, double matrix[16]);

#endif
