/* Grows a tree level by level, after Weber and Penn (1995). For each stem, plan_siblings settles
 * what its children share, and plan_bud gives each child its position, angle and length. Side
 * branches go round the parent in a spiral or in whorls, and the last may be a leader that carries
 * it on. In the dichotomous family, all the children fork from the tip. Every random draw comes
 * from the child's own key, so no stem depends on the order in which the others grow. */
#include "growers/species/age.h"
#include "growers/species/grower.h"

#define SHORTEST_BRANCH 0.01f
#define HIGHEST_OFFSET 0.96f
#define LEADER_ANGLE 0.38f
#define RISING_TOP 0.48f /* of the recipe's angle, in the highest whorl */
#define SPREADING_TOP 0.74f
#define FLAT_TOP 0.85f
#define FLAT_FOOT 0.7f /* the reach of the lowest limbs under a flat top */
#define SPREADING_REACH 0.55f
#define SHADED_FOOT 0.1f /* of the crown */
#define SHADED_REACH 0.78f
#define WHORL_LEVELLING 0.85f
#define WHORL_SCATTER 0.06f /* of the gap between whorls, before the recipe's unevenness */
#define LEAF_BEARING_FROM 0.3f
#define TOP_SHOOT_VIGOR 0.3f
#define TOP_SHOOT 0.09f        /* of the trunk */
#define THINNEST_LEADER 0.48f  /* of its parent's radius: a thinner child does not continue it */
#define LEADER_HEAD_START 1.1f /* parent radii, which are added to the length of one that does */
#define STOUTEST 0.4f          /* a branch's radius over its length */
#define MAX_FORK_TAPER 0.75f
#define SHARED_JITTER 0.55f
#define SAGGING_LENGTH 2.5f /* metres */
#define WEEPING_RISE 0.2f
#define FROND_SAG 0.25f
#define LOWEST_LIFTING_ARM 0.05f /* the sine of its slope */
#define DIEBACK_FALLOFF 3.0f
#define SHORTEST_STUB 0.14f /* of the branch that it was */
#define LONGEST_STUB 0.45f
#define STUB_THICKNESS 0.36f
#define STUB_TAPER 0.3f        /* it broke off; one that came to a point would be a thorn */
#define GROUND_CLEARANCE 0.03f /* of the trunk's height */

/* How much of a limb's vigour its twigs' lengths follow, so that a conifer comes to a point. */
#define VIGOR_POWER 0.8f
#define MANY_LIMBS 30.0f /* with fewer, twigs keep more of their length, to fill the crown */

enum { MAX_FORK_ARMS = 4 };

/* Where and how one child leaves its parent. */
typedef struct bud {
    float along;          /* share of the parent's length */
    float azimuth, angle; /* degrees */
    float length, vigor;
    float leader; /* 1 where it carries its parent on */
    bool is_dead;
    random_key key;
} bud;

/* All the children of one stem. */
typedef struct siblings {
    const species *species;
    const species_branches *recipe;
    stem_series series;
    uint32_t level, count;
    float whorled, head, crooked; /* from 0 to 1, as in traits.h; `head` is a palm's */
    float leader;                 /* how far the last child is a leader, from 0 to 1 */
    float first_azimuth, vigor;
    random_key key;
} siblings;

float crown_profile(crown_shape shape, float c)
{
    switch (shape) {
    case CROWN_SPHERICAL: return sqrtf(max_f(0.2f, 1.0f - square(1.55f * (c - 0.42f))));
    case CROWN_CONICAL: return 0.08f + 0.92f * pow_f(1.0f - c, 1.08f);
    case CROWN_HEMISPHERICAL: return sqrtf(max_f(0.18f, 1.0f - square(0.88f * c)));
    case CROWN_FLAME: return clamp_f(3.4f * (c + 0.12f) * (1.08f - c), 0.22f, 1.0f);
    case CROWN_COLUMNAR: break;
    }
    return 1.0f - 0.3f * fabsf(c - 0.5f);
}

