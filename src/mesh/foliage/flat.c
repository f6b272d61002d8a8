/* Flat cards into quads, a block at a time. */
#include "mesh/foliage/card_block.h"
#include "mesh/foliage/foliage.h"
#include "mesh/foliage/quads.h"

#define CARD_TWIST 0.8f /* for each radian of arch, so that no card is ever wholly edge-on */
/* Of the normal across one card. On one as wide as its crown, the two edges' would cancel. */
#define MAX_SWING 1.2f

/* The corners of a cell's outline, in card lengths. The first two are at its foot. */
typedef struct card_corners {
    float x[4], y[4];
} card_corners;

typedef struct flat_mesher {
    const foliage_batch *batch;
    const kit *kit;
    const light *light;
    float blend;
    card_corners corners[MAX_KIT_CARDS]; /* these two are set for the batch's own cells */
    quad_picture pictures[MAX_KIT_CARDS];
} flat_mesher;

static void describe_cells(flat_mesher *f, uint32_t prototype)
{
    const float root_shade = foliage_root_shade(&f->kit->design.prototypes[prototype]);
    for (uint32_t i = 0; i < f->kit->card_count; i++) {
        const kit_card *cell = &f->kit->cards[i];
        if (cell->prototype != prototype) continue;
        const card_corners own = {
            {cell->foot_left, cell->foot_right, cell->tip_right, cell->tip_left},
            {0.0f, 0.0f, cell->top, cell->top}};
        f->corners[i] = own;
        quad_picture *picture = &f->pictures[i];
        for (int n = 0; n < 4; n++) {
            picture->front[n] = picture->back[n] = kit_card_uv(cell, own.x[n], own.y[n]);
            picture->shades[n] = quad_shade(n < 2 ? root_shade : 1.0f);
        }
    }
}

/* The face that is most often seen, and lit, is the front. */
ALWAYS_INLINE vec3 front_of(vec3 normal, const normal_field *field)
{
    return v3_scale(normal, select_f(v3_dot(normal, field->normal) < 0.0f, -1.0f, 1.0f));
}

/* From the card's root. It is `across` metres to the side, and `y` of its length along. */
ALWAYS_INLINE vec3 corner_offset(vec3 axis, vec3 side, vec3 face, float length, float arch,
                                 float across, float y)
{
    const vec3 flat = v3_step(v3_scale(axis, y * length), side, across);
    return v3_step(flat, face, across * y * (arch * CARD_TWIST));
}

/* `outline` has the corners' four x and then their four y. `q` comes in with the roots' distances
 * at its first corner. */
WIDE_KERNEL static void shape_quads(quad_block *restrict q, const card_block *restrict b,
                                    const clump_block *restrict clumps,
                                    const block_floats *restrict outline, const light *restrict l,
                                    float blend)
{
    const size_t lanes = block_lanes(b->count);
    block_floats at_roots[3], slopes[3];
    for (size_t i = 0; i < lanes; i++) {
        const clump own = clump_block_get(clumps, i);
        const normal_field field = light_normals_near(l, &own, card_block_center(b, i));
        const vec3 face = front_of(block_get(b->normal, i), &field);
        const vec3 side = v3_cross(block_get(b->axis, i), face);
        block_set(q->face, i, face);
        block_set(q->side, i, side);
        block_set(at_roots, i,
                  v3_lerp(face, normal_field_at(&field, block_get(b->root, i)), blend));
        const vec3 slope = v3_scale(field.slope, blend);
        const float foot = (outline[1][i] - outline[0][i]) * b->length[i] * b->widen[i];
        const float swing = v3_length(v3_mul(slope, side)) * foot;
        block_set(slopes, i, v3_scale(slope, MAX_SWING / max_f(swing, MAX_SWING)));
    }
    for (size_t i = 0; i < lanes; i++) {
        const float length = b->length[i], distance = q->distances[0][i];
#pragma GCC unroll 4
        for (size_t n = 0; n < 4; n++) {
            const float across = outline[n][i] * (length * b->widen[i]), y = outline[4 + n][i];
            const vec3 offset = corner_offset(block_get(b->axis, i), block_get(q->side, i),
                                              block_get(q->face, i), length, b->arch[i], across, y);
            block_set(q->positions + 3 * n, i, v3_add(block_get(b->root, i), offset));
            block_set(q->normals + 3 * n, i,
                      v3_add(block_get(at_roots, i), v3_mul(block_get(slopes, i), offset)));
            q->distances[n][i] = distance + y * length;
        }
    }
}

