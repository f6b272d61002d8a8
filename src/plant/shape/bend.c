/* Lays stems again, a segment at a time, after Pirk and others, "Plastic Trees" (2012). Each
 * segment keeps the rotation that it has been given, and its children and organs take that on. */
#include "base/error.h"
#include "base/rotation.h"
#include "plant/shape/shape.h"

/* The sines of the slopes between which a twig or a leaf goes over from standing to hanging. */
#define STIFF_SLOPE (-0.5f)
#define HANGING_SLOPE (-0.8f)
#define THICKEST_HANGING 0.015f /* radius, in metres */

#define NEAREST_NODE 0.03f /* of its segment */

plant_node *plant_insert_node(plant *p, uint32_t stem, uint32_t index)
{
    if (!plant_reserve(p, 0, p->node_count + 1, 0)) return NULL;
    uint32_t at = p->stems[stem].first_node + index;
    memmove(p->nodes + at + 1, p->nodes + at, (p->node_count++ - at) * sizeof *p->nodes);
    p->stems[stem].node_count++;
    for (uint32_t i = stem + 1; i < p->stem_count; i++) p->stems[i].first_node++;
    return p->nodes + at;
}

bool plant_add_node(plant *p, uint32_t stem, float distance)
{
    const plant_node *nodes = plant_foot(p, stem);
    uint32_t i = 1;
    while (i + 1 < p->stems[stem].node_count && nodes[i].distance < distance) i++;
    float t = (distance - nodes[i - 1].distance) / (nodes[i].distance - nodes[i - 1].distance);
    if (!(t > NEAREST_NODE && t < 1.0f - NEAREST_NODE)) return true;
    plant_node between = plant_node_between(nodes + i - 1, nodes + i, t);
    plant_node *added = plant_insert_node(p, stem, i);
    if (added) *added = between;
    return added != NULL;
}

typedef struct bender {
    plant *plant;
    const plant_node *old;
    rotation *turns; /* of the segment that starts at each node */
    bool *moved;     /* each node */
} bender;

/* A point of a stem, before and after. */
typedef struct joint {
    plant_node was, now;
    rotation turn;
    bool moved;
} joint;

static joint joint_at(const bender *b, const plant_stem *stem, float distance)
{
    uint32_t n = stem->first_node + stem->node_count - 2;
    while (n > stem->first_node && b->old[n].distance >= distance) n--;
    if (!b->moved[n + 1]) return (joint){.turn = NO_ROTATION};
    const plant_node *was = b->old + n, *now = b->plant->nodes + n;
    float t = saturate((distance - was->distance) / max_f(was[1].distance - was->distance, 1e-12f));
    return (joint){plant_node_between(was, was + 1, t), plant_node_between(now, now + 1, t),
                   b->turns[n], true};
}

/* What hangs takes on less of a turn. */
static rotation unless_hanging(rotation turn, vec3 direction)
{
    if (direction.y > STIFF_SLOPE) return turn;
    float kept = smoothstep(HANGING_SLOPE, STIFF_SLOPE, direction.y);
    return rotation_unit(v3_scale(turn.v, turn.w < 0.0f ? -kept : kept),
                         lerp(1.0f, fabsf(turn.w), kept));
}

static bool is_same(vec3 a, vec3 b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static void lay_stem(const bender *b, uint32_t index, void (*steer)(void *, segment *), void *user)
{
    plant *p = b->plant;
    plant_stem *stem = &p->stems[index];
    joint start = stem->parent == NO_STEM ? (joint){.turn = NO_ROTATION}
                                          : joint_at(b, &p->stems[stem->parent], stem->attachment);
    uint32_t n = stem->first_node;
    b->moved[n] = start.moved;
    if (start.moved) {
        p->nodes[n].position = start.now.position;
        p->nodes[n].distance = stem->attachment = start.now.distance;
    }
    for (rotation turn = start.turn; n + 1 < stem->first_node + stem->node_count; n++) {
        const plant_node *was = b->old + n;
        vec3 before = v3_unit(v3_sub(was[1].position, was->position)), inherited = before;
        if (b->moved[n]) {
            if (was->radius < THICKEST_HANGING) turn = unless_hanging(turn, before);
            inherited = rotation_apply(turn, before);
        }
        float length = v3_distance(was[1].position, was->position);
        segment s = {index, was, p->nodes[n].position, inherited, length, n == stem->first_node};
        steer(user, &s);
        bool turned = !is_same(s.direction, inherited);
        if (turned) turn = rotation_then(turn, rotation_between(inherited, s.direction));
        b->turns[n] = turn;
        b->moved[n + 1] = b->moved[n] || turned || s.length != length;
        if (!b->moved[n + 1]) continue;
        p->nodes[n + 1].position = v3_step(s.from, s.direction, s.length);
        p->nodes[n + 1].distance = p->nodes[n].distance + s.length;
    }
    if (!stem->has_died || !b->moved[n]) return;
    joint death = joint_at(b, stem, stem->dead_from);
    if (death.moved) stem->dead_from = death.now.distance;
}

static void move_organ(const bender *b, plant_organ *o)
{
    joint at = joint_at(b, &b->plant->stems[o->stem], o->distance);
    if (!at.moved) return;
    rotation turn = unless_hanging(at.turn, o->axis);
    o->position =
        v3_add(at.now.position, rotation_apply(turn, v3_sub(o->position, at.was.position)));
    o->axis = rotation_apply(turn, o->axis);
    o->normal = rotation_apply(turn, o->normal);
    o->distance = at.now.distance;
}

bool plant_bend(plant *p, uint32_t root, void (*steer)(void *user, segment *s), void *user)
{
    const arena_mark mark = arena_save(p->memory);
    bender b = {p, arena_copy(p->memory, p->nodes, p->node_count, sizeof *p->nodes),
                .turns = ARENA_NEW(p->memory, rotation, p->node_count)};
    b.moved = ARENA_ZERO(p->memory, bool, p->node_count);
    bool *is_laid = ARENA_ZERO(p->memory, bool, p->stem_count);
    if (p->memory->failed) return fail_out_of_memory(p->error);

    for (uint32_t i = root == NO_STEM ? 0 : root; i < p->stem_count; i++) {
        uint32_t parent = p->stems[i].parent;
        is_laid[i] = i == root || root == NO_STEM || (parent != NO_STEM && is_laid[parent]);
        if (is_laid[i]) lay_stem(&b, i, steer, user);
    }
    for (plant_organ *o = p->organs; o < p->organs + p->organ_count; o++) {
        if (is_laid[o->stem]) move_organ(&b, o);
    }
    arena_restore(p->memory, mark);
    return true;
}
