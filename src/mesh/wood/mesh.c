/* Turns rings into tubes, with one UV island and one seam for each, and square texels. Each ring's
 * frame is the last one's, turned as little as it can be. On a host the frame faces the host
 * instead, which hides the seam, and a tube of one side is a ribbon that lies on it. */
#include "base/color.h"
#include "mesh/wood/tube.h"

#define GROUND_SHADE 0.42f /* darkening where a trunk meets the ground */
#define SCAN_SHADE 0.4f    /* of those, on an artist's bark */
#define TWIG_RADIUS 0.045f /* of the trunk's: wood this thin has all of the twig's colour */
#define BOUGH_RADIUS 0.16f /* and this thick, none of it */
#define TWIN_RADIUS 0.75f  /* of its parent's */
#define TWIN_COSINE 0.92f  /* of the angle between them */
/* A twin widens from its foot, which would shade it darker than its parent. It gets the normals of
 * this taper instead. */
#define TWIN_SLOPE (-0.22f)
#define KNOT_SHADE 0.15f /* in its dimple */
#define PAST_FLARE 3.0f  /* radii */
#define PAST_COLLAR 6.0f
#define MAX_WRAPS 12.0f
#define THINNEST_FOR_V 0.06f /* of the foot's radius; keeps V small enough for half floats */

#define SHADE_AT_HOST 0.55f
#define RIBBON_SHADE 0.85f /* and that of the far side of a stem that hangs */
/* The cosine and sine by which its edges' normals lean out. */
#define RIBBON_LEAN ((vec2){0.8f, 0.6f})

static vec3 unburnt_color(const plant *p, const wood_design *design, const light *l, vec3 position,
                          float radius)
{
    float trunk = p->nodes[0].radius;
    float shade = wood_shade_at(l, position);
    shade *= 1.0f - GROUND_SHADE * saturate(1.0f - position.y / trunk);
    /* A photograph has its own shadows in it, and is darker than paint already. */
    if (design->is_scanned) return v3_scale(v3(1.0f, 1.0f, 1.0f), lerp(1.0f, shade, SCAN_SHADE));

    float thick = smoothstep(TWIG_RADIUS, BOUGH_RADIUS, radius / trunk);
    return v3_scale(v3_lerp(design->twig_tint, v3(1.0f, 1.0f, 1.0f), thick), shade);
}

vec3 wood_color(const plant *p, const wood_design *design, const light *l, vec3 position,
                float radius)
{
    return wood_charred(unburnt_color(p, design, l, position, radius), design, position.y);
}

static void add_ribbon_ring(const tube *t, const ring *r)
{
    const f32x4 out = -lanes(t->side), across = lanes(v3_cross(t->side, t->heading));
    const f32x4 color = {RIBBON_SHADE, RIBBON_SHADE, RIBBON_SHADE, 0.0f};
    vertex_cursor to = mesh_add_vertices(t->mesh, 2);
    for (int i = 0; i < 2; i++) {
        float sign = i ? 1.0f : -1.0f, lean = sign * RIBBON_LEAN.y;
        cursor_write(&to, lanes(r->position) + across * (sign * r->radius),
                     out * RIBBON_LEAN.x + across * lean, across * RIBBON_LEAN.x - out * lean,
                     (vec2){0.5f + sign / TAU, t->v}, color, r->distance);
    }
}

/* On a host, the side that faces it is darker. */
static f32x4 shade_on_host(const tube *t, f32x4 cosine)
{
    const float darkest = t->contact->hangs ? RIBBON_SHADE : SHADE_AT_HOST;
    return darkest + (1.0f - darkest) * f4_at_most(0.75f - 0.5f * cosine, 1.0f);
}

/* Each corner has a vertex for either side that meets there. */
static void add_faceted_ring(const tube *t, const ring *r, vec3 color)
{
    const uint32_t sides = r->sides;
    const vec2 facet = turn_of(PI / (float)sides);
    const f32x4 seam = lanes(t->side), past_seam = lanes(v3_cross(t->heading, t->side));
    vertex_cursor to = mesh_add_vertices(t->mesh, 2 * sides);
    for (uint32_t i = 0; i <= sides; i++) {
        const vec2 at = turn_of(TAU * (float)(i < sides ? i : 0) / (float)sides);
        const f32x4 out = seam * at.x + past_seam * at.y, around = past_seam * at.x - seam * at.y;
        for (int turn = i ? -1 : 1; turn <= (i < sides ? 1 : -1); turn += 2) {
            float sine = (float)turn * facet.y;
            cursor_write(&to, lanes(r->position) + out * r->radius, out * facet.x + around * sine,
                         around * facet.x - out * sine,
                         (vec2){t->wraps * ((float)i / (float)sides), t->v},
                         lanes(color) * shade_on_host(t, f4_splat(at.x)), r->distance);
        }
    }
}

