#include "support/support.h"

#include <spng.h>

#include "core/random.h"
#include "format/image.h"

static void png_reads_back_exactly_at_every_vector_width(void **state)
{
    fixture *f = *state;
    enum {
        WIDTH = 37,
        HEIGHT = 5
    };
    uint16_t pixels[WIDTH * HEIGHT * 4], decoded[WIDTH * HEIGHT * 4];
    for (size_t i = 0; i < sizeof pixels / sizeof *pixels; i++)
        pixels[i] = (uint16_t)wold_mix(i);
    const char *const levels[] = {"scalar", "sse2", "avx2", "avx512"};
    for (uint32_t form = 0; form < 32; form++) {
        wold_context *ctx = context_with(1, levels[form / 8]);
        const wold_image image = {WIDTH, HEIGHT, 1 + form % 4, form & 4 ? 16 : 8, pixels};
        wold_buffer file = {ctx};
        assert_ok(f, wold_png_write(&image, &file, &f->err));
        spng_ctx *reader = spng_ctx_new(0);
        size_t size = 0;
        assert_int_equal(spng_set_png_buffer(reader, file.bytes, file.size), 0);
        assert_int_equal(spng_decoded_image_size(reader, SPNG_FMT_PNG, &size), 0);
        assert_int_equal(size, WIDTH * HEIGHT * image.channels * image.bits / 8);
        assert_int_equal(spng_decode_image(reader, decoded, size, SPNG_FMT_PNG, 0), 0);
        assert_memory_equal(decoded, pixels, size);
        spng_ctx_free(reader);
        wold_buffer_free(&file);
        wold_context_destroy(ctx);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(png_reads_back_exactly_at_every_vector_width)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
