#include "land/source.h"

wold_status wold_dem_base_create(const wold_land_setup *setup, const json_t *object,
                                 wold_land_base *out, wold_error *err)
{
    (void)setup, (void)object, (void)out;
    return wold_fail(err, WOLD_UNAVAILABLE, "elevation files are not implemented");
}
