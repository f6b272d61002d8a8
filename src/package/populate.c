/* Scatters a package's prototypes and trees within the profiles' limits, and says what those cost.
 */
#include "base/error.h"
#include "package/package.h"

#include <inttypes.h>

#define ROOT_DEPTH (-0.05f) /* metres: a trunk that is any deeper never shows */
#define SHOWING_ROOT 0.5f   /* the share of the buried trunk that a slope may lay bare */
#define TRUNK_FOOT 0.3f     /* metres: the trunk below this makes the footprint */
#define CROWN_FILL 0.8f     /* a crown's radius, over that of its bounds */
#define LOG_TRUNK 0.75f     /* the share of a fallen tree's length that is stout */
#define CROWDED 0.5f        /* an obstacle with room for less of its density gets a note */

const scatter_rules rules_of_kind[KIND_TREE + 1] = {
    [COVER_GRASS] = {25, .deepest_sinking = 0.5f},
    [COVER_MOSS] = {25, .deepest_sinking = 1.0f},
    [COVER_FLOWER] = {25, .deepest_sinking = 0.5f},
    [COVER_WEED] = {25, .deepest_sinking = 0.5f},
    [COVER_LITTER] = {25, .deepest_sinking = 1.0f},
    [COVER_SHRUB] = {4, .deepest_sinking = 0.5f},
    [COVER_ROCK] = {3, .deepest_sinking = 0.5f, .is_obstacle = true},
    [COVER_LOG] = {1, .deepest_sinking = 0.5f, .is_obstacle = true, .follows_contour = true},
    [KIND_TREE] = {1, .deepest_sinking = 0.06f, .is_obstacle = true, .goes_first = true,
                   .keeps_shape = true},
};

patch_profile package_limits(const package *p)
{
    const patch_profile *console = &p->recipe->console;
    patch_profile limits =
        p->options.profile == MIDORI_PROFILE_CONSOLE ? *console : p->recipe->mobile;
    if (p->options.profile != MIDORI_PROFILE_BOTH) return limits;
    for (int i = 0; i < COVER_LEVELS; i++)
        limits.max_triangles[i] = min_u(limits.max_triangles[i], console->max_triangles[i]);
    limits.max_instances_per_tile =
        min_u(limits.max_instances_per_tile, console->max_instances_per_tile);
    limits.max_instances_per_chunk =
        min_u(limits.max_instances_per_chunk, console->max_instances_per_chunk);
    return limits;
}

footprint tree_footprint(const midori_asset *tree)
{
    const midori_level *finest = tree->levels;
    uint32_t wood =
        finest->submesh_count && role_is_wood(tree->materials[finest->submeshes->material].role)
            ? finest->submeshes->vertex_count
            : 0;
    /* All of a dead tree is as stiff as a trunk, and a fallen one touches the ground far out. */
    bool is_dead =
        wood && tree->materials[finest->submeshes->material].role == MIDORI_ROLE_DEADWOOD;
    float farthest =
        is_dead && tree->info.collider_count ? 2.0f * tree->info.colliders->radius : 3e38f;
    float showing = 0.0f, whole = 0.0f, deepest = 0.0f;
    for (size_t v = 0; v < wood; v++) {
        vec3 at = v3_load(finest->positions + 3 * v);
        bool is_trunk = finest->uv[1][2 * v] == 0.0f;
        if (!is_trunk || at.y >= TRUNK_FOOT) continue;
        float out = sqrtf(square(at.x) + square(at.z));
        if (out > farthest) continue;
        whole = max_f(whole, out);
        deepest = max_f(deepest, -at.y);
        if (at.y > ROOT_DEPTH) showing = max_f(showing, out);
    }
    /* A plain trunk may have no ring there. */
    return (footprint){.radius = showing > 0.0f ? showing : whole,
                       .root = SHOWING_ROOT * deepest,
                       .bounds = {v3_load(tree->info.bounds_min), v3_load(tree->info.bounds_max)}};
}

/* Widens `foot` to hold one more variant. */
static void add_tree_footprint(footprint *foot, const footprint *tree)
{
    foot->radius = max_f(foot->radius, tree->radius);
    foot->root = min_f(foot->root, tree->root);
    foot->bounds = box3_add(box3_add(foot->bounds, tree->bounds.min), tree->bounds.max);
}

static bool list_sets(package *p)
{
    const nature_patch *r = p->recipe;
    scatter *s = &p->scatter;
    s->thinned_sets = r->layer_count;
    s->groups =
        ARENA_ZERO(&p->memory, scatter_group, s->group_count = r->layer_count + r->tree_count);
    s->sets = ARENA_ZERO(&p->memory, scatter_set, s->set_count = r->layer_count + p->tree_count);
    p->sets = ARENA_NEW(&p->memory, package_set, s->set_count);
    if (p->memory.failed) return false;
    for (uint32_t i = 0; i < r->layer_count; i++) {
        const patch_layer *layer = &r->layers[i];
        s->groups[i] = (scatter_group){.kind = layer->kind,
                                       .rules = rules_of_kind[layer->kind],
                                       .drifts = &layer->drifts,
                                       .footprint = p->prototypes[i].footprint,
                                       .variants = 1};
        s->sets[i].group = &s->groups[i];
        p->sets[i] = (package_set){layer->name,
                                   p->prototypes[i].stem,
                                   cover_kind_words[layer->kind],
                                   i,
                                   false,
                                   &p->prototypes[i].asset,
                                   &s->sets[i]};
    }
    for (uint32_t i = 0; i < r->tree_count; i++) {
        const patch_trees *entry = &r->trees[i];
        s->groups[r->layer_count + i] =
            (scatter_group){.kind = KIND_TREE,
                            .rules = rules_of_kind[KIND_TREE],
                            .drifts = &entry->drifts,
                            .footprint = {.radius = 0.01f, .root = 3e38f, .bounds = BOX3_EMPTY},
                            .spacing = entry->spacing,
                            .variants = entry->variants,
                            .role = entry->role};
    }
    for (uint32_t i = 0; i < p->tree_count; i++) {
        const tree_prototype *tree = &p->trees[i];
        scatter_group *group = &s->groups[r->layer_count + tree->entry];
        add_tree_footprint(&group->footprint, &tree->footprint);
        scatter_set *set = &s->sets[r->layer_count + i];
        *set = (scatter_set){.group = group, .variant = tree->variant};
        p->sets[r->layer_count + i] =
            (package_set){tree->name, tree->stem, TREE_KIND_WORD, i, true, tree->asset, set};
    }
    return true;
}

