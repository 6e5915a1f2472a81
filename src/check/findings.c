#include "check/findings.h"

#include <string.h>

#include "core/error.h"
#include "core/jobs.h"

/* Faults closer together than this, in metres, are one. */
#define SAME_PLACE 25.0

static bool adjoins(const wold_finding *last, const wold_finding *next)
{
    const wold_spot *a = &last->worst, *b = &next->worst;
    if (a->road || b->road)
        return a->road == b->road && next->from <= last->to + SAME_PLACE &&
               next->to >= last->from - SAME_PLACE;
    if (a->file || b->file)
        return a->file == b->file && next->kind != WOLD_MEASURE_FILES;
    return wold_hypot(a->at[0] - b->at[0], a->at[2] - b->at[2]) <= SAME_PLACE;
}

static void add_fault(wold_findings *found, wold_finding fault)
{
    size_t *latest = &found->tallies[fault.kind].latest;
    if (!*latest || !adjoins(&found->faults.items[*latest - 1], &fault)) {
        WOLD_PUSH(found->ctx, &found->faults, fault);
        *latest = found->faults.failed ? 0 : found->faults.count;
        return;
    }
    wold_finding *last = &found->faults.items[*latest - 1];
    fault.from = last->from = wold_min(last->from, fault.from);
    fault.to = last->to = wold_max(last->to, fault.to);
    if (fault.value - fault.limit > last->value - last->limit)
        *last = fault;
}

/* Limits differ from place to place, so the worst value is the one that comes nearest its own. */
static void tally(struct wold_tally *t, double value, double limit)
{
    if (!t->measured || (value > 0 && t->worst == 0) ||
        (value > 0 && value - limit > t->worst - t->limit)) {
        t->worst = wold_max(value, 0);
        t->limit = limit;
    }
    t->measured = true;
}

void wold_findings_add(wold_findings *found, wold_measure_kind kind, double value, double limit,
                       const wold_spot *spot)
{
    if (isnan(value))
        return;
    value = wold_min(value, 1e9);
    tally(&found->tallies[kind], value, limit);
    if (value > limit)
        add_fault(found, (wold_finding){kind, value, limit, *spot, spot->station, spot->station});
}

typedef struct job {
    const wold_check *check;
    wold_check_pass *pass;
    wold_findings *parts;
} job;

static wold_status run_pass(void *work, size_t index, wold_error *err)
{
    const job *j = work;
    wold_findings *found = &j->parts[index];
    found->ctx = j->check->world.ctx;
    WOLD_TRY(j->pass(j->check, index, found, err));
    return found->faults.failed ? wold_no_memory(err) : WOLD_OK;
}

wold_status wold_check_each(wold_check *check, size_t count, wold_check_pass *pass, wold_error *err)
{
    wold_context *ctx = check->world.ctx;
    job j = {check, pass, WOLD_NEW(ctx, wold_findings, count)};
    if (!j.parts)
        return wold_no_memory(err);
    const wold_status status = wold_parallel_for(ctx, count, run_pass, &j, err);
    for (wold_findings *part = j.parts; part < j.parts + count; part++) {
        for (int kind = 0; kind < WOLD_MEASURE_KINDS; kind++)
            if (part->tallies[kind].measured)
                tally(&check->found.tallies[kind], part->tallies[kind].worst,
                      part->tallies[kind].limit);
        for (size_t i = 0; i < part->faults.count; i++)
            add_fault(&check->found, part->faults.items[i]);
        WOLD_VEC_FREE(ctx, &part->faults);
    }
    wold_free(ctx, j.parts);
    return status == WOLD_OK && check->found.faults.failed ? wold_no_memory(err) : status;
}

wold_spot wold_spot_by_road(const wold_baked *world, const double at[3], const char *file)
{
    const wold_baked_step step = wold_baked_nearest_road(world, at, 10);
    return (wold_spot){{at[0], at[1], at[2]}, file, step.road, step.road ? step.from->station : 0};
}

wold_spot wold_step_spot(const wold_baked_step *step, double t, double side, double inset)
{
    wold_spot spot = {.road = step->road};
    for (int end = 0; end < 2; end++) {
        const wold_baked_point *p = step->from + end;
        const double share = end ? t : 1 - t, out = side * wold_max(p->half_width - inset, 0);
        spot.at[0] += share * (p->at[0] + out * p->right[0]);
        spot.at[1] += share * (p->at[1] - out * p->bank);
        spot.at[2] += share * (p->at[2] + out * p->right[1]);
        spot.station += share * p->station;
    }
    return spot;
}
