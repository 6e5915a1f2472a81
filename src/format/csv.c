#include "format/csv.h"

#include <string.h>

#include "core/buffer.h"
#include "format/ascii.h"

enum {
    SAMPLE_ROWS = 400
};

static bool starts_with(const char *text, const char *start)
{
    return !strncmp(text, start, strlen(start));
}

static bool is_padding(const wold_csv *csv, char c)
{
    return c == ' ' || c == '\0' || c == '\x1A' || (c == '\t' && csv->separator != '\t');
}

static bool ends_line(const wold_csv *csv)
{
    return csv->next == csv->end || *csv->next == '\n' || *csv->next == '\r';
}

static bool ends_cell(const wold_csv *csv)
{
    return ends_line(csv) || *csv->next == csv->separator ||
           (csv->separator == ' ' && is_padding(csv, *csv->next));
}

static void trim(char *cell, size_t size)
{
    static const char no_break_space[] = "\xC2\xA0";
    for (;;) {
        if (size > 0 && (unsigned char)cell[size - 1] <= ' ')
            size--;
        else if (size > 1 && !memcmp(cell + size - 2, no_break_space, 2))
            size -= 2;
        else
            break;
    }
    cell[size] = '\0';
    const char *start = cell;
    while (wold_ascii_blank(*start) || starts_with(start, no_break_space))
        start += wold_ascii_blank(*start) ? 1 : 2;
    memmove(cell, start, strlen(start) + 1);
}

static void read_cell(wold_csv *csv, char *cell)
{
    size_t size = 0;
    while (!ends_line(csv) && is_padding(csv, *csv->next))
        csv->next++;
    bool quoted = !ends_line(csv) && *csv->next == '"';
    csv->next += quoted;
    while (quoted ? csv->next < csv->end : !ends_cell(csv)) {
        const char c = *csv->next++;
        if (quoted && c == '"') {
            quoted = csv->next < csv->end && *csv->next == '"';
            if (!quoted)
                continue;
            csv->next++;
        }
        csv->next_line += c == '\n';
        if (size < WOLD_CSV_CELL_SIZE - 1)
            cell[size++] = c;
    }
    csv->unclosed |= quoted;
    trim(cell, size);
}

/* Returns whether any cell has something in it. */
static bool read_row(wold_csv *csv)
{
    bool filled = false;
    char spare[WOLD_CSV_CELL_SIZE];
    csv->line = csv->next_line++;
    for (csv->count = 0;; csv->next++) {
        char *cell = csv->count < WOLD_CSV_MAX_COLUMNS ? csv->cells[csv->count++] : spare;
        read_cell(csv, cell);
        filled |= cell[0] != '\0';
        if (ends_line(csv))
            break;
    }
    if (csv->next < csv->end && *csv->next++ == '\r' && csv->next < csv->end && *csv->next == '\n')
        csv->next++;
    return filled;
}

bool wold_csv_next(wold_csv *csv)
{
    while (csv->next < csv->end)
        if (read_row(csv))
            return true;
    return false;
}

static void rewind_with(wold_csv *csv, const char *text, char separator)
{
    csv->next = text;
    csv->separator = separator;
    csv->next_line = 1;
    csv->count = 0;
    csv->unclosed = false;
}

/* Degrees with a sign or a compass letter count, so that tables of those find their separator. */
static bool looks_numeric(const char *cell)
{
    return wold_csv_is_number(cell) ||
           (strpbrk(cell, "0123456789") && !strpbrk(cell, ";|\t") &&
            cell[strspn(cell, "0123456789.,+- '\"NSEW\xC2\xB0\xE2\x80\xB2\xB3")] == '\0' &&
            strpbrk(cell, "NSEW\xB0"));
}

/* Rows with two numbers count most; then having few cells that are not numbers. */
static int64_t score_separator(wold_csv *csv)
{
    int64_t score = 0;
    for (int row = 0; row < SAMPLE_ROWS && wold_csv_next(csv); row++) {
        int64_t numbers = 0, others = 0;
        for (size_t i = 0; i < csv->count; i++)
            if (csv->cells[i][0])
                ++*(looks_numeric(csv->cells[i]) ? &numbers : &others);
        if (numbers >= 2)
            score += 4 * WOLD_CSV_MAX_COLUMNS - others;
    }
    return score;
}

void wold_csv_open(wold_csv *csv, const char *text, size_t size)
{
    csv->end = text + size;
    char best = ',';
    int64_t best_score = 0;
    for (const char *separator = "\t;|, "; *separator; separator++) {
        rewind_with(csv, text, *separator);
        const int64_t score = score_separator(csv);
        /* Blanks also split dates and names, so they are the last resort. */
        if (score > (*separator == ' ' ? best_score * 9 / 8 : best_score)) {
            best = *separator;
            best_score = score;
        }
    }
    rewind_with(csv, text, best);
}

/* The length of the mark between thousands that text starts with, or 0. */
static size_t group_mark(const char *text, char decimal_mark)
{
    const char *const marks[] = {
        decimal_mark == '.' ? "," : ".", " ", "'", "\xC2\xA0", "\xE2\x80\xAF", "\xE2\x80\x99"};
    for (size_t i = 0; i < sizeof marks / sizeof *marks; i++)
        if (starts_with(text, marks[i]))
            return strspn(text + strlen(marks[i]), "0123456789") == 3 ? strlen(marks[i]) : 0;
    return 0;
}

bool wold_csv_number(const char *cell, char decimal_mark, double *value)
{
    static const char minus_sign[] = "\xE2\x88\x92";
    char plain[WOLD_CSV_CELL_SIZE];
    size_t size = 0;
    if (strlen(cell) >= sizeof plain)
        return false;
    if (starts_with(cell, minus_sign)) {
        plain[size++] = '-';
        cell += strlen(minus_sign);
    } else if (*cell == '-' || *cell == '+') {
        plain[size++] = *cell++;
    }
    const size_t leading = strspn(cell, "0123456789");
    const bool may_group = leading >= 1 && leading <= 3 && *cell != '0';
    while (wold_ascii_digit(*cell)) {
        plain[size++] = *cell++;
        cell += may_group && !wold_ascii_digit(*cell) ? group_mark(cell, decimal_mark) : 0;
    }
    if (*cell == decimal_mark) {
        plain[size++] = '.';
        cell++;
    } else if (*cell == '.') {
        return false;
    }
    memcpy(plain + size, cell, strlen(cell) + 1);
    const char *end = wold_parse_number(plain, value);
    return end && !*end;
}

bool wold_csv_is_number(const char *cell)
{
    double value;
    return wold_csv_number(cell, '.', &value) || wold_csv_number(cell, ',', &value);
}
