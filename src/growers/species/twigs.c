/* Adds the twigs that a coarse recipe leaves out. Wood that the recipe does describe is called
 * stated. The crown's shape is fitted to the limbs that grew,
 * masses of foliage are spread over it, and a bough is steered to each from the wood that suits it
 * best. The farthest go first, so that nearer ones can fork from their boughs. */
#include "base/error.h"
#include "growers/steered/steered.h"

#define MASS_RADIUS 0.052f /* of the square root of the crown's surface */
#define WIDEST_MASS 0.4f   /* of the crown's radius */
#define MASS_COVER 0.12f   /* the squares of their radii, over the crown's surface */
/* Shares of extra masses, since hanging or flat ones hide less than round ones. */
#define CURTAIN_COVER 0.75f
#define PLATE_COVER 0.45f
#define PLATE_TALLNESS 0.35f

#define CURTAIN_DROP 0.42f /* of the height: weeping masses lie above it, and hang as far */
#define DOME_RISE 0.2f     /* of its radius: a weeping crown arches over its limbs */
#define NARROWEST 0.8f     /* of the radius that the recipe suggests */
#define OVERHANG 0.6f      /* mass radii by which the crown stands out from the stated tips */
#define CONE_OVERHANG 1.5f /* at its foot, which is the only place where a cone is so wide */
#define RAGGEDNESS 0.2f

#define LOBING 0.26f   /* how far a mass is drawn toward its wood, which leaves sky between limbs */
#define FORK_BACK 0.7f /* a bough leaves this far behind the nearest point, over the distance */
#define LEVEL_FORK_BACK 0.15f /* from a conifer's trunk */
#define TRUNK_COST 1.5f       /* limbs are preferred */
#define THIN_COST 1.2f        /* and so is wood thick enough for the bough */
#define BOUGH_GIRTH 0.016f    /* its radius over its length */
#define LEAFY_END 2.0f        /* sprig lengths at the end of a stated limb that keep their leaves */
#define MIN_STATED_WEIGHT 0.25f

enum { TIPS_IN_MASS = 9, WEEPING_TIPS = 3, MAX_MASSES = 160, DEEPEST_HOST = 2 };

/* The stated crown. Its axis runs from `foot` to `top`. */
typedef struct crown_fit {
    vec3 foot, top;
    float radius;
} crown_fit;

static float weeping_of(const species *s, uint32_t level)
{
    return level > 1 ? trait_weeping(s->branches[level - 1].gravity) : 0.0f;
}

/* Where a stem ends, or where it starts if it only hangs from the crown. */
static vec3 end_of(const grower *g, uint32_t stem)
{
    return v3_lerp(plant_tip(g->plant, stem)->position, plant_foot(g->plant, stem)->position,
                   weeping_of(g->species, g->plant->stems[stem].level));
}

static float share_of_height(const crown_fit *o, vec3 at)
{
    return saturate((at.y - o->foot.y) / (o->top.y - o->foot.y));
}

static float distance_from_axis(const crown_fit *o, vec3 at)
{
    vec3 out = v3_sub(at, v3_lerp(o->foot, o->top, share_of_height(o, at)));
    return sqrtf(square(out.x) + square(out.z));
}

static crown_fit fit_crown(const grower *g)
{
    const species *s = g->species;
    const plant *p = g->plant;
    crown_fit o = {0};
    float length = plant_tip(p, 0)->distance;
    o.foot = plant_node_at(p, 0, min_f(s->crown.offset, 0.9f) * length).position;
    if (s->grower->forks) o.foot = plant_tip(p, 0)->position;
    o.top = plant_tip(p, 0)->position;
    if (s->trunk.stems > 1) o = (crown_fit){.foot.y = o.foot.y};
    float lowest = o.foot.y;
    for (uint32_t i = 0; i < p->stem_count; i++) {
        o.top.y = max_f(o.top.y, end_of(g, i).y);
        if (p->stems[i].level == 1) lowest = min_f(lowest, end_of(g, i).y);
    }
    /* A cone starts where its lowest limbs end. Other crowns start higher, and leave them bare. */
    o.foot.y = max_f(lerp(o.foot.y, lowest, s->crown.shape == CROWN_CONICAL ? 0.9f : 0.3f), 0.0f);
    o.top.y = max_f(o.top.y, 1.1f * o.foot.y + SMALLEST_LENGTH);

    /* Least squares, in which far tips count for most: they draw the outline. */
    float sum = 0.0f, weights = 0.0f, farthest = 0.0f;
    for (uint32_t i = 0; i < p->stem_count; i++) {
        if (p->stems[i].role == MIDORI_STEM_DEAD || !p->stems[i].level) continue;
        vec3 at = end_of(g, i);
        float out = distance_from_axis(&o, at);
        float width = max_f(crown_envelope(s, share_of_height(&o, at)), 0.6f);
        farthest = max_f(farthest, out);
        sum += square(square(out)) * out * width;
        weights += square(square(out)) * width * width;
    }
    o.radius = weights > 0.0f ? min_f(sum / weights, farthest) : 0.0f;
    o.radius = max_f(o.radius, max_f(NARROWEST * s->filling.radius, SMALLEST_LENGTH));
    return o;
}

