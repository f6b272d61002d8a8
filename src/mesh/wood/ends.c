/* Closes cut and broken stems. Either end is a fan on the tube's last ring, which costs no more
 * than a tip does. A cut's fan is flat, and its growth rings follow the stem's own outline. A break
 * draws the ring out into teeth, tallest on the side that held on longest, and stands splinters in
 * the hollow between them, as many as the level can pay for. */
#include "mesh/wood/tube.h"

/* In the stem's radii. */
#define TORN_SIDE 1.15f /* how much higher the side that held on stands */
#define TOOTH 0.55f
#define HOLLOW 0.1f /* the height of the break's middle */
#define LONGEST_SPLINTER 2.1f
#define THINNEST_SPLINTER 0.05f

#define GREYED ((vec3){0.56f, 0.66f, 0.86f}) /* turns fresh wood into weathered */
#define OLD_CUT 0.55f                        /* how far a dead stem's ends have greyed */
#define OLD_STUB 1.0f
#define THICKEST_STUB 0.06f /* metres */
#define DEEP_SHADE 0.45f    /* at the bottom of a break */
#define FIBRES_ACROSS 0.3f  /* of the torn square, for each radius */

typedef struct end {
    mesh *mesh;
    const plant_stem *stem;
    const wood_rim *rim;
    const ring *last;
    vec3 color;
} end;

/* 1 on the side of a break that held on, and 0 opposite. */
static float held_on(const plant_stem *stem, float turn)
{
    float wave = 0.5f + 0.5f * cos_f(TAU * (turn + key_unit(key_for(stem->key, END_BROKEN))));
    return wave * wave;
}

void tube_tear(const tube *t, const ring *last)
{
    mesh *m = t->mesh;
    const uint32_t first = m->vertex_count - last->sides - 1;
    const float v_per_radius = t->wraps / TAU / (t->is_dead ? (float)STRIP_TILES : 1.0f);
    for (uint32_t i = 0; i <= last->sides; i++) {
        uint32_t corner = i % last->sides;
        float held = held_on(t->stem, (float)corner / (float)last->sides);
        float tooth = key_unit(key_for(t->stem->key, corner)) * (corner % 2 ? 1.0f : 0.35f);
        float rise = TORN_SIDE * held + TOOTH * tooth * (0.7f + 0.8f * held);
        vec3 *position = (vec3 *)m->positions + first + i;
        *position = v3_step(*position, t->heading, rise * last->radius);
        float *v = m->uv[0] + 2 * (size_t)(first + i) + 1;
        *v -= rise * v_per_radius;
        if (t->is_dead) *v = max_f(*v, 1.0f - STRIP_END / (float)STRIP_TILES);
    }
}

static vec3 rim_corner(const end *e, uint32_t corner)
{
    return mesh_position(e->mesh, e->rim->first_vertex + corner % e->last->sides);
}

static void add_vertex(const end *e, vec3 position, vec3 normal, vec3 tangent, vec2 uv, float shade)
{
    mesh_add_vertex(e->mesh, &(vertex){position, normal, v3_across(tangent, normal), 1.0f, uv,
                                       v3_scale(e->color, shade), e->last->distance});
}

static void add_sawn_face(const end *e, vec3 center)
{
    const uint32_t sides = e->last->sides, middle = e->mesh->vertex_count;
    const vec3 heading = e->rim->heading;
    const float start = TAU * key_unit(e->stem->key);
    const vec3 right = v3_rotate(e->rim->side, heading, -start);
    add_vertex(e, center, heading, right, (vec2){0.25f, 0.5f}, 1.0f);
    for (uint32_t i = 0; i < sides; i++) {
        float angle = start + TAU * (float)i / (float)sides;
        vec2 uv = {0.25f + 0.5f * SAWN_RADIUS * cos_f(angle), 0.5f - SAWN_RADIUS * sin_f(angle)};
        add_vertex(e, rim_corner(e, i), heading, right, uv, 1.0f);
        mesh_add_triangle(e->mesh, middle, middle + 1 + i, middle + 1 + (i + 1) % sides);
    }
}

/* A flat face of torn wood, whose fibres run from between `left` and `right` to `point`. */
static void add_torn_face(const end *e, vec3 left, vec3 right, vec3 point, vec2 shades, float place)
{
    const uint32_t first = e->mesh->vertex_count;
    const vec3 across = v3_sub(right, left);
    const vec3 normal = v3_unit_or(v3_cross(across, v3_sub(point, left)), e->rim->heading);
    const float width = 0.5f * FIBRES_ACROSS * min_f(v3_length(across) / e->last->radius, 1.5f);
    const float u = lerp(0.52f, 0.98f - width, place);
    add_vertex(e, left, normal, across, (vec2){u, 0.95f}, shades.x);
    add_vertex(e, right, normal, across, (vec2){u + width, 0.95f}, shades.x);
    add_vertex(e, point, normal, across, (vec2){u + 0.5f * width, 0.05f}, shades.y);
    mesh_add_triangle(e->mesh, first, first + 1, first + 2);
}

