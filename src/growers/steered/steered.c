/* Grows a skeleton toward its crown. crown.c first spreads targets over the crown's shape. A stem
 * runs part of the way to the middle of its targets, splits them in two by direction, gives the
 * smaller share to a child, and carries on with the rest until one is left. runs.c and forks.c
 * do each of those steps for many stems at once.
 *
 * A trunk sheds limbs (level 1), and limbs fork toward masses of foliage (level 2). On reaching a
 * mass, a stem takes that mass's twig tips as its new targets (level 3). A child's key comes from
 * its parent's key and its own number there, so no limb depends on the order in which the others
 * grow. */
#include "base/error.h"
#include "growers/species/age.h"
#include "growers/steered/steering.h"

/* Between forks, a stem runs a share in this range of the way to its targets' middle. */
#define RUN_SHARE_LOW 0.26f
#define RUN_SHARE_HIGH 0.46f

#define HEAVY_CHILD 0.0025f /* radius, over the tree's height */
/* How many of its radii such a child runs past its parent's bark before it turns. */
#define STRAIGHT_START 3.4f
#define THICKEST_BOUGH 0.72f /* an added one's radius, over its parent's */
#define FARTHEST_STRAY 0.2f  /* of the crown's radius, in one segment */
#define LONGEST_TWIG 1.6f    /* of its mass's radius */
#define MAX_BOLE_BEND 40.0f  /* degrees */
#define MAX_BOLE_LEAN 0.7f   /* of the crown's radius */
#define SWEEPING_LOFT                                                                              \
    (-0.22f)          /* wood that does not weep aims low, and so sweeps up to its goal            \
                       */
#define BOLE_BOW 0.3f /* of its length, for each radian of trunk.curve_variance */
#define MAX_BOLE_BOW 0.08f
#define BOLE_WAIST 0.07f
#define CEILING 1.08f  /* of the tree's height */
#define HEADROOM 0.45f /* over the distance to the farthest mass */
#define INNER_TRUNK_RISE 1.5f
#define TIP_THINNING 0.35f
#define MAX_LOBE_SHIFT 1.4f /* outward, over its distance from the trunk */
#define STAYING_REACH 0.4f  /* of the mean distance from the trunk in a lobe */

enum {
    MAX_LIMBS = 48,
    MAX_RUNS = 240,
    SPANS_IN_STEM = 3,     /* on average, at most: one to a fork, one to a mass, and the last */
    MAX_DRAPED_MASSES = 6, /* weeping wood that carries more is a bare limb */
    USUAL_NODES = 6,       /* in a stem */
    FOOT_NODES = 2         /* before a stem's first run, at most */
};

static run_style branch_style(const steering *st, uint32_t level)
{
    const species_branches *r = st->recipes[level];
    float scale = level == 2 ? 2.0f : 1.0f; /* its length is a radius */
    float segments = (float)min_u(r->segments, MAX_SEGMENTS),
          length = max_f(scale * r->length, SMALLEST_LENGTH);
    return (run_style){
        .segment = length / segments,
        .wander = radians(r->curve_variance),
        .arch = r->gravity * length / segments - radians(r->curve - r->tip_upturn) / segments,
        .thinning = 0.6f * min_f(r->taper, 1.0f) / length,
        .loft = lerp(level < 3 ? SWEEPING_LOFT : 0.0f, WEEPING_LOFT, st->weeping),
    };
}

static bool reserve_nodes(steering *st, uint32_t count)
{
    plant *p = st->grower->plant;
    const uint32_t wanted = st->node_count + count;
    if (wanted <= st->node_room) return true;
    if (!within_ceiling(st->node_count, MAX_NODES, "stem segments", p->error)) return false;
    st->nodes = arena_grow(p->memory, st->nodes, sizeof *st->nodes, &st->node_room, wanted);
    return st->nodes || fail_out_of_memory(p->error);
}

/* Notes that the stem may bear leaves from this distance to where it is now. */
static void add_span(steering *st, steered_stem *s, float from, uint8_t level)
{
    st->spans[st->span_count++] =
        (grown_span){from, s->distance, s->vigor, level, s->index, s->span_count++};
}

static void begin_stem(steered_stem *s)
{
    s->node_count = s->span_count = s->runs = s->forks = 0;
    s->last_child = NULL;
    s->swerve = v3(0.0f, 0.0f, 0.0f);
    s->distance = s->joint;
    s->rng = rng_for(s->key, FOR_PLACE);
}

