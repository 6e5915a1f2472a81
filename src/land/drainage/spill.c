/* Where each hollow spills: the lowest spanning tree of the passes between basins. Basin 0 is all
 * that drains straight to an outlet, and each hollow has one of its own. */
#include <string.h>

#include "core/error.h"
#include "core/memory.h"
#include "land/drainage/drainage.h"

#define NO_BASIN UINT32_MAX
#define RECENT_BITS 15
#define DIGIT_BITS 11

/* Two neighbouring cells of different basins. */
typedef struct pass {
    float height;
    uint32_t basins[2], cells[2];
} pass;

typedef struct basin {
    uint32_t group;         /* union-find */
    uint32_t degree, links; /* its passes in the tree: their number, and their indices xor-ed */
    float level;
} basin;

typedef struct spill {
    wold_drainage *drainage;
    const float *heights;
    wold_arena arena;
    uint32_t *basin_of; /* for each cell */
    basin *basins;
    uint32_t basin_count;
    WOLD_VEC(pass) passes;
    uint32_t *recent; /* by a hash of two basins: the pass last seen between them, plus 1 */
} spill;

static void label_basins(spill *s)
{
    const wold_drainage *d = s->drainage;
    const uint32_t cells = d->info.columns * d->info.rows, *receiver = d->receiver;
    uint32_t *basin_of = s->basin_of, *path = d->order;
    for (uint32_t cell = 0; cell < cells; cell++)
        basin_of[cell] = receiver[cell] == cell ? 0 : NO_BASIN;
    for (uint32_t b = 1; b < s->basin_count; b++)
        basin_of[d->order[b - 1]] = b;
    for (uint32_t start = 0; start < cells; start++) {
        uint32_t length = 0, cell = start;
        for (; basin_of[cell] == NO_BASIN; cell = receiver[cell])
            path[length++] = cell;
        while (length > 0)
            basin_of[path[--length]] = basin_of[cell];
    }
}

/* Keeps the lower of this pass and the last one between the same basins. Where the hash has
 * forgotten that one, both stay, and the tree takes the lower. */
static inline void note_pass(spill *s, uint32_t a, uint32_t b)
{
    const bool swap = s->basin_of[a] > s->basin_of[b];
    const uint32_t low = swap ? b : a, high = swap ? a : b;
    const pass found = {s->heights[a] > s->heights[b] ? s->heights[a] : s->heights[b],
                        {s->basin_of[low], s->basin_of[high]},
                        {low, high}};
    const uint32_t hash = found.basins[0] * 0x9E3779B1U + found.basins[1] * 0x85EBCA77U;
    uint32_t *slot = &s->recent[hash >> (32 - RECENT_BITS)];
    if (*slot) {
        pass *known = &s->passes.items[*slot - 1];
        if (known->basins[0] == found.basins[0] && known->basins[1] == found.basins[1]) {
            if (found.height < known->height)
                *known = found;
            return;
        }
    }
    s->passes.items[s->passes.count++] = found;
    *slot = (uint32_t)s->passes.count;
}

/* The rim is all basin 0, so a pass has at least one cell inside it. */
static wold_status find_passes(spill *s, wold_error *err)
{
    const uint32_t columns = s->drainage->info.columns, rows = s->drainage->info.rows;
    const uint32_t *basin_of = s->basin_of;
    for (uint32_t row = 0; row + 1 < rows; row++) {
        if (!WOLD_RESERVE(s->drainage->ctx, &s->passes, 4 * (size_t)columns))
            return wold_no_memory(err);
        /* Each square of four cells looks at its north and west sides and its diagonals. */
        for (uint32_t nw = row * columns, end = nw + columns - 1; nw < end; nw++) {
            const uint32_t ne = nw + 1, sw = nw + columns, se = sw + 1, own = basin_of[nw];
            if (((own ^ basin_of[ne]) | (own ^ basin_of[sw]) | (own ^ basin_of[se])) == 0)
                continue;
            if (own != basin_of[ne])
                note_pass(s, nw, ne);
            if (own != basin_of[sw])
                note_pass(s, nw, sw);
            if (own != basin_of[se])
                note_pass(s, nw, se);
            if (basin_of[ne] != basin_of[sw])
                note_pass(s, ne, sw);
        }
    }
    return WOLD_OK;
}

/* The passes' indices, lowest first and ties in the order found, in the low halves of the result;
 * NULL without memory. A radix sort of the heights' bits. */
