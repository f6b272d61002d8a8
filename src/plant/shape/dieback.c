/* A failing tree cannot lift water as far as it did, so it dies from the top and the outside, one
 * limb sooner than another. Each node gets an exposure, and each stem dies from where that first
 * passes a level. The level is found by halving, so that any shape of crown loses the same share.
 */
#include "base/error.h"
#include "plant/shape/death.h"

/* Exposure is in heights of the plant. */
#define OUTWARD_WORTH 0.12f
#define LOPSIDEDNESS 0.12f
#define LIMB_LUCK 0.07f
#define LIMB_REACH 0.12f /* of the height: a lesser stem shares its parent's luck */

#define ANTLER_PULL 5.0f /* radians upward, over a length of the plant's height */
#define ANTLER_STRETCH 0.3f
#define HIGHEST_ANTLER 1.25f

#define LIVES 3e38f
enum { SEARCH_STEPS = 9 };

typedef struct search {
    const plant *plant;
    float height;
    float *exposures; /* for each node */
    float *deaths;    /* for each stem: the distance from which it is dead, or LIVES */
} search;

static void find_exposures(const search *s, const dying *d, const stem_load *loads)
{
    const plant *p = s->plant;
    float *lucks = s->deaths;
    vec3 worst = compass(d->site->wind > 0.0f ? d->site->wind_direction + 180.0f
                                              : 360.0f * key_unit(key_for(d->key, DEATH_DIEBACK)));
    for (uint32_t i = 0; i < p->stem_count; i++) {
        const plant_stem *stem = &p->stems[i];
        rng draws = stem_rng(d, i, DEATH_DIEBACK);
        bool is_limb =
            !loads[i].is_axis && !stem->continues && loads[i].reach > LIMB_REACH * d->height;
        lucks[i] = stem->parent == NO_STEM ? 0.0f : lucks[stem->parent];
        if (is_limb) lucks[i] = 0.5f * lucks[i] + rng_signed(&draws, LIMB_LUCK);
        for (uint32_t n = stem->first_node; n < stem->first_node + stem->node_count; n++) {
            vec3 at = v3_scale(p->nodes[n].position, 1.0f / d->height);
            s->exposures[n] = at.y + OUTWARD_WORTH * sqrtf(at.x * at.x + at.z * at.z) +
                              LOPSIDEDNESS * v3_dot(at, worst) + lucks[i];
        }
    }
}

/* Where the segment that starts at node `n` passes the level. */
static float crossing(const search *s, uint32_t n, float level)
{
    const plant_node *from = s->plant->nodes + n;
    float t = (level - s->exposures[n]) / max_f(s->exposures[n + 1] - s->exposures[n], 1e-9f);
    return lerp(from->distance, from[1].distance, saturate(t));
}

/* Returns the share of the organs that die at this level, or of the tips if there are no organs. */
static float try_level(const search *s, float level)
{
    const plant *p = s->plant;
    uint32_t tips = 0, organs = 0;
    for (uint32_t i = 0; i < p->stem_count; i++) {
        const plant_stem *stem = &p->stems[i];
        uint32_t n = stem->first_node, last = n + stem->node_count - 1;
        if (stem->parent != NO_STEM && stem->attachment >= s->deaths[stem->parent]) {
            s->deaths[i] = stem->attachment;
        } else {
            while (n < last && s->exposures[n + 1] <= level) n++;
            s->deaths[i] = n == last ? LIVES : crossing(s, n, level);
        }
        tips += s->deaths[i] != LIVES;
    }
    for (const plant_organ *o = p->organs; o < p->organs + p->organ_count; o++)
        organs += o->distance >= s->deaths[o->stem];
    return p->organ_count ? (float)organs / (float)p->organ_count
                          : (float)tips / (float)p->stem_count;
}

/* An ancient's living crown has drawn down since its antlers grew, so they stand well over it. */
static void raise_antler(void *user, segment *piece)
{
    const search *s = user;
    if (piece->was[1].distance <= s->deaths[piece->stem]) return;
    float dead =
        saturate((piece->was[1].distance - s->deaths[piece->stem]) / max_f(piece->length, 1e-9f));
    /* A long limb that ran level would otherwise be stood on end, far over the rest. */
    const float over = smoothstep(1.0f, HIGHEST_ANTLER, piece->from.y / s->height);
    segment_pull(piece, VEC3_UP, min_f(ANTLER_PULL * dead * piece->length / s->height, 0.5f));
    piece->length *= lerp(1.0f + ANTLER_STRETCH * dead, 0.1f, over);
}

bool die_back(const dying *d, float share, bool is_ancient)
{
    plant *p = d->plant;
    search s = {p, d->height, .exposures = ARENA_NEW(p->memory, float, p->node_count)};
    s.deaths = ARENA_NEW(p->memory, float, p->stem_count);
    const stem_load *loads = plant_loads(p);
    if (p->memory->failed) return fail_out_of_memory(p->error);
    find_exposures(&s, d, loads);
    float low = 0.0f, high = 0.0f;
    for (uint32_t n = 0; n < p->node_count; n++) high = max_f(high, s.exposures[n]);
    for (int step = 0; step < SEARCH_STEPS; step++) {
        float middle = 0.5f * (low + high);
        *(try_level(&s, middle) > share ? &low : &high) = middle;
    }
    try_level(&s, high);
    for (uint32_t i = 0; i < p->stem_count; i++) {
        if (s.deaths[i] != LIVES) plant_mark_dead(p, i, s.deaths[i]);
    }
    return !is_ancient || plant_bend(p, NO_STEM, raise_antler, &s);
}
