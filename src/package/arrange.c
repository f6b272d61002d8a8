/* Puts a package together as a scene. The ground is meshed and its maps are baked, and each level
 * of each prototype becomes a node with instances. For a view, instances that are out of sight are
 * left out, and the distance that is drawn shrinks until the vertices fit a limit. */
#include "package/arrange.h"

#include "base/error.h"
#include "package/ground/ground.h"

#include <inttypes.h>

#define TEXELS_IN_A_METRE 170.0f
#define GROUND_SPECULAR 0.2f

/* For a view, in metres. */
#define LARGEST_WINDOW 80.0f
#define GROUND_CELL 0.25f
#define VIEWER_CLEARANCE 1.2f /* nothing is drawn that the viewer would stand in */
#define NEAR_GROUND 4.5f      /* just ahead of the viewer, the ground has a finer texture */
#define NEAR_LIFT 0.002f
#define COVER_SHADOW 3.0f /* how far into the view ground cover beside it may cast a shadow */

#define VIEW_COSINE 0.8f /* of the widest angle from the gaze that is in sight */
#define TREE_REACH 4.0f  /* trees are drawn this many times as far away as ground cover */

enum { MIN_GROUND_SIDE = 512, MAX_GROUND_SIDE = 3072, FINEST_COVER = 1024 };
enum { MAX_VIEW_VERTICES = 2500000, FAR_TEXELS = 1280, NEAR_TEXELS = 2048, MIN_CELLS = 64 };

/* A window of the ground, with a material and baked maps of its own. */
typedef struct ground_piece {
    tile_window window;
    uint32_t vertices, texels; /* along a side */
} ground_piece;

typedef struct patch_view {
    const viewpoint *from;
    float half;  /* of the window that is shown */
    float reach; /* within which ground cover is drawn */
} patch_view;

/* The covers are painted again, as finely as this picture can show them. */
static bool bake_ground(const package *p, ground_piece part, uint8_t *albedo, uint8_t *normals,
                        arena *scratch)
{
    uint32_t cover_side = p->recipe->soil.texture_resolution;
    while (cover_side < FINEST_COVER &&
           (float)cover_side < GROUND_TILE_SIZE * (float)part.texels / part.window.size)
        cover_side *= 2;
    ground_detail detail;
    for (int cover = 0; cover < GROUND_COVERS; cover++) {
        if (!ground_paint(detail.maps[cover], p->recipe, (ground_cover)cover, cover_side,
                          p->options.threads, scratch))
            return false;
    }
    heightfield fine;
    return heightfield_make(&fine, &p->terrain, &part.window, part.texels, SAMPLE_FOR_MASKS,
                            p->options.threads, scratch) &&
           ground_relief_make(&detail.relief, p, &fine, part.window.center, scratch) &&
           ground_bake(p, &fine, &detail, albedo, normals, p->options.threads);
}

/* `place` may be NULL. */
static void add_ground(scene *s, const package *p, ground_piece part, const scene_instance *place)
{
    uint32_t side = part.texels;
    uint8_t *albedo = arena_push(&s->memory, (size_t)side * side, 4),
            *normals = arena_push(&s->memory, (size_t)side * side, 4);
    midori_level mesh;
    arena scratch = {0};
    s->memory.failed = s->memory.failed || !bake_ground(p, part, albedo, normals, &scratch) ||
                       !heightfield_mesh(&mesh, &p->maps, part.window, part.vertices, &s->memory);
    arena_free(&scratch);
    if (s->memory.failed) return;
    const midori_image maps[] = {
        {"ground_albedo", side, side, .pixels = albedo},
        {"ground_normal", side, side, normals, .is_normal_map = true, .is_linear = true}};
    pbr_material material = material_plain(slot_formats[SLOT_TERRAIN].name, MIDORI_ROLE_HOST,
                                           v3(1.0f, 1.0f, 1.0f), 1.0f, GROUND_SPECULAR);
    material.maps[MAP_COLOR] = 0;
    material.maps[MAP_NORMAL] = 1;
    scene_add_material(s, material, maps, NULL);
    scene_add_node(s, (scene_node){mesh.name, .instances = place, place != NULL}, &mesh,
                   s->material_count - 1);
}

/* A scene with the materials of every set's prototype, one set after another. */
static scene begin_scene(const package *p)
{
    scene s = {.name = p->recipe->name};
    for (uint32_t set = 0; set < p->scatter.set_count; set++) {
        const midori_asset *asset = p->sets[set].asset;
        for (uint32_t i = 0; i < asset->info.material_count; i++)
            scene_add_material(&s, asset->materials[i], asset->images, NULL);
    }
    return s;
}

/* The index of the level that an instance is drawn with, or SCENE_NONE if it is out of sight. */
static uint32_t level_in_view(const package *p, const patch_view *view, const package_set *set,
                              vec3 position)
{
    const midori_asset *asset = set->asset;
    vec3 away = v3_sub(position, view->from->eye), gaze = view->from->gaze;
    gaze = v3_unit(v3(gaze.x, 0.0f, gaze.z));
    float distance = sqrtf(square(away.x) + square(away.z)), height = asset->info.bounds_max[1];
    float ahead = away.x * gaze.x + away.z * gaze.z + (set->is_tree ? 2.0f * height : COVER_SHADOW);
    if (fabsf(position.x) > view->half || fabsf(position.z) > view->half ||
        ahead < VIEW_COSINE * distance ||
        distance < (set->is_tree ? TREE_CLEARANCE : VIEWER_CLEARANCE) ||
        distance > view->reach * (set->is_tree ? TREE_REACH : 1.0f))
        return SCENE_NONE;
    const patch_profile *profile =
        p->options.profile == MIDORI_PROFILE_MOBILE ? &p->recipe->mobile : &p->recipe->console;
    uint32_t level = 0;
    while (level + 1 < asset->info.level_count &&
           (set->is_tree ? height / distance < asset->levels[level].screen_height
                         : distance > profile->max_distances[level]))
        level++;
    return level;
}

