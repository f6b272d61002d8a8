/* Finds which triangle is nearest at each pixel. Triangles that are off screen or face away are
 * culled, and the rest are rasterised from front to back against a depth buffer, with an alpha
 * test. */
#include "preview/model.h"

#include <stdlib.h>

static vec2 vertex_uv(const model_vertex *vertex)
{
    return (vec2){vertex->position_u[3], vertex->normal_v[3]};
}

static const texture_mip *mip_of(const model_material *material, map_kind map, float uv_area)
{
    return material->maps[map] ? texture_mip_for(material->maps[map], uv_area) : NULL;
}

static void add_triangle(draw_list *list, const uint32_t *corners, const model_material *material)
{
    vec2 pixels[3], uv[3];
    box3 box = BOX3_EMPTY;
    for (int i = 0; i < 3; i++) {
        vec3 point = list->projected[corners[i]];
        pixels[i] = (vec2){point.x, point.y};
        uv[i] = vertex_uv(&list->model->mesh.vertices[corners[i]]);
        box = box3_add(box, point);
    }
    float area = raster_area(pixels), side = (float)list->view->side;
    if (list->view->perspective && box.max.z >= 1.0f / NEAREST_SEEN) return;
    if (box.max.x < 0.0f || box.min.x > side || box.max.y < 0.0f || box.min.y > side) return;
    if (!(area < 0.0f || (material->source->double_sided && area > 0.0f))) return;
    float uv_area = fabsf(raster_area(uv) / area);
    list->triangles[list->count++] = (visible_triangle){
        .corners = corners,
        .material = material,
        .nearest = box.max.z,
        .top = box.min.y,
        .bottom = box.max.y,
        .color = mip_of(material, MAP_COLOR, uv_area),
        .normal = mip_of(material, MAP_NORMAL, uv_area),
        .orm = mip_of(material, MAP_ORM, uv_area),
        .translucency = mip_of(material, MAP_TRANSLUCENCY, uv_area),
        .from_behind = area > 0.0f,
    };
}

static int nearest_first(const void *left, const void *right)
{
    const visible_triangle *a = left, *b = right;
    if (a->nearest != b->nearest) return a->nearest > b->nearest ? -1 : 1;
    return (a->corners > b->corners) - (a->corners < b->corners);
}

bool draw_list_make(draw_list *list, const preview_model *model, const preview_view *view,
                    arena *memory)
{
    const model_mesh *mesh = &model->mesh;
    *list = (draw_list){.model = model, .view = view};
    list->projected = ARENA_NEW(memory, vec3, mesh->vertex_count);
    list->triangles = ARENA_NEW(memory, visible_triangle, mesh->index_count / 3);
    if (memory->failed) return false;

    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        list->projected[i] = view_project(view, xyz(model->mesh.vertices[i].position_u));
    }
    for (uint32_t i = 0; i < mesh->submesh_count; i++) {
        const midori_submesh *submesh = &mesh->submeshes[i];
        for (uint32_t index = 0; index < submesh->index_count; index += 3) {
            add_triangle(list, mesh->indices + submesh->first_index + index,
                         &model->materials[submesh->material]);
        }
    }
    /* So that most hidden pixels fail on depth, before their alpha is looked up. */
    if (list->count) qsort(list->triangles, list->count, sizeof *list->triangles, nearest_first);
    return true;
}

static void draw_triangle(const draw_list *list, uint32_t index, pixel_rect clip, float *nearness,
                          preview_hit *hits)
{
    const visible_triangle *seen = &list->triangles[index];
    vec2 pixels[3] = {0}, uv[3];
    f32x4 values[3]; /* nearness, then two corners' weights and 1, all over the distance */
    for (int i = 0; i < 3; i++) {
        vec3 point = list->projected[seen->corners[i]];
        float weight = list->view->perspective ? point.z : 1.0f;
        pixels[i] = (vec2){point.x, point.y};
        uv[i] = vertex_uv(&list->model->mesh.vertices[seen->corners[i]]);
        values[i] = (f32x4){point.z, i == 1 ? weight : 0.0f, i == 2 ? weight : 0.0f, weight};
    }
    raster_triangle triangle;
    if (!raster_begin(&triangle, pixels, clip)) return;
    raster_gradient gradient = raster_interpolate(pixels, values[0], values[1], values[2]);

    const model_material *material = seen->material;
    float cutoff = material->source->alpha_cutoff;
    const texture_mip *mask = cutoff > 0.0f ? seen->color : NULL;

    for (raster_span span; raster_next(&triangle, &span);) {
        ptrdiff_t row = (ptrdiff_t)(span.y - clip.y0) * clip.x1;
        f32x4 value = raster_value(&gradient, span.x0, span.y);
        for (int32_t x = span.x0; x < span.x1; x++, value += gradient.per_x) {
            if (value[0] <= nearness[row + x]) continue;
            f32x4 weights = value / value[3];
            float second = saturate(weights[1]), third = saturate(weights[2]);
            if (mask) {
                float u = uv[0].x + (uv[1].x - uv[0].x) * second + (uv[2].x - uv[0].x) * third;
                float v = uv[0].y + (uv[1].y - uv[0].y) * second + (uv[2].y - uv[0].y) * third;
                if (model_sample(mask, material->repeats, u, v)[3] < cutoff) continue;
            }
            nearness[row + x] = value[0];
            if (hits) hits[row + x] = (preview_hit){index + 1, second, third};
        }
    }
}

void draw_list_rows(const draw_list *list, int32_t top, int32_t bottom, float *nearness,
                    preview_hit *hits)
{
    ptrdiff_t side = list->view->side;
    for (int32_t y = top; y < bottom; y++) {
        float ground = view_ground_nearness(list->view, (float)y + 0.5f);
        for (ptrdiff_t x = 0; x < side; x++) nearness[(y - top) * side + x] = ground;
    }
    if (hits) memset(hits, 0, (size_t)((bottom - top) * side) * sizeof *hits);

    pixel_rect clip = {0, top, list->view->side, bottom};
    for (uint32_t i = 0; i < list->count; i++) {
        const visible_triangle *seen = &list->triangles[i];
        if (seen->bottom > (float)top && seen->top < (float)bottom) {
            draw_triangle(list, i, clip, nearness, hits);
        }
    }
}