/* The added wood as a steered recipe: level 2 is boughs, 3 twigs, and 4 any hanging shoots. */
static species twig_recipe(const species *stated, const crown_fit *o)
{
    species s = *stated;
    uint32_t depth = species_depth(stated);
    float weeping = trait_curtained(stated);
    float mass = soft_limit(MASS_RADIUS * sqrtf(stated->filling.surface), WIDEST_MASS * o->radius);
    /* Steep limbs carry upright plumes. */
    float upswept = depth ? smoothstep(40.0f, 15.0f, fabsf(stated->branches[0].angle)) : 0.0f;
    species_branches wood = {.present = true,
                             .count = 1,
                             .length_variance = 0.3f,
                             .radius_model = RADIUS_PIPE,
                             .radius_ratio = 1.0f,
                             .pipe_exponent = 2.1f,
                             .taper = 0.3f,
                             .angle = lerp(48.0f, 25.0f, upswept),
                             .angle_variance = 12.0f,
                             .rotation = 137.5f,
                             .curve_variance = 22.0f,
                             .segments = 3};
    float overhang = stated->crown.shape == CROWN_CONICAL ? CONE_OVERHANG : OVERHANG;
    s.branches[0] = s.branches[1] = s.branches[2] = wood;
    s.branches[0].length = o->radius + overhang * mass * (1.0f - weeping);
    s.branches[0].length_variance = RAGGEDNESS;
    s.branches[1].length = mass;
    s.branches[2].length = 0.65f * mass;
    s.branches[2].segments = 2;
    s.branches[2].gravity = lerp(0.5f * upswept, -0.8f, weeping);
    s.branches[3] = (species_branches){0};
    if (weeping > 0.0f) {
        s.branches[3] = (species_branches){.present = true,
                                           .count = 1,
                                           .start = 1.0f,
                                           .length = weeping * CURTAIN_DROP * o->top.y,
                                           .length_variance = 0.6f,
                                           .radius_ratio = 0.3f,
                                           .taper = 0.6f,
                                           .angle = 70.0f,
                                           .angle_variance = 20.0f,
                                           .gravity = -1.0f,
                                           .curve = 260.0f,
                                           .segments = 5};
    }
    s.grower = &steered_grower;
    s.trunk.height = o->top.y + OVERHANG * mass + DOME_RISE * weeping * o->radius;
    s.crown.offset = max_f((o->foot.y + 0.4f * mass) / s.trunk.height, CURTAIN_DROP * weeping);
    s.crown.density = s.crown.width_ratio = 1.0f;
    return s;
}

/* A place on wood from which a bough may grow. */
typedef struct bough_site {
    uint32_t stem;
    float distance, gap, cost;
    vec3 position;
} bough_site;

static void try_stem(const plant *p, uint32_t stem, vec3 goal, float lowest, float back,
                     bough_site *best)
{
    for (const plant_node *n = plant_foot(p, stem); n < plant_tip(p, stem); n++) {
        if (n[1].position.y < lowest) continue;
        float length = max_f(n[1].distance - n->distance, 1e-9f);
        vec3 to = v3_sub(goal, n->position), along = v3_sub(n[1].position, n->position);
        float ahead = v3_dot(to, along) / length;
        float aside = sqrtf(max_f(v3_dot(to, to) - ahead * ahead, 0.0f));
        float t = saturate((ahead - back * aside) / length);
        if (n->position.y < lowest) t = max_f(t, (lowest - n->position.y) / along.y);
        vec3 at = v3_step(n->position, along, t);
        float gap = max_f(v3_distance(goal, at), 1e-9f);
        /* A bough that would turn back along its parent costs most. */
        float cost = gap * (2.0f - (ahead - t * length) / gap);
        float thin = 1.0f - lerp(n->radius, n[1].radius, t) / (BOUGH_GIRTH * gap);
        cost *= 1.0f + THIN_COST * max_f(thin, 0.0f);
        if (!p->stems[stem].level) cost *= TRUNK_COST;
        if (cost < best->cost) *best = (bough_site){stem, n->distance + t * length, gap, cost, at};
    }
}

static bough_site find_bough_site(const grower *g, vec3 goal, float lowest)
{
    const plant *p = g->plant;
    float off_trunk = species_leaf_shape(g->species) == LEAF_NEEDLE ? LEVEL_FORK_BACK : FORK_BACK;
    bough_site best = {0, plant_tip(p, 0)->distance, 0.0f, 3e38f, plant_tip(p, 0)->position};
    for (uint32_t i = 0; i < p->stem_count; i++) {
        if (p->stems[i].level > DEEPEST_HOST || p->stems[i].role == MIDORI_STEM_DEAD) continue;
        if (p->stems[i].level)
            try_stem(p, i, goal, -3e38f, FORK_BACK, &best);
        else
            try_stem(p, i, goal, lowest, off_trunk, &best);
    }
    return best;
}

