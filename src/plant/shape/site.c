/* Bends a plant to its wind, its lean, its light and its slope, all in one pass. The trunk is given
 * its direction outright, by its height. Limbs ride on it, and are pulled a little at each step. */
#include "base/error.h"
#include "base/rotation.h"
#include "plant/shape/shape.h"

/* At wind = 1: class VI of Griggs and Putnam. Lengths are in heights of the plant. */
#define THROW 1.0f         /* radians by which the trunk's top is thrown */
#define THROW_AT_FOOT 0.3f /* of that */
#define UNLEANING 0.75f
#define STUNTING 0.26f     /* of the trunk's length */
#define SWEEP 0.62f        /* radians in each height, times the root of a limb's slenderness */
#define WINDWARD_LOSS 0.8f /* of the length of wood that points into the wind */
#define LEE_GAIN 0.14f
#define SWING 0.6f /* radians by which a side limb leaves the trunk nearer to the lee */
/* A limb that had to turn to the lee stays short, and chance stunts others. Were they all as long,
 * their leaves would end in one mass, like a broom's. */
#define TURNED_LOSS 0.5f
#define CHANCE_LOSS 0.45f
#define LEE_DEATH 0.25f
#define FLATTENING 0.6f   /* of the rise of a limb's branches */
#define SHEARING 0.38f    /* of the length of wood that points up */
#define STREAM_RISE 0.16f /* the slope at which the wind lays wood */
#define FINE_TWIG 0.002f  /* radius */
#define STOUT_TWIG 0.007f
#define STOUT_SUPPLENESS 0.3f
#define LEAF_COMBING 0.85f
#define KILLING_WIND 0.45f  /* windward limbs begin to die */
#define WINDWARD_DEATH 1.3f /* the risk for one that faces it; they could only double back */
#define WINDWARD_STUB 0.055f

#define LEAN_RECOVERY 0.72f /* of a lean, by the top */
#define RIGHTING 3.2f       /* how fast a limb turns back to the way that it grew */

/* At side_light = 1. */
#define LIGHT_LEAN 0.16f /* radians */
#define LIGHT_PULL 1.1f
#define LIT_GAIN 0.22f
#define SHADED_LOSS 0.5f

#define BUTT_SWEEP 0.55f /* of the slope: creeping soil tips a young tree downhill */
#define BUTT_HEIGHT 0.2f
#define DOWNHILL_LIGHT 0.6f /* for each radian of slope */
#define GROUND_CLEARANCE 0.025f
#define FOOT_SPREAD 1.7f /* radii, to the tips of its buttresses */

typedef struct bending {
    const plant *plant;
    const stem_load *loads;
    const float *growths; /* the share of its length that the wind leaves each stem */
    float height, per_height;
    float wind, suppleness;
    vec3 downwind, lean, butt; /* the last two are as long as their angles */
    vec3 light;                /* as long as its strength */
    vec3 ground;
} bending;

static void steer_trunk(const bending *b, segment *s, vec3 own)
{
    float middle = 0.5f * (s->was->distance + s->was[1].distance), t = middle * b->per_height;
    vec3 tilt = v3_scale(b->lean, 1.0f - LEAN_RECOVERY * smoothstep(0.1f, 0.95f, t));
    tilt = v3_step(tilt, b->butt, smoothstep(BUTT_HEIGHT, 0.0f, t));
    tilt = v3_step(tilt, b->light, LIGHT_LEAN * smoothstep(0.0f, 0.6f, t));
    tilt =
        v3_step(tilt, b->downwind,
                THROW * square(b->wind) * lerp(THROW_AT_FOOT, 1.0f, smoothstep(0.05f, 0.95f, t)));
    /* The flare stays in the ground. */
    float angle =
        min_f(v3_length(tilt), 0.45f * PI) * smoothstep(0.0f, 1.5f * s->was->radius, middle);
    vec3 hinge = v3_unit_or(v3_cross(VEC3_UP, tilt), v3(1.0f, 0.0f, 0.0f));
    /* A gale throws every trunk about as far, whichever way it would have leaned. */
    if (b->wind > 0.0f)
        own = v3_unit_or(
            v3_step(own, b->downwind, -UNLEANING * square(b->wind) * v3_dot(own, b->downwind)),
            own);
    s->direction = v3_rotate(own, hinge, angle);
    s->length *= 1.0f - STUNTING * square(b->wind) * smoothstep(0.0f, 0.3f, t);
}

