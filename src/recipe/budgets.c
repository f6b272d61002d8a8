#include "fields/rows.h"
#include "recipe/tables.h"

// clang-format off
#define OWNER recipe_budgets
#define BUDGET(member, help) \
    FREE(#member, member, FIELD_COUNT, ANY_COUNT, help, .derived = "[the flag's](cli.md#generate)")
#define PLANT_BUDGETS \
    BUDGET(max_stems, "The most stems."), \
    BUDGET(max_leaves, "The most leaves."), \
    BUDGET(max_vertices, "The most vertices, summed over the levels."), \
    BUDGET(max_triangles, "The most triangles, summed over the levels.")

const field budget_rows[] = {PLANT_BUDGETS, END};
const field grammar_budget_rows[] = {PLANT_BUDGETS, BUDGET(max_symbols, "The longest string."), END};
// clang-format on
