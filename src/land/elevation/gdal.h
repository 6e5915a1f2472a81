/* PROJ, through the GDAL module, which these load on first use. See gdal/module.h. */
#ifndef WOLD_LAND_ELEVATION_GDAL_H
#define WOLD_LAND_ELEVATION_GDAL_H

#include <wold/geo.h>

wold_status wold_gdal_project(const char *crs, bool from_degrees, size_t count, double *points,
                              wold_error *err);
wold_status wold_gdal_geoid_height(wold_geo place, double *metres, wold_error *err);

#endif
