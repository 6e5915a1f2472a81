/* Deflate (RFC 1951) with Huffman codes and runs of zeros alone, for arrays of numbers and filtered
 * images. They hold few other repeats worth searching for, so this is several times quicker than
 * libdeflate's quickest level, at up to a quarter more bytes. It also takes its input in pieces,
 * which libdeflate cannot: they are packed in parallel, and a re-bake keeps those that stand. */
#ifndef WOLD_FORMAT_HUFFMAN_H
#define WOLD_FORMAT_HUFFMAN_H

#include "core/buffer.h"

/* Pieces near this size pay for their code, and still follow the data as it changes. */
#define WOLD_HUFFMAN_PIECE 32768

/* Adds a piece of a raw deflate stream, under 2 GB. Pieces are independent and end on a byte. */
void wold_huffman_add(wold_buffer *out, const void *bytes, size_t size);
/* Ends the stream. */
void wold_huffman_end(wold_buffer *out);

/* False unless the pieces hold exactly size bytes. */
bool wold_huffman_unpack(wold_context *ctx, const void *pieces, size_t packed_size, void *bytes,
                         size_t size);

#endif
