/* Writing images. */
#ifndef WOLD_FORMAT_IMAGE_H
#define WOLD_FORMAT_IMAGE_H

#include "core/buffer.h"

typedef struct wold_image {
    uint32_t width, height;
    uint32_t channels;  /* 1 grey, 2 grey and alpha, 3 RGB, 4 RGBA */
    uint32_t bits;      /* of each channel: 8, or 16 in the machine's byte order */
    const void *pixels; /* from the top row down, with no gaps */
} wold_image;

/* Both add the file to out. PNG is tuned for speed; JPEG takes 8-bit RGB or RGBA, without alpha. */
wold_status wold_png_write(const wold_image *image, wold_buffer *out, wold_error *err);
wold_status wold_jpeg_write(const wold_image *image, int quality, wold_buffer *out,
                            wold_error *err);

#endif
