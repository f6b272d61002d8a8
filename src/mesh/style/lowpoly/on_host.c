/* A lowpoly plant on a host. Each cell keeps the thickest of its stems, and leaves that are spread
 * evenly over what it covers. A leaf that stands for many is enlarged if the host leaves room, and
 * then keeps still, since the grower found room only for the motion of the smaller one. */
#include "mesh/wood/on_host.h"
#include "base/error.h"
#include "geometry/cluster.h"
#include "mesh/style/lowpoly/model.h"
#include "texture/leaf/leaf.h"

#define WOOD_SHARE 0.14f
#define BLOOM_SHARE 0.1f /* for each kind of flower or fruit */
#define OVERLAP 2.6f     /* a leaf's length, over the spread of those that it stands for */
#define LARGEST 5.0f     /* over its own */
#define WORTH_ENLARGING 1.15f
#define OWN_POSE 0.25f /* against lying flat, with its tip down */
#define LIFT 0.15f     /* of its length, at most, so that leaves do not cut one another */
#define SHRINKING 0.85f

enum { MIN_WOOD = 8, LOBED_LEAF = 4, ENOUGH_LEAVES = 90, LLOYD_STEPS = 3 };

typedef struct cell_level {
    wood_level wood;
    facet_list leaves;
} cell_level;

/* Where a point of a leaf is: `x` across, and `t` from its base to its tip. */
static corner leaf_corner(const card *c, float x, float t)
{
    const vec3 own = v3_scale(hinged_point(c->arch, x, t), c->length),
               across = v3_step(c->root, v3_cross(c->axis, c->normal), own.x),
               at = v3_step(v3_step(across, c->axis, own.y), c->normal, own.z);
    return (corner){at, at, c->stem, c->distance};
}

static bool has_room(const support *s, const card *c)
{
    box3 own = BOX3_EMPTY;
    for (int i = 0; i < 9; i++) {
        const int row = i / 3, column = i % 3 - 1;
        own = box3_add(own,
                       hinged_point(c->arch, HINGED_HALF_WIDTH * (float)column, 0.5f * (float)row));
    }
    const vec3 middle = v3_scale(box3_center(own), c->length),
               half = v3_scale(box3_size(own), 0.5f * c->length);
    const oriented_box box = {v3_step(v3_step(c->root, c->axis, middle.y), c->normal, middle.z),
                              {v3_cross(c->axis, c->normal), c->axis, c->normal},
                              {half.x, half.y, half.z}};
    return support_is_clear(s, &box);
}

/* Toward this length, about its middle and lying nearer to the host's plane. */
static void enlarge(card *c, const support *s, float length)
{
    const vec3 middle = leaf_corner(c, 0.0f, 0.4f).position,
               away = s->organs[c->organ].contact.normal;
    for (length = min_f(length, LARGEST * c->length); length > WORTH_ENLARGING * c->length;) {
        card large = *c;
        large.length = length;
        large.normal = v3_unit_or(v3_step(away, c->normal, OWN_POSE), away);
        large.axis =
            v3_across(v3_step(v3(0.0f, -1.0f, 0.0f), c->axis, 2.0f * OWN_POSE), large.normal);
        large.root = v3_step(v3_add(c->root, v3_sub(middle, leaf_corner(&large, 0, 0.4f).position)),
                             away, LIFT * length * key_unit(hash_mix(c->organ)));
        large.organ = NO_SOURCE;
        length *= SHRINKING;
        if (!has_room(s, &large)) continue;
        *c = large;
        return;
    }
}

/* The member nearest to the middle of a cluster. Sets `spread` to their distance from there. */
static card central_card(card_cluster cluster, float *spread)
{
    f32x4 mean = {0};
    for (uint32_t i = 0; i < cluster.count; i++) mean += cluster.points[i] / (float)cluster.count;
    uint32_t nearest = 0;
    float least = 3e38f, sum = 0.0f;
    for (uint32_t i = 0; i < cluster.count; i++) {
        const f32x4 d = cluster.points[i] - mean;
        const float away = square(d[0]) + square(d[1]) + square(d[2]);
        sum += away;
        if (away < least) least = away, nearest = i;
    }
    *spread = sqrtf(sum / (float)cluster.count);
    return *cluster_member(cluster, nearest);
}

