/* Tables of numbers as spreadsheets, loggers and people write them. */
#ifndef WOLD_FORMAT_CSV_H
#define WOLD_FORMAT_CSV_H

#include <wold/base.h>

enum {
    WOLD_CSV_MAX_COLUMNS = 256, /* later ones are passed over */
    WOLD_CSV_CELL_SIZE = 96     /* longer cells are cut */
};

typedef struct wold_csv {
    const char *next, *end;
    char separator; /* a space stands for any run of blanks */
    uint32_t next_line;
    /* The row that was read last. Cells have lost their quotes and outer blanks. */
    uint32_t line;
    size_t count;
    bool unclosed; /* a quote was opened and never closed */
    char cells[WOLD_CSV_MAX_COLUMNS][WOLD_CSV_CELL_SIZE];
} wold_csv;

/* Starts on UTF-8 text, which it borrows. The separator is the one of tab, semicolon, bar, comma
 * and blank that gives the most rows of numbers. */
void wold_csv_open(wold_csv *csv, const char *text, size_t size);
/* Reads the next row that has anything in it; false at the end. */
bool wold_csv_next(wold_csv *csv);

/* "" beyond the row's end. */
static inline const char *wold_csv_cell(const wold_csv *csv, size_t column)
{
    return column < csv->count ? csv->cells[column] : "";
}

/* A whole cell as a number whose decimal mark is '.' or ','. The other mark, spaces and apostrophes
 * may group its thousands. */
bool wold_csv_number(const char *cell, char decimal_mark, double *value);
/* With either mark. */
bool wold_csv_is_number(const char *cell);

#endif
