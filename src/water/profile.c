/* The rivers' sizes and the heights of their surfaces. A node's next is earlier in the list, so a
 * loop from the last node runs downstream, and one from the first runs upstream. */
#include "core/error.h"
#include "core/maths.h"
#include "water/solver.h"

#define FREEBOARD 1.0 /* metres from the lower bank down to the water */
#define PROBES 3      /* across a river: its middle, and each bank */

static double step_length(const wold_river_node *nodes, const wold_river_node *node)
{
    return wold_hypot(nodes[node->next].x - node->x, nodes[node->next].z - node->z);
}

/* Water runs over the grid until it meets a course, and then follows the nodes. */
static void gather_discharge(wold_solver *s)
{
    wold_river_node *nodes = s->nodes.items;
    wold_add_sources(s, s->discharge);
    for (uint32_t i = 0; i < s->cells; i++) {
        const uint32_t cell = s->flow->order[i], next = s->flow->receiver[cell];
        if (s->node_of[cell] != WOLD_NO_NODE)
            nodes[s->node_of[cell]].inflow += s->discharge[cell];
        else if (next != cell)
            s->discharge[next] += s->discharge[cell];
    }
    for (size_t i = s->nodes.count; i-- > 0;) {
        wold_river_node *node = &nodes[i];
        if (node->donors == 0) {
            node->discharge = node->inflow;
            node->inflow = 0;
        }
        if (node->next != WOLD_NO_NODE)
            nodes[node->next].discharge += node->discharge + node->inflow;
    }
}

static void set_widths(wold_solver *s)
{
    wold_river_node *nodes = s->nodes.items;
    for (size_t i = 0; i < s->nodes.count; i++)
        nodes[i].half_width = 0;
    for (size_t i = s->nodes.count; i-- > 0;) {
        /* So far it holds the widest donor's: below a junction, a river widens gradually. */
        wold_river_node *node = &nodes[i];
        const double wanted = wold_river_width(node->discharge) / 2;
        node->half_width = node->donors ? wold_min(wanted, node->half_width) : wanted;
        if (node->next != WOLD_NO_NODE)
            nodes[node->next].half_width = wold_max(
                nodes[node->next].half_width, node->half_width + 0.1 * step_length(nodes, node));
    }
}

/* The ground at each node's probes; NULL without memory. */
static const double *probe_ground(wold_solver *s)
{
    const size_t count = s->nodes.count * PROBES;
    double *x = wold_arena_alloc(&s->scratch, 3 * count, sizeof *x);
    if (!x)
        return NULL;
    double *z = x + count, *y = z + count;
    for (size_t i = 0; i < s->nodes.count; i++) {
        const wold_river_node *node = &s->nodes.items[i];
        const wold_river_node *to = node->next == WOLD_NO_NODE ? node : &s->nodes.items[node->next];
        const double out =
            (node->half_width + 3) / wold_max(wold_hypot(to->x - node->x, to->z - node->z), 1e-6);
        for (int k = 0; k < PROBES; k++) {
            x[i * PROBES + k] = node->x + (k - 1) * out * (node->z - to->z);
            z[i * PROBES + k] = node->z + (k - 1) * out * (to->x - node->x);
        }
    }
    /* Short batches lie close together, so the source can skip most of its edits. */
    const size_t batch = 192;
    for (size_t first = 0; first < count; first += batch) {
        const wold_samples at = {count - first < batch ? count - first : batch, x + first,
                                 z + first, WOLD_BED_FINEST};
        wold_height_sample(s->water->terrain, &at, y + first);
    }
    return y;
}

static double lowest(const double *probes)
{
    return wold_min(probes[0], wold_min(probes[1], probes[2]));
}

static double highest(const double *probes)
{
    return wold_max(probes[0], wold_max(probes[1], probes[2]));
}

/* A river is at a lake's level from the moment that it nears the lake it is bound for, until it is
 * clear of the shore again. One that only passes by, lower down, keeps its own level. */
static void enter_lake(const wold_solver *s, wold_river_node *node)
{
    const uint32_t cell = wold_cell_at(&s->grid, node->x, node->z), from_lake = node->lake;
    wold_water_point lake;
    node->lake = 0;
    if (!wold_lake_at(s->water, node->x, node->z, &lake) || lake.edge > 2)
        return;
    const uint32_t nearest = s->water->nearest_lake[cell] + 1;
    if (nearest != from_lake && s->backwater[node->cell] < lake.surface && !s->lake_of[cell])
        return;
    node->lake = nearest;
    node->y = lake.surface;
    node->drowned = s->lake_of[cell] &&
                    wold_patch_at(&(wold_patch){s->grid, s->heights}, node->x, node->z) < node->y;
}

