/* From the network of nodes to what is kept: rivers for programs, and stretches for the ground. */
#include "core/error.h"
#include "core/maths.h"
#include "core/random.h"
#include "water/solver.h"

static double depth_for(double half_width)
{
    return 0.5 + 0.12 * wold_min(half_width, 40);
}

/* Whether open river, rather than lake, leads from a node to the next. */
static bool flows_on(const wold_river_node *nodes, const wold_river_node *node)
{
    return node->next != WOLD_NO_NODE && !(node->drowned && nodes[node->next].drowned);
}

static bool is_break(const wold_river_node *node)
{
    return node->donors != 1 || node->drowned || node->next == WOLD_NO_NODE;
}

static wold_river *make_river(wold_solver *s, uint32_t first, const uint32_t *river_from)
{
    const wold_river_node *nodes = s->nodes.items, *last = &nodes[nodes[first].next];
    size_t count = 2;
    for (; !is_break(last); last = &nodes[last->next])
        count++;
    wold_river *river = WOLD_ARENA_NEW(&s->water->arena, wold_river, 1);
    double *x = WOLD_ARENA_NEW(&s->water->arena, double, 6 * count);
    if (s->water->arena.failed)
        return NULL;
    double *y = x + count, *z = y + count, *width = z + count, *depth = width + count;
    double *discharge = depth + count;
    const wold_river_node *before = NULL, *node = &nodes[first];
    for (size_t i = 0; i < count; i++) {
        /* The last point is the junction, but with this branch's water alone. */
        const bool is_last = i + 1 == count;
        x[i] = node->x, y[i] = node->y, z[i] = node->z;
        width[i] = 2 * (is_last ? before : node)->half_width;
        depth[i] = depth_for(width[i] / 2);
        discharge[i] = is_last ? before->discharge + before->inflow : node->discharge;
        before = node;
        node = is_last ? node : &nodes[node->next];
    }
    *river = (wold_river){count, x, y, z, width, depth, discharge};
    if (last->drowned) {
        river->mouth = WOLD_MOUTH_LAKE;
        river->into = last->lake - 1;
    } else if (last->next != WOLD_NO_NODE) {
        river->into = river_from[last - nodes];
    } else {
        river->mouth = last->y <= s->water->level ? WOLD_MOUTH_SEA : WOLD_MOUTH_EDGE;
    }
    return river;
}

/* From 0 to 1, changing over a few widths: a river of one width would look like a canal. */
static double pool_at(const wold_river_node *node)
{
    const double place = node->along / 23, longer = node->along / 71;
    const int64_t i = wold_floor(place), j = wold_floor(longer);
    return wold_lerp(wold_unit(wold_mix(i)), wold_unit(wold_mix(i + 1)),
                     wold_smoothstep(place - i)) *
           wold_lerp(wold_unit(wold_mix(~j)), wold_unit(wold_mix(~j - 1)),
                     wold_smoothstep(longer - j));
}

static wold_stretch make_stretch(const wold_river_node *from, const wold_river_node *to)
{
    const double length = wold_max(to->along - from->along, 1e-6);
    /* A wider pool would lean into the stretch above it on a steep slope. */
    const double pool = pool_at(from) / (1 + 10 * (from->y - to->y) / length);
    return (wold_stretch){from->x,
                          from->y,
                          from->z,
                          to->x - from->x,
                          to->y - from->y,
                          to->z - from->z,
                          length,
                          1 / length,
                          from->along,
                          from->half_width + pool * wold_min(0.7 * from->half_width, 4),
                          depth_for(from->half_width) * (1 + pool),
                          from->valley};
}

wold_status wold_list_rivers(wold_solver *s, wold_error *err)
{
    wold_water *water = s->water;
    const wold_river_node *nodes = s->nodes.items;
    uint32_t *river_from = WOLD_ARENA_NEW(&s->scratch, uint32_t, s->nodes.count);
    const wold_river **rivers = WOLD_ARENA_NEW(&s->scratch, const wold_river *, s->nodes.count);
    wold_stretch *stretches = wold_arena_alloc(&water->arena, s->nodes.count, sizeof *stretches);
    if (s->scratch.failed || water->arena.failed)
        return wold_no_memory(err);
    uint32_t count = 0;
    for (uint32_t i = 0; i < s->nodes.count; i++) {
        const wold_river_node *node = &nodes[i];
        if (node->next != WOLD_NO_NODE && (node->needs_bed || nodes[node->next].needs_bed))
            stretches[water->stretch_count++] = make_stretch(node, &nodes[node->next]);
        if (is_break(node) && flows_on(nodes, node)) {
            river_from[i] = count;
            rivers[count++] = make_river(s, i, river_from);
        }
    }
    water->stretches = stretches;
    water->info.rivers = wold_arena_copy(&water->arena, rivers, count * sizeof(const wold_river *));
    water->info.river_count = count;
    return water->arena.failed ? wold_no_memory(err) : WOLD_OK;
}
