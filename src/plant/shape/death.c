/* A plant's condition. Wood is first marked as dead, then sheds its twigs, and is then broken or
 * sawn, as a real tree goes from declining through dead to a snag. */
#include "plant/shape/death.h"

#include "base/error.h"

#define DIEBACK_SHARE 0.7f /* of the foliage, lost at a dieback of 1 */
#define DECLINING_DIEBACK 0.45f
#define DEAD_LIMB_CHANCE 0.16f
#define LARGEST_DEAD_LIMB 0.1f /* of the foliage */
#define THINNING 0.3f          /* the share of a declining crown's organs that it lacks */

#define BREAST_HEIGHT 0.12f /* of the height, where the trunk is measured */
#define SLIGHT_TIP 0.035f   /* of the trunk's radius: a thinner end shows no break */
#define STUB_CHANCE 0.12f   /* that a shed twig leaves one */
#define TRUNK_STUB_CHANCE 0.7f
#define CROWN_IN_LIMBS 2.0f
#define SHORTEST_LIMB 0.1f /* of the height */

/* A snag's top, in heights. */
#define LOWEST_SNAP 0.42f
#define HIGHEST_SNAP 0.62f
#define SNAG_STUB_CHANCE 0.6f

/* A stump's height in metres, which grows with its radius to clear the flare. */
#define STUMP_HEIGHT 0.33f
#define TALLEST_STUMP 0.9f
#define STUMP_DEPTH 0.2f /* of that, under level ground */
#define STUMP_SHARE 0.2f /* of a small plant's height */

typedef struct decay {
    float twig_reach;   /* of the crown's size: what has less wood than this to its farthest tip is
                           shed */
    float twig_radius;  /* and what is thinner than this share of the trunk */
    float break_chance; /* for each limb */
    bool loses_top;
    bool loses_tips; /* an ancient's antlers have stood for decades, and a fall snaps every tip */
} decay;

static const decay decays[] = {
    [CONDITION_HEALTHY] = {0.05f, 0.014f, 0.2f, .loses_tips = true},
    [CONDITION_DECLINING] = {0.05f, 0.012f, 0.15f, .loses_top = false},
    [CONDITION_DEAD] = {0.05f, 0.014f, 0.22f, .loses_top = false},
    [CONDITION_SNAG] = {0.06f, 0.02f, 0.0f, .loses_top = false},
    [CONDITION_FALLEN] = {0.075f, 0.024f, 0.5f, .loses_top = true, .loses_tips = true},
};

/* Ends each line of wood at its stem's limit, which a stem passes on to all that it carries. */
static void break_at(plant *p, float *limits)
{
    for (uint32_t i = 0; i < p->stem_count; i++) {
        const plant_stem *stem = &p->stems[i];
        if (stem->continues) limits[i] = min_f(limits[i], limits[stem->parent]);
        float foot = plant_foot(p, i)->distance, least = 2.0f * plant_foot(p, i)->radius;
        if (limits[i] < plant_tip(p, i)->distance)
            plant_cut(p, i, max_f(limits[i], foot + least), END_BROKEN);
    }
}

static void kill_limbs(const dying *d, const stem_load *loads)
{
    plant *p = d->plant;
    for (uint32_t i = 0; i < p->stem_count; i++) {
        rng draws = stem_rng(d, i, DEATH_LIMBS);
        if (loads[i].is_axis || p->stems[i].continues ||
            loads[i].reach < SHORTEST_LIMB * d->height ||
            (float)loads[i].organs > LARGEST_DEAD_LIMB * (float)p->organ_count)
            continue;
        if (rng_unit(&draws) < DEAD_LIMB_CHANCE) plant_mark_dead(p, i, p->stems[i].attachment);
    }
}

/* Some twigs lose far more than others, so that the crown has holes and is not merely faint. */
static void thin_foliage(const dying *d)
{
    plant *p = d->plant;
    for (uint32_t i = 0; i < p->organ_count; i++) {
        plant_organ *o = &p->organs[i];
        rng draws = stem_rng(d, o->stem, DEATH_THINNING);
        float loss = THINNING * rng_between(&draws, 0.3f, 1.7f);
        if (key_unit(key_for(rng_bits(&draws), i)) < loss) o->size = 0.0f;
    }
}

