/* The atlas of the faces that a world's signs show. */
#ifndef WOLD_ROAD_BUILD_SIGN_FACES_H
#define WOLD_ROAD_BUILD_SIGN_FACES_H

#include "road/build/works.h"

enum {
    WOLD_FACE_PIXELS = 128,
    WOLD_FACE_COLUMNS = 4
};

/* A tab fills this share of its cell's height, about the middle. */
#define WOLD_TAB_HEIGHT 0.72

/* Sets works->faces from its signs. */
void wold_list_sign_faces(wold_roadworks *works);
/* A power of two. */
uint32_t wold_sign_face_rows(const wold_roadworks *works);
/* Where a point of a face, from -1 to 1 rightwards and upwards, lies in the atlas. */
void wold_sign_face_uv(const wold_roadworks *works, wold_sign_face face, double x, double y,
                       float uv[2]);
/* Fills the atlas with sRGB pixels. */
void wold_draw_sign_faces(const wold_roadworks *works, uint8_t *rgb);

static inline wold_sign_face wold_main_face(const wold_fixture *sign)
{
    return (wold_sign_face){sign->kind, sign->kind == WOLD_SIGN_LIMIT ? sign->speed_kmh : 0};
}

static inline bool wold_has_tab(const wold_fixture *sign)
{
    return sign->kind < WOLD_SIGN_LIMIT && sign->speed_kmh;
}

#endif
