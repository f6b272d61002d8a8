/* Makes one layer's prototype. Its levels get triangle limits, and are built as a herb, as
 * pictures of a grown plant, or as a rock or log. It is then measured for the scatter, tinted, and
 * written as one GLB for each level. */
#include "package/prototype.h"

#include "base/color.h"
#include "base/jobs.h"
#include "export/formats.h"
#include "export/png/png.h"
#include "growers/herb/herb.h"
#include "mesh/mesher.h"
#include "mesh/props/solids.h"
#include "package/cloud/cloud.h"
#include "scene/arrange.h"
#include "texture/ground/ground.h"

#include <assert.h>
#include <stdatomic.h>

#define ROCK_DEPTH 0.72f  /* its radius along Z, over that along X */
#define TRUNK_RADIUS 0.1f /* metres: one map goes all round a log, so a thicker one needs more */
#define PLANT_ROUGHNESS 0.85f
#define PLANT_SPECULAR 0.3f
#define FOOT_HEIGHT 0.06f /* of a plant: what is lower is its foot */

/* Triangles. A card is two, and two more for its back. */
enum {
    CARD = 4,
    CROSSED_CARDS = 2 * CARD,
    FINEST_CARD = 8 * CARD,
    MAX_AT_SECOND_LEVEL = 100,
    MAX_AT_LAST_LEVEL = 24
};

enum { SCRATCH_BLOCK = 1 << 18, SMALLEST_CLOUD_SIDE = 32 };

uint32_t prototype_least_triangles(const patch_layer *layer)
{
    return cover_is_solid(layer->kind) ? MIN_SOLID_TRIANGLES : CARD;
}

/* The levels of a layer. Each is within its limit, and has at most half the triangles of the one
 * before. */
static lod_chain chain_for(const patch_layer *layer, const uint32_t limits[COVER_LEVELS])
{
    uint32_t least = prototype_least_triangles(layer);
    const uint32_t most[COVER_LEVELS] = {cover_is_solid(layer->kind) ? MAX_SOLID_TRIANGLES
                                                                     : UINT32_MAX,
                                         MAX_AT_SECOND_LEVEL, MAX_AT_LAST_LEVEL};
    lod_chain chain = {0};
    for (uint32_t i = 0,
                  before = layer->cards.present ? FINEST_CARD * layer->cards.count : UINT32_MAX;
         i < COVER_LEVELS; i++) {
        if (limits[i] < least) continue;
        uint32_t triangles =
            min_u(min_u(limits[i], most[i]), i ? max_u(before / 2, least) : before);
        /* The last level is an impostor, unless the layer lies flat, which a view from the side
         * would miss, or has cards, which must keep to their shared atlas. */
        bool is_impostor = i == COVER_LEVELS - 1 && triangles >= CROSSED_CARDS &&
                           !cover_is_low(layer->kind) && !layer->cards.present;
        chain.levels[chain.count++] = (lod_level){
            .name = "", .index = i, .max_triangles = triangles, .crown_impostor = is_impostor};
        before = triangles;
    }
    return chain;
}

/* Ground cover goes through the same plant, kit and mesher as a tree. */
static bool build_plant(prototype *p, const prototype_request *request, const lod_chain *chain,
                        arena *scratch)
{
    const patch_layer *layer = p->layer;
    uint32_t picture_of[HERB_SPECIES_COUNT] = {0};
    kit *k = ARENA_ZERO(scratch, kit, 1);
    if (!k) return false;
    if (layer->cards.present) {
        *k = *request->card_atlas;
        k->design.canopy.normal_blend = layer->cards.normal_up;
        for (uint32_t i = 0; i < k->design.sketch_count; i++)
            picture_of[k->design.sketches[i].kind] = i;
    } else {
        k->design = design_for_layer(layer, request->texture_side, p->key);
        if (!kit_plan_and_paint(k, &(kit_files){0}, NULL, request->threads, &p->asset.memory))
            return false;
    }
    plant grown = {.memory = scratch};
    mesh_request meshing = {.plant = &grown,
                            .kit = k,
                            .chain = chain,
                            .wind =
                                cover_sways(layer->kind) ? WIND_GROUND_COVER : WIND_GROUND_RIGID};
    return herb_grow(&grown, layer, picture_of, p->key) &&
           mesh_plant(&p->asset, &meshing, scratch, NULL);
}

