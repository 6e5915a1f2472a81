/* Reading and setting a project's values by key. */
#include "world/project.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/error.h"
#include "format/text.h"

/* One step of a key: a member's name, or an index when name is NULL. */
typedef struct step {
    const char *name;
    size_t length, index;
    const char *rest;
} step;

static step first_step(const char *key)
{
    if (*key == '[') {
        char *end;
        const size_t index = strtoul(key + 1, &end, 10);
        return (step){NULL, 0, *end == ']' ? index : SIZE_MAX, end + (*end == ']')};
    }
    key += *key == '.';
    const size_t length = strcspn(key, ".[");
    return (step){key, length, 0, key + length};
}

static json_t *member(const json_t *container, step s)
{
    json_t *value =
        s.name ? json_object_getn(container, s.name, s.length) : json_array_get(container, s.index);
    return json_is_null(value) ? NULL : value;
}

static const json_t *find(const wold_project *project, const char *key)
{
    const json_t *value = project->document;
    while (value && *key) {
        const step s = first_step(key);
        value = member(value, s);
        key = s.rest;
    }
    return value;
}

bool wold_project_has(const wold_project *project, const char *key)
{
    return find(project, key) != NULL;
}

double wold_project_number(const wold_project *project, const char *key, double fallback)
{
    const json_t *value = find(project, key);
    return json_is_number(value) ? json_number_value(value) : fallback;
}

const char *wold_project_text(const wold_project *project, const char *key)
{
    return json_string_value(find(project, key));
}

size_t wold_project_count(const wold_project *project, const char *key)
{
    return json_array_size(find(project, key));
}

/* Borrows value; NULL removes. New containers are attached last, so a failure changes nothing. */
static wold_status put(json_t *container, const char *key, json_t *value, wold_error *err)
{
    const step s = first_step(key);
    if (s.name ? !json_is_object(container) || !s.length
               : !json_is_array(container) || s.index > json_array_size(container))
        return wold_fail(err, WOLD_INVALID, "cannot be set: the project has no such place");
    json_t *inner = member(container, s);
    if (*s.rest && inner)
        return put(inner, s.rest, value, err);
    if (!value) {
        if (s.name)
            json_object_deln(container, s.name, s.length);
        else
            json_array_remove(container, s.index);
        return WOLD_OK;
    }
    inner = !*s.rest ? json_incref(value) : *s.rest == '[' ? json_array() : json_object();
    wold_status status = !inner    ? wold_no_memory(err)
                         : *s.rest ? put(inner, s.rest, value, err)
                                   : WOLD_OK;
    if (status == WOLD_OK) {
        const int failed = s.name ? json_object_setn(container, s.name, s.length, inner)
                           : s.index < json_array_size(container)
                               ? json_array_set(container, s.index, inner)
                               : json_array_append(container, inner);
        status = failed ? wold_no_memory(err) : WOLD_OK;
    }
    json_decref(inner);
    return status;
}

/* Takes the reference to value, which is NULL if making it failed. */
static wold_status set(wold_project *project, const char *key, json_t *value, wold_error *err)
{
    const wold_status status =
        value ? put(project->document, key, value, err) : wold_no_memory(err);
    json_decref(value);
    return wold_project_locate(project, wold_error_within(status, err, "%s", key), err);
}

wold_status wold_project_set_number(wold_project *project, const char *key, double value,
                                    wold_error *err)
{
    if (!isfinite(value))
        return wold_error_within(wold_fail(err, WOLD_INVALID, "must be a finite number"), err, "%s",
                                 key);
    const bool whole = value == floor(value) && fabs(value) <= 0x1p53;
    return set(project, key, whole ? json_integer((json_int_t)value) : json_real(value), err);
}

wold_status wold_project_set_text(wold_project *project, const char *key, const char *text,
                                  wold_error *err)
{
    wold_buffer decoded = {project->ctx};
    wold_text_decode(text, strlen(text), &decoded);
    json_t *value = decoded.failed ? NULL : json_string_nocheck(wold_buffer_text(&decoded));
    wold_buffer_free(&decoded);
    return set(project, key, value, err);
}

wold_status wold_project_set_path(wold_project *project, const char *key, const char *path,
                                  wold_error *err)
{
    wold_path stored;
    if (path[0] == '/' || strcmp(project->folder.text, ".") == 0)
        WOLD_TRY(wold_path_join(&stored, NULL, path, err));
    else
        WOLD_TRY(wold_path_relative(&stored, project->folder.text, path, err));
    return set(project, key, json_string_nocheck(stored.text), err);
}

wold_status wold_project_set_json(wold_project *project, const char *key, const char *json,
                                  wold_error *err)
{
    if (!json)
        return find(project, key) ? put(project->document, key, NULL, err) : WOLD_OK;
    json_t *value;
    WOLD_TRY(wold_error_within(wold_json_parse(project->ctx, json, strlen(json), &value, err), err,
                               "%s", key));
    return set(project, key, value, err);
}
