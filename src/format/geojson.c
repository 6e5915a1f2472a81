#include "format/geojson.h"

void wold_geojson_position(wold_buffer *out, const wold_geo *origin, double x, double y, double z)
{
    double east = x, north = -z;
    if (origin) {
        const wold_geo place = wold_geo_from_world(*origin, x, z);
        east = place.longitude;
        north = place.latitude;
    }
    const int decimals = origin ? 8 : 3;
    wold_buffer_add_text(out, "[");
    wold_buffer_add_fixed(out, east, decimals);
    wold_buffer_add_text(out, ",");
    wold_buffer_add_fixed(out, north, decimals);
    wold_buffer_add_text(out, ",");
    wold_buffer_add_fixed(out, y, 3);
    wold_buffer_add_text(out, "]");
}

void wold_geojson_line(wold_buffer *out, const wold_geo *origin, const double *x, const double *y,
                       const double *z, size_t count, double level)
{
    wold_buffer_add_text(out, "[");
    for (size_t i = 0; i < count; i++) {
        wold_buffer_add_text(out, i ? "," : "");
        wold_geojson_position(out, origin, x[i], y ? y[i] : level, z[i]);
    }
    wold_buffer_add_text(out, "]");
}
