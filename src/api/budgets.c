/* What one plant may cost: by default, and as its recipe says. */
#include "base/error.h"
#include "growers/kind.h"

midori_budgets midori_default_budgets(void)
{
    return (midori_budgets){.max_stems = 50000,
                            .max_leaves = 250000,
                            .max_vertices = 500000,
                            .max_triangles = 1000000,
                            .max_symbols = 20000000};
}

midori_asset_options midori_default_asset_options(void)
{
    return (midori_asset_options){.budgets = midori_default_budgets(), .threads = 1};
}

static void take_if_set(uint64_t *number, const midori_recipe *recipe, const char *path)
{
    midori_value own = midori_recipe_get(recipe, path);
    if (own.type == MIDORI_VALUE_INTEGER) *number = own.integer;
}

midori_asset_options midori_recipe_asset_options(const midori_recipe *recipe)
{
    midori_asset_options o = midori_default_asset_options();
    if (recipe && recipe->kind->mesh_budget)
        o.budgets.max_vertices = o.budgets.max_triangles = recipe->kind->mesh_budget;
    take_if_set(&o.seed, recipe, "seed");
    take_if_set(&o.budgets.max_stems, recipe, "budgets.max_stems");
    take_if_set(&o.budgets.max_leaves, recipe, "budgets.max_leaves");
    take_if_set(&o.budgets.max_vertices, recipe, "budgets.max_vertices");
    take_if_set(&o.budgets.max_triangles, recipe, "budgets.max_triangles");
    take_if_set(&o.budgets.max_symbols, recipe, "budgets.max_symbols");
    return o;
}

midori_estimate midori_recipe_estimate(const midori_recipe *recipe)
{
    return recipe && recipe->kind->estimate && !recipe_has_skeleton(recipe)
               ? recipe->kind->estimate(recipe)
               : (midori_estimate){0, 0};
}

bool midori_recipe_check_budgets(const midori_recipe *recipe, const midori_budgets *budgets,
                                 midori_error *error)
{
    midori_budgets limits = budgets ? *budgets : midori_recipe_asset_options(recipe).budgets;
    midori_estimate most = midori_recipe_estimate(recipe);
    return within_budget(most.max_stems, limits.max_stems, "stems", error) &&
           within_budget(most.max_leaves, limits.max_leaves, "leaves", error) &&
           within_ceiling(most.max_stems, MAX_STEMS, "stems", error) &&
           within_ceiling(most.max_leaves, MAX_ORGANS, "leaves", error);
}
