#include "core/random.h"
#include "format/png_read.h"
#include "support/support.h"

enum {
    WIDTH = 13,
    HEIGHT = 7
};

static wold_buffer noisy_png(fixture *f, uint32_t channels, uint32_t bits, uint16_t *pixels)
{
    for (size_t i = 0; i < (size_t)4 * WIDTH * HEIGHT; i++)
        pixels[i] = (uint16_t)wold_mix(i);
    wold_buffer png = {f->ctx};
    assert_ok(f,
              wold_png_write(&(wold_image){WIDTH, HEIGHT, channels, bits, pixels}, &png, &f->err));
    return png;
}

static void every_layout_reads_back(void **state)
{
    fixture *f = *state;
    uint16_t pixels[4 * WIDTH * HEIGHT];
    for (uint32_t bits = 8; bits <= 16; bits += 8) {
        for (uint32_t channels = 1; channels <= 4; channels++) {
            wold_buffer png = noisy_png(f, channels, bits, pixels);
            wold_image image;
            assert_ok(f, wold_png_read(f->ctx, png.bytes, png.size, 91, &image, &f->err));
            assert_true(image.width == WIDTH && image.channels == channels && image.bits == bits);
            assert_memory_equal(image.pixels, pixels, WIDTH * HEIGHT * channels * bits / 8);
            wold_png_free(f->ctx, &image);
            wold_buffer_free(&png);
        }
    }
}

static void short_and_oversized_images_are_refused(void **state)
{
    fixture *f = *state;
    uint16_t pixels[4 * WIDTH * HEIGHT];
    wold_buffer png = noisy_png(f, 1, 16, pixels);
    wold_image image;
    assert_refused(f, wold_png_read(f->ctx, png.bytes, png.size, 90, &image, &f->err),
                   WOLD_TOO_LARGE, "13 x 7");
    /* The last 41 bytes hold no pixels: the band's ending (7) and its checksum (4), the chunk that
     * ends the stream (18), and the end mark (12). */
    for (size_t size = 0; size < png.size - 41; size++) {
        assert_refused(f, wold_png_read(f->ctx, png.bytes, size, 91, &image, &f->err), WOLD_INVALID,
                       "PNG");
        assert_null(image.pixels);
    }
    wold_buffer_free(&png);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_layout_reads_back),
        TEST(short_and_oversized_images_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
