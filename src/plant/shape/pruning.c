/* What a saw does to a tree, and the straight shoots with which the tree answers. */
#include "base/error.h"
#include "plant/shape/shape.h"

/* Defaults. Shares are of the plant's height. */
#define USUAL_CUT 5.5f /* metres */
#define HIGHEST_CUT 0.55f
#define COPPICE_CUT 0.25f   /* metres */
#define USUAL_REGROWTH 1.1f /* metres */
#define LONGEST_USUAL_REGROWTH 0.35f
#define POLLARD_REGROWTH 0.3f
#define COPPICE_REGROWTH 0.4f
#define RODS_FOR_RADIUS 1600.0f /* on a pollard's or a stool's cut, for each height of radius */

#define SLIGHTEST_STUB 0.16f /* of the trunk's radius: a pollard keeps no thinner limb */
#define SLIGHTEST_SPROUTING 0.0015f
#define LIMB_OVERRUN                                                                               \
    1.2f /* a level limb is cut when it has this much wood, over the cut's height */

#define KNUCKLE_SWELL 1.5f
#define KNUCKLE_LENGTH 3.0f /* radii */
#define KNOB_RADIUS 0.23f   /* of its knuckle's */
#define KNOB_REACH 1.04f

#define ROD_GIRTH 0.0058f /* radius over length */
#define ROD_SPLAY 1.25f   /* radians from upright, of the outermost */
#define SAWN_SPLAY 0.85f
#define ROD_RISE 0.2f      /* how far each of its segments turns back up */
#define SHOOT_GIRTH 0.014f /* an epicormic one's: it is short, and seen alone against the trunk */
#define BARE_ROD 0.3f      /* of its length */
#define ROD_LEAVES 1.8f    /* over a twig's */

enum { ROD_SEGMENTS = 4, USUAL_SHOOTS = 4, MIN_RODS = 5, MAX_RODS = 72, RODS_ON_A_KNOB = 3 };

typedef struct pruner {
    shaping *shaping;
    plant *plant;
    const pruning_recipe *recipe;
    float height, cut_height, regrowth;
} pruner;

static bool has_heads(const pruner *pr)
{
    return pr->recipe->mode >= PRUNING_POLLARD;
}

/* ---- Cutting ---- */

static void lift_crown(const pruner *pr, const stem_load *loads)
{
    plant *p = pr->plant;
    for (uint32_t i = 0; i < p->stem_count; i++) {
        if (loads[i].is_axis) continue;
        uint32_t parent = p->stems[i].parent;
        if (!loads[parent].is_axis) {
            p->stems[i].removed = p->stems[parent].end == END_CUT;
        } else if (plant_foot(p, i)->position.y < pr->recipe->lift_height) {
            plant_cut(p, i, plant_clear_of_parent(p, i), END_CUT);
        }
    }
    for (plant_organ *o = p->organs; o < p->organs + p->organ_count; o++) {
        if (p->stems[o->stem].end == END_CUT) o->size = 0.0f;
    }
}

/* Where the stem first rises through a height; past its tip if it never does. */
static float distance_at_height(const plant *p, uint32_t stem, float height)
{
    for (const plant_node *n = plant_foot(p, stem); n < plant_tip(p, stem); n++) {
        float rise = n[1].position.y - n->position.y;
        if (n[1].position.y > height)
            return lerp(n->distance, n[1].distance,
                        saturate((height - n->position.y) / max_f(rise, 1e-9f)));
    }
    return 3e38f;
}

