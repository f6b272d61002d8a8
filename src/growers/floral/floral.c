/* The floral_shrub family: a low dome of leaves and flowers, as in a bed, a trough or a hanging
 * basket. Stems fan out from the soil, and their twigs end just under the dome. Flower stalks rise
 * through it from some of those. */
#include "base/error.h"
#include "fields/rows.h"
#include "growers/species/family.h"

static const char *const habit_words[] = {"mound", "trough", "cascade", NULL};

// clang-format off
#define OWNER floral_recipe
const field floral_rows[] = {
    WORD(habit, HABIT_MOUND, habit_words, "An oval dome, an oblong one, or one that also trails below y = 0, as from a basket."),
    NUMBER(length, 0.72, LENGTH, "Its size along X."),
    NUMBER(width, 0.72, LENGTH, "Its size along Z."),
    NUMBER(height, 0.46, LENGTH, "Its height."),
    NUMBER(blossom_density, 0.68, SHARE, "How thickly it flowers. 0.38 times this share of its cards are flowers, within 15% to 34%, unless you set `inflorescence.count`."),
    NUMBER(cascade_drop, 1.35, LENGTH, "How far the longest streamers of a `cascade` hang."),
    END,
};
// clang-format on

#define FOOTING 0.3f         /* of the dome's radius, within which stems leave the soil */
#define STEM_REACH 0.62f     /* of the way to the dome */
#define TWIG_RADIUS 0.5f     /* of its stem's, where it leaves that */
#define TWIG_REACH 0.76f     /* of the way to the dome; their leaves make up the rest */
#define SHORTEST_STALK 0.95f /* likewise, at its flower */
#define LONGEST_STALK 1.03f
#define FLOWERING_DOME 0.86f /* from its top; lower flowers would lie on the ground */
#define LUMPINESS 0.09f
#define STOUTEST 0.014f       /* a stem's radius, over the dome's height and half width */
#define LOWEST_TWIG 0.18f     /* of the height */
#define STREAMING 0.66f       /* of a cascade's leaves */
#define STREAMER_PULL (-0.3f) /* as leaves.up_influence */
#define SHORTEST_STREAMER 0.2f

enum { STEMS = 22, MOST_STEMS = 120, TWIGS = 7, STALKS = 3, STREAMERS = 32, FLOWERING_LEVEL = 2 };
enum { STEM_NODES = 4, TWIG_NODES = 3, ARCH_NODES = 5, HANGING_NODES = 5 };

/* A long trough has as many stems in each metre as a short one. */
static uint32_t stem_count(const floral_recipe *f)
{
    const float oblong = max_f(f->length / f->width, f->width / f->length);
    return (uint32_t)min_f(STEMS * oblong, MOST_STEMS);
}

/* The point of the rim that lies this way from the middle. */
static vec3 rim_at(const floral_recipe *f, float azimuth)
{
    const vec2 way = turn_of(azimuth);
    const float cornered =
        f->habit == HABIT_TROUGH
            ? 1.0f / pow_f(pow_f(fabsf(way.x) + 1e-6f, 6.0f) + pow_f(fabsf(way.y) + 1e-6f, 6.0f),
                           1.0f / 6.0f)
            : 1.0f;
    return v3(0.5f * f->length * way.x * cornered, 0.0f, 0.5f * f->width * way.y * cornered);
}

/* The i-th of `count` points that are spread evenly over the dome, the highest first. */
static vec3 dome_point(const grower *g, uint32_t i, uint32_t count)
{
    const floral_recipe *f = &g->species->floral;
    const float down = ((float)i + 0.5f) / (float)count, out = sqrtf(down * (2.0f - down));
    vec3 at = v3_scale(rim_at(f, TAU * key_unit(g->seed) + GOLDEN_ANGLE * (float)i), out);
    at.y = f->height * max_f(pow_f(max_f(1.0f - pow_f(out, 2.35f), 1e-6f), 0.62f), LOWEST_TWIG);
    return at;
}

/* Where the stem to a point of the dome leaves the soil. Those of a long bed stand in a row. */
static vec3 foot_for(const floral_recipe *f, vec3 point)
{
    const float least = min_f(f->length, f->width);
    return v3(point.x * lerp(1.0f, FOOTING, least / f->length), 0.0f,
              point.z * lerp(1.0f, FOOTING, least / f->width));
}

static float stem_radius(const species *s)
{
    return soft_limit(s->trunk.radius,
                      STOUTEST *
                          (s->floral.height + 0.5f * min_f(s->floral.length, s->floral.width)));
}

