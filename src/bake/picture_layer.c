/* This layer is not implemented. */
#include "bake/scene.h"

wold_status wold_picture_layer(wold_scene *scene, wold_layer **out, wold_error *err)
{
    (void)scene, (void)err;
    *out = NULL;
    return WOLD_OK;
}
