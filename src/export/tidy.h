/* Triangles that a physics engine accepts without complaint. */
#ifndef WOLD_EXPORT_TIDY_H
#define WOLD_EXPORT_TIDY_H

#include <wold/model.h>

/* Adds a part to a model, moved by offset. Triangles without area are left out, and those with an
 * edge of 500 m or more are split, at the same points on both sides of the edge. */
wold_status wold_model_add_tidied(wold_context *ctx, wold_model *model, const wold_part *part,
                                  const double offset[3], wold_error *err);

#endif
