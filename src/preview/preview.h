/* A picture of a scene in sunlight, drawn as a glTF viewer would draw its materials. */
#pragma once

#include "scene/scene.h"

/* A square of RGBA8 pixels within a larger image. */
typedef struct preview_tile {
    uint8_t *pixels;
    size_t stride; /* bytes from one row to the next */
    uint32_t side;
    float span; /* the least that it shows of a scene from outside, in metres */
} preview_tile;

/* A camera inside a scene. */
typedef struct viewpoint {
    vec3 eye, gaze;
    float horizon; /* its height in the picture, as a share */
    float exposure;
    bool raking_light; /* a low sun from the side, which shows the relief of open ground */
} viewpoint;

/* Draws the level at `lod_index` of each chain. With NULL `from`, the whole scene is seen from
 * outside, standing on a plain. False if memory runs out, or did so for the scene. */
bool preview_draw(preview_tile tile, const scene *s, uint32_t lod_index, const viewpoint *from,
                  uint32_t threads);

/* Writes one line in the bottom left corner. A character that the font lacks shows as '?'. */
void preview_label(preview_tile tile, const char *text);
