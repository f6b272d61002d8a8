/* How a species' size follows from its age.
 *
 * Height follows the Chapman-Richards curve, (1 - exp(-rate * age))^shape, scaled to pass through
 * the recipe's own height at the recipe's own age. It levels off, while the trunk goes on adding
 * rings, so a tree grows stouter all its life. */
#include "growers/species/age.h"

#include "fields/idle.h"
#include "growers/species/grower.h"
#include "growers/weber_penn/weber_penn.h"

#define SPROUT_HEIGHT 0.14f      /* metres, at age 0 */
#define SPROUT_SHARE 0.3f        /* of the recipe's height, for a plant that is smaller than that */
#define SAPLING_HEIGHT 3.0f      /* metres */
#define SAPLING_STOUTNESS 0.006f /* a trunk's radius over its height */
#define RINGS_NARROW 0.27f       /* how fast a ring narrows with the years */
#define JUVENILE_FADE 1.15f      /* the power by which a young tree's habit is lost */
#define RETRENCHMENT 0.42f       /* height that an ancient has lost, at old_dieback = 1 */

/* For a recipe that leaves [growth] out. */
#define RING_WIDTH 0.005f /* metres a year */
#define YEARS_FOR_A_METRE 3.0f
#define FEWEST_YEARS 4.0f
#define USUAL_LIFESPAN 3.5f  /* times the recipe's age */
#define USUAL_RATE 2.4f      /* over the recipe's age */
#define USUAL_FLOWERING 0.3f /* of the recipe's age */
#define SAPLING_WIDTH 0.18f  /* a broadleaf's crown radius over its height */
#define YOUNG_CONE_WIDTH 0.34f

static float recipe_height(const species *s)
{
    const weber_penn_model *m = &s->weber_penn;
    float height = m->present ? m->scale * m->level[0].length : s->trunk.height;
    for (uint32_t i = 0; s->grower->forks && i < species_depth(s); i++)
        height += s->branches[i].length;
    return max_f(height, SMALLEST_LENGTH);
}

float recipe_radius(const species *s)
{
    const weber_penn_model *m = &s->weber_penn;
    float radius = m->present ? recipe_height(s) * m->ratio * m->level[0].scale : s->trunk.radius;
    return max_f(radius, THINNEST_RADIUS);
}

static bool is_spire(const species *s)
{
    return s->weber_penn.present ? s->weber_penn.shape == SHAPE_CONICAL
                                 : s->crown.shape == CROWN_CONICAL;
}

static bool is_palm(const species *s)
{
    return s->weber_penn.present ? weber_penn_is_palm(&s->weber_penn)
                                 : s->grower->crowns_trunk || filling_kind_of(s) == FILLING_FRONDS;
}

/* A young broadleaf is narrow, however wide it becomes, and a young conifer is a broad cone. */
static float usual_young_width(const species *s)
{
    const weber_penn_model *m = &s->weber_penn;
    float width = m->present ? m->level[1].length : crown_radius(s) / recipe_height(s);
    width = max_f(width, 0.01f);
    bool is_conifer = !m->present && species_leaf_shape(s) == LEAF_NEEDLE;
    if (is_conifer) return clamp_f(YOUNG_CONE_WIDTH / width, 0.3f, 1.6f);
    return clamp_f(SAPLING_WIDTH / width, 0.2f, 1.0f);
}

void growth_finish(species *s, const value *source, problems *p)
{
    species_growth *g = &s->growth;
    float years = max_f(recipe_radius(s) / RING_WIDTH, YEARS_FOR_A_METRE * recipe_height(s));
    years = clamp_f(years, FEWEST_YEARS, MIDORI_MAX_AGE / USUAL_LIFESPAN);
    if (g->lifespan.present) years = min_f(years, 0.5f * g->lifespan.value);
    free_number_default(&g->recipe_age, years);
    years = g->recipe_age.value;

    const value *lifespan = value_at(source, "growth.lifespan");
    if (lifespan && !p->fault_count && g->lifespan.value <= years) {
        WARN(p, lifespan, "growth.lifespan", "is not above growth.recipe_age, so it is ignored");
        g->lifespan.present = false;
    }
    free_number_default(&g->lifespan, min_f(USUAL_LIFESPAN * years, MIDORI_MAX_AGE));
    free_number_default(&g->rate, min_f(USUAL_RATE / years, MAX_GROWTH_RATE));
    free_number_default(&g->flowering_age, USUAL_FLOWERING * years);
    free_number_default(&g->young_width, usual_young_width(s));
    free_number_default(&g->old_flatness, is_spire(s) ? 0.15f : 0.5f);
    free_number_default(&g->old_dieback, is_palm(s) ? 0.0f : is_spire(s) ? 0.2f : 0.5f);
}

/* 1 - exp(-x), which floats would round to 0 for a small x. */
static float saturation(float x)
{
    return x < 0.01f ? x * (1.0f - 0.5f * x) : 1.0f - exp_f(-min_f(x, 50.0f));
}

life_stage life_stage_at(const species *s, float years)
{
    const float tallest = 4.0f, stoutest = 4.0f; /* factors, whatever the curve */
    const species_growth *g = &s->growth;
    float own = g->recipe_age.value, share = years / own, height = recipe_height(s);
    life_stage stage = {.young = pow_f(saturate(1.0f - share), JUVENILE_FADE)};
    stage.old = saturate((years - own) / max_f(g->lifespan.value - own, 1e-6f));
    stage.old *= 2.0f - stage.old;

    float grown = saturation(g->rate.value * years) / saturation(g->rate.value * own);
    grown = min_f(pow_f(min_f(grown, 100.0f), g->shape), tallest);
    float sprout = min_f(SPROUT_HEIGHT / height, SPROUT_SHARE);
    grown = 1.0f + (grown - 1.0f) * (1.0f - sprout);
    stage.tallest = grown;
    stage.height = grown * (1.0f - RETRENCHMENT * g->old_dieback.value * square(stage.old));
    stage.metres = stage.height * height;
    stage.width =
        grown * lerp(1.0f, g->young_width.value, stage.young) * lerp(1.0f, g->old_width, stage.old);
    stage.area = stage.width * lerp(stage.height, stage.width, 0.4f);
    stage.seedling = stage.young * smoothstep(SAPLING_HEIGHT, 0.0f, stage.metres);

    float rings =
        min_f(share, 1e3f) * pow_f(2.0f / (1.0f + square(min_f(share, 1e3f))), RINGS_NARROW);
    float sapling = min_f(SAPLING_STOUTNESS * height / recipe_radius(s), 1.0f);
    stage.girth = min_f(grown, sqrtf(sqrtf(grown))) *
                  min_f(1.0f + (rings - 1.0f) * (1.0f - sapling), stoutest);
    return stage;
}
