/* Modelled sprigs into triangles. A leaf is a kite of two triangles, folded along its midrib, and
 * its back shows the leaf's underside. */
#include "mesh/foliage/models.h"
#include "mesh/foliage/quads.h"

#define SKYWARD 0.45f    /* leaves turn their upper side to the light */
#define OWN_NORMAL 0.55f /* of the bend out of the crown, which a leaf does without */
#define FOOT_SHADE 0.8f
#define FRUIT_WIDTH 0.43f   /* radius over length */
#define FRUIT_SKYWARD 0.45f /* added to its normals, since it hangs in the light of the leaves */
#define FRUIT_INSET 0.42f   /* keeps its texels inside its picture */

static const card *modelled_card(const foliage_batch *b, uint32_t i)
{
    return &b->list.cards[b->list.count - b->replaced + i * (b->replaced / b->model_count)];
}

/* A direction of the model, in the plant. */
ALWAYS_INLINE vec3 turned(const card *c, vec3 way)
{
    return v3_step(v3_step(v3_scale(v3_cross(c->axis, c->normal), way.x), c->axis, way.y),
                   c->normal, way.z);
}

ALWAYS_INLINE vec3 placed(const card *c, vec3 point)
{
    return v3_step(c->root, turned(c, point), c->length);
}

/* As on a card, so that twigs and leaves bend together in the wind. */
ALWAYS_INLINE float distance_at(const card *c, vec3 position)
{
    return c->distance + v3_distance(position, c->root);
}

static void end_model(mesh *m, const card *c, uint32_t first_vertex)
{
    mesh_part part = card_part(c, m);
    part.kind = PART_MODEL;
    part.first_vertex = first_vertex;
    if (m->vertex_count > first_vertex) mesh_end_part(m, part);
}

/* Where some twigs of one model are in the plant. */
typedef struct twig_block {
    block_floats foot[3], tip[3], along[3], side[3], other[3];
    block_floats radius, foot_distance, tip_distance, tip_v;
} twig_block;

WIDE_KERNEL static void place_twigs(twig_block *restrict b, const card *restrict c, size_t count)
{
    const size_t padded = block_lanes(count);
    for (size_t i = 0; i < padded; i++) {
        const vec3 step = turned(c, v3_sub(block_get(b->tip, i), block_get(b->foot, i)));
        const vec3 foot = placed(c, block_get(b->foot, i)), tip = v3_step(foot, step, c->length);
        const float length = v3_length(step);
        const vec3 along =
            v3_select(length > 1e-12f, v3_scale(step, 1.0f / (length + 1e-24f)), c->axis);
        const vec3 side = v3_across_or(c->normal, along, c->axis);
        block_set(b->foot, i, foot);
        block_set(b->tip, i, tip);
        block_set(b->along, i, along);
        block_set(b->side, i, side);
        block_set(b->other, i, v3_cross(along, side));
        b->tip_v[i] = -length / (PI * b->radius[i] + 1e-9f);
        b->radius[i] *= c->length;
        b->foot_distance[i] = distance_at(c, foot);
        b->tip_distance[i] = distance_at(c, tip);
    }
}

