/* Cards into triangles: domed sprigs, arching blades, opaque leaves and turned solids. */
#include "geometry/triangulate.h"
#include "mesh/foliage/foliage.h"
#include "mesh/foliage/undersides.h"
#include "texture/leaf/leaf.h"

#define KEEL_ANGLE 1.1f /* radians at keel = 1 */
#define DOME_KEEL (-0.36f)
#define ROLL_TWIST 1.1f    /* of its mean roll, either way */
#define LEAFLET_DROOP 0.7f /* of the keel */
#define OPAQUE_ROLL 0.5f   /* likewise: from the side, one half of a whole leaf hides the other */
#define FOLD_OVERLAP 0.1f
#define POINT_WIDENING 0.16f /* makes up for the corners that a pointed end cuts off a frond */
#define LEAF_FOLD 0.3f
#define DEEPEST_CUP 0.42f /* of a flower's width, where it has few petals */
#define SHALLOWEST_CUP 0.14f
#define DOUBLE_DOME 0.5f /* likewise: the height of one that is full of petals */
#define HEART_DOME 0.8f  /* of the heart's radius */
#define PETAL_WAVE 0.05f /* of a flower's width: alternate corners of its rim rise and fall */
#define THROAT_SHADE 0.62f
#define SOLID_INSET 0.7f /* keeps a solid's texels inside its picture */

/* Worked out in a short loop of their own, where the processor can overlap their square roots. */
enum { FIELDS_AHEAD = 32 };

typedef struct card_mesher {
    mesh *mesh;
    const foliage_batch *batch;
    const organ_prototype *design;
    const kit_card *cell;
    card card;
    vec3 side;
    normal_field normals;
    float blend, root_shade;
    leaf_polygon outline; /* of a polygon */
} card_mesher;

/* A point of the card's surface. `x` and `y` are where it is on the picture, in card lengths. */
ALWAYS_INLINE void add_point(const card_mesher *c, vec3 position, vec3 face, vec3 along, float x,
                             float y)
{
    vec3 bent = normal_field_at(&c->normals, position);
    vec3 normal = v3_unit_or(v3_lerp(face, bent, c->blend), face);
    vec3 tangent = v3_across(c->side, normal);
    vertex v = {
        .position = position,
        .normal = normal,
        .tangent = tangent,
        .handedness = v3_dot(v3_cross(normal, tangent), along) < 0.0f ? -1.0f : 1.0f,
        .uv = kit_card_uv(c->cell, x, y),
        .color = v3_scale(c->card.color, lerp(c->root_shade, 1.0f, saturate(y / c->cell->top))),
        .distance = c->card.distance + y * c->card.length,
    };
    mesh_add_vertex(c->mesh, &v);
}

/* Its upper face is its own: it may not be turned over, or it would curl upward. */
static bool keeps_its_face(const card_mesher *c)
{
    organ_form form = c->batch->form;
    return form == FORM_BLADE || form == FORM_CUP || form == FORM_TRACED ||
           (c->design->geometry.supple && c->batch->grid.rows > 1);
}

/* Five points across a frond, whose leaflets leave the midrib at less than its keel and then bend
 * past it. */
static void add_drooping_row(const card_mesher *c, vec3 rib, vec3 upper, vec3 along, float t,
                             float keel)
{
    const kit_card *cell = c->cell;
    float width = c->card.length * c->card.widen, y = t * cell->top;
    for (int column = -2; column <= 2; column++) {
        float hand = column < 0 ? -1.0f : 1.0f, share = 0.5f * hand * (float)column;
        float edge = column < 0 ? lerp(cell->foot_left, cell->tip_left, t)
                                : lerp(cell->foot_right, cell->tip_right, t);
        vec3 out = v3_scale(c->side, hand);
        vec3 position = v3_step(rib, v3_turn(out, upper, keel * (1.0f - LEAFLET_DROOP)),
                                fabsf(edge) * width * min_f(share, 0.5f));
        position = v3_step(position, v3_turn(out, upper, keel * (1.0f + LEAFLET_DROOP)),
                           fabsf(edge) * width * max_f(share - 0.5f, 0.0f));
        add_point(c, position, v3_turn(upper, out, -2.0f * keel * share), along, edge * share, y);
    }
}

/* An arc of a circle, folded along its midrib. With one column it is rolled instead, to lie as
 * one half of the fold would, and more so toward its tip, so that it is never wholly edge-on. */