/* Where a dead stem breaks, or a distance past its tip. It may be removed instead. */
static float decay_stem(const dying *d, const decay *k, uint32_t i, const stem_load *loads,
                        float size)
{
    const stem_load *load = &loads[i];
    plant *p = d->plant;
    plant_stem *stem = &p->stems[i];
    const plant_node *foot = plant_foot(p, i);
    rng draws = stem_rng(d, i, DEATH_SHEDDING);
    float luck = rng_between(&draws, 0.5f, 1.6f), chance = rng_unit(&draws),
          share = rng_unit(&draws);
    float from = max_f(stem->dead_from, foot->distance), end = foot->distance + load->reach;
    float clear = max_f(from, plant_clear_of_parent(p, i));
    float twig = luck * k->twig_reach * size, thin = luck * k->twig_radius * d->trunk_radius;
    bool is_whole = stem->parent != NO_STEM && stem->dead_from <= stem->attachment;
    if (is_whole && (load->reach < twig || foot->radius < thin)) {
        const bool is_on_trunk = loads[stem->parent].is_axis;
        stem->removed = stem->continues || foot->radius < thin ||
                        chance > (is_on_trunk ? TRUNK_STUB_CHANCE : STUB_CHANCE);
        return stem->removed ? end : clear + (2.0f + 6.0f * share) * foot->radius;
    }
    if (!load->is_axis && load->reach > SHORTEST_LIMB * d->height && chance < k->break_chance &&
        !stem->continues)
        return lerp(min_f(clear, end), end, lerp(0.12f, 0.7f, share));
    if (stem->parent == NO_STEM && k->loses_top) return lerp(from, end, lerp(0.68f, 0.88f, share));
    /* A hanging strand is long but slight. */
    for (const plant_node *n = foot, *tip = plant_tip(p, i); n < tip; n++) {
        if (n->distance > from && n->radius < 0.5f * thin) return n->distance;
    }
    float tip = plant_tip(p, i)->distance;
    if (k->loses_tips && stem->continuation == NO_STEM && clear < tip)
        return lerp(clear, tip, lerp(0.5f, 0.75f, share));
    return 3e38f;
}

/* A stem that forked into twigs is left blunt when they are shed. */
static bool break_blunt_ends(const dying *d)
{
    plant *p = d->plant;
    bool *forks = ARENA_ZERO(p->memory, bool, p->stem_count);
    if (!forks) return fail_out_of_memory(p->error);
    for (uint32_t i = p->stem_count; i-- > 0;) {
        plant_stem *stem = &p->stems[i];
        bool is_slight = plant_tip(p, i)->radius < SLIGHT_TIP * d->trunk_radius;
        if (stem->has_died && stem->end == END_TIP && !forks[i] && !is_slight)
            stem->end = END_BROKEN;
        if (stem->parent == NO_STEM) continue;
        const plant_node *tip = plant_tip(p, stem->parent);
        forks[stem->parent] |= tip->distance - stem->attachment < tip->radius;
    }
    return true;
}

/* The height, or less in a narrow crown, whose whole boughs would otherwise be shed as twigs. */
static float crown_size(const dying *d, const stem_load *loads)
{
    float longest = SHORTEST_LIMB * d->height;
    for (uint32_t i = 0; i < d->plant->stem_count; i++) {
        if (!loads[i].is_axis) longest = max_f(longest, loads[i].reach);
    }
    return min_f(d->height, CROWN_IN_LIMBS * longest);
}

static bool shed_twigs(const dying *d, const decay *k)
{
    plant *p = d->plant;
    const stem_load *loads = plant_loads(p);
    float *limits = ARENA_NEW(p->memory, float, p->stem_count);
    if (!loads || !limits) return fail_out_of_memory(p->error);
    const float size = crown_size(d, loads);
    for (uint32_t i = 0; i < p->stem_count; i++) {
        /* What another pass has ended is as it was asked for. */
        bool decays_now = p->stems[i].has_died && p->stems[i].end == END_TIP;
        limits[i] = decays_now ? decay_stem(d, k, i, loads, size) : 3e38f;
    }
    break_at(p, limits);
    return plant_sweep(p) && break_blunt_ends(d);
}

static bool snap_to_snag(const dying *d)
{
    plant *p = d->plant;
    const stem_load *loads = plant_loads(p);
    float *limits = ARENA_NEW(p->memory, float, p->stem_count);
    if (!loads || !limits) return fail_out_of_memory(p->error);
    for (uint32_t i = 0; i < p->stem_count; i++) {
        plant_stem *stem = &p->stems[i];
        const plant_node *foot = plant_foot(p, i);
        rng draws = stem_rng(d, i, DEATH_BREAKS);
        float chance = rng_unit(&draws), share = rng_unit(&draws);
        if (stem->parent == NO_STEM) {
            limits[i] = min_f(d->height, loads[i].reach) * lerp(LOWEST_SNAP, HIGHEST_SNAP, share);
        } else if (stem->continues) {
            limits[i] = limits[stem->parent];
        } else {
            float weight = foot->radius / plant_node_at(p, stem->parent, stem->attachment).radius;
            float stub = foot->radius * (2.0f + 7.0f * share);
            /* Only a limb of the trunk may be left long, or a branch would outlast its bearer. */
            if (loads[stem->parent].is_axis) stub += 0.3f * loads[i].reach * square(share);
            limits[i] = plant_clear_of_parent(p, i) + min_f(stub, 0.6f * loads[i].reach);
            stem->removed = chance > SNAG_STUB_CHANCE + weight;
        }
    }
    break_at(p, limits);
    return plant_sweep(p);
}

