/* The commands for the ground and what stands on it: brushes, the edit stack, springs and props. */
#include "core/error.h"
#include "core/maths.h"
#include "edit/commands.h"
#include "edit/lines.h"

#define STROKE_TOLERANCE 0.04 /* of the radius */
#define FULL_LIFT 0.6         /* of the radius, at a strength of 1 */
#define MOST_BLURS 500.0      /* along a smoothing stroke, which bounds its memory */

typedef struct stroke {
    double *xz;
    size_t count;
} stroke;

static wold_status read_stroke(wold_change *c, stroke *s, wold_error *err)
{
    *s = (stroke){0};
    const wold_status status =
        json_array_size(c->given.points)
            ? wold_json_points(c->given.points, &c->arena, &s->xz, &s->count, err)
            : wold_fail(err, WOLD_INVALID, "a stroke needs a point or more");
    WOLD_TRY(wold_error_within(status, err, "points"));
    s->count = wold_simplify_line(s->xz, s->count, STROKE_TOLERANCE * c->given.radius);
    return WOLD_OK;
}

static wold_status choose_mode(wold_change *c, const char *const *modes, size_t count, size_t *mode,
                               wold_error *err)
{
    return wold_error_within(wold_choose(c->given.mode, modes, count, "mode", mode, err), err,
                             "mode");
}

static wold_status own_edits(wold_change *c, json_t **edits, wold_error *err)
{
    json_t *source;
    *edits = NULL;
    WOLD_TRY(wold_own(c->tree, "source", JSON_OBJECT, &source, err));
    return wold_own(source, "edits", JSON_ARRAY, edits, err);
}

static double blur_for(const stroke *s, double radius)
{
    wold_rect box = wold_rect_empty();
    for (size_t i = 0; i < s->count; i++)
        box = wold_rect_with(box, s->xz[2 * i], s->xz[2 * i + 1]);
    return wold_max(radius / 4,
                    wold_max(box.max_x - box.min_x, box.max_z - box.min_z) / MOST_BLURS);
}

static wold_status sculpt(wold_change *c, wold_error *err)
{
    enum {
        RAISE,
        LOWER,
        SMOOTH
    };
    static const char *const modes[] = {"raise", "lower", "smooth", "flatten"};
    static const char *const labels[] = {"Raise", "Lower", "Smooth", "Flatten"};
    const double radius = c->given.radius, strength = c->given.strength;
    size_t mode;
    stroke s;
    json_t *edits, *edit;
    WOLD_TRY(choose_mode(c, modes, WOLD_COUNT(modes), &mode, err));
    WOLD_TRY(read_stroke(c, &s, err));
    WOLD_TRY(own_edits(c, &edits, err));
    c->label = labels[mode];
    if (mode == RAISE || mode == LOWER)
        edit = json_pack("{s:s,s:o,s:o,s:o}", "kind", "sculpt", "radius", wold_rounded(radius),
                         "amount",
                         wold_rounded((mode == RAISE ? 1 : -1) * FULL_LIFT * radius * strength),
                         "detail", wold_rounded(c->given.detail));
    else if (mode == SMOOTH)
        edit = json_pack("{s:s,s:o,s:o,s:o}", "kind", "smooth", "radius", wold_rounded(radius),
                         "scale", wold_rounded(blur_for(&s, radius)), "strength",
                         wold_rounded(strength));
    else
        edit = json_pack("{s:s,s:o,s:o,s:o}", "kind", "flatten", "radius", wold_rounded(radius / 2),
                         "blend", wold_rounded(radius / 2), "strength", wold_rounded(strength));
    WOLD_TRY(wold_add_entry(c, edits, edit, err));
    return wold_put(edit, "points", wold_places_json(s.xz, s.count), err);
}

static wold_status paint_forest(wold_change *c, wold_error *err)
{
    static const char *const modes[] = {"paint", "clear"};
    size_t mode;
    stroke s;
    json_t *forest, *patches;
    WOLD_TRY(choose_mode(c, modes, WOLD_COUNT(modes), &mode, err));
    WOLD_TRY(read_stroke(c, &s, err));
    if (json_is_false(json_object_get(c->tree, "forest")))
        return wold_fail(err, WOLD_INVALID, "this world's forest is off; turn it on to paint it");
    if (json_is_true(json_object_get(c->tree, "forest")))
        json_object_del(c->tree, "forest");
    c->label = mode ? "Clear forest" : "Paint forest";
    WOLD_TRY(wold_own(c->tree, "forest", JSON_OBJECT, &forest, err));
    WOLD_TRY(wold_own(forest, "patches", JSON_ARRAY, &patches, err));
    return wold_add_entry(c, patches,
                          json_pack("{s:s,s:o,s:o}", "mode", modes[mode], "radius",
                                    wold_rounded(c->given.radius), "points",
                                    wold_places_json(s.xz, s.count)),
                          err);
}

static wold_status remove_entry(wold_change *c, json_t *list, const char *noun, wold_error *err)
{
    WOLD_TRY(wold_check_index(c->given.index, json_array_size(list), noun, err));
    json_array_remove(list, c->index);
    return WOLD_OK;
}

static wold_status remove_edit(wold_change *c, wold_error *err)
{
    json_t *edits;
    WOLD_TRY(own_edits(c, &edits, err));
    return remove_entry(c, edits, "edit", err);
}

