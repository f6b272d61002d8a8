/* Turns the turtle's marks into organs on the stems that their segments became. Unless the plant is
 * flat, leaves and flowers turn partly toward the light. A polygon keeps its outline. */
#include "base/color.h"
#include "base/error.h"
#include "growers/lsystem/organs_design.h"
#include "growers/lsystem/shaper.h"

#define LEVELLING 0.6f /* of a leaf's rise or fall, at face_light = 1 */
#define REACH_OUT 0.35f
#define LEAF_STRAY 0.3f
#define SIZE_STRAY 1.4f /* for each unit of randomness */
#define PEDICEL 0.8f    /* of a flower's width */
#define PEDICEL_RADIUS 0.022f
#define SMALLEST_ORGAN 1e-3f /* of the figure's size; smaller ones are left out */
#define FLAT_LAYERS 0.004f   /* likewise: the depth over which a flat plant's organs are spread */

static const vec3 toward_viewer = {0.0f, 0.0f, 1.0f};

static joint joint_of(const shaper *s, const mark *m)
{
    bool placed = m->segment != NO_SEGMENT && s->joints[m->segment].stem != NO_STEM;
    return placed ? s->joints[m->segment] : (joint){0};
}

static plant_organ organ_at(const shaper *s, const mark *m, uint16_t prototype)
{
    joint at = joint_of(s, m);
    plant_organ o = {.position = v3_scale(m->position, s->scale),
                     .axis = m->heading,
                     .normal = m->up,
                     .size = m->size * s->scale,
                     .distance = at.distance,
                     .stem = at.stem,
                     .prototype = prototype};
    if (s->settings->flat && prototype != LSYSTEM_POLYGON) {
        o.position.z += FLAT_LAYERS * s->figure->size * s->scale * key_unit(m->key);
        o.normal = v3_across(toward_viewer, o.axis);
    }
    return o;
}

/* Level, and away from the plant's middle; at the middle, any way. */
static vec3 outward_from(const shaper *s, const mark *m, rng *d)
{
    vec3 away = v3_sub(m->position, box3_center(s->figure->bounds));
    away = v3_step(away, rng_cube(d), 0.08f * s->figure->size);
    return v3_unit_or(v3(away.x, 0.0f, away.z), toward_viewer);
}

static bool add_leaf(const shaper *s, const mark *m)
{
    const lsystem_settings *settings = s->settings;
    plant_organ o = organ_at(s, m, LSYSTEM_LEAF);
    if (settings->flat) return plant_add_organ(s->plant, &o);

    rng d = {m->key};
    float light = settings->leaf.face_light.value;
    vec3 outward = outward_from(s, m, &d);
    vec3 pull = v3_step(v3(0.0f, -LEVELLING * m->heading.y, 0.0f), outward, REACH_OUT);
    pull = v3_step(pull, rng_cube(&d), 0.5f * LEAF_STRAY);
    o.axis = v3_unit_or(v3_step(m->heading, pull, light), m->heading);
    vec3 sky = v3_step(v3_step(VEC3_UP, outward, REACH_OUT), rng_cube(&d), LEAF_STRAY);
    sky = v3_across(sky, o.axis);
    vec3 own = v3_scale(m->up, light > 0.0f && v3_dot(m->up, sky) < 0.0f ? -1.0f : 1.0f);
    o.normal = v3_across(v3_lerp(own, sky, light), o.axis);
    o.size *= 1.0f + rng_signed(&d, min_f(SIZE_STRAY * settings->randomness.value, 0.6f));
    o.arch = radians(settings->leaf.droop) * rng_between(&d, 0.65f, 1.35f);
    return plant_add_organ(s->plant, &o);
}

/* Carries a flower clear of the stem that would pierce it. */
static bool add_pedicel(const shaper *s, plant_organ *o, vec3 outward, vec3 *facing)
{
    plant *p = s->plant;
    const plant_stem *parent = &p->stems[o->stem];
    vec3 away = v3_unit(v3_step(v3_across(outward, o->axis), o->axis, 0.7f));
    *facing = v3_unit(v3_step(away, VEC3_UP, 0.7f));
    float length = PEDICEL * o->size, radius = PEDICEL_RADIUS * o->size;
    vec3 foot = plant_node_at(p, o->stem, o->distance).position,
         bend = v3_step(foot, away, 0.6f * length);
    plant_node nodes[] = {{foot, radius, 0.0f},
                          {bend, 0.85f * radius, 0.0f},
                          {v3_step(bend, *facing, 0.4f * length), 0.7f * radius, 0.0f}};
    plant_stem stem = {.parent = o->stem,
                       .attachment = o->distance,
                       .place = {SERIES_PEDICEL, parent->child_count, 0},
                       .level = (uint8_t)(parent->level + 1),
                       .clump = parent->clump,
                       .color = color_for_design(figure_segment_color(s->settings, s->dialect, 1)),
                       .key = key_for(parent->key, parent->child_count)};
    o->stem = plant_add_stem(p, stem, nodes, COUNT_OF(nodes));
    if (o->stem == NO_STEM) return false;
    o->position = nodes[2].position;
    o->distance = plant_tip(p, o->stem)->distance;
    return true;
}

