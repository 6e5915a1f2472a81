#include "format/huffman.h"

#include <string.h>

enum {
    END_OF_BLOCK = 256,
    SYMBOLS = 257,
    LONGEST = 14, /* bits: four codes and a byte's remainder fit in 64 */
    OVERHEAD = 192 /* bytes, for a piece's header and ending */
};

typedef struct code {
    uint16_t bits[SYMBOLS]; /* the first to be sent is the lowest */
    uint8_t lengths[SYMBOLS];
} code;

static void count_bytes(const uint8_t *bytes, size_t size, uint32_t counts[SYMBOLS])
{
    /* Separate tables keep a run of one value from waiting on its own count. */
    uint32_t tables[8][SYMBOLS] = {{0}};
    size_t i = 0;
    for (; i + 8 <= size; i += 8)
        for (size_t k = 0; k < 8; k++)
            tables[k][bytes[i + k]]++;
    for (; i < size; i++)
        tables[0][bytes[i]]++;
    memset(counts, 0, SYMBOLS * sizeof *counts);
    for (size_t k = 0; k < 8; k++)
        for (size_t symbol = 0; symbol < SYMBOLS; symbol++)
            counts[symbol] += tables[k][symbol];
    counts[END_OF_BLOCK] = 1;
}

/* Lists the symbols in use, rarest first, and returns how many there are. */
static int sort_symbols(const uint32_t counts[SYMBOLS], uint16_t order[SYMBOLS])
{
    int used = 0;
    for (int symbol = 0; symbol < SYMBOLS; symbol++) {
        if (!counts[symbol])
            continue;
        int at = used++;
        for (; at > 0 && counts[order[at - 1]] > counts[symbol]; at--)
            order[at] = order[at - 1];
        order[at] = (uint16_t)symbol;
    }
    return used;
}

/* Huffman's tree by two queues, with no weight under `least`. Returns whether the codes are short
 * enough. */
static bool find_lengths(const uint32_t counts[SYMBOLS], const uint16_t *order, int used,
                         uint32_t least, code *c)
{
    uint64_t weights[2 * SYMBOLS] = {0};
    int parents[2 * SYMBOLS] = {0}, depths[2 * SYMBOLS] = {0};
    for (int i = 0; i < used; i++)
        weights[i] = counts[order[i]] > least ? counts[order[i]] : least;
    const int root = 2 * used - 2;
    for (int leaf = 0, branch = used, next = used; next <= root; next++) {
        for (int child = 0; child < 2; child++) {
            const bool take_leaf = leaf < used && (branch == next || weights[leaf] <= weights[branch]);
            const int lightest = take_leaf ? leaf++ : branch++;
            parents[lightest] = next;
            weights[next] += weights[lightest];
        }
    }
    for (int i = root - 1; i >= 0; i--) {
        depths[i] = depths[parents[i]] + 1;
        if (depths[i] > LONGEST)
            return false;
    }
    for (int i = 0; i < used; i++)
        c->lengths[order[i]] = (uint8_t)depths[i];
    return true;
}

static uint16_t reversed(uint32_t bits, int length)
{
    bits = (bits & 0x5555) << 1 | (bits >> 1 & 0x5555);
    bits = (bits & 0x3333) << 2 | (bits >> 2 & 0x3333);
    return (uint16_t)(__builtin_bswap16((uint16_t)((bits & 0x0F0F) << 4 | (bits >> 4 & 0x0F0F))) >>
                      (16 - length));
}

static void make_code(const uint32_t counts[SYMBOLS], code *c)
{
    uint16_t order[SYMBOLS];
    const int used = sort_symbols(counts, order);
    /* Treating rare symbols as commoner flattens the tree. */
    uint32_t least = 1;
    while (!find_lengths(counts, order, used, least, c))
        least *= 2;
    uint32_t of_length[LONGEST + 1] = {0}, next[LONGEST + 1] = {0};
    for (int i = 0; i < used; i++)
        of_length[c->lengths[order[i]]]++;
    for (int length = 1; length <= LONGEST; length++)
        next[length] = (next[length - 1] + of_length[length - 1]) << 1;
    for (int symbol = 0; symbol < SYMBOLS; symbol++)
        if (c->lengths[symbol])
            c->bits[symbol] = reversed(next[c->lengths[symbol]]++, c->lengths[symbol]);
}

typedef struct bit_writer {
    uint8_t *at; /* has 8 bytes of room */
    uint64_t waiting;
    unsigned count; /* of the bits that are waiting: under 8 */
} bit_writer;

/* At most 56 bits. */
static inline void put(bit_writer *w, uint64_t bits, unsigned count)
{
    w->waiting |= bits << w->count;
    w->count += count;
    memcpy(w->at, &w->waiting, 8);
    w->at += w->count / 8;
    w->waiting >>= w->count & 56;
    w->count %= 8;
}

static inline void put_header(bit_writer *w, const code *c)
{
    put(w, 2 << 1, 3); /* not the last block; dynamic codes */
    put(w, 0, 5);      /* 257 symbols */
    put(w, 1, 5);      /* 2 distances, never used */
    put(w, 15, 4);     /* 19 kinds of code length: the 3 for repeats unused, the rest 4 bits each */
    for (int kind = 0; kind < 19; kind++)
        put(w, kind < 3 ? 0 : 4, 3);
    for (int symbol = 0; symbol < SYMBOLS + 2; symbol++)
        put(w, reversed(symbol < SYMBOLS ? c->lengths[symbol] : 1, 4), 4);
}

void wold_huffman_add(wold_buffer *out, const void *bytes, size_t size)
{
    if (!size)
        return;
    const uint8_t *in = bytes;
    uint32_t counts[SYMBOLS];
    code c = {{0}};
    count_bytes(in, size, counts);
    make_code(counts, &c);
    size_t total = 0;
    for (int symbol = 0; symbol < SYMBOLS; symbol++)
        total += (size_t)counts[symbol] * c.lengths[symbol];
    bit_writer w = {wold_buffer_extend(out, total / 8 + OVERHEAD)};
    if (!w.at)
        return;
    put_header(&w, &c);
    size_t i = 0;
    for (; i + 4 <= size; i += 4) {
        uint64_t bits = 0;
        unsigned count = 0;
        for (size_t k = 0; k < 4; k++) {
            bits |= (uint64_t)c.bits[in[i + k]] << count;
            count += c.lengths[in[i + k]];
        }
        put(&w, bits, count);
    }
    for (; i < size; i++)
        put(&w, c.bits[in[i]], c.lengths[in[i]]);
    put(&w, c.bits[END_OF_BLOCK], c.lengths[END_OF_BLOCK]);
    /* An empty stored block brings the stream to a whole byte. */
    put(&w, 0, 3);
    put(&w, 0, (8 - w.count) % 8);
    put(&w, 0xFFFF0000U, 32);
    wold_buffer_truncate(out, (size_t)(w.at - out->bytes));
}

void wold_huffman_end(wold_buffer *out)
{
    wold_buffer_add(out, "\x03\x00", 2); /* a last, empty block */
}
