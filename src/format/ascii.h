/* Letters and blanks without the locale. */
#ifndef WOLD_FORMAT_ASCII_H
#define WOLD_FORMAT_ASCII_H

#include <stdbool.h>

static inline bool wold_ascii_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

static inline bool wold_ascii_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline char wold_ascii_lower(char c)
{
    return c >= 'A' && c <= 'Z' ? (char)(c - 'A' + 'a') : c;
}

/* Equal but for letter case. */
static inline bool wold_ascii_same(const char *a, const char *b)
{
    for (; *a && wold_ascii_lower(*a) == wold_ascii_lower(*b); a++)
        b++;
    return !*a && !*b;
}

#endif