/* Sets all that does not depend on the ring's section. */
ALWAYS_INLINE void begin_draft(const tube *t, ring_draft *d, const ring *r)
{
    const uint32_t sides = r->sides;
    corners *const end = d->end = d->fours + sides / 4 + 1;
    for (corners *c = d->fours; c < end; c++) {
        const i32x4 place = corner_places(d, c, sides);
        const f32x4 share = f4_from(place) / (float)sides;
        c->number = place & (place < (int32_t)sides);
        if (sides == 3) { /* as most are */
            c->cosine = (f32x4){1.0f, -0.5f, -0.5f, 1.0f};
            c->sine = (f32x4){0.0f, 0.8660254f, -0.8660254f, 0.0f};
        } else {
            const f32x4 angle = f4_where(c->number > 0, TAU * share);
            c->cosine = f4_cos(angle);
            c->sine = f4_sin(angle);
        }
        c->vertices.handedness = f4_splat(1.0f);
        c->vertices.u = t->wraps * share;
        c->vertices.v = f4_splat(t->v);
        c->vertices.distance = f4_splat(r->distance);
    }
}

/* `slope` is the radius gained in each metre along the stem. */
ALWAYS_INLINE void draft_round(const tube *t, ring_draft *d, const ring *r, float slope, vec3 color)
{
    /* A polygon is narrower than its circle. This gives it the same mean width, if there is room.
     */
    const float half = PI / (float)r->sides;
    const float radius = t->run ? r->radius : r->radius * (1.0f + half * half * (1.0f / 6.0f));
    const vec3x4 heading = v3x4_splat(t->heading), seam = v3x4_splat(t->side),
                 past_seam = v3x4_cross(heading, seam);
    const f32x4 upright = f4_splat(1.0f / sqrtf(1.0f + slope * slope));
    for (corners *c = d->fours; c < d->end; c++) {
        quad *q = &c->vertices;
        const vec3x4 out = v3x4_step(v3x4_scale(seam, c->cosine), past_seam, c->sine);
        q->position = v3x4_step(v3x4_splat(r->position), out, f4_splat(radius));
        q->normal = v3x4_scale(v3x4_step(out, heading, f4_splat(-slope)), upright);
        q->tangent = v3x4_step(v3x4_scale(past_seam, c->cosine), seam, -c->sine);
        q->color = v3x4_splat(color);
        if (t->run) q->color = v3x4_scale(q->color, shade_on_host(t, c->cosine));
    }
    if (!t->run && (r->sides > 4 || t->stem->lobes || t->stem->section))
        tube_add_relief(t, d, r, radius);
}

ALWAYS_INLINE void write_draft(mesh *m, const ring_draft *d, uint32_t sides)
{
    const uint32_t first = m->vertex_count;
    for (const corners *c = d->fours; c < d->end; c++) {
        m->vertex_count = first + (uint32_t)corner_places(d, c, sides)[0];
        mesh_add_quad(m, &c->vertices);
    }
}

/* A tip, or the middle of a lid. */
static void add_point(const tube *t, const ring *r, vec3 normal, vec3 color)
{
    mesh_add_vertex(t->mesh,
                    &(vertex){r->position,
                              normal,
                              v3_across(t->side, normal),
                              1.0f,
                              {0.5f * t->wraps, t->v},
                              t->is_dead ? color : wood_charred(color, t->design, r->position.y),
                              r->distance});
}

