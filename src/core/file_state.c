#include "core/file_state.h"

#include <sys/stat.h>

uint64_t wold_print_file_state(uint64_t print, const char *path)
{
    struct stat info;
    if (stat(path, &info) != 0)
        return WOLD_PRINT_UNKNOWN;
    const uint64_t state[] = {info.st_dev, info.st_ino, (uint64_t)info.st_size,
                              (uint64_t)info.st_mtim.tv_sec, (uint64_t)info.st_mtim.tv_nsec};
    return wold_print_bytes(print, state, sizeof state);
}