static const uint64_t *sort_passes(spill *s)
{
    const size_t count = s->passes.count;
    uint64_t *from = wold_arena_alloc(&s->arena, count, sizeof *from);
    uint64_t *to = wold_arena_alloc(&s->arena, count, sizeof *to);
    if (s->arena.failed)
        return NULL;
    for (size_t i = 0; i < count; i++) {
        uint32_t bits;
        memcpy(&bits, &s->passes.items[i].height, sizeof bits);
        from[i] = (uint64_t)(bits >> 31 ? ~bits : bits | 0x80000000U) << 32 | i;
    }
    for (int shift = 32; shift < 64; shift += DIGIT_BITS) {
        const uint32_t mask = (1U << DIGIT_BITS) - 1;
        uint32_t starts[(1U << DIGIT_BITS) + 1] = {0};
        for (size_t i = 0; i < count; i++)
            starts[(from[i] >> shift & mask) + 1]++;
        for (uint32_t digit = 0; digit < mask; digit++)
            starts[digit + 1] += starts[digit];
        for (size_t i = 0; i < count; i++)
            to[starts[from[i] >> shift & mask]++] = from[i];
        uint64_t *sorted = to;
        to = from;
        from = sorted;
    }
    return from;
}

static uint32_t group_of(basin *basins, uint32_t b)
{
    while (basins[b].group != b)
        b = basins[b].group = basins[basins[b].group].group;
    return b;
}

/* Kruskal's algorithm. */
static void span_basins(spill *s, const uint64_t *sorted)
{
    for (uint32_t b = 0; b < s->basin_count; b++)
        s->basins[b].group = b;
    for (size_t i = 0; i < s->passes.count; i++) {
        const uint32_t index = (uint32_t)sorted[i], *ends = s->passes.items[index].basins;
        const uint32_t a = group_of(s->basins, ends[0]), b = group_of(s->basins, ends[1]);
        if (a == b)
            continue;
        s->basins[a > b ? a : b].group = a > b ? b : a;
        for (int end = 0; end < 2; end++) {
            s->basins[ends[end]].degree++;
            s->basins[ends[end]].links ^= index;
        }
    }
}

/* Turns the way down from a pass into the way out over it. */
static void lead_out(uint32_t *receiver, uint32_t inside, uint32_t outside)
{
    while (inside != outside) {
        const uint32_t below = receiver[inside];
        receiver[inside] = outside;
        outside = inside;
        inside = below;
    }
}

/* Plucks the tree's leaves until basin 0 is left: a leaf's one pass is where it spills. Then sets
 * the levels, from the outlets upwards. */
static void spill_basins(spill *s)
{
    uint32_t *plucked = s->drainage->order, count = 0;
    for (uint32_t first = 1; first < s->basin_count; first++) {
        for (uint32_t b = first; b != 0 && s->basins[b].degree == 1;) {
            const pass *way = &s->passes.items[s->basins[b].links];
            const int side = way->basins[1] == b;
            const uint32_t next = way->basins[!side];
            lead_out(s->drainage->receiver, way->cells[side], way->cells[!side]);
            s->basins[b].degree = 0;
            s->basins[next].degree--;
            s->basins[next].links ^= s->basins[b].links;
            plucked[count++] = b;
            b = next;
        }
    }
    s->basins[0].level = -__builtin_inff();
    while (count > 0) {
        const uint32_t b = plucked[--count];
        const pass *way = &s->passes.items[s->basins[b].links];
        const float beyond = s->basins[way->basins[way->basins[0] == b]].level;
        s->basins[b].level = beyond > way->height ? beyond : way->height;
    }
}

static wold_status fill(spill *s, wold_error *err)
{
    s->basins = WOLD_ARENA_NEW(&s->arena, basin, s->basin_count);
    s->recent = WOLD_ARENA_NEW(&s->arena, uint32_t, 1U << RECENT_BITS);
    if (s->arena.failed)
        return wold_no_memory(err);
    label_basins(s);
    WOLD_TRY(find_passes(s, err));
    const uint64_t *sorted = sort_passes(s);
    if (!sorted)
        return wold_no_memory(err);
    span_basins(s, sorted);
    spill_basins(s);
    const wold_drainage *d = s->drainage;
    for (uint32_t cell = 0, cells = d->info.columns * d->info.rows; cell < cells; cell++) {
        const float level = s->basins[s->basin_of[cell]].level;
        d->filled[cell] = level > s->heights[cell] ? level : s->heights[cell];
    }
    return WOLD_OK;
}

wold_status wold_drainage_spill(wold_drainage *drainage, const float *heights, uint32_t hollows,
                                wold_error *err)
{
    if (hollows == 0) {
        memcpy(drainage->filled, heights,
               sizeof *heights * drainage->info.columns * drainage->info.rows);
        return WOLD_OK;
    }
    spill s = {drainage, heights, {drainage->ctx}, drainage->upstream, NULL, hollows + 1};
    const wold_status status = fill(&s, err);
    WOLD_VEC_FREE(drainage->ctx, &s.passes);
    wold_arena_free(&s.arena);
    return status;
}
