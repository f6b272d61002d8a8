/* Closes cut and broken stems. Either end is a fan on the tube's last ring, which costs no more
 * than a tip does. A cut's fan is flat, and its growth rings follow the stem's own outline. A break
 * draws the ring out into teeth, tallest on the side that held on longest, and stands splinters in
 * the hollow between them, as many as the level can pay for. */
#include "mesh/wood/tube.h"

/* In the stem's radii. */
#define TORN_SIDE 1.3f /* how far past the last node the side that held on stands */
#define TOOTH 0.7f
#define LONGEST_SPLINTER 2.1f
#define THINNEST_SPLINTER 0.04f

/* A sawn face's rings are round this far out, as a share of the way to its nearest bark. */
#define ROUND_HEART 0.55f
#define HINGE_OFFSET 0.3f /* likewise: where the two cuts of a felling did not meet */
#define HINGE_HEIGHT 0.36f

#define GREYED ((vec3){0.56f, 0.66f, 0.84f}) /* turns fresh wood into weathered */
#define MUDDIED ((vec3){0.55f, 0.47f, 0.4f}) /* a torn root's */
#define OLD_CUT 0.7f                         /* how far a dead stem's ends have greyed */
#define OLD_BREAK 0.7f                       /* of that: a break is newer than the death */
#define OLD_STUB 1.0f
#define THICKEST_STUB 0.06f /* metres */
#define DEEP_SHADE 0.55f    /* at the bottom of a break */
#define FIBRE_SCATTER 0.55f
#define HINGE_SCATTER 1.6f
#define FIBRES_ACROSS 0.3f /* of the torn square, for each radius */

enum { SLAB_CORNERS = 3 };

typedef struct end {
    mesh *mesh;
    const plant_stem *stem;
    const wood_rim *rim;
    const ring *last;
    const stem_wounds *wounds;
    vec3 color;
} end;

/* 1 on the side of a break that held on, and 0 opposite. */
static float held_on(const plant_stem *stem, float turn)
{
    float wave = 0.5f + 0.5f * cos_f(TAU * (turn + key_unit(key_for(stem->key, END_BROKEN))));
    return wave * wave;
}

/* Radii by which a break reaches back from its last ring, on the side that gave way first. */
static float tear_depth(const wood_level *w, const plant_stem *stem, const ring *last)
{
    float room = v3_distance(last->position, last[-1].position) / last->radius;
    float length = plant_stem_length(w->plant, (uint32_t)(stem - w->plant->stems)) / last->radius;
    return min_f(min_f(0.75f * room, 0.12f * length), WOOD_TEAR_DEPTH);
}

void tube_tear(const tube *t, const ring *last)
{
    mesh *m = t->mesh;
    const uint32_t first = m->vertex_count - last->sides - 1;
    const float depth = tear_depth(t->wood, t->stem, last);
    const float v_per_radius = t->wraps / TAU / (t->is_dead ? (float)STRIP_TILES : 1.0f);
    /* Dead wood's map may run either way. */
    float *v = m->uv[0] + 2 * (size_t)first + 1;
    const float v_way = v[-2] < v[2 * (size_t)last->sides] ? 1.0f : -1.0f;
    for (uint32_t i = 0; i <= last->sides; i++, v += 2) {
        uint32_t corner = i % last->sides;
        float held = held_on(t->stem, (float)corner / (float)last->sides);
        /* Wood parts in slabs, each a few corners wide, and each with teeth of its own. */
        float slab = key_unit(key_for(~t->stem->key, corner / SLAB_CORNERS));
        float tooth = key_unit(key_for(t->stem->key, corner)) * (corner % 2 ? 1.0f : 0.3f);
        float rise = lerp(-depth, TORN_SIDE, 0.7f * held + 0.3f * slab) + TOOTH * tooth;
        vec3 *position = (vec3 *)m->positions + first + i;
        *position = v3_step(*position, t->heading, rise * last->radius);
        *v += v_way * rise * v_per_radius;
        if (t->is_dead) *v = clamp_f(*v, 1.0f - STRIP_END / (float)STRIP_TILES, 1.0f);
    }
}

static vec3 rim_corner(const end *e, uint32_t corner)
{
    return mesh_position(e->mesh, e->rim->first_vertex + (corner < e->last->sides ? corner : 0));
}

static void add_vertex(const end *e, vec3 position, vec3 normal, vec3 tangent, vec2 uv, float shade)
{
    mesh_add_vertex(e->mesh, &(vertex){position, normal, v3_across(tangent, normal), 1.0f, uv,
                                       v3_scale(e->color, shade), e->last->distance});
}

