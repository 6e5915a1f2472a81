/* Reading PNG images. */
#ifndef WOLD_FORMAT_PNG_READ_H
#define WOLD_FORMAT_PNG_READ_H

#include "format/image.h"

/* The size, channels and bits that wold_png_read would give, from the header; pixels is NULL. */
wold_status wold_png_inspect(const void *bytes, size_t size, wold_image *image, wold_error *err);

/* Samples keep their values and channels, except that a palette, or grey of under 8 bits, becomes
 * 8-bit RGBA. More than max_pixels are refused before memory is spent. */
wold_status wold_png_read(wold_context *ctx, const void *bytes, size_t size, size_t max_pixels,
                          wold_image *image, wold_error *err);

/* Frees the pixels of an image that was read. Accepts one that is all zero. */
void wold_png_free(wold_context *ctx, wold_image *image);

#endif