/* Each surface is as high as its banks allow, and no higher than any water upstream. */
static void fall_downstream(wold_solver *s, const double *ground)
{
    wold_river_node *nodes = s->nodes.items;
    for (size_t i = 0; i < s->nodes.count; i++)
        nodes[i].y = wold_max(lowest(&ground[i * PROBES]) - FREEBOARD,
                              wold_max(s->backwater[nodes[i].cell], s->water->level));
    for (size_t i = s->nodes.count; i-- > 0;) {
        wold_river_node *node = &nodes[i];
        enter_lake(s, node);
        if (node->next == WOLD_NO_NODE)
            continue;
        nodes[node->next].y = wold_min(nodes[node->next].y, node->y);
        if (node->lake)
            nodes[node->next].lake = node->lake;
    }
}

/* A river is level with the water that it joins by the time their edges meet. */
static void level_mouths(wold_solver *s)
{
    wold_river_node *nodes = s->nodes.items;
    double level_for = 0; /* metres more, up this course */
    for (size_t i = 0; i < s->nodes.count; i++) {
        wold_river_node *node = &nodes[i];
        if (node->next == WOLD_NO_NODE) {
            const bool in_sea = s->heights[node->cell] <= (float)s->water->level;
            level_for = in_sea ? s->grid.spacing + wold_bank_width(0) : 0;
            continue;
        }
        if (node->next != i - 1)
            level_for = nodes[node->next].half_width + 2;
        if (level_for > 0 && !node->lake)
            node->y = nodes[node->next].y;
        level_for -= step_length(nodes, node);
    }
}

static double valley_for(const wold_river_node *node, const double *probes)
{
    return wold_clamp(10 + 3 * (highest(probes) - node->y), 14, 90);
}

/* Where a river has had to cut deep, those above it wear down towards it, instead of dropping over
 * a step. Still water raises whatever would arrive below it. */
static void grade_upstream(wold_solver *s, const double *ground)
{
    wold_river_node *nodes = s->nodes.items;
    double in_valley = 0; /* metres more, up this course */
    for (size_t i = 0; i < s->nodes.count; i++) {
        wold_river_node *node = &nodes[i];
        if (node->next == WOLD_NO_NODE) {
            in_valley = 0;
            continue;
        }
        const wold_river_node *below = &nodes[node->next];
        const double fall = ground[i * PROBES + 1] - ground[node->next * PROBES + 1];
        const double step = step_length(nodes, node);
        double steepest = wold_max(fall, 0) * 1.2 + 0.08 * step;
        /* A tributary keeps below the side of the valley that it comes down. */
        if (node->next != i - 1)
            in_valley = below->half_width + 0.7 * valley_for(below, &ground[node->next * PROBES]);
        if (in_valley > 0)
            steepest = wold_min(steepest, 0.4 * step);
        in_valley -= step;
        if (!node->lake)
            node->y = wold_min(node->y, below->y + steepest);
        if (node->y < below->y) {
            node->y = below->y;
            node->lake = 0;
            node->drowned = false;
        }
    }
}

/* Rounds off the brinks, only ever lowering a node, and never below the next. */
static void round_brinks(wold_solver *s)
{
    wold_river_node *nodes = s->nodes.items;
    for (int pass = 0; pass < 3; pass++) {
        for (size_t i = 1; i + 1 < s->nodes.count; i++) {
            wold_river_node *node = &nodes[i];
            if (!node->lake && node->donors == 1 && node->next != WOLD_NO_NODE)
                node->y = wold_min(node->y, (nodes[node->next].y + nodes[i + 1].y) / 2);
        }
    }
}

static void set_valleys(wold_solver *s, const double *ground)
{
    wold_river_node *nodes = s->nodes.items;
    for (size_t i = 0; i < s->nodes.count; i++) {
        wold_river_node *node = &nodes[i];
        const double *probes = &ground[i * PROBES];
        node->valley = valley_for(node, probes);
        node->needs_bed = !node->drowned || probes[1] > node->y;
        if (node->next != WOLD_NO_NODE)
            node->along = nodes[node->next].along - step_length(nodes, node);
    }
}

wold_status wold_settle_profiles(wold_solver *s, wold_error *err)
{
    gather_discharge(s);
    set_widths(s);
    const double *ground = probe_ground(s);
    if (!ground)
        return wold_no_memory(err);
    fall_downstream(s, ground);
    level_mouths(s);
    grade_upstream(s, ground);
    round_brinks(s);
    level_mouths(s);
    set_valleys(s, ground);
    return WOLD_OK;
}
