/* What the columns of a route's table mean, and how its cells are read. */
#ifndef WOLD_ROAD_ROUTES_COLUMNS_H
#define WOLD_ROAD_ROUTES_COLUMNS_H

#include "format/csv.h"

typedef enum wold_column {
    WOLD_COLUMN_LONGITUDE,
    WOLD_COLUMN_LATITUDE,
    WOLD_COLUMN_X,
    WOLD_COLUMN_Y,
    WOLD_COLUMN_Z,
    WOLD_COLUMN_WIDTH,
    WOLD_COLUMN_LEFT,
    WOLD_COLUMN_RIGHT,
    WOLD_COLUMN_LINE,
    WOLD_COLUMN_KINDS
} wold_column;

#define WOLD_NO_COLUMN SIZE_MAX

typedef struct wold_columns {
    size_t at[WOLD_COLUMN_KINDS];
    double metres[WOLD_COLUMN_KINDS]; /* in one unit of the column; 0 if its name gives no unit */
} wold_columns;

/* Reads the current row as a header. Returns whether it names a pair of coordinates. */
bool wold_columns_find(const wold_csv *csv, wold_columns *columns);

/* 46.53, 46.53 N, or degrees, minutes and seconds with their signs. */
bool wold_cell_degrees(const char *cell, double *degrees);

#endif
