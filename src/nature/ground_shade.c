/* The shade that seats things in the ground, which a viewer's shadows alone would not give. */
#include "nature/ground.h"

#define SOLID_SHADE 0.3f /* of sRGB, at its foot */
#define PLANT_SHADE 0.2f
#define SOLID_REACH 1.5f /* of its radius */
#define PLANT_REACH 0.9f /* of the radius that its leaves span */

#define WIDEST_SHADE 1.0f /* metres, for a plant */

typedef struct shader {
    uint8_t *shades;
    uint32_t side;
    tile_window window;
} shader;

/* Shades do not add up: under close cover the ground is no darker than under one clump. */
static void add_shade(const shader *s, const scatter_record *r, float radius, float half_length,
                      float depth)
{
    float per_metre = (float)s->side / s->window.size, last = (float)(s->side - 1);
    vec2 at = {(r->position.x - s->window.center.x) * per_metre + 0.5f * last,
               (r->position.z - s->window.center.y) * per_metre + 0.5f * last},
         way = {cos_f(r->yaw), -sin_f(r->yaw)};
    radius *= r->width * per_metre;
    half_length *= r->width * per_metre;
    vec2 reach = {radius + half_length * fabsf(way.x), radius + half_length * fabsf(way.y)};
    for (uint32_t row = (uint32_t)max_f(at.y - reach.y, 0.0f);
         (float)row <= min_f(at.y + reach.y, last); row++) {
        for (uint32_t column = (uint32_t)max_f(at.x - reach.x, 0.0f);
             (float)column <= min_f(at.x + reach.x, last); column++) {
            vec2 from = {(float)column - at.x, (float)row - at.y};
            float along = clamp_f(from.x * way.x + from.y * way.y, -half_length, half_length);
            float out2 =
                (square(from.x - along * way.x) + square(from.y - along * way.y)) / square(radius);
            uint8_t *shade = &s->shades[(size_t)row * s->side + column];
            *shade = (uint8_t)max_f(*shade, 255.0f * depth * smoothstep(1.0f, 0.05f, out2));
        }
    }
}

bool ground_shade(const package *p, tile_window window, uint8_t *albedo, uint32_t side,
                  arena *scratch)
{
    const shader s = {arena_push_zero(scratch, side, side), side, window};
    if (!s.shades) return false;
    for (const scatter_set *set = p->scatter.sets; set < p->scatter.sets + p->scatter.set_count;
         set++) {
        if (cover_is_low((cover_kind)set->sort->kind)) continue;
        const footprint *foot = &set->sort->footprint;
        bool is_solid = sort_is_obstacle(set->sort);
        vec3 span = box3_size(foot->bounds);
        float radius = is_solid ? SOLID_REACH * foot->radius
                                : min_f(PLANT_REACH * 0.25f * (span.x + span.z), WIDEST_SHADE);
        for (uint32_t c = 0; c < scatter_chunk_count(&p->scatter); c++) {
            for (uint32_t i = 0; i < set->chunks[c].count; i++)
                add_shade(&s, &chunk_records(&set->chunks[c])[i], radius, foot->half_length,
                          is_solid ? SOLID_SHADE : PLANT_SHADE);
        }
    }
    for (size_t i = 0; i < 4 * (size_t)side * side; i++) {
        if (i % 4 != 3) albedo[i] = (uint8_t)(albedo[i] * (255 - s.shades[i / 4]) / 255);
    }
    return true;
}