/* Joins the last two rings, of any sides, by always advancing on the one that lags. */
static void stitch(const tube *t, uint32_t low_sides, uint32_t high_sides)
{
    const plant *p = t->wood->plant;
    uint32_t high = t->mesh->vertex_count - wood_ring_vertices(p, high_sides);
    uint32_t low = high - wood_ring_vertices(p, low_sides);
    uint32_t facet_gap = p->support && p->support->faceted; /* vertices between two sides */
    uint32_t *to = mesh_add_triangles(t->mesh, low_sides + high_sides);
    if (low_sides == high_sides) {
        for (uint32_t i = 0; i < low_sides;
             i++, low += 1 + facet_gap, high += 1 + facet_gap, to += 6) {
            write_triangle(to, low, low + 1, high);
            write_triangle(to + 3, low + 1, high + 1, high);
        }
        return;
    }
    /* Facets differ in number only next to a point. */
    for (uint32_t i = 0, j = 0; i < low_sides || j < high_sides; to += 3) {
        uint32_t here = low + (i << facet_gap), there = high + (j << facet_gap);
        bool advances_low = j == high_sides ||
                            (i < low_sides && (2 * i + 1) * high_sides <= (2 * j + 1) * low_sides);
        write_triangle(to, here, advances_low ? here + 1 : there + 1, there);
        i += advances_low;
        j += !advances_low;
    }
}

/* The direction from one point to another. */
static vec3 way_between(vec3 from, vec3 to, vec3 fallback)
{
    return v3_unit_or(v3_sub(to, from), fallback);
}

ALWAYS_INLINE void dress_ring(tube *t, ring_draft *d, const ring *r, const ring *first)
{
    ring *own = t->wood->rings + (r - t->wood->rings);
    own->first_vertex = t->mesh->vertex_count;
    own->heading = t->heading;
    own->side = t->side;
    own->v = t->v;
    own->is_written = true;
    own->is_upper = t->is_upper;
    own->is_dead = t->is_dead;
    if (r == t->change) tube_fray_ring(t, d, r);
    if (r->radius > THINNEST_STAINED || t->design->char_height > 0.0f || t->design->has_upper_bark)
        tube_stain_ring(t, d, r);
    if (t->is_seated) t->is_seated = tube_seat_ring(t, d, r, first) || stem_is_ground_root(t->stem);
}

WIDE_KERNEL static void add_ring(tube *t, const ring *r, const ring *first, float slope, vec3 color)
{
    ring_draft draft;
    begin_draft(t, &draft, r);
    if (stem_is_ground_root(t->stem)) {
        tube_draft_mound(t, &draft, r, slope, color);
    } else {
        draft_round(t, &draft, r, slope, color);
    }
    if (!t->run) dress_ring(t, &draft, r, first);
    write_draft(t->mesh, &draft, r->sides);
}

