#include "core/fingerprint.h"
#include "source_hash.h"

const char *wold_version(void)
{
    return WOLD_VERSION;
}

uint64_t wold_print_of_code(void)
{
    return wold_print_text(WOLD_PRINT_START, WOLD_SOURCE_HASH);
}
