/* From a kit and a seed to an asset: the recipe's kind grows a plant, and the mesher builds it. */
#include "adapters/text/names.h"
#include "api/age.h"
#include "api/choices.h"
#include "api/clip.h"
#include "api/host.h"
#include "api/kit.h"
#include "base/error.h"
#include "base/jobs.h"
#include "geometry/obstacle.h"
#include "kit/skin.h"
#include "mesh/materials.h"
#include "mesh/mesher.h"
#include "plant/shape/shape.h"
#include "plant/shorn.h"

/* One block holds a usual tree, so malloc hands the same pages back for the next. */
enum { ASSET_BLOCK = 3 << 20, SCRATCH_BLOCK = 6 << 20 };
/* glibc keeps up to twice its largest freed block, if that is under 32 MiB. */
enum { SCRATCH_FOR_A_TRIANGLE = 512, LARGEST_SCRATCH_BLOCK = 31 << 20 };

enum { MAX_TRIES = 8 }; /* at a plant that fits its budgets */

/* A callback for midori_host_mesh, which copies the mesh into the asset. */
static void add_host(void *user, const midori_level *host)
{
    midori_asset *asset = user;
    arena *memory = &asset->memory;
    midori_submesh whole = {materials_add_host(asset), 0, host->index_count, 0, host->vertex_count};
    midori_level level = *host;
    level.positions = arena_copy(memory, host->positions, host->vertex_count, sizeof(vec3));
    level.normals = arena_copy(memory, host->normals, host->vertex_count, sizeof(vec3));
    level.indices = arena_copy(memory, host->indices, host->index_count, sizeof(uint32_t));
    level.submeshes = arena_copy(memory, &whole, 1, sizeof whole);
    level.submesh_count = 1;
    asset->host = arena_copy(memory, &level, 1, sizeof level);
}

/* Moves the asset's own copy of an obstacle to where the recipe puts it. */
static void place_host(const midori_level *host, const placed_surface *place)
{
    vec3 *positions = (vec3 *)host->positions, *normals = (vec3 *)host->normals;
    for (uint32_t i = 0; i < host->vertex_count; i++) {
        positions[i] = placed_point(place, positions[i]);
        normals[i] = turned_level(normals[i], place->turn);
    }
}

static void describe(midori_asset *asset, const midori_recipe *r,
                     const midori_asset_options *options)
{
    midori_asset_info *info = &asset->info;
    info->name = r->name;
    info->node_name =
        plain_name(r->name, r->kind->unnamed ? r->kind->unnamed : "Plant", &asset->memory);
    const char *numbered =
        options->numbered ? arena_format(&asset->memory, "%s_%u", info->node_name, options->number)
                          : NULL;
    if (numbered) info->node_name = numbered;
    info->scientific_name = r->scientific_name;
    info->seed = options->seed;
    info->age = r->age;
    info->wind = options->wind ? options->wind : r->wind ? r->wind : MIDORI_WIND_UV;
    info->foliage = options->foliage;
    asset->max_joints = options->max_joints ? options->max_joints : MIDORI_DEFAULT_JOINTS;
}

static void add_note(void *asset, const char *text)
{
    asset_add_note(asset, arena_format(&((midori_asset *)asset)->memory, "%s", text));
}

/* Copies the grower's notes, wind layout and ivy data into the asset. */
static void take_results(midori_asset *asset, const growth *g)
{
    for (uint32_t i = 0; i < g->note_count; i++) add_note(asset, g->notes[i]);
    asset->info.wind = g->wind;
    asset->ivy = g->climbing;
    if (g->plant->support) asset->info.ivy = &asset->ivy;
}

static bool regrow(growth *g)
{
    const recipe_kind *kind = g->recipe->kind;
    for (size_t i = 0; i < COUNT_OF(g->saved->notes); i++) growth_add_note(g, g->saved->notes[i]);
    if (g->design) *g->design = recipe_design_saved(g->recipe, g->saved, g->seed);
    return saved_add_stems(g->plant, g->saved) && kind->dress(g);
}

