/* From a glb file's scene to one model. */
#include <string.h>

#include "core/error.h"
#include "format/glb_document.h"

static void move_vertices(const wold_part *part, const wold_affine *frame,
                          const wold_affine *normal_frame, wold_vertex *vertices)
{
    for (size_t i = 0; i < part->vertex_count; i++) {
        wold_vertex *vertex = &vertices[i];
        *vertex = part->vertices[i];
        double position[3] = {vertex->position[0], vertex->position[1], vertex->position[2]};
        double normal[3] = {vertex->normal[0], vertex->normal[1], vertex->normal[2]};
        wold_affine_apply(frame, position, position);
        wold_affine_apply(normal_frame, normal, normal);
        for (int axis = 0; axis < 3; axis++)
            vertex->position[axis] = (float)position[axis];
        wold_glb_set_normal(vertex->normal, normal);
    }
}

wold_status wold_model_add_moved(wold_context *ctx, wold_model *model, const wold_part *part,
                                 const wold_affine *frame, wold_error *err)
{
    wold_affine normal_frame;
    const bool mirrored = wold_affine_cofactors(frame, &normal_frame) < 0;
    wold_arena arena = {ctx};
    wold_vertex *vertices = wold_arena_alloc(&arena, part->vertex_count, sizeof *vertices);
    uint32_t *turned = mirrored ? WOLD_ARENA_NEW(&arena, uint32_t, part->index_count) : NULL;
    wold_status status = arena.failed ? wold_no_memory(err) : WOLD_OK;
    if (status == WOLD_OK) {
        for (size_t i = 0; turned && i < part->index_count; i++)
            turned[i] = part->indices[i - i % 3 + (3 - i % 3) % 3];
        for (int i = 0; mirrored && i < 9; i++)
            normal_frame.m[i / 3][i % 3] *= -1;
        move_vertices(part, frame, &normal_frame, vertices);
        status = wold_model_add(model, part->material, vertices, part->vertex_count,
                                turned ? turned : part->indices, part->index_count, err);
    }
    wold_arena_free(&arena);
    return status;
}

static wold_status add_scene(const wold_glb *glb, wold_model *model, wold_error *err)
{
    for (size_t p = 0; p < glb->placing_count; p++) {
        const wold_glb_placing *placing = &glb->placings[p];
        for (size_t i = 0; i < placing->frame_count; i++)
            for (size_t k = 0; k < placing->part_count; k++)
                WOLD_TRY(wold_model_add_moved(glb->arena.ctx, model, &placing->parts[k],
                                              &placing->frames[i], err));
    }
    return WOLD_OK;
}

wold_status wold_glb_flatten(const wold_glb *glb, size_t max_triangles, wold_model **out,
                             wold_error *err)
{
    *out = NULL;
    /* Vertices that no triangle uses cost as much, so they count too. */
    double corners = 0;
    for (size_t p = 0; p < glb->placing_count; p++) {
        const wold_glb_placing *placing = &glb->placings[p];
        for (size_t k = 0; k < placing->part_count; k++)
            corners +=
                (double)placing->frame_count * wold_max((double)placing->parts[k].index_count,
                                                        (double)placing->parts[k].vertex_count);
        if (corners / 3 > (double)max_triangles)
            return wold_fail(err, WOLD_TOO_LARGE,
                             "the model has more than %zu triangles; simplify it", max_triangles);
    }
    WOLD_TRY(wold_model_create(glb->arena.ctx, out, err));
    const wold_status status = add_scene(glb, *out, err);
    if (status != WOLD_OK) {
        wold_model_destroy(*out);
        *out = NULL;
    }
    return status;
}
