#include "cli.h"

static wold_status run(invocation *call, wold_error *err)
{
    if (call->operand)
        return wold_fail(err, WOLD_INVALID, "`wold presets` takes no argument");
    json_t *list = json_array();
    for (size_t i = 0; wold_preset_at(i); i++) {
        const wold_preset *preset = wold_preset_at(i);
        json_array_append_new(
            list, json_pack("{s:s,s:s}", "name", preset->name, "description", preset->description));
        if (!call->json)
            printf("%-10s %s\n", preset->name, preset->description);
    }
    if (call->json)
        print_result(call, json_pack("{s:O}", "presets", list));
    json_decref(list);
    return WOLD_OK;
}

const command presets_command = {
    .name = "presets",
    .usage = "[--json]",
    .summary = "list the named landscapes that --preset takes",
    .example = "wold presets",
    .run = run,
};