/* The planes' clear corners are no part of a plant's foot. */
static float foot_radius_of(const facet_list *facets)
{
    float low = max_f(FOOT_HEIGHT * facets->bounds.max.y, facets->bounds.min.y), radius = 1e-3f;
    for (uint32_t i = 0; i < 3 * facets->count; i++) {
        vec3 at = facets->facets[i / 3].corners[i % 3];
        if (at.y <= low) radius = max_f(radius, sqrtf(square(at.x) + square(at.z)));
    }
    return radius;
}

/* Each level has its own picture, half as wide as the one before. */
static bool build_cloud_level(midori_asset *asset, mesh *m, const facet_list *facets,
                              const lod_level *level, uint32_t side, arena *scratch)
{
    uint32_t slot = asset->info.material_count++;
    pbr_material *material = &asset->materials[slot];
    *material = material_plain(NULL, MIDORI_ROLE_LEAVES, v3(1.0f, 1.0f, 1.0f), PLANT_ROUGHNESS,
                               PLANT_SPECULAR);
    material->maps[MAP_COLOR] = asset->info.image_count++;
    cloud *c = ARENA_NEW(scratch, cloud, 1);
    if (!c || !cloud_fit(c, facets, level->max_triangles / TRIANGLES_IN_A_PLANE, scratch) ||
        !cloud_bake(c, max_u(side >> level->index & ~1u, SMALLEST_CLOUD_SIDE), &asset->images[slot],
                    &material->alpha_cutoff, &asset->memory, scratch))
        return false;
    uint64_t triangles = (uint64_t)TRIANGLES_IN_A_PLANE * c->plane_count;
    if (!mesh_begin(m, (mesh_capacity){{2 * triangles, triangles}, 0, 1}, &asset->memory, scratch))
        return false;
    cloud_mesh(m, c);
    mesh_end_submesh(m, slot);
    return true;
}

static bool build_cloud(prototype *p, const prototype_request *request, const lod_chain *chain,
                        arena *scratch)
{
    midori_asset *asset = &p->asset;
    asset->levels = ARENA_ZERO(&asset->memory, midori_level, chain->count);
    asset->materials = ARENA_NEW(&asset->memory, pbr_material, chain->count);
    asset->images = ARENA_NEW(&asset->memory, midori_image, chain->count);
    facet_list facets;
    if (asset->memory.failed || !facets_of_asset(&facets, p->plant, p->layer->height, scratch))
        return false;
    mesh meshes[COVER_LEVELS];
    for (uint32_t i = 0; i < chain->count; i++) {
        if (!build_cloud_level(asset, &meshes[i], &facets, &chain->levels[i], request->trunk_side,
                               scratch))
            return false;
    }
    wind_pass wind = {.asset = asset, .levels = meshes, .level_count = chain->count};
    if (!wind_encode(&wind, WIND_GROUND_COVER)) return false;
    for (uint32_t i = 0; i < chain->count; i++) {
        mesh_publish(&meshes[i], &asset->levels[i]);
        asset->levels[i].level = chain->levels[i].index;
    }
    asset->info.level_count = chain->count;
    p->footprint.radius = foot_radius_of(&facets);
    return true;
}

static bool build_solid(prototype *p, const lod_chain *chain, arena *scratch)
{
    midori_asset *asset = &p->asset;
    arena *memory = &asset->memory;

    asset->levels = ARENA_ZERO(memory, midori_level, chain->count);
    asset->materials = ARENA_NEW(memory, pbr_material, 1);
    asset->images = ARENA_ZERO(memory, midori_image, MAP_COUNT);
    if (memory->failed) return false;
    asset->materials[0] = material_plain(NULL, MIDORI_ROLE_BARK, v3(1.0f, 1.0f, 1.0f), 1.0f, 0.4f);
    for (map_kind map = 0; map < SURFACE_MAPS; map++) asset->materials->maps[map] = map;
    asset->info.image_count = SURFACE_MAPS;
    asset->info.material_count = 1;
    asset->info.level_count = chain->count;

    vec2 size = layer_size(p->layer);
    for (uint32_t i = 0; i < chain->count; i++) {
        uint32_t triangles = chain->levels[i].max_triangles;
        mesh m;
        if (!mesh_begin(&m, solid_capacity(triangles), memory, scratch)) return false;
        if (p->layer->kind == COVER_ROCK) {
            rock_mesh(&m, v3(size.x, size.y, ROCK_DEPTH * size.x), triangles, p->key);
        } else {
            log_mesh(&m, size.y, size.x, triangles, p->key);
        }
        mesh_end_submesh(&m, 0);
        wind_pass wind = {.asset = asset, .levels = &m, .level_count = 1};
        if (!wind_encode(&wind, WIND_GROUND_RIGID)) return false;
        mesh_publish(&m, &asset->levels[i]);
        asset->levels[i].level = chain->levels[i].index;
    }
    return true;
}

