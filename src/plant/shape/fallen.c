/* Throws a tree over. Its root plate holds the butt off the ground, and the crown comes down until
 * the bole rests on the ground or on the stubs of the limbs under it. Of several ways in which it
 * might roll, it takes that in which it lies lowest. What then meets the ground at a glance bends
 * along it, and the rest breaks. */
#include "base/error.h"
#include "base/rotation.h"
#include "geometry/obstacle.h"
#include "plant/shape/death.h"

/* The root plate's radius is the sum of these shares of the trunk's radius and of the height, */
#define PLATE_BY_GIRTH 3.6f
#define PLATE_BY_HEIGHT 0.06f
#define WIDEST_PLATE 7.5f   /* but no more than this many of the trunk's radii, */
#define TALLEST_PLATE 0.26f /* or this much of the height; */
#define FLARE_ROOM 1.7f     /* and it is at least this much wider than the feet that it holds */
#define BUTT_HEIGHT 0.26f   /* of that radius; the rest of the plate is down in its pit */

#define HEAVY_WOOD 0.7f    /* of the trunk's radius: it does not break when it lands */
#define BEDDING 0.75f      /* of its radius: how high the axis of wood that lies on the ground is */
#define PROP_SHARE 0.04f   /* of the longest limb: how long the limbs under it are left */
#define STEEPEST_REST 0.6f /* radians */
#define TILT_COST 8.0f     /* butt heights, for a plate that lies flat */
#define STIFF_BOLE 0.55f   /* of the height: wood beyond this gives way, and holds nothing up */
#define GLANCING 0.5f   /* the sine of the steepest angle at which a limb slides along the ground */
#define DRIVEN_IN 0.12f /* metres: the deepest that a broken limb goes into the ground */

enum { ROLLS = 12, WAYS_TO_FALL = 12 };

/* From the standing tree to one that lies along +X on level ground, with its butt over the origin.
 */
typedef struct pose {
    rotation turn;
    float
        cost; /* metres: the height of its centre, and more if its plate would not stand upright */
} pose;

typedef struct fall {
    const dying *tree;
    const stem_load *loads;
    vec3 center; /* of its wood, by volume */
    float butt, prop;
} fall;

static float fall_direction(const dying *d)
{
    if (d->site->wind > 0.0f) return d->site->wind_direction;
    if (d->site->lean > 0.0f) return d->site->lean_direction;
    float degrees = 360.0f * key_unit(key_for(d->key, DEATH_FALL));
    /* It falls clear of an obstacle, if it can. */
    const obstacle *o = d->plant->obstacle;
    vec3 over = v3(0.0f, o ? o->foot + 2.0f * d->trunk_radius : 0.0f, 0.0f);
    for (int i = 0; o && i < WAYS_TO_FALL; i++, degrees += 360.0f * GOLDEN_ANGLE / TAU) {
        vec3 way = compass(degrees);
        if (!obstacle_touches_rod(o, v3_step(over, way, 2.0f * d->trunk_radius),
                                  v3_step(over, way, d->height), d->trunk_radius))
            break;
    }
    return degrees;
}

/* Finds its centre, and how much crown it has to be propped on. */
static void weigh(fall *f)
{
    const plant *p = f->tree->plant;
    float volume = 1e-20f, spread = 0.0f;
    for (uint32_t i = 0; i < p->stem_count; i++) {
        for (const plant_node *n = plant_foot(p, i), *tip = plant_tip(p, i); n < tip; n++) {
            float piece = n->radius * n[1].radius * (n[1].distance - n->distance);
            f->center = v3_step(f->center, v3_lerp(n->position, n[1].position, 0.5f), piece);
            volume += piece;
        }
        if (!f->loads[i].is_axis && f->loads[p->stems[i].parent].is_axis)
            spread = max_f(spread, f->loads[i].reach);
    }
    f->center = v3_scale(f->center, 1.0f / volume);
    f->prop = PROP_SHARE * min_f(spread, 0.4f * f->tree->height);
}

/* The pitch at which this point is so high over the ground. */
static float pitch_to_clear(const fall *f, vec3 point, float height)
{
    float arm = max_f(sqrtf(square(point.x) + square(point.y)), 1e-6f);
    return 0.5f * PI - acos_f((height - f->butt) / arm) - atan2_f(point.y, point.x);
}

