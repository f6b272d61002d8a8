/* Leaves and umbels on their hinges, and moss. Each stays within the shape that the grower found
 * room for. Every tangent is in the plane of the hinge and the rest normal, so a shader can
 * recover the hinge from it. */
#include "base/color.h"
#include "build/cling/parts.h"

#define LEAN_FROM_HOST 0.45f /* of a normal, toward the host's */
#define LEAN_TO_SKY 0.2f
#define FOLD_LEAN 0.25f
#define STALK_SHADE 0.6f

typedef struct blade_grid {
    uint32_t rows, columns;
} blade_grid;

static const blade_grid grids[] = {[DETAIL_BLADE] = {1, 1},
                                   [DETAIL_FLAT] = {1, 1},
                                   [DETAIL_FOLDED] = {1, 2},
                                   [DETAIL_CURVED] = {2, 2}};

typedef struct leaf {
    mesh *mesh;
    const plant_organ *organ;
    const kit_card *card;
    hinge hinge;
    vec3 side, tint;
    vec3 lean; /* added to each normal; in the leaf's frame */
    float half_width;
} leaf;

static leaf_detail detail_of(organ_sort sort, leaf_detail detail)
{
    if (sort == SORT_MOSS) return DETAIL_BLADE;
    return sort == SORT_LEAF || detail < DETAIL_FOLDED ? detail : DETAIL_FLAT;
}

mesh_size organ_size(organ_sort sort, leaf_detail detail)
{
    detail = detail_of(sort, detail);
    if (detail == DETAIL_FACETED) return (mesh_size){12, 4};
    blade_grid g = grids[detail];
    uint32_t stalk = detail != DETAIL_BLADE;
    return (mesh_size){(g.rows + 1) * (g.columns + 1) + stalk, (2 * g.rows + stalk) * g.columns};
}

vec3 organ_tint(const cling_builder *b, uint32_t organ)
{
    const organ_hold *held = &b->support->organs[organ];
    vec3 tint =
        b->plant->organs[organ].sort == SORT_LEAF && !b->kit->design.organs[SORT_LEAF].from_file
            ? color_over(held->color, b->kit->design.organs[SORT_LEAF].color)
            : v3(1.0f, 1.0f, 1.0f);
    return v3_scale(tint, held->shade);
}

ALWAYS_INLINE vec3 from_frame(const leaf *l, vec3 v)
{
    return v3_step(v3_step(v3_scale(l->side, v.x), l->organ->axis, v.y), l->organ->normal, v.z);
}

/* `point` and `facing` are in the leaf's frame; `facing.z` is above 0. */
ALWAYS_INLINE void add_point(const leaf *l, vec3 point, vec3 facing, vec2 uv, float shade)
{
    add_hinged(l->mesh, &l->hinge,
               v3_step(l->organ->position, from_frame(l, point), l->organ->size),
               from_frame(l, v3_unit(facing)),
               from_frame(l, v3_unit(v3(facing.z, 0.0f, -facing.x))), uv, v3_scale(l->tint, shade));
}

static void add_blade(const leaf *l, leaf_detail detail)
{
    blade_grid g = grids[detail];
    mesh *m = l->mesh;
    uint32_t first = m->vertex_count, across = g.columns + 1;
    float arch = l->organ->arch, half = 0.5f * l->card->sprig.aspect;
    for (uint32_t row = 0; row <= g.rows; row++) {
        float t = (float)row / (float)g.rows;
        for (uint32_t column = 0; column <= g.columns; column++) {
            float x = 2.0f * (float)column / (float)g.columns - 1.0f;
            add_point(l, hinged_point(arch, x * l->half_width, t),
                      v3_add(l->lean, v3(-FOLD_LEAN * x, arch + 0.4f * (t - 0.5f), 1.0f)),
                      kit_card_uv(l->card, x * half, lerp(HINGED_STALK, 1.0f, t)),
                      lerp(0.86f, 1.0f, t));
        }
    }
    for (uint32_t row = 0; row < g.rows; row++) {
        for (uint32_t low = first + row * across, i = 0; i < g.columns; i++, low++)
            mesh_add_patch(m, (patch){{low, low + 1, low + across + 1, low + across}}, false);
    }
    if (detail == DETAIL_BLADE) return;
    add_point(l, v3(0.0f, 0.0f, 0.0f), v3(0.0f, 0.0f, 1.0f), kit_card_uv(l->card, 0.0f, 0.0f),
              STALK_SHADE);
    for (uint32_t i = 0; i < g.columns; i++)
        mesh_add_triangle(m, m->vertex_count - 1, first + i + 1, first + i);
}