/* Does what the recipe asks, and the plant has not had done yet. */
static bool shape(midori_asset *asset, const growth *g, const plant_design *d, plant_history *h)
{
    plant *p = g->plant;
    const uint32_t organs = p->organ_count, lines = h->shaped_count;
    const shaping_recipe *due = history_add_shaping(h, g->shaping, add_note, asset, &asset->memory);
    if (!due) return fail_out_of_memory(p->error);
    shaping passes = {p, due, hash_mix(h->seed), add_note, .user = asset, .host = g->host};
    passes.skin = design_skin_organs(d);
    if (!shape_plant(&passes)) return false;
    if (p->shorn) h->clipped = p->shorn->hull.form.box;
    if (organs) h->foliage_left *= (float)p->organ_count / (float)organs;
    if (p->obstacle) h->clearance = (obstacle_clearance){p->obstacle->margin, p->obstacle->foot};
    if (!g->saved) return true;
    if (h->shaped_count == lines) saved_restore_anchors(p, g->saved);
    return plant_part_namesakes(p, p->memory) || fail_out_of_memory(p->error);
}

/* `request` comes in without its plant and its kit. */
static bool grow_and_build(midori_asset *asset, growth *g, const midori_kit *k,
                           mesh_request request)
{
    plant *p = g->plant;
    kit *own = k->per_seed ? ARENA_ZERO(p->memory, kit, 1) : NULL;
    if (k->per_seed && !own) return fail_out_of_memory(p->error);
    g->design = own ? &own->design : NULL;
    if (!(g->saved ? regrow(g) : g->recipe->kind->grow(g))) return false;
    if (p->memory->failed) return fail_out_of_memory(p->error);
    take_results(asset, g);
    plant_history history = {g->seed, .foliage_left = 1.0f, .kinds = g->recipe->kind->organ_kinds};
    if (g->saved) history = g->saved->history;
    history.scale = g->scale > 0.0f ? g->scale : 1.0f;
    if (g->shaping && !shape(asset, g, own ? &own->design : &k->kit.design, &history)) return false;
    if (own && !kit_make(own, k, request.workers, &asset->memory, p->error)) return false;
    request.plant = p;
    request.kit = own ? own : &k->kit;
    asset->organ_kinds = ARENA_NEW(&asset->memory, const char *, MAX_PROTOTYPES);
    for (uint32_t i = 0; asset->organ_kinds && i < MAX_PROTOTYPES; i++) {
        const organ_prototype *organ = &request.kit->design.prototypes[i];
        asset->organ_kinds[i] = organ->name;
        history.orders[i] = (organ_order){organ->name ? organ->thinning.count : 0,
                                          organ->geometry.length, organ->aged};
    }
    history.bark_color = request.kit->design.natural_bark_color;
    asset->history = arena_copy(&asset->memory, &history, 1, sizeof history);
    return mesh_plant(asset, &request, p->memory, p->error);
}

/* After a failure: sets the next try's limit, or returns false if less of the plant would not help.
 */
static bool tighten(growth *next, float extent, const plant *p, mesh_size needed)
{
    const float margin = 0.97f;
    const float guessed_share = 0.8f; /* for a budget whose need is not known */
    if (p->error->kind != MIDORI_ERROR_BUDGET || !p->stem_count || extent == 0.0f) return false;
    const struct {
        const char *name;
        uint64_t most, needed;
    } budgets[] = {{"max_vertices", p->budgets.max_vertices, needed.vertices},
                   {"max_triangles", p->budgets.max_triangles, needed.triangles},
                   {"max_leaves", p->budgets.max_leaves, 0}};
    for (size_t i = 0; i < COUNT_OF(budgets); i++) {
        if (strcmp(p->error->field, budgets[i].name) != 0) continue;
        float share = budgets[i].needed ? margin * (float)budgets[i].most / (float)budgets[i].needed
                                        : guessed_share;
        next->tight_budget = budgets[i].name;
        next->max_extent = share * extent;
        return true;
    }
    return false;
}

/* What a stem costs in vertices is known only once its levels are planned. So a plant that turns
 * out too large is grown again, smaller, if its grower can do that. */
static bool fit_budgets(midori_asset *asset, growth next, const midori_kit *k, mesh_request request)
{
    plant *p = next.plant;
    const arena_mark mark = arena_save(p->memory);
    const uint32_t earlier_notes = asset->info.note_count;
    for (int tries = 1;; tries++) {
        growth g = next;
        mesh_size needed = {0, 0};
        request.needed = &needed;
        if (grow_and_build(asset, &g, k, request)) return true;
        if (tries == MAX_TRIES || !tighten(&next, g.extent, p, needed)) return false;
        arena_restore(p->memory, mark);
        plant_clear(p);
        asset->info.note_count = earlier_notes;
    }
}

