/* The PNG filter that Wold writes. */
#ifndef WOLD_FORMAT_PNG_FILTER_H
#define WOLD_FORMAT_PNG_FILTER_H

#include "core/simd.h"

/* PNG's Up filter: each byte less the one above it. With swap_pairs, 16-bit samples are turned
 * from little-endian to PNG's order as well. */
typedef void wold_png_filter_fn(const uint8_t *row, const uint8_t *above, size_t size,
                                bool swap_pairs, uint8_t *out);
WOLD_KERNEL_DECLARE(wold_png_filter_fn, wold_png_filter_up);

#endif
