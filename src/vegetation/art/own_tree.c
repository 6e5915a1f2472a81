#include "vegetation/art/tree_art.h"

wold_status wold_tree_art_read(const char *path, wold_tree_art *art, wold_error *err)
{
    (void)art;
    return wold_fail(err, WOLD_UNAVAILABLE, "%s: this build cannot read glb models", path);
}