/* Forks all leave at one height, so the crown's shape only scales them. */
static float fork_profile(crown_shape shape)
{
    static const float widths[] = {[CROWN_SPHERICAL] = 0.7f,
                                   [CROWN_CONICAL] = 0.65f,
                                   [CROWN_HEMISPHERICAL] = 0.94f,
                                   [CROWN_FLAME] = 0.91f,
                                   [CROWN_COLUMNAR] = 1.0f};
    return widths[shape];
}

static siblings plan_siblings(const species *s, uint32_t level, random_key key, float vigor)
{
    siblings b = {.species = s, .level = level, .vigor = vigor, .key = key};
    if (level > species_depth(s)) return b;
    b.recipe = &s->branches[level - 1];
    b.count = random_count(b.recipe, key);
    b.crooked = trait_crooked_branch(s, b.recipe);
    float aimless = level > 1 ? 1.0f - trait_two_ranked(b.recipe) : 1.0f;
    b.first_azimuth = aimless * 360.0f * key_unit(key_for(key, FOR_PLACE));
    if (s->grower->forks) {
        b.count = min_u(b.count, MAX_FORK_ARMS);
        return b;
    }
    b.whorled = trait_whorled(b.recipe);
    b.head = max_f(trait_palm_head(s), trait_pinnate(s));
    if (level <= 2 && b.count >= 3) b.leader = (1.0f - b.whorled) * (1.0f - b.head);
    return b;
}

/* Where a child sits on its parent. */
typedef struct bud_position {
    float azimuth; /* degrees */
    float c;       /* 0 at the lowest child, 1 at the tip */
} bud_position;

/* Both members of `jitter` are random, from -1 to 1. */
static bud_position position_in_whorl(const siblings *b, uint32_t index, bud_position jitter)
{
    uint32_t spokes = trait_spokes(b->recipe);
    uint32_t tier = index / spokes, tiers = (b->count + spokes - 1) / spokes;
    /* The azimuth is not wrapped to one turn, so that it can be blended with a spiral's. */
    float step = (b->recipe->rotation < 0.0f ? -360.0f : 360.0f) / (float)spokes;
    float azimuth =
        step * ((float)index + 0.5f * (float)(tier % (2 * spokes))) + 9.0f * jitter.azimuth;
    if (tiers == 1) return (bud_position){azimuth, 0.5f};
    rng of_tier = rng_for(key_for(b->key, FOR_TIERS), tier);
    float shift = rng_signed(&of_tier, b->recipe->whorl_spacing_variance);
    shift += jitter.c * (WHORL_SCATTER + 0.7f * b->recipe->whorl_spacing_variance);
    /* A spire's leader stands a year's growth clear of its last whorl. */
    bool spire = b->level == 1 && b->species->crown.shape == CROWN_CONICAL;
    float c = ((float)tier + 0.3f + shift) / ((float)tiers + (spire ? 0.2f : -0.35f));
    return (bud_position){azimuth, clamp_f(c, 0.0f, 0.985f)};
}

static bud_position position_in_spiral(const siblings *b, uint32_t index, bud_position jitter)
{
    float sides = (float)b->count - b->leader;
    float c = min_f(((float)index + 0.3f) / (sides - 0.1f) + 0.22f * jitter.c / sides, 0.96f);
    return (bud_position){(float)index * b->recipe->rotation + 22.0f * jitter.azimuth,
                          b->count == 1 ? 0.5f : c};
}

static bud_position find_position(const siblings *b, uint32_t index, rng *d)
{
    bud_position jitter = {.azimuth = rng_signed(d, 1.0f)};
    jitter.c = rng_signed(d, 1.0f);
    bud_position spiral = position_in_spiral(b, index, jitter);
    if (b->whorled == 0.0f) return spiral;
    bud_position whorl = position_in_whorl(b, index, jitter);
    return (bud_position){lerp(spiral.azimuth, whorl.azimuth, b->whorled),
                          lerp(spiral.c, whorl.c, b->whorled)};
}

/* Scales the limbs of a whorl. The lowest are shaded, and shorter. So are those of a spreading top,
 * because level limbs reach farther than rising ones.  */
