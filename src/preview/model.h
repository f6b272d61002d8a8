/* A scene as one mesh that is ready to draw, and what is seen of it from a camera or a light. The
 * model is scaled so that its longest side is 1, and centred over the origin on the ground. */
#pragma once

#include "geometry/texture.h"
#include "preview/preview.h"

#define NEAREST_SEEN 1e-3f /* a triangle that comes nearer to a camera is left out */

typedef struct model_vertex {
    f32x4 position_u, normal_v, tangent, color;
} model_vertex;

typedef struct model_material {
    const pbr_material *source;
    const texture *maps[MAP_COUNT]; /* each may be NULL */
    bool repeats;
} model_material;

/* Every node and instance that is drawn, joined. */
typedef struct model_mesh {
    model_vertex *vertices;
    uint32_t *indices;
    midori_submesh *submeshes;
    uint32_t vertex_count, index_count, submesh_count;
} model_mesh;

typedef struct preview_model {
    model_mesh mesh, finest; /* the level that is drawn, and the one that is framed */
    model_material *materials;
    vec3 origin; /* in the scene */
    float scale;
} preview_model;

/* Images are halved until no side is over `max_image_side`. The longest side counts as at least
 * `span` metres. */
bool model_prepare(preview_model *model, const scene *s, uint32_t lod_index, float span,
                   uint32_t max_image_side, arena *memory);

/* An orthographic light, or a level camera whose lens is shifted so that trunks stay upright. */
typedef struct preview_view {
    vec3 eye, right, up, back;
    bool perspective;
    vec2 center; /* the pixel straight ahead */
    float zoom;  /* pixels to a unit; in perspective, at a distance of 1 */
    int32_t side;
} preview_view;

/* Frames the finest level, so that every level is seen alike. Models that are `to_scale`
 * share a zoom and a horizon, if they fit. */
preview_view view_camera(const preview_model *model, bool to_scale, int32_t side);

/* From inside the scene. */
preview_view view_standing(const preview_model *model, const viewpoint *from, int32_t side);

/* Takes in the whole model, and a `border` (a share of the side) around it. */
preview_view view_light(const preview_model *model, vec3 to_light, int32_t side, float border);

/* x and y in pixels. z is nearness: larger is nearer, and it is linear over the image. */
ALWAYS_INLINE vec3 view_project(const preview_view *view, vec3 point)
{
    vec3 offset = v3_sub(point, view->eye);
    float nearness = v3_dot(offset, view->back), zoom = view->zoom;
    if (view->perspective) {
        nearness = 1.0f / max_f(-nearness, NEAREST_SEEN);
        zoom *= nearness;
    }
    return v3(view->center.x + v3_dot(offset, view->right) * zoom,
              view->center.y - v3_dot(offset, view->up) * zoom, nearness);
}

/* The ground's nearness at the height `y` of the image; below 0 in a camera's sky. */
float view_ground_nearness(const preview_view *view, float y);

typedef struct visible_triangle {
    const uint32_t *corners;
    const model_material *material;
    float nearest, top, bottom;
    const texture_mip *color, *normal, *orm,
        *translucency; /* the material's, at this size; may be NULL */
    bool from_behind;
} visible_triangle;

/* The triangles that a view may see, nearest first. */
typedef struct draw_list {
    const preview_model *model;
    const preview_view *view;
    vec3 *projected;
    visible_triangle *triangles;
    uint32_t count;
} draw_list;

bool draw_list_make(draw_list *list, const preview_model *model, const preview_view *view,
                    arena *memory);

typedef struct preview_hit {
    uint32_t triangle;   /* in the list, from 1; 0 is the ground or the sky */
    float second, third; /* the weights of those corners */
} preview_hit;

/* Finds what is nearest in rows `top` to `bottom`. The buffers start at `top`; `hits` may be NULL.
 */
void draw_list_rows(const draw_list *list, int32_t top, int32_t bottom, float *nearness,
                    preview_hit *hits);

ALWAYS_INLINE vec3 xyz(f32x4 v)
{
    return v3(v[0], v[1], v[2]);
}

ALWAYS_INLINE f32x4 model_sample(const texture_mip *mip, bool repeats, float u, float v)
{
    return repeats ? texture_sample(mip, fract(u), fract(v)) : texture_sample(mip, u, v);
}
