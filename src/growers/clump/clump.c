/* The tropical_clump family: fans of long stalks that rise from the ground, each of which ends in
 * one broad blade, as on a strelitzia, a canna or a taro. */
#include "fields/rows.h"
#include "growers/species/family.h"
#include "growers/species/organs_design.h"

// clang-format off
#define OWNER clump_recipe
const field clump_rows[] = {
    COUNT(fans, 3, BETWEEN(1, 12), "Number of fans of stalks. `branches.level1` gives the stalks' `count`, from 7 to 36, and `length`."),
    NUMBER(tilt_min, 11, DEGREES(0, 80), "Lean of the innermost stalk of a fan."),
    NUMBER(tilt_max, 44, DEGREES(0, 80), "Lean of the outermost stalk of a fan."),
    NUMBER(droop, 0.5, SHARE, "How far the blades arch over."),
    END,
};
// clang-format on

#define FAN_OFFSET 0.11f   /* of a stalk's length, from the middle */
#define FAN_LEAN 0.22f     /* away from it */
#define OUTER_LENGTH 0.62f /* of the innermost stalk's */
#define STOUTEST 0.022f    /* a stalk's radius over its length */
#define FULL_ARCH 2.2f     /* radians */
#define BLADE_KEEL 0.3f
#define BLADE_OVERLAP 0.1f /* of its length, which lies on the stalk */

enum { FEWEST_STALKS = 7, USUAL_STALKS = 18, MOST_STALKS = 36, STALK_NODES = 6 };

static bool grow_stalk(grower *g, uint32_t number)
{
    const species *s = g->species;
    const clump_recipe *c = &s->clump;
    const species_branches *stalks = s->branches;
    const uint32_t fan = number % c->fans, place = number / c->fans,
                   in_fan = (stalks->count + c->fans - 1) / c->fans;
    const random_key key = key_for(g->seed, FOR_CHILD + number);
    rng d = {key};
    const vec3 chance = rng_cube(&d);
    const vec2 turn =
        turn_of(TAU * (key_unit(g->seed) + (float)fan / (float)c->fans) + 0.3f * chance.x);
    const vec3 out = v3(turn.x, 0.0f, turn.y),
               aside = v3_scale(v3_cross(VEC3_UP, out), place % 2 ? 1.0f : -1.0f);
    const float rank = (float)place / (float)max_u(in_fan - 1, 1),
                apart = c->fans > 1 ? 1.0f : 0.0f;
    const float length = max_f(stalks->length * lerp(1.0f, OUTER_LENGTH, rank) *
                                   (1.0f + stalks->length_variance * chance.y),
                               SMALLEST_LENGTH);
    const vec3 lean = v3_unit(v3_step(aside, out, 2.0f * FAN_LEAN * apart + 0.3f * chance.z));
    const vec3 way = v3_turn(VEC3_UP, lean, radians(lerp(c->tilt_min, c->tilt_max, rank)));
    const float radius = soft_limit(s->trunk.radius, STOUTEST * stalks->length);
    vec3 foot = v3_step(v3_scale(out, apart * FAN_OFFSET * stalks->length), aside,
                        0.7f * radius * (float)place);
    foot.y = -radius;
    plant_node nodes[STALK_NODES];
    family_lay_arc(nodes, STALK_NODES, foot,
                   v3_step(foot, v3_lerp(VEC3_UP, way, 0.55f), 0.45f * length),
                   v3_step(foot, way, length), radius, s->trunk.taper);
    const plant_stem stem = {.parent = NO_STEM,
                             .attachment = -radius,
                             .place.number = number,
                             .role = MIDORI_STEM_TRUNK,
                             .key = key};
    return family_add_shoot(g, stem, nodes, STALK_NODES, 0.5f) != NO_STEM;
}

static bool grow_clump(grower *g)
{
    for (uint32_t i = 0; i < g->species->branches->count; i++) {
        if (!grow_stalk(g, i)) return false;
    }
    return true;
}