static float whorl_reach(crown_shape shape, float c)
{
    float foot = lerp(SHADED_REACH, 1.0f, saturate(c / SHADED_FOOT));
    return shape == CROWN_HEMISPHERICAL ? foot * lerp(1.0f, SPREADING_REACH, c * c) : foot;
}

/* Scales a limb by its place in the crown. Returns its share of the recipe's angle. */
static float shape_limb(const siblings *b, uint32_t index, float c, bud *out)
{
    const species_crown *crown = &b->species->crown;
    /* A crown that has stopped climbing spreads its top whorls too. */
    float top = crown->shape == CROWN_HEMISPHERICAL ? SPREADING_TOP : RISING_TOP;
    const species_ageing *age = &b->species->ageing;
    top = lerp(lerp(top, RISING_TOP, age->young), FLAT_TOP, age->flat);
    float angle = lerp(lerp(1.0f, 0.64f, c * c), lerp(1.05f, top, pow_f(c, 1.25f)), b->whorled);
    float vigor =
        crown_profile(crown->shape, c) * lerp(1.0f, whorl_reach(crown->shape, c), b->whorled);
    vigor = lerp(vigor, crown_profile(age->young_shape, c), age->young);
    vigor = lerp(vigor, lerp(FLAT_FOOT, 1.0f, smoothstep(0.0f, 0.5f, c)) * (1.0f - 0.3f * c * c),
                 age->flat);
    float frond = 0.86f + 0.22f * sin_f(0.86f * PI * c + 0.18f);
    out->vigor = lerp(vigor, 1.0f, b->head);
    out->length *= lerp(vigor * crown->density * crown->width_ratio, frond, b->head);
    /* Fronds go round by the golden angle whatever the recipe's step, or they would bunch. */
    float to_golden = fract((float)index * (137.5f - 0.9f * b->recipe->rotation) / 360.0f + 0.5f);
    out->azimuth += b->head * (1.0f - b->whorled) * 360.0f * (to_golden - 0.5f);
    return lerp(angle, lerp(1.48f, 0.24f, pow_f(c, 0.88f)), b->head);
}

static void shape_side_bud(const siblings *b, uint32_t index, bud *out, rng *d)
{
    bud_position place = find_position(b, index, d);
    out->leader = index + 1 == b->count ? b->leader : 0.0f;
    float c = lerp(place.c, 1.0f, out->leader);
    float bare = b->level == 1 ? min_f(b->species->crown.offset, HIGHEST_OFFSET) : b->recipe->start;
    float angle = lerp(1.02f, 0.78f, c), variance = b->recipe->angle_variance;
    out->along = lerp(bare, 1.0f, c);
    out->azimuth = place.azimuth;

    if (b->level > 1) {
        out->length *= lerp(1.06f, 0.54f, c) *
                       pow_f(b->vigor, VIGOR_POWER * saturate((float)b->species->branches[0].count /
                                                              MANY_LIMBS));
    } else {
        angle = shape_limb(b, index, c, out);
        variance *= lerp(1.0f, 0.35f, b->head);
    }
    out->angle = b->recipe->angle * lerp(angle, LEADER_ANGLE, out->leader) +
                 rng_signed(d, variance) * lerp(1.0f, LEADER_ANGLE, out->leader);
    /* Shade kills from below, so the living crown has a ragged foot rather than a level one. */
    float risk = b->recipe->dieback * (DIEBACK_FALLOFF + 1.0f) * pow_f(1.0f - c, DIEBACK_FALLOFF);
    out->is_dead = rng_unit(d) < risk;
    if (out->is_dead) out->length *= lerp(SHORTEST_STUB, LONGEST_STUB, square(rng_unit(d)));
}

