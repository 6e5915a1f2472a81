/* The objects of an exported glb. */
#ifndef WOLD_EXPORT_SCENE_H
#define WOLD_EXPORT_SCENE_H

#include "export/gather.h"
#include "format/glb_write.h"

typedef enum wold_group {
    WOLD_GROUP_GROUND,
    WOLD_GROUP_ROAD,
    WOLD_GROUP_STRUCTURES,
    WOLD_GROUP_WATER,
    WOLD_GROUP_TREES,
    WOLD_GROUP_COLLISION,
    WOLD_GROUPS
} wold_group;

extern const char *const wold_group_names[WOLD_GROUPS];

/* plain is a glb of these nodes, one mesh each, in which a kind of tree stands once at the origin.
 * Adds to out the same meshes as a scene: in groups, with the trees in their places, and with
 * collision objects that share the visible meshes' data. */
wold_status wold_arrange_scene(const wold_catch *caught, const wold_glb_node *nodes,
                               const wold_group *groups, size_t count, const wold_buffer *plain,
                               wold_buffer *out, wold_error *err);

#endif