static void measure(prototype *p)
{
    footprint *foot = &p->footprint;
    foot->bounds = BOX3_EMPTY;
    for (uint32_t i = 0; i < p->asset.info.level_count; i++) {
        p->bounds[i] = BOX3_EMPTY;
        for (size_t v = 0; v < p->asset.levels[i].vertex_count; v++)
            p->bounds[i] = box3_add(p->bounds[i], v3_load(p->asset.levels[i].positions + 3 * v));
        foot->bounds = box3_add(box3_add(foot->bounds, p->bounds[i].min), p->bounds[i].max);
    }
    if (p->plant) return; /* it has its radius already */
    const box3 finest = p->bounds[0];
    if (p->layer->kind == COVER_LOG) {
        foot->radius = max_f(-finest.min.z, finest.max.z);
        foot->half_length = 0.5f * layer_size(p->layer).y;
        return;
    }
    /* All of a drift of leaves lies on the ground, as all of a rock does. */
    const bool lies = p->layer->kind == COVER_ROCK || p->layer->kind == COVER_LITTER;
    float low = lies ? finest.max.y : max_f(FOOT_HEIGHT * finest.max.y, finest.min.y);
    foot->radius = 1e-3f;
    if (p->layer->kind == COVER_ROCK)
        foot->half_length = (1.0f - ROCK_DEPTH) * layer_size(p->layer).x;
    for (size_t v = 0; v < p->asset.levels->vertex_count; v++) {
        vec3 at = v3_load(p->asset.levels->positions + 3 * v);
        if (at.y <= low)
            foot->radius =
                max_f(foot->radius,
                      sqrtf(square(max_f(fabsf(at.x) - foot->half_length, 0.0f)) + square(at.z)));
    }
}

/* Tints the mesher's colour at `t`, which is 0 at the root and 1 at the tip. */
static vec3 tinted(const patch_layer *layer, layer_tint tint, vec3 built, float t)
{
    if (!cover_is_solid(layer->kind)) return v3_mul(built, v3_lerp(tint.root, tint.tip, t));
    vec3 bare_wood = v3_lerp(tint.tip, v3(0.24f, 0.17f, 0.11f), 0.7f);
    return built.x > 0.0f ? bare_wood : v3_lerp(tint.root, tint.tip, t);
}

/* The layer's colours go by height alone, so that every level is tinted alike. */
static bool tint_level(prototype *p, midori_level *level)
{
    float *colors = ARENA_NEW(&p->asset.memory, float, 4 * (size_t)level->vertex_count);
    if (!colors) return false;

    layer_tint tint = tint_for_layer(p->layer);
    for (size_t v = 0; v < level->vertex_count; v++) {
        float t = saturate(level->positions[3 * v + 1] / max_f(p->bounds[0].max.y, 1e-4f));
        f4_store(colors + 4 * v,
                 opaque_texel(tinted(p->layer, tint, v3_load(level->colors + 4 * v), t)));
    }
    level->colors = colors;
    return true;
}

static bool encode_image(prototype *p, uint32_t index)
{
    if (index == MIDORI_NO_IMAGE || p->asset.images[index].png) return true;
    assert(p->png_count < MAX_PROTOTYPE_IMAGES);
    return png_attach(&p->asset.images[index], &p->pngs[p->png_count++], NULL);
}

scene prototype_arrange(const prototype *p, uint32_t index, bool wind_in_color, arena *scratch)
{
    midori_level level = p->asset.levels[index];
    pbr_material material = p->asset.materials[level.submeshes->material];
    if (wind_in_color &&
        !wind_into_ground_colors(&level, p->bounds[0].max.y, material.color, scratch))
        return (scene){.memory.failed = true};
    return arrange_prop(&p->asset, &level, material, wind_in_color);
}

static bool export_level(prototype *p, uint32_t index, bool wind_in_color, arena *scratch)
{
    const pbr_material *material = &p->asset.materials[p->asset.levels[index].submeshes->material];
    for (int map = 0; map < MAP_COUNT; map++) {
        if (!encode_image(p, material->maps[map])) return false;
    }
    scene s = prototype_arrange(p, index, wind_in_color, scratch);
    return export_scene(&s, MIDORI_FORMAT_GLB, NULL, &p->glbs[index], NULL);
}

