#include "format/npz.h"

#include <libdeflate.h>
#include <stdio.h>
#include <string.h>

#include "core/error.h"
#include "core/jobs.h"
#include "core/memory.h"
#include "format/huffman.h"

enum {
    NPY_HEADER_SIZE = 128
};

static const struct {
    const char *code;
    size_t size;
} types[] = {[WOLD_NPY_FLOAT32] = {"<f4", 4},
             [WOLD_NPY_INT32] = {"<i4", 4},
             [WOLD_NPY_UINT32] = {"<u4", 4},
             [WOLD_NPY_UINT8] = {"|u1", 1}};

typedef struct member {
    wold_buffer packed;
    size_t offset;
    uint32_t crc;
} member;

typedef struct archive {
    wold_context *ctx;
    const wold_npy *arrays;
    member *members;
} archive;

static size_t row_size(const wold_npy *array)
{
    return (array->columns ? array->columns : 1) * types[array->type].size;
}

static size_t plain_size(const wold_npy *array)
{
    return NPY_HEADER_SIZE + array->rows * row_size(array);
}

static void put_header(const wold_npy *array, uint8_t *bytes)
{
    static const uint8_t start[] = {0x93, 'N', 'U', 'M', 'P', 'Y', 1, 0, NPY_HEADER_SIZE - 10, 0};
    char columns[24] = "", text[NPY_HEADER_SIZE];
    if (array->columns)
        snprintf(columns, sizeof columns, " %zu", array->columns);
    const int size =
        snprintf(text, sizeof text, "{'descr': '%s', 'fortran_order': False, 'shape': (%zu,%s), }",
                 types[array->type].code, array->rows, columns);
    memset(bytes, ' ', NPY_HEADER_SIZE);
    memcpy(bytes, start, sizeof start);
    memcpy(bytes + sizeof start, text, (size_t)size);
    bytes[NPY_HEADER_SIZE - 1] = '\n';
}

static void add_piece(member *m, const uint8_t *bytes, size_t size)
{
    m->crc = libdeflate_crc32(m->crc, bytes, size);
    wold_huffman_add(&m->packed, bytes, size);
}

static wold_status pack_member(void *work, size_t index, wold_error *err)
{
    const archive *a = work;
    const wold_npy *array = &a->arrays[index];
    member *m = &a->members[index];
    m->packed.ctx = a->ctx;
    uint8_t *piece = wold_alloc(a->ctx, WOLD_HUFFMAN_PIECE, 1);
    if (!piece)
        return wold_no_memory(err);
    put_header(array, piece);
    add_piece(m, piece, NPY_HEADER_SIZE);
    const size_t most = WOLD_HUFFMAN_PIECE / row_size(array);
    for (size_t done = 0; done < array->rows; done += most) {
        const size_t rows = array->rows - done < most ? array->rows - done : most;
        array->fill(array->cursor, piece, rows);
        add_piece(m, piece, rows * row_size(array));
    }
    wold_huffman_end(&m->packed);
    wold_free(a->ctx, piece);
    return wold_buffer_status(&m->packed, err);
}

/* Little-endian. */
static void add_number(wold_buffer *out, uint64_t value, int size)
{
    for (int i = 0; i < size; i++)
        wold_buffer_add(out, &(uint8_t){(uint8_t)(value >> 8 * i)}, 1);
}

/* What a member's own header and its entry in the directory share. */
static void add_description(const wold_npy *array, const member *m, wold_buffer *out)
{
    add_number(out, 20, 2); /* the version needed */
    add_number(out, 0, 2);  /* flags */
    add_number(out, 8, 2);  /* deflated */
    add_number(out, 0, 2);  /* at midnight */
    add_number(out, 33, 2); /* on 1 January 1980, the earliest date there is */
    add_number(out, m->crc, 4);
    add_number(out, m->packed.size, 4);
    add_number(out, plain_size(array), 4);
    add_number(out, strlen(array->name) + 4, 2);
    add_number(out, 0, 2); /* no extra field */
}

static void add_archive(const archive *a, size_t count, wold_buffer *out)
{
    const size_t start = out->size;
    for (size_t i = 0; i < count; i++) {
        a->members[i].offset = out->size - start;
        wold_buffer_add_text(out, "PK\3\4");
        add_description(&a->arrays[i], &a->members[i], out);
        wold_buffer_printf(out, "%s.npy", a->arrays[i].name);
        wold_buffer_add(out, a->members[i].packed.bytes, a->members[i].packed.size);
    }
    const size_t directory = out->size;
    for (size_t i = 0; i < count; i++) {
        wold_buffer_add_text(out, "PK\1\2");
        add_number(out, 20, 2); /* the version that made it */
        add_description(&a->arrays[i], &a->members[i], out);
        add_number(out, 0, 6); /* no comment; the first disk; binary */
        add_number(out, 0, 4); /* no permissions */
        add_number(out, a->members[i].offset, 4);
        wold_buffer_printf(out, "%s.npy", a->arrays[i].name);
    }
    const size_t end = out->size;
    wold_buffer_add_text(out, "PK\5\6");
    add_number(out, 0, 4); /* one disk */
    add_number(out, count, 2);
    add_number(out, count, 2);
    add_number(out, end - directory, 4);
    add_number(out, directory - start, 4);
    add_number(out, 0, 2); /* no comment */
}

wold_status wold_npz_write(const wold_npy *arrays, size_t count, wold_buffer *out, wold_error *err)
{
    size_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += plain_size(&arrays[i]);
    /* The margin is for headers, and for data that deflating makes larger. */
    if (total > UINT32_MAX - (UINT32_MAX >> 6))
        return wold_fail(err, WOLD_TOO_LARGE, "an .npz file cannot hold more than 4 GiB");
    archive a = {out->ctx, arrays, WOLD_NEW(out->ctx, member, count)};
    if (!a.members)
        return wold_no_memory(err);
    const wold_status status = wold_parallel_for(a.ctx, count, pack_member, &a, err);
    if (status == WOLD_OK)
        add_archive(&a, count, out);
    for (size_t i = 0; i < count; i++)
        wold_buffer_free(&a.members[i].packed);
    wold_free(a.ctx, a.members);
    return status == WOLD_OK ? wold_buffer_status(out, err) : status;
}