void tube_add_rings(tube *t, const ring *first, const ring *end, const light *l)
{
    mesh *m = t->mesh;
    const plant *p = t->wood->plant;
    const uint32_t stem = (uint32_t)(t->stem - p->stems);
    mesh_part part = {.kind = PART_WOOD, .stem = stem, .first_vertex = m->vertex_count};
    vec3 before = {0},
         tint = t->stem->color.y > 0.0f && !t->is_dead
                    ? color_over(t->stem->color, color_for_design(t->design->bark.color))
                    : v3(1.0f, 1.0f, 1.0f);
    float slope_before = 0.0f;
    if (t->stem->is_knot) tube_lift_knot(t, t->wood->rings + t->wood->first_rings[stem]);
    t->is_seated = !t->run && !t->stem->section && t->start != START_WELDED &&
                   t->stem->parent != NO_STEM && !stem_is_ground_root(&p->stems[t->stem->parent]) &&
                   (first->sides > 3 || first->radius > THINNEST_STAINED);
    for (const ring *r = first; r < end; r++) {
        const ring *next = r + 1 < end ? r + 1 : r;
        vec3 ahead = next->position;
        if (t->run) {
            /* Where a cell cuts the stem, the nodes beyond it keep the two tubes in line. */
            part.source = t->wood->nodes[r - t->wood->rings];
            const plant_node *node = &p->nodes[part.source];
            if (r == first && node > plant_foot(p, stem))
                before = way_between(node[-1].position, r->position, before);
            if (r == next && node < plant_tip(p, stem)) ahead = node[1].position;
            t->contact = &p->support->nodes[part.source];
            t->side = v3_scale(t->contact->normal, -1.0f);
        }
        /* Dead twigs have lost their own colour with their bark. */
        float girth = t->is_dead ? p->nodes[0].radius : r->radius - r->swelling;
        vec3 color =
            t->run ? tint : v3_mul(tint, unburnt_color(p, t->design, l, r->position, girth));
        float length = max_f(v3_distance(ahead, r->position), 1e-9f);
        vec3 after = way_between(r->position, ahead, r > first ? before : VEC3_UP);
        float slope_after =
            t->run ? 0.0f : clamp_f((next->radius - r->radius) / length, -1.5f, 1.5f);
        if (t->stem->is_knot && r > first) after = before; /* its tip turns back in */
        if (r > first || t->start == START_FREE)
            t->heading = v3_unit_or(v3_add(before, after), after);
        if (r == first && !t->run && t->stem->parent == NO_STEM && t->start == START_FREE &&
            t->heading.y > 0.7f)
            t->heading = VEC3_UP;
        if (r == next && r->sides && !t->run) slope_after = slope_before;
        if (r == first && t->start == START_TWIN) slope_after = TWIN_SLOPE;

        const float slope = r > first ? 0.5f * (slope_before + slope_after) : slope_after;
        bool has_lid = r == first && t->run && wood_has_lid(p, t->run, r->sides);
        if (has_lid) add_point(t, r, v3_scale(t->heading, -1.0f), color);
        if (r->sides && t->stem->section && r == first && t->start == START_FREE)
            t->side = stem_seam(t->stem, t->heading);
        if (r->sides) t->side = v3_across(t->side, t->heading);
        if (!r->sides) {
            add_point(t, r, t->stem->is_knot ? t->heading : before,
                      v3_scale(color, t->stem->is_knot ? KNOT_SHADE : 1.0f));
        } else if (r->sides == RIBBON_SIDES) {
            add_ribbon_ring(t, r);
        } else if (t->run && p->support->faceted) {
            add_faceted_ring(t, r, color);
        } else {
            add_ring(t, r, first, slope, color);
        }
        if (r > first || has_lid) stitch(t, has_lid ? 0 : r[-1].sides, r->sides);
        /* On a host, each ring moves by itself. */
        if (t->run || r == next) {
            part.root = r->position;
            part.axis = t->heading;
            part.distance = r->distance;
            mesh_end_part(m, part);
            part.first_vertex = m->vertex_count;
        }

        /* V runs down the image, and by length over circumference, so texels stay square. */
        float radius = next->sides ? sqrtf(r->radius * next->radius) : r->radius;
        /* A pad's areoles are as far apart at its ends as in its middle. */
        radius = max_f(radius, t->breadth);
        float slant = sqrtf(square(length) + square(next->radius - r->radius));
        t->v -= slant * t->wraps / (TAU * max_f(radius, THINNEST_FOR_V * first->radius));
        before = after;
        slope_before = slope_after;
    }
}

/* Starts the tube on a copy of a ring that has been written, so that the bark runs on over it. */
static void weld_to_ring(tube *t, const ring *last)
{
    if (!last->is_written) return;
    size_t seam = last->first_vertex;
    t->wraps = t->mesh->uv[0][2 * (seam + last->sides)];
    t->v = fract(last->v);
    t->side = last->side;
    t->heading = last->heading;
    t->start = START_WELDED;
}

/* A twin is a child nearly as thick as its parent, and parallel to it. It comes through the bark
 * all round, which would show as a seam, so its UVs are lined up with the parent's there. */
static void follow_parents_bark(tube *t, const wood_level *w, const ring *foot)
{
    const ring *r = w->rings + w->first_rings[t->stem->parent];
    float length = 0.5f * (foot[1].distance - foot->distance), distance = foot->distance + length;
    while (r[1].sides && r[1].distance < distance) r++;
    if (foot[1].radius < TWIN_RADIUS * r[1].radius || !r[1].sides || !r->is_written) return;

    vec3 along = v3_unit(v3_sub(r[1].position, r->position));
    if (v3_dot(along, v3_unit(v3_sub(foot[1].position, foot->position))) < TWIN_COSINE) return;

    if (t->mesh->uv[0][2 * ((size_t)r->first_vertex + r->sides)] != t->wraps) return;
    float v =
        lerp(r->v, r[1].v, (distance - r->distance) / max_f(r[1].distance - r->distance, 1e-9f));
    t->v = fract(v + length * t->wraps / (TAU * sqrtf(foot->radius * foot[1].radius)));
    t->side = r->side;
    t->heading = along;
    t->start = START_TWIN;
}

