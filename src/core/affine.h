/* Affine maps of space. */
#ifndef WOLD_CORE_AFFINE_H
#define WOLD_CORE_AFFINE_H

#include "core/maths.h"

/* Three rows; the last column is the translation. */
typedef struct wold_affine {
    double m[3][4];
} wold_affine;

static inline wold_affine wold_affine_identity(void)
{
    return (wold_affine){{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
}

/* From a 4 by 4 matrix stored column by column, as glTF and 3D Tiles do. */
static inline wold_affine wold_affine_from_columns(const double columns[16])
{
    wold_affine a;
    for (int i = 0; i < 12; i++)
        a.m[i % 3][i / 3] = columns[i / 3 * 4 + i % 3];
    return a;
}

/* Scales, turns by the quaternion x, y, z, w, which need not be of unit length, then moves. */
static inline wold_affine wold_affine_from_parts(const double move[3], const double turn[4],
                                                 const double scale[3])
{
    const double x = turn[0], y = turn[1], z = turn[2], w = turn[3];
    const double square = x * x + y * y + z * z + w * w, k = square > 0 ? 2 / square : 0;
    wold_affine a = {
        {{1 - k * (y * y + z * z), k * (x * y - z * w), k * (x * z + y * w), move[0]},
         {k * (x * y + z * w), 1 - k * (x * x + z * z), k * (y * z - x * w), move[1]},
         {k * (x * z - y * w), k * (y * z + x * w), 1 - k * (x * x + y * y), move[2]}}};
    for (int i = 0; i < 9; i++)
        a.m[i / 3][i % 3] *= scale[i % 3];
    return a;
}

/* inner first, then outer. */
static inline wold_affine wold_affine_join(const wold_affine *outer, const wold_affine *inner)
{
    wold_affine a;
    for (int row = 0; row < 3; row++) {
        const double *o = outer->m[row];
        for (int column = 0; column < 4; column++)
            a.m[row][column] = o[0] * inner->m[0][column] + o[1] * inner->m[1][column] +
                               o[2] * inner->m[2][column];
        a.m[row][3] += o[3];
    }
    return a;
}

/* out may be point. */
static inline void wold_affine_apply(const wold_affine *a, const double point[3], double out[3])
{
    const double x = point[0], y = point[1], z = point[2];
    for (int row = 0; row < 3; row++)
        out[row] = a->m[row][0] * x + a->m[row][1] * y + a->m[row][2] * z + a->m[row][3];
}

/* The cofactors, which turn normals. Returns the determinant, which is negative for a mirror. */
static inline double wold_affine_cofactors(const wold_affine *a, wold_affine *cofactors)
{
    for (int row = 0; row < 3; row++) {
        const double *p = a->m[(row + 1) % 3], *q = a->m[(row + 2) % 3];
        for (int i = 0; i < 3; i++)
            cofactors->m[row][i] =
                p[(i + 1) % 3] * q[(i + 2) % 3] - p[(i + 2) % 3] * q[(i + 1) % 3];
        cofactors->m[row][3] = 0;
    }
    const double *c = cofactors->m[0];
    return a->m[0][0] * c[0] + a->m[0][1] * c[1] + a->m[0][2] * c[2];
}

#endif
