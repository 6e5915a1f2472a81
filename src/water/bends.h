/* From a path through the cells of the grid to a river's natural course. */
#ifndef WOLD_WATER_BENDS_H
#define WOLD_WATER_BENDS_H

#include "water/solver.h"

typedef struct wold_course_point {
    double x, z;
    uint32_t cell;      /* that it came from */
    uint32_t step;      /* that cell's place in the path */
    double left, right; /* scratch */
} wold_course_point;

typedef WOLD_VEC(wold_course_point) wold_course;

/* Smooths away the grid's steps, and adds meanders where the valley has room. The ends stay. */
void wold_bend_course(const wold_solver *s, wold_course *course);

/* Replaces `even` with evenly spaced points, at most `spacing` apart, on a curve along the course
 * from end to end. */
void wold_space_course(wold_context *ctx, const wold_course *course, double spacing,
                       wold_course *even);

#endif
