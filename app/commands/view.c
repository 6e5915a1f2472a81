#include "cli.h"

static const option options[] = {
    {"port", "N", "the port on 127.0.0.1 (a free one)"},
    {"no-open", NULL, "print the address without starting a browser"},
    {0},
};

static wold_status run(invocation *call, wold_error *err)
{
    if (!call->operand)
        return wold_fail(err, WOLD_INVALID, "name the folder of a baked world: wold view DIR");
    return view_world(call, call->operand, err);
}

const command view_command = {
    .name = "view",
    .usage = "DIR [--port N] [--no-open]",
    .summary = "look round a baked world in a browser",
    .example = "wold view world",
    .options = options,
    .run = run,
};
