#include "road/routes/columns.h"

#include <stdio.h>
#include <string.h>

#include "core/buffer.h"
#include "core/memory.h"
#include "format/ascii.h"

/* In lower case, with all but letters and digits left out, and a blank on each side. */
static const char *const names[WOLD_COLUMN_KINDS] = {
    [WOLD_COLUMN_LONGITUDE] = " lon lng long longitude longitud longitudine lngengrad laengengrad "
                              "gpslon gpslong gpslongitude positionlong shapeptlon ",
    [WOLD_COLUMN_LATITUDE] = " lat latitude latitud latitudine breitengrad gpslat gpslatitude "
                             "positionlat shapeptlat ",
    [WOLD_COLUMN_X] = " x east easting posx positionx xpos pointx xcoord ",
    [WOLD_COLUMN_Y] = " y north northing posy positiony ypos pointy ycoord ",
    [WOLD_COLUMN_Z] = " z posz positionz zpos ",
    [WOLD_COLUMN_WIDTH] = " width w roadwidth trackwidth carriagewaywidth ",
    [WOLD_COLUMN_LEFT] = " wtrleft wleft widthleft leftwidth ",
    [WOLD_COLUMN_RIGHT] = " wtrright wright widthright rightwidth ",
    [WOLD_COLUMN_LINE] = " route track routefid trackfid shapeid ",
};

static const struct unit {
    const char *ending;
    double metres;
} units[] = {{"", 0},        {"m", 1},       {"metres", 1},    {"meters", 1},
             {"km", 1000},   {"ft", 0.3048}, {"feet", 0.3048}, {"deg", 0},
             {"degrees", 0}, {"dd", 0},      {"wgs84", 0},     {"decimaldegrees", 0}};

static void match(const char *cell, size_t column, wold_columns *columns)
{
    char plain[WOLD_CSV_CELL_SIZE], word[WOLD_CSV_CELL_SIZE + 2];
    size_t size = 0;
    for (; *cell; cell++) {
        const char c = wold_ascii_lower(*cell);
        if (wold_ascii_digit(c) || (c >= 'a' && c <= 'z'))
            plain[size++] = c;
    }
    plain[size] = '\0';
    for (size_t u = 0; u < WOLD_COUNT(units); u++) {
        const size_t length = strlen(units[u].ending);
        if (length >= size || strcmp(plain + size - length, units[u].ending) != 0)
            continue;
        snprintf(word, sizeof word, " %.*s ", (int)(size - length), plain);
        for (int kind = 0; kind < WOLD_COLUMN_KINDS; kind++)
            if (columns->at[kind] == WOLD_NO_COLUMN && strstr(names[kind], word)) {
                columns->at[kind] = column;
                columns->metres[kind] = units[u].metres;
            }
    }
}

bool wold_columns_find(const wold_csv *csv, wold_columns *columns)
{
    for (int kind = 0; kind < WOLD_COLUMN_KINDS; kind++) {
        columns->at[kind] = WOLD_NO_COLUMN;
        columns->metres[kind] = 0;
    }
    /* Between blanks, the mark of a commented header is a cell that the other rows lack. */
    const size_t first = csv->separator == ' ' && !strcmp(wold_csv_cell(csv, 0), "#");
    for (size_t i = first; i < csv->count; i++)
        match(csv->cells[i], i - first, columns);
    const size_t *at = columns->at;
    return (at[WOLD_COLUMN_LONGITUDE] != WOLD_NO_COLUMN &&
            at[WOLD_COLUMN_LATITUDE] != WOLD_NO_COLUMN) ||
           (at[WOLD_COLUMN_X] != WOLD_NO_COLUMN &&
            (at[WOLD_COLUMN_Y] != WOLD_NO_COLUMN || at[WOLD_COLUMN_Z] != WOLD_NO_COLUMN));
}

bool wold_cell_degrees(const char *cell, double *degrees)
{
    if (wold_csv_number(cell, strchr(cell, ',') ? ',' : '.', degrees))
        return true;
    char plain[WOLD_CSV_CELL_SIZE];
    snprintf(plain, sizeof plain, "%s", cell);
    for (char *comma = plain; (comma = strchr(comma, ','));)
        *comma = '.';
    double sign = 1, unit = 1, part;
    bool marked = false;
    *degrees = 0;
    for (const char *text = plain; *text;) {
        if (wold_ascii_digit(*text)) {
            text = wold_parse_number(text, &part);
            if (!text || unit > 3600 || (unit > 1 && part >= 60))
                return false;
            *degrees += part / unit;
            unit *= 60;
            continue;
        }
        /* The bytes of the degree sign, of primes and of curly quotes. */
        if (!strchr("NSEWnsew- '\":\xC2\xB0\xBA\xE2\x80\xB2\xB3\x99\x9D", *text) ||
            (*text == '-' && unit > 1))
            return false;
        sign = strchr("SWsw-", *text) ? -1 : sign;
        marked |= strchr("NSEWnsew\xB0\xBA", *text) != NULL;
        text++;
    }
    *degrees *= sign;
    return marked && unit > 1;
}
