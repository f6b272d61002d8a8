/* Triangles for foliage on a host: leaves on their stalks, and flat cards. Each stays within the
 * shape that the grower found room for (plant/support.h). Every tangent is in the plane of the
 * hinge and the rest normal, so a shader can recover the hinge from it. */
#include "mesh/foliage/foliage.h"
#include "plant/support.h"

/* How much of each direction is added to a normal. */
#define LEAN_FROM_HOST 0.45f
#define LEAN_TO_SKY 0.2f
#define SHEET_LEAN_TO_SKY 0.42f /* as its leaves' normals lean, on average */
#define FOLD_LEAN 0.25f
#define BOW_LEAN 0.4f

#define BASE_SHADE 0.86f
#define STALK_SHADE 0.6f

/* Vectors are held in SIMD lanes, whose last is 0. */
typedef struct leaf {
    mesh *mesh;
    const card *card;
    const kit_card *cell;
    f32x4 foot, side, axis, normal, tint;
    vec3 lean; /* added to each normal; in the leaf's frame */
    float half_width;
} leaf;

ALWAYS_INLINE f32x4 from_frame(const leaf *l, vec3 v)
{
    return l->side * v.x + l->axis * v.y + l->normal * v.z;
}

/* `point` and `facing` are in the leaf's frame; `facing.z` is above 0. */
ALWAYS_INLINE void write_point(vertex_cursor *to, const leaf *l, vec3 point, vec3 facing, vec2 uv,
                               float shade)
{
    float across2 = square(facing.x) + square(facing.z);
    f32x4 scales = 1.0f / f4_sqrt((f32x4){across2 + square(facing.y), across2, 1.0f, 1.0f});
    cursor_write(to, l->foot + from_frame(l, point) * l->card->length,
                 from_frame(l, facing) * scales[0],
                 (l->side * facing.z - l->normal * facing.x) * scales[1], uv, l->tint * shade,
                 l->card->distance);
}

/* Inlined for each grid, so that its loops unroll and its shape is constant. What a row or a column
 * shares is worked out once. */
ALWAYS_INLINE void add_blade(const leaf *l, uint32_t rows, uint32_t columns, bool has_stalk)
{
    mesh *m = l->mesh;
    uint32_t first = m->vertex_count, across = columns + 1, foot = first + (rows + 1) * across;
    const uv_rect rect = l->cell->cell;
    const float arch = l->card->arch, length = l->card->length, distance = l->card->distance;
    const f32x4 wing = l->side * (l->half_width * length),
                cup = l->normal * (hinged_point(0.0f, l->half_width, 0.0f).z * length);
    /* A lane for each column. */
    const f32x4 x = columns == 1 ? (f32x4){-1.0f, 1.0f} : (f32x4){-1.0f, 0.0f, 1.0f};
    const f32x4 sideways = l->lean.x - FOLD_LEAN * x, u = rect.u + rect.width * (0.5f + 0.5f * x);
    const float outward = l->lean.z + 1.0f;
    const f32x4 level2 = sideways * sideways + square(outward), per_level = 1.0f / f4_sqrt(level2);

    vertex_cursor to = mesh_add_vertices(m, foot - first + has_stalk);
#pragma GCC unroll 3
    for (uint32_t row = 0; row <= rows; row++) {
        const float t = (float)row / (float)rows, ahead = l->lean.y + arch + BOW_LEAN * (t - 0.5f);
        const vec3 rib = hinged_point(arch, 0.0f, t);
        const f32x4 middle = l->foot + l->axis * (rib.y * length) + l->normal * (rib.z * length);
        const f32x4 edges[] = {middle + cup - wing, middle + cup + wing};
        const f32x4 facing = l->axis * ahead + l->normal * outward;
        const f32x4 per_length = 1.0f / f4_sqrt(level2 + square(ahead));
        const float v = rect.v + rect.height * ((1.0f - HINGED_STALK) * (1.0f - t));
#pragma GCC unroll 3
        for (uint32_t i = 0; i <= columns; i++) {
            cursor_write(&to, i % columns ? middle : edges[i > 0],
                         (facing + l->side * sideways[i]) * per_length[i],
                         (l->side * outward - l->normal * sideways[i]) * per_level[i],
                         (vec2){u[i], v}, l->tint * lerp(BASE_SHADE, 1.0f, t), distance);
        }
    }
    uint32_t *index = mesh_add_triangles(m, 2 * rows * columns);
    for (uint32_t row = 0; row < rows; row++) {
        for (uint32_t low = first + row * across, i = 0; i < columns; i++, low++, index += 6) {
            uint32_t high = low + across;
            write_triangle(index, low, low + 1, high + 1);
            write_triangle(index + 3, low, high + 1, high);
        }
    }
    if (!has_stalk) return;
    cursor_write(&to, l->foot, l->normal, l->side,
                 (vec2){rect.u + 0.5f * rect.width, rect.v + rect.height}, l->tint * STALK_SHADE,
                 distance);
    for (uint32_t i = 0; i < columns; i++) mesh_add_triangle(m, foot, first + i + 1, first + i);
}

