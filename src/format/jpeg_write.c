#include "format/image.h"

#include <turbojpeg.h>

#include "core/error.h"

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
