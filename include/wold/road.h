/* A solved road: an evenly spaced centreline with everything that was decided along it. */
#ifndef WOLD_ROAD_H
#define WOLD_ROAD_H

#include "height.h"

typedef struct wold_road wold_road;

/* The cross-section, in metres. Drops add up outwards from the carriageway's edge. */
typedef struct wold_road_section {
    double lane_width;
    uint32_t lanes;
    double shoulder_width, shoulder_drop;
    double verge_width, verge_drop;
    double crossfall;      /* rise over run of the camber; shrinks as the bank grows */
    double texture_length; /* the markings repeat after this */
} wold_road_section;

/* What carries the road. */
typedef enum wold_structure {
    WOLD_ON_GROUND = 0, /* with cut and fill */
    WOLD_BRIDGE = 1,
    WOLD_TUNNEL = 2,
    WOLD_CAUSEWAY = 3
} wold_structure;

/* The road, as one array for each quantity, with count entries. Owned by the road; fields may be
 * appended. A circuit's last entry repeats its first, but for the station. Right is the driver's:
 * (-heading_z, heading_x). */
typedef struct wold_road_line {
    const char *name;
    size_t count; /* 2 or more */
    bool closed;
    double step;   /* metres between points seen from above: 4 at most, less for tight bends */
    double length; /* metres, in three dimensions */
    double start;  /* station of the lap line */
    wold_road_section section;
    double design_speed; /* m/s on the straights */
    double max_grade;    /* the steepest that was allowed anywhere */
    double max_bank;

    const double *station;               /* metres along the road, in three dimensions */
    const double *x, *y, *z;             /* the crown */
    const double *heading_x, *heading_z; /* of unit length */
    const double *curvature;             /* 1 / radius; positive turns right */
    const double *bank;                  /* rise over run; positive has the right edge low */
    const double *speed;                 /* m/s that this point is built for */
    const double *widening;              /* more carriageway, split about the crown; may be < 0 */
    const double *clearing;              /* no tree stands nearer the crown than this */
    const double *land;                  /* height of the untouched ground under the crown */
    /* How far from the crown anything of the road may reach, on each side, before it would fold
     * over itself in a bend or overlap another leg. Never less than half the carriageway. Verge,
     * then shoulder, narrow to fit. */
    const double *room_left, *room_right;
    /* A wold_structure for the stretch from each point to the next. */
    const uint8_t *structure;
} wold_road_line;

WOLD_API const wold_road_line *wold_road_describe(const wold_road *road);
WOLD_API void wold_road_destroy(wold_road *road);

#endif
