#include <wold/geo.h>

#include "core/maths.h"

#define EQUATORIAL_RADIUS 6378137.0
#define ECCENTRICITY_SQUARED 0.00669437999014132

/* The radius of curvature across the meridian. */
static double prime_vertical_radius(double sin_latitude)
{
    return EQUATORIAL_RADIUS / sqrt(1 - ECCENTRICITY_SQUARED * sin_latitude * sin_latitude);
}

static void metres_per_degree(wold_geo origin, double *east, double *north)
{
    const double sine = wold_sin(origin.latitude * WOLD_DEGREE);
    const double radius = prime_vertical_radius(sine);
    *east = radius * wold_cos(origin.latitude * WOLD_DEGREE) * WOLD_DEGREE;
    *north = radius * (1 - ECCENTRICITY_SQUARED) / (1 - ECCENTRICITY_SQUARED * sine * sine) *
             WOLD_DEGREE;
}

static double wrapped(double degrees)
{
    return fabs(degrees) <= 180 ? degrees : degrees - 360 * floor((degrees + 180) / 360);
}

void wold_geo_to_world(wold_geo origin, wold_geo place, double *x, double *z)
{
    double east, north;
    metres_per_degree(origin, &east, &north);
    *x = wrapped(place.longitude - origin.longitude) * east;
    *z = (origin.latitude - place.latitude) * north;
}

wold_geo wold_geo_from_world(wold_geo origin, double x, double z)
{
    double east, north;
    metres_per_degree(origin, &east, &north);
    return (wold_geo){origin.latitude - z / north, wrapped(origin.longitude + x / east)};
}

void wold_geo_frame(wold_geo origin, double height, double matrix[16])
{
    const double sin_lat = wold_sin(origin.latitude * WOLD_DEGREE);
    const double cos_lat = wold_cos(origin.latitude * WOLD_DEGREE);
    const double sin_lon = wold_sin(origin.longitude * WOLD_DEGREE);
    const double cos_lon = wold_cos(origin.longitude * WOLD_DEGREE);
    const double radius = prime_vertical_radius(sin_lat);
    const double from_axis = (radius + height) * cos_lat;
    const double columns[4][4] = {
        {-sin_lon, cos_lon, 0, 0},
        {-sin_lat * cos_lon, -sin_lat * sin_lon, cos_lat, 0},
        {cos_lat * cos_lon, cos_lat * sin_lon, sin_lat, 0},
        {from_axis * cos_lon, from_axis * sin_lon,
         (radius * (1 - ECCENTRICITY_SQUARED) + height) * sin_lat, 1},
    };
    for (int i = 0; i < 16; i++)
        matrix[i] = columns[i / 4][i % 4];
}
