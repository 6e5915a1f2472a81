/* contours HEIGHTS SIDE: traces a square of raw floats, 2 m apart, every 10 m on one thread, and
 * prints the number of points. */
#include <stdio.h>
#include <stdlib.h>

#include <wold/contours.h>

int main(int argc, char **argv)
{
    const uint32_t side = argc == 3 ? (uint32_t)strtoul(argv[2], NULL, 10) : 0;
    FILE *file = side ? fopen(argv[1], "rb") : NULL;
    float *heights = file ? malloc(sizeof *heights * side * side) : NULL;
    wold_contours_desc desc;
    wold_contours_desc_init(&desc, sizeof desc);
    desc.values = heights;
    desc.grid = (wold_grid){.spacing = 2, .columns = side, .rows = side};
    wold_error err = {.message = "usage: contours HEIGHTS SIDE"};
    wold_context *ctx = NULL;
    wold_contours *contours = NULL;
    const wold_context_desc one_thread = {sizeof one_thread, .threads = 1};
    if (heights && fread(heights, sizeof *heights * side, side, file) == side &&
        wold_context_create(&one_thread, &ctx, &err) == WOLD_OK &&
        wold_contours_create(ctx, &desc, &contours, &err) == WOLD_OK)
        printf("%zu points\n", wold_contours_describe(contours)->point_count);
    else
        fprintf(stderr, "%s\n", err.message);
    const bool failed = !contours;
    wold_contours_destroy(contours);
    wold_context_destroy(ctx);
    free(heights);
    return failed;
}
