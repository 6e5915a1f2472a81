/* The project: the document that a world is compiled from. docs/project-file.md gives its keys.
 * Unlike most objects it can be changed, by one thread at a time. */
#ifndef WOLD_PROJECT_H
#define WOLD_PROJECT_H

#include "context.h"

typedef struct wold_project wold_project;

/* Procedural ground with a forest and no roads: {"wold": 1}. */
WOLD_API wold_status wold_project_create(wold_context *ctx, wold_project **out, wold_error *err);
/* Reads a Wold project, a .glisteel project, or a bare height source. */
WOLD_API wold_status wold_project_load(wold_context *ctx, const char *path, wold_project **out,
                                       wold_error *err);
/* The same from text. path is where it would lie, for relative paths and errors; or NULL. */
WOLD_API wold_status wold_project_parse(wold_context *ctx, const char *text, size_t size,
                                        const char *path, wold_project **out, wold_error *err);
/* Writes the whole file or nothing. Relative paths are rewritten to start from its folder. */
WOLD_API wold_status wold_project_save(const wold_project *project, const char *path,
                                       wold_error *err);
WOLD_API void wold_project_destroy(wold_project *project);

/* Calls visit with each file that the project names, as a path from the working folder. */
WOLD_API wold_status wold_project_each_file(const wold_project *project,
                                            wold_status (*visit)(void *user, const char *path,
                                                                 wold_error *err),
                                            void *user, wold_error *err);

/* A key names a value by its place, such as "roads[0].maximumGrade". Setting one makes the objects
 * that lead to it, and an index one past a list's end appends. Values are checked when a world is
 * compiled. */
WOLD_API bool wold_project_has(const wold_project *project, const char *key);
/* These return fallback, NULL or 0 where the value is missing or of another type. Text is valid
 * until the project changes. */
WOLD_API double wold_project_number(const wold_project *project, const char *key, double fallback);
WOLD_API const char *wold_project_text(const wold_project *project, const char *key);
WOLD_API size_t wold_project_count(const wold_project *project, const char *key);

WOLD_API wold_status wold_project_set_number(wold_project *project, const char *key, double value,
                                             wold_error *err);
WOLD_API wold_status wold_project_set_text(wold_project *project, const char *key, const char *text,
                                           wold_error *err);
/* path starts from the working folder, and is stored to start from the project's. */
WOLD_API wold_status wold_project_set_path(wold_project *project, const char *key, const char *path,
                                           wold_error *err);
/* Any value, as JSON text. NULL removes the key. */
WOLD_API wold_status wold_project_set_json(wold_project *project, const char *key, const char *json,
                                           wold_error *err);

#endif
