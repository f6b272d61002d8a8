/* Makes a package's parts side by side. One job makes what the scatter needs, which is the ground
 * and the prototypes' meshes, and then scatters. The others paint the maps that it does not need.
 */
#include "package/package.h"

#include "base/error.h"
#include "base/jobs.h"

#include "export/png/png.h"
#include "growers/herb/herb.h"

#include <stdatomic.h>

typedef struct parts_job {
    package *package;
    prototype_request request;
    atomic_bool failed; /* for want of memory */
    bool scatter_failed;
    midori_error *error; /* the scatter's */
} parts_job;

static bool begin_prototypes(package *p)
{
    const nature_patch *r = p->recipe;
    const char *stems[MAX_LAYERS];
    uint32_t of_kind[COVER_KIND_COUNT] = {0};
    p->prototypes = ARENA_ZERO(&p->memory, prototype, r->layer_count);
    for (uint32_t i = 0; p->prototypes && i < r->layer_count; i++) {
        const patch_layer *layer = &r->layers[i];
        p->prototypes[i].layer = layer;
        p->prototypes[i].plant = p->cover_plants[i];
        p->prototypes[i].stem = stems[i] = file_stem(layer->name, stems, i, &p->memory);
        p->prototypes[i].key = key_for(key_for(r->seed ^ hash_fnv1a("prototype"), layer->kind),
                                       of_kind[layer->kind]++);
    }
    return !p->memory.failed;
}

static bool paint_card_atlas(package *p)
{
    kit *k = &p->card_atlas;
    k->design = design_for_card_atlas(p->recipe);
    if (!k->design.sketch_count) return true;
    return kit_plan_and_paint(k, &(kit_files){0}, NULL, p->options.threads, &p->memory) &&
           png_attach(&k->maps[KIT_ATLAS][MAP_COLOR], &p->parts[PART_CARD_ATLAS], NULL);
}

enum { USUAL_SOLID_SIDE = 512 }; /* a rock or a log is seen larger than a tuft of grass */

typedef struct surface_encoder {
    midori_image maps[MAP_COUNT];
    midori_buffer *pngs;
} surface_encoder;

static void encode_surface_map(void *user, uint32_t map, uint32_t worker)
{
    (void)worker;
    const surface_encoder *e = user;
    (void)png_encode(&e->maps[map], &e->pngs[map], NULL);
}

static bool paint_ground(package *p, ground_cover cover)
{
    arena scratch = {0};
    surface_encoder e = {.pngs = &p->parts[PART_FIRST_GROUND_MAP + SURFACE_MAPS * cover]};
    bool ok = ground_paint(e.maps, p->recipe, cover, p->recipe->soil.texture_resolution,
                           p->options.threads, &scratch);
    if (ok) jobs_run(p->options.threads, SURFACE_MAPS, encode_surface_map, &e);
    for (map_kind map = 0; map < SURFACE_MAPS; map++) ok &= e.pngs[map].data != NULL;
    arena_free(&scratch);
    return ok;
}

static void encode_ground_part(void *user, uint32_t part, uint32_t worker)
{
    (void)worker;
    parts_job *m = user;
    arena scratch = {0};
    if (!package_encode_part(m->package, (package_part)part, &scratch))
        atomic_store(&m->failed, true);
    arena_free(&scratch);
}

static bool make_ground(parts_job *m)
{
    package *p = m->package;
    const midori_nature_options *o = &p->options;
    if (!heightfield_make(&p->maps, &p->terrain, NULL, o->map_resolution, SAMPLE_FOR_MAPS,
                          o->threads, &p->memory) ||
        !heightfield_make(&p->preview, &p->terrain, NULL, o->preview_resolution, SAMPLE_FOR_MESH,
                          o->threads, &p->memory))
        return false;
    if (o->tiled || p->terrain.heightmap.values) p->maps.range = terrain_height_range(&p->terrain);
    jobs_run(o->threads, GROUND_PARTS, encode_ground_part, m);
    return true;
}

enum { NEED_GROUND, NEED_PATTERN, NEED_FIRST_LAYER };

static void make_what_scatter_needs(void *user, uint32_t index, uint32_t worker)
{
    (void)worker;
    parts_job *m = user;
    package *p = m->package;
    bool ok = true;
    if (index == NEED_GROUND) {
        ok = p->is_shared || make_ground(m);
    } else if (index == NEED_PATTERN) {
        if (!p->recipe->forest.present) pattern_make(&p->pattern); /* a forest needed it sooner */
    } else {
        prototype *one = &p->prototypes[index - NEED_FIRST_LAYER];
        ok = cover_is_solid(one->layer->kind) || prototype_make(one, &m->request);
    }
    if (!ok) atomic_store(&m->failed, true);
}

/* The longest come first. Only the scatter's uses the package's own memory. */
enum { JOB_SCATTER, JOB_LOGS, JOB_ROCKS, JOB_FIRST_COVER };