static bool finish(prototype *p, const prototype_request *request, arena *scratch)
{
    midori_asset *asset = &p->asset;
    measure(p);
    for (uint32_t i = 0; i < asset->info.level_count; i++) {
        pbr_material *material = &asset->materials[asset->levels[i].submeshes->material];
        const char *part = cover_is_solid(p->layer->kind)           ? "surface"
                           : material->role == MIDORI_ROLE_IMPOSTOR ? "impostor"
                                                                    : "foliage";
        material->name = arena_format(&asset->memory, "%s_%s", p->stem, part);
        if (!material->name || (!p->plant && !tint_level(p, &asset->levels[i]))) return false;
        if (request->wants_files && !cover_is_solid(p->layer->kind) &&
            !export_level(p, i, request->wind_in_color, scratch))
            return false;
    }
    return true;
}

bool prototype_make(prototype *p, const prototype_request *request)
{
    p->asset = (midori_asset){
        .info = {.name = p->layer->name, .node_name = p->stem, .wind = MIDORI_WIND_UV}};
    lod_chain chain = chain_for(p->layer, request->limits);
    arena scratch = {.block_size = SCRATCH_BLOCK};
    bool built = cover_is_solid(p->layer->kind) ? build_solid(p, &chain, &scratch)
                 : p->plant                     ? build_cloud(p, request, &chain, &scratch)
                                                : build_plant(p, request, &chain, &scratch);
    bool ok = built && finish(p, request, &scratch);
    arena_free(&scratch);
    return ok;
}

/* ---- The maps and files of rocks and logs ---- */

typedef struct solid_writer {
    prototype *solid;
    const prototype_request *request;
    atomic_bool failed;
} solid_writer;

static void encode_solid_map(void *user, uint32_t map, uint32_t worker)
{
    (void)worker;
    solid_writer *w = user;
    if (!png_attach(&w->solid->asset.images[map], &w->solid->pngs[map], NULL))
        atomic_store(&w->failed, true);
}

static void export_solid_level(void *user, uint32_t level, uint32_t worker)
{
    (void)worker;
    solid_writer *w = user;
    arena scratch = {0};
    if (!export_level(w->solid, level, w->request->wind_in_color, &scratch))
        atomic_store(&w->failed, true);
    arena_free(&scratch);
}

static bool write_solid(prototype *p, const prototype_request *request)
{
    solid_writer w = {.solid = p, .request = request};
    jobs_run(request->threads, SURFACE_MAPS, encode_solid_map, &w);
    if (request->wants_files && !atomic_load(&w.failed))
        jobs_run(request->threads, p->asset.info.level_count, export_solid_level, &w);
    return !atomic_load(&w.failed);
}

static uint32_t solid_side(const patch_layer *layer, const prototype_request *request)
{
    bool is_trunk = layer->kind == COVER_LOG && layer_size(layer).x >= TRUNK_RADIUS;
    return is_trunk ? request->trunk_side : request->solid_side;
}

/* One picture serves all of a kind. Thin logs have that of the thick ones at half the side. */
bool prototypes_finish_solids(prototype *all, uint32_t count, cover_kind kind,
                              const prototype_request *request)
{
    const prototype *model = NULL;
    for (uint32_t side = request->trunk_side; side >= request->solid_side; side /= 2) {
        for (prototype *p = all; p < all + count; p++) {
            if (p->layer->kind != kind || solid_side(p->layer, request) != side) continue;
            midori_image *maps = p->asset.images;
            bool ok = true;
            if (!model) {
                ok = solid_paint(maps, kind, request->mossy, side, p->key, request->threads,
                                 &p->asset.memory);
            } else if (model->asset.images->width > side) {
                ok = solid_halve(maps, model->asset.images, &p->asset.memory);
            } else {
                memcpy(maps, model->asset.images, MAP_COUNT * sizeof *maps);
            }
            if (!ok || !write_solid(p, request)) return false;
            model = p;
        }
    }
    return true;
}

void prototype_free(prototype *p)
{
    for (int i = 0; i < COVER_LEVELS; i++) midori_buffer_free(&p->glbs[i]);
    for (int i = 0; i < MAX_PROTOTYPE_IMAGES; i++) midori_buffer_free(&p->pngs[i]);
    arena_free(&p->asset.memory);
}
