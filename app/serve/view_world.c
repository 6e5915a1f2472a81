#include "cli.h"

wold_status view_world(invocation *call, const char *folder, wold_error *err)
{
    (void)call, (void)folder;
    return wold_fail(err, WOLD_UNAVAILABLE, "the viewer is not implemented");
}
