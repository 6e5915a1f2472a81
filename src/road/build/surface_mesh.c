/* The running surface, and what edges it on open ground: verges, retaining walls and guard rails.
 */
#include "road/build/mesher.h"
#include "road/build/textures.h"

#define TUNNEL_DUSK 35.0 /* metres in which daylight fades */
#define CANOPY_HEIGHT 12.0
#define RAIL_HEIGHT 0.76
#define RAIL_POST_SPACING 4.0

wold_tint wold_light_at(const wold_mesher *mesher, const wold_run *run, const wold_ring *ring,
                        double across)
{
    const wold_road_line *line = run->road->line;
    const size_t i = (size_t)(ring - run->road->rings);
    double light = 1;
    if (mesher->desc.light) {
        double p[3];
        wold_ring_point(ring, across, 0, p);
        light = wold_lerp(wold_patch_at(mesher->desc.light, p[0], p[2]), 1,
                          wold_smoothstep((ring->y - line->land[i]) / CANOPY_HEIGHT));
    }
    if (ring->inside == 0)
        return wold_grey(light);
    const double bays = line->station[i] / WOLD_LAMP_SPACING;
    const double pool = wold_smoothstep(1 - 2 * fabs(bays - round(bays)));
    const double dusk = wold_smoothstep(ring->inside / TUNNEL_DUSK);
    return (wold_tint){wold_lerp(light, 0.24 + 0.50 * pool, dusk),
                       wold_lerp(light, 0.22 + 0.40 * pool, dusk),
                       wold_lerp(light, 0.20 + 0.22 * pool, dusk)};
}

/* Where widening comes to about a lane, that lane opens in the middle, between two lines. */
static double middle_lane(const wold_road_section *section, double half)
{
    const double widening = 2 * half - section->lanes * section->lane_width;
    if (section->lanes % 2)
        return 2 * half / section->lanes;
    return 2 * half / (section->lanes + 1) *
           wold_smoothstep((widening / section->lane_width - 0.4) / 0.5);
}

static size_t paving(const wold_mesher *mesher, const wold_run *run, const wold_ring *ring,
                     int side, wold_knot *knots)
{
    const wold_road_section *section = &run->road->line->section;
    const size_t lanes = (size_t)wold_min(floor(section->lanes / 2.0), WOLD_MAX_KNOTS - 3);
    const double middle = middle_lane(section, ring->half) / 2;
    knots[0] = (wold_knot){0, .u = lanes ? WOLD_U_MIDDLE : (WOLD_U_DASHES + WOLD_U_EDGE) / 2};
    knots[1] = (wold_knot){middle, .u = lanes ? WOLD_U_DASHES : WOLD_U_EDGE};
    if (middle == 0)
        knots[0].u = WOLD_U_DASHES;
    /* Inner lanes cross the texture's middle lane, to and fro. */
    bool mirrored = false;
    for (size_t lane = 1; lane <= lanes; lane++) {
        mirrored ^= lane < lanes;
        const double u = lane < lanes ? WOLD_U_DASHES : WOLD_U_EDGE;
        knots[lane + 1] = (wold_knot){wold_lerp(middle, ring->half, (double)lane / (double)lanes),
                                      .u = mirrored ? 1 - u : u};
    }
    const size_t shoulder = lanes + 2;
    for (size_t k = 0; k < shoulder; k++)
        knots[k].up = -ring->edge_drop * knots[k].out / ring->half;
    knots[shoulder] = (wold_knot){ring->flank[side].paved, -ring->flank[side].paved_drop,
                                  .u = mirrored ? 1 - WOLD_U_SHOULDER : WOLD_U_SHOULDER};
    for (size_t k = 0; k <= shoulder; k++) {
        knots[k].tint = wold_light_at(mesher, run, ring, wold_side_sign(side) * knots[k].out);
        /* The two sides take different halves of the texture, so their wear differs. */
        knots[k].u = side == WOLD_LEFT ? 1 - knots[k].u : knots[k].u;
    }
    return shoulder + 1;
}

void wold_mesh_surface(wold_mesher *mesher, const wold_run *run)
{
    wold_sweep(mesher, run, WOLD_ASPHALT, paving);
}

