/* Shoots creep one step in each round. Each step is steered by random wander, by a pull upward, and
 * away from the side where more stems have already been. A shoot branches at intervals, may let go
 * under an overhang and hang, and stops at its planned length or where the host is crowded. */
#include "base/error.h"
#include "growers/ivy/grower.h"

#define TAPER 0.7f          /* of a stem's radius, by its planned end */
#define BRANCH_RADIUS 0.62f /* of its parent's, where it leaves */
#define THINNEST_SHOOT 0.2f /* of the main stem's radius */
#define SECOND_BRANCHING 0.45f
#define NEW_LEADER 0.1f /* chance that a branch of a spreading plant runs on as its parent does */

/* Shares of the parent's speed. A few fast leaders and a slow mass behind them make a ragged
 * outline. */
#define LEADER_VIGOR 0.72f
#define BRANCH_VIGOR 0.36f
#define TWIG_VIGOR 0.85f
#define MIN_VIGOR 0.14f

#define MOUND 0.9f           /* metres at a scale of 1, between the mounds of a bushy plant */
#define ARCHING_GRAVITY 0.2f /* on a branch that has only just left the host */

/* Pulls on a direction, in one step. */
#define WANDER 0.6f
#define CURL 0.3f
#define CLIMB 0.2f
#define LEADER_CLIMB 0.42f
#define AVOIDANCE 0.22f
#define GRAVITY 0.7f

#define OVERHANG (-0.55f) /* a normal's y, below which a stem that is not climbing may let go */
#define LETTING_GO 0.8f   /* its chance in each step, at droop = 1 */
#define LEADER_LETTING_GO 0.04f /* of that chance, so that leaders get past ledges */
#define LONGEST_HANG 4.5f       /* branch lengths, at droop = 1 */

enum {
    FIRST_ROOM = 1024,
    LEVELS_BETWEEN_LOOKS = 2,
    MAX_BLOCKED_STEPS = 3,
    LEADER_BLOCKED_STEPS = 10,
    CROWDED_BRANCH = 2,
    CROWDED_LEADER = 7,
    MAX_STRAYING = 8
};

/* Returns false after any failure, and records a lack of memory as one. */
static bool has_memory(ivy_grower *g)
{
    g->failed = g->failed || (g->plant->memory->failed && !fail_out_of_memory(g->plant->error));
    return !g->failed;
}

float shoot_radius(const ivy_grower *g, const ivy_shoot *s)
{
    float radius = s->base_radius * (1.0f - TAPER * saturate(s->length / s->planned_length));
    float least = min_f(THINNEST_SHOOT * g->lengths.stem_radius, s->base_radius);
    return max_f(radius, max_f(least, THINNEST_RADIUS));
}

ALWAYS_INLINE bool add_node(ivy_grower *g, uint32_t index, float distance)
{
    if (g->node_count == g->node_room) {
        g->failed |=
            !within_ceiling(g->node_count + 1, MAX_NODES / 4, "stem segments", g->plant->error);
        if (!g->failed)
            g->nodes = arena_grow(g->plant->memory, g->nodes, sizeof *g->nodes, &g->node_room,
                                  g->node_count + 8 * FIRST_ROOM);
        if (!has_memory(g)) return false;
    }
    ivy_shoot *s = &g->shoots[index];
    g->nodes[g->node_count] =
        (ivy_node){s->tip.position, s->tip.normal, shoot_radius(g, s), distance,
                   s->last_node,    index,         s->tip.triangle,    .hangs = s->tip.hangs};
    s->last_node = g->node_count++;
    s->node_count++;
    return true;
}

ALWAYS_INLINE bool has_room_for_a_patch(ivy_grower *g)
{
    return occupancy_reserve(&g->stems, g->stems.used + 1, g->plant->memory) || has_memory(g);
}