/* Counts the instances that are drawn with one level, and lists them unless `out` is NULL. Without
 * a view, all are drawn with the finest. */
static uint32_t list_instances(const package *p, const patch_view *view, const package_set *set,
                               uint32_t level, scene_instance *out)
{
    const vec3 cool = {0.72f, 0.82f, 0.86f}, warm = {1.0f, 1.0f, 0.9f};
    uint32_t count = 0;
    for (uint32_t c = 0; c < scatter_chunk_count(&p->scatter); c++) {
        const scatter_chunk *chunk = &set->placed->chunks[c];
        for (uint32_t i = 0; i < chunk->count; i++) {
            const scatter_record *r = &chunk->records[i];
            if (level != (view ? level_in_view(p, view, set, r->position) : 0)) continue;
            if (out)
                out[count] =
                    (scene_instance){r->position, v3(r->width, r->height, r->width), r->yaw,
                                     v3_lerp(cool, warm, r->color_variation), r->tilt};
            count++;
        }
    }
    return count;
}

/* Adds a node for each level of each set that has instances, unless `s` is NULL. Returns how many
 * vertices those draw. */
static uint64_t add_sets(scene *s, const package *p, const patch_view *view)
{
    uint64_t vertices = 0;
    uint32_t first_material = 0;
    for (const package_set *set = p->sets; set < p->sets + p->scatter.set_count; set++) {
        for (uint32_t level = 0; level < (view ? set->asset->info.level_count : 1); level++) {
            uint32_t count = list_instances(p, view, set, level, NULL);
            vertices += (uint64_t)count * set->asset->levels[level].vertex_count;
            scene_instance *list = s && count ? ARENA_NEW(&s->memory, scene_instance, count) : NULL;
            if (!list) continue;
            list_instances(p, view, set, level, list);
            scene_add_node(s, (scene_node){set->stem, .instances = list, count},
                           &set->asset->levels[level], first_material);
        }
        first_material += set->asset->info.material_count;
    }
    return vertices;
}

bool arrange_patch(scene *s, const package *p, midori_error *error)
{
    *s = begin_scene(p);
    uint64_t count = p->scatter.instance_count;
    if (count > MAX_SCENE_INSTANCES)
        return FAIL(error, MIDORI_ERROR_BUDGET, "",
                    "%" PRIu64 " instances are too many for a scene (limit %d)", count,
                    MAX_SCENE_INSTANCES);
    if (p->maps.side > MIDORI_MAX_MESH_RESOLUTION)
        return FAIL(error, MIDORI_ERROR_INVALID, "map_resolution", "must be at most %d for a scene",
                    MIDORI_MAX_MESH_RESOLUTION);
    float texels = clamp_f(TEXELS_IN_A_METRE * p->maps.size, MIN_GROUND_SIDE, MAX_GROUND_SIDE);
    add_ground(s, p, (ground_piece){{.size = p->maps.size}, p->maps.side, (uint32_t)texels}, NULL);
    add_sets(s, p, NULL);
    return true;
}

/* The whole window, and a finer piece ahead of the viewer that lies just over whole cells of it. */
static void add_ground_in_view(scene *s, const package *p, const patch_view *view)
{
    static const scene_instance places[] = {{.scale = {1, 1, 1}, .tint = {1, 1, 1}},
                                            {{0, NEAR_LIFT, 0}, {1, 1, 1}, .tint = {1, 1, 1}}};
    float window = 2.0f * view->half;
    uint32_t cells = max_u((uint32_t)(window / GROUND_CELL), MIN_CELLS);
    add_ground(s, p, (ground_piece){{.size = window}, cells + 1, FAR_TEXELS}, &places[0]);

    float cell = window / (float)cells;
    uint32_t last = (uint32_t)((view->from->eye.x + view->half) / cell),
             near_cells = (uint32_t)min_f(NEAR_GROUND / cell, (float)last);
    float center = ((float)last - 0.5f * (float)near_cells) * cell - view->half;
    add_ground(
        s, p,
        (ground_piece){{{center, center}, (float)near_cells * cell}, near_cells + 1, NEAR_TEXELS},
        &places[1]);
}

scene arrange_patch_view(const package *p, viewpoint *from)
{
    float window = min_f(p->recipe->size, LARGEST_WINDOW);
    *from = choose_viewpoint(p, window);
    patch_view view = {from, 0.5f * window, LARGEST_WINDOW};
    scene s = begin_scene(p);
    add_ground_in_view(&s, p, &view);
    if (s.memory.failed) return s;

    const midori_level *far = &s.nodes[0].mesh, *near = &s.nodes[1].mesh;
    s.ground = 3e38f;
    for (size_t v = 0; v < far->vertex_count; v++)
        s.ground = min_f(s.ground, far->positions[3 * v + 1] - 0.01f);
    while (far->vertex_count + near->vertex_count + add_sets(NULL, p, &view) > MAX_VIEW_VERTICES)
        view.reach *= 0.75f;
    add_sets(&s, p, &view);
    return s;
}