static void shape_fork_bud(const siblings *b, uint32_t index, bud *out, rng *d)
{
    const species_crown *crown = &b->species->crown;
    out->along = 1.0f;
    out->azimuth = 360.0f * (float)index / (float)b->count +
                   b->recipe->rotation * (float)max_u(b->level - 1, 1) + rng_signed(d, 18.0f);
    /* Each pair of arms lies across the last, or the whole plant would be flat. */
    if (b->level > 1) out->azimuth += 50.0f * key_unit(key_for(b->key, FOR_TIERS));
    out->angle = b->recipe->angle + rng_signed(d, b->recipe->angle_variance);
    if (b->level == 1)
        out->length *= fork_profile(crown->shape) * crown->density * crown->width_ratio;
    if (b->count < 2) return;
    /* Where arms vary, the first is the longer and the straighter. */
    out->length *= lerp(1.0f, index ? 0.88f : 1.14f, saturate(b->recipe->length_variance / 0.12f));
    out->angle *= lerp(1.0f, index ? 1.18f : 0.82f, saturate(b->recipe->angle_variance / 6.0f));
}

static bud plan_bud(const siblings *b, uint32_t index)
{
    bud out = {.vigor = b->vigor, .key = key_for(b->key, FOR_CHILD + (uint64_t)index)};
    rng d = rng_for(out.key, FOR_LENGTH);
    float jitter = rng_signed(&d, 1.0f);
    /* A tree's limbs share part of their jitter. Otherwise it would average out, and every tree
     * would be equally wide. */
    if (b->level == 1)
        jitter = clamp_f(0.75f * jitter +
                             SHARED_JITTER * (2.0f * key_unit(key_for(b->key, FOR_CROWN)) - 1.0f),
                         -1.0f, 1.0f);
    out.length = b->recipe->length * (1.0f + jitter * b->recipe->length_variance);
    if (b->species->grower->forks) {
        shape_fork_bud(b, index, &out, &d);
    } else {
        shape_side_bud(b, index, &out, &d);
    }
    out.azimuth += b->first_azimuth;
    return out;
}

static float radius_share(const siblings *b)
{
    if (b->recipe->radius_model == RADIUS_RATIO) return b->recipe->radius_ratio;
    float exponent = clamp_f(b->recipe->pipe_exponent, 1.0f, 4.0f);
    return b->recipe->radius_ratio / pow_f((float)b->count, 1.0f / exponent);
}

/* Azimuth 0 is level on a branch. On a trunk it is +X, however the trunk leans. */
static vec3 bud_outward(const siblings *b, vec3 axis, float azimuth)
{
    vec3 zero = v3_across(b->level == 1 ? v3(1.0f, 0.0f, 0.0f) : v3_cross(VEC3_UP, axis), axis);
    return v3_turn(zero, v3_cross(axis, zero), radians(azimuth));
}

/* A heavy side branch pushes the rest of its parent away and takes part of its thickness. */
static void deflect_by_children(const siblings *b, plant_node *nodes, uint32_t count)
{
    if (!b->count || b->leader == 0.0f || b->recipe->radius_model != RADIUS_RATIO) return;
    float q = min_f(b->recipe->radius_ratio, 1.0f);
    /* Thin children, many children and a stiff parent of few nodes all lessen it. */
    float force = b->leader * smoothstep(0.14f, 0.28f, q) *
                  smoothstep(24.0f, 16.0f, (float)b->count) * smoothstep(5.0f, 7.0f, (float)count);
    if (force == 0.0f) return;
    float push = b->level == 1 ? clamp_f(0.44f * q * q + 0.07f * q, 0.08f, 0.21f)
                               : clamp_f(0.9f * q * q + 0.07f * q, 0.08f, 0.35f);
    float thinner = lerp(1.0f, sqrtf(clamp_f(1.0f - 0.38f * q * q, 0.72f, 0.98f)), force);

    for (uint32_t child = 0; child + 1 < b->count; child++) {
        bud side = plan_bud(b, child);
        uint32_t joint = max_u((uint32_t)round_i(side.along * (float)(count - 1)), 1);
        if (joint + 1 >= count) continue;
        vec3 pivot = nodes[joint].position;
        vec3 axis = v3_unit(v3_sub(nodes[joint + 1].position, pivot));
        vec3 hinge = v3_cross(bud_outward(b, axis, side.azimuth), axis);
        for (uint32_t i = joint + 1; i < count; i++) {
            nodes[i].position =
                v3_add(pivot, v3_rotate(v3_sub(nodes[i].position, pivot), hinge, force * push));
            nodes[i].radius *= thinner;
        }
    }
}