static void add_organ(facet_list *l, const lowpoly *lp, const card *c, uint32_t prototype,
                      const leaf_polygon *outline)
{
    const organ_prototype *d = &lp->kit->design.prototypes[prototype];
    const float width = d->is_foliage ? min_f(d->painter.piece.aspect, 2.0f * HINGED_HALF_WIDTH)
                                      : d->painter.aspect * 0.6f;
    const facet_brush brush = {
        lp->slots.of_prototype[prototype], v3_mul(d->painter.colors.base, c->color),
        .light = 0.55f + 0.3f * key_unit(hash_mix(l->count)), .contrast = 0.15f, .mottle = 0.08f};
    facets_begin_piece(l, (facet_piece){.part = card_part(c, &(mesh){0})});
    for (uint32_t i = 0; i < outline->triangle_count; i++) {
        corner corners[3];
        for (int n = 0; n < 3; n++) {
            const vec2 at = outline->points[outline->triangles[i][n]];
            corners[n] = leaf_corner(c, (at.x - 0.5f) * width, 1.0f - at.y);
        }
        facets_add(l, &brush, corners[0], corners[1], corners[2]);
    }
}

/* Kites and fans that are folded along their middles. */
static leaf_polygon outline_of(const organ_prototype *d, bool has_lobes)
{
    static const leaf_polygon kite = {
        4, 2, {{0.5f, 1}, {0.95f, 0.66f}, {0.5f, 0}, {0.05f, 0.66f}}, {{0, 1, 2}, {0, 2, 3}}, 0.5f};
    static const leaf_polygon lobed = {
        6,
        4,
        {{0.5f, 1}, {1, 0.66f}, {0.74f, 0.44f}, {0.5f, 0}, {0.26f, 0.44f}, {0, 0.66f}},
        {{0, 1, 2}, {0, 2, 3}, {0, 3, 4}, {0, 4, 5}},
        0.6f};
    static const leaf_polygon umbel = {
        6,
        4,
        {{0.5f, 0.8f}, {1, 0.65f}, {1, 0.35f}, {0.5f, 0.2f}, {0, 0.35f}, {0, 0.65f}},
        {{0, 1, 2}, {0, 2, 3}, {0, 3, 4}, {0, 4, 5}},
        0.45f};
    return !d->is_foliage ? umbel : has_lobes ? lobed : kite;
}

static bool draw_organs(facet_list *l, const lowpoly *lp, const card_list *list, uint32_t prototype,
                        uint32_t triangles)
{
    const organ_prototype *d = &lp->kit->design.prototypes[prototype];
    const leaf_polygon outline =
        outline_of(d, triangles >= LOBED_LEAF * min_u(list->count, ENOUGH_LEAVES));
    const uint32_t count = min_u(list->count, triangles / outline.triangle_count);
    if (!count) return true;
    f32x4 *points = ARENA_NEW(lp->scratch, f32x4, list->count);
    uint32_t *starts = ARENA_NEW(lp->scratch, uint32_t, count + 1);
    if (!points || !starts) return false;
    for (uint32_t i = 0; i < list->count; i++) {
        const vec3 at = leaf_corner(&list->cards[i], 0.0f, 0.4f).position;
        points[i] = (f32x4){at.x, at.y, at.z, (float)i};
    }
    cluster_points(points, list->count, count, starts);
    for (int step = 0; step < LLOYD_STEPS; step++) {
        if (!cluster_refine(points, count, starts, lp->scratch)) return false;
    }
    /* They are all of one length, which suits their mean spread. */
    card *kept = ARENA_NEW(lp->scratch, card, count);
    float length = 0.0f;
    for (uint32_t i = 0; kept && i < count; i++) {
        float spread = 0.0f;
        kept[i] = central_card(
            (card_cluster){list->cards, points + starts[i], starts[i + 1] - starts[i]}, &spread);
        length += (kept[i].length + OVERLAP * spread) / (float)count;
    }
    for (uint32_t i = 0; kept && i < count; i++) {
        card c = kept[i];
        if (d->is_foliage) enlarge(&c, lp->plant->support, length);
        add_organ(l, lp, &c, prototype, &outline);
    }
    return kept != NULL;
}