ALWAYS_INLINE bool extend(ivy_grower *g, uint32_t index)
{
    ivy_shoot *s = &g->shoots[index];
    float length = v3_distance(s->tip.position, g->nodes[s->last_node].position);
    float height = cling_height(g, shoot_radius(g, s));
    s->length += length;
    g->outcome.length += length;
    if (g->spreads && g->outcome.length > g->most_length) g->outcome.budget = g->length_budget;
    if (!add_node(g, index, g->nodes[s->last_node].distance + length)) return false;
    uint32_t cell = patch_under(g, s->tip.position, s->tip.normal, height);
    if (cell == s->cell) return true;
    if (!has_room_for_a_patch(g)) return false;
    s->crowded = (s->crowded + 1) * (occupancy_add(&g->stems, cell) > 0);
    s->cell = cell;
    return true;
}

bool shoot_extend(ivy_grower *g, uint32_t index)
{
    return extend(g, index);
}

static ivy_shoot *add_shoot(ivy_grower *g, ivy_shoot s, float distance)
{
    plant *p = g->plant;
    if (g->spreads && g->shoot_count && g->shoot_count == p->budgets.max_stems)
        g->outcome.budget = "max_stems";
    if (g->outcome.budget) return NULL;
    g->failed = g->failed ||
                !within_budget(g->shoot_count + 1, p->budgets.max_stems, "stems", p->error) ||
                !within_ceiling(g->shoot_count + 1, MAX_STEMS, "stems", p->error);
    if (!g->failed && g->shoot_count == g->shoot_room) {
        uint32_t wanted = g->shoot_count + FIRST_ROOM;
        g->shoots = arena_grow(p->memory, g->shoots, sizeof s, &g->shoot_room, wanted);
        g->growing =
            arena_grow(p->memory, g->growing, sizeof *g->growing, &g->growing_room, wanted);
    }
    if (!has_memory(g)) return NULL;
    rng d = rng_for(s.key, 0);
    s.rng = rng_for(s.key, 1);
    s.next_branch = g->lengths.branch_gap * rng_between(&d, 0.5f, 1.5f);
    s.side = rng_unit(&d) < 0.5f ? -1.0f : 1.0f;
    s.last_node = NO_NODE;
    s.alive = true;
    s.cell = patch_under(g, s.tip.position, s.tip.normal, cling_height(g, s.base_radius));
    g->growing[g->growing_count++] = g->shoot_count;
    g->shoots[g->shoot_count++] = s;
    return add_node(g, g->shoot_count - 1, distance) ? &g->shoots[g->shoot_count - 1] : NULL;
}

ivy_shoot *shoot_root(ivy_grower *g, shoot_tip at, float distance, float planned_length,
                      stem_place place, random_key key)
{
    return add_shoot(g,
                     (ivy_shoot){.tip = at,
                                 .parent_node = NO_NODE,
                                 .place = place,
                                 .key = key,
                                 .base_radius = g->lengths.stem_radius,
                                 .planned_length = planned_length,
                                 .vigor = 1.0f,
                                 .leads = true,
                                 .bears_branches = true},
                     distance);
}

