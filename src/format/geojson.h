/* Writing GeoJSON positions for a world. */
#ifndef WOLD_FORMAT_GEOJSON_H
#define WOLD_FORMAT_GEOJSON_H

#include <wold/geo.h>

#include "core/buffer.h"

/* A point of a world as [longitude,latitude,y] about origin, or as [east,north,y] in metres if
 * origin is NULL. Either is exact to about a millimetre. */
void wold_geojson_position(wold_buffer *out, const wold_geo *origin, double x, double y, double z);

/* A list of positions: the coordinates of a LineString, or a ring of a Polygon. With y NULL, all
 * lie at `level`. */
void wold_geojson_line(wold_buffer *out, const wold_geo *origin, const double *x, const double *y,
                       const double *z, size_t count, double level);

#endif