static void add_blade(const card_mesher *c, bool roll_left)
{
    const kit_card *cell = c->cell;
    const card *own = &c->card;
    uint32_t rows = c->batch->grid.rows, columns = c->batch->grid.columns,
             first = c->mesh->vertex_count;
    /* A roll would only tip a cushion over. */
    float own_keel = columns == 1 && c->design->geometry.cushion ? 0.0f : c->design->geometry.keel;
    if (columns == 1 && c->design->painter.layout == LAYOUT_SINGLE) own_keel *= OPAQUE_ROLL;
    float keel = KEEL_ANGLE * (keeps_its_face(c) ? own_keel : DOME_KEEL), flat = cos_f(keel),
          raised = sin_f(keel);
    /* The halves of a fold hide one another; one flat face would cover more. */
    float width =
        own->length * own->widen * (columns == 1 ? 1.0f - FOLD_OVERLAP * fabsf(raised) : 1.0f);
    uint32_t points = c->batch->grid.points;
    if (rows > 1 && columns == 1) width *= 1.0f + POINT_WIDENING * (float)points;
    float arch = max_f(own->arch, 0.02f), radius = own->length / arch;
    float sag = 0.25f * raised * cell->sprig.extent.x * width;

    for (uint32_t row = 0; row <= rows; row++) {
        float t = (float)row / (float)rows, y = t * cell->top;
        float sine = sin_f(arch * y), cosine = cos_f(arch * y);
        vec3 along = v3_step(v3_scale(own->axis, cosine), own->normal, -sine);
        vec3 upper = v3_step(v3_scale(own->normal, cosine), own->axis, sine);
        vec3 rib = v3_step(v3_step(own->root, own->axis, radius * sine), own->normal,
                           radius * (cosine - 1.0f));
        if (columns == 1) rib = v3_step(rib, upper, sag);
        if (columns == 1 && rows > 1) {
            float roll = keel * (1.0f + ROLL_TWIST * (2.0f * t - 1.0f));
            flat = cos_f(roll);
            raised = sin_f(roll);
        }
        if ((row == 0 && points) || (row == rows && points > 1)) {
            add_point(c, rib, upper, along, 0.0f, y);
            continue;
        }
        if (columns == 4) {
            add_drooping_row(c, rib, upper, along, t, keel);
            continue;
        }
        for (uint32_t column = 0; column <= columns; column++) {
            float x = column == 0         ? lerp(cell->foot_left, cell->tip_left, t)
                      : column == columns ? lerp(cell->foot_right, cell->tip_right, t)
                                          : 0.0f;
            float across = x * width;
            float lean = columns == 1 ? (roll_left ? -raised : raised)
                                      : (float)((x > 0.0f) - (x < 0.0f)) * raised;
            vec3 position = v3_step(v3_step(rib, c->side, across * flat), upper, across * lean);
            add_point(c, position, v3_step(v3_scale(upper, flat), c->side, -lean), along, x, y);
        }
    }
    for (uint32_t row = 0; row < rows; row++) {
        for (uint32_t column = 0; column < columns; column++) {
            uint32_t low = first + row * (columns + 1) + column - (points ? columns : 0),
                     high = low + columns + 1;
            patch face = {{low, low + 1, high + 1, high}};
            if (row == 0 && points)
                face = (patch){{first, high + 1, high, high}};
            else if (row + 1 == rows && points > 1)
                face = (patch){{low, low + 1, high - column, high - column}};
            mesh_add_patch(c->mesh, face);
        }
    }
}

static void add_polygon(const card_mesher *c, const leaf_polygon *outline)
{
    const card *own = &c->card;
    uint32_t first = c->mesh->vertex_count;
    /* Our own picture fills its cell. An artist's is square, with room beside the leaf. */
    float pictured = c->design->painter.from_file
                         ? min_f(c->design->geometry.polygon.aspect, c->cell->sprig.aspect)
                         : c->cell->sprig.aspect;
    for (uint32_t i = 0; i < outline->point_count; i++) {
        float x = outline->points[i].x - 0.5f, y = 1.0f - outline->points[i].y;
        float across = x * c->design->geometry.polygon.aspect * own->length * own->widen;
        vec3 position = v3_step(v3_step(own->root, own->axis, y * own->length), c->side, across);
        position = v3_step(position, own->normal,
                           LEAF_FOLD * (fabsf(across) - own->arch * y * y * own->length));
        vec3 face = v3_step(own->normal, c->side, -2.0f * LEAF_FOLD * x);
        add_point(c, position, face, own->axis, x * pictured, y);
    }
    for (uint32_t i = 0; i < outline->triangle_count; i++) {
        const uint8_t *t = outline->triangles[i];
        mesh_add_patch(c->mesh, (patch){{first + t[0], first + t[1], first + t[2], first + t[2]}});
    }
}