/* A stem that forks at its tip must keep enough there to carry the arms. */
static float taper_under_forks(const species *s, uint32_t level, float taper)
{
    bool forks = s->grower->forks && level < species_depth(s);
    return forks ? min_f(taper, MAX_FORK_TAPER) : taper;
}

static shoot branch_shoot(const siblings *b, const bud *from, stem_point at)
{
    const species *s = b->species;
    const species_branches *r = b->recipe;
    bool fork = s->grower->forks;
    /* A leader carries its parent on, so it starts nearly as thick. */
    float share = max_f(radius_share(b), 0.95f * from->leader);
    if (from->is_dead) share *= STUB_THICKNESS;
    /* A whorl takes its angle from gravity, or a leaning trunk would tip the whole crown over. */
    float plumb = s->filling.fronds ? 1.0f : b->whorled * (1.0f - b->head);
    float levelling = b->level == 1 ? WHORL_LEVELLING * plumb : 0.0f;
    vec3 axis = v3_unit_or(v3_lerp(at.direction, VEC3_UP, levelling), VEC3_UP);
    shoot out = {
        .start = at.position,
        .direction = v3_turn(axis, bud_outward(b, axis, from->azimuth), radians(from->angle)),
        .length = from->length,
        .radius = max_f(min_f(at.radius * min_f(share, 1.0f), STOUTEST * from->length), 0.001f),
        .taper = from->is_dead ? STUB_TAPER * r->taper : taper_under_forks(s, b->level, r->taper),
        .profile = r->taper_profile,
        .curve = r->curve,
        .curve_variance = r->curve_variance * (fork ? 0.55f : 1.0f),
        .tip_upturn = r->tip_upturn,
        .gravity = r->gravity,
        .floor = GROUND_CLEARANCE * s->trunk.height,
        .segments = clamp_u(r->segments, 2, MAX_SEGMENTS),
        .crooked = b->crooked,
        .key = from->key,
    };
    float weeping = trait_weeping(r->gravity);
    vec3 *way = &out.direction;
    if (b->level > 1 && way->y > 0.0f) {
        /* A weeping shoot is too limp to rise far, or it would stand out of the crown like wire. */
        *way = v3_unit_or(v3(way->x, lerp(1.0f, WEEPING_RISE, weeping) * way->y, way->z), *way);
    }
    if (fork && way->y < LOWEST_LIFTING_ARM) {
        /* The angles of successive forks add up, and could point an arm at the ground. */
        float lifts = smoothstep(-0.2f, 0.0f, r->gravity);
        *way = v3_unit(v3(way->x, lerp(way->y, LOWEST_LIFTING_ARM, lifts), way->z));
    }
    out.curve_back = out.crooked * (1.0f - weeping) * r->curve * (fork ? 1.65f : 1.42f);
    if (b->level == 1 && r->gravity < 0.0f) {
        /* A long limb is thick enough, and a frond stiff enough, not to sag to the ground. */
        float sag = lerp(min_f(SAGGING_LENGTH / out.length, 1.0f), 1.0f, weeping);
        out.gravity *= lerp(sag, FROND_SAG, b->head);
    }
    return out;
}