static void note_thinning(package *p)
{
    const scatter *s = &p->scatter;
    uint64_t kept = 0, wanted = 0;
    for (const scatter_set *set = s->sets; set < s->sets + s->thinned_sets; set++) {
        kept += set->count;
        wanted += set->wanted;
    }
    if (kept == wanted) return;
    static const char *const whose[] = {"both profiles", "the mobile profile",
                                        "the console profile"};
    PACKAGE_NOTE(p,
                 "the scatter was thinned by %" PRIu64 "%%, from %" PRIu64 " instances to %" PRIu64
                 ", to fit %s (max_instances_per_tile %u, max_instances_per_chunk %u)",
                 (100 * (wanted - kept) + wanted / 2) / wanted, wanted, kept,
                 whose[p->options.profile], s->tile_limit, s->chunk_limit);
}

static void note_shortfalls(package *p)
{
    for (const package_set *set = p->sets; set < p->sets + p->scatter.set_count; set++) {
        const scatter_group *group = set->placed->group;
        if (set->placed->variant || group->role.present) continue;
        if (group->drifts->habitat.is_limited && group->rate > 0.0 && !group->suited &&
            !group->steep && !p->options.tiled)
            PACKAGE_NOTE(p, "no place suits \"%s\": see its mask, ranges, paths and areas",
                         set->name);
        if (group->steep > group->suited)
            PACKAGE_NOTE(p,
                         "most of \"%s\" was left out: the ground is steeper "
                         "than its max_slope, or would bury it",
                         set->name);
        if (group->rules.is_obstacle && group->room < CROWDED)
            PACKAGE_NOTE(p, "there is room for only about %d%% of the density of \"%s\"",
                         round_i(100.0f * group->room), set->name);
    }
}

static void note_empty_forest(package *p)
{
    uint64_t count = 0;
    for (const scatter_set *set = p->scatter.sets; set < p->scatter.sets + p->scatter.set_count;
         set++)
        count += set->group->role.present ? set->count : 0;
    if (p->recipe->forest.present && !count && !p->options.tiled)
        package_add_note(p, "the forest has no tree in this patch: see its coverage, masks and "
                            "ranges, or raise patch.size");
}

static bool write_json(package *p, midori_error *error)
{
    const scatter *s = &p->scatter;
    if (s->instance_count > MAX_JSON_INSTANCES) {
        return FAIL(error, MIDORI_ERROR_BUDGET, "scatter_json",
                    "%" PRIu64
                    " instances are too many for JSON (limit %d); write the binary form alone",
                    s->instance_count, MAX_JSON_INSTANCES);
    }
    const uint32_t layers = p->recipe->layer_count;
    return (scatter_write_json(p, p->sets, layers, &p->cover_json) &&
            (!p->tree_count ||
             scatter_write_json(p, p->sets + layers, p->tree_count, &p->trees_json))) ||
           fail_out_of_memory(error);
}

bool package_shade(package *p, midori_error *error)
{
    if (!p->recipe->forest.present) return true;
    pattern_make(&p->pattern);
    forest *f = &p->forest;
    *f = (forest){.terrain = &p->terrain, .pattern = &p->pattern, .mask = &p->mask};
    for (const tree_prototype *tree = p->trees; tree < p->trees + p->tree_count; tree++) {
        const patch_trees *entry = &p->recipe->trees[tree->entry];
        if (!entry->role.present) continue;
        vec3 size = box3_size(tree->footprint.bounds);
        float share = 1.0f / (float)entry->variants;
        f->crowns[entry->role.species][entry->role.form] +=
            share * CROWN_FILL * 0.25f * (size.x + size.z);
        if (entry->role.form == FORM_LOG)
            f->logs[entry->role.species] += share * LOG_TRUNK * tree->footprint.bounds.max.x;
    }
    forest_begin(f);
    return forest_shade(&p->terrain.canopy, f, &p->memory, error);
}

bool package_scatter(package *p, midori_error *error)
{
    patch_profile limits = package_limits(p);
    p->scatter = (scatter){.terrain = &p->terrain,
                           .pattern = &p->pattern,
                           .forest = p->recipe->forest.present ? &p->forest : NULL,
                           .mask = &p->mask,
                           .grounds = {&p->maps, package_stands_on_preview(p) ? &p->preview : NULL},
                           .chunk_size = p->options.chunk_size,
                           .tile_limit = limits.max_instances_per_tile,
                           .chunk_limit = limits.max_instances_per_chunk};
    if (!list_sets(p)) return fail_out_of_memory(error);
    if (!package_has_scatter(p)) return true;
    if (!scatter_run(&p->scatter, p->options.threads, &p->memory, error)) return false;
    note_shortfalls(p);
    note_empty_forest(p);
    note_thinning(p);
    return !p->options.scatter_json || write_json(p, error);
}