/* A kite from the hinge to the tip, sunk at its middle. */
ALWAYS_INLINE void add_faceted(const leaf *l)
{
    float arch = l->card->arch, half = 0.8f * l->half_width;
    vec3 right = v3_lerp(hinged_point(arch, half, 0.0f), hinged_point(arch, half, 0.5f), 0.6f);
    vec3 middle = v3_lerp(hinged_point(arch, 0.0f, 0.0f), hinged_point(arch, 0.0f, 0.5f), 0.6f);
    const vec3 rim[] = {
        {0.0f, 0.0f, 0.0f}, right, hinged_point(arch, 0.0f, 1.0f), {-right.x, right.y, right.z}};
    uint32_t first = l->mesh->vertex_count;
    vertex_cursor to = mesh_add_vertices(l->mesh, 3 * LEAF_FACETS);
    for (uint32_t i = 0; i < LEAF_FACETS; i++, first += 3) {
        const vec3 corners[] = {middle, rim[i], rim[(i + 1) % LEAF_FACETS]};
        vec3 face = v3_cross(v3_sub(corners[1], middle), v3_sub(corners[2], middle));
        for (const vec3 *c = corners; c < corners + 3; c++)
            write_point(&to, l, *c, face, (vec2){0.5f + 0.9f * c->x, 1.0f - 0.9f * c->y}, 1.0f);
        mesh_add_triangle(l->mesh, first, first + 1, first + 2);
    }
}

ALWAYS_INLINE void add_flat(const leaf *l)
{
    uint32_t first = l->mesh->vertex_count;
    vertex_cursor to = mesh_add_vertices(l->mesh, 4);
    for (int i = 0; i < 4; i++) {
        float x = i == 1 || i == 2 ? 0.5f : -0.5f, y = i < 2 ? 0.0f : 1.0f;
        write_point(&to, l, v3(x * l->card->widen, y, 0.0f), v3_add(l->lean, v3(0.0f, 0.0f, 1.0f)),
                    kit_card_uv(l->cell, x, y), 1.0f);
    }
    mesh_add_patch(l->mesh, (patch){{first, first + 1, first + 2, first + 3}});
}

WIDE_KERNEL static void add_cards(mesh *m, const foliage_batch *b, const kit *k)
{
    const card_grid g = b->grid;
    for (const card *c = b->list.cards; c < b->list.cards + b->list.count; c++) {
        const kit_card *cell = &k->cards[c->cell];
        bool is_sheet = c->organ == NO_SOURCE;
        bool is_flat = is_sheet || k->design.prototypes[cell->prototype].geometry.cushion;
        vec3 side = v3_cross(c->axis, c->normal),
             lean = {0.0f, is_sheet ? SHEET_LEAN_TO_SKY : 0.0f, 0.0f};
        bool has_stalk = g.stalk;
        if (!is_flat) {
            const host_contact *contact = &b->list.plant->support->organs[c->organ].contact;
            lean = v3_step(v3_scale(contact->normal, LEAN_FROM_HOST), VEC3_UP, LEAN_TO_SKY);
            has_stalk &= !(g.only_in_open & is_sheltered(contact));
        }
        const leaf l = {m,
                        c,
                        cell,
                        lanes(c->root),
                        lanes(side),
                        lanes(c->axis),
                        lanes(c->normal),
                        lanes(c->color),
                        v3(v3_dot(lean, side), v3_dot(lean, c->axis), v3_dot(lean, c->normal)),
                        min_f(0.5f * cell->sprig.aspect, HINGED_HALF_WIDTH)};
        mesh_part part = card_part(c, m);
        if (is_flat) {
            part.root = v3_step(c->root, c->axis, 0.5f * c->length); /* it grows from its middle */
            add_flat(&l);
        } else if (g.faceted) {
            add_faceted(&l);
        } else if (g.columns == 1) {
            add_blade(&l, 1, 1, has_stalk);
        } else if (g.rows == 1) {
            add_blade(&l, 1, 2, has_stalk);
        } else {
            add_blade(&l, 2, 2, has_stalk);
        }
        mesh_end_part(m, part);
    }
}

void foliage_mesh_hinged(mesh *m, const foliage_batch *b, const kit *k)
{
    add_cards(m, b, k);
}
