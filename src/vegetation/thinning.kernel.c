/* Matérn's second hard-core process on a jittered lattice. Whether a candidate stays depends on its
 * neighbours' ranks and not on their fates, so blocks need no order. */
#include "vegetation/thinning.h"

#include "core/lanes.h"

static inline vu32 scramble(vu32 bits)
{
    bits = (bits ^ (bits >> 16)) * 0x7FEB352DU;
    bits = (bits ^ (bits >> 15)) * 0x846CA68BU;
    return bits ^ (bits >> 16);
}

static void place_row(wold_thinning *block, int row)
{
    const uint64_t key = block->row_keys[row];
    for (int i = 0; i < WOLD_BLOCK_SIDE + 2 * WOLD_THIN_MARGIN; i += WOLD_LANES) {
        const vu32 column = (vu32)v_iota() + (block->first_column + (uint32_t)i);
        const vu32 bits = scramble((column * 0x9E3779B1U + (uint32_t)key) ^ (uint32_t)(key >> 32));
        v_store(&block->u[row][i], v_to_float((vi32)(bits & 1023)) * 0x1p-10F);
        v_store(&block->v[row][i], v_to_float((vi32)(bits >> 10 & 1023)) * 0x1p-10F);
        v_store(&block->rank[row][i], v_to_float((vi32)(bits >> 20)));
    }
}

static inline vi32 beaten_at(const wold_thinning *block, int row, int column, int reach)
{
    const vf32 u = v_load(&block->u[row][column]), v = v_load(&block->v[row][column]);
    const vf32 rank = v_load(&block->rank[row][column]);
    const float limit = block->separation * block->separation;
    vi32 beaten = {0};
    for (int j = -reach; j <= reach; j++) {
        for (int i = -reach; i <= reach; i++) {
            if (i == 0 && j == 0)
                continue;
            const vf32 du = v_load(&block->u[row + j][column + i]) + (float)i - u;
            const vf32 dv = v_load(&block->v[row + j][column + i]) + (float)j - v;
            /* Ranks are whole numbers; the earlier square wins a tie. */
            const float tie = j < 0 || (j == 0 && i < 0) ? 0.5F : 0;
            const vf32 rival = v_load(&block->rank[row + j][column + i]) + tie;
            beaten |= (du * du + dv * dv < limit) & (rival > rank);
        }
    }
    return beaten;
}

void WOLD_KERNEL(wold_thin)(wold_thinning *block)
{
    const int reach = (int)__builtin_ceilf(block->separation);
    for (int row = -reach; row < WOLD_BLOCK_SIDE + reach; row++)
        place_row(block, WOLD_THIN_MARGIN + row);
    for (int j = 0; j < WOLD_BLOCK_SIDE; j++) {
        for (int i = 0; i < WOLD_BLOCK_SIDE; i += WOLD_LANES) {
            const int row = WOLD_THIN_MARGIN + j, column = WOLD_THIN_MARGIN + i;
            /* The usual reach is spelt out so that its loops unroll. */
            const vi32 beaten = reach == 1 ? beaten_at(block, row, column, 1)
                                           : beaten_at(block, row, column, reach);
            memcpy(&block->beaten[j][i], &beaten, sizeof beaten);
        }
    }
}
