/* Writing NumPy's .npz: a deflated zip of .npy arrays. */
#ifndef WOLD_FORMAT_NPZ_H
#define WOLD_FORMAT_NPZ_H

#include "core/buffer.h"

typedef enum wold_npy_type {
    WOLD_NPY_FLOAT32,
    WOLD_NPY_INT32,
    WOLD_NPY_UINT32,
    WOLD_NPY_UINT8
} wold_npy_type;

typedef struct wold_npy {
    const char *name; /* without ".npy" */
    wold_npy_type type;
    size_t rows, columns; /* 0 columns for a flat array; at most 1024 */
    /* Writes the next rows. Called in order, from any one thread, until it has given them all. */
    void (*fill)(void *cursor, void *values, size_t rows);
    void *cursor;
} wold_npy;

/* Adds the file to out. The arrays are compressed in parallel, and may total 4 GiB. */
wold_status wold_npz_write(const wold_npy *arrays, size_t count, wold_buffer *out, wold_error *err);

#endif
