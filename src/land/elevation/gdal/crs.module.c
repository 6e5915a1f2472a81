#include "land/elevation/gdal/crs.h"

#include <cpl_conv.h>
#include <cpl_string.h>
#include <math.h>
#include <proj.h>
#include <string.h>

#include "land/elevation/gdal/confine.h"

/* Through PROJ, since GDAL would also take the text for a file's name or a URL. */
OGRSpatialReferenceH wold_crs_parse(const char *text)
{
    PJ_CONTEXT *context = proj_context_create();
    proj_log_level(context, PJ_LOG_NONE);
    char *as_crs = CPLStrdup(
        text[0] == '+' && !strstr(text, "type=crs") ? CPLSPrintf("%.4000s +type=crs", text) : text);
    PJ *parsed = strpbrk(text, ":[+") ? proj_create(context, as_crs) : NULL;
    const char *wkt =
        parsed && proj_is_crs(parsed) ? proj_as_wkt(context, parsed, PJ_WKT2_2019, NULL) : NULL;
    OGRSpatialReferenceH crs = wkt ? OSRNewSpatialReference(wkt) : NULL;
    proj_destroy(parsed);
    proj_context_destroy(context);
    CPLFree(as_crs);
    return crs;
}

static OGRSpatialReferenceH wgs84(void)
{
    OGRSpatialReferenceH crs = OSRNewSpatialReference(NULL);
    OSRSetWellKnownGeogCS(crs, "WGS84");
    return crs;
}

void wold_crs_describe(OGRSpatialReferenceH crs, wold_gdal_facts *facts)
{
    if (OSRIsVertical(crs)) {
        facts->vertical_unit = OSRGetTargetLinearUnits(crs, "VERT_CS", NULL);
        wold_copy_fact(facts->vertical_datum, sizeof facts->vertical_datum,
                       OSRGetAttrValue(crs, "VERT_DATUM", 0));
        OSRStripVertical(crs);
    } else if (OSRGetAxesCount(crs) == 3) {
        facts->ellipsoidal = true;
        wold_copy_fact(facts->vertical_datum, sizeof facts->vertical_datum, "ellipsoid");
        OSRDemoteTo2D(crs, NULL);
    }
    const bool angular = OSRIsGeographic(crs);
    facts->horizontal_unit = angular ? 0 : OSRGetLinearUnits(crs, NULL);
    if (!angular && !OSRIsProjected(crs))
        return;
    static const char *const format[] = {"FORMAT=WKT2_2019", "MULTILINE=NO", NULL};
    char *wkt = NULL;
    if (OSRExportToWktEx(crs, &wkt, format) == OGRERR_NONE)
        wold_copy_fact(facts->crs, sizeof facts->crs, wkt);
    CPLFree(wkt);
    OGRSpatialReferenceH usual = wgs84();
    facts->is_wgs84 = angular && !OSRIsDerivedGeographic(crs) && OSRIsSameGeogCS(crs, usual);
    OSRRelease(usual);
}

typedef struct projection {
    const char *crs;
    bool from_degrees;
    size_t count;
    double *points;
} projection;

static wold_status run_projection(void *data, wold_error *err)
{
    const projection *job = data;
    OGRSpatialReferenceH systems[2] = {wgs84(), OSRNewSpatialReference(job->crs)};
    OGRCoordinateTransformationH way = NULL;
    if (systems[0] && systems[1]) {
        /* Rasters are laid out east then north, whatever order their authority gives the axes. */
        for (int i = 0; i < 2; i++)
            OSRSetAxisMappingStrategy(systems[i], OAMS_TRADITIONAL_GIS_ORDER);
        way =
            OCTNewCoordinateTransformation(systems[!job->from_degrees], systems[job->from_degrees]);
    }
    for (double *point = job->points; way && point < job->points + 2 * job->count; point += 2)
        if (!OCTTransform(way, 1, &point[0], &point[1], NULL))
            point[0] = point[1] = INFINITY;
    if (way)
        OCTDestroyCoordinateTransformation(way);
    for (int i = 0; i < 2; i++)
        if (systems[i])
            OSRRelease(systems[i]);
    return way ? WOLD_OK
               : wold_fail(err, WOLD_INVALID,
                           "PROJ knows no way from its coordinate system to WGS 84; name another "
                           "with --dem-crs (\"crs\" in a project)");
}

wold_status wold_crs_project(const char *crs, bool from_degrees, size_t count, double *points,
                             wold_error *err)
{
    return wold_run_confined(run_projection, &(projection){crs, from_degrees, count, points}, err);
}

typedef struct geoid_query {
    wold_geo place;
    double *metres;
} geoid_query;

static wold_status run_geoid_query(void *data, wold_error *err)
{
    const geoid_query *job = data;
    PJ_CONTEXT *context = proj_context_create();
    proj_log_level(context, PJ_LOG_NONE);
    proj_context_set_enable_network(context, false);
    /* The grid has had two names. */
    PJ *shift = proj_create(context, "+proj=vgridshift +grids=us_nga_egm96_15.tif +multiplier=1");
    if (!shift)
        shift = proj_create(context, "+proj=vgridshift +grids=egm96_15.gtx +multiplier=1");
    const PJ_COORD place =
        proj_coord(proj_torad(job->place.longitude), proj_torad(job->place.latitude), 0, 0);
    *job->metres = shift ? proj_trans(shift, PJ_FWD, place).xyz.z : NAN;
    proj_destroy(shift);
    proj_context_destroy(context);
    return isfinite(*job->metres)
               ? WOLD_OK
               : wold_fail(err, WOLD_UNAVAILABLE,
                           "the EGM96 geoid's grid is not installed; install proj-data, or state "
                           "sea level's height above the ellipsoid with --geoid-offset M");
}

wold_status wold_crs_geoid_height(wold_geo place, double *metres, wold_error *err)
{
    return wold_run_confined(run_geoid_query, &(geoid_query){place, metres}, err);
}
