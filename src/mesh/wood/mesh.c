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
#define STEEPEST_TAPER 1.5f /* that normals show */
#define KNOT_SHADE 0.15f    /* in its dimple */
#define PAST_FLARE 3.0f     /* radii */
#define PAST_COLLAR 6.0f
#define MAX_WRAPS 12.0f
#define THINNEST_FOR_V 0.06f /* of the foot's radius; keeps V small enough for half floats */

#define SHADE_AT_HOST 0.55f
#define RIBBON_SHADE 0.85f /* and that of the far side of a stem that hangs */
/* The cosine and sine by which its edges' normals lean out. */
#define RIBBON_LEAN ((vec2){0.8f, 0.6f})

/* `shade` is that of the crown. */
ALWAYS_INLINE vec3x4 unburnt_colors(const plant *p, const wood_design *design, f32x4 shade,
                                    f32x4 height, f32x4 radius)
{
    const float per_trunk = 1.0f / p->nodes[0].radius;
    const vec3x4 white = v3x4_splat(v3(1.0f, 1.0f, 1.0f));
    shade *= 1.0f - GROUND_SHADE * f4_saturate(1.0f - height * per_trunk);
    /* A photograph has its own shadows in it, and is darker than paint already. */
    if (design->is_scanned) return v3x4_scale(white, 1.0f + (shade - 1.0f) * SCAN_SHADE);

    const f32x4 thick = f4_smoothstep(TWIG_RADIUS, BOUGH_RADIUS, radius * per_trunk);
    return v3x4_scale(v3x4_lerp(v3x4_splat(design->twig_tint), white, thick), shade);
}

vec3 wood_color(const plant *p, const wood_design *design, const light *l, vec3 position,
                float radius)
{
    const vec3x4 colors = unburnt_colors(p, design, f4_splat(wood_shade_at(l, position)),
                                         f4_splat(position.y), f4_splat(radius));
    return wood_charred(v3x4_lane(colors, 0), design, position.y);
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

ALWAYS_INLINE void draft_round(const tube *t, ring_draft *d, const ring *r, float radius,
                               float slope, vec3 color)
{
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
    }
}