/* Sets a child growing, from where its parent has this radius. */
static void start_child(steering *st, steered_stem *s, float parent_radius)
{
    begin_stem(s);
    steering_add_node(st, s);
    if (s->radius > st->heavy_radius) {
        float straight =
            min_f(parent_radius + STRAIGHT_START * s->radius, RUN_SHARE_HIGH * s->ahead.reach);
        s->position = v3_step(s->position, s->heading, straight);
        s->distance += straight;
        steering_add_node(st, s);
        look_ahead(s);
    }
    st->growing[st->growing_count++] = s;
}

/* Replaces the stem's one remaining mass with the twig tips inside it. Bare wood leads up to the
 * mass, so that its twigs spread from close beneath it: true if that takes a run. */
static bool enter_mass(steering *st, steered_stem *s)
{
    const target *mass = s->targets;
    uint32_t count =
        max_u(random_count(st->recipes[3], key_for(st->grower->seed, mass->number)), 1);
    crown_spread_tips(st->grower, mass, st->spare_tips, count);
    s->vigor = mass->radius / max_f(st->mass_radius, SMALLEST_LENGTH);
    s->targets = st->spare_tips;
    s->target_count = count;
    s->in_mass = true;
    st->spare_tips += count;
    look_ahead(s);

    float short_of = v3_distance(mass->position, s->position) - 1.5f * mass->radius;
    if (short_of <= 0.3f * mass->radius) return false;
    s->end = ENDS_AT_MASS;
    run_plan(s, mass->position, short_of, &st->styles[2]);
    return true;
}

static uint8_t level_of(const steered_stem *s)
{
    return s->in_mass ? 3 : (uint8_t)max_u(s->level, 1);
}

/* A stem forks until one target is left, and runs to that. */
static void plan_next_run(steering *st, steered_stem *s)
{
    if (!s->in_mass && s->target_count == 1 && st->deepest == 3 && enter_mass(st, s)) return;
    vec3 goal = s->ahead.middle;
    float length = v3_distance(goal, s->position);
    if (s->target_count == 1 || s->runs + 3 >= MAX_RUNS) {
        const float least = s->in_mass ? st->shortest_twig : 0.0f;
        if (length < least) goal = v3_step(goal, s->heading, least);
        length = max_f(length, least);
        s->end = ENDS_AT_TIP;
    } else {
        float clear = s->runs ? 0.0f : min_f(2.0f * s->parent_radius, RUN_SHARE_HIGH * length);
        length = max_f(length * rng_between(&s->rng, RUN_SHARE_LOW, RUN_SHARE_HIGH), clear);
        s->end = ENDS_IN_FORK;
    }
    run_plan(s, goal, length, &st->styles[level_of(s)]);
}

/* Grows each stem by one run, and then forks it. Those that are not finished go back on the stack.
 */
static void grow_round(steering *st, steered_stem *const *stems, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) plan_next_run(st, stems[i]);
    runs_grow(st, stems, count);

    steered_stem *forking[STEMS_IN_ROUND];
    uint32_t forks = 0;
    for (uint32_t i = 0; i < count; i++) {
        steered_stem *s = forking[forks] = stems[i];
        forks += s->end == ENDS_IN_FORK;
        if (s->end != ENDS_AT_MASS) continue;
        if (st->weeping > 0.0f) add_span(st, s, lerp(s->distance, s->run_from, st->weeping), 3);
        look_ahead(s);
        st->growing[st->growing_count++] = s;
    }
    for (uint32_t i = 0; i < forks; i++) {
        steered_stem *s = forking[i];
        bool draped = (float)s->target_count <= st->weeping * MAX_DRAPED_MASSES;
        add_span(st, s, s->run_from, draped ? st->deepest : level_of(s));
        s->shed = split_targets(s);
        s->child_level = s->in_mass ? 3 : (uint8_t)min_u(2, st->deepest);
    }
    fork_stems(st, forking, forks);
    for (uint32_t i = 0; i < forks; i++) {
        steered_stem *s = st->growing[st->growing_count++] = forking[i];
        /* A trunk moves as it is added to the plant, so its limbs wait for that. */
        if (s->level) start_child(st, s->last_child, s->last_child->parent_radius);
    }
}

