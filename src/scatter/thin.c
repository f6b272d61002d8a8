/* Brings the thinned sets, or layers, within the limits on instances. A layer has one limit on rank
 * for the whole tile, so it stays evenly spaced, keeps its drifts, and shows no chunk's edge. */
#include "scatter/scatter.h"

/* Shares of the tile's limit that are set aside before the rest is split by demand. The first is
 * split evenly among all layers, so that a few flowers survive beside much grass. The second goes
 * to obstacles, since one that is thinned away leaves a bare place. */
#define EVEN_SHARE 0.2
#define SOLIDS_SHARE 0.4

static uint64_t count_under(const scatter_chunk *chunks, uint32_t chunk_count, uint64_t rank)
{
    uint64_t count = 0;
    for (const scatter_chunk *c = chunks; c < chunks + chunk_count; c++) {
        for (uint32_t i = 0; i < c->count; i++) count += c->ranks[i] < rank;
    }
    return count;
}

/* The highest rank, up to `rank`, under which there are at most `most` sites. */
static uint64_t rank_for(const scatter_chunk *chunks, uint32_t chunk_count, uint64_t rank,
                         uint64_t most)
{
    if (count_under(chunks, chunk_count, rank) <= most) return rank;
    uint64_t fits = 0;
    while (fits + 1 < rank) {
        uint64_t middle = (fits + rank) / 2, count = count_under(chunks, chunk_count, middle);
        if (count == most) return middle;
        *(count < most ? &fits : &rank) = middle;
    }
    return fits;
}

/* How many a layer may keep whatever the others want. */
static uint64_t guaranteed_count(const scatter *s, const scatter_set *set)
{
    uint32_t solids = 0;
    for (uint32_t i = 0; i < s->thinned_sets; i++) solids += s->groups[i].obstacles != NULL;
    return (uint64_t)(s->tile_limit *
                      (EVEN_SHARE / s->thinned_sets +
                       (set->group->obstacles ? SOLIDS_SHARE / max_u(solids, 1) : 0.0)));
}

void scatter_thin(scatter *s)
{
    uint32_t chunks = scatter_chunk_count(s);
    uint64_t counts[MAX_LAYERS] = {0}, spare = s->tile_limit, over = 0;
    for (uint32_t i = 0; i < s->set_count; i++) {
        scatter_set *set = &s->sets[i];
        set->rank_limit = EVERY_RANK;
        for (const scatter_chunk *c = set->chunks; c < set->chunks + chunks; c++) {
            set->wanted += c->count;
            if (i < s->thinned_sets && c->count > s->chunk_limit)
                set->rank_limit = rank_for(c, 1, set->rank_limit, s->chunk_limit);
        }
        if (i >= s->thinned_sets) continue;
        counts[i] = set->rank_limit == EVERY_RANK
                        ? set->wanted
                        : count_under(set->chunks, chunks, set->rank_limit);
        uint64_t guaranteed = guaranteed_count(s, set);
        spare -= counts[i] < guaranteed ? counts[i] : guaranteed;
        over += counts[i] < guaranteed ? 0 : counts[i] - guaranteed;
    }
    for (uint32_t i = 0; i < s->thinned_sets && over > spare; i++) {
        uint64_t guaranteed = guaranteed_count(s, &s->sets[i]);
        if (counts[i] <= guaranteed) continue;
        uint64_t share = (counts[i] - guaranteed) * spare / over;
        s->sets[i].rank_limit =
            rank_for(s->sets[i].chunks, chunks, s->sets[i].rank_limit, guaranteed + share);
        over -= counts[i] - guaranteed;
        spare -= share;
    }
}