static bool dress(grower *g)
{
    const species *s = g->species;
    for (const stem_span *b = g->spans; s->leaves.count && b < g->spans + g->span_count; b++) {
        rng d = rng_for(g->plant->stems[b->stem].key, FOR_BLADES);
        const vec3 chance = rng_cube(&d);
        const float size =
            max_f(s->leaves.size * (1.0f + s->leaves.size_variance * chance.x), SMALLEST_LENGTH);
        const float distance = max_f(b->to - BLADE_OVERLAP * size, b->from);
        const stem_point at = plant_point_at(g->plant, b->stem, distance);
        const vec3 upper = v3_across(v3_step(VEC3_UP, chance, 0.08f), at.direction);
        const float level = sqrtf(saturate(1.0f - square(at.direction.y)));
        const plant_organ blade = {at.position,
                                   at.direction,
                                   v3_turn(upper, v3_cross(at.direction, upper), 0.45f * chance.y),
                                   size,
                                   FULL_ARCH * s->clump.droop * (0.35f + level) *
                                       (1.0f + 0.3f * chance.z),
                                   distance,
                                   b->stem,
                                   .prototype = TREE_LEAF};
        if (!plant_add_organ(g->plant, &blade)) return false;
    }
    return true;
}

static void design(const species *s, plant_design *d)
{
    organ_prototype *leaf = &d->prototypes[TREE_LEAF];
    leaf->geometry =
        (organ_geometry){FORM_BLADE, s->leaves.size, OUTLINE_STRAP, .keel = BLADE_KEEL};
    leaf->painter.aspect = leaf->painter.piece.aspect;
    leaf->painter.fills_card = true;
}

static stem_bounds bound(const species *s)
{
    return (stem_bounds){s->branches->count, s->branches->count, s->branches->count};
}

static void age(species *s, const life_stage *stage)
{
    s->branches->length *= stage->tallest;
    s->leaves.size *= stage->tallest;
    s->leaves.count = s->branches->count =
        scaled_count(s->branches->count, sqrtf(stage->tallest) * (1.0f + stage->old));
    s->shaping.dieback = 0.0f;
}

static void finish(species *s, const value *source, problems *p)
{
    species_branches *stalks = s->branches;
    const value *count = value_at(source, "branches.level1.count");
    const uint32_t asked = count ? stalks->count : USUAL_STALKS;
    s->leaves.count = stalks->count = clamp_u(asked, FEWEST_STALKS, MOST_STALKS);
    if (stalks->count != asked)
        WARN(p, count, "branches.level1.count", "a clump has %d to %d stalks, so %u are grown",
             FEWEST_STALKS, MOST_STALKS, stalks->count);
    if (!value_at(source, "branches.level1.length")) stalks->length = 1.1f;
    if (!value_at(source, "leaves.size")) s->leaves.size = 0.75f * stalks->length;
    if (!value_at(source, "leaves.shape") && !value_at(source, "textures.leaf_shape"))
        s->leaves.shape = s->textures.leaf_shape = LEAF_PADDLE;
    if (!value_at(source, "trunk.gnarl")) s->trunk.gnarl = 0.0f;
    if (!value_at(source, "textures.bark_style")) s->textures.bark_style = BARK_RIBBON;
    if (!value_at(source, "textures.bark_color")) s->textures.bark_color = v3(0.45f, 0.56f, 0.3f);
    s->leaves.geometry = GEOMETRY_BILLBOARD;
    s->textures.leaf_card = LAYOUT_SINGLE;
    s->canopy.crown_fill = 0;
    family_set_size(s, stalks->length + s->leaves.size, s->trunk.radius);
}

static void warn(const species *s, const value *source, problems *p)
{
    (void)s;
    const idle_rule rules[] = {
        {BUT_THE_WOODS_LOOK "!trunk.radius !trunk.taper trunk !branches.level1.count "
                            "!branches.level1.length* branches crown canopy.clump_level",
         true, "a clump has only stalks"},
        {"!leaves.size* !leaves.shape leaves textures.leaf_card textures.leaf_length "
         "textures.leaf_underside_color "
         "textures.leaf_new_growth_* textures.leaf_dead_* canopy.shell canopy.crown_fill "
         "canopy.card_*",
         true, "each stalk has one blade"},
    };
    WARN_OF_IDLE(source, "", rules, p);
}

const tree_grower tropical_clump_grower = {.finish = finish,
                                           .bound = bound,
                                           .grow = grow_clump,
                                           .has_blades = true,
                                           .age = age,
                                           .dress = dress,
                                           .design = design,
                                           .warn_of_idle = warn};