static bool grow_to_the_tips(steering *st)
{
    while (st->growing_count) {
        steered_stem *stems[STEMS_IN_ROUND];
        const uint32_t count = min_u(st->growing_count, STEMS_IN_ROUND);
        for (uint32_t i = 0; i < count; i++) stems[i] = st->growing[--st->growing_count];
        if (!reserve_nodes(st, count * (MAX_RUN_SEGMENTS + FOOT_NODES))) return false;
        grow_round(st, stems, count);
    }
    return true;
}

static vec3 middle_of(const target *targets, uint32_t count)
{
    outlook seen;
    outlook_from(&seen, &targets->position, targets, count);
    return seen.middle;
}

/* Brings the `count` masses around the lowest one to the front. */
static void gather_lowest(steered_stem *s, uint32_t count)
{
    vec3 lowest = s->targets[0].position;
    for (uint32_t i = 1; i < s->target_count; i++) {
        if (s->targets[i].position.y < lowest.y) lowest = s->targets[i].position;
    }
    for (uint32_t i = 0; i < s->target_count; i++) {
        s->targets[i].order = v3_distance(s->targets[i].position, lowest);
    }
    if (count < s->target_count) sort_targets(s->targets, s->target_count);
}

/* Draws a limb's masses together into one lobe of the crown. They keep most of their distance from
 * the trunk, so that the crown does not shrink, and plumes keep their height. */
static void draw_together(const species *recipe, target *masses, uint32_t count)
{
    float pull = recipe->crown.clumping;
    if (pull <= 0.0f) return;
    vec3 middle = middle_of(masses, count);
    float reach = 0.0f;
    for (uint32_t i = 0; i < count; i++)
        reach += sqrtf(square(masses[i].position.x) + square(masses[i].position.z));
    float gain = reach / max_f((float)count * sqrtf(square(middle.x) + square(middle.z)), 1e-9f);
    gain = min_f(gain, MAX_LOBE_SHIFT);
    middle = v3_mul(middle, v3(gain, 1.0f, gain));
    vec3 pulls = {pull, pull * (1.0f - saturate(recipe->branches[2].gravity)), pull};
    for (target *m = masses; m < masses + count; m++) {
        /* Masses over the trunk stay there, or the lobes would part and leave the top hollow. */
        float out = sqrtf(square(m->position.x) + square(m->position.z));
        float share = smoothstep(STAYING_REACH, 1.0f, out * (float)count / max_f(reach, 1e-9f));
        m->position = v3_step(m->position, v3_mul(v3_sub(middle, m->position), pulls), share);
    }
}

/* A bare trunk bows to one side and back, and has a waist between its flare and its limbs. */
static void shape_bole(plant_node *nodes, uint32_t count, const shoot *trunk)
{
    float azimuth = TAU * key_unit(key_for(trunk->key, FOR_TIERS));
    vec3 aside = v3(cos_f(azimuth), 0.0f, sin_f(azimuth));
    float bow = min_f(BOLE_BOW * radians(trunk->curve_variance), MAX_BOLE_BOW) * trunk->length;
    for (uint32_t i = 1; i + 1 < count; i++) {
        float t = (float)i / (float)(count - 1), belly = 4.0f * t * (1.0f - t);
        nodes[i].position = v3_step(nodes[i].position, aside, bow * belly);
        nodes[i].radius *= 1.0f - BOLE_WAIST * belly;
    }
}

/* Lays the bare trunk, then sheds each limb at the height from which it rises to its masses at
 * level1.angle. The last limb is the trunk's own top. */