static void cut_back(const pruner *pr, const stem_load *loads)
{
    plant *p = pr->plant;
    float trunk = plant_node_at(p, 0, 0.1f * pr->height).radius;
    for (uint32_t i = 0; i < p->stem_count; i++) {
        float distance = distance_at_height(p, i, pr->cut_height);
        if (has_heads(pr) && !loads[i].is_axis) {
            plant_stem *stem = &p->stems[i];
            stem->removed = !loads[stem->parent].is_axis || stem->has_died ||
                            plant_foot(p, i)->radius < SLIGHTEST_STUB * trunk ||
                            pr->recipe->mode == PRUNING_COPPICE;
            distance =
                min_f(distance, min_f(LIMB_OVERRUN * pr->cut_height, plant_tip(p, i)->distance));
            /* A stub that is hardly out of the trunk would only be a lump under its knuckle. */
            stem->removed |=
                distance < plant_clear_of_parent(p, i) + 2.0f * plant_foot(p, i)->radius;
        }
        if (distance <= plant_tip(p, i)->distance)
            plant_cut(p, i, max_f(distance, plant_clear_of_parent(p, i)), END_CUT);
    }
    for (uint32_t i = 0; has_heads(pr) && i < p->organ_count; i++) p->organs[i].size = 0.0f;
}

/* ---- Regrowth ---- */

/* A straight young shoot, which leaves its parent's axis by `out`, and takes `way` once it is
 * clear. */
static bool add_rod(const pruner *pr, plant_stem rod, vec3 out, vec3 way, float length)
{
    plant *p = pr->plant;
    const plant_stem *parent = &p->stems[rod.parent];
    plant_node at = plant_node_at(p, rod.parent, rod.attachment), nodes[ROD_SEGMENTS + 2];
    rod.key = key_for(key_for(parent->key, rod.place.series), rod.place.number);
    rod.level = (uint8_t)min_u(max_u(parent->level + 1u, 2), UINT8_MAX);
    rod.color = parent->color;
    rng d = {key_for(rod.key, pr->shaping->key)};
    length *= rng_between(&d, 0.72f, 1.15f);
    const bool is_epicormic = rod.place.series == SERIES_EPICORMIC;
    float radius = min_f((is_epicormic ? SHOOT_GIRTH : ROD_GIRTH) * length, 0.6f * at.radius);
    nodes[0] = (plant_node){at.position, 1.3f * radius, 0.0f};
    nodes[1] = (plant_node){v3_step(at.position, out, at.radius + 4.0f * radius), radius, 0.0f};
    for (uint32_t i = 1; i <= ROD_SEGMENTS; i++) {
        way = v3_unit(v3_step(v3_step(way, VEC3_UP, ROD_RISE), rng_cube(&d), 0.07f));
        nodes[i + 1] = (plant_node){v3_step(nodes[i].position, way, length / ROD_SEGMENTS),
                                    radius * (1.0f - 0.8f * (float)i / ROD_SEGMENTS), 0.0f};
    }
    uint32_t added = plant_add_stem(p, rod, nodes, COUNT_OF(nodes));
    if (added == NO_STEM) return false;
    float tip = plant_tip(p, added)->distance;
    float leafy = is_epicormic ? length : (1.0f - BARE_ROD) * length;
    return graft_leaves(pr->shaping, added, tip - leafy, tip, ROD_LEAVES, rod.key);
}

/* Number `i` of `count` directions, spread evenly over a cone about `axis`. */
static vec3 fan_out(vec3 axis, uint32_t i, uint32_t count, float splay, random_key key)
{
    vec3 zero = v3_perpendicular(axis);
    vec3 aside = v3_turn(zero, v3_cross(axis, zero), TAU * key_unit(key) + GOLDEN_ANGLE * (float)i);
    return v3_turn(axis, aside, splay * sqrtf(((float)i + 0.5f) / (float)count));
}

/* Years of cutting in one place heal over into a fist of callus. */
static bool swell_into_knuckle(plant *p, uint32_t stem)
{
    static const float rings[] = {1.0f, 0.7f, 0.45f, 0.22f, 0.08f};
    const plant_node tip = *plant_tip(p, stem);
    float length = min_f(KNUCKLE_LENGTH * tip.radius,
                         0.6f * (tip.distance - max_f(plant_foot(p, stem)->distance, 0.0f)));
    for (size_t i = 0; i < COUNT_OF(rings); i++) {
        if (!plant_add_node(p, stem, tip.distance - rings[i] * length)) return false;
    }
    plant_stem *own = &p->stems[stem];
    for (plant_node *n = p->nodes + own->first_node; n <= plant_tip(p, stem); n++) {
        float below = (tip.distance - n->distance) / length;
        n->radius *= lerp(1.0f, KNUCKLE_SWELL, smoothstep(1.0f, 0.35f, below)) *
                     lerp(0.35f, 1.0f, sqrtf(saturate(below / 0.36f)));
    }
    own->end = END_TIP;
    return true;
}