ivy_shoot *shoot_branch(ivy_grower *g, uint32_t node, vec3 direction, stem_place place,
                        random_key key)
{
    const ivy_node *from = &g->nodes[node];
    const ivy_shoot *parent = &g->shoots[from->shoot];
    if (g->spreads) {
        if (!from->hangs && from->normal.y > 0.5f && is_on_ground(g, from->position, from->normal))
            return NULL;
        /* Branches in one patch are limited. On a thin bar there is always room to the side, so it
         * would otherwise branch for ever. */
        uint32_t patch =
            patch_under(g, from->position, from->normal, cling_height(g, from->radius));
        if (!has_room_for_a_patch(g) || occupancy_add(&g->stems, patch) == MAX_OCCUPANCY)
            return NULL;
        /* It gives up in the dark, such as inside a hollow host. */
        bool may_be_dark =
            parent->level % LEVELS_BETWEEN_LOOKS == 1 && !from->hangs && from->normal.y > OVERHANG;
        if (may_be_dark && !cling_openness(g, from->position, from->normal, 1)) return NULL;
    }
    rng d = rng_for(key, 2);
    ivy_shoot s = {.tip = {from->position, from->normal, direction, from->hangs, from->triangle},
                   .parent_node = node,
                   .place = place,
                   .level = parent->level + 1,
                   .key = key,
                   .base_radius =
                       max_f(BRANCH_RADIUS * from->radius,
                             min_f(THINNEST_SHOOT * g->lengths.stem_radius, from->radius)),
                   .planned_length = g->lengths.branch_length * rng_between(&d, 0.45f, 1.35f),
                   .vigor = 1.0f};
    float chance = rng_unit(&d);
    if (g->spreads && !from->hangs) {
        s.leads = chance < NEW_LEADER * (parent->leads ? 2.0f : 0.5f);
        s.bears_branches = true;
        s.vigor = max_f(parent->vigor * (s.leads         ? LEADER_VIGOR
                                         : parent->leads ? BRANCH_VIGOR
                                                         : TWIG_VIGOR),
                        MIN_VIGOR);
        if (s.leads) s.planned_length *= 5.0f;
    } else {
        s.bears_branches = s.level == 1 && chance < SECOND_BRANCHING;
        if (s.level > 1) s.planned_length *= 0.5f;
    }
    return add_shoot(g, s, from->distance);
}

/* A branch that leaves the host, and bends down under its own weight. */
static void arch_out(ivy_grower *g, uint32_t node, vec3 way, stem_place place, random_key key)
{
    vec3 out = v3_unit(v3_step(v3_step(way, g->nodes[node].normal, 1.3f), VEC3_UP, 0.4f));
    ivy_shoot *s = shoot_branch(g, node, out, place, key);
    if (!s) return;
    s->tip.hangs = true;
    s->tip.normal = v3_across(v3_add(s->tip.normal, VEC3_UP), out);
    s->planned_length = g->lengths.branch_length * rng_between(&s->rng, 0.45f, 1.0f);
    s->stiffness = 1.0f;
    s->vigor = 1.0f;
    s->leads = s->bears_branches = false;
}

void shoot_bud(ivy_grower *g, uint32_t index, uint32_t node)
{
    for (ivy_shoot *s = &g->shoots[index]; !g->failed && s->bears_branches; s = &g->shoots[index]) {
        const ivy_node *at = &g->nodes[node];
        float foot = g->nodes[s->last_node].distance - s->length;
        if (at->distance - foot < s->next_branch || at->previous == NO_NODE) return;
        stem_place place = {.number = s->branch_count++};
        random_key key = key_for(s->key, 3 + (uint64_t)place.number);
        rng d = {key};
        s->next_branch +=
            g->lengths.branch_gap * rng_between(&d, 0.6f, 1.4f) * (at->hangs ? 2.5f : 1.0f);
        s->side = -s->side;
        vec3 along = v3_across(v3_sub(at->position, g->nodes[at->previous].position), at->normal);
        vec3 way =
            v3_turn(along, v3_cross(at->normal, along), s->side * rng_between(&d, 0.65f, 1.5f));
        float mound = smoothstep(0.35f, 0.8f, patchiness(at->position, MOUND * g->lengths.scale));
        bool has_room = !g->spreads || !stems_toward(g, at, way);
        if (!at->hangs && rng_unit(&d) < g->recipe->bushiness * mound * (has_room ? 0.3f : 1.6f)) {
            arch_out(g, node, way, place, key);
        } else if (has_room) {
            shoot_branch(g, node, way, place, key);
        }
    }
}

