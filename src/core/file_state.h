/* Telling that a file has changed, without reading it. */
#ifndef WOLD_CORE_FILE_STATE_H
#define WOLD_CORE_FILE_STATE_H

#include "core/fingerprint.h"

/* Adds the file's identity, size and time of change; unknown if there is no such file. It holds on
 * this machine only, so it must not reach output. */
uint64_t wold_print_file_state(uint64_t print, const char *path);

#endif
