/* drainage HEIGHTS SIDE FILLED: drains a square of raw floats on one thread, writes the filled
 * heights, and prints the seconds that it took, allocation included. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include <wold/drainage.h>

static wold_status drain(wold_context *ctx, const float *heights, uint32_t side, FILE *output,
                         wold_error *err)
{
    const clock_t start = clock();
    wold_drainage *drainage;
    wold_status status = wold_drainage_create(ctx, side, side, &drainage, err);
    if (status == WOLD_OK)
        status = wold_drainage_solve(drainage, heights, -INFINITY, err);
    if (status == WOLD_OK) {
        printf("%f\n", (double)(clock() - start) / CLOCKS_PER_SEC);
        fwrite(wold_drainage_describe(drainage)->filled, sizeof(float) * side, side, output);
    }
    wold_drainage_destroy(drainage);
    return status;
}

int main(int argc, char **argv)
{
    const uint32_t side = argc == 4 ? (uint32_t)strtoul(argv[2], NULL, 10) : 0;
    FILE *input = side ? fopen(argv[1], "rb") : NULL, *output = input ? fopen(argv[3], "wb") : NULL;
    float *heights = output ? calloc((size_t)side * side, sizeof *heights) : NULL;
    wold_context_desc desc;
    wold_context_desc_init(&desc, sizeof desc);
    desc.threads = 1;
    wold_context *ctx = NULL;
    wold_error err = {.message = "usage: drainage HEIGHTS SIDE FILLED"};
    const bool done = heights && fread(heights, sizeof *heights * side, side, input) == side &&
                      wold_context_create(&desc, &ctx, &err) == WOLD_OK &&
                      drain(ctx, heights, side, output, &err) == WOLD_OK;
    if (!done)
        fprintf(stderr, "%s\n", err.message);
    wold_context_destroy(ctx);
    free(heights);
    return !done;
}