/* A blade that lies along a growth ring, and stands on the hollow's floor. */
static void add_splinter(const end *e, vec3 hollow, uint32_t index, uint32_t count)
{
    rng d = rng_for(e->stem->key, index);
    const float radius = e->last->radius, sides = (float)e->last->sides;
    /* A sunflower's spiral, from the rim inward, spreads any number of them evenly. */
    float turn = fract((float)index * (GOLDEN_ANGLE / TAU));
    float out = 0.88f * sqrtf(1.0f - ((float)index + 0.5f) / (float)count);
    uint32_t corner = (uint32_t)(turn * sides);
    vec3 edge = v3_lerp(rim_corner(e, corner), rim_corner(e, corner + 1), fract(turn * sides));
    vec3 heading = e->rim->heading, foot = v3_lerp(hollow, edge, out);
    vec3 outward = v3_across(v3_sub(edge, hollow), heading);
    float height = v3_dot(v3_sub(foot, e->last->position), heading) / radius;

    float chance = rng_unit(&d), held = held_on(e->stem, turn);
    float rise = 0.2f + (0.55f + 0.9f * held) * chance * chance * chance + 0.3f * chance;
    vec3 point = v3_step(foot, heading, radius * min_f(rise, LONGEST_SPLINTER - height));
    point = v3_step(point, v3_cross(heading, outward), radius * rng_signed(&d, 0.08f));
    point = v3_step(point, outward, radius * rng_signed(&d, 0.07f));

    float room = sqrtf(1.0f - out * out);
    float half = min_f(rng_between(&d, 1.0f, 2.4f) / sqrtf((float)count), 0.75f * room) * radius;
    float thick = max_f(0.7f * half, THINNEST_SPLINTER * radius);
    outward = v3_rotate(outward, heading, rng_signed(&d, 0.5f) * room);
    vec3 along = v3_cross(heading, outward);
    foot = v3_step(foot, heading, -min_f(0.35f, height) * radius);
    vec3 base[3] = {v3_step(foot, along, -half), v3_step(foot, along, half),
                    v3_step(foot, outward, -thick)};
    vec2 shades = {DEEP_SHADE, rng_between(&d, 0.85f, 1.0f)};
    for (int i = 0; i < 3; i++)
        add_torn_face(e, base[i], base[(i + 1) % 3], point, shades, rng_unit(&d));
}

static void add_break(const end *e, vec3 center, uint32_t splinters)
{
    vec3 hollow = v3_step(center, e->rim->heading, HOLLOW * e->last->radius);
    vec2 shades = {0.9f, splinters ? DEEP_SHADE : 0.7f};
    for (uint32_t i = 0; i < e->last->sides; i++)
        add_torn_face(e, rim_corner(e, i), rim_corner(e, i + 1), hollow, shades,
                      key_unit(key_for(e->stem->key, i)));
    for (uint32_t i = 0; i < splinters; i++) add_splinter(e, hollow, i, splinters);
}

void wood_mesh_ends(mesh *m, const wood_level *w, const light *l)
{
    const plant *p = w->plant;
    for (uint32_t i = 0; w->wounds && i < p->stem_count; i++) {
        const plant_stem *stem = &p->stems[i];
        if (!wood_keeps(w, i) || stem->end == END_TIP) continue;
        const ring *apex = wood_tube_end(w, i);
        end e = {m, stem, &w->wounds[i].rim, .last = apex - 1};
        float age = stem->has_died
                        ? lerp(OLD_STUB, OLD_CUT, saturate(e.last->radius / THICKEST_STUB))
                        : 0.0f;
        e.color =
            v3_scale(v3_lerp(v3(1.0f, 1.0f, 1.0f), GREYED, age), wood_shade_at(l, apex->position));
        mesh_part part = {PART_WOOD,
                          i,
                          .root = apex->position,
                          .axis = e.rim->heading,
                          .distance = apex->distance,
                          .first_vertex = m->vertex_count};
        if (stem->end == END_CUT) {
            add_sawn_face(&e, apex->position);
        } else {
            add_break(&e, apex->position, w->wounds[i].splinters);
        }
        mesh_end_part(m, part);
    }
}
