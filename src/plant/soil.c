/* The profile is spun about its axis, torn at the rim, and covered in clods. The plate stands on
 * edge, so loose earth is heaped against its foot, and what is under the ground is cut short. */
#include "plant/soil.h"

/* Shares of its radius. */
#define RAGGED_EDGE 0.13f
#define LUMPS 0.085f
#define LARGEST_LUMP 0.4f
#define MOSS_PATCH 0.22f
#define BURIED 0.16f
#define HEAP_HEIGHT 0.28f
#define HEAP_WIDTH 0.17f

#define TURF_LUMPS 0.35f /* of the underside's */

enum { OCTAVES = 4 };

/* Smooth, from -1 to 1, with one random value at each whole place. */
static float noise_at(vec3 at, random_key key)
{
    const int32_t x = floor_i(at.x), y = floor_i(at.y), z = floor_i(at.z);
    const vec3 t = {smoothstep(0.0f, 1.0f, at.x - (float)x),
                    smoothstep(0.0f, 1.0f, at.y - (float)y),
                    smoothstep(0.0f, 1.0f, at.z - (float)z)};
    float sum = 0.0f;
    for (uint32_t i = 0; i < 8; i++) {
        random_key row = key_for(key_for(key, (uint32_t)x + (i & 1)), (uint32_t)y + (i >> 1 & 1));
        sum += key_unit(key_for(row, (uint32_t)z + (i >> 2))) * (i & 1 ? t.x : 1.0f - t.x) *
               (i & 2 ? t.y : 1.0f - t.y) * (i & 4 ? t.z : 1.0f - t.z);
    }
    return 2.0f * sum - 1.0f;
}

/* Round clods with creases between them, from about -1 to 1. */
static float clods_at(vec3 at, float gap, random_key key)
{
    float sum = 0.0f, size = LARGEST_LUMP, height = 1.0f;
    for (uint32_t i = 0; i < OCTAVES; i++) {
        float shown = i ? smoothstep(1.0f, 2.2f, size / gap) : 1.0f;
        if (shown == 0.0f) break;
        float noise = noise_at(v3_scale(at, 1.0f / size), key_for(key, i));
        sum += shown * height * (2.0f * sqrtf(square(noise) + 0.01f) - 0.7f);
        size *= 0.47f;
        height *= 0.6f;
    }
    return sum;
}

/* Metres over the surface from one node's ring to the next. */
static float slant(const soil_plate *pl, const plant_node *n)
{
    float deeper = v3_dot(v3_sub(n[1].position, n->position), pl->deep);
    return max_f(sqrtf(square(deeper) + square(n[1].radius - n->radius)), 1e-9f);
}

/* Likewise from the middle of the face. */
static float span_to(const soil_plate *pl, float distance)
{
    const plant_node *n = pl->plant->nodes + pl->first_node,
                     *tip = pl->plant->nodes + pl->last_node;
    float span = n->radius;
    for (; n < tip && n->distance < distance; n++)
        span += slant(pl, n) *
                saturate((distance - n->distance) / max_f(n[1].distance - n->distance, 1e-9f));
    return span + (distance > tip->distance ? tip->radius : 0.0f);
}

soil_plate soil_plate_of(const plant *p, uint32_t stem)
{
    const plant_node *foot = plant_foot(p, stem), *tip = plant_tip(p, stem), *rim = foot;
    for (const plant_node *n = foot; n <= tip; n++) rim = n->radius > rim->radius ? n : rim;
    soil_plate pl = {.center = foot->position,
                     .radius = rim->radius,
                     .first_node = (uint32_t)(foot - p->nodes),
                     .last_node = (uint32_t)(tip - p->nodes),
                     .plant = p,
                     .key = p->stems[stem].key};
    pl.deep = v3_unit_or(v3_sub(tip->position, foot->position), VEC3_UP);
    /* The rim is lifted off the axis, away from the ground, which tells the slope. */
    pl.up = v3_across(v3_scale(v3_sub(rim->position, foot->position), 1.0f / rim->radius), pl.deep);
    pl.side = v3_cross(pl.deep, pl.up);
    pl.face = span_to(&pl, rim->distance);
    pl.underside = span_to(&pl, 3e38f) - pl.face;
    return pl;
}

float soil_latitude(const soil_plate *pl, float distance)
{
    const float past = span_to(pl, distance) - pl->face;
    return past / (past < 0.0f ? pl->face : pl->underside);
}

static plant_node ring_at(const soil_plate *pl, float latitude)
{
    const plant_node *n = pl->plant->nodes + pl->first_node,
                     *tip = pl->plant->nodes + pl->last_node;
    float span = pl->face + latitude * (latitude < 0.0f ? pl->face : pl->underside) - n->radius;
    for (; n < tip; n++) {
        float length = slant(pl, n);
        if (span < length) return plant_node_between(n, n + 1, saturate(span / length));
        span -= length;
    }
    return (plant_node){tip->position, .radius = max_f(tip->radius - span, 0.0f)};
}

soil_point soil_at(const soil_plate *pl, float latitude, float angle, float gap)
{
    const plant_node ring = ring_at(pl, latitude);
    const vec2 turn = {cos_f(angle), sin_f(angle)};
    const vec3 way = v3_step(v3_scale(pl->up, turn.x), pl->side, turn.y);
    /* Trees of one seed share their keys, so the noise slides with the plate's size. */
    const float slide = log2_f(pl->radius);
    const float tear =
        clods_at(v3(0.6f * turn.x, 0.6f * turn.y, 1.6f * latitude + slide), gap, ~pl->key);
    soil_point s = {.reach = 1.0f + RAGGED_EDGE * square(ring.radius / pl->radius) * tear};
    s.outward = v3_turn(way, pl->deep, 0.5f * PI * clamp_f(5.0f * latitude, -1.0f, 1.0f));
    const vec3 smooth = v3_step(ring.position, way, ring.radius * s.reach);

    const vec3 from = v3_scale(v3_sub(smooth, pl->center), 1.0f / pl->radius);
    const vec3 place = {v3_dot(from, pl->side), v3_dot(from, pl->up),
                        v3_dot(from, pl->deep) + slide};
    const float under = smoothstep(-0.12f, 0.06f, latitude);
    s.lump = clods_at(place, gap, pl->key);
    s.moss = (1.0f - under) *
             smoothstep(-0.3f, 0.6f,
                        noise_at(v3_scale(place, 1.0f / MOSS_PATCH), ~pl->key) + 0.4f * s.lump);

    /* The origin is on the ground. */
    const float height = v3_dot(smooth, pl->up) / pl->radius;
    const float heap = HEAP_WIDTH * square(saturate(1.0f - height / HEAP_HEIGHT));
    const float swell = lerp(TURF_LUMPS, 1.0f, under) * (LUMPS * s.lump + heap);
    const float lift = height < 0.0f ? BURIED * height / (BURIED - height) - height : 0.0f;
    s.position = v3_step(smooth, v3_step(v3_scale(s.outward, swell), pl->up, lift), pl->radius);
    return s;
}
