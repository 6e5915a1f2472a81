#include "format/image.h"

#include <libdeflate.h>
#include <string.h>
#include <turbojpeg.h>

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"
#include "format/png_filter.h"

static void put_u32(uint8_t *bytes, uint32_t value)
{
    for (int i = 0; i < 4; i++)
        bytes[i] = (uint8_t)(value >> (24 - 8 * i));
}

/* Returns where the chunk starts, for end_chunk. */
static size_t begin_chunk(wold_buffer *out, const char *type)
{
    const size_t start = out->size;
    wold_buffer_add(out, "size", 4);
    wold_buffer_add(out, type, 4);
    return start;
}

static void end_chunk(wold_buffer *out, size_t start)
{
    if (!wold_buffer_extend(out, 4))
        return;
    const size_t size = out->size - start - 12;
    put_u32(out->bytes + start, (uint32_t)size);
    put_u32(out->bytes + out->size - 4, libdeflate_crc32(0, out->bytes + start + 4, size + 4));
}

static void add_header(const wold_image *image, wold_buffer *out)
{
    static const uint8_t colour_types[] = {0, 0, 4, 2, 6};
    uint8_t header[13] = {[8] = (uint8_t)image->bits, [9] = colour_types[image->channels]};
    put_u32(header, image->width);
    put_u32(header + 4, image->height);
    wold_buffer_add(out, "\x89PNG\r\n\x1A\n", 8);
    const size_t chunk = begin_chunk(out, "IHDR");
    wold_buffer_add(out, header, sizeof header);
    end_chunk(out, chunk);
}

/* One filter for every row, and the quickest deflate: choosing filters costs more than it saves. */
static void add_pixels(const wold_image *image, struct libdeflate_compressor *compressor,
                       uint8_t *filtered, size_t row_size, wold_buffer *out)
{
    wold_png_filter_fn *filter = WOLD_KERNEL_PICK(out->ctx->simd, wold_png_filter_up);
    const size_t size = (row_size + 1) * image->height;
    const uint8_t *above = memset(filtered + size, 0, row_size);
    for (size_t j = 0; j < image->height; j++) {
        const uint8_t *row = (const uint8_t *)image->pixels + j * row_size;
        filtered[j * (row_size + 1)] = 2;
        filter(row, above, row_size, image->bits == 16, filtered + j * (row_size + 1) + 1);
        above = row;
    }
    const size_t chunk = begin_chunk(out, "IDAT");
    const size_t bound = libdeflate_zlib_compress_bound(compressor, size);
    uint8_t *packed = wold_buffer_extend(out, bound);
    if (packed)
        wold_buffer_truncate(
            out, chunk + 8 + libdeflate_zlib_compress(compressor, filtered, size, packed, bound));
    end_chunk(out, chunk);
}

wold_status wold_png_write(const wold_image *image, wold_buffer *out, wold_error *err)
{
    const size_t row_size = (size_t)image->width * image->channels * image->bits / 8;
    /* A spare row of zeros stands above the first. */
    uint8_t *filtered = wold_alloc(out->ctx, row_size + 1, (size_t)image->height + 1);
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(1);
    if (filtered && compressor) {
        add_header(image, out);
        add_pixels(image, compressor, filtered, row_size, out);
        end_chunk(out, begin_chunk(out, "IEND"));
    } else {
        out->failed = true;
    }
    libdeflate_free_compressor(compressor);
    wold_free(out->ctx, filtered);
    return wold_buffer_status(out, err);
}

wold_status wold_jpeg_write(const wold_image *image, int quality, wold_buffer *out, wold_error *err)
{
    const int width = (int)image->width, height = (int)image->height;
    const size_t start = out->size;
    unsigned long size = tjBufSize(width, height, TJSAMP_420);
    unsigned char *packed = wold_buffer_extend(out, size);
    tjhandle encoder = packed ? tjInitCompress() : NULL;
    if (!encoder)
        return wold_no_memory(err);
    /* The accurate transform is the one whose vector versions agree bit for bit. */
    const int failed = tjCompress2(encoder, image->pixels, width, 0, height,
                                   image->channels == 4 ? TJPF_RGBX : TJPF_RGB, &packed, &size,
                                   TJSAMP_420, quality, TJFLAG_NOREALLOC | TJFLAG_ACCURATEDCT);
    tjDestroy(encoder);
    wold_buffer_truncate(out, start + size);
    return failed ? wold_no_memory(err) : WOLD_OK;
}
