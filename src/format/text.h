/* Text as people save it. */
#ifndef WOLD_FORMAT_TEXT_H
#define WOLD_FORMAT_TEXT_H

#include "core/buffer.h"

/* Adds bytes to out as UTF-8 without a byte-order mark. They may be UTF-8, UTF-16 of either order,
 * or, failing those, Windows-1252. Line ends are left alone. */
void wold_text_decode(const void *bytes, size_t size, wold_buffer *out);

/* The length of the well-formed UTF-8 character that text starts with, or 0. */
size_t wold_utf8_length(const uint8_t *text, size_t size);

/* Adds text as the content of an XML, SVG or HTML element or quoted attribute. */
void wold_text_add_markup(wold_buffer *out, const char *text);

#endif