static void steer_limb(const bending *b, segment *s, vec3 own)
{
    float step = s->length * b->per_height;
    const bool is_limb = b->loads[b->plant->stems[s->stem].parent].is_axis;
    if (is_limb) segment_pull(s, own, RIGHTING * step * (1.0f - 0.5f * square(b->wind)));
    if (is_limb && s->is_first)
        segment_pull(s, b->downwind, SWING * b->suppleness * square(b->wind));
    if (b->wind > 0.0f) {
        float into = -v3_dot(s->direction, b->downwind);
        float exposure = lerp(0.55f, 1.0f, saturate(s->was->position.y * b->per_height));
        float slenderness = 1.0f / sqrtf(s->was->radius * b->per_height + 0.002f);
        /* A light wind reaches only the twigs. */
        float force = b->wind * b->suppleness * exposure *
                      lerp(min_f(slenderness / 20.0f, 1.0f), 1.0f, b->wind);
        s->length *= 1.0f - force * (WINDWARD_LOSS * smoothstep(-0.35f, 0.8f, into) +
                                     SHEARING * square(max_f(s->direction.y, 0.0f)) +
                                     LEE_GAIN * min_f(into, 0.0f));
        s->length *= b->growths[s->stem];
        if (!is_limb && own.y > -0.4f) {
            const vec3 flat = v3_mul(
                s->direction, v3(1.0f, 1.0f - FLATTENING * b->suppleness * square(b->wind), 1.0f));
            s->direction = v3_unit_or(flat, s->direction);
        }
        /* What hangs is only blown aside, and falls back. */
        float limp = smoothstep(-0.9f, -0.4f, own.y);
        segment_pull(s, v3_step(b->downwind, VEC3_UP, STREAM_RISE),
                     min_f(SWEEP * force * slenderness * step, 0.7f) * lerp(0.25f, 1.0f, limp));
    }
    float lit = v3_dot(s->direction, b->light);
    s->length *= max_f(1.0f + lit * (lit > 0.0f ? LIT_GAIN : SHADED_LOSS), 0.2f);
    segment_pull(s, b->light, LIGHT_PULL * step);
}

/* Wood that would come nearer to the ground than it grew runs along it instead. */
static void keep_above_ground(const bending *b, segment *s)
{
    float least = min_f(GROUND_CLEARANCE * b->height + s->was->radius, s->was[1].position.y);
    float above = v3_dot(s->from, b->ground), rise = v3_dot(s->direction, b->ground);
    if (above + rise * s->length >= least) return;
    float wanted = clamp_f((least - above) / max_f(s->length, 1e-9f), rise, 0.3f);
    if (wanted <= rise) return;
    s->direction = v3_step(v3_scale(b->ground, wanted), v3_across(s->direction, b->ground),
                           sqrtf(saturate(1.0f - square(wanted))));
    s->length *= lerp(1.0f, 0.4f, saturate(wanted - rise));
}

static void steer(void *user, segment *s)
{
    const bending *b = user;
    if (s->was[1].distance <= 0.0f) return;
    vec3 own = v3_unit(v3_sub(s->was[1].position, s->was->position));
    if (b->loads[s->stem].is_axis) {
        steer_trunk(b, s, own);
    } else if (b->plant->stems[s->stem].role != MIDORI_STEM_DEAD) {
        steer_limb(b, s, own);
        keep_above_ground(b, s);
    }
}

static void stunt_limbs(shaping *s, const bending *b, float *growths)
{
    plant *p = s->plant;
    const float gale = smoothstep(KILLING_WIND, 1.0f, b->wind);
    for (uint32_t i = 0; i < p->stem_count; i++) {
        const plant_stem *stem = &p->stems[i];
        growths[i] = stem->parent == NO_STEM
                         ? 1.0f
                         : lerp(growths[stem->parent], 1.0f, stem->continues ? 0.0f : 0.3f);
        if (b->loads[i].is_axis || !b->loads[stem->parent].is_axis || stem->has_died) continue;
        rng d = rng_for(key_for(stem->key, s->key), SHAPE_SITE);
        vec3 way = v3_unit(v3_sub(b->loads[i].center, plant_foot(p, i)->position));
        /* A limb that is much of the crown is stunted, but lives. */
        float spared = smoothstep(0.05f, 0.2f, b->loads[i].wood / b->loads[0].wood);
        const float into = -v3_dot(way, b->downwind);
        const float risk = lerp(LEE_DEATH, WINDWARD_DEATH, smoothstep(0.15f, 0.75f, into));
        const float loss = 1.0f - (1.0f - TURNED_LOSS * smoothstep(-0.9f, 0.2f, into)) *
                                      (1.0f - CHANCE_LOSS * square(rng_unit(&d)));
        /* One that grows upright is in the trunk's shelter. */
        const float exposure = gale * (1.0f - 0.8f * square(way.y));
        growths[i] = 1.0f - exposure * loss * (1.0f - 0.5f * spared);
        if (rng_unit(&d) < exposure * risk * (1.0f - spared))
            plant_break_to_stub(p, i, WINDWARD_STUB * b->height * rng_between(&d, 0.2f, 1.0f),
                                0.6f * plant_foot(p, i)->radius);
    }
}