/* Each is a ring, whose first vertex is repeated, and a point. */
static void add_twigs(mesh *m, const card *c, const model_twig *twigs, uint32_t count, f32x4 color)
{
    static const vec2 turns[TWIG_SIDES + 1] = {
        {1.0f, 0.0f}, {-0.5f, 0.8660254f}, {-0.5f, -0.8660254f}, {1.0f, 0.0f}};
    twig_block b = {0};
    for (size_t i = 0; i < count; i++) {
        const model_twig *twig = &twigs[i];
        block_set(b.foot, i, twig->foot);
        block_set(b.tip, i, twig->tip);
        b.radius[i] = twig->radius;
    }
    place_twigs(&b, c, count);

    uint32_t first = m->vertex_count, *indices = mesh_add_triangles(m, count * TWIG_SIDES);
    vertex_cursor to = mesh_add_vertices(m, count * (TWIG_SIDES + 2));
    for (size_t i = 0; i < count; i++, first += TWIG_SIDES + 2) {
        const f32x4 foot = lanes(block_get(b.foot, i)), side = lanes(block_get(b.side, i)),
                    other = lanes(block_get(b.other, i));
        for (int n = 0; n <= TWIG_SIDES; n++) {
            const f32x4 out = side * turns[n].x + other * turns[n].y;
            cursor_write(&to, foot + out * b.radius[i], out, other * turns[n].x - side * turns[n].y,
                         (vec2){(float)n / TWIG_SIDES, 0.0f}, color, b.foot_distance[i]);
        }
        cursor_write(&to, lanes(block_get(b.tip, i)), lanes(block_get(b.along, i)), side,
                     (vec2){0.5f, b.tip_v[i]}, color, b.tip_distance[i]);
        for (uint32_t n = first; n < first + TWIG_SIDES; n++, indices += 3)
            write_triangle(indices, n, n + 1, first + TWIG_SIDES + 1);
    }
}

void models_mesh_twigs(mesh *m, const foliage_batch *b, const kit *k, const light *l)
{
    const wood_design *wood = &k->design.wood;
    for (uint32_t i = 0; i < b->model_count; i++) {
        const card *c = modelled_card(b, i);
        const sprig_model *model = model_of(c, k);
        uint32_t first_vertex = m->vertex_count;
        vec3 color = wood_color(b->list.plant, wood, l, c->root, 0.0f);
        for (uint32_t n = 0; n < model->twig_count; n += BLOCK_ITEMS)
            add_twigs(m, c, model->twigs + n, min_u(model->twig_count - n, BLOCK_ITEMS),
                      lanes(color));
        end_model(m, c, first_vertex);
    }
}

typedef struct part_mesher {
    mesh *mesh;
    const card *card;
    const kit_card *picture;
    vec3 foot, axis, normal, side, color;
    float length;
} part_mesher;

/* `x` and `y` are where it is on the part's picture. */
static void add_point(const part_mesher *p, vec3 position, vec3 face, float x, float y)
{
    vec3 normal = v3_unit(face);
    vec3 tangent = v3_across(p->side, normal);
    float handedness = v3_dot(v3_cross(normal, tangent), p->axis) < 0.0f ? -1.0f : 1.0f;
    mesh_add_vertex(p->mesh,
                    &(vertex){position, normal, tangent, handedness, kit_card_uv(p->picture, x, y),
                              v3_scale(p->color, lerp(FOOT_SHADE, 1.0f, y)),
                              distance_at(p->card, position)});
}

/* Its picture is projected through it from the front. */
static void add_fruit(const part_mesher *p, card_grid g)
{
    const part_kite *kite = &p->picture->kite;
    float middle = kite->foot + 0.5f * kite->length, inset = FRUIT_INSET * kite->length;
    vec3 center = v3_step(p->foot, p->axis, 0.5f * p->length);
    uint32_t foot = p->mesh->vertex_count;
    add_point(p, p->foot, v3_scale(p->axis, -1.0f), 0.0f, middle - inset);
    for (uint32_t row = 0; row < g.rows; row++) {
        float down = PI * ((float)row + 1.0f) / ((float)g.rows + 1.0f);
        for (uint32_t i = 0; i < g.columns; i++) {
            vec3 out = v3_scale(v3_turn(p->normal, p->side, TAU * (float)i / (float)g.columns),
                                sin_f(down));
            vec3 position = v3_step(v3_step(center, out, FRUIT_WIDTH * p->length), p->axis,
                                    -0.5f * cos_f(down) * p->length);
            add_point(p, position,
                      v3_step(v3_step(out, p->axis, -cos_f(down)), VEC3_UP, FRUIT_SKYWARD),
                      inset * v3_dot(out, p->side), middle - inset * cos_f(down));
        }
    }
    add_point(p, v3_step(p->foot, p->axis, p->length), p->axis, 0.0f, middle + inset);
    mesh_join_rings(p->mesh, foot, g.columns);
}

