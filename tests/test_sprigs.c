/* Sprigs close up: their cells of the atlas, and the models that hero levels make of them. */
#include "api/kit.h"
#include "support/pieces.h"
#include "support/specimen.h"

#include <string.h>

static void check_cells(const char *name, const specimen *s, arena *memory)
{
    (void)memory;
    const kit *k = &s->kit->kit;
    float used = 0.0f;
    for (const kit_card *a = k->cards; a < k->cards + k->card_count; a++) {
        uv_rect r = a->cell;
        used += r.width * r.height;
        EXPECT(r.u > 0.0f && r.v > 0.0f && r.u + r.width < 1.0f && r.v + r.height < 1.0f,
               "%s: a cell leaves the atlas", name);
        for (const kit_card *b = k->cards; b < a; b++) {
            uv_rect o = b->cell;
            EXPECT(r.u > o.u + o.width || o.u > r.u + r.width || r.v > o.v + o.height ||
                       o.v > r.v + r.height,
                   "%s: two cells touch", name);
        }
    }
    float near = k->cards->cell.width * k->cards->cell.height;
    EXPECT(used > 0.78f && near > 0.15f, "%s: cells fill %.2f of the atlas, and a near card %.2f",
           name, used, near);
}

static void cells_fill_the_atlas_and_near_cards_get_most(void **state)
{
    (void)state;
    for_each_species(check_cells);
}

/* The part's picture that this vertex shows, or NULL if it is on a card. */
static const kit_card *part_shown(const specimen *s, const midori_level *l, uint32_t vertex)
{
    const kit *k = &s->kit->kit;
    const float slack = 1e-4f;
    vec2 uv = uv_at(l, 0, vertex);
    for (const kit_card *c = k->cards; c < k->cards + k->card_count; c++) {
        if (c->is_part &&
            fabsf(uv.x - c->cell.u - 0.5f * c->cell.width) < 0.5f * c->cell.width + slack &&
            fabsf(uv.y - c->cell.v - 0.5f * c->cell.height) < 0.5f * c->cell.height + slack)
            return c;
    }
    return NULL;
}

typedef struct census {
    uint32_t parts, undersides, solids;
    uint32_t quarters[4];           /* parts in each quarter of the crown */
    float part_height, card_height; /* means */
} census;

static census count_parts(order o, uint32_t level)
{
    specimen s = grow(o);
    arena memory = {0};
    const midori_level *l = midori_asset_level(s.asset, level);
    piece_list all = pieces_of(l, submesh_of(s.asset, level, MIDORI_ROLE_LEAVES), &memory);
    census c = {0};
    for (const mesh_piece *p = all.pieces; p < all.pieces + all.count; p++) {
        const kit_card *front = part_shown(&s, l, p->first_vertex);
        vec3 at = position_at(l, p->first_vertex);
        *(front ? &c.part_height : &c.card_height) += at.y;
        if (!front) continue;
        c.parts++;
        c.quarters[(at.x > 0.0f) + 2 * (at.z > 0.0f)]++;
        c.solids += !p->back;
        const kit_card *back = p->back ? part_shown(&s, l, p->back) : NULL;
        c.undersides += back && back->sprig.pieces->variant == VARIANT_BEHIND;
    }
    c.part_height /= (float)max_u(c.parts, 1);
    c.card_height /= (float)max_u(all.count - c.parts, 1);
    arena_free(&memory);
    discard(&s);
    return c;
}

static void hero_levels_model_the_low_sprigs_on_every_side(void **state)
{
    (void)state;
    const char *const presets[] = {"oak", "maple", "cherry", "pine"};
    for (size_t i = 0; i < COUNT_OF(presets); i++) {
        order o = {.preset = presets[i], .lod_preset = "hero_tree", .seed = 21};
        census c = count_parts(o, 0);
        EXPECT(c.parts > 1000 && c.part_height < c.card_height,
               "%s: %u parts at %.1f m, cards at %.1f", o.preset, c.parts, c.part_height,
               c.card_height);
        for (int n = 0; n < 4; n++)
            EXPECT(c.quarters[n] > c.parts / 16, "%s: one side has %u parts", o.preset,
                   c.quarters[n]);
        EXPECT(c.undersides == (strcmp(o.preset, "pine") ? c.parts : 0), "%s: %u undersides",
               o.preset, c.undersides);
    }
}

static void other_levels_draw_only_cards(void **state)
{
    (void)state;
    assert_int_equal(count_parts((order){.preset = "oak", .lod_preset = "ultra"}, 1).parts, 0);
    assert_int_equal(count_parts((order){.preset = "oak", .lod_preset = "balanced"}, 0).parts, 0);
}

static void coconuts_are_solid_without_a_hero_level(void **state)
{
    (void)state;
    census c = count_parts((order){.preset = "palm", .lod_preset = "balanced"}, 0);
    assert_true(c.solids >= 12);
    assert_int_equal(c.solids, c.parts);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SURVEY(cells_fill_the_atlas_and_near_cards_get_most),
        SURVEY(hero_levels_model_the_low_sprigs_on_every_side),
        cmocka_unit_test(other_levels_draw_only_cards),
        cmocka_unit_test(coconuts_are_solid_without_a_hero_level),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
