/* Helpers that the growers of a species share. */
#include "growers/species/grower.h"

#include "base/error.h"

uint32_t random_count(const species_branches *level, random_key key)
{
    uint64_t choices = 2 * (uint64_t)level->count_variance + 1;
    int64_t count = (int64_t)level->count - level->count_variance +
                    (int64_t)(key_for(key, FOR_COUNT) % choices);
    return count < 0 ? 0 : count > MAX_STEMS ? MAX_STEMS : (uint32_t)count;
}

bool grower_reserve_spans(grower *g, uint32_t count)
{
    if (g->spans && g->span_count + count <= g->span_room) return true;
    g->spans = arena_grow(g->plant->memory, g->spans, sizeof *g->spans, &g->span_room,
                          max_u(g->span_count + count, g->plant->stem_room));
    return g->spans || fail_out_of_memory(g->plant->error);
}

stem_span *grower_add_spans(grower *g, uint32_t count)
{
    if (!grower_reserve_spans(g, count)) return NULL;
    g->span_count += count;
    return g->spans + g->span_count - count;
}

bool grower_add_span(grower *g, stem_span b)
{
    stem_span *added = grower_add_spans(g, 1);
    if (added) *added = b;
    return added;
}

stem_bounds bound_branches(const species *s)
{
    stem_bounds most = {.stems = 1, .tips = 1};
    for (uint32_t i = 0; i < species_depth(s); i++) {
        const species_branches *level = &s->branches[i];
        most.tips = saturating_multiply(most.tips, (uint64_t)level->count + level->count_variance);
        if (i < s->filling.stated_depth) most.stems = saturating_add(most.stems, most.tips);
    }
    return most;
}
