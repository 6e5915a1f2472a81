#include "bundle.h"

#include <string.h>

/* cmake/Viewer.cmake defines either VIEWER_FOLDER and VIEWER_LIST, or VIEWER_LACKS. */
#ifdef VIEWER_FOLDER
#define VIEWER_LACKS NULL
#include VIEWER_LIST /* EACH_FILE, written by web/vite.config.mjs */
#else
#define EACH_FILE(DO)
#endif

/* The assembler copies a file in at once, where an array of a million numbers takes seconds. */
#define EMBED(id, name)                                                                            \
    __asm__(".pushsection .rodata\n"                                                               \
            "viewer_" #id ": .incbin \"" VIEWER_FOLDER "/" name "\"\n"                             \
            "viewer_" #id "_end:\n"                                                                \
            ".popsection");                                                                        \
    __attribute__((visibility("hidden"))) extern const char viewer_##id[], viewer_##id##_end[];
EACH_FILE(EMBED)

#define ENTRY(id, name) {name, viewer_##id, viewer_##id##_end},
static const bundled_file files[] = {EACH_FILE(ENTRY){0}};

const bundled_file *find_bundled_file(const char *name)
{
    for (const bundled_file *file = files; file->name; file++)
        if (strcmp(file->name, name) == 0)
            return file;
    return NULL;
}

const char *why_no_viewer(void)
{
    return VIEWER_LACKS;
}