static bool grow_stem(grower *g, uint32_t number, uint32_t count)
{
    const species *s = g->species;
    const vec3 point = dome_point(g, number, count), foot = foot_for(&s->floral, point);
    const vec3 end = v3_lerp(foot, point, STEM_REACH);
    const float radius = stem_radius(s);
    plant_node nodes[STEM_NODES];
    family_lay_arc(nodes, STEM_NODES, v3_step(foot, VEC3_UP, -radius),
                   v3(lerp(foot.x, end.x, 0.6f), 0.35f * end.y, lerp(foot.z, end.z, 0.6f)), end,
                   radius, 0.6f * s->trunk.taper);
    const plant_stem stem = {.parent = NO_STEM,
                             .attachment = -radius,
                             .place.number = number,
                             .role = MIDORI_STEM_TRUNK,
                             .key = key_for(g->seed, FOR_CHILD + number)};
    return family_add_shoot(g, stem, nodes, STEM_NODES, 0.6f) != NO_STEM;
}

/* Among the stems from `first` to before `end`. */
static uint32_t nearest_tip(const plant *p, uint32_t first, uint32_t end, vec3 point)
{
    uint32_t best = first;
    for (uint32_t i = first + 1; i < end; i++) {
        if (v3_distance(plant_tip(p, i)->position, point) <
            v3_distance(plant_tip(p, best)->position, point))
            best = i;
    }
    return best;
}

static bool grow_twig(grower *g, uint32_t number, uint32_t stems)
{
    const species *s = g->species;
    plant *p = g->plant;
    const random_key key = key_for(key_for(g->seed, FOR_PLACE), number);
    rng d = {key};
    const vec3 chance = rng_cube(&d), point = dome_point(g, number, TWIGS * stems),
               foot = foot_for(&s->floral, point);

    const vec3 end = v3_lerp(foot, point, TWIG_REACH + LUMPINESS * chance.x);
    const vec3 inner = v3_lerp(foot, point, STEM_REACH);
    const uint32_t parent = nearest_tip(p, 0, stems, inner);
    const float attachment = plant_tip(p, parent)->distance * (0.68f + 0.3f * chance.y);
    const stem_point at = plant_point_at(p, parent, attachment);
    plant_node nodes[TWIG_NODES];
    family_lay_arc(nodes, TWIG_NODES, at.position, v3_lerp(inner, at.position, 0.3f), end,
                   TWIG_RADIUS * at.radius, s->trunk.taper);
    const plant_stem twig = {.parent = parent,
                             .attachment = attachment,
                             .place.number = p->stems[parent].child_count,
                             .level = 1,
                             .key = key};
    return family_add_shoot(g, twig, nodes, TWIG_NODES, 0.3f) != NO_STEM;
}

/* It stands clear of the leaves, and bears only flowers. */
static bool grow_stalk(grower *g, uint32_t number, uint32_t stems)
{
    const plant *p = g->plant;
    const random_key key = key_for(key_for(g->seed, FOR_FLOWERS), number);
    const vec3 point = dome_point(g, number, (uint32_t)((float)(STALKS * stems) / FLOWERING_DOME)),
               foot = foot_for(&g->species->floral, point);
    const vec3 end = v3_lerp(foot, point, lerp(SHORTEST_STALK, LONGEST_STALK, key_unit(key)));
    const uint32_t twig =
        nearest_tip(p, stems, (1 + TWIGS) * stems, v3_lerp(foot, point, TWIG_REACH));
    const plant_node tip = *plant_tip(p, twig);
    plant_node nodes[2];
    family_lay_arc(nodes, 2, tip.position, tip.position, end, tip.radius, 0.2f);
    const plant_stem stalk = {.parent = twig,
                              .attachment = tip.distance,
                              .place = {SERIES_PEDICEL, p->stems[twig].child_count, 0},
                              .level = FLOWERING_LEVEL,
                              .key = key};
    return family_add_shoot(g, stalk, nodes, 2, 0.85f) != NO_STEM;
}

/* It arches over the rim, and then hangs. */
static bool grow_streamer(grower *g, uint32_t number)
{
    const species *s = g->species;
    const floral_recipe *f = &s->floral;
    const random_key key = key_for(key_for(g->seed, FOR_RUNNERS), number);
    rng d = {key};
    const vec3 chance = rng_cube(&d);
    const vec3 rim = v3_scale(rim_at(f, TAU * ((float)number + 0.4f * chance.x) / STREAMERS),
                              0.85f + 0.1f * chance.y);
    const float drop = f->cascade_drop * lerp(SHORTEST_STREAMER, 1.0f, square(chance.z));
    const float radius = TWIG_RADIUS * stem_radius(s);
    plant_node nodes[ARCH_NODES + HANGING_NODES];
    family_lay_arc(nodes, ARCH_NODES, foot_for(f, rim),
                   v3(0.9f * rim.x, 0.7f * f->height, 0.9f * rim.z), rim, radius, 0.3f);
    for (uint32_t i = ARCH_NODES; i < COUNT_OF(nodes); i++) {
        vec3 step = v3_scale(rng_cube(&d), 0.12f);
        step.y = -1.0f;
        nodes[i] = (plant_node){v3_step(nodes[i - 1].position, step, drop / HANGING_NODES),
                                max_f(0.85f * nodes[i - 1].radius, THINNEST_RADIUS), 0.0f};
    }
    const plant_stem stem = {.parent = NO_STEM,
                             .place = {SERIES_SUCKER, number, 0},
                             .role = MIDORI_STEM_TRUNK,
                             .key = key};
    if (family_add_shoot(g, stem, nodes, COUNT_OF(nodes), 0.2f) == NO_STEM) return false;
    g->spans[g->span_count - 1].level = FLOWERING_LEVEL;
    return true;
}

