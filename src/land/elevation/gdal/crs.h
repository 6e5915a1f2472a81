/* Coordinate systems, within the GDAL module. */
#ifndef WOLD_LAND_ELEVATION_GDAL_CRS_H
#define WOLD_LAND_ELEVATION_GDAL_CRS_H

#include <ogr_srs_api.h>
#include <stdio.h>

#include "land/elevation/gdal/module.h"

/* text may be NULL. */
static inline void wold_copy_fact(char *into, size_t size, const char *text)
{
    snprintf(into, size, "%s", text ? text : "");
}

/* An authority's code, a PROJ string or WKT; NULL for anything else. */
OGRSpatialReferenceH wold_crs_parse(const char *text);
/* Fills in the facts that come from a coordinate system, and leaves it without its heights. */
void wold_crs_describe(OGRSpatialReferenceH crs, wold_gdal_facts *facts);

/* As in wold_gdal_module. */
wold_status wold_crs_project(const char *crs, bool from_degrees, size_t count, double *points,
                             wold_error *err);
wold_status wold_crs_geoid_height(wold_geo place, double *metres, wold_error *err);

#endif