/* Measured on the plant's own wood, past any flare or collar, so that every level wraps alike. */
static float bark_wraps(const plant *p, uint32_t stem, float tile_size)
{
    const plant_node *foot = plant_foot(p, stem);
    /* A root's seam is hidden, so its bark can be as coarse as the trunk's. */
    if (stem_is_ground_root(&p->stems[stem]))
        return min_f(TAU * foot[min_u(4, p->stems[stem].node_count - 1)].radius / tile_size,
                     MAX_WRAPS);
    if (TAU * foot->radius <= tile_size || p->stems[stem].section) return 1.0f;
    float clear = foot->radius * (p->stems[stem].parent == NO_STEM ? PAST_FLARE : PAST_COLLAR);
    float radius =
        plant_node_at(p, stem, foot->distance + min_f(clear, 0.5f * plant_stem_length(p, stem)))
            .radius;
    return (float)round_i(clamp_f(TAU * radius / tile_size, 1.0f, MAX_WRAPS));
}

tube tube_begin(mesh *m, const wood_level *w, const wood_design *design, uint32_t index)
{
    const stem_run *run = w->cell ? &w->cell->runs[index] : NULL;
    const plant_stem *stem = &w->plant->stems[run ? run->stem : index];
    vec3 seam = stem_is_ground_root(stem) ? v3(0.0f, -1.0f, 0.0f) : v3(0.0f, 0.05f, -1.0f);
    float breadth = 0.0f;
    for (uint32_t i = 0; stem->section == SECTION_FLAT && i < stem->node_count; i++)
        breadth = max_f(breadth, w->plant->nodes[stem->first_node + i].radius);
    return (tube){.mesh = m,
                  .breadth = breadth,
                  .wood = w,
                  .design = design,
                  .stem = stem,
                  .run = run,
                  .wraps = run ? 1.0f : bark_wraps(w->plant, index, design->tile_size),
                  .side = seam,
                  .v = key_unit(stem->key)};
}

wood_rim tube_rim(const tube *t, const ring *last)
{
    uint32_t first = t->mesh->vertex_count - (last->sides ? last->sides + 1 : last[-1].sides + 2);
    return (wood_rim){t->heading, t->side, first, t->wraps, .u = t->mesh->uv[0][2 * (size_t)first]};
}

void tube_weld(tube *t, const wood_rim *rim)
{
    t->heading = rim->heading;
    t->side = rim->side;
    t->wraps = rim->wraps;
    t->start = START_WELDED;
}

/* Writes the last of a stem's living wood, in a plant that has wounds. Dead wood's map starts on a
 * whole tile of bark, so the bark before it is slid to end on one. */
static void add_living_end(tube *t, uint32_t stem, const ring *from, const light *l)
{
    stem_wounds *own = &t->wood->wounds[stem];
    const ring *end = wood_living_end(t->wood, stem);
    const size_t first = t->mesh->vertex_count;
    tube_add_rings(t, from, end, l);
    own->rim = tube_rim(t, end - 1);
    if (own->first_dead && t->start == START_FREE) {
        float slide = fract(t->v);
        for (size_t v = first; v < t->mesh->vertex_count; v++) t->mesh->uv[0][2 * v + 1] -= slide;
    }
    if (!own->first_dead && own->end == END_BROKEN) tube_tear(t, end - 1);
}

void wood_mesh(mesh *m, const wood_level *w, const wood_design *design, const light *l, bool upper)
{
    for (uint32_t i = 0; (!upper || design->has_upper_bark) && i < wood_tube_count(w); i++) {
        const ring *foot = w->rings + w->first_rings[i];
        if (!wood_keeps(w, i) || (w->wounds && w->wounds[i].first_dead == foot)) continue;
        const ring *end = wood_living_end(w, i), *change = wood_bark_change(w, i, design);
        if (upper ? !change : change == foot) continue;
        tube t = tube_begin(m, w, design, i);
        t.is_upper = upper;
        t.change = change > foot ? change : NULL;
        bool has_parent = !t.run && t.stem->parent != NO_STEM;
        bool on_bark = has_parent && !(w->wounds && w->wounds[t.stem->parent].first_dead);
        if (upper && t.change) {
            weld_to_ring(&t, change);
        } else if (on_bark && t.stem->continues) {
            weld_to_ring(&t, w->rings + w->first_rings[t.stem->parent + 1] - 2);
        } else if (on_bark && foot[1].sides && !t.stem->section) {
            follow_parents_bark(&t, w, foot);
        }
        if (!upper && change) {
            tube_add_rings(&t, foot, change + 1, l);
        } else if (w->wounds) {
            add_living_end(&t, i, upper ? change : foot, l);
        } else {
            tube_add_rings(&t, upper ? change : foot, end, l);
        }
    }
}