/* Combs the foliage downwind, and drops what is under the ground. */
static void settle_organs(plant *p, const bending *b)
{
    for (plant_organ *o = p->organs; o < p->organs + p->organ_count; o++) {
        if (b->wind > 0.0f) {
            /* A frond that faces the wind is bent back over the crown. */
            float into = max_f(-v3_dot(o->axis, b->downwind), 0.0f);
            vec3 pull = v3_step(b->downwind, VEC3_UP, o->arch > 1.0f ? 0.6f * into : 0.0f);
            float limp = lerp(0.45f, 1.0f, smoothstep(-0.9f, -0.4f, o->axis.y));
            vec3 axis = v3_unit_or(v3_step(o->axis, pull, LEAF_COMBING * b->wind * limp), o->axis);
            o->normal = v3_across(rotation_apply(rotation_between(o->axis, axis), o->normal), axis);
            o->axis = axis;
        }
        if (v3_dot(v3_step(o->position, o->axis, 0.5f * o->size), b->ground) < 0.0f) o->size = 0.0f;
    }
}

/* Each trunk reaches down until its buttresses meet the slope. */
static bool sink_feet(plant *p, vec3 ground)
{
    float steepness = sqrtf(1.0f - square(ground.y)) / ground.y;
    for (uint32_t i = 0; i < p->stem_count; i++) {
        if (p->stems[i].parent != NO_STEM) continue;
        const plant_node *foot = plant_foot(p, i);
        float depth =
            v3_dot(foot->position, ground) / ground.y + FOOT_SPREAD * foot->radius * steepness;
        if (depth <= 0.0f) continue;
        plant_node below = {v3_step(foot->position, VEC3_UP, -depth), 1.1f * foot->radius,
                            foot->distance - depth};
        plant_node *added = plant_insert_node(p, i, 0);
        if (!added) return false;
        *added = below;
        p->stems[i].attachment = below.distance;
    }
    return true;
}

/* A plant with no fine twigs, such as a yucca, gives less. */
static float suppleness_of(const plant *p, float height)
{
    float finest = height;
    for (uint32_t i = 0; i < p->stem_count; i++) finest = min_f(finest, plant_tip(p, i)->radius);
    return lerp(1.0f, STOUT_SUPPLENESS, smoothstep(FINE_TWIG, STOUT_TWIG, finest / height));
}

bool shape_site(shaping *s)
{
    site_recipe left = s->recipe->site;
    if (s->recipe->has_grown_in_site) left.wind = left.side_light = 0.0f;
    const site_recipe *site = &left;
    float lean = s->recipe->trunk.point_count ? 0.0f : radians(site->lean),
          slope = s->recipe->has_met_slope ? 0.0f : radians(site->slope);
    if (site->wind + lean + site->side_light + slope == 0.0f) return true;
    plant *p = s->plant;
    vec3 downhill = v3_scale(compass(site->slope_direction), slope);
    bending b = {.plant = p,
                 .loads = plant_loads(p),
                 .height = plant_height(p),
                 .wind = site->wind,
                 .downwind = compass(site->wind_direction),
                 .lean = v3_scale(compass(site->lean_direction), lean),
                 .butt = v3_scale(downhill, BUTT_SWEEP),
                 .light = v3_step(v3_scale(compass(site->light_direction), site->side_light),
                                  downhill, DOWNHILL_LIGHT),
                 .ground = ground_normal(site)};
    float *growths = ARENA_NEW(p->memory, float, p->stem_count);
    if (!b.loads || !growths) return fail_out_of_memory(p->error);
    b.per_height = 1.0f / b.height;
    b.suppleness = suppleness_of(p, b.height);
    b.growths = growths;
    stunt_limbs(s, &b, growths);
    if (!plant_bend(p, NO_STEM, steer, &b) || !plant_match_growth(p, b.loads)) return false;
    settle_organs(p, &b);
    return plant_sweep(p) && (slope == 0.0f || sink_feet(p, b.ground));
}
