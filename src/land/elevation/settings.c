#include "land/elevation/settings.h"

#include <math.h>
#include <stddef.h>

#include "core/error.h"

typedef struct keys {
    wold_dem_settings settings;
    const char *kind, *unit, *encoding;
} keys;

#define AT(member) offsetof(keys, settings.member)

static const wold_field fields[] = {
    {"kind", WOLD_FIELD_TEXT, offsetof(keys, kind)},
    {"path", WOLD_FIELD_TEXT, AT(path)},
    {"paths", WOLD_FIELD_LIST, AT(paths), 0, WOLD_MAX_ELEVATION_FILES},
    {"centre", WOLD_FIELD_PAIR, AT(centre), -360, 360, "write [latitude, longitude] in degrees"},
    {"datum", WOLD_FIELD_NUMBER, AT(datum), -1e5, 1e5},
    {"relief", WOLD_FIELD_NUMBER, AT(relief), 1e-3, 1e3, "1 keeps the real slopes"},
    {"geoidOffset", WOLD_FIELD_NUMBER, AT(geoid_offset), -1e3, 1e3},
    {"detail", WOLD_FIELD_NUMBER, AT(detail), 0, 4, "1 is a natural amount"},
    {"seed", WOLD_FIELD_INTEGER, AT(seed), -0x1p53, 0x1p53},
    {"credit", WOLD_FIELD_TEXT, AT(credit)},
    {"size", WOLD_FIELD_NUMBER, AT(size), 1, WOLD_MAX_COORDINATE, "give the width in metres"},
    {"heightRange", WOLD_FIELD_PAIR, AT(height_range), -1e5, 1e5},
    {"nodata", WOLD_FIELD_NUMBER, AT(nodata), -3.5e38, 3.5e38},
    {"unit", WOLD_FIELD_TEXT, offsetof(keys, unit)},
    {"columns", WOLD_FIELD_INTEGER, AT(columns), 2, 1e6},
    {"encoding", WOLD_FIELD_TEXT, offsetof(keys, encoding)},
    {"crs", WOLD_FIELD_TEXT, AT(crs)},
    {"tile", WOLD_FIELD_TEXT, AT(tile)},
};

static wold_status count_files(wold_dem_settings *settings, wold_error *err)
{
    if (settings->path && settings->paths)
        return wold_fail(err, WOLD_INVALID, "has both \"path\" and \"paths\"; keep one of them");
    settings->file_count = settings->path ? 1 : json_array_size(settings->paths);
    if (settings->file_count == 0 || (settings->path && !settings->path[0]))
        return wold_fail(err, WOLD_INVALID,
                         "names no elevation file; give \"path\", or a list as \"paths\"");
    for (size_t i = 0; i < settings->file_count; i++) {
        const char *path = wold_dem_settings_file(settings, i);
        if (!path || !path[0])
            return wold_error_within(wold_fail(err, WOLD_INVALID, "must be a file's name"), err,
                                     "paths[%zu]", i);
    }
    return WOLD_OK;
}

static wold_status read_choices(keys *read, wold_error *err)
{
    static const char *const units[] = {"metres", "meters", "feet", "us-feet"};
    static const double metres[] = {1, 1, 0.3048, 1200.0 / 3937};
    static const char *const encodings[] = {"grey", "terrarium", "terrain-rgb"};
    size_t index;
    if (read->unit) {
        WOLD_TRY(wold_error_within(
            wold_choose(read->unit, units, WOLD_COUNT(units), "unit", &index, err), err, "unit"));
        read->settings.unit = metres[index];
    }
    if (read->encoding) {
        WOLD_TRY(wold_error_within(
            wold_choose(read->encoding, encodings, WOLD_COUNT(encodings), "encoding", &index, err),
            err, "encoding"));
        read->settings.encoding = (wold_pixel_encoding)(WOLD_PIXELS_GREY + index);
    }
    return WOLD_OK;
}

static wold_status check_pairs(const wold_dem_settings *settings, wold_error *err)
{
    if (fabs(settings->centre[0]) > 89.9)
        return wold_error_within(
            wold_fail(err, WOLD_INVALID,
                      "the latitude must be from -89.9 to 89.9; it comes before the longitude"),
            err, "centre");
    if (settings->height_range[0] >= settings->height_range[1])
        return wold_error_within(
            wold_fail(err, WOLD_INVALID, "must rise: write the height of black, then of white"),
            err, "heightRange");
    return WOLD_OK;
}

wold_status wold_dem_settings_read(const json_t *object, wold_dem_settings *out, wold_error *err)
{
    keys read = {{.centre = {NAN, NAN},
                  .datum = NAN,
                  .relief = 1,
                  .geoid_offset = NAN,
                  .size = NAN,
                  .height_range = {NAN, NAN},
                  .nodata = NAN,
                  .unit = NAN}};
    WOLD_TRY(wold_fields_read(object, fields, WOLD_COUNT(fields), &read, err));
    WOLD_TRY(count_files(&read.settings, err));
    WOLD_TRY(read_choices(&read, err));
    WOLD_TRY(check_pairs(&read.settings, err));
    *out = read.settings;
    return WOLD_OK;
}

const char *wold_dem_settings_file(const wold_dem_settings *settings, size_t index)
{
    return settings->path ? settings->path
                          : json_string_value(json_array_get(settings->paths, index));
}