/* Every corner takes its colour from the middle of the picture, which may be of another shape. */
static void add_traced(const card_mesher *c, const plant_outline *outline)
{
    const card *own = &c->card;
    uint32_t first = c->mesh->vertex_count;
    bool turned_over = v3_dot(own->normal, c->normals.normal) < 0.0f;
    vec3 face = v3_scale(own->normal, turned_over ? -1.0f : 1.0f);
    for (const vec3 *p = outline->points; p < outline->points + outline->count; p++) {
        vec3 offset = v3_step(v3_step(v3_scale(c->side, p->x), own->axis, p->y), own->normal, p->z);
        add_point(c, v3_step(own->root, offset, own->length), face, own->axis,
                  0.4f * p->x * c->cell->sprig.aspect, 0.5f + 0.4f * p->y);
    }
    ear_cutter cutter;
    ear_cutter_begin(&cutter, outline->points, outline->count);
    for (uint32_t t[3]; ear_cutter_next(&cutter, t);) {
        uint32_t second = first + t[1 + turned_over], third = first + t[2 - turned_over];
        mesh_add_patch(c->mesh, (patch){{first + t[0], second, third, third}});
    }
}

/* Rings about the middle of the picture, the outermost just enclosing its inscribed circle. A
 * flower of few petals is a deep cup, one of many a dish about a domed heart, and a double one a
 * dome. */
static void add_cup(card_mesher *c)
{
    const card *own = &c->card;
    uint32_t rings = c->batch->grid.rows, sides = c->batch->grid.columns,
             heart = c->mesh->vertex_count;
    vec3 middle = v3_step(own->root, own->axis, 0.5f * own->length);
    const drawing *flower = &c->design->painter.piece.drawing;
    const vec3 color = own->color;
    float depth = lerp(DEEPEST_CUP, SHALLOWEST_CUP, smoothstep(4.0f, 13.0f, (float)flower->petals));
    if (c->design->painter.piece.inner_petals) depth = -DOUBLE_DOME;
    const float throat = max_f(depth, 0.0f) * (1.0f - THROAT_SHADE) / DEEPEST_CUP;
    float first = rings > 2 ? clamp_f(flower->heart_radius, 0.15f, 0.5f) : 1.0f / (float)rings;
    float dome = rings > 2 ? 0.5f * HEART_DOME * flower->heart_radius : 0.0f;
    c->card.color = v3_scale(color, 1.0f - throat);
    add_point(c, v3_step(middle, own->normal, dome * own->length), own->normal, own->axis, 0.0f,
              0.5f);
    float step = TAU / (float)sides, reach = 0.5f / cos_f(0.5f * step);
    for (uint32_t ring_index = 1; ring_index <= rings; ring_index++) {
        float out_share = rings > 1 ? (float)(ring_index - 1) / (float)(rings - 1) : 1.0f;
        float t = lerp(first, 1.0f, out_share), up = rings > 2 ? out_share : t;
        float rise = 2.0f * depth * reach * up * (depth < 0.0f ? up : 2.0f - up);
        c->card.color = v3_scale(color, 1.0f - throat * (1.0f - up));
        for (uint32_t i = 0; i < sides; i++) {
            float x = cos_f(step * ((float)i + 0.5f)), y = sin_f(step * ((float)i + 0.5f));
            vec3 out = v3_step(v3_scale(c->side, x), own->axis, y);
            vec3 offset = v3_step(v3_scale(out, reach * t), own->normal,
                                  rise + (i % 2 ? PETAL_WAVE : -PETAL_WAVE) * square(up));
            add_point(c, v3_step(middle, offset, own->length),
                      v3_step(own->normal, out, -3.0f * depth * (1.3f - up)), own->axis,
                      x * reach * t, 0.5f + y * reach * t);
        }
    }
    for (uint32_t i = 0; i < sides; i++) {
        uint32_t own_corner = heart + 1 + i, next = heart + 1 + (i + 1) % sides;
        mesh_add_patch(c->mesh, (patch){{heart, own_corner, next, next}});
        for (uint32_t out = sides; out < rings * sides; out += sides) {
            patch band = {
                {own_corner + out - sides, own_corner + out, next + out, next + out - sides}};
            mesh_add_patch(c->mesh, band);
        }
    }
}