/* The distance from its middle to its nearest bark. */
static float least_radius(const end *e, vec3 center)
{
    float least = 3e38f;
    for (uint32_t i = 0; i < e->last->sides; i++)
        least = min_f(least, v3_distance(rim_corner(e, i), center));
    return least;
}

static void add_sawn_face(const end *e, vec3 center)
{
    mesh *m = e->mesh;
    const uint32_t sides = e->last->sides, middle = m->vertex_count;
    const vec3 heading = e->rim->heading;
    const float start = TAU * key_unit(e->stem->key), heart = ROUND_HEART * least_radius(e, center);
    const vec3 right = v3_rotate(e->rim->side, heading, -start);
    add_vertex(e, center, heading, right, (vec2){0.25f, 0.5f}, 1.0f);
    for (int inner = e->wounds->has_heart; inner >= 0; inner--) {
        for (uint32_t i = 0; i < sides; i++) {
            float angle = start + TAU * (float)i / (float)sides;
            float out =
                SAWN_RADIUS * (inner ? heart / max_f(e->last->radius, heart / ROUND_HEART) : 1.0f);
            vec3 at = rim_corner(e, i);
            if (inner) at = v3_step(center, v3_unit(v3_sub(at, center)), heart);
            add_vertex(e, at, heading, right,
                       (vec2){0.25f + 0.5f * out * cos_f(angle), 0.5f - out * sin_f(angle)}, 1.0f);
        }
    }
    for (uint32_t i = 0; i < sides; i++) {
        uint32_t here = middle + 1 + i, next = middle + 1 + (i + 1) % sides;
        mesh_add_triangle(m, middle, here, next);
        if (!e->wounds->has_heart) continue;
        mesh_add_triangle(m, here, here + sides, next + sides);
        mesh_add_triangle(m, here, next + sides, next);
    }
}

/* A flat face of torn wood, whose fibres run from between `left` and `right` to `point`. */
static void add_torn_face(const end *e, vec3 left, vec3 right, vec3 point, vec2 shades, float place)
{
    const uint32_t first = e->mesh->vertex_count;
    const vec3 across = v3_sub(right, left);
    /* Fibres scatter light, so a face that is turned from it is not as dark as a flat one. */
    const float scatter = e->stem->end == END_CUT ? HINGE_SCATTER : FIBRE_SCATTER;
    const vec3 face = v3_unit_or(v3_cross(across, v3_sub(point, left)), e->rim->heading);
    const vec3 normal = v3_unit_or(v3_step(face, e->rim->heading, scatter), face);
    const float width = 0.5f * FIBRES_ACROSS * min_f(v3_length(across) / e->last->radius, 1.5f);
    const float u = lerp(0.52f, 0.98f - width, place);
    add_vertex(e, left, normal, across, (vec2){u, 0.95f}, shades.x);
    add_vertex(e, right, normal, across, (vec2){u + width, 0.95f}, shades.x);
    add_vertex(e, point, normal, across, (vec2){u + 0.5f * width, 0.05f}, shades.y);
    mesh_add_triangle(e->mesh, first, first + 1, first + 2);
}

typedef struct splinter {
    vec3 foot, point, outward; /* its broad face looks outward */
    float half_width;
} splinter;

static void add_splinter(const end *e, splinter s, float foot_shade, rng *d)
{
    vec3 along = v3_cross(e->rim->heading, s.outward);
    float thick = max_f(0.7f * s.half_width, THINNEST_SPLINTER * e->last->radius);
    vec3 base[SPLINTER_FACES] = {v3_step(s.foot, along, -s.half_width),
                                 v3_step(s.foot, along, s.half_width),
                                 v3_step(s.foot, s.outward, -thick)};
    vec2 shades = {foot_shade, rng_between(d, 0.85f, 1.0f)};
    for (int i = 0; i < SPLINTER_FACES; i++)
        add_torn_face(e, base[i], base[(i + 1) % SPLINTER_FACES], s.point, shades, rng_unit(d));
}