static bool shed_limbs(steering *st, steered_stem *s, shoot trunk, uint32_t limbs)
{
    const species *recipe = st->grower->species;
    const species_branches *r = &recipe->branches[0];
    float height = trunk.length,
          bare = clamp_f(recipe->crown.offset * (1.0f - recipe->crown.rise), 0.02f, 0.9f);
    run_style style = {height / (float)trunk.segments, 0.35f * radians(r->curve_variance), 0.0f,
                       0.6f * min_f(trunk.taper, 1.0f) / height, 0.0f};

    trunk.length *= bare;
    trunk.taper *= 0.6f * bare;
    /* It must end upright enough, and near enough the middle, to carry the crown. */
    trunk.curve = soft_limit(trunk.curve, MAX_BOLE_BEND);
    trunk.curve_back = soft_limit(trunk.curve_back, MAX_BOLE_BEND);
    trunk.curve_variance = soft_limit(trunk.curve_variance, 0.5f * MAX_BOLE_BEND);
    float out = trunk.length * sqrtf(square(trunk.direction.x) + square(trunk.direction.z));
    float kept = min_f(MAX_BOLE_LEAN * crown_radius(recipe) / max_f(out, 1e-9f), 1.0f);
    trunk.direction = v3_unit(v3_mul(trunk.direction, v3(kept, 1.0f, kept)));
    trunk.segments = (uint32_t)ceil_i((float)trunk.segments * bare);
    plant_node bole[MAX_SHOOT_NODES];
    const uint32_t bole_nodes = shoot_lay(&trunk, bole);
    shape_bole(bole, bole_nodes, &trunk);
    if (!reserve_nodes(st, bole_nodes)) return false;
    for (uint32_t i = 0; i < bole_nodes; i++) {
        s->position = bole[i].position;
        s->radius = bole[i].radius;
        steering_add_node(st, s);
    }
    s->heading = v3_unit(v3_sub(s->position, bole[bole_nodes - 2].position));
    s->distance = trunk.length;

    for (; limbs > 1 && s->target_count > 1; limbs--) {
        float fair = (float)s->target_count / (float)limbs;
        uint32_t count = clamp_u((uint32_t)round_i(fair * rng_between(&s->rng, 0.75f, 1.35f)), 1,
                                 s->target_count - 1);
        gather_lowest(s, count);
        draw_together(recipe, s->targets, count);
        vec3 limb = v3_sub(middle_of(s->targets, count), s->position);
        float angle = radians(clamp_f(r->angle, 10.0f, 120.0f));
        float climb = limb.y - sqrtf(square(limb.x) + square(limb.z)) * cos_f(angle) / sin_f(angle);

        look_ahead(s);
        vec3 goal = s->ahead.middle;
        goal.y = max_f(goal.y, s->position.y + 0.25f * height);
        float least = s->runs ? 1.6f * s->radius : 0.5f * s->radius;
        /* It stops well below its last masses, or its top would have to loop back to them. */
        float room = min_f(goal.y, s->ahead.top - HEADROOM * s->ahead.reach) - s->position.y;
        if (!reserve_nodes(st, MAX_RUN_SEGMENTS)) return false;
        run_plan(s, goal, min_f(max_f(climb, least), max_f(0.6f * room, 0.15f * least)), &style);
        runs_grow(st, &s, 1);
        add_span(st, s, s->run_from, 0);
        s->shed = count;
        s->child_level = 1;
        fork_stems(st, &s, 1);
    }
    draw_together(recipe, s->targets, s->target_count);
    look_ahead(s);
    return true;
}

/* The nodes and spans of the stems that have just grown. */
typedef struct sorted_growth {
    plant_node *nodes; /* with room after them for a trunk's foot */
    stem_span *spans;
} sorted_growth;

/* Sorts what has grown by stem, for the `count` stems from `first`, and forgets it. */
static bool sort_growth(sorted_growth *out, steering *st, steered_stem *first, uint32_t count)
{
    plant *p = st->grower->plant;
    plant_node *nodes = ARENA_NEW(p->memory, plant_node, st->node_count + TRUNK_FOOT_NODES);
    stem_span *spans = ARENA_NEW(p->memory, stem_span, st->span_count);
    *out = (sorted_growth){nodes, spans};
    if (!nodes || !spans) return fail_out_of_memory(p->error);
    uint32_t next_node = 0, next_span = 0;
    for (steered_stem *s = first; s < first + count; s++) {
        s->first_node = next_node;
        s->first_span = next_span;
        next_node += s->node_count;
        next_span += s->span_count;
    }
    for (const grown_node *n = st->nodes; n < st->nodes + st->node_count; n++)
        nodes[st->stems[n->stem].first_node + n->number] =
            (plant_node){n->position, n->radius, 0.0f};
    for (const grown_span *b = st->spans; b < st->spans + st->span_count; b++) {
        spans[st->stems[b->stem].first_span + b->number] =
            (stem_span){NO_STEM, b->from, b->to, b->vigor, b->level, .is_tip = false};
    }
    for (const steered_stem *s = first; s < first + count; s++) {
        if (s->node_count) nodes[s->first_node + s->node_count - 1].radius *= TIP_THINNING;
    }
    st->node_count = st->span_count = 0;
    return true;
}

/* Follows a stem into the plant with its spans, and queues its children. Level 4 grows on the
 * twigs' last runs by the ordinary rules. */