/* For the quads that the mesh is about to be given. */
static void add_parts(mesh *m, const card *restrict cards, uint32_t count)
{
    assert(m->part_count + count <= m->capacity.parts);
    mesh_part *restrict parts = m->parts + m->part_count;
    const uint32_t first = m->vertex_count;
    for (uint32_t i = 0; i < count; i++) {
        /* One member at a time: a copy of a whole temporary would stall on store forwarding. */
        mesh_part *part = &parts[i];
        const card *c = &cards[i];
        part->kind = PART_FOLIAGE, part->stem = c->stem, part->source = c->organ;
        part->root = c->root, part->axis = c->axis, part->normal = c->normal;
        part->length = c->length, part->distance = c->distance, part->cell = c->cell;
        part->first_vertex = first + 4 * i, part->vertex_count = 4, part->back_offset = 0;
    }
    m->part_count += count;
}

static void add_block(const flat_mesher *f, const quad_writer *w, const card *cards, size_t left)
{
    card_block b;
    clump_block clumps;
    card_block_load(&b, cards, left, f->kit);
    card_block_clumps(&clumps, &b, f->batch->list.plant, f->light);

    quad_block q;
    q.count = b.count;
    const void *corners[BLOCK_ITEMS];
    for (size_t i = 0; i < b.count; i++) {
        const card *c = &cards[i];
        corners[i] = &f->corners[c->cell];
        q.pictures[i] = &f->pictures[c->cell];
        q.colors[i] = quad_color(c->color);
        q.distances[0][i] = c->distance;
    }
    block_pad(q.distances, 1, b.count);
    block_floats outline[8];
    block_gather(outline, 8, corners, b.count);
    shape_quads(&q, &b, &clumps, outline, f->light, f->blend);

    add_parts(w->mesh, cards, (uint32_t)b.count);
    quads_add(w, &q);
}

/* Moves the card until its quad is clear of the plant's obstacle. False if it finds no room. */
static bool find_room(card *c, const flat_mesher *f)
{
    const clump *own = &f->light->clumps[f->batch->list.plant->stems[c->stem].clump];
    const card_corners *outline = &f->corners[c->cell];
    vec3 corners[4];
    uint32_t indices[6] = {0, 1, 2, 0, 2, 3};
    const mesh trial = {
        .positions = (float *)corners, .indices = indices, .vertex_count = 4, .index_count = 6};
    card_verdict verdict = CARD_MOVED;
    for (uint32_t tries = 0; verdict == CARD_MOVED; tries++) {
        const normal_field field = light_normals_near(f->light, own, card_center(c, f->kit));
        const vec3 face = front_of(c->normal, &field), side = v3_cross(c->axis, face);
        for (int n = 0; n < 4; n++) {
            const float across = outline->x[n] * (c->length * c->widen);
            corners[n] = v3_add(c->root, corner_offset(c->axis, side, face, c->length, c->arch,
                                                       across, outline->y[n]));
        }
        verdict = card_give_way(c, f->batch, &trial, 0, 0, tries);
    }
    return verdict == CARD_CLEAR;
}

static void add_block_beside_obstacle(const flat_mesher *f, const quad_writer *w, const card *cards,
                                      size_t left)
{
    card clear[BLOCK_ITEMS];
    const size_t count = min_u64(left, BLOCK_ITEMS);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        clear[kept] = cards[i];
        kept += find_room(&clear[kept], f);
    }
    w->mesh->lost_cards += (uint32_t)(count - kept);
    if (kept) add_block(f, w, clear, kept);
}

void foliage_mesh_flat(mesh *m, const foliage_batch *b, const kit *k, const light *l)
{
    const uint32_t prototype = k->cards[b->list.cards->cell].prototype;
    const uint32_t count = b->list.count - b->replaced;
    flat_mesher f;
    f.batch = b;
    f.kit = k;
    f.light = l;
    f.blend = foliage_normal_blend(b, k);
    describe_cells(&f, prototype);

    const quad_writer w = quads_begin(m, count, b->two_faced, underside_of(k, prototype));
    for (uint32_t i = 0; i < count; i += BLOCK_ITEMS) {
        if (b->list.plant->obstacle) {
            add_block_beside_obstacle(&f, &w, b->list.cards + i, count - i);
        } else {
            add_block(&f, &w, b->list.cards + i, count - i);
        }
    }
    quads_end(&w);
}
