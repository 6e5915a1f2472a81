/* Bricks from columns. A layer of a brick is 64 bytes, so these loops are left to the compiler. */
#include "core/lanes.h"
#include "voxel/terrain.h"

void WOLD_KERNEL(wold_stack_load)(const wold_plot *plot, size_t corner, wold_stack *stack)
{
    uint32_t slots[64];
    for (size_t j = 0; j < 8; j++) {
        const size_t row = corner + j * WOLD_PLOT_STRIDE;
        memcpy(stack->floor + 8 * j, plot->floor + row, 8 * sizeof(int32_t));
        memcpy(stack->ground + 8 * j, plot->ground + row, 8 * sizeof(int32_t));
        memcpy(stack->cover + 8 * j, plot->cover + row, 8 * sizeof(int32_t));
        memcpy(stack->crest + 8 * j, plot->crest + row, 8 * sizeof(int32_t));
        memcpy(slots + 8 * j, plot->slots + row, 8 * sizeof(uint32_t));
        memcpy(stack->deep + 8 * j, plot->deep + row, 8);
    }
    int32_t low = INT32_MAX, high = -1;
    for (int i = 0; i < 64; i++) {
        /* A crest of -1, off the map, turns its floor into INT32_MAX. */
        low = wold_least(low, stack->floor[i] | ((stack->crest[i] >> 31) & INT32_MAX));
        high = wold_most(high, stack->crest[i]);
    }
    for (int part = 0; part < 4; part++)
        for (int i = 0; i < 64; i++)
            stack->slots[part][i] = (uint8_t)(slots[i] >> 8 * part);
    stack->low = low;
    stack->high = high;
}

/* Heights above y, held to what fits a byte and still exceeds every depth of a plot. */
static inline void above(const int32_t *restrict heights, int32_t y, int8_t *restrict out)
{
    for (int i = 0; i < 64; i++)
        out[i] = (int8_t)wold_within(heights[i] - y, -1, 127);
}

bool WOLD_KERNEL(wold_stack_fill)(const wold_plot *plot, const wold_stack *stack, int32_t y,
                                  uint8_t *cells)
{
    int8_t floor[64], ground[64], cover[64], crest[64];
    above(stack->floor, y, floor);
    above(stack->ground, y, ground);
    above(stack->cover, y, cover);
    above(stack->crest, y, crest);
    const uint8_t rock = plot->rock;
    uint8_t layers[8][64];
    for (int layer = 0; layer < 8; layer++) {
        const int8_t level = (int8_t)layer, subsoil = (int8_t)(layer + plot->subsoil_depth);
        const int8_t rocky = (int8_t)(layer + plot->rock_depth);
        const int8_t deep = (int8_t)(layer + plot->deep_depth);
        for (int i = 0; i < 64; i++) {
            const uint8_t top = stack->slots[0][i], under = stack->slots[1][i];
            const uint8_t stem = stack->slots[2][i], tip = stack->slots[3][i];
            const uint8_t bedrock = stack->deep[i];
            uint8_t slot = crest[i] >= level ? tip : 0;
            slot = cover[i] >= level ? stem : slot;
            slot = ground[i] >= level ? top : slot;
            slot = ground[i] >= subsoil ? under : slot;
            slot = ground[i] >= rocky ? rock : slot;
            slot = ground[i] >= deep ? bedrock : slot;
            layers[layer][i] = floor[i] > level ? 0 : slot;
        }
    }
    uint64_t any = 0;
    for (size_t z = 0; z < 8; z++) {
        for (size_t layer = 0; layer < 8; layer++) {
            uint64_t row;
            memcpy(&row, layers[layer] + 8 * z, 8);
            memcpy(cells + 64 * z + 8 * layer, &row, 8);
            any |= row;
        }
    }
    return any != 0;
}
