/* Height sources: a base and an ordered stack of bounded edits, sampled in batches. Everything
 * that needs ground asks one. docs/land.md lists the kinds of base and edit. */
#ifndef WOLD_HEIGHT_H
#define WOLD_HEIGHT_H

#include "context.h"
#include "geo.h"

typedef struct wold_height wold_height;

typedef struct wold_height_desc {
    size_t struct_size;
    const char *json;   /* {"base": {...}, "edits": [...]}; NULL for the procedural base */
    const char *folder; /* what relative paths start from; NULL for the working folder */
    /* Side of the square about the origin that will be used, in metres; default 4096. Elevation
     * files are read, and erosion is run, for this square and a margin. */
    double extent;
} wold_height_desc;

WOLD_API void wold_height_desc_init(wold_height_desc *desc, size_t size);
WOLD_API wold_status wold_height_create(wold_context *ctx, const wold_height_desc *desc,
                                        wold_height **out, wold_error *err);
WOLD_API void wold_height_destroy(wold_height *height);

/* The source as JSON that wold_height_create reads back, disabled edits included. Free it with
 * wold_free. Sources from wold_height_derive and wold_height_from_sampler have none. */
WOLD_API wold_status wold_height_to_json(const wold_height *height, char **json, wold_error *err);

/* A named landscape. Owned by the library; fields may be appended. */
typedef struct wold_preset {
    const char *name, *description;
} wold_preset;

/* The presets in turn, from index 0; NULL after the last. */
WOLD_API const wold_preset *wold_preset_at(size_t index);

/* Heights in metres, for any number of samples. The same place and spacing give the same bits in
 * any batch, on any thread and CPU. Neither call allocates or starts threads. */
WOLD_API void wold_height_sample(const wold_height *height, const wold_samples *at, double *y);
WOLD_API void wold_height_sample_grid(const wold_height *height, const wold_grid *grid, float *y);

/* What erosion left at each sample, both from 0 to 1: how much water runs there, and how much
 * sediment lies there. Returns false, writing nothing, for ground that was never eroded. */
WOLD_API bool wold_height_sample_soil(const wold_height *height, const wold_samples *at,
                                      float *flow, float *sediment);

/* 64 bits that stand for the heights and the soil in an area, at a sample spacing: while they stay
 * the same, in one version of Wold, so does that ground. An edit that lies elsewhere leaves them
 * alone. 0 means that it cannot be known, because a function of the program's own has a part. */
WOLD_API uint64_t wold_height_fingerprint(const wold_height *height, wold_rect area,
                                          double spacing);

/* What a source knows about its ground. Owned by the source; fields may be appended. */
typedef struct wold_height_info {
    bool real;       /* from elevation data with a place on Earth; the next four need it */
    wold_geo origin; /* of the world */
    /* Height above sea level = y / relief + altitude_offset. */
    double relief, altitude_offset;
    const char *vertical_datum; /* a name, or NULL if the data gives none */
    double data_spacing;        /* metres between the finest data's samples; 0 for formulas */
    const char *credit;         /* for the data, or NULL */
    /* Sea level's height above the ellipsoid, if the base or its data states it. Ask
     * wold_elevation_geoid_offset, which also knows the geoid. */
    bool has_geoid_offset;
    double geoid_offset;
} wold_height_info;

WOLD_API const wold_height_info *wold_height_describe(const wold_height *height);

/* A working edit. */
typedef struct wold_edit {
    wold_rect reach; /* it changes nothing outside, at spacing 0 */
    double spread;   /* the reach grows by this many sample spacings on each side */
    void *state;
    /* Changes y, the heights that the base and the earlier edits left, under wold_sampler's rules.
     * The batch may hold points beyond the reach, which it must leave alone. */
    void (*apply)(const void *state, const wold_samples *at, double *y);
    void (*destroy)(void *state); /* may be NULL */
} wold_edit;

/* A source that is parent and then more edits: how solved river beds and earthworks reach the
 * ground. It borrows parent, and owns the edits' states, even on failure. */
WOLD_API wold_status wold_height_derive(wold_context *ctx, const wold_height *parent,
                                        const wold_edit *edits, size_t count, wold_height **out,
                                        wold_error *err);

/* A source whose ground is a function of the caller's. It borrows user. */
WOLD_API wold_status wold_height_from_sampler(wold_context *ctx, wold_sampler *sample,
                                              const void *user, wold_height **out, wold_error *err);

/* What a registered kind is asked to make. Valid during the call; fields may be appended. */
typedef struct wold_height_request {
    wold_context *ctx;
    const char *json;   /* the base's or the edit's object, without "enabled" */
    const char *folder; /* these two as in wold_height_desc */
    double extent;
} wold_height_request;

/* A kind of base of the program's own. */
typedef struct wold_base_kind {
    size_t struct_size;
    const char *name; /* its "kind": 1 to 63 bytes, in any letter case; copied */
    void *user;
    wold_status (*create)(void *user, const wold_height_request *request, void **state,
                          wold_error *err);
    wold_sampler *sample;         /* given state */
    void (*destroy)(void *state); /* may be NULL */
} wold_base_kind;

/* A kind of edit of the program's own. */
typedef struct wold_edit_kind {
    size_t struct_size;
    const char *name; /* as in wold_base_kind */
    void *user;
    /* Also called for a disabled edit, which is then destroyed unused. */
    wold_status (*create)(void *user, const wold_height_request *request, wold_edit *edit,
                          wold_error *err);
    /* May be NULL. Called once before the edit is applied, with the ground that the base and the
     * earlier edits leave, which is valid during the call. */
    wold_status (*prepare)(void *state, const wold_height *before, wold_error *err);
} wold_edit_kind;

WOLD_API void wold_base_kind_init(wold_base_kind *kind, size_t size);
WOLD_API void wold_edit_kind_init(wold_edit_kind *kind, size_t size);

/* Lets the sources and projects of this context use a kind, up to 256 in all. A name that is taken
 * is refused. Not while another thread uses the context. */
WOLD_API wold_status wold_height_register_base(wold_context *ctx, const wold_base_kind *kind,
                                               wold_error *err);
WOLD_API wold_status wold_height_register_edit(wold_context *ctx, const wold_edit_kind *kind,
                                               wold_error *err);

#endif