ALWAYS_INLINE void steer(const ivy_grower *g, ivy_shoot *s)
{
    const ivy *v = g->recipe;
    shoot_tip *tip = &s->tip;
    vec3 chance = rng_cube(&s->rng), way = tip->direction;
    if (tip->hangs) {
        way = v3_step(way, chance, 0.4f * WANDER * v->wildness);
        way.y -= lerp(GRAVITY, ARCHING_GRAVITY, s->stiffness);
        s->stiffness *= 0.9f;
        tip->direction = v3_unit_or(way, tip->direction);
        return;
    }
    vec3 left = v3_cross(tip->normal, way);
    const ivy_node *at = &g->nodes[s->last_node];
    float imbalance = (float)stems_toward(g, at, v3_scale(v3_sub(way, left), 0.75f)) -
                      (float)stems_toward(g, at, v3_scale(v3_add(way, left), 0.75f));
    s->curl = 0.75f * s->curl + chance.y;
    float turn = v->wildness * (WANDER * chance.x + CURL * s->curl) +
                 AVOIDANCE * clamp_f(imbalance, -1.0f, 1.0f);
    way = v3_step(way, left, turn);
    way.y += v->climb * (s->leads && g->spreads ? LEADER_CLIMB : CLIMB);
    tip->direction = v3_across(way, tip->normal);
}

static void consider_letting_go(const ivy_grower *g, ivy_shoot *s)
{
    shoot_tip *tip = &s->tip;
    float droop = g->recipe->droop, height = tip->position.y - g->support->ground;
    if (tip->hangs || tip->normal.y > OVERHANG || tip->direction.y > 0.3f ||
        height < g->lengths.branch_length ||
        rng_unit(&s->rng) >=
            LETTING_GO * droop * (s->leads && g->spreads ? LEADER_LETTING_GO : 1.0f))
        return;
    tip->hangs = true;
    tip->normal =
        v3_unit_or(v3(tip->normal.x, 0.0f, tip->normal.z), v3_cross(tip->direction, VEC3_UP));
    s->base_radius = shoot_radius(g, s);
    float hang =
        LONGEST_HANG * droop * g->lengths.branch_length * square(rng_between(&s->rng, 0.3f, 1.0f));
    s->planned_length = s->length + hang;
    s->leads = false;
    s->vigor = 1.0f;
}

WIDE_KERNEL static void creep(ivy_grower *g, uint32_t index)
{
    ivy_shoot *s = &g->shoots[index];
    consider_letting_go(g, s);
    steer(g, s);
    if (!cling_step(g, &s->tip, g->lengths.step, shoot_radius(g, s))) {
        shoot_tip *tip = &s->tip;
        float turn = s->side * rng_between(&s->rng, 0.8f, 1.6f);
        tip->direction = v3_rotate(tip->direction, tip->normal, turn);
        s->alive = ++s->blocked_steps < (s->leads ? LEADER_BLOCKED_STEPS : MAX_BLOCKED_STEPS);
        return;
    }
    s->blocked_steps = 0;
    if (!extend(g, index)) return;
    bool crowded = g->spreads && !s->tip.hangs && s->level &&
                   s->crowded >= (s->leads ? CROWDED_LEADER : CROWDED_BRANCH);
    s->strayed += !s->tip.hangs && is_on_ground(g, s->tip.position, s->tip.normal);
    s->alive = s->length < s->planned_length && !crowded && s->strayed < MAX_STRAYING;
    if (s->alive) shoot_bud(g, index, s->last_node);
}

void shoots_advance(ivy_grower *g, bool only_hanging)
{
    uint32_t before = g->growing_count, kept = 0;
    for (uint32_t i = 0; i < before && !g->failed; i++) {
        uint32_t index = g->growing[i];
        ivy_shoot *s = &g->shoots[index];
        s->alive &= (s->tip.hangs || !only_hanging) && !g->outcome.budget;
        s->credit += s->vigor;
        if (!s->alive || s->credit < 1.0f) continue;
        s->credit -= 1.0f;
        creep(g, index);
    }
    for (uint32_t i = 0; i < g->growing_count && !g->failed; i++) {
        g->growing[kept] = g->growing[i];
        kept += g->shoots[g->growing[i]].alive;
    }
    g->growing_count = kept;
}
