/* Lays joints along the chains, or on a clipped plant's grid. */
#include "mesh/rig/rig.h"

#include <string.h>

#define ROOT_BONE 0.08f  /* of the plant's height */
#define BLEND 0.02f      /* likewise: how far from a joint its weight fades, */
#define BLEND_RADII 3.0f /* or so many of its radii if that is more */
#define CHAIN_LAG 0.18f  /* of a cycle, by which a chain's tip follows its foot */
#define GRID_BEND 0.025f /* radians */
#define GRID_LAG 0.08f   /* of a cycle, from one upright bone to the next */
#define GRID_STEP 1.0f   /* metres between them, at least */

typedef struct rigger {
    const plant *plant;
    binding *binding;
    midori_joint *joints;
    joint_motion *motions;
    knuckle *knuckles;
    uint32_t count, named_chains;
    arena *memory;
} rigger;

static void add_joint(rigger *r, midori_joint joint, vec3 foot, vec3 tip, joint_motion motion)
{
    const vec3 along = v3_unit(v3_sub(tip, foot));
    const rigid placed = {rotation_between(v3(1.0f, 0.0f, 0.0f), along), foot};
    const rigid local =
        r->count ? rigid_then(placed, rigid_inverse(joint_in_plant(&r->joints[joint.parent])))
                 : placed;
    joint.length = v3_distance(foot, tip);
    memcpy(joint.position, &placed.shift, sizeof joint.position);
    memcpy(joint.orientation, &placed.turn, sizeof joint.orientation);
    memcpy(joint.translation, &local.shift, sizeof joint.translation);
    memcpy(joint.rotation, &local.turn, sizeof joint.rotation);
    r->motions[r->count] = motion;
    r->joints[r->count++] = joint;
}

static plant_node node_on_chain(const rigger *r, const chain *c, float distance)
{
    const plant_organ *leaf = c->leaf;
    if (leaf) {
        const float arch = max_f(r->binding->is_on_host ? 0.0f : leaf->arch, 0.02f),
                    radius = leaf->size / arch;
        const float angle = (distance - c->from) / radius;
        const vec3 ahead = v3_step(leaf->position, leaf->axis, radius * sin_f(angle));
        return (plant_node){v3_step(ahead, leaf->normal, radius * (cos_f(angle) - 1.0f)),
                            leaf->size, distance};
    }
    uint32_t stem = c->stem;
    for (const uint32_t *next = r->binding->next;
         next[stem] != NO_STEM && distance > r->plant->stems[next[stem]].attachment;)
        stem = next[stem];
    const plant_node node = plant_node_at(r->plant, stem, distance);
    return (plant_node){node.position, node.radius, distance};
}

/* At even steps, or on the rings that are nearest those. One more place ends the last bone. */
static void space_joints(plant_node *places, const rigger *r, const chain *c)
{
    for (uint32_t i = 0, ring = 0; i < c->joint_count; i++, ring++) {
        const float even = lerp(c->from, c->to, (float)i / (float)c->joint_count);
        while (c->rings && ring + c->joint_count - i < c->ring_count &&
               c->rings[ring + 1].distance - even < even - c->rings[ring].distance)
            ring++;
        places[i] = node_on_chain(r, c, c->rings ? c->rings[ring].distance : even);
        if (c->rings) places[i].position = c->rings[ring].center;
    }
    places[c->joint_count] = node_on_chain(r, c, c->to);
}