/* A whole tree's foot goes so deep that half of its stump would be under the ground. */
static void raise_feet(plant *p, float depth)
{
    for (uint32_t i = 0; i < p->stem_count; i++) {
        plant_stem *stem = &p->stems[i];
        plant_node *nodes = p->nodes + stem->first_node;
        if (stem->parent != NO_STEM || stem->child_count || nodes->position.y > -depth) continue;
        float share = depth / -nodes->position.y;
        for (uint32_t n = 0; n < stem->node_count && nodes[n].position.y < 0.0f; n++)
            nodes[n].position.y *= share;
        for (uint32_t n = stem->node_count - 1; n-- > 0;)
            nodes[n].distance =
                nodes[n + 1].distance - v3_distance(nodes[n].position, nodes[n + 1].position);
        stem->attachment = stem->dead_from = nodes->distance;
    }
}

/* Trunks are sawn through at one height, and any lower branch close to its trunk. */
static bool saw_to_stump(const dying *d)
{
    plant *p = d->plant;
    const stem_load *loads = plant_loads(p);
    if (!loads) return fail_out_of_memory(p->error);
    float height =
        min_f(min_f(STUMP_HEIGHT + 0.7f * d->trunk_radius, TALLEST_STUMP), STUMP_SHARE * d->height);
    height += p->nodes->radius * sin_f(radians(d->site->slope)); /* to clear the uphill side */
    for (uint32_t i = 0; i < p->stem_count; i++) {
        plant_stem *stem = &p->stems[i];
        const plant_node *foot = plant_foot(p, i), *tip = plant_tip(p, i), *n = foot + 1;
        if (stem->role == MIDORI_STEM_ROOT) continue;
        rng draws = stem_rng(d, i, DEATH_BREAKS);
        float top = height * rng_between(&draws, 0.85f, 1.15f);
        while (n < tip && n->position.y < top) n++;
        float rise = max_f(n->position.y - n[-1].position.y, 1e-6f);
        float at = lerp(n[-1].distance, n->distance, saturate((top - n[-1].position.y) / rise));
        float least = plant_clear_of_parent(p, i);
        if (!loads[i].is_axis) {
            at = least + foot->radius;
            stem->removed = foot->position.y > 0.6f * height || !loads[stem->parent].is_axis;
        } else if (stem->parent != NO_STEM) {
            at = max_f(at, least);
        }
        if (at < tip->distance || stem->continuation == NO_STEM)
            plant_cut(p, i, min_f(at, foot->distance + 3.0f * height + 4.0f * foot->radius),
                      END_CUT);
    }
    if (!plant_sweep(p)) return false;
    if (d->site->slope == 0.0f) raise_feet(p, STUMP_DEPTH * height);
    return true;
}

static bool decline(const dying *d, const shaping_recipe *r)
{
    plant *p = d->plant;
    bool declines = r->condition == CONDITION_DECLINING;
    if (!die_back(d, DIEBACK_SHARE * max_f(r->dieback, declines ? DECLINING_DIEBACK : 0.0f),
                  r->dieback > 0.0f))
        return false;
    if (!declines) return true;
    const stem_load *loads = plant_loads(p);
    if (!loads) return fail_out_of_memory(p->error);
    kill_limbs(d, loads);
    thin_foliage(d);
    return true;
}

bool shape_death(shaping *s)
{
    plant *p = s->plant;
    const plant_condition condition = s->recipe->condition;
    if (condition == CONDITION_HEALTHY && s->recipe->dieback <= 0.0f) return true;
    dying d = {p, &s->recipe->site, key_for(s->key, SHAPE_DEATH), .height = plant_height(p),
               .buttress = s->recipe->roots.buttress};
    d.trunk_radius = plant_node_at(p, 0, BREAST_HEIGHT * d.height).radius;

    if (condition <= CONDITION_DECLINING && !decline(&d, s->recipe)) return false;
    for (uint32_t i = 0; condition > CONDITION_DECLINING && i < p->stem_count; i++) {
        if (p->stems[i].parent == NO_STEM) plant_mark_dead(p, i, plant_foot(p, i)->distance);
    }
    plant_spread_death(p);
    if (condition > CONDITION_DECLINING) p->organ_count = 0;
    if (condition == CONDITION_STUMP) return saw_to_stump(&d);
    if (condition == CONDITION_SNAG && !snap_to_snag(&d)) return false;
    if (!shed_twigs(&d, &decays[condition])) return false;
    return condition != CONDITION_FALLEN || fall_over(&d);
}
