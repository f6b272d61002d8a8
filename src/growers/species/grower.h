/* What the parts of the species grower share. */
#pragma once

#include "growers/species/traits.h"
#include "growers/species/tree.h"
#include "plant/plant.h"

/* Sizes are kept above this, so that no triangle collapses. */
#define SMALLEST_LENGTH 0.001f

#define OUTWARD_FACING 0.75f /* against 1 of chance: strictly outward cards spike the outline */
#define SKYWARD_FACING 0.3f  /* a level card is a streak to someone standing on the ground */

enum { MAX_SEGMENTS = 64, MAX_TRUNK_SEGMENTS = 256, MAX_SHOOT_NODES = MAX_TRUNK_SEGMENTS + 16 };

/* What a stem's key is drawn for. A child's key is made from FOR_CHILD + its number. */
enum {
    FOR_LENGTH,
    FOR_BEND,
    FOR_COUNT,
    FOR_PLACE,
    FOR_TIERS,
    FOR_CROWN,
    FOR_LEAVES,
    FOR_FILL,
    FOR_FLOWERS,
    FOR_SECOND_FLOWERS,
    FOR_BLADES,
    FOR_SKIRT,
    FOR_SPIKES,
    FOR_RUNNERS, /* or suckers */
    FOR_CHILD
};

/* A stretch of a stem that can bear leaves and flowers. */
typedef struct stem_span {
    uint32_t stem;
    float from, to; /* distances */
    float vigor;    /* its limb's size over that of the largest */
    uint8_t level;
    bool is_tip; /* nothing grows on from it */
    float favor; /* more leaves than its length earns, as a share of those */
} stem_span;

typedef struct grower {
    const species *species;
    const tree_life *life;
    plant *plant;
    random_key seed;
    stem_span *spans;
    uint32_t span_count, span_room;
    float stated_weight; /* of the recipe's own spans, against those on added twigs */
} grower;

bool grower_add_span(grower *g, stem_span b);

/* Makes room for this many more. */
bool grower_reserve_spans(grower *g, uint32_t count);

/* Returns them, to be filled in; or NULL if memory runs out. */
stem_span *grower_add_spans(grower *g, uint32_t count);

/* About `x` while that is small, and never as far from 0 as `most`. */
static inline float soft_limit(float x, float most)
{
    float share = min_f(fabsf(x) / most, 1e4f);
    return (x < 0.0f ? -most : most) * share / sqrtf(sqrtf(1.0f + square(square(share))));
}

/* The level's count, give or take its variance. */
uint32_t random_count(const species_branches *level, random_key key);

/* ---- shoot.c: the path of one stem ---- */

typedef struct shoot {
    vec3 start, direction;
    float length, radius, taper;
    taper_profile profile;
    float curve, curve_variance, curve_back, tip_upturn; /* degrees */
    float gravity;
    float floor; /* the height below which it levels out */
    uint32_t segments;
    float crooked; /* 0..1 */
    bool is_trunk;
    uint32_t number; /* of a trunk, among the trunks */
    random_key key;
} shoot;

/* Writes up to segments + 1 nodes, and returns how many. */
uint32_t shoot_lay(const shoot *s, plant_node *nodes);

/* Adds a node `distance` along the path, unless one is near. Returns the new count. */
uint32_t shoot_add_node(plant_node *nodes, uint32_t count, float distance);

/* ---- trunk.c ---- */

#define FLARE_HEIGHT 4.2f /* in the trunk's radii, unless the recipe gives it */

enum { FLARE_NODES = 6, STOOL_NODES = 3, TRUNK_FOOT_NODES = FLARE_NODES + STOOL_NODES + 1 };

/* The shoot of trunk `index` among trunk.stems. */
shoot trunk_shoot(const grower *g, uint32_t index);

/* Flares the foot, sinks it into the ground and adds the stem. `nodes` has room for
 * TRUNK_FOOT_NODES more. Distances are 0 at the ground. */
uint32_t trunk_add(grower *g, const shoot *trunk, plant_node *nodes, uint32_t count);

/* ---- The skeletons ---- */

extern const tree_grower steered_grower;

bool grow_recursive(grower *g);

/* By the counts of [branches]. */
stem_bounds bound_branches(const species *s);

/* Adds the twigs that species.filling asks for. */
bool grow_missing_twigs(grower *g);

/* Adds trunk.suckers to a finished skeleton. */
bool grow_suckers(grower *g);

/* Likewise trunk.stilt_roots. */
bool grow_stilts(grower *g);

/* Grows the branches of `level` and deeper on a stretch of a finished stem. */
bool grow_branches_on(grower *g, stem_span parent, uint32_t level);

/* How far the longest limbs reach, as the recipe gives it. */
static inline float crown_radius(const species *s)
{
    return max_f(s->branches[0].length * s->crown.width_ratio * s->crown.density, SMALLEST_LENGTH);
}

/* The crown's width, up to 1, at a share `c` of its height. */
float crown_profile(crown_shape shape, float c);

/* ---- The organs ---- */

bool grow_leaves(grower *g);
bool grow_flowers(grower *g);
bool grow_rosettes(grower *g);

/* By its grower's own way, if that has one. */
static inline bool grow_foliage(grower *g)
{
    return (g->species->grower->dress ? g->species->grower->dress : grow_leaves)(g);
}

/* Gives [inflorescence], where the recipe does not, the values that make this share of the plant's
 * cards a bedding plant's flowers. */
void bring_blossom(species *s, const value *source, float share);

/* Adds a stalk and a blade in place of the limb that would follow these nodes. */
bool grow_frond(grower *g, plant_stem frond, const plant_node *nodes, uint32_t count);