/* It lies along a growth ring, and stands on the hollow's floor. */
static splinter splinter_in_break(const end *e, vec3 hollow, uint32_t index, rng *d)
{
    const float radius = e->last->radius, sides = (float)e->last->sides,
                count = (float)e->wounds->splinters;
    /* A sunflower's spiral, from the rim inward, spreads any number of them evenly. */
    float turn = fract((float)index * (GOLDEN_ANGLE / TAU));
    float out = 0.88f * sqrtf(1.0f - ((float)index + 0.5f) / count), room = sqrtf(1.0f - out * out);
    uint32_t corner = (uint32_t)(turn * sides);
    vec3 edge = v3_lerp(rim_corner(e, corner), rim_corner(e, corner + 1), fract(turn * sides));
    vec3 heading = e->rim->heading, foot = v3_lerp(hollow, edge, out);
    vec3 outward = v3_across(v3_sub(edge, hollow), heading);
    float height = v3_dot(v3_sub(foot, e->last->position), heading) / radius, chance = rng_unit(d);
    float rise = 0.2f + 0.3f * chance + (0.7f + held_on(e->stem, turn)) * square(square(chance));

    splinter s = {v3_step(foot, heading, -0.35f * radius),
                  .point = v3_step(foot, heading, radius * min_f(rise, LONGEST_SPLINTER - height))};
    s.point = v3_step(s.point, v3_cross(heading, outward), radius * rng_signed(d, 0.08f));
    s.point = v3_step(s.point, outward, radius * rng_signed(d, 0.07f));
    s.half_width = min_f(rng_between(d, 1.2f, 3.0f) / sqrtf(count), 0.75f * room) * radius;
    s.outward = v3_rotate(outward, heading, rng_signed(d, 0.5f) * room);
    return s;
}

static void add_break(const end *e, vec3 center)
{
    float mean = 0.0f;
    for (uint32_t i = 0; i < e->last->sides; i++)
        mean += v3_dot(v3_sub(rim_corner(e, i), e->last->position), e->rim->heading) /
                (float)e->last->sides;
    vec3 hollow = v3_step(center, e->rim->heading, mean - 0.35f * e->last->radius);
    vec2 shades = {0.9f, e->wounds->splinters ? DEEP_SHADE : 0.7f};
    for (uint32_t i = 0; i < e->last->sides; i++)
        add_torn_face(e, rim_corner(e, i), rim_corner(e, i + 1), hollow, shades,
                      key_unit(key_for(e->stem->key, i)));
    for (uint32_t i = 0; i < e->wounds->splinters; i++) {
        rng d = rng_for(e->stem->key, i);
        add_splinter(e, splinter_in_break(e, hollow, i, &d), DEEP_SHADE, &d);
    }
}

/* A felled trunk tears off along a strip that the saw left, which stands up as a row of splinters.
 */
static void add_hinge(const end *e, vec3 center)
{
    const vec3 heading = e->rim->heading;
    const vec3 fall = v3_rotate(e->rim->side, heading, TAU * key_unit(~e->stem->key));
    const float radius = least_radius(e, center), count = (float)e->wounds->splinters;
    for (uint32_t i = 0; i < e->wounds->splinters; i++) {
        rng d = rng_for(e->stem->key, i);
        float across = 1.6f * ((float)i + rng_unit(&d)) / count - 0.8f, chance = rng_unit(&d);
        vec3 foot = v3_step(center, v3_cross(heading, fall), radius * across);
        foot = v3_step(foot, fall, radius * (HINGE_OFFSET + rng_signed(&d, 0.08f)));
        float rise =
            HINGE_HEIGHT * radius * (0.2f + square(chance) * (0.55f + 0.5f * sin_f(5.0f * across)));
        splinter s = {
            v3_step(foot, heading, -0.01f * radius),
            v3_step(v3_step(foot, heading, rise), fall, rise * rng_between(&d, -0.1f, 0.35f)),
            v3_rotate(fall, heading, rng_signed(&d, 0.4f)), radius * min_f(2.5f / count, 0.12f)};
        add_splinter(e, s, 1.0f, &d);
    }
}

void wood_mesh_ends(mesh *m, const wood_level *w, const light *l)
{
    const plant *p = w->plant;
    for (uint32_t i = 0; w->wounds && i < p->stem_count; i++) {
        const plant_stem *stem = &p->stems[i];
        if (!wood_keeps(w, i) || w->wounds[i].end == END_TIP) continue;
        const ring *apex = wood_tube_end(w, i);
        end e = {m, stem, &w->wounds[i].rim, apex - 1, .wounds = &w->wounds[i]};
        float age = stem->has_died
                        ? lerp(OLD_STUB, OLD_CUT, saturate(e.last->radius / THICKEST_STUB))
                        : 0.0f;
        if (stem->end == END_BROKEN) age *= OLD_BREAK;
        e.color =
            v3_scale(v3_lerp(v3(1.0f, 1.0f, 1.0f), GREYED, age), wood_shade_at(l, apex->position));
        if (stem_is_in_plate(stem)) e.color = v3_mul(e.color, MUDDIED);
        mesh_part part = {PART_WOOD,
                          i,
                          .root = apex->position,
                          .axis = e.rim->heading,
                          .distance = apex->distance,
                          .first_vertex = m->vertex_count};
        if (stem->end == END_CUT) {
            add_sawn_face(&e, apex->position);
            add_hinge(&e, apex->position);
        } else {
            add_break(&e, apex->position);
        }
        mesh_end_part(m, part);
    }
}
