#include "format/png_read.h"

#include <spng.h>
#include <string.h>

#include "core/error.h"
#include "core/memory.h"

/* Text and colour profiles may be compressed, and we need none of them. */
#define MAX_CHUNK_BYTES ((size_t)64 << 20)

static wold_status decoder_status(int code, wold_error *err)
{
    if (code == SPNG_OK)
        return WOLD_OK;
    if (code == SPNG_EMEM)
        return wold_no_memory(err);
    if (code == SPNG_ESIGNATURE)
        return wold_fail(err, WOLD_INVALID, "this is not a PNG image; save it as one");
    return wold_fail(err, WOLD_INVALID,
                     "the PNG image is damaged or cut short (%s); copy or save it again",
                     spng_strerror(code));
}

static wold_status read_header(spng_ctx *decoder, const void *bytes, size_t size, wold_image *image,
                               int *format, wold_error *err)
{
    if (!decoder)
        return wold_no_memory(err);
    if (size < 4 || memcmp(bytes, "\x89PNG", 4) != 0)
        return decoder_status(SPNG_ESIGNATURE, err);
    struct spng_ihdr header;
    WOLD_TRY(decoder_status(spng_set_chunk_limits(decoder, MAX_CHUNK_BYTES, MAX_CHUNK_BYTES), err));
    WOLD_TRY(decoder_status(spng_set_png_buffer(decoder, bytes, size), err));
    WOLD_TRY(decoder_status(spng_get_ihdr(decoder, &header), err));

    const bool expanded = header.color_type == SPNG_COLOR_TYPE_INDEXED || header.bit_depth < 8;
    const bool colour = header.color_type & 2, alpha = header.color_type & 4;
    *format = expanded ? SPNG_FMT_RGBA8 : SPNG_FMT_PNG;
    *image = (wold_image){.width = header.width,
                          .height = header.height,
                          .channels = expanded ? 4 : (colour ? 3U : 1U) + alpha,
                          .bits = expanded ? 8 : header.bit_depth};
    return WOLD_OK;
}

static wold_status read_pixels(wold_context *ctx, spng_ctx *decoder, int format, size_t max_pixels,
                               wold_image *image, wold_error *err)
{
    const size_t count = (size_t)image->width * image->height;
    if (count > max_pixels)
        return wold_fail(err, WOLD_TOO_LARGE, "%u x %u pixels are more than the limit of %zu",
                         image->width, image->height, max_pixels);
    const size_t pixel_size = image->channels * image->bits / 8;
    void *pixels = wold_alloc(ctx, count, pixel_size);
    if (!pixels)
        return wold_no_memory(err);
    image->pixels = pixels;
    const int flags = format == SPNG_FMT_RGBA8 ? SPNG_DECODE_TRNS : 0;
    return decoder_status(spng_decode_image(decoder, pixels, count * pixel_size, format, flags),
                          err);
}

wold_status wold_png_inspect(const void *bytes, size_t size, wold_image *image, wold_error *err)
{
    *image = (wold_image){0};
    spng_ctx *decoder = spng_ctx_new(0);
    int format;
    const wold_status status = read_header(decoder, bytes, size, image, &format, err);
    spng_ctx_free(decoder);
    return status;
}

wold_status wold_png_read(wold_context *ctx, const void *bytes, size_t size, size_t max_pixels,
                          wold_image *image, wold_error *err)
{
    *image = (wold_image){0};
    spng_ctx *decoder = spng_ctx_new(0);
    int format = SPNG_FMT_PNG;
    wold_status status = read_header(decoder, bytes, size, image, &format, err);
    if (status == WOLD_OK)
        status = read_pixels(ctx, decoder, format, max_pixels, image, err);
    spng_ctx_free(decoder);
    if (status != WOLD_OK)
        wold_png_free(ctx, image);
    return status;
}

void wold_png_free(wold_context *ctx, wold_image *image)
{
    wold_free(ctx, (void *)image->pixels);
    *image = (wold_image){0};
}
