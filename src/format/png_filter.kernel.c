#include "format/png_filter.h"

#include "core/lanes.h"

typedef uint8_t bytes __attribute__((vector_size(4 * WOLD_LANES)));
typedef uint16_t pairs __attribute__((vector_size(4 * WOLD_LANES)));

void WOLD_KERNEL(wold_png_filter_up)(const uint8_t *row, const uint8_t *above, size_t size,
                                     bool swap_pairs, uint8_t *out)
{
    size_t i = 0;
    for (; i + sizeof(bytes) <= size; i += sizeof(bytes)) {
        bytes a, b;
        memcpy(&a, row + i, sizeof a);
        memcpy(&b, above + i, sizeof b);
        pairs change = (pairs)(a - b);
        if (swap_pairs)
            change = change << 8 | change >> 8;
        memcpy(out + i, &change, sizeof change);
    }
    for (; i < size; i++)
        out[i ^ swap_pairs] = (uint8_t)(row[i] - above[i]);
}
