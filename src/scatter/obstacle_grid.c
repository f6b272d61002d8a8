/* Finding obstacles near a point: what they overlap, shelter and keep clear. */
#include "scatter/obstacle_grid.h"

#define PLANT_CLEARANCE 0.3f /* of a plant's own foot: its leaves may lean over an obstacle */
#define SHELTER_REACH 1.2f   /* from its edge, in its radii */
#define MIN_SHELTERING 0.08f /* metres of radius: pebbles and twigs give none */

enum { NEIGHBOURS = 32 }; /* sites in a row of their list, which lie close together */

static float distance2_to_line(vec2 point, vec2 axis)
{
    float along =
        (point.x * axis.x + point.y * axis.y) / max_f(square(axis.x) + square(axis.y), 1e-20f);
    along = clamp_f(along, -1.0f, 1.0f);
    return square(point.x - along * axis.x) + square(point.y - along * axis.y);
}

static float cross(vec2 a, vec2 b)
{
    return a.x * b.y - a.y * b.x;
}

bool obstacles_overlap(const obstacle *a, const obstacle *b)
{
    vec2 gap = {b->site.at.x - a->site.at.x, b->site.at.y - a->site.at.y};
    float least = a->radius + b->radius, turn = fabsf(cross(a->axis, b->axis));
    least = max_f(least, min_f(a->spacing, b->spacing));
    if (fabsf(cross(gap, a->axis)) < turn && fabsf(cross(gap, b->axis)) < turn) return true;
    for (int end = 0; end < 2; end++) {
        float side = end ? 1.0f : -1.0f;
        if (distance2_to_line((vec2){gap.x + side * b->axis.x, gap.y + side * b->axis.y}, a->axis) <
                square(least) ||
            distance2_to_line((vec2){gap.x + side * a->axis.x, gap.y + side * a->axis.y}, b->axis) <
                square(least))
            return true;
    }
    return false;
}

static uint32_t cell_of(const obstacles *o, const obstacle *one)
{
    return obstacles_cell(o, one->site.at.y) * o->side + obstacles_cell(o, one->site.at.x);
}

bool obstacles_block(const obstacles *o, const obstacle *one, float reach, bool own_group)
{
    vec2 at = one->site.at;
    reach += o->reach;
    uint32_t left = obstacles_cell(o, at.x - reach), right = obstacles_cell(o, at.x + reach),
             bottom = obstacles_cell(o, at.y + reach);
    for (uint32_t row = obstacles_cell(o, at.y - reach); row <= bottom; row++) {
        const obstacle *end = o->all + o->starts[row * o->side + right + 1];
        for (const obstacle *other = o->all + o->starts[row * o->side + left]; other < end;
             other++) {
            if (square(other->site.at.x - at.x) + square(other->site.at.y - at.y) > square(reach))
                continue;
            if ((!own_group || outranks(&other->site, &one->site)) && obstacles_overlap(other, one))
                return true;
        }
    }
    return false;
}

void obstacles_fill(obstacles *o, const obstacle *from, uint32_t count)
{
    size_t cells = (size_t)o->side * o->side;
    o->count = count;
    memset(o->starts, 0, (cells + 2) * sizeof *o->starts);
    for (uint32_t i = 0; i < count; i++) o->starts[cell_of(o, &from[i]) + 2]++;
    for (size_t cell = 2; cell < cells + 2; cell++) o->starts[cell] += o->starts[cell - 1];
    for (uint32_t i = 0; i < count; i++) o->all[o->starts[cell_of(o, &from[i]) + 1]++] = from[i];
}

void obstacles_find(writer *sites, const scatter *s, const scatter_group *group, world_rect within)
{
    const obstacles *o = group->role.present ? s->trunks : group->obstacles;
    uint32_t left = obstacles_cell(o, (float)within.left),
             right = obstacles_cell(o, (float)within.right);
    for (uint32_t row = obstacles_cell(o, (float)within.top);
         row <= obstacles_cell(o, (float)within.bottom); row++) {
        for (uint32_t i = o->starts[row * o->side + left]; i < o->starts[row * o->side + right + 1];
             i++) {
            if (o->all[i].group == group) writer_bytes(sites, &o->all[i].site, sizeof(site));
        }
    }
}