static bool grow_mound(grower *g)
{
    const uint32_t stems = stem_count(&g->species->floral);
    bool ok = true;
    for (uint32_t i = 0; ok && i < stems; i++) ok = grow_stem(g, i, stems);
    for (uint32_t i = 0; ok && i < TWIGS * stems; i++) ok = grow_twig(g, i, stems);
    for (uint32_t i = 0; ok && i < STALKS * stems; i++) ok = grow_stalk(g, i, stems);
    for (uint32_t i = 0; ok && g->species->floral.habit == HABIT_CASCADE && i < STREAMERS; i++)
        ok = grow_streamer(g, i);
    return ok;
}

/* Sets leaves on the stems of one series alone. */
static bool dress_series(const grower *g, const species *s, stem_series series)
{
    grower part = *g;
    part.species = s;
    part.spans = ARENA_NEW(g->plant->memory, stem_span, g->span_count);
    part.span_count = 0;
    if (!part.spans) return fail_out_of_memory(g->plant->error);
    for (const stem_span *b = g->spans; b < g->spans + g->span_count; b++) {
        const stem_series own = g->plant->stems[b->stem].place.series;
        if (own == series) part.spans[part.span_count++] = *b;
    }
    return !part.span_count || grow_leaves(&part);
}

/* Streamers have their own share of the leaves, and those hang. */
static bool dress(grower *g)
{
    species standing = *g->species, hanging = standing;
    const float share = standing.floral.habit == HABIT_CASCADE ? STREAMING : 0.0f;
    uint32_t *up = standing.leaves.count ? &standing.leaves.count : &standing.leaves.bare_twigs;
    uint32_t *down = standing.leaves.count ? &hanging.leaves.count : &hanging.leaves.bare_twigs;
    *down = (uint32_t)((double)*up * share);
    *up -= *down;
    hanging.leaves.distribution = LEAVES_ALONG_BRANCH;
    hanging.leaves.up_influence = min_f(hanging.leaves.up_influence, STREAMER_PULL);
    hanging.canopy.crown_fill = 0;
    return dress_series(g, &standing, SERIES_BRANCH) &&
           (!*down || dress_series(g, &hanging, SERIES_SUCKER));
}

static stem_bounds bound(const species *s)
{
    const uint64_t stems = (uint64_t)stem_count(&s->floral) * (1 + TWIGS + STALKS) + STREAMERS;
    return (stem_bounds){stems, stems, (uint64_t)s->leaves.count + s->canopy.crown_fill};
}

static void age(species *s, const life_stage *stage)
{
    floral_recipe *f = &s->floral;
    f->height *= stage->tallest;
    f->cascade_drop *= stage->tallest;
    /* A trough is as long as it was planted. */
    if (f->habit != HABIT_TROUGH) f->length *= stage->tallest;
    f->width *= stage->tallest;
    s->trunk.radius *= stage->girth;
    age_foliage(s, stage, stage->tallest * (f->habit == HABIT_TROUGH ? 1.0f : stage->tallest));
}

static void finish(species *s, const value *source, problems *p)
{
    (void)p;
    family_set_size(s, s->floral.height, s->trunk.radius);
    if (!value_at(source, "trunk.radius")) s->trunk.radius = 0.01f;
    if (!value_at(source, "leaves.count")) s->leaves.count = 700;
    if (!value_at(source, "leaves.geometry")) s->leaves.geometry = GEOMETRY_BILLBOARD;
    /* It is one dome. A stalk's flower that was lit as a clump of its own could face the ground. */
    if (!value_at(source, "canopy.clump_weight")) s->canopy.clump_weight = 0.0f;
    s->inflorescence[0].min_level = s->inflorescence[1].min_level = FLOWERING_LEVEL;
    if (!value_at(source, "inflorescence.placement"))
        s->inflorescence->placement = PLACE_ALONG_BRANCH;
    bring_blossom(s, source, clamp_f(0.38f * s->floral.blossom_density, 0.15f, 0.34f));
}

static void warn(const species *s, const value *source, problems *p)
{
    const idle_rule rules[] = {
        {BUT_THE_WOODS_LOOK "!trunk.radius !trunk.taper trunk branches crown", true,
         "[floral] gives the form"},
        {"floral.cascade_drop", s->floral.habit != HABIT_CASCADE,
         "floral.habit is not \"cascade\""},
        {"floral.blossom_density", value_at(source, "inflorescence.count") != NULL,
         "inflorescence.count overrules it"},
    };
    WARN_OF_IDLE(source, "", rules, p);
}

const tree_grower floral_shrub_grower = {.finish = finish,
                                         .bound = bound,
                                         .grow = grow_mound,
                                         .age = age,
                                         .dress = dress,
                                         .warn_of_idle = warn};
