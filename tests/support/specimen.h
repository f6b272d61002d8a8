/* Growing a plant in a test: recipe, kit and asset in one call. */
#pragma once

#include "base/arena.h"
#include "base/vec.h"
#include "support/parsing.h"

/* A small tree whose every stem and leaf fits in the first level of `balanced`. */
#define SAPLING                                                                                    \
    "species.name = 'Sapling'\n"                                                                   \
    "trunk = {height = 5, radius = 0.2}\n"                                                         \
    "branches.level1 = {count = 6, length = 2, angle = 55}\n"                                      \
    "branches.level2 = {count = 4, length = 0.9}\n"                                                \
    "leaves = {count = 300, size = 0.4}\n"                                                         \
    "textures.resolution = 64\n"

/* An override under which no twig is added and no leaf becomes a sprig. */
#define TO_THE_LETTER "leaves.enlarge_sparse=false"

/* Overrides under which a small ivy has one level, with every ring and stalk. */
#define IVY_IN_FULL "lod.levels[0].index=0", "lod.levels[0].target_triangles=100000"

/* A file that a recipe may name. */
typedef struct named_file {
    const char *path;
    midori_buffer bytes;
} named_file;

/* All zero is SAPLING, without textures, under the default budgets. */
typedef struct order {
    const char *text, *preset, *grammar, *ivy; /* one or none */
    const char *state;
    const char *const *overrides; /* ends with NULL */
    const named_file *files;      /* ends with an empty one */
    bool textures;
    uint32_t threads; /* 0 is 1 */
    uint64_t seed;
    const char *lod_preset;
    midori_wind wind;
    uint32_t max_joints;
    midori_foliage foliage;
    const midori_budgets *budgets;
    const midori_host *host;
    bool with_host;
} order;

typedef struct specimen {
    midori_recipe *recipe;
    midori_kit *kit;
    midori_asset *asset; /* NULL if any step failed */
    const midori_asset_info *info;
    midori_error error;
} specimen;

midori_kit_options kit_options_for(const order *o);

specimen try_to_grow(order o);

/* Fails the test unless the plant grows and keeps the invariants. */
specimen grow(order o);
void discard(specimen *s);

/* Grows each of tree_preset in turn. The arena lasts for the call. */
void for_each_tree(void (*check)(const char *name, const specimen *s, arena *memory));

uint64_t hash_of(order o);

/* Notes a failure but carries on, so that a survey of many plants lists all that is wrong. Such
 * tests are listed with SURVEY, which fails them at the end. */
#define EXPECT(condition, ...) ((condition) ? (void)0 : complain(__VA_ARGS__))
#define SURVEY(test) cmocka_unit_test_teardown(test, expect_no_complaints)
void complain(const char *format, ...) __attribute__((format(printf, 1, 2)));
int expect_no_complaints(void **state);

uint32_t triangles_of(const midori_asset *asset, uint32_t level, bool bark);
bool has_note(const midori_asset *asset, const char *words);
const midori_image *image_named(const midori_asset *asset, const char *name); /* or NULL */

/* The level's first submesh of this role, or NULL. */
const midori_submesh *submesh_of(const midori_asset *asset, uint32_t level,
                                 midori_material_role role);
box3 bounds_of(const midori_asset *asset, uint32_t level, midori_material_role role);

void assert_same_level(const midori_level *a, const midori_level *b);