/* Recursion is at most MAX_BRANCH_LEVELS deep. */
/* NOLINTNEXTLINE(misc-no-recursion) */
static bool grow_siblings(grower *g, const siblings *b, stem_span parent)
{
    bool is_tip = true;
    for (uint32_t i = 0; i < b->count; i++) {
        bud child = plan_bud(b, i);
        if (child.length < SHORTEST_BRANCH) continue;
        is_tip = is_tip && child.is_dead;
        float attachment = lerp(parent.from, parent.to, child.along);
        stem_point at = plant_point_at(g->plant, parent.stem, attachment);

        plant_node nodes[MAX_SEGMENTS + 1];
        shoot path = branch_shoot(b, &child, at);
        bool leads = child.leader == 1.0f || (b->species->grower->forks && i == 0);
        bool continues =
            leads && path.radius >= THINNEST_LEADER * at.radius && !b->species->filling.fronds;
        if (continues)
            path.length +=
                min_f(LEADER_HEAD_START * at.radius, 0.5f * path.length / (float)path.segments);
        uint32_t count = shoot_lay(&path, nodes);
        plant_stem stem = {.parent = parent.stem,
                           .attachment = attachment,
                           .place = {b->series, i, 0},
                           .role = child.is_dead ? MIDORI_STEM_DEAD : MIDORI_STEM_BRANCH,
                           .continues = continues,
                           .level = (uint8_t)b->level,
                           .key = child.key};
        if (b->species->filling.fronds && !child.is_dead) {
            if (!grow_frond(g, stem, nodes, count)) return false;
            continue;
        }
        siblings next = plan_siblings(b->species, b->level + 1, child.key, child.vigor);
        deflect_by_children(&next, nodes, count);
        stem.added = b->level > b->species->filling.stated_depth;
        uint32_t index = plant_add_stem(g->plant, stem, nodes, count);
        if (index == NO_STEM) return false;
        if (child.is_dead) continue;
        stem_span whole = {index,       attachment, plant_tip(g->plant, index)->distance,
                           child.vigor, stem.level, .is_tip = false};
        if (!grow_siblings(g, &next, whole)) return false;
    }
    parent.is_tip = is_tip || b->species->filling.fronds;
    /* A weeping shoot is leafy from its foot, where it arches over the crown. */
    float weeping = b->level > 1 ? trait_weeping(b->species->branches[b->level - 2].gravity) : 0.0f;
    parent.from = lerp(parent.from, parent.to, LEAF_BEARING_FROM * (1.0f - weeping));
    return grower_add_span(g, parent);
}

bool grow_branches_on(grower *g, stem_span parent, uint32_t level)
{
    siblings children =
        plan_siblings(g->species, level, g->plant->stems[parent.stem].key, parent.vigor);
    children.series = SERIES_TWIG;
    return grow_siblings(g, &children, parent);
}

bool grow_recursive(grower *g)
{
    for (uint32_t i = 0; i < g->species->trunk.stems; i++) {
        plant_node nodes[MAX_SHOOT_NODES];
        shoot path = trunk_shoot(g, i);
        path.taper = taper_under_forks(g->species, 0, path.taper);
        uint32_t count = shoot_lay(&path, nodes);
        siblings limbs = plan_siblings(g->species, 1, path.key, 1.0f);
        deflect_by_children(&limbs, nodes, count);
        uint32_t trunk = trunk_add(g, &path, nodes, count);
        if (trunk == NO_STEM) return false;
        stem_span whole = {trunk, 0.0f, plant_tip(g->plant, trunk)->distance,
                           1.0f,  0,    .is_tip = false};
        if (!grow_siblings(g, &limbs, whole)) return false;
        /* Above its last whorl, a conifer's trunk is a young shoot, as leafy as a twig. */
        float leafy = TOP_SHOOT * (1.0f - limbs.leader) * (1.0f - limbs.head);
        if (limbs.count && leafy > 0.0f && !g->species->grower->forks) {
            stem_span top = {trunk,
                             (1.0f - leafy) * whole.to,
                             whole.to,
                             max_f(crown_profile(g->species->crown.shape, 1.0f), TOP_SHOOT_VIGOR),
                             (uint8_t)species_depth(g->species),
                             .is_tip = true};
            if (!grower_add_span(g, top)) return false;
        }
    }
    return true;
}

static void age_limbs(species *s, const life_stage *stage)
{
    (s->filling.fronds ? age_fronds : age_branches)(s, stage);
}

const tree_grower recursive_grower = {
    .bound = bound_branches, .grow = grow_recursive, .age = age_limbs};

static bool claims_forked(const species *s)
{
    return s->family == FAMILY_DICHOTOMOUS;
}

static stem_bounds bound_forks(const species *s)
{
    stem_bounds most = bound_branches(s);
    most.stems = saturating_multiply(most.stems, 2);
    return most;
}

const tree_grower dichotomous_grower = {claims_forked, .bound = bound_forks, .grow = grow_recursive,
                                        .forks = true, .age = age_forks};
