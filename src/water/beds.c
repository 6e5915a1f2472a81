/* The edit that gives rivers their beds and valleys, and makes good every bank. */
#include "core/error.h"
#include "water/solver.h"
#include "water/surface.h"

#define MAX_ENTRIES 100000000
#define BANK_SLOPE 0.33 /* rise over run at the water's edge, on the finest ground */
/* The least heights of banks, in metres. A lake's is too low to show as a dyke on a flat shore. */
#define RIVER_BANK 0.6
#define LAKE_BANK 0.06

/* How far a stretch lowers ground at y. */
static double cut_by(const wold_stretch *s, double x, double z, double y, double bed_spacing)
{
    const wold_bearing at = wold_bearing_from(s, x, z);
    const double half_width = wold_bed_half_width(s, bed_spacing), edge = at.distance - half_width;
    /* The cut rises quickly upstream, or it would undercut a steeper stretch there. */
    const double upstream = wold_min(at.t, 0) * s->length;
    const double above = y - (s->y + s->dy * wold_min(at.t, 1) + 0.06 * upstream * upstream);
    if (edge <= 0)
        return above + s->depth * (1 - at.distance * at.distance / (half_width * half_width));
    if (edge >= s->valley)
        return 0;
    /* The bank is spread over a cell, so that the waterline does not jump from sample to sample. */
    const double out = edge * WOLD_BED_FINEST / bed_spacing;
    const double excess = above - out * (BANK_SLOPE + 0.006 * out), lip = 0.25 * out;
    if (excess <= -lip)
        return 0;
    const double rounded = excess >= lip ? excess : (excess + lip) * (excess + lip) / (4 * lip);
    return rounded * (1 - wold_smoothstep((edge / s->valley - 0.2) / 0.8));
}

static double with_valleys(const wold_water *water, double x, double z, double y, double spacing)
{
    const wold_stretch_index *index = &water->index;
    const int64_t square = wold_stretch_square(index, x, z);
    if (square < 0)
        return y;
    const double bed_spacing = wold_bed_spacing(spacing), growth = wold_bed_growth(bed_spacing);
    double cut = 0;
    for (uint32_t i = index->starts[square]; i < index->starts[square + 1]; i++) {
        const wold_stretch *stretch = &water->stretches[index->entries[i].stretch];
        if (index->entries[i].gap - growth < stretch->valley)
            cut = wold_max(cut, cut_by(stretch, x, z, y, bed_spacing));
    }
    return y - cut;
}

/* Raises ground that would let water out: on a hillside, or at a thin rim that the grid missed. */
static double with_banks(const wold_water *water, double x, double z, double y, double spacing)
{
    const double foot = 3; /* metres under the water at which a bank is no longer needed */
    wold_water_point point;
    const double width = wold_bank_width(spacing);
    if (!wold_water_at(water, x, z, spacing, width + WOLD_BANK_BACK, &point))
        return y;
    if (point.surveyed)
        y = wold_sunk(y, point.surface);
    if (point.edge <= -foot)
        return y;
    const double rise = BANK_SLOPE * WOLD_BED_FINEST / wold_bed_spacing(spacing) * point.edge;
    const double back = wold_max(point.edge - width, 0);
    const double top = wold_lerp(RIVER_BANK, LAKE_BANK, point.lake_share);
    const double least =
        point.edge < 0 ? rise / (1 + point.edge / foot) : wold_min(rise, top) - 0.02 * back * back;
    /* Water that has reached the sea needs no banks. */
    const double share = wold_smoothstep((point.surface - water->level) / 0.02) *
                         (1 - wold_smoothstep(back / WOLD_BANK_BACK));
    return y + share * wold_max(point.surface + least - y, 0);
}

static void apply(const void *state, const wold_samples *at, double *y)
{
    const wold_water *water = state;
    const double banks = wold_bank_width(at->spacing) + WOLD_BANK_BACK;
    if (at->grid && !wold_rivers_near(water, wold_grid_rect(at->grid)) &&
        !wold_lakes_near(water, wold_rect_grown(wold_grid_rect(at->grid), banks)))
        return;
    for (size_t i = 0; i < at->count; i++) {
        const double x = at->x[i], z = at->z[i];
        if (wold_max(fabs(x), fabs(z)) <= -water->index.corner)
            y[i] =
                with_banks(water, x, z, with_valleys(water, x, z, y[i], at->spacing), at->spacing);
    }
}