static bool finish_stem(steering *st, const steered_stem *s, uint32_t index,
                        const stem_span *sorted)
{
    stem_span *spans = index != NO_STEM ? grower_add_spans(st->grower, s->span_count) : NULL;
    if (!spans) return false;
    for (uint32_t i = 0; i < s->span_count; i++) {
        spans[i] = sorted[s->first_span + i];
        spans[i].stem = index;
    }
    for (steered_stem *child = s->last_child; child; child = child->sibling) {
        child->parent = index;
        st->queue[st->queued + child->place.number] = child;
    }
    st->queued += s->forks;
    const stem_span last = {index, s->run_from, s->distance, s->vigor, st->deepest, .is_tip = true};
    return species_depth(st->grower->species) == MAX_BRANCH_LEVELS
               ? grow_branches_on(st->grower, last, MAX_BRANCH_LEVELS)
               : grower_add_span(st->grower, last);
}

static bool grow_trunk(steering *st, shoot trunk, target *masses, uint32_t count, uint32_t limbs)
{
    const uint32_t own = st->stem_count++;
    steered_stem *s = &st->stems[own];
    *s = (steered_stem){
        .vigor = 1.0f, .targets = masses, .target_count = count, .index = own, .key = trunk.key};
    begin_stem(s);
    st->growing[st->growing_count++] = s;
    sorted_growth grown;
    if (!shed_limbs(st, s, trunk, limbs) || !grow_to_the_tips(st) || !sort_growth(&grown, st, s, 1))
        return false;
    const uint32_t index = trunk_add(st->grower, &trunk, grown.nodes, s->node_count);
    if (!finish_stem(st, s, index, grown.spans)) return false;
    s->node_count = s->span_count = 0; /* it has no part in the next sorting */
    return true;
}

/* Each trunk takes the masses that lie most nearly the way it leans. */
static bool grow_trunks(steering *st, target *masses, uint32_t masses_each, uint32_t limbs)
{
    uint32_t trunks = st->grower->species->trunk.stems;
    for (uint32_t left = trunks; left > 0; left--, masses += masses_each) {
        shoot trunk = trunk_shoot(st->grower, left - 1);
        vec3 lean =
            v3_unit_or(v3(trunk.direction.x, 0.0f, trunk.direction.z), v3(1.0f, 0.0f, 0.0f));
        /* Of many, the outermost take the lowest, and leave the top to those in the middle. */
        lean.y = INNER_TRUNK_RISE * (float)(trunks - left) / (float)trunks;
        for (uint32_t i = 0; i < left * masses_each; i++) {
            masses[i].order = -v3_dot(v3_unit(masses[i].position), lean);
        }
        if (left > 1) sort_targets(masses, left * masses_each);
        if (!grow_trunk(st, trunk, masses, masses_each, limbs)) return false;
    }
    return true;
}

/* Grows the queued stems from their parents in the plant, and adds them and all that they bear. */
static bool grow_queue(steering *st)
{
    plant *p = st->grower->plant;
    for (uint32_t i = 0; i < st->queued; i++) {
        steered_stem *s = st->queue[i];
        const plant_node at = plant_node_at(p, s->parent, s->joint);
        if (!reserve_nodes(st, FOOT_NODES)) return false;
        s->position = at.position;
        look_ahead(s);
        start_child(st, s, at.radius);
    }
    sorted_growth grown;
    if (!grow_to_the_tips(st) || !sort_growth(&grown, st, st->stems, st->stem_count)) return false;
    plant_stem stem = {0};
    for (uint32_t i = 0; i < st->queued; i++) {
        const steered_stem *s = st->queue[i];
        stem.parent = s->parent;
        stem.attachment = s->joint;
        stem.place = s->place;
        stem.level = s->level;
        stem.key = s->key;
        const uint32_t index = plant_add_stem(p, stem, grown.nodes + s->first_node, s->node_count);
        if (!finish_stem(st, s, index, grown.spans)) return false;
    }
    st->queued = st->stem_count = 0;
    return true;
}

