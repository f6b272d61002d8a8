/* A grammar as a kind of recipe. */
#include "growers/lsystem/lsystem.h"
#include "growers/lsystem/organs_design.h"

static plant_design design(const midori_recipe *recipe)
{
    const lsystem *l = recipe->own;
    lsystem_settings settled = lsystem_settle(l, 0);
    return design_for_lsystem(&l->grammar, &settled, &(plant){0});
}

static const char *const organ_kinds[] = {
    [LSYSTEM_LEAF] = "leaf", [LSYSTEM_FLOWER] = "flower", [LSYSTEM_POLYGON] = TRACED_KIND, NULL};

/* The cards and the bark of the plant that was saved may have been made for another seed's. */
static plant_design design_saved(const midori_recipe *recipe, const saved_skeleton *saved,
                                 uint64_t seed)
{
    const lsystem *l = recipe->own;
    lsystem_settings settled = lsystem_settle(l, seed);
    plant_design d = design_for_lsystem(&l->grammar, &settled, &saved->plant);
    if (v3_length(saved->history.bark_color) > 0.0f) d.wood.bark.color = saved->history.bark_color;
    for (uint32_t i = 0; organ_kinds[i]; i++) {
        const organ_order *order = &saved->history.orders[i];
        if (!order->count || !d.prototypes[i].name) continue;
        d.prototypes[i].geometry.length = order->size;
        d.prototypes[i].thinning.count = order->count;
    }
    return d;
}

/* It keeps the saved organs of each kind that the grammar has. */
static bool dress(growth *g)
{
    const plant_design d = design_saved(g->recipe, g->saved, g->seed);
    organ_use uses[MAX_PROTOTYPES];
    for (uint32_t i = 0; i < MAX_PROTOTYPES; i++)
        uses[i] = (organ_use){d.prototypes[i].name ? 1.0f : 0.0f, 1.0f};
    return saved_add_organs(g->plant, g->saved, uses);
}

const recipe_kind kind_lsystem = {
    .name = "lsystem",
    .form = "a grammar is plain text; `midori presets fern` prints one",
    .table = &lsystem_table,
    .size = sizeof(lsystem),
    .claims = dialect_is_grammar,
    .read = lsystem_read,
    .design = design,
    .shares_looks = lsystem_looks_are_fixed,
    .grow = lsystem_grow,
    .organ_kinds = organ_kinds,
    .design_saved = design_saved,
    .dress = dress,
};
