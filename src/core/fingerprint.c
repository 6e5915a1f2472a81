#include "core/fingerprint.h"

#include <string.h>
#include <xxhash.h>

uint64_t wold_print_bytes(uint64_t print, const void *bytes, size_t size)
{
    if (print == WOLD_PRINT_UNKNOWN)
        return print;
    /* Hashing with a seed first derives a secret from it, which costs more than this does. */
    const uint64_t both[2] = {print, XXH3_64bits(bytes, size)};
    const uint64_t hash = XXH3_64bits(both, sizeof both);
    return hash == WOLD_PRINT_UNKNOWN ? WOLD_PRINT_START : hash;
}

uint64_t wold_print_number(uint64_t print, double number)
{
    return wold_print_bytes(print, &number, sizeof number);
}

uint64_t wold_print_text(uint64_t print, const char *text)
{
    return wold_print_bytes(print, text ? text : "", text ? strlen(text) + 1 : 0);
}

uint64_t wold_print_join(uint64_t print, uint64_t other)
{
    return other == WOLD_PRINT_UNKNOWN ? other : wold_print_bytes(print, &other, sizeof other);
}