static void make_part(void *user, uint32_t index, uint32_t worker)
{
    (void)worker;
    parts_job *m = user;
    package *p = m->package;
    bool ok = true;
    if (index == JOB_SCATTER) {
        jobs_run(p->options.threads, NEED_FIRST_LAYER + (p->shared ? 0 : p->recipe->layer_count),
                 make_what_scatter_needs, m);
        m->scatter_failed =
            !p->is_shared && !atomic_load(&m->failed) && !package_scatter(p, m->error);
    } else if (index < JOB_FIRST_COVER) {
        ok = prototypes_finish_solids(p->prototypes, p->recipe->layer_count,
                                      index == JOB_LOGS ? COVER_LOG : COVER_ROCK, &m->request);
    } else {
        ok = paint_ground(p, (ground_cover)(GROUND_COVERS - 1 - (index - JOB_FIRST_COVER)));
    }
    if (!ok) atomic_store(&m->failed, true);
}

/* A tile that shares its models has only the ground and the scatter. */
static bool make_parts(parts_job *m)
{
    package *p = m->package;
    for (uint32_t i = 0; !p->shared && i < p->recipe->layer_count; i++) {
        prototype *one = &p->prototypes[i];
        if (cover_is_solid(one->layer->kind) && !prototype_make(one, &m->request))
            return fail_out_of_memory(m->error);
    }
    jobs_run(p->options.threads, p->shared ? JOB_SCATTER + 1 : JOB_FIRST_COVER + GROUND_COVERS,
             make_part, m);
    return !m->scatter_failed && (!atomic_load(&m->failed) || fail_out_of_memory(m->error));
}

static void note_missing_levels(package *p, const prototype_request *request)
{
    for (const patch_layer *l = p->recipe->layers; l < p->recipe->layers + p->recipe->layer_count;
         l++) {
        uint32_t least = prototype_least_triangles(l);
        for (uint32_t level = 0; level < COVER_LEVELS; level++) {
            if (request->limits[level] >= least) continue;
            PACKAGE_NOTE(p, "\"%s\" has no LOD%u: that needs a lod%u_max_triangles of %u", l->name,
                         level, level, least);
        }
        if (l->cards.present && l->cards.count > request->limits[0] / least) {
            PACKAGE_NOTE(p, "\"%s\" has %u of its %u cards: each takes %u of lod0_max_triangles",
                         l->name, request->limits[0] / least, l->cards.count, least);
        }
    }
}

static void borrow_shared(package *p)
{
    const package *from = p->shared;
    p->trees = from->trees;
    p->tree_count = from->tree_count;
    p->impostors = from->impostors;
    p->card_atlas = from->card_atlas;
    p->prototypes = from->prototypes;
    /* A layer that names a species has taken its height from that. */
    for (uint32_t i = 0; i < p->recipe->layer_count; i++)
        p->settled.layers[i].height = from->recipe->layers[i].height;
}

static bool store_instances(package *p, midori_error *error)
{
    return (!package_is_compact(p) || package_store_regions(p, error)) &&
           package_store_placements(p, error);
}

bool package_make(package *p, midori_error *error)
{
    parts_job m = {.package = p,
                   .error = error,
                   .request = {.mossy = p->terrain.moss != NULL,
                               .texture_side = p->recipe->texture_resolution & ~1u,
                               .solid_side = p->recipe->has_texture_resolution
                                                 ? p->recipe->texture_resolution & ~1u
                                                 : USUAL_SOLID_SIDE,
                               .trunk_side = p->recipe->has_texture_resolution
                                                 ? p->recipe->texture_resolution & ~1u
                                                 : 2 * USUAL_SOLID_SIDE,
                               .card_atlas = &p->card_atlas,
                               .wind_in_color = p->options.wind == MIDORI_WIND_COLOR,
                               .wants_files = p->options.prototypes && !package_is_compact(p),
                               .threads = p->options.threads}};
    patch_profile limits = package_limits(p);
    memcpy(m.request.limits, limits.max_triangles, sizeof m.request.limits);
    if (p->shared) {
        borrow_shared(p);
    } else {
        note_missing_levels(p, &m.request);
        if (!impostors_finish(p, error)) return false;
        if (!begin_prototypes(p) || !paint_card_atlas(p)) return fail_out_of_memory(error);
    }
    if (!p->is_shared && !package_shade(p, error)) return false;
    if (!make_parts(&m)) return false;
    bool stores_cover = package_is_compact(p) && p->options.prototypes && !p->shared;
    return (!stores_cover || package_store_cover(p, error)) &&
           (p->is_shared || store_instances(p, error)) && package_list_files(p, error);
}

void package_free(package *p)
{
    for (uint32_t i = 0; !p->shared && p->prototypes && i < p->recipe->layer_count; i++)
        prototype_free(&p->prototypes[i]);
    package_free_stored(p);
    writer_free(&p->regions);
    arena_free(&p->impostors.memory);
    for (int i = 0; i < PART_COUNT; i++) midori_buffer_free(&p->parts[i]);
    scatter_free(&p->scatter);
    arena_free(&p->memory);
}