/* A lump on a knuckle, where one tuft of rods has been cut again and again. */
static uint32_t add_knob(plant *p, uint32_t stem, uint32_t number, float distance, vec3 way)
{
    const plant_stem *parent = &p->stems[stem];
    plant_node at = plant_node_at(p, stem, distance);
    plant_stem knob = {.parent = stem,
                       .attachment = distance,
                       .place = {SERIES_STUB, number, 1},
                       .level = (uint8_t)min_u(parent->level + 1u, UINT8_MAX),
                       .clump = p->clump_count,
                       .color = parent->color,
                       .key = key_for(key_for(parent->key, SERIES_STUB), number)};
    float size = at.radius * lerp(0.92f, 1.1f, key_unit(knob.key)),
          radius = KNOB_RADIUS * at.radius;
    plant_node nodes[] = {
        {at.position, radius, 0.0f},
        {v3_step(at.position, way, 0.9f * KNOB_REACH * size), radius, 0.0f},
        {v3_step(at.position, way, 1.04f * KNOB_REACH * size), 0.62f * radius, 0.0f}};
    return plant_add_stem(p, knob, nodes, COUNT_OF(nodes));
}

static uint32_t count_shoots(const pruner *pr, float radius)
{
    if (pr->recipe->regrowth_per_stub.present) return pr->recipe->regrowth_per_stub.value;
    if (!has_heads(pr)) return USUAL_SHOOTS;
    return (uint32_t)clamp_f(RODS_FOR_RADIUS * radius / pr->height, MIN_RODS, MAX_RODS);
}

static bool sprout_from_cut(const pruner *pr, uint32_t stem)
{
    plant *p = pr->plant;
    const plant_node tip = *plant_tip(p, stem);
    random_key key = p->stems[stem].key;
    uint32_t count = count_shoots(pr, tip.radius), knobs = count / RODS_ON_A_KNOB;
    bool is_pollard = pr->recipe->mode == PRUNING_POLLARD;
    if (is_pollard && !swell_into_knuckle(p, stem)) return false;
    float distance = max_f(tip.distance - (is_pollard ? 1.15f : 0.6f) * tip.radius,
                           0.5f * (tip.distance + max_f(plant_foot(p, stem)->distance, 0.0f)));
    vec3 along = plant_point_at(p, stem, tip.distance).direction;
    vec3 axis = v3_unit(v3_step(VEC3_UP, along, 0.6f));

    uint32_t first_knob = p->stem_count;
    if (!is_pollard || knobs < 6) knobs = 0;
    for (uint32_t i = 0; i < knobs; i++) {
        if (add_knob(p, stem, i, distance, fan_out(axis, i, knobs, 1.3f * ROD_SPLAY, key)) ==
            NO_STEM)
            return false;
    }
    uint32_t clump = p->clump_count;
    for (uint32_t i = 0; i < count; i++) {
        plant_stem rod = {stem, distance, .place = {SERIES_REGROWTH, i, 0}, .clump = clump};
        vec3 way = fan_out(axis, i, count, is_pollard ? ROD_SPLAY : SAWN_SPLAY, key), aim = way;
        if (knobs) {
            rod.parent = first_knob + i % knobs;
            rod.attachment = plant_tip(p, rod.parent)[-1].distance;
            rod.clump = p->stems[rod.parent].clump;
            vec3 out = plant_point_at(p, rod.parent, rod.attachment).direction;
            way = fan_out(v3_unit(v3_step(out, VEC3_UP, 0.5f)), i / knobs, RODS_ON_A_KNOB + 1,
                          0.42f, p->stems[rod.parent].key);
            aim = way;
        } else if (!is_pollard) {
            /* A sawn face has no buds: they break from the bark below it. */
            way = v3_unit(v3_step(v3_across(way, along), along, 0.3f));
        }
        if (!add_rod(pr, rod, way, aim, pr->regrowth)) return false;
    }
    return true;
}