static void add_chain(rigger *r, chain *c)
{
    const chain *parent = c->parent == NO_CHAIN ? NULL : &r->binding->chains[c->parent];
    c->foot = parent ? influence_on_chain(parent, c->attachment) : ON_ROOT;
    c->order = parent ? parent->order + (parent->joint_count > 0) : r->plant->support != NULL;
    c->first_joint = r->count;
    if (!c->joint_count) return;
    c->is_handed_over = c->rings && c->from > c->attachment;
    const char *noun = c->leaf ? "leaf" : c->order ? "branch" : "trunk";
    const uint32_t number = ++r->named_chains;
    const float phase = key_unit(key_for(r->plant->stems[c->stem].key, number));
    knuckle *own = r->knuckles + r->count;
    plant_node places[MAX_CHAIN_JOINTS + 1];
    space_joints(places, r, c);
    c->knuckles = own;
    for (uint32_t i = 0; i < c->joint_count; i++) {
        const midori_joint joint = {.name = arena_format(r->memory, "%s%u_%u", noun, number, i),
                                    .parent = i ? r->count - 1 : c->foot.joints[0],
                                    .order = c->order};
        const float from = places[i].distance, to = places[i + 1].distance;
        own[i].distance = from;
        const float room = i ? min_f(to - from, from - own[i - 1].distance) : to - from;
        const float least = i ? BLEND * r->binding->height : 0.0f;
        own[i].blend = min_f(max_f(least, BLEND_RADII * places[i].radius), 0.5f * room);
        /* Wood thins toward its tip, and bends more there. The shares add up to 1. */
        const float t = 0.5f * (from + to - 2.0f * c->from) / (c->to - c->from),
                    share = (0.5f + t) * (to - from) / (c->to - c->from);
        add_joint(r, joint, places[i].position, places[i + 1].position,
                  (joint_motion){c->bend * share, phase - CHAIN_LAG * t});
    }
}

static void add_grid(rigger *r, box3 bounds, uint32_t joints)
{
    const vec3 size = box3_size(bounds);
    bone_grid *g = &r->binding->grid;
    for (float step = max_f(bounds.max.y, GRID_STEP); joints; step *= 1.25f) {
        *g = (bone_grid){(uint32_t)(size.x / step) + 1, (uint32_t)(size.z / step) + 1, bounds};
        if ((uint64_t)g->columns * g->rows <= joints) break;
    }
    for (uint32_t i = 0; i < g->columns * g->rows; i++) {
        const uint32_t column = i % g->columns, row = i / g->columns;
        const vec3 foot = {bounds.min.x + size.x * ((float)column + 0.5f) / (float)g->columns, 0.0f,
                           bounds.min.z + size.z * ((float)row + 0.5f) / (float)g->rows};
        add_joint(r, (midori_joint){.name = arena_format(r->memory, "trunk%u_0", i + 1)}, foot,
                  v3_step(foot, VEC3_UP, r->binding->height),
                  (joint_motion){GRID_BEND, -GRID_LAG * (float)(column + row)});
    }
}

static box3 bounds_of_stems(const plant *p)
{
    box3 bounds = BOX3_EMPTY;
    for (uint32_t i = 0; i < p->node_count; i++) bounds = box3_add(bounds, p->nodes[i].position);
    return p->node_count ? bounds : (box3){0};
}

bool rig_make(const midori_rig **rig, const binding **bound, const rig_request *request)
{
    const plant *p = request->plant;
    const uint32_t max_joints = request->max_joints;
    arena *memory = request->memory, *scratch = request->scratch;
    midori_rig *made = ARENA_ZERO(memory, midori_rig, 1);
    rigger r = {.plant = p,
                .binding = ARENA_ZERO(memory, binding, 1),
                .joints = ARENA_NEW(memory, midori_joint, max_joints),
                .motions = ARENA_NEW(scratch, joint_motion, max_joints),
                .knuckles = ARENA_NEW(memory, knuckle, max_joints),
                .memory = memory};
    if (memory->failed || scratch->failed) return false;
    binding *b = r.binding;
    b->is_on_host = p->support != NULL;
    b->height = max_f(box3_size(p->support ? bounds_of_stems(p) : request->bounds).y, 1e-3f);
    if (!chains_find(b, request, p->shorn ? 0 : max_joints - 1)) return false;

    add_joint(&r, (midori_joint){.name = "root", .parent = MIDORI_NO_JOINT}, v3(0.0f, 0.0f, 0.0f),
              v3(ROOT_BONE * b->height, 0.0f, 0.0f), (joint_motion){0});
    for (uint32_t i = 0; i < b->chain_count; i++) add_chain(&r, &b->chains[i]);
    if (p->shorn) add_grid(&r, request->bounds, max_joints - 1);
    *made = (midori_rig){.joints = r.joints, .joint_count = r.count};
    *rig = made;
    *bound = b;
    return rig_animate(made, r.motions, memory) && !memory->failed;
}
