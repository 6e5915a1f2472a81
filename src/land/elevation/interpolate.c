/* Bicubic Bezier patches whose slopes are limited as in monotone interpolation (Fritsch and
 * Carlson, 1980). A plain cubic would dig a trench in the sea at the foot of every cliff. */
#include "core/maths.h"
#include "land/elevation/cells.h"

/* The smaller of two numbers of one sign; otherwise 0. */
static double least(double a, double b)
{
    return wold_max(wold_min(a, b), wold_min(wold_max(a, b), 0));
}

static double limited_slope(double before, double here, double after)
{
    return least((after - before) / 2, 3 * least(here - before, after - here));
}

/* The 4 by 4 values round a cell. Beyond the grid's edge, the last slope carries on. */
static void gather(const wold_cells *cells, int64_t column, int64_t row, double around[4][4])
{
    const int64_t columns = cells->columns, rows = cells->rows;
    for (int64_t j = 0; j < 4; j++) {
        const int64_t at = row + j - 1;
        const float *line = cells->values + (at < 0 ? 0 : at < rows ? at : rows - 1) * columns;
        double *out = around[j];
        out[1] = line[column];
        out[2] = line[column + 1 < columns ? column + 1 : column];
        out[0] = column > 0 ? line[column - 1] : 2 * out[1] - out[2];
        out[3] = column + 2 < columns ? line[column + 2] : 2 * out[2] - out[1];
    }
    for (int i = 0; i < 4; i++) {
        if (row == 0)
            around[0][i] = 2 * around[1][i] - around[2][i];
        if (row + 2 >= rows)
            around[3][i] = 2 * around[2][i] - around[1][i];
    }
}

static void control_points(double p[4][4], double net[4][4])
{
    double twists[3][3];
    for (int j = 0; j < 3; j++)
        for (int i = 0; i < 3; i++)
            twists[j][i] = p[j + 1][i + 1] - p[j + 1][i] - p[j][i + 1] + p[j][i];
    const double low = wold_min(wold_min(p[1][1], p[1][2]), wold_min(p[2][1], p[2][2]));
    const double high = wold_max(wold_max(p[1][1], p[1][2]), wold_max(p[2][1], p[2][2]));

    for (int j = 1; j <= 2; j++) {
        for (int i = 1; i <= 2; i++) {
            const double inward_u = i == 1 ? 1.0 / 3 : -1.0 / 3;
            const double inward_v = j == 1 ? 1.0 / 3 : -1.0 / 3;
            const double here = p[j][i];
            const double across = inward_u * limited_slope(p[j][i - 1], here, p[j][i + 1]);
            const double down = inward_v * limited_slope(p[j - 1][i], here, p[j + 1][i]);
            const double twist = least(least(twists[j - 1][i - 1], twists[j - 1][i]),
                                       least(twists[j][i - 1], twists[j][i]));
            const int edge_i = 3 * (i - 1), edge_j = 3 * (j - 1);
            net[edge_j][edge_i] = here;
            net[edge_j][i] = here + across;
            net[j][edge_i] = here + down;
            net[j][i] = wold_clamp(here + across + down + inward_u * inward_v * twist, low, high);
        }
    }
}

/* As a polynomial, in which level ground comes out exactly level. */
static void to_powers(double a, double b, double c, double d, double powers[4])
{
    powers[0] = a;
    powers[1] = 3 * (b - a);
    powers[2] = 3 * ((c - b) - (b - a));
    powers[3] = (d - a) - 3 * (c - b);
}

static double cubic(const double powers[4], double t)
{
    return powers[0] + t * (powers[1] + t * (powers[2] + t * powers[3]));
}

/* patch[i][j] multiplies u^i v^j. */
static void make_patch(const wold_cells *cells, int64_t column, int64_t row, double patch[4][4])
{
    double around[4][4], net[4][4], rows[4][4];
    gather(cells, column, row, around);
    control_points(around, net);
    for (int j = 0; j < 4; j++)
        to_powers(net[j][0], net[j][1], net[j][2], net[j][3], rows[j]);
    for (int i = 0; i < 4; i++)
        to_powers(rows[0][i], rows[1][i], rows[2][i], rows[3][i], patch[i]);
}

/* A batch's rows cross the same few cells again and again, so recent patches are kept. */
enum {
    KEPT_PATCHES = 32
};

void wold_cells_interpolate(const wold_cells *cells, size_t count, const double *u, const double *v,
                            double *y)
{
    double patches[KEPT_PATCHES][4][4];
    int64_t kept[KEPT_PATCHES];
    for (int slot = 0; slot < KEPT_PATCHES; slot++)
        kept[slot] = -1;
    const double last_u = cells->columns - 1.0, last_v = cells->rows - 1.0;
    const double last_cell_u = wold_max(last_u - 1, 0), last_cell_v = wold_max(last_v - 1, 0);
    for (size_t i = 0; i < count; i++) {
        const double across = wold_clamp(u[i], 0, last_u), down = wold_clamp(v[i], 0, last_v);
        const int64_t column = (int64_t)wold_min(across, last_cell_u);
        const int64_t row = (int64_t)wold_min(down, last_cell_v);
        const int64_t cell = row * cells->columns + column;
        const size_t slot = (size_t)(column + row * (KEPT_PATCHES / 2)) % KEPT_PATCHES;
        double(*patch)[4] = patches[slot];
        if (kept[slot] != cell) {
            make_patch(cells, column, row, patch);
            kept[slot] = cell;
        }
        const double t = down - (double)row;
        const double along[4] = {cubic(patch[0], t), cubic(patch[1], t), cubic(patch[2], t),
                                 cubic(patch[3], t)};
        y[i] = cubic(along, across - (double)column);
    }
}