static size_t scratch_block(const recipe_kind *kind, const lod_chain *chain)
{
    if (kind->scratch_size) return kind->scratch_size;
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < chain->count; i++)
        bytes += (uint64_t)SCRATCH_FOR_A_TRIANGLE * chain->levels[i].max_triangles;
    return bytes < LARGEST_SCRATCH_BLOCK ? max_u((uint32_t)bytes, SCRATCH_BLOCK)
                                         : LARGEST_SCRATCH_BLOCK;
}

static bool fill(midori_asset *asset, const midori_kit *k, const midori_asset_options *options,
                 const lod_chain *chain, midori_error *error)
{
    const midori_recipe *recipe = k->recipe;
    describe(asset, recipe, options);
    asset->shares_materials = !k->per_seed;
    asset->shared_images = k->per_seed || !k->kit.painted ? 0 : k->kit.image_count;
    for (uint32_t i = 0; i < k->files.note_count; i++) asset_add_note(asset, k->files.notes[i]);

    midori_host *made = NULL;
    const midori_host *host = NULL;
    if (recipe_takes_host(recipe) && !(host = host_for(recipe, options->host, &made, error)))
        return false;

    arena scratch = {.block_size = scratch_block(recipe->kind, chain)};
    plant grown = {
        .budgets = options->budgets, .memory = &scratch, .storage = &asset->memory, .error = error};
    growth first = {recipe,
                    options->seed,
                    host,
                    &grown,
                    .wind = asset->info.wind,
                    .shaping = kit_shaping(k, options->seed, &scratch),
                    .saved = k->saved};
    const mesh_request request = {.chain = chain,
                                  .workers = jobs_workers(options->threads, MAX_THREADS)};
    bool ok = scratch.failed ? fail_out_of_memory(error) : fit_budgets(asset, first, k, request);
    asset->plant = plant_keep(&grown);
    if (ok && host && options->with_host) ok = midori_host_mesh(host, add_host, asset, error);
    if (ok && asset->memory.failed) ok = fail_out_of_memory(error);
    if (ok && asset->host && grown.obstacle) place_host(asset->host, grown.obstacle->parts);
    arena_free(&scratch);
    midori_host_destroy(made);
    return ok;
}

/* At another age than its kit's, a plant has other cards and bark, and so makes its own. */
static bool fill_at_age(midori_asset *asset, const midori_kit *k,
                        const midori_asset_options *options, const lod_chain *chain,
                        midori_error *error)
{
    midori_kit aged = *k;
    aged.recipe = recipe_at_age(k->recipe, options->age, &asset->memory, error);
    aged.per_seed |= aged.recipe != k->recipe;
    return aged.recipe && midori_recipe_check_budgets(aged.recipe, &options->budgets, error) &&
           fill(asset, aged.recipe == k->recipe ? k : &aged, options, chain, error);
}

static bool check_options(const midori_kit *k, midori_asset_options *options, lod_chain *chain,
                          midori_error *error)
{
    if (!k) return FAIL(error, MIDORI_ERROR_ARGUMENT, "kit", "must not be NULL");
    return choices_check(options, error) && choices_settle(options, k->recipe->lod, chain, error) &&
           age_check(k->recipe, options->age, "age", error);
}

midori_asset *midori_asset_create(const midori_kit *k, const midori_asset_options *options,
                                  midori_error *error)
{
    midori_asset_options chosen =
        options ? *options : midori_recipe_asset_options(k ? k->recipe : NULL);
    lod_chain chain;
    if (!check_options(k, &chosen, &chain, error)) return NULL;

    arena memory = {.block_size = ASSET_BLOCK};
    midori_asset *asset = ARENA_ZERO(&memory, midori_asset, 1);
    if (!asset) return NULL_OUT_OF_MEMORY(error);
    asset->memory = memory;
    midori_error cause = {0}; /* a failed try is not reported if a later one succeeds */
    if (fill_at_age(asset, k, &chosen, &chain, &cause)) return asset;
    if (error) *error = cause;
    midori_asset_destroy(asset);
    return NULL;
}