/* A flower's card is centred on its stalk, and faces along it. */
static bool add_flower(const shaper *s, const mark *m)
{
    plant_organ o = organ_at(s, m, LSYSTEM_FLOWER);
    o.size *= 2.0f;
    if (!s->settings->flat) {
        rng d = {m->key};
        joint at = joint_of(s, m);
        vec3 outward = outward_from(s, m, &d), facing = m->heading;
        outward = v3_step(outward, rng_cube(&d), at.flowers > 1 ? 2.0f : 0.5f);
        bool crowded = s->dialect == DIALECT_SCRIPT && (at.children || at.flowers > 1);
        if (crowded && !add_pedicel(s, &o, outward, &facing)) return false;
        float light = s->settings->leaf.face_light.value;
        o.normal =
            v3_unit_or(v3_step(facing, v3_unit(v3_add(VEC3_UP, outward)), 0.7f * light), facing);
        o.axis = v3_across(m->up, o.normal);
        o.position =
            v3_step(o.position, o.normal, plant_point_at(s->plant, o.stem, o.distance).radius);
    }
    o.position = v3_step(o.position, o.axis, -0.5f * o.size);
    return plant_add_organ(s->plant, &o);
}

/* Its axis runs from its first corner to the farthest, and its normal is by Newell's method. */
static bool add_polygon(const shaper *s, const mark *m, plant_outline *outlines)
{
    vec3 *points = s->figure->points + m->first_point, foot = points[0], tip = foot, area = {0};
    uint32_t corners = m->point_count;
    for (uint32_t i = 1; i < corners; i++) {
        if (v3_distance(points[i], foot) > v3_distance(tip, foot)) tip = points[i];
        area = v3_add(area, v3_cross(v3_sub(points[i - 1], foot), v3_sub(points[i], foot)));
    }
    float length = v3_distance(tip, foot);
    if (v3_distance(points[corners - 1], foot) < 1e-3f * length) corners--;
    if (corners < 3 || length < SMALLEST_ORGAN * s->figure->size ||
        v3_length(area) < 1e-3f * square(length))
        return true;

    plant_organ o = organ_at(s, m, LSYSTEM_POLYGON);
    o.position = v3_scale(foot, s->scale);
    o.size = length * s->scale;
    o.axis = v3_unit(v3_sub(tip, foot));
    o.normal = v3_across(v3_scale(area, 1.0f / square(length)), o.axis);
    vec3 side = v3_cross(o.axis, o.normal);
    for (uint32_t i = 0; i < corners; i++) {
        vec3 at = v3_scale(v3_sub(points[i], foot), 1.0f / length);
        points[i] = v3(v3_dot(at, side), v3_dot(at, o.axis), v3_dot(at, o.normal));
    }
    o.variant = s->plant->outline_count++;
    outlines[o.variant] = (plant_outline){
        points, corners, color_for_design(figure_polygon_color(s->settings, m->color))};
    return plant_add_organ(s->plant, &o);
}

bool shape_organs(const shaper *s)
{
    const figure *f = s->figure;
    plant_outline *outlines = ARENA_NEW(s->plant->memory, plant_outline, f->point_count / 3);
    if (!outlines) return fail_out_of_memory(s->plant->error);
    s->plant->outlines = outlines;
    bool ok = true;
    for (const mark *m = f->marks; ok && m < f->marks + f->mark_count; m++) {
        if (m->kind == MARK_POLYGON) {
            ok = add_polygon(s, m, outlines);
        } else if (m->size >= SMALLEST_ORGAN * f->size) {
            ok = m->kind == MARK_LEAF ? add_leaf(s, m) : add_flower(s, m);
        }
    }
    return ok;
}
