#include <libdeflate.h>
#include <string.h>

#include "core/random.h"
#include "format/huffman.h"
#include "support/support.h"

static uint8_t plain[200000], unpacked[sizeof plain];

/* Packs the first `size` bytes in pieces, has libdeflate unpack them, and returns the packed size.
 */
static double round_trip(fixture *f, size_t size, size_t piece)
{
    wold_buffer out = {f->ctx};
    for (size_t done = 0; done < size; done += piece)
        wold_huffman_add(&out, plain + done, size - done < piece ? size - done : piece);
    wold_huffman_end(&out);
    struct libdeflate_decompressor *reader = libdeflate_alloc_decompressor();
    assert_int_equal(
        libdeflate_deflate_decompress(reader, out.bytes, out.size, unpacked, size, NULL),
        LIBDEFLATE_SUCCESS);
    assert_memory_equal(unpacked, plain, size);
    libdeflate_free_decompressor(reader);
    const double packed = (double)out.size;
    wold_buffer_free(&out);
    return packed;
}

static void bytes_pack_to_their_entropy(void **state)
{
    wold_random random = {1};
    for (unsigned bits = 1; bits <= 8; bits++) {
        for (size_t i = 0; i < sizeof plain; i++)
            plain[i] = (uint8_t)(wold_random_bits(&random) >> (64 - bits));
        /* The end-of-block symbol lengthens one code by a bit. */
        assert_between(round_trip(*state, sizeof plain, WOLD_HUFFMAN_PIECE) * 8 / sizeof plain,
                       bits, bits + 0.06 + 1.0 / (1 << bits));
    }
    for (size_t size = 0; size < 40; size++)
        round_trip(*state, size, 1 + size % 11);
}

static void one_value_takes_a_bit_a_byte(void **state)
{
    memset(plain, 7, sizeof plain);
    assert_near(round_trip(*state, sizeof plain, sizeof plain), sizeof plain / 8.0, 200);
}

static void counts_that_would_need_long_codes_still_unpack(void **state)
{
    /* Fibonacci counts give the deepest tree there is. */
    size_t size = 0;
    for (size_t a = 1, b = 2, value = 0; size + a <= sizeof plain; b += a, a = b - a, value++) {
        memset(plain + size, (int)value, a);
        size += a;
    }
    assert_between(round_trip(*state, size, size) * 8 / (double)size, 2.5, 2.7);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(bytes_pack_to_their_entropy),
        TEST(one_value_takes_a_bit_a_byte),
        TEST(counts_that_would_need_long_codes_still_unpack),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
