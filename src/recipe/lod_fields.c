/* The rows of [lod], and the rules that span them. */
#include "fields/idle.h"
#include "fields/rows.h"
#include "recipe/tables.h"

enum { MIN_TRIANGLES = 8, MAX_RING_SIDES = 256, MAX_LOD_INDEX = 999 };

// clang-format off
const char *const lod_preset_words[] = {
    "balanced", "ultra", "high_quality", "mobile", "minimal", "open_world", "hero_tree", "custom",
    NULL};

static const field ring_item = {
    .type = FIELD_COUNT, AT_LEAST(1, MAX_RING_SIDES), .too_low = "entries must be at least 1"};

#define OWNER lod_level
static const field level_rows[] = {
    COUNT(index, 0, BETWEEN(0, MAX_LOD_INDEX), "Number of the level; 0 is the finest.",
          .required = true),
    TEXT(name, "Name of the level.", .derived = "`LOD<index>`"),
    COUNT(target_triangles, 0, ANY_COUNT, "Triangles to aim for.", .required = true),
    COUNT(max_triangles, 0, AT_LEAST(MIN_TRIANGLES, UINT32_MAX), "Triangles never to exceed.",
          .derived = "1.3 x the target"),
    COUNT(branch_levels, 4, ANY_COUNT, "Deepest level of stems that is meshed; 0 is the trunk."),
    WORD(leaf_geometry, GEOMETRY_CROSS_BILLBOARD, leaf_geometry_words, "How leaves are drawn.",
         GIVEN(has_leaf_geometry), .derived = "`leaves.geometry` first, then `cross_billboard`"),
    NUMBER(leaf_reduction, 1, SHARE, "Share of the leaves that is kept."),
    {AT(ring_resolution), .type = FIELD_TUPLE, .item = &ring_item, .item_size = sizeof(uint32_t),
     .most_items = 4, INITIALS(12, 8, 5, 4),
     .help = "Sides of the trunk and of three levels of branches. Under 3 counts as 3."},
    NUMBER(screen_height, 0, FACTOR_OR_ZERO,
           "The level is drawn while the plant fills at least this share of the screen's height."),
    BOOL(crown_impostor, false, "Draw the crown as a few baked pictures."),
    END,
};
static const field level_item = {.members = level_rows};
#undef OWNER

#define OWNER lod_recipe
const field lod_rows[] = {
    WORD(preset, LOD_BALANCED, lod_preset_words, "A [built-in list of levels](levels-of-detail.md#presets). `custom` needs `[[lod.levels]]`."),
    COUNT(count, 0, AT_LEAST(1, UINT32_MAX), "Keeps only this many levels, from the finest.",
          GIVEN(has_count), .derived = "all"),
    LIST(levels, level_count, level_item, "Levels of your own. They replace `preset`, unless a state or `--set` gives that.",
         .most_items = MAX_LOD_LEVELS),
    END,
};
// clang-format on

static bool is_accepted(const value *v)
{
    return v && !v->rejected;
}

static void finish_limit(lod_level *level, const value *source, const char *path, problems *p)
{
    const value *target = value_member(source, "target_triangles");
    if (value_member(source, "max_triangles") || !is_accepted(target)) return;
    uint64_t limit = (uint64_t)level->target_triangles * 13 / 10;
    level->max_triangles = limit < UINT32_MAX ? (uint32_t)limit : UINT32_MAX;
    if (limit >= MIN_TRIANGLES) return;
    FAULT(p, target, path_to_member(path, target->key).text,
          "gives a limit of %u triangles; a level needs at least %d", level->max_triangles,
          MIN_TRIANGLES);
}

static void check_index(const value *levels, const value *source, const char *path, problems *p)
{
    const value *index = value_member(source, "index");
    for (const value *other = levels->first; other != source; other = other->next) {
        const value *earlier = value_member(other, "index");
        if (is_accepted(index) && is_accepted(earlier) && earlier->number == index->number) {
            FAULT(p, index, path_to_member(path, "index").text, "another level has this index");
            return;
        }
    }
}

static void sort_by_index(lod_level *levels, uint32_t count)
{
    for (uint32_t i = 1; i < count; i++) {
        lod_level moved = levels[i];
        uint32_t at = i;
        for (; at && levels[at - 1].index > moved.index; at--) levels[at] = levels[at - 1];
        levels[at] = moved;
    }
}

void lod_finish(lod_recipe *lod, const value *recipe, arena *memory, problems *p)
{
    const value *source = value_member(recipe, "lod"), *levels = value_member(source, "levels");
    bool has_both = lod->level_count && lod->preset != LOD_CUSTOM;
    if (has_both && is_given_later(value_member(source, "preset"), levels)) lod->level_count = 0;
    const idle_rule rules[] = {
        {"preset", has_both && lod->level_count, "[[lod.levels]] replaces it"}};
    WARN_OF_IDLE(recipe, "lod", rules, p);
    if (lod->preset == LOD_CUSTOM && !lod->level_count && !(levels && levels->rejected)) {
        FAULT(p, value_member(source, "preset"), "lod.preset",
              "\"custom\" needs at least one [[lod.levels]]");
    }
    for (uint32_t i = 0; levels && i < lod->level_count; i++) {
        lod_level *level = &lod->levels[i];
        phrase path = path_to_item("lod.levels", i);
        check_index(levels, value_item(levels, i), path.text, p);
        finish_limit(level, value_item(levels, i), path.text, p);
        if (!*level->name) level->name = arena_format(memory, "LOD%u", level->index);
    }
    sort_by_index(lod->levels, lod->level_count);
}
