/* A field forest's arrays: the table of trees, and each species' mesh. */
#include <string.h>

#include "bake/forest.h"
#include "format/npz.h"

static wold_status write_arrays(wold_context *ctx, const char *name, const wold_npy *arrays,
                                size_t count, wold_output *output, wold_error *err)
{
    wold_buffer file = {ctx};
    wold_status status = wold_npz_write(arrays, count, &file, err);
    if (status == WOLD_OK)
        status = wold_output_write(output, name, file.bytes, file.size, err);
    wold_buffer_free(&file);
    return status;
}

typedef enum column_kind {
    POSITIONS,
    YAWS,
    HEIGHTS,
    SPECIES
} column_kind;

typedef struct table_column {
    const wold_trees *trees;
    column_kind kind;
    size_t row, next; /* how far it has been written */
} table_column;

static inline void put_value(column_kind kind, const wold_tree *tree, void *values, size_t i)
{
    if (kind == POSITIONS)
        memcpy((float *)values + 3 * i, (float[]){tree->x, tree->y, tree->z}, 12);
    else if (kind == YAWS)
        ((float *)values)[i] = (float)tree->yaw * WOLD_TREE_YAW_STEP;
    else if (kind == HEIGHTS)
        ((float *)values)[i] = (float)tree->height * WOLD_TREE_HEIGHT_STEP;
    else
        ((int32_t *)values)[i] = tree->species;
}

static void fill_column(void *cursor, void *values, size_t rows)
{
    table_column column = *(table_column *)cursor;
    for (size_t done = 0; done < rows;) {
        const wold_tree *trees = column.trees->rows[column.row].trees.items;
        const size_t count = column.trees->rows[column.row].trees.count;
        for (; column.next < count && done < rows; column.next++)
            if (!isnan(trees[column.next].y))
                put_value(column.kind, &trees[column.next], values, done++);
        if (column.next == count) {
            column.row++;
            column.next = 0;
        }
    }
    *(table_column *)cursor = column;
}

wold_status wold_forest_write_table(const wold_forest *forest, wold_output *output, wold_error *err)
{
    const wold_trees *trees = &forest->trees;
    const size_t count = forest->scene->tree_count;
    const wold_npy arrays[] = {
        {"positions", WOLD_NPY_FLOAT32, count, 3, fill_column, &(table_column){trees, POSITIONS}},
        {"yaws", WOLD_NPY_FLOAT32, count, 0, fill_column, &(table_column){trees, YAWS}},
        {"heights", WOLD_NPY_FLOAT32, count, 0, fill_column, &(table_column){trees, HEIGHTS}},
        {"species", WOLD_NPY_INT32, count, 0, fill_column, &(table_column){trees, SPECIES}},
    };
    return write_arrays(forest->scene->ctx, "trees.npz", arrays, WOLD_COUNT(arrays), output, err);
}

/* One member of each item of an array. */
typedef struct gather {
    const void *items;
    size_t count, stride, offset, size;
} gather;

static void fill_gathered(void *cursor, void *values, size_t rows)
{
    gather *g = cursor;
    for (size_t i = 0; i < rows; i++, g->offset += g->stride)
        memcpy((char *)values + i * g->size, (const char *)g->items + g->offset, g->size);
}

wold_status wold_forest_write_mesh(wold_context *ctx, const wold_baked_species *species,
                                   wold_output *output, wold_error *err)
{
    static const struct {
        const char *names[2]; /* solid, foliage */
        wold_npy_type type;
        size_t columns, offset, size;
    } members[] = {
        {{"oP", "bP"}, WOLD_NPY_FLOAT32, 3, offsetof(wold_vertex, position), 12},
        {{"oN", "bN"}, WOLD_NPY_FLOAT32, 3, offsetof(wold_vertex, normal), 12},
        {{"oU", "bU"}, WOLD_NPY_FLOAT32, 2, offsetof(wold_vertex, uv), 8},
        {{"oC", "bC"}, WOLD_NPY_UINT8, 4, offsetof(wold_vertex, colour), 4},
        {{"oI", "bI"}, WOLD_NPY_UINT32, 0, 0, 4},
    };
    /* The format needs both parts, so a tree with no solid one gets a buried sliver. */
    wold_vertex corners[3] = {{{0, -0.01F, 0}, {0, 1, 0}},
                              {{0, -0.01F, 0.001F}, {0, 1, 0}},
                              {{0.001F, -0.01F, 0}, {0, 1, 0}}};
    const wold_shape sliver = {{corners, 3}, {(uint32_t[]){0, 1, 2}, 3}};
    const wold_shape *solid = species->art.solid.indices.count ? &species->art.solid : &sliver;
    gather gathers[2 * WOLD_COUNT(members)];
    wold_npy arrays[2 * WOLD_COUNT(members)];
    for (size_t i = 0; i < WOLD_COUNT(arrays); i++) {
        const size_t part = i / WOLD_COUNT(members), m = i % WOLD_COUNT(members);
        const wold_shape *shape = part ? &species->art.foliage : solid;
        gathers[i] = members[m].columns
                         ? (gather){shape->vertices.items, shape->vertices.count,
                                    sizeof(wold_vertex), members[m].offset, members[m].size}
                         : (gather){shape->indices.items, shape->indices.count, 4, 0, 4};
        arrays[i] = (wold_npy){members[m].names[part], members[m].type, gathers[i].count,
                               members[m].columns,     fill_gathered,   &gathers[i]};
    }
    return write_arrays(ctx, wold_forest_file_name(species->plan->name, "mesh.npz").name, arrays,
                        WOLD_COUNT(arrays), output, err);
}