static wold_status reorder_edit(wold_change *c, wold_error *err)
{
    json_t *edits;
    WOLD_TRY(own_edits(c, &edits, err));
    WOLD_TRY(wold_check_index(c->given.to, json_array_size(edits), "place", err));
    /* The document's own tree keeps the edit alive. */
    json_t *edit = json_array_get(edits, c->index);
    WOLD_TRY(remove_entry(c, edits, "edit", err));
    c->index = (size_t)c->given.to;
    return json_array_insert(edits, c->index, edit) == 0 ? WOLD_OK : wold_no_memory(err);
}

static wold_status own_edit(wold_change *c, json_t **edit, wold_error *err)
{
    json_t *edits;
    *edit = NULL;
    WOLD_TRY(own_edits(c, &edits, err));
    return wold_own_entry(edits, c->given.index, "edit", edit, err);
}

static wold_status enable_edit(wold_change *c, wold_error *err)
{
    json_t *edit;
    WOLD_TRY(own_edit(c, &edit, err));
    json_object_del(edit, "enabled");
    if (c->given.enabled)
        return WOLD_OK;
    c->label = "Disable edit";
    return wold_put(edit, "enabled", json_false(), err);
}

static wold_status adjust_edit(wold_change *c, wold_error *err)
{
    json_t *edit, *value;
    const char *key;
    WOLD_TRY(own_edit(c, &edit, err));
    json_object_foreach((json_t *)c->given.values, key, value)
    {
        if (json_is_null(value))
            json_object_del(edit, key);
        else
            WOLD_TRY(wold_put(edit, key, json_incref(value), err));
    }
    return WOLD_OK;
}

/* Springs and props are both lists at the top, of objects with a place. */
typedef struct placed {
    const char *key, *noun;
} placed;

static const placed springs = {"springs", "spring"}, props = {"props", "prop"};

static wold_status add_placed(wold_change *c, placed kind, json_t *entry, wold_error *err)
{
    json_t *list;
    wold_status status = wold_own(c->tree, kind.key, JSON_ARRAY, &list, err);
    if (status == WOLD_OK)
        return wold_add_entry(c, list, entry, err);
    json_decref(entry);
    return status;
}

static wold_status set_placed(wold_change *c, placed kind, const char *key, json_t *value,
                              wold_error *err)
{
    json_t *list, *entry;
    wold_status status = wold_own(c->tree, kind.key, JSON_ARRAY, &list, err);
    if (status == WOLD_OK)
        status = wold_own_entry(list, c->given.index, kind.noun, &entry, err);
    if (status == WOLD_OK)
        return wold_put(entry, key, value, err);
    json_decref(value);
    return status;
}

static wold_status remove_placed(wold_change *c, placed kind, wold_error *err)
{
    json_t *list;
    WOLD_TRY(wold_own(c->tree, kind.key, JSON_ARRAY, &list, err));
    return remove_entry(c, list, kind.noun, err);
}

static wold_status add_spring(wold_change *c, wold_error *err)
{
    return add_placed(c, springs, json_pack("{s:o}", "at", wold_place_json(c->given.at)), err);
}

static wold_status move_spring(wold_change *c, wold_error *err)
{
    return set_placed(c, springs, "at", wold_place_json(c->given.at), err);
}

static wold_status remove_spring(wold_change *c, wold_error *err)
{
    return remove_placed(c, springs, err);
}

static json_t *yaw_of(const wold_change *c)
{
    return wold_rounded(fmod(c->given.rotation, 360));
}

static wold_status add_prop(wold_change *c, wold_error *err)
{
    const wold_arguments *given = &c->given;
    const char *kind = given->kind || given->file ? given->kind : "rock";
    return add_placed(c, props,
                      json_pack("{s:s*,s:s*,s:o,s:o,s:o}", "kind", kind, "file", given->file, "at",
                                wold_place_json(given->at), "yaw", yaw_of(c), "scale",
                                wold_rounded(given->scale)),
                      err);
}

static wold_status move_prop(wold_change *c, wold_error *err)
{
    return set_placed(c, props, "at", wold_place_json(c->given.at), err);
}

static wold_status turn_prop(wold_change *c, wold_error *err)
{
    return set_placed(c, props, "yaw", yaw_of(c), err);
}

static wold_status scale_prop(wold_change *c, wold_error *err)
{
    return set_placed(c, props, "scale", wold_rounded(c->given.scale), err);
}

static wold_status remove_prop(wold_change *c, wold_error *err)
{
    return remove_placed(c, props, err);
}

const wold_command wold_land_commands[] = {
    {"sculpt", "Sculpt", "mode points", "radius strength detail", sculpt},
    {"forest", "Forest", "mode points", "radius", paint_forest},
    {"edit.reorder", "Reorder edits", "index to", "", reorder_edit},
    {"edit.enable", "Enable edit", "index enabled", "", enable_edit},
    {"edit.adjust", "Adjust edit", "index values", "", adjust_edit, true},
    {"edit.remove", "Remove edit", "index", "", remove_edit},
    {"spring.add", "Add spring", "at", "", add_spring},
    {"spring.move", "Move spring", "index at", "", move_spring},
    {"spring.remove", "Remove spring", "index", "", remove_spring},
    {"prop.add", "Add prop", "at", "kind file yaw scale", add_prop, true},
    {"prop.move", "Move prop", "index at", "", move_prop},
    {"prop.turn", "Turn prop", "index rotation", "", turn_prop},
    {"prop.scale", "Scale prop", "index scale", "", scale_prop},
    {"prop.remove", "Remove prop", "index", "", remove_prop},
    {0},
};