static normal_field normals_of(const card *c, const plant *p, const kit *k, const light *l)
{
    return light_normals_near(l, &l->clumps[p->stems[c->stem].clump], card_center(c, k));
}

static void mesh_fruit(mesh *m, const foliage_batch *b, const kit_card *pictures, const kit *k)
{
    for (uint32_t i = 0; i < b->model_count; i++) {
        const card *c = modelled_card(b, i);
        const sprig_model *model = model_of(c, k);
        const uint32_t first = m->vertex_count;
        for (const model_part *part = model->parts; part < model->parts + model->part_count;
             part++) {
            part_mesher p = {m,
                             c,
                             &pictures[part->picture],
                             .foot = placed(c, part->foot),
                             .axis = turned(c, part->axis),
                             .color = v3_mul(c->color, part->tint),
                             .length = part->length * c->length};
            p.normal = v3_across(turned(c, part->normal), p.axis);
            p.side = v3_cross(p.axis, p.normal);
            add_fruit(&p, fruit_grid(c, model));
        }
        end_model(m, c, first);
    }
}

/* The corners of a kite are its foot, one side of its waist, its tip, and the other side. */
static void kite_uvs(vec2 uvs[4], const kit_card *picture)
{
    const float half = 0.5f * picture->sprig.aspect, waist = picture->kite.waist;
    uvs[0] = kit_card_uv(picture, 0.0f, 0.0f);
    uvs[1] = kit_card_uv(picture, half, waist);
    uvs[2] = kit_card_uv(picture, 0.0f, 1.0f);
    uvs[3] = kit_card_uv(picture, -half, waist);
}

static quad_picture kite_picture(const kit_card *front, const kit_card *back)
{
    const f32x4 waist = quad_shade(lerp(FOOT_SHADE, 1.0f, front->kite.waist));
    quad_picture picture = {.shades = {quad_shade(FOOT_SHADE), waist, quad_shade(1.0f), waist}};
    kite_uvs(picture.front, front);
    kite_uvs(picture.back, back);
    return picture;
}

/* Some parts of one model, and the shapes of their pictures. */
typedef struct kite_block {
    union {
        struct {
            block_floats foot[3], axis[3], normal[3], length, fold;
        };
        block_floats part[12];
    };
    block_floats pictured_foot, pictured_length, waist, half_width;
} kite_block;

/* What the kites of one sprig share. */
typedef struct kite_sprig {
    card card;
    normal_field normals;
    float blend, skyward;
} kite_sprig;

ALWAYS_INLINE void set_corner(quad_block *q, size_t i, size_t corner, const kite_sprig *s,
                              vec3 position, vec3 face)
{
    block_set(q->positions + 3 * corner, i, position);
    block_set(q->normals + 3 * corner, i,
              v3_lerp(face, normal_field_at(&s->normals, position), s->blend));
    q->distances[corner][i] = distance_at(&s->card, position);
}

WIDE_KERNEL static void shape_kites(quad_block *restrict q, const kite_block *restrict b,
                                    const kite_sprig *restrict s)
{
    const size_t padded = block_lanes(q->count);
    block_floats axes[3], cosines, sines;
    for (size_t i = 0; i < padded; i++) {
        const vec3 axis = turned(&s->card, block_get(b->axis, i));
        const vec3 own = turned(&s->card, block_get(b->normal, i));
        const vec3 raised = v3(own.x, own.y + s->skyward, own.z);
        /* Its own normal is at right angles to its axis, so at least 1 - skyward is left. */
        vec3 face = v3_step(raised, axis, -v3_dot(raised, axis));
        face = v3_scale(face, 1.0f / max_f(v3_length(face), 1e-12f));
        block_set(axes, i, axis);
        block_set(q->face, i, face);
        block_set(q->side, i, v3_cross(axis, face));
        /* A fold is at most a right angle, so the series needs no other range. */
        const float fold = b->fold[i], rest = 0.5f * PI - fabsf(fold);
        sines[i] = SINE_SERIES(fold, fold * fold);
        cosines[i] = SINE_SERIES(rest, rest * rest);
    }
    for (size_t i = 0; i < padded; i++) {
        const vec3 axis = block_get(axes, i), face = block_get(q->face, i),
                   side = block_get(q->side, i);
        const float length = b->length[i] * s->card.length / b->pictured_length[i],
                    half = b->half_width[i] * length;
        const vec3 foot =
            v3_step(placed(&s->card, block_get(b->foot, i)), axis, -b->pictured_foot[i] * length);
        const vec3 waist =
            v3_step(v3_step(foot, axis, b->waist[i] * length), face, sines[i] * half);
        const vec3 tilted = v3_scale(face, cosines[i]);
        set_corner(q, i, 0, s, foot, face);
        set_corner(q, i, 1, s, v3_step(waist, side, cosines[i] * half),
                   v3_step(tilted, side, -sines[i]));
        set_corner(q, i, 2, s, v3_step(foot, axis, length), face);
        set_corner(q, i, 3, s, v3_step(waist, side, -cosines[i] * half),
                   v3_step(tilted, side, sines[i]));
    }
}