typedef struct indexer {
    wold_stretch_index *index;
    uint32_t *starts;
    wold_stretch_entry *entries; /* NULL while counting */
} indexer;

static void enter_stretch(const indexer *in, const wold_stretch *s, uint32_t id)
{
    const wold_stretch_index *index = in->index;
    const double size = 1 / index->per_metre, half_diagonal = 0.7072 * size;
    const double reach = wold_bed_growth(WOLD_BED_COARSEST) +
                         wold_max(s->valley, wold_bank_width(WOLD_BED_COARSEST) + WOLD_BANK_BACK);
    const wold_rect line =
        wold_rect_with((wold_rect){s->x, s->z, s->x, s->z}, s->x + s->dx, s->z + s->dz);
    uint32_t first[2], last[2];
    if (!wold_stretch_squares(index, wold_rect_grown(line, s->half_width + reach), first, last))
        return;
    for (uint32_t j = first[1]; j <= last[1]; j++) {
        for (uint32_t i = first[0]; i <= last[0]; i++) {
            const double x = index->corner + (i + 0.5) * size, z = index->corner + (j + 0.5) * size;
            const float gap =
                (float)(wold_bearing_from(s, x, z).distance - half_diagonal - s->half_width);
            const uint32_t square = j * index->side + i;
            if (gap >= reach)
                continue;
            if (in->entries)
                in->entries[--in->starts[square]] = (wold_stretch_entry){id, gap};
            else
                in->starts[square]++;
        }
    }
}

/* Shell's sort: a square has a few dozen entries, or hundreds by the widest rivers. */
static void sort_by_gap(wold_stretch_entry *entries, uint32_t count)
{
    static const uint32_t strides[] = {132, 57, 23, 10, 4, 1};
    for (size_t k = count > 64 ? 0 : WOLD_COUNT(strides) - 1; k < WOLD_COUNT(strides); k++) {
        const uint32_t stride = strides[k];
        for (uint32_t i = stride; i < count; i++) {
            const wold_stretch_entry entry = entries[i];
            uint32_t place = i;
            for (; place >= stride && entries[place - stride].gap > entry.gap; place -= stride)
                entries[place] = entries[place - stride];
            entries[place] = entry;
        }
    }
}

static wold_status index_stretches(wold_water *water, wold_error *err)
{
    const uint32_t margin = 8; /* squares round the world, for what samples just beyond it */
    const double size = wold_max(16, 2 * water->grid.spacing);
    wold_stretch_index *index = &water->index;
    index->side = (uint32_t)ceil(water->extent / size) + 2 * margin;
    index->corner = -size * index->side / 2;
    index->per_metre = 1 / size;
    const uint32_t squares = index->side * index->side;
    indexer in = {index, WOLD_ARENA_NEW(&water->arena, uint32_t, squares + 1)};
    float *nearest = wold_arena_alloc(&water->arena, squares, sizeof *nearest);
    if (water->arena.failed)
        return wold_no_memory(err);
    for (uint32_t i = 0; i < water->stretch_count; i++)
        enter_stretch(&in, &water->stretches[i], i);
    for (uint32_t square = 0; square < squares; square++)
        in.starts[square + 1] += in.starts[square];
    if (in.starts[squares] > MAX_ENTRIES)
        return wold_fail(err, WOLD_TOO_LARGE,
                         "so many wide rivers are past the limit of 800 MB for their index; ask "
                         "for less discharge, or fewer rivers");
    in.entries = wold_arena_alloc(&water->arena, in.starts[squares], sizeof *in.entries);
    if (!in.entries)
        return wold_no_memory(err);
    for (uint32_t i = 0; i < water->stretch_count; i++)
        enter_stretch(&in, &water->stretches[i], i);
    for (uint32_t square = 0; square < squares; square++) {
        const uint32_t first = in.starts[square], count = in.starts[square + 1] - first;
        sort_by_gap(in.entries + first, count);
        nearest[square] = count ? in.entries[first].gap : INFINITY;
    }
    index->starts = in.starts;
    index->nearest = nearest;
    index->entries = in.entries;
    return WOLD_OK;
}

wold_status wold_cut_beds(wold_water *water, wold_error *err)
{
    WOLD_TRY(index_stretches(water, err));
    const double corner = water->index.corner;
    const wold_edit edit = {{corner, corner, -corner, -corner}, 0, water, apply};
    return wold_height_derive(water->ctx, water->terrain, &edit, 1, &water->with_beds, err);
}
