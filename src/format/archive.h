/* Unpacking gzip and zip files that are in memory. */
#ifndef WOLD_FORMAT_ARCHIVE_H
#define WOLD_FORMAT_ARCHIVE_H

#include "core/buffer.h"

bool wold_is_gzip(const void *bytes, size_t size);
bool wold_is_zip(const void *bytes, size_t size);

/* Adds the content to out. More than max_size bytes of it are refused. */
wold_status wold_gzip_read(const void *bytes, size_t size, size_t max_size, wold_buffer *out,
                           wold_error *err);

/* The same for one member of a zip file: the first whose name has the earliest of these endings,
 * in any letter case. endings ends with NULL. The copies that macOS adds are passed over. */
wold_status wold_zip_read(const void *bytes, size_t size, const char *const *endings,
                          size_t max_size, wold_buffer *out, wold_error *err);

#endif