static void add_kites(const quad_writer *w, const kite_sprig *s, const model_part *parts,
                      size_t left, const kit_card *cells, const quad_picture *pictures)
{
    static_assert(offsetof(model_part, tint) == 11 * sizeof(float), "a part's shape is first");
    quad_block q;
    kite_block b;
    q.count = min_u64(left, BLOCK_ITEMS);
    const size_t padded = block_lanes(q.count);
    for (size_t i = 0; i < padded; i++) {
        const model_part *part = &parts[min_u64(i, left - 1)];
        const kit_card *cell = &cells[part->picture];
        b.pictured_foot[i] = cell->kite.foot;
        b.pictured_length[i] = cell->kite.length;
        b.waist[i] = cell->kite.waist;
        b.half_width[i] = 0.5f * cell->sprig.aspect;
        q.pictures[i] = &pictures[part->picture];
        q.colors[i] = quad_color(v3_mul(s->card.color, part->tint));
    }
    block_load(b.part, COUNT_OF(b.part), parts, sizeof *parts, q.count);
    shape_kites(&q, &b, s);
    quads_add(w, &q);
}

void models_mesh_parts(mesh *m, const foliage_batch *b, const kit *k, const light *l)
{
    if (!b->model_count) return;
    const part_form form = model_of(modelled_card(b, 0), k)->form;
    const uint32_t prototype = k->cards[b->list.cards->cell].prototype;
    const kit_card *cells = &k->cards[k->card_sets[prototype].part_cards];
    if (form == PART_FRUIT) {
        mesh_fruit(m, b, cells, k);
        return;
    }
    /* The back of a leaf shows its underside. */
    const bool are_leaves = form == PART_LEAF;
    quad_picture pictures[PART_PICTURES];
    for (int i = 0; i < (are_leaves ? PART_PICTURES : 1); i++)
        pictures[i] = kite_picture(&cells[i], &cells[are_leaves ? PART_BACK : i]);
    kite_sprig s = {.blend = (are_leaves ? 1.0f - OWN_NORMAL : 1.0f) * foliage_normal_blend(b, k),
                    .skyward = are_leaves ? SKYWARD : 0.0f};

    uint32_t kites = 0;
    for (uint32_t i = 0; i < b->model_count; i++)
        kites += model_of(modelled_card(b, i), k)->part_count;
    const quad_writer w = quads_begin(m, kites, b->two_faced, underside_of(k, prototype));
    for (uint32_t i = 0; i < b->model_count; i++) {
        s.card = *modelled_card(b, i);
        s.normals = normals_of(&s.card, b->list.plant, k, l);
        const sprig_model *model = model_of(&s.card, k);
        const uint32_t first = m->vertex_count;
        for (uint32_t n = 0; n < model->part_count; n += BLOCK_ITEMS)
            add_kites(&w, &s, model->parts + n, model->part_count - n, cells, pictures);
        end_model(m, &s.card, first);
    }
    quads_end(&w);
}
