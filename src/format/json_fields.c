#include "format/json.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "core/error.h"

static wold_status wrong_type(const json_t *value, const char *wanted, wold_error *err)
{
    if (json_is_string(value))
        return wold_fail(err, WOLD_INVALID, "must be %s, not the text \"%.60s\"", wanted,
                         json_string_value(value));
    const char *found = json_is_object(value)    ? "an object"
                        : json_is_array(value)   ? "a list"
                        : json_is_number(value)  ? "a number"
                        : json_is_boolean(value) ? "true or false"
                                                 : "null";
    return wold_fail(err, WOLD_INVALID, "must be %s, not %s", wanted, found);
}

wold_status wold_json_number(const json_t *value, double min, double max, const char *hint,
                             double *out, wold_error *err)
{
    if (!json_is_number(value))
        return wrong_type(value, "a number", err);
    const double number = json_number_value(value);
    if (number < min || number > max) {
        char range[96];
        snprintf(range, sizeof range, "use a value from %.12g to %.12g", min, max);
        return wold_fail(err, WOLD_INVALID, "%.12g is %s %.12g; %s", number,
                         number < min ? "below" : "above", number < min ? min : max,
                         hint ? hint : range);
    }
    *out = number;
    return WOLD_OK;
}

static wold_status read_pair(const json_t *value, double min, double max, const char *hint,
                             double pair[2], wold_error *err)
{
    if (!json_is_array(value))
        return wrong_type(value, "two numbers, such as [120, -40]", err);
    if (json_array_size(value) != 2)
        return wold_fail(err, WOLD_INVALID, "must be two numbers, such as [120, -40], not %zu",
                         json_array_size(value));
    for (size_t i = 0; i < 2; i++)
        WOLD_TRY(wold_error_within(
            wold_json_number(json_array_get(value, i), min, max, hint, &pair[i], err), err, "[%zu]",
            i));
    return WOLD_OK;
}

static wold_status read_integer(const json_t *value, const wold_field *field, int64_t *out,
                                wold_error *err)
{
    double number = 0;
    WOLD_TRY(wold_json_number(value, field->min, field->max, field->hint, &number, err));
    if (!json_is_integer(value) && (number != floor(number) || fabs(number) > 0x1p53))
        return wold_fail(err, WOLD_INVALID, "%.12g must be a whole number", number);
    *out = json_is_integer(value) ? json_integer_value(value) : (int64_t)number;
    return WOLD_OK;
}

static wold_status read_field(const json_t *value, const wold_field *field, void *out,
                              wold_error *err)
{
    switch (field->type) {
    case WOLD_FIELD_NUMBER:
        return wold_json_number(value, field->min, field->max, field->hint, out, err);
    case WOLD_FIELD_INTEGER:
        return read_integer(value, field, out, err);
    case WOLD_FIELD_PAIR:
        return read_pair(value, field->min, field->max, field->hint, out, err);
    case WOLD_FIELD_BOOL:
        if (!json_is_boolean(value))
            return wrong_type(value, "true or false", err);
        *(bool *)out = json_is_true(value);
        return WOLD_OK;
    case WOLD_FIELD_TEXT:
        if (!json_is_string(value))
            return wrong_type(value, "text in quotes", err);
        *(const char **)out = json_string_value(value);
        return WOLD_OK;
    case WOLD_FIELD_LIST:
        if (!json_is_array(value))
            return wrong_type(value, "a list, [...]", err);
        if ((double)json_array_size(value) > field->max)
            return wold_fail(err, WOLD_TOO_LARGE, "%zu entries are over the limit of %.0f",
                             json_array_size(value), field->max);
        break;
    case WOLD_FIELD_OBJECT:
        if (!json_is_object(value))
            return wrong_type(value, "an object, {...}", err);
        break;
    case WOLD_FIELD_ANY:
        break;
    }
    *(const json_t **)out = value;
    return WOLD_OK;
}

/* Levenshtein's distance, ignoring case, between the first 63 bytes of each. */
static size_t spelling_distance(const char *a, const char *b)
{
    size_t row[64];
    const size_t length = strnlen(b, 63);
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (size_t i = 0; a[i] && i < 63; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            const size_t swap = diagonal + ((a[i] | 0x20) != (b[j - 1] | 0x20));
            const size_t shift = (row[j] < row[j - 1] ? row[j] : row[j - 1]) + 1;
            diagonal = row[j];
            row[j] = swap < shift ? swap : shift;
        }
    }
    return row[length];
}

static void add_to_list(char *list, size_t size, const char *name)
{
    const size_t used = strlen(list);
    snprintf(list + used, size - used, "%s%s", used ? ", " : "", name);
}

static wold_status unknown_key(const char *key, const wold_field *fields, size_t count,
                               wold_error *err)
{
    char known[400] = "";
    const char *nearest = NULL;
    size_t least = 2 + strlen(key) / 3;
    for (size_t i = 0; i < count; i++) {
        add_to_list(known, sizeof known, fields[i].key);
        const size_t distance = spelling_distance(key, fields[i].key);
        if (distance < least) {
            least = distance;
            nearest = fields[i].key;
        }
    }
    if (nearest)
        return wold_fail(err, WOLD_INVALID, "unknown key; did you mean \"%s\"?", nearest);
    return wold_fail(err, WOLD_INVALID, "unknown key; the keys here are %s", known);
}

static wold_status read_key(const char *key, const json_t *value, const wold_field *fields,
                            size_t count, char *into, wold_error *err)
{
    for (const wold_field *field = fields; field < fields + count; field++)
        if (strcmp(field->key, key) == 0)
            return json_is_null(value) ? WOLD_OK
                                       : read_field(value, field, into + field->offset, err);
    return unknown_key(key, fields, count, err);
}

wold_status wold_fields_read(const json_t *object, const wold_field *fields, size_t count,
                             void *into, wold_error *err)
{
    if (!object)
        return WOLD_OK;
    if (!json_is_object(object))
        return wrong_type(object, "an object, {...}", err);
    const char *key;
    json_t *value;
    json_object_foreach((json_t *)object, key, value)
    {
        WOLD_TRY(wold_error_within(read_key(key, value, fields, count, into, err), err, "%s", key));
    }
    return WOLD_OK;
}

wold_status wold_json_points(const json_t *list, wold_arena *arena, double **xz, size_t *count,
                             wold_error *err)
{
    if (list && !json_is_array(list))
        return wrong_type(list, "a list of points, [[x, z], ...]", err);
    *count = json_array_size(list);
    *xz = wold_arena_alloc(arena, *count, 2 * sizeof(double));
    if (!*xz)
        return wold_no_memory(err);
    for (size_t i = 0; i < *count; i++)
        WOLD_TRY(wold_error_within(read_pair(json_array_get(list, i), -WOLD_MAX_COORDINATE,
                                             WOLD_MAX_COORDINATE, NULL, *xz + 2 * i, err),
                                   err, "[%zu]", i));
    return WOLD_OK;
}

wold_status wold_choose(const char *text, const char *const *names, size_t count, const char *what,
                        size_t *index, wold_error *err)
{
    for (*index = 0; text && *index < count; ++*index)
        if (strcasecmp(text, names[*index]) == 0)
            return WOLD_OK;
    *index = 0;
    char known[400] = "";
    for (size_t i = 0; i < count; i++)
        add_to_list(known, sizeof known, names[i]);
    if (!text)
        return wold_fail(err, WOLD_INVALID, "no %s is given; use one of %s", what, known);
    return wold_fail(err, WOLD_INVALID, "unknown %s \"%.60s\"; use one of %s", what, text, known);
}