/* Rings between two points. Its picture is projected through it from the front. */
static void add_solid(card_mesher *c)
{
    const card *own = &c->card;
    uint32_t rings = c->batch->grid.rows, sides = c->batch->grid.columns,
             foot = c->mesh->vertex_count;
    float aspect = c->cell->sprig.aspect;
    vec3 side = c->side;
    add_point(c, own->root, v3_scale(own->axis, -1.0f), own->normal, 0.0f, 0.1f);
    for (uint32_t ring_index = 0; ring_index < rings; ring_index++) {
        float y = rings == 1 ? 0.4f : lerp(0.12f, 0.88f, (float)ring_index / (float)(rings - 1));
        float half = max_f(bloom_profile(c->design->painter.piece.bloom, y), 0.1f) * aspect;
        for (uint32_t i = 0; i < sides; i++) {
            vec3 out = v3_turn(own->normal, side, TAU * (float)i / (float)sides);
            vec3 position = v3_step(v3_step(own->root, own->axis, y * own->length), out,
                                    half * own->length * (1.0f + 0.8f / (float)sides));
            add_point(c, position, v3_step(out, own->axis, y - 0.5f), own->axis,
                      SOLID_INSET * half * v3_dot(out, side), lerp(0.1f, 0.94f, y));
        }
    }
    add_point(c, v3_step(own->root, own->axis, own->length), own->axis, own->normal, 0.0f, 0.94f);

    mesh_join_rings(c->mesh, foot, sides);
}

/* `i` is its place in the batch. */
ALWAYS_INLINE void add_card(card_mesher *c, uint32_t i)
{
    mesh *m = c->mesh;
    const foliage_batch *b = c->batch;
    mesh_part part = card_part(&c->card, m);
    /* The face that is most often seen, and lit, is the front. */
    if (!keeps_its_face(c) && v3_dot(c->card.normal, c->normals.normal) < 0.0f)
        c->card.normal = v3_scale(c->card.normal, -1.0f);
    c->side = v3_cross(c->card.axis, c->card.normal);

    switch (b->form) {
    case FORM_BLADE: add_blade(c, hash_mix(i) & 1); break;
    case FORM_POLYGON: add_polygon(c, &c->outline); break;
    case FORM_SOLID: add_solid(c); break;
    case FORM_CUP: add_cup(c); break;
    case FORM_TRACED: add_traced(c, card_outline(&b->list, &c->card)); break;
    default: add_blade(c, i & 1); break;
    }
    mesh_end_part(m, part);
}

/* Adds it again, somewhere else, until its triangles are clear. */
static void add_card_beside_obstacle(card_mesher *c, uint32_t i)
{
    mesh *m = c->mesh;
    const uint32_t vertices = m->vertex_count, indices = m->index_count, patches = m->patch_count;
    card own = c->card;
    card_verdict verdict = CARD_MOVED;
    for (uint32_t tries = 0; verdict == CARD_MOVED; tries++) {
        c->card = own;
        add_card(c, i);
        verdict = card_give_way(&own, c->batch, m, vertices, indices, tries);
        if (verdict == CARD_CLEAR) return;
        m->vertex_count = vertices;
        m->index_count = indices;
        m->patch_count = patches;
        m->part_count--;
    }
    m->lost_cards++;
}

void foliage_mesh(mesh *m, const foliage_batch *b, const kit *k, const light *l)
{
    if (!b->list.count) return;
    const plant *p = b->list.plant;
    if (p->support) {
        foliage_mesh_hinged(m, b, k);
        return;
    }
    if ((b->form == FORM_CARD || b->form == FORM_CROSS) && b->grid.rows * b->grid.columns == 1) {
        foliage_mesh_flat(m, b, k, l);
        return;
    }
    uint32_t prototype = k->cards[b->list.cards->cell].prototype;
    card_mesher c = {.mesh = m,
                     .batch = b,
                     .design = &k->design.prototypes[prototype],
                     .blend = foliage_normal_blend(b, k)};

    c.root_shade = foliage_root_shade(c.design);
    if (b->form == FORM_POLYGON)
        c.outline = leaf_outline(c.design->geometry.polygon.shape, b->leaf_triangles);

    uint32_t first_vertex = m->vertex_count, first_index = m->index_count;
    normal_field fields[FIELDS_AHEAD];
    for (uint32_t i = 0; i < b->list.count - b->replaced; i++) {
        for (uint32_t n = 0; i % FIELDS_AHEAD == 0 && n < min_u(FIELDS_AHEAD, b->list.count - i);
             n++) {
            const card *next = &b->list.cards[i + n];
            fields[n] =
                light_normals_near(l, &l->clumps[p->stems[next->stem].clump], card_center(next, k));
        }
        c.card = b->list.cards[i];
        c.cell =
            &k->cards[b->form == FORM_POLYGON ? k->card_sets[prototype].polygon_card : c.card.cell];
        c.normals = fields[i % FIELDS_AHEAD];
        if (p->obstacle) {
            add_card_beside_obstacle(&c, i);
        } else {
            add_card(&c, i);
        }
    }
    if (!b->two_faced) return;
    mesh_add_backs(m, first_vertex, first_index);
    foliage_light_undersides(m, first_vertex, underside_of(k, prototype));
}