static float shelter_among(const obstacles *o, vec2 at)
{
    float reach = o->reach + min_f(SHELTER_REACH * o->reach, MAX_SHELTER), most = 0.0f;
    uint32_t left = obstacles_cell(o, at.x - reach), right = obstacles_cell(o, at.x + reach);
    for (uint32_t row = obstacles_cell(o, at.y - reach); row <= obstacles_cell(o, at.y + reach);
         row++) {
        for (const obstacle *one = o->all + o->starts[row * o->side + left];
             one < o->all + o->starts[row * o->side + right + 1]; one++) {
            vec2 gap = {at.x - one->site.at.x, at.y - one->site.at.y};
            if (square(gap.x) + square(gap.y) > square(reach)) continue;
            float out = sqrtf(distance2_to_line(gap, one->axis)) - one->radius;
            most =
                max_f(most, smoothstep(min_f(SHELTER_REACH * one->radius, MAX_SHELTER), 0.0f, out));
        }
    }
    return most;
}

float obstacles_shelter(const scatter *s, vec2 at)
{
    float most = s->trunks ? shelter_among(s->trunks, at) : 0.0f;
    for (const scatter_group *group = s->groups; group < s->groups + s->group_count; group++) {
        if (group->obstacles && group->footprint.radius >= MIN_SHELTERING)
            most = max_f(most, shelter_among(group->obstacles, at));
    }
    return most;
}

/* Whether any obstacle reaches to within `radius` of the rectangle around some sites. */
static bool any_reaches(const obstacles *o, float radius, const site *sites, uint32_t count)
{
    vec2 low = sites->at, high = low;
    for (const site *place = sites; place < sites + count; place++) {
        low = (vec2){min_f(low.x, place->at.x), min_f(low.y, place->at.y)};
        high = (vec2){max_f(high.x, place->at.x), max_f(high.y, place->at.y)};
    }
    const float reach = radius + o->reach;
    const uint32_t left = obstacles_cell(o, low.x - reach),
                   right = obstacles_cell(o, high.x + reach);
    for (uint32_t row = obstacles_cell(o, low.y - reach); row <= obstacles_cell(o, high.y + reach);
         row++) {
        for (uint32_t i = o->starts[row * o->side + left]; i < o->starts[row * o->side + right + 1];
             i++) {
            const vec2 at = o->all[i].site.at;
            if (square(at.x - clamp_f(at.x, low.x, high.x)) +
                    square(at.y - clamp_f(at.y, low.y, high.y)) <=
                square(reach))
                return true;
        }
    }
    return false;
}

static uint32_t clear_of(const obstacles *o, float radius, site *sites, uint32_t count)
{
    obstacle foot = {.radius = radius};
    uint32_t kept = 0;
    for (uint32_t first = 0; first < count; first += NEIGHBOURS) {
        const uint32_t end = min_u(first + NEIGHBOURS, count);
        if (!any_reaches(o, radius, sites + first, end - first)) {
            memmove(sites + kept, sites + first, (end - first) * sizeof *sites);
            kept += end - first;
            continue;
        }
        for (uint32_t i = first; i < end; i++) {
            foot.site = sites[i];
            if (!obstacles_block(o, &foot, radius, false)) sites[kept++] = sites[i];
        }
    }
    return kept;
}

uint32_t obstacles_clear(const scatter *s, const scatter_group *own, site *sites, uint32_t count)
{
    float radius = min_f(PLANT_CLEARANCE * own->footprint.radius, MAX_CLEARANCE);
    for (const scatter_group *group = s->groups; group < s->groups + s->group_count; group++) {
        if (group->obstacles) count = clear_of(group->obstacles, radius, sites, count);
    }
    return s->trunks ? clear_of(s->trunks, radius, sites, count) : count;
}
