/* Where a forest's trees start life, and of which species each is. */
#include "scatter/forest.h"
#include "terrain/habitat.h"

#define STRAY 0.3f          /* of the mean spacing: blue noise alone is as even as a plantation */
#define TRUNK_ROOM 0.6f     /* metres that it keeps from a path or a clearing */
#define SLOPE_REACH 1.0f    /* metres */
#define SAPLINGS_IN_GAP 4.0 /* for each tree that would have stood there */
#define SAPLINGS_ELSEWHERE 0.2f /* of that, before the shade thins them */
#define MANTLE_WIDTH 0.8f       /* of the widest crown's radius */
#define STUNTED 0.6f            /* the size of a tree at the limit of its species' range */
#define COHORT_SHARE 0.45f      /* of its vigour, that it has in common with its neighbours */

typedef struct sower {
    const forest *forest;
    writer *trees;
    tree_form form;
    float stray; /* metres */
} sower;

static double sapling_rate(const forest *f)
{
    return SAPLINGS_IN_GAP * f->terrain->recipe->forest.saplings * f->density;
}

double forest_sowing_rate(const forest *f)
{
    return f->density + sapling_rate(f);
}

static bool is_cleared(const patch_mask *mask, double x, double z)
{
    for (const patch_clearing *c = mask->clearings; c < mask->clearings + mask->clearing_count;
         c++) {
        if (square((float)(x - c->x)) + square((float)(z - c->z)) <= square(c->radius + TRUNK_ROOM))
            return true;
    }
    return false;
}

static float stands_at(const forest *f, double x, double z)
{
    return f->terrain->recipe->forest.drifts.coverage < 1.0f
               ? drift_gate_at(f->stand_gate, noise_at(&f->stands, x, z))
               : 1.0f;
}

/* Near 1 just outside a stand, where a mantle of saplings hides the foot of its trees. */
static float mantle_at(const forest *f, double x, double z, float here)
{
    static const vec2 ways[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    float reach = MANTLE_WIDTH * f->widest, most = here;
    for (size_t i = 0; here < 1.0f && i < COUNT_OF(ways); i++)
        most = max_f(most, stands_at(f, x + reach * ways[i].x, z + reach * ways[i].y));
    return most - here;
}

/* What the masks and the ground leave of the forest. It stops short once that is under `rank`. */
static float ground_share(const forest *f, double x, double z, float rank)
{
    const terrain *t = f->terrain;
    const patch_drifts *drifts = &t->recipe->forest.drifts;
    float share = habitat_for_all(t, f->mask, x, z);
    if (rank < share && drifts->habitat.is_limited)
        share *= habitat_share(t, &drifts->habitat, x, z, TRUNK_ROOM);
    if (rank >= share || is_cleared(&t->recipe->scatter_mask, x, z)) return 0.0f;
    float slope =
        v2_distance(terrain_rise_at(t, x, z, SLOPE_REACH), (vec2){0}) / (2.0f * SLOPE_REACH);
    return share * slope_share(slope, slope_of(drifts->max_slope));
}

/* Draws a species by its share and how well the place suits it. Returns how well it suits the one
 * that it suits best, so that where one species gives out, the others fill its room. */
static float choose_species(forest_tree *tree, const forest *f, rng *random)
{
    const patch_forest *recipe = &f->terrain->recipe->forest;
    float suits[MAX_FOREST_SPECIES] = {0}, sums[MAX_FOREST_SPECIES] = {0}, total = 0.0f,
          best = 0.0f;
    for (uint32_t i = 0; i < recipe->species_count; i++) {
        const patch_habitat *h = &recipe->species[i].drifts.habitat;
        suits[i] =
            h->is_limited ? habitat_share(f->terrain, h, tree->x, tree->z, TRUNK_ROOM) : 1.0f;
        float weight = recipe->species[i].share * suits[i];
        if (h->clumping.value > 0.0f)
            weight *= max_f(habitat_clump_gain(h) *
                                habitat_clump_share(h, key_for(f->key, i), tree->x, tree->z),
                            1e-3f);
        sums[i] = total += weight;
        best = max_f(best, suits[i]);
    }
    float drawn = total * rng_unit(random);
    while (tree->species + 1 < recipe->species_count && drawn >= sums[tree->species])
        tree->species++;
    const patch_habitat *h = &recipe->species[tree->species].drifts.habitat;
    tree->size = lerp(STUNTED, 1.0f, suits[tree->species]);
    if (h->has_size) tree->size *= rng_between(random, h->size[0], h->size[1]);
    return suits[tree->species] > 0.0f ? best : 0.0f;
}

static void sow_one(const sower *s, double x, double z, float rank, random_key key)
{
    const forest *f = s->forest;
    rng random = rng_for(key, 0);
    vec3 stray = v3_scale(rng_cube(&random), s->stray);
    forest_tree tree = {whole_position(x + stray.x), whole_position(z + stray.z), key,
                        .form = s->form};
    float gap = drift_gate_at(f->gap_gate, noise_at(&f->gaps, tree.x, tree.z));
    float share = stands_at(f, tree.x, tree.z);
    if (s->form == FORM_SAPLING)
        share = share * lerp(SAPLINGS_ELSEWHERE, 1.0f, gap) + mantle_at(f, tree.x, tree.z, share);
    if (rank >= share) return;
    share *= ground_share(f, tree.x, tree.z, rank / share);
    if (rank >= share || rank >= share * choose_species(&tree, f, &random)) return;
    tree.is_in_gap = rng_unit(&random) < gap;
    float cohort = smoothstep(0.25f, 0.75f, noise_at(&f->vigour, tree.x, tree.z));
    tree.vigour = lerp(rng_unit(&random), cohort, COHORT_SHARE);
    tree.yaw = TAU * rng_unit(&random);
    writer_bytes(s->trees, &tree, sizeof tree);
}

static void sow(void *user, sample_batch *b)
{
    for (uint32_t i = 0; i < b->at.count; i++)
        sow_one(user, b->at.x[i], b->at.z[i], b->rank[i], b->key[i]);
}

void forest_sow(writer *trees, const forest *f, world_rect within)
{
    const double rates[] = {f->density, sapling_rate(f)};
    for (size_t i = 0; i < COUNT_OF(rates) && rates[i] > 1e-9; i++) {
        sower s = {f, trees, i ? FORM_SAPLING : FORM_INNER, STRAY / sqrtf((float)rates[i])};
        world_rect wider = {within.left - s.stray, within.top - s.stray, within.right + s.stray,
                            within.bottom + s.stray};
        pattern_visit(f->pattern, key_for(~f->key, i), rates[i], wider, sow, &s);
    }
}