steering *steering_create(grower *g, float height, uint32_t tips)
{
    const species *s = g->species;
    arena *memory = g->plant->memory;
    steering *st = ARENA_NEW(memory, steering, 1);
    if (!st) return NULL;
    st->grower = g;
    st->deepest = (uint8_t)min_u(species_depth(s), 3);
    st->weeping = trait_weeping(s->branches[2].gravity);
    for (uint32_t level = 0; level < COUNT_OF(st->styles); level++) {
        st->recipes[level] = &s->branches[clamp_u(level, 1, st->deepest) - 1];
        st->styles[level] = branch_style(st, level);
    }
    st->mass_radius = crown_mass_radius(s);
    st->shortest_twig = soft_limit(0.5f * st->recipes[3]->length, LONGEST_TWIG * st->mass_radius);
    st->heavy_radius = HEAVY_CHILD * s->trunk.height;
    st->ceiling = CEILING * height;
    st->stray = FARTHEST_STRAY * (crown_radius(s) + st->mass_radius);

    st->stem_count = st->node_count = st->span_count = st->growing_count = st->queued = 0;
    st->stem_room = tips;
    st->node_room = USUAL_NODES * tips;
    st->spare_tips = ARENA_NEW(memory, target, tips);
    st->stems = ARENA_NEW(memory, steered_stem, tips);
    st->nodes = ARENA_NEW(memory, grown_node, st->node_room);
    st->spans = ARENA_NEW(memory, grown_span, 2 * (size_t)tips); /* for a fork, and for a mass */
    st->growing = ARENA_NEW(memory, steered_stem *, tips);
    st->queue = ARENA_NEW(memory, steered_stem *, tips);
    return memory->failed ? NULL : st;
}

bool steer_bough(steering *st, uint32_t parent, float joint, float radius, target *mass,
                 random_key key)
{
    stem_point at = plant_point_at(st->grower->plant, parent, joint);
    vec3 wanted = v3_unit_or(v3_sub(mass->position, at.position), at.direction);
    const uint32_t own = st->stem_count++;
    steered_stem *s = st->queue[st->queued++] = &st->stems[own];
    *s = (steered_stem){
        .heading = v3_unit_or(v3_step(wanted, at.direction, RECOIL), wanted),
        .radius = max_f(min_f(radius, THICKEST_BOUGH * at.radius), THINNEST_RADIUS),
        .parent_radius = at.radius,
        .joint = joint,
        .vigor = 1.0f,
        .targets = mass,
        .target_count = 1,
        .parent = parent,
        .place = {SERIES_ADDED, mass->number, 0},
        .level = 2,
        .index = own,
        .key = key,
    };
    return grow_queue(st);
}

static bool grow_steered(grower *g)
{
    if (!g->species->branches[0].present) return grow_recursive(g); /* a bare pole */
    const species *s = g->species;
    plant *p = g->plant;
    uint32_t depth = species_depth(s);
    uint32_t limbs = max_u(random_count(&s->branches[0], g->seed), 1);
    uint64_t each =
        (uint64_t)limbs *
        (depth >= 2 ? max_u(random_count(&s->branches[1], key_for(g->seed, FOR_CROWN)), 1) : 1);
    uint64_t mass_count = each * s->trunk.stems;
    uint64_t most_tips =
        depth >= 3 ? (uint64_t)s->branches[2].count + s->branches[2].count_variance : 1;
    uint64_t stems = saturating_multiply(mass_count, most_tips);
    if (!plant_reserve(p, stems < UINT32_MAX ? (uint32_t)stems : UINT32_MAX, 0, 0)) return false;

    float height = trunk_shoot(g, 0).length;
    if (!grower_reserve_spans(g, SPANS_IN_STEM * (uint32_t)stems)) return false;
    const stem_span *spans = g->spans;
    const arena_mark mark = arena_save(p->memory);
    steering *st = steering_create(g, height, (uint32_t)stems);
    target *masses = ARENA_NEW(p->memory, target, mass_count);
    if (!st || !masses) return fail_out_of_memory(p->error);
    crown_spread_masses(g, height, masses, (uint32_t)mass_count);
    if (!grow_trunks(st, masses, (uint32_t)each, min_u(limbs, MAX_LIMBS)) || !grow_queue(st))
        return false;
    /* Unless something that lasts has moved into it, later stages reuse this memory while it is in
     * the cache. */
    if (p->storage && g->spans == spans) arena_restore(p->memory, mark);
    return true;
}

static bool claims(const species *s)
{
    return s->crown.growth == GROWTH_STEERED;
}

const tree_grower steered_grower = {claims, .bound = bound_branches, .grow = grow_steered,
                                    .steers = true, .age = age_branches};