/* A kite from the hinge to the tip, sunk at its middle. */
static void add_faceted(const leaf *l)
{
    float arch = l->organ->arch, half = 0.8f * l->half_width;
    vec3 right = v3_lerp(hinged_point(arch, half, 0.0f), hinged_point(arch, half, 0.5f), 0.6f);
    const vec3 rim[] = {
        {0.0f, 0.0f, 0.0f}, right, hinged_point(arch, 0.0f, 1.0f), {-right.x, right.y, right.z}};
    vec3 middle = v3_lerp(hinged_point(arch, 0.0f, 0.0f), hinged_point(arch, 0.0f, 0.5f), 0.6f);
    for (int i = 0; i < 4; i++) {
        const vec3 corners[] = {middle, rim[i], rim[(i + 1) % 4]};
        vec3 face = v3_cross(v3_sub(corners[1], middle), v3_sub(corners[2], middle));
        for (int n = 0; n < 3; n++)
            add_point(l, corners[n], face,
                      (vec2){0.5f + 0.9f * corners[n].x, 1.0f - 0.9f * corners[n].y}, 1.0f);
        uint32_t last = l->mesh->vertex_count - 1;
        mesh_add_triangle(l->mesh, last - 2, last - 1, last);
    }
}

static void add_cushion(leaf *l)
{
    uint32_t first = l->mesh->vertex_count;
    l->hinge.pivot = v3_step(l->organ->position, l->organ->axis, 0.5f * l->organ->size);
    for (int i = 0; i < 4; i++) {
        float x = i == 1 || i == 2 ? 0.5f : -0.5f, y = i < 2 ? 0.0f : 1.0f;
        add_point(l, v3(x, y, 0.0f), v3(0.0f, 0.0f, 1.0f), kit_card_uv(l->card, x, y), 1.0f);
    }
    mesh_add_patch(l->mesh, (patch){{first, first + 1, first + 2, first + 3}}, false);
}

void organ_mesh(mesh *m, const cling_builder *b, uint32_t organ, leaf_detail detail)
{
    const plant_organ *o = &b->plant->organs[organ];
    const organ_hold *held = &b->support->organs[organ];
    random_key key =
        hash_mix(b->plant->stems[o->stem].key + (uint64_t)(o->birth * 4096.0f / b->support->scale));
    leaf l = {.mesh = m,
              .organ = o,
              .card = &b->kit->cards[kit_rung_card(b->kit->ladders[o->sort].rungs, (uint32_t)key)],
              .hinge = {o->position, octahedral(o->normal), 1.0f, key_unit(key),
                        1.0f - held->hold.give, o->birth + UNFOLDING_LAG * b->support->scale,
                        held->flutter},
              .side = v3_cross(o->axis, o->normal),
              .tint = organ_tint(b, organ)};
    l.half_width = min_f(0.5f * l.card->sprig.aspect, HINGED_HALF_WIDTH);
    vec3 lean = v3_step(v3_scale(held->hold.normal, LEAN_FROM_HOST), VEC3_UP, LEAN_TO_SKY);
    l.lean = v3(v3_dot(lean, l.side), v3_dot(lean, o->axis), v3_dot(lean, o->normal));

    detail = detail_of(o->sort, detail);
    if (o->sort == SORT_MOSS) {
        add_cushion(&l);
    } else if (detail == DETAIL_FACETED) {
        add_faceted(&l);
    } else {
        add_blade(&l, detail);
    }
}
