/* The viewer's files, built into the command. */
#ifndef WOLD_APP_SERVE_BUNDLE_H
#define WOLD_APP_SERVE_BUNDLE_H

typedef struct bundled_file {
    const char *name;
    const char *start, *end;
} bundled_file;

/* NULL if the viewer has no file of that name. */
const bundled_file *find_bundled_file(const char *name);

/* Why this build has no viewer, or NULL if it has one. */
const char *why_no_viewer(void);

#endif
