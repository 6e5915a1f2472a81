#include "bake/bands.h"

size_t wold_band_count(const wold_grid *grid)
{
    return (grid->rows + WOLD_BAND_ROWS - 1) / WOLD_BAND_ROWS;
}

wold_grid wold_band_of_rows(const wold_grid *grid, size_t index, uint32_t rows)
{
    wold_grid band = *grid;
    const uint32_t first = (uint32_t)index * rows;
    band.first_row += first;
    band.rows = grid->rows - first < rows ? grid->rows - first : rows;
    return band;
}

wold_grid wold_band_of(const wold_grid *grid, size_t index)
{
    return wold_band_of_rows(grid, index, WOLD_BAND_ROWS);
}

wold_status wold_write_bands(wold_output *output, const char *name, const wold_image *shape,
                             const wold_piece *bands, wold_error *err)
{
    const wold_grid grid = {.rows = shape->height};
    wold_buffer bytes = {output->arena.ctx};
    size_t size = 256; /* for the chunks round the bands */
    for (size_t i = 0; i < wold_band_count(&grid); i++)
        size += bands[i].bytes.size;
    wold_buffer_reserve(&bytes, size);
    wold_png_file file = wold_png_begin(shape, &bytes);
    for (size_t i = 0; i < wold_band_count(&grid); i++) {
        wold_remember_piece(output, name, &bands[i], bytes.size);
        wold_png_add_band(&file, &bands[i].bytes, wold_band_of(&grid, i).rows,
                          wold_piece_count(&bands[i], WOLD_NOTE_CHECKSUM));
    }
    wold_status status = wold_png_end(&file, err);
    if (status == WOLD_OK)
        status = wold_output_write(output, name, bytes.bytes, bytes.size, err);
    wold_buffer_free(&bytes);
    return status;
}