static uint32_t stated_tips_in(const grower *g, uint32_t spans, const target *mass)
{
    uint32_t count = 0;
    for (const stem_span *b = g->spans; b < g->spans + spans; b++) {
        vec3 from = v3_sub(plant_tip(g->plant, b->stem)->position, mass->position);
        count += b->is_tip && v3_dot(from, from) < square(mass->radius);
    }
    return count;
}

/* Leaves the stated limbs leafy only near their ends. Returns the number of their tips. */
static uint32_t trim_stated(grower *g)
{
    const species *s = g->species;
    uint32_t tips = 0;
    for (stem_span *b = g->spans; b < g->spans + g->span_count; b++) {
        float from = max_f(b->from, b->to - LEAFY_END * s->leaves.size);
        uint32_t level = g->plant->stems[b->stem].level;
        b->from = lerp(b->from, from, s->filling.twigs * (1.0f - weeping_of(s, level)));
        tips += b->is_tip;
    }
    return tips;
}

/* Among the added wood, only the twigs get leaves. They count as the recipe's last level. */
static void adopt_spans(grower *g, uint32_t first)
{
    uint32_t kept = first;
    for (uint32_t i = first; i < g->span_count; i++) {
        if (g->spans[i].level <= DEEPEST_HOST) continue;
        g->spans[kept] = g->spans[i];
        g->spans[kept++].level = (uint8_t)species_depth(g->species);
    }
    g->span_count = kept;
}

static void place_masses(const grower *g, const crown_fit *o, target *masses, uint32_t count)
{
    const species *s = g->species;
    crown_spread_masses(g, s->trunk.height, masses, count);
    for (target *m = masses; m < masses + count; m++) {
        float c = share_of_height(o, m->position);
        vec3 axis = v3_lerp(o->foot, o->top, c);
        m->position = v3_add(m->position, v3(axis.x, 0.0f, axis.z));
        /* Where the crown comes to a point, its masses must be small. */
        if (s->crown.shape == CROWN_CONICAL || s->crown.shape == CROWN_FLAME)
            m->radius *= lerp(1.15f, 0.5f, c * c);
        /* Needles lie in plates, on nearly level boughs. */
        if (species_leaf_shape(s) == LEAF_NEEDLE)
            m->tallness *= lerp(PLATE_TALLNESS, 1.0f, square(c * c));
        bough_site near = find_bough_site(g, m->position, o->foot.y);
        m->position =
            v3_lerp(near.position, m->position, (1.0f - LOBING) * sqrtf(s->filling.twigs));
        m->order = -near.gap;
    }
    sort_targets(masses, count);
}

static bool grow_boughs(grower *g, species *recipe, const crown_fit *o, uint32_t count)
{
    plant *p = g->plant;
    float amount = recipe->filling.twigs;
    float full = lerp(TIPS_IN_MASS, WEEPING_TIPS, trait_weeping(recipe->branches[2].gravity));
    target *masses = ARENA_NEW(p->memory, target, count);
    steering *st = steering_create(g, recipe->trunk.height, count * TIPS_IN_MASS);
    if (!masses || !st) return fail_out_of_memory(p->error);
    place_masses(g, o, masses, count);

    uint32_t stated = g->span_count;
    for (target *m = masses; m < masses + count; m++) {
        random_key key = key_for(key_for(g->seed, FOR_FILL), m->number);
        float missing = amount * (full - 0.5f * (float)stated_tips_in(g, stated, m));
        if (missing + key_unit(key) < 1.0f) continue;
        recipe->branches[2].count = min_u((uint32_t)(missing + key_unit(key)), TIPS_IN_MASS);
        bough_site from = find_bough_site(g, m->position, o->foot.y);
        float radius = BOUGH_GIRTH * (from.gap + m->radius);
        if (!steer_bough(st, from.stem, from.distance, radius, m, key)) return false;
    }
    return true;
}

bool grow_missing_twigs(grower *g)
{
    const species *stated = g->species;
    if (!(stated->filling.twigs > 0.0f)) return true;
    crown_fit o = fit_crown(g);
    species recipe = twig_recipe(stated, &o);
    float masses = MASS_COVER * stated->filling.surface / square(crown_mass_radius(&recipe));
    masses *= 1.0f + CURTAIN_COVER * trait_curtained(stated) +
              (species_leaf_shape(stated) == LEAF_NEEDLE ? PLATE_COVER : 0.0f);
    uint32_t count = (uint32_t)round_i(clamp_f(masses, 1.0f, MAX_MASSES));
    uint32_t stated_tips = trim_stated(g), first = g->span_count;

    g->species = &recipe;
    g->plant->adding = true;
    bool ok = grow_boughs(g, &recipe, &o, count);
    g->plant->adding = false;
    g->species = stated;
    adopt_spans(g, first);

    /* Stated twigs crowd where the limbs happen to be, and would take the leaves from the rest. */
    float crowding = (float)stated_tips / (float)(count * TIPS_IN_MASS);
    g->stated_weight =
        lerp(1.0f, max_f(1.0f - 2.5f * crowding, MIN_STATED_WEIGHT), stated->filling.twigs);
    return ok;
}