static bool draw_level(cell_level *out, const lowpoly *lp, const plant_cell *cell,
                       const card_list lists[MAX_PROTOTYPES], uint32_t triangles)
{
    const uint32_t leaf = design_foliage(&lp->kit->design),
                   for_leaves = min_u(LOBED_LEAF * lists[leaf].count,
                                      (uint32_t)((1.0f - WOOD_SHARE) * (float)triangles));
    straight_runs runs;
    if (!wood_straighten(&runs, lp->plant, cell, 0.0f, lp->scratch) ||
        !wood_fit_to_host(&out->wood, &runs,
                          min_u(max_u(triangles - for_leaves, MIN_WOOD), triangles), lp->scratch) ||
        !facets_begin(&out->leaves, triangles - (uint32_t)out->wood.size.triangles, lp->scratch))
        return false;
    facet_list *l = &out->leaves;
    for (uint32_t i = 0; i < MAX_PROTOTYPES; i++) {
        if (lp->kit->design.prototypes[i].painter.piece.is_bloom &&
            !draw_organs(l, lp, &lists[i], i, (uint32_t)(BLOOM_SHARE * (float)l->room)))
            return false;
    }
    if (!draw_organs(l, lp, &lists[leaf], leaf, l->room - l->count)) return false;
    facets_settle(l, -3e38f, NULL);
    return true;
}

static mesh_size size_of(const cell_level *level)
{
    return (mesh_size){level->wood.size.vertices + 3ull * level->leaves.count,
                       level->wood.size.triangles + level->leaves.count};
}

static bool mesh_cell(midori_asset *asset, const mesh_request *request, const lowpoly *lp,
                      const cell_level *levels, uint32_t cell)
{
    const lod_chain *chain = request->chain;
    const uint32_t materials = asset->info.material_count;
    mesh meshes[MAX_LOD_LEVELS];
    for (uint32_t i = 0; i < chain->count; i++) {
        const cell_level *own = &levels[i];
        const mesh_capacity capacity = {size_of(own),
                                        wood_ring_count(&own->wood) + own->leaves.count, materials};
        if (!mesh_begin(&meshes[i], capacity, &asset->memory, lp->scratch)) return false;
        wood_mesh(&meshes[i], &own->wood, &lp->kit->design.wood, NULL, false);
        for (uint32_t material = 0; material < materials; material++) {
            facets_mesh(&meshes[i], &own->leaves, asset, material);
            mesh_end_submesh(&meshes[i], material);
        }
    }
    const wind_pass wind = {asset, lp->plant, lp->bounds, meshes, chain->count, lp->scratch};
    if (!wind_encode(&wind, request->wind)) return false;
    for (uint32_t i = 0; i < chain->count; i++) {
        midori_level *level = &asset->levels[cell * chain->count + i];
        *level = lowpoly_level(&chain->levels[i], cell);
        mesh_publish(&meshes[i], level);
    }
    return true;
}

bool lowpoly_mesh_on_host(midori_asset *asset, const mesh_request *request, const lowpoly *lp,
                          midori_error *error)
{
    const plant *p = lp->plant;
    const lod_chain *chain = request->chain;
    uint32_t count = 0;
    const plant_cell *cells =
        cut_into_cells(&count, p, bounds_on_host(p), p->support->cell, lp->scratch, error);
    if (!cells) return false;
    cell_level *levels = ARENA_NEW(lp->scratch, cell_level, (size_t)count * chain->count),
               *level = levels;
    mesh_size total = {0, 0};
    uint32_t drawn = 0;

    for (const plant_cell *cell = cells; cell < cells + count; cell++) {
        card_list lists[MAX_PROTOTYPES];
        if (!cards_from_organs(lists, p, cell->organs, cell->organ_count, lp->kit, lp->scratch))
            return fail_out_of_memory(error);
        mesh_size size = {0, 0};
        for (uint32_t i = 0; i < chain->count; i++, level++) {
            if (!draw_level(level, lp, cell, lists,
                            lowpoly_limit(chain, i, (uint32_t)size.triangles)))
                return fail_out_of_memory(error);
            size = size_of(level);
            total = (mesh_size){total.vertices + size.vertices, total.triangles + size.triangles};
        }
        /* It may hold only what this style does not draw, such as moss. */
        if (size_of(level - chain->count).triangles) {
            drawn++;
        } else {
            level -= chain->count;
        }
    }
    count = drawn;
    if (!mesh_fits_budgets(request, total, error)) return false;

    asset->info.cell_count = count;
    asset->info.level_count = count * chain->count;
    asset->levels = ARENA_NEW(&asset->memory, midori_level, asset->info.level_count);
    bool ok = asset->levels != NULL;
    for (uint32_t i = 0; ok && i < count; i++)
        ok = mesh_cell(asset, request, lp, levels + (size_t)i * chain->count, i);
    return ok || fail_out_of_memory(error);
}
