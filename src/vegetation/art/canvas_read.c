/* A glTF texture, PNG or JPEG, as a canvas. */
#include <turbojpeg.h>

#include "core/error.h"
#include "format/png_read.h"
#include "vegetation/art/canvas.h"

#define MAX_SIDE 8192

static wold_status read_jpeg(tjhandle decoder, wold_arena *arena, const void *bytes, size_t size,
                             wold_canvas *out, wold_error *err)
{
    int width = 0, height = 0, subsampling = 0, colours = 0;
    if (tjDecompressHeader3(decoder, bytes, size, &width, &height, &subsampling, &colours) ||
        width < 1 || height < 1)
        return wold_fail(err, WOLD_INVALID, "a texture is neither PNG nor JPEG; export it as one");
    if (width > MAX_SIDE || height > MAX_SIDE)
        return wold_fail(err, WOLD_TOO_LARGE,
                         "a texture is %d by %d pixels; scale it to %d or less", width, height,
                         MAX_SIDE);
    *out = wold_canvas_make(arena, width, height);
    if (!out->pixels)
        return wold_no_memory(err);
    if (tjDecompress2(decoder, bytes, size, *out->pixels, width, 0, height, TJPF_RGBA,
                      TJFLAG_ACCURATEDCT | TJFLAG_LIMITSCANS))
        return wold_fail(err, WOLD_INVALID, "a JPEG texture is damaged; export the model again");
    return WOLD_OK;
}

static void widen(const wold_image *image, const wold_canvas *canvas)
{
    const uint32_t channels = image->channels;
    for (size_t i = 0; i < (size_t)image->width * image->height; i++) {
        for (uint32_t k = 0; k < 4; k++) {
            const size_t at = i * channels + (k == 3 ? channels - 1 : channels > 2 ? k : 0);
            const uint8_t value = image->bits == 16
                                      ? (uint8_t)(((const uint16_t *)image->pixels)[at] >> 8)
                                      : ((const uint8_t *)image->pixels)[at];
            canvas->pixels[i][k] = k == 3 && channels % 2 ? 255 : value;
        }
    }
}

wold_status wold_canvas_read(wold_arena *arena, const void *bytes, size_t size, wold_canvas *out,
                             wold_error *err)
{
    if (size && *(const uint8_t *)bytes == 0x89) {
        wold_image image;
        WOLD_TRY(wold_png_read(arena->ctx, bytes, size, (size_t)MAX_SIDE * MAX_SIDE, &image, err));
        *out = wold_canvas_make(arena, (int)image.width, (int)image.height);
        if (out->pixels)
            widen(&image, out);
        wold_png_free(arena->ctx, &image);
        return out->pixels ? WOLD_OK : wold_no_memory(err);
    }
    tjhandle decoder = tjInitDecompress();
    if (!decoder)
        return wold_no_memory(err);
    const wold_status status = read_jpeg(decoder, arena, bytes, size, out, err);
    tjDestroy(decoder);
    return status;
}