/* The area of a stem's bark that may sprout. */
static float sprouting_area(const plant *p, uint32_t stem, float least)
{
    float radius = plant_foot(p, stem)->radius;
    return radius < least || p->stems[stem].has_died ? 0.0f : radius * plant_stem_length(p, stem);
}

static bool add_epicormic_shoots(const pruner *pr, uint32_t stems)
{
    plant *p = pr->plant;
    float least = SLIGHTEST_STUB * plant_foot(p, 0)->radius, all = 0.0f, so_far = 0.0f;
    uint32_t count = pr->recipe->epicormic_count, stem = 0;
    for (uint32_t i = 0; count && i < stems; i++) all += sprouting_area(p, i, least);
    for (uint32_t i = 0; i < count; i++) {
        rng d = rng_for(key_for(pr->shaping->key, SHAPE_PRUNING), i);
        float wanted = all * ((float)i + rng_unit(&d)) / (float)count;
        while (stem + 1 < stems && so_far + sprouting_area(p, stem, least) < wanted)
            so_far += sprouting_area(p, stem++, least);
        float distance = lerp(max_f(plant_foot(p, stem)->distance, 0.0f),
                              plant_tip(p, stem)->distance, 0.12f + 0.85f * square(rng_unit(&d)));
        vec3 along = plant_point_at(p, stem, distance).direction;
        vec3 out = v3_across(v3_step(rng_cube(&d), VEC3_UP, 0.5f), along);
        plant_stem shoot = {stem, distance, .place = {SERIES_EPICORMIC, i, 0},
                            .clump = p->stems[stem].clump};
        float length = min_f(pr->regrowth, has_heads(pr) ? 0.35f * pr->regrowth : 3e38f);
        if (!add_rod(pr, shoot, out, v3_unit(v3_step(out, VEC3_UP, 0.7f)), length)) return false;
    }
    return true;
}

static pruner pruner_for(shaping *s)
{
    const pruning_recipe *r = &s->recipe->pruning;
    float height = plant_height(s->plant);
    free_number cut = r->cut_height, regrowth = r->regrowth_length;
    free_number_default(
        &cut, min_f(r->mode == PRUNING_COPPICE ? COPPICE_CUT : USUAL_CUT, HIGHEST_CUT * height));
    free_number_default(&regrowth, r->mode == PRUNING_COPPICE ? COPPICE_REGROWTH * height
                                   : r->mode == PRUNING_POLLARD
                                       ? POLLARD_REGROWTH * height
                                       : min_f(USUAL_REGROWTH, LONGEST_USUAL_REGROWTH * height));
    return (pruner){s, s->plant, r, height, cut.value, regrowth.value};
}

bool shape_pruning(shaping *s)
{
    const pruning_recipe *r = &s->recipe->pruning;
    if (r->mode == PRUNING_NONE && !r->epicormic_count) return true;
    plant *p = s->plant;
    const pruner pr = pruner_for(s);
    const stem_load *loads = plant_loads(p);
    if (!loads || !stock_take(s)) return fail_out_of_memory(p->error);
    bool regrows = r->mode > PRUNING_CROWN_LIFT;
    if (regrows && pr.cut_height >= pr.height) {
        shaping_note(s, "pruning.cut_height is above the plant, which was not cut");
        regrows = false;
    }
    if (r->mode == PRUNING_CROWN_LIFT) lift_crown(&pr, loads);
    if (regrows) cut_back(&pr, loads);
    if (!plant_sweep(p)) return false;

    uint32_t stems = p->stem_count;
    for (uint32_t i = 0; regrows && i < stems; i++) {
        const plant_stem *stem = &p->stems[i];
        bool sprouts = stem->end == END_CUT && !stem->has_died &&
                       plant_tip(p, i)->radius > SLIGHTEST_SPROUTING * pr.height;
        if (sprouts && !sprout_from_cut(&pr, i)) return false;
    }
    return add_epicormic_shoots(&pr, stems);
}