ALWAYS_INLINE void write_draft(mesh *m, const ring_draft *d, uint32_t sides)
{
    const vertex_cursor to = mesh_add_vertices(m, sides + 1);
    for (const corners *c = d->fours, *end = d->end; c < end; c++) {
        const size_t i = (size_t)corner_places(d, c, sides)[0];
        const quad *q = &c->vertices;
        v3x4_store(to.position + 3 * i, 3, q->position, q->distance);
        v3x4_store(to.normal + 3 * i, 3, q->normal, q->distance);
        v3x4_store(to.tangent + 4 * i, 4, q->tangent, q->handedness);
        v3x4_store(to.color + 4 * i, 4, q->color, f4_splat(1.0f));
        f4_store_pairs(to.uv + 2 * i, q->u, q->v);
        f4_store(to.distance + i, q->distance);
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

/* The rings that are to be written, and the points just outside them. Those are their own ends,
 * unless the stem goes on in another cell: then its nodes there keep the two tubes in line. */
typedef struct ring_span {
    const ring *first, *last;
    const vec3 *before, *after; /* each is followed by a radius */
} ring_span;

/* How a tube runs at four rings in a row. */
typedef struct course {
    vec3x4 heading, color;
    f32x4 slope; /* the radius gained in each metre along the stem */
    f32x4 drop;  /* in V, to the next ring */
} course;

static ring_span span_of(const tube *t, const ring *first, const ring *last)
{
    ring_span s = {first, last, &first->position, &last->position};
    if (!t->run) return s;
    const wood_level *w = t->wood;
    const plant_node *from = &w->plant->nodes[w->nodes[first - w->rings]],
                     *to = &w->plant->nodes[w->nodes[last - w->rings]];
    if (from > plant_foot(w->plant, t->run->stem)) s.before = &from[-1].position;
    if (to < plant_tip(w->plant, t->run->stem)) s.after = &to[1].position;
    return s;
}

/* Lanes past the last ring repeat it. */
ALWAYS_INLINE void plot_course(course *c, const tube *t, const ring_span *s, uint32_t from,
                               const light *l)
{
    const uint32_t last = (uint32_t)(s->last - s->first);
    const ring *own[4];
    const vec3 *lows[4], *highs[4];
    for (uint32_t i = 0; i < 4; i++) {
        own[i] = s->first + min_u(from + i, last);
        lows[i] = own[i] > s->first ? &own[i][-1].position : s->before;
        highs[i] = own[i] < s->last ? &own[i][1].position : s->after;
    }
    const vec4x4 at = GATHER(own, position), low = GATHER(lows, x), high = GATHER(highs, x);
    const vec3x4 before = v3x4_minus(at.xyz, low.xyz), after = v3x4_minus(high.xyz, at.xyz);
    const f32x4 length = v3x4_length(after), per_after = 1.0f / f4_at_least(length, 1e-9f),
                per_before = 1.0f / f4_at_least(v3x4_length(before), 1e-9f);
    c->heading = v3x4_direction_or(v3x4_step(v3x4_scale(before, per_before), after, per_after),
                                   v3x4_splat(VEC3_UP));

    const i32x4 number = (int32_t)from + LANE_NUMBERS;
    const f32x4 gained = high.w - at.w;
    f32x4 slope_before = f4_within((at.w - low.w) * per_before, -STEEPEST_TAPER, STEEPEST_TAPER),
          slope_after = f4_within(gained * per_after, -STEEPEST_TAPER, STEEPEST_TAPER);
    if (t->start == START_TWIN) {
        slope_after = f4_select(number == 0, f4_splat(TWIN_SLOPE), slope_after);
        slope_before = f4_select(number == 1, f4_splat(TWIN_SLOPE), slope_before);
    }
    c->slope = f4_select(
        number == 0, slope_after,
        f4_select(number == (int32_t)last, slope_before, 0.5f * (slope_before + slope_after)));

    /* V runs down the image, and by length over circumference, so texels stay square. A pad's
     * areoles are as far apart at its ends as in its middle. */
    const i32x4 is_before_tip = number == (s->last->sides ? -1 : (int32_t)last - 1);
    const f32x4 radius = f4_at_least(f4_select(is_before_tip, at.w, f4_sqrt(at.w * high.w)),
                                     max_f(t->breadth, THINNEST_FOR_V * s->first->radius));
    c->drop = f4_sqrt(length * length + gained * gained) * t->wraps / (TAU * radius);

    const plant *p = t->wood->plant;
    c->color = v3x4_splat(t->stem->color.y > 0.0f && !t->is_dead
                              ? color_over(t->stem->color, color_for_design(t->design->bark.color))
                              : v3(1.0f, 1.0f, 1.0f));
    if (t->run) return;
    /* Dead twigs have lost their own colour with their bark. */
    const f32x4 girth =
        t->is_dead ? f4_splat(p->nodes[0].radius) : at.w - GATHER_FLOAT(own, swelling);
    const f32x4 shade = {wood_shade_at(l, own[0]->position), wood_shade_at(l, own[1]->position),
                         wood_shade_at(l, own[2]->position), wood_shade_at(l, own[3]->position)};
    c->color = v3x4_mul(c->color, unburnt_colors(p, t->design, shade, at.xyz.y, girth));
}

static void end_part(const tube *t, const ring *r, uint32_t first_vertex, uint32_t source)
{
    mesh_end_part(t->mesh, (mesh_part){.kind = PART_WOOD,
                                       .stem = (uint32_t)(t->stem - t->wood->plant->stems),
                                       .source = source,
                                       .root = r->position,
                                       .axis = t->heading,
                                       .distance = r->distance,
                                       .first_vertex = first_vertex});
}

/* On a host, each ring is a part that moves by itself. */
ALWAYS_INLINE void add_hosted_ring(tube *t, const ring *r, const ring *first, vec3 heading,
                                   vec3 color)
{
    const plant *p = t->wood->plant;
    const uint32_t node = t->wood->nodes[r - t->wood->rings], first_vertex = t->mesh->vertex_count;
    t->contact = &p->support->nodes[node];
    t->heading = heading;
    t->side = v3_scale(t->contact->normal, -1.0f);
    const bool has_lid = r == first && wood_has_lid(p, t->run, r->sides);
    if (has_lid) add_point(t, r, v3_scale(heading, -1.0f), color);
    t->side = v3_across(t->side, heading);
    if (!r->sides) {
        add_point(t, r, heading, color);
    } else if (r->sides == RIBBON_SIDES) {
        add_ribbon_ring(t, r);
    } else if (p->support->faceted) {
        add_faceted_ring(t, r, color);
    } else {
        ring_draft draft;
        begin_draft(t, &draft, r);
        draft_round(t, &draft, r, r->radius, 0.0f, color);
        for (corners *c = draft.fours; c < draft.end; c++)
            c->vertices.color = v3x4_scale(c->vertices.color, shade_on_host(t, c->cosine));
        write_draft(t->mesh, &draft, r->sides);
    }
    if (r > first || has_lid) stitch(t, has_lid ? 0 : r[-1].sides, r->sides);
    end_part(t, r, first_vertex, node);
}

ALWAYS_INLINE void add_free_ring(tube *t, const ring *r, const ring *first, vec3 heading,
                                 float slope, vec3 color)
{
    const plant_stem *stem = t->stem;
    if (r == first && t->start == START_FREE) {
        t->heading = stem->parent == NO_STEM && heading.y > 0.7f ? VEC3_UP : heading;
        if (stem->section) t->side = stem_seam(stem, t->heading);
    } else if (r > first && !stem->is_knot) { /* a knot's tip turns back in */
        t->heading = heading;
    }
    if (!r->sides) {
        add_point(t, r, t->heading, v3_scale(color, stem->is_knot ? KNOT_SHADE : 1.0f));
    } else {
        t->side = v3_across(t->side, t->heading);
        ring_draft draft;
        begin_draft(t, &draft, r);
        if (stem_is_ground_root(stem)) {
            tube_draft_mound(t, &draft, r, slope, color);
        } else {
            /* A polygon is narrower than its circle. This gives it the same mean width. */
            const float radius = r->radius * (1.0f + square(PI / (float)r->sides) * (1.0f / 6.0f));
            draft_round(t, &draft, r, radius, slope, color);
            if (r->sides > 4 || stem->lobes || stem->section) tube_add_relief(t, &draft, r, radius);
        }
        dress_ring(t, &draft, r, first);
        write_draft(t->mesh, &draft, r->sides);
    }
    if (r > first) stitch(t, r[-1].sides, r->sides);
}

WIDE_KERNEL static void add_span(tube *t, const ring_span *s, const light *l)
{
    course c;
    for (uint32_t i = 0; s->first + i <= s->last; i++) {
        const uint32_t lane = i % 4;
        if (!lane) plot_course(&c, t, s, i, l);
        const vec3 heading = v3x4_lane(c.heading, lane), color = v3x4_lane(c.color, lane);
        if (t->run) {
            add_hosted_ring(t, s->first + i, s->first, heading, color);
        } else {
            add_free_ring(t, s->first + i, s->first, heading, c.slope[lane], color);
        }
        t->v -= c.drop[lane];
    }
}

void tube_add_rings(tube *t, const ring *first, const ring *end, const light *l)
{
    const wood_level *w = t->wood;
    const plant_stem *stem = t->stem, *stems = w->plant->stems;
    const uint32_t first_vertex = t->mesh->vertex_count;
    if (stem->is_knot) tube_lift_knot(t, w->rings + w->first_rings[stem - stems]);
    t->is_seated = !t->run && !stem->section && t->start != START_WELDED &&
                   stem->parent != NO_STEM && !stem_is_ground_root(&stems[stem->parent]) &&
                   (first->sides > 3 || first->radius > THINNEST_STAINED);
    const ring_span span = span_of(t, first, end - 1);
    add_span(t, &span, l);
    if (!t->run) end_part(t, end - 1, first_vertex, 0);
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
