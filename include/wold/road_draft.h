/* A road on its way to being solved, for an editor that shows or changes it between the steps:
 *
 *   wold_road_make_plan(ctx, land, &desc, &plan, err);
 *   wold_road_draft_create(plan, land, &desc, &draft, err);
 *   wold_road_draft_characterise(draft);
 *   wold_road_draft_bank(draft);
 *   wold_road_draft_solve_profile(draft, err);
 *   wold_road_draft_choose_structures(draft);
 *   wold_road_draft_finish(draft, &road, err);
 *
 * That is all that wold_road_create does. A draft can be changed, by one thread at a time, and any
 * step may be run again. */
#ifndef WOLD_ROAD_DRAFT_H
#define WOLD_ROAD_DRAFT_H

#include "road.h"

/* Made by the library alone; fields may be appended. */
typedef struct wold_road_draft {
    const wold_road_line *line; /* as far as it is decided */
    /* The line's own arrays, to change. Each step reads what the steps before it left. Grade limits
     * and speeds must stay above 0. On a circuit the last entry is ignored. */
    double *speed, *grade_limit, *smoothing, *clearing, *widening, *bank, *y;
    uint8_t *structure;
} wold_road_draft;

/* The plan that desc describes, by the steps of road_plan.h that suit its kind. */
WOLD_API wold_status wold_road_make_plan(wold_context *ctx, const wold_height *land,
                                         const wold_road_desc *desc, wold_plan **out,
                                         wold_error *err);

/* Spaces points along a smooth plan, surveys the land and water under them, and finds where the
 * road meets itself and others. The draft borrows what desc points to. */
WOLD_API wold_status wold_road_draft_create(const wold_plan *plan, const wold_height *land,
                                            const wold_road_desc *desc, wold_road_draft **out,
                                            wold_error *err);
WOLD_API void wold_road_draft_destroy(wold_road_draft *draft);

/* Sets speed from the corners, grade_limit from the land, smoothing from the speed, clearing from
 * the sight distance, and widening from given widths, climbing lanes and the room that there is. */
WOLD_API void wold_road_draft_characterise(wold_road_draft *draft);
/* Sets bank. */
WOLD_API void wold_road_draft_bank(wold_road_draft *draft);
/* Sets y, for the least cost of earthworks and structures within the limits. */
WOLD_API wold_status wold_road_draft_solve_profile(wold_road_draft *draft, wold_error *err);
/* Sets structure. */
WOLD_API void wold_road_draft_choose_structures(wold_road_draft *draft);
/* A road of the draft as it stands. */
WOLD_API wold_status wold_road_draft_finish(wold_road_draft *draft, wold_road **out,
                                            wold_error *err);

#endif