/* Grey chippings by the paving, turning to the earth that the ground is painted with there. */
static size_t verge(const wold_mesher *mesher, const wold_run *run, const wold_ring *ring, int side,
                    wold_knot *knots)
{
    const wold_flank *flank = &ring->flank[side];
    const double light = wold_light_at(mesher, run, ring, wold_side_sign(side) * flank->foot).g;
    knots[0] = (wold_knot){flank->paved, -flank->paved_drop,
                           wold_tint_scaled((wold_tint){0.44F, 0.41F, 0.36F}, light)};
    knots[1] = (wold_knot){flank->foot, -flank->foot_drop,
                           wold_tint_scaled((wold_tint){0.36F, 0.29F, 0.18F}, light)};
    return 2;
}

/* Closes whatever gap the drawn ground leaves under the verge. Coarse rings are too far apart to
 * tell where there is none. */
static size_t wall(const wold_mesher *mesher, const wold_run *run, const wold_ring *ring, int side,
                   wold_knot *knots)
{
    (void)run;
    const wold_flank *flank = &ring->flank[side];
    const double top = -flank->foot_drop, coarseness = mesher->desc.omit_below;
    const double ground = wold_ground_beside(mesher, ring, side, flank->foot + 0.1);
    const double buried =
        1 + wold_min(coarseness, WOLD_LARGE_THINGS) / 2 + wold_clamp(top - ground, 0, 2);
    knots[0] = (wold_knot){flank->foot, top, wold_grey(1), .idle = ground > top && coarseness == 0};
    knots[1] = (wold_knot){flank->foot, wold_min(ground, top) - buried, wold_grey(0.85)};
    return 2;
}

static size_t rail(const wold_mesher *mesher, const wold_run *run, const wold_ring *ring, int side,
                   wold_knot *knots)
{
    static const double wave[][2] = {
        {0.06, -0.32}, {0, -0.24}, {0.07, -0.16}, {0, -0.08}, {0.06, 0}};
    const wold_flank *flank = &ring->flank[side];
    if (flank->rail < 0)
        return 0;
    const double out = wold_barrier_offset(ring, side);
    const double light = wold_light_at(mesher, run, ring, wold_side_sign(side) * out).g;
    for (size_t k = 0; k < WOLD_COUNT(wave); k++)
        knots[k] = (wold_knot){out + wave[k][0],
                               RAIL_HEIGHT * flank->rail + wave[k][1] - flank->paved_drop,
                               wold_grey(0.5 * light)};
    return WOLD_COUNT(wave);
}

static void add_rail_posts(wold_mesher *mesher, const wold_run *run)
{
    const double *station = run->road->line->station;
    for (size_t n = (size_t)ceil(station[run->first] / RAIL_POST_SPACING);
         (double)n * RAIL_POST_SPACING < station[run->last]; n++) {
        const wold_ring ring = wold_ring_at(run->road, (double)n * RAIL_POST_SPACING);
        for (int side = 0; side < 2; side++) {
            const double out = wold_barrier_offset(&ring, side) + 0.07;
            const double edge = -ring.flank[side].paved_drop;
            const wold_extent post = {
                {-0.05, 0.05}, {out, out + 0.11}, {edge - 0.3, edge + RAIL_HEIGHT - 0.03}};
            if (ring.flank[side].rail >= 1)
                wold_add_block(mesher, WOLD_STEEL, wold_grey(0.3), &ring,
                               wold_extent_on(side, post));
        }
    }
}

/* A kerb under the end of an open road, so that no gap shows there. */
static void close_end(wold_mesher *mesher, const wold_ring *ring)
{
    const wold_flank *left = &ring->flank[WOLD_LEFT], *right = &ring->flank[WOLD_RIGHT];
    const double top = -wold_max(left->paved_drop, right->paved_drop) - 0.01;
    double corners[8][3];
    wold_extent_corners(
        ring, (wold_extent){{-0.15, 0.15}, {-left->paved, right->paved}, {top, top}}, corners);
    wold_found_solid(mesher, corners);
    wold_add_solid(mesher, WOLD_CONCRETE, wold_grey(0.8), corners, false);
}

void wold_mesh_earthbound(wold_mesher *mesher, const wold_run *run)
{
    wold_sweep(mesher, run, WOLD_GRAVEL, verge);
    wold_sweep(mesher, run, WOLD_MASONRY, wall);
    if (mesher->desc.omit_below >= WOLD_SMALL_THINGS)
        return;
    wold_sweep(mesher, run, WOLD_STEEL, rail);
    add_rail_posts(mesher, run);
    const wold_road_line *line = run->road->line;
    if (!line->closed && run->first == 0)
        close_end(mesher, &run->road->rings[0]);
    if (!line->closed && run->last == line->count - 1)
        close_end(mesher, &run->road->rings[run->last]);
}