static pose settle(const fall *f, float roll)
{
    const plant *p = f->tree->plant;
    const vec3 along = {1.0f, 0.0f, 0.0f};
    rotation turn =
        rotation_then(rotation_between(v3_unit(f->center), along), rotation_about(along, roll));
    float pitch = -STEEPEST_REST, trunk = f->tree->trunk_radius;
    for (uint32_t i = 0; i < p->stem_count; i++) {
        /* Of several trunks, those that come down under the first are broken. */
        bool is_other = i && p->stems[i].parent == NO_STEM;
        for (const plant_node *n = plant_foot(p, i), *tip = plant_tip(p, i); !is_other && n <= tip;
             n++) {
            if (i && n->radius < HEAVY_WOOD * trunk) break;
            vec3 at = rotation_apply(turn, n->position);
            if (at.x < 0.25f * f->tree->height || at.x > STIFF_BOLE * f->tree->height) continue;
            float prop = f->prop * saturate(n->radius / (HEAVY_WOOD * trunk));
            pitch =
                max_f(pitch, pitch_to_clear(f, at, BEDDING * n->radius + prop * n->radius / trunk));
        }
    }
    pitch = max_f(pitch, pitch_to_clear(f, rotation_apply(turn, f->center), BEDDING * trunk));
    turn = rotation_then(turn, rotation_about(v3(0.0f, 0.0f, 1.0f), min_f(pitch, STEEPEST_REST)));
    const float tilt = fabsf(rotation_apply(turn, VEC3_UP).y);
    return (pose){turn, rotation_apply(turn, f->center).y + TILT_COST * f->butt * square(tilt)};
}

/* Keeps a trunk, or a limb that comes down at a glance, on top of the ground. */
static void lay_on_ground(void *user, segment *s)
{
    const fall *f = user;
    const float least = (BEDDING * s->was[1].radius - s->from.y) / max_f(s->length, 1e-9f);
    if (s->direction.y >= least || s->from.y < 0.0f || s->was->distance < f->butt) return;
    if (!f->loads[s->stem].is_axis && s->direction.y < -GLANCING) return;
    const float rise = min_f(least, 0.0f);
    if (s->direction.y >= rise) return;
    const vec3 level = v3_across(s->direction, VEC3_UP);
    s->direction = v3_step(v3_scale(level, sqrtf(1.0f - square(rise))), VEC3_UP, rise);
}

/* What goes into the ground is broken just under it. The ground is level here. */
static void break_on_ground(plant *p)
{
    for (uint32_t i = 0; i < p->stem_count; i++) {
        if (p->stems[i].is_soil) continue;
        const plant_node *foot = plant_foot(p, i), *tip = plant_tip(p, i), *n = foot + 1;
        const float floor = -min_f(foot->radius, DRIVEN_IN);
        if (foot->position.y < 0.0f && i) p->stems[i].removed = true;
        while (n <= tip && n->position.y >= floor) n++;
        if (n > tip) continue;
        float drop = max_f(n[-1].position.y - n->position.y, 1e-9f);
        plant_cut(p, i,
                  lerp(n[-1].distance, n->distance, saturate((n[-1].position.y - floor) / drop)),
                  END_BROKEN);
    }
}

static float plate_radius(const dying *d)
{
    const plant *p = d->plant;
    float radius = min_f(PLATE_BY_GIRTH * d->trunk_radius + PLATE_BY_HEIGHT * d->height,
                         min_f(WIDEST_PLATE * d->trunk_radius, TALLEST_PLATE * d->height));
    for (uint32_t i = 0; i < p->stem_count; i++) {
        vec3 foot = plant_foot(p, i)->position;
        if (p->stems[i].parent == NO_STEM)
            radius = max_f(radius,
                           FLARE_ROOM * (1.0f + p->stems[i].flute_depth) *
                               (sqrtf(square(foot.x) + square(foot.z)) + plant_foot(p, i)->radius));
    }
    return radius;
}

bool fall_over(const dying *d)
{
    plant *p = d->plant;
    const float plate = plate_radius(d),
                turf = p->nodes->distance - min_f(p->nodes->position.y, 0.0f);
    fall f = {d, plant_loads(p), .butt = BUTT_HEIGHT * plate};
    if (!f.loads) return fail_out_of_memory(p->error);
    weigh(&f);
    float first_roll = TAU * key_unit(key_for(d->key, DEATH_BREAKS));
    pose best = settle(&f, first_roll);
    for (int i = 1; i < ROLLS; i++) {
        pose tried = settle(&f, first_roll + TAU * (float)i / ROLLS);
        if (tried.cost < best.cost) best = tried;
    }

    for (plant_node *n = p->nodes; n < p->nodes + p->node_count; n++)
        n->position = v3_step(rotation_apply(best.turn, n->position), VEC3_UP, f.butt);
    const vec3 deep = rotation_apply(best.turn, v3(0.0f, -1.0f, 0.0f));
    if (!plant_bend(p, NO_STEM, lay_on_ground, &f) || !add_root_plate(d, plate, turf, deep))
        return false;
    break_on_ground(p);
    rotation onto_site = rotation_then(rotation_about(VEC3_UP, -radians(fall_direction(d))),
                                       rotation_between(VEC3_UP, ground_normal(d->site)));
    for (plant_node *n = p->nodes; n < p->nodes + p->node_count; n++)
        n->position = rotation_apply(onto_site, n->position);
    return plant_sweep(p);
}
