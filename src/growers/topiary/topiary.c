/* The topiary family: a hedge, or one clipped shape. It only plants a frame of stems, and asks for
 * a clip of that shape, which cuts them and lays the leaves as it would on any plant. */
#include "base/error.h"
#include "fields/rows.h"
#include "growers/species/family.h"
#include "plant/shape/shears.h"

static const char *const shape_words[] = {"box", "bent_box", "sphere", "cylinder", "cone", NULL};
static const field_alias shape_aliases[] = {{"ball", TOPIARY_SPHERE}, END};
static const char *const end_words[] = {"none", "start", "end", "both", NULL};

enum { MAX_PIECES_OF_HEDGE = 1000 };

// clang-format off
#define OWNER topiary_recipe
const field topiary_rows[] = {
    WORD(shape, TOPIARY_BOX, shape_words, "A hedge, one that curves, or a round shape.", .aliases = shape_aliases),
    NUMBER(length, 2.4, CLIP_SIZE, "Its size along X, or around its bend.", .derived = "2.4; of a round shape, `width`"),
    NUMBER(width, 0.68, CLIP_SIZE, "Its size across.", .derived = "0.68; of a sphere, to make it round"),
    NUMBER(height, 1.05, CLIP_SIZE, "From the ground to its top.", .derived = "1.05; of a sphere, to make it round"),
    NUMBER(bevel, 0.11, LENGTH_OR_ZERO, "Radius of its edges."),
    NUMBER(bend_angle, 90, DEGREES(-180, 180), "How far a `bent_box` turns, toward +Z."),
    NUMBER(trim_tightness, 0.8, SHARE, TRIM_TIGHTNESS_HELP),
    NUMBER(skirt_clearance, 0.06, LENGTH_OR_ZERO, "Height of its underside. A high one shows its stems."),
    POINTS_ROW(points, point_count, "Places on the ground that a `box` [runs through](hedges.md#a-path), in place of `length`."),
    NUMBER(corner_radius, 0, LENGTH_OR_ZERO, "Radius of the hedge's middle line at the corners of its path.", .derived = "as tight as its width allows"),
    COUNT(pieces, 1, BETWEEN(1, MAX_PIECES_OF_HEDGE), "Cuts a hedge into [pieces that join](hedges.md#pieces-that-join). Each seed makes one, so ask for that many variants."),
    WORD(open_ends, OPEN_NONE, end_words, "Which ends of a hedge are left square, to meet another."),
    END,
};
// clang-format on

#define PLANT_GAP 0.44f   /* metres along a hedge */
#define STEM_HEIGHT 0.9f  /* of the shape's */
#define STOUTEST 0.07f    /* a stem's radius, over the shape's least size */
#define STEM_WANDER 0.12f /* of its width */
#define LIMB_RADIUS 0.3f  /* of its parent's, where it leaves that */
#define LOW_RISE 0.55f    /* of the lowest limb, for each metre out */
#define HIGH_RISE 1.1f
#define TWIG_LENGTH 0.6f       /* of its limb's */
#define LEAVES_IN_A_TUFT 10.0f /* end to end */
#define SHORTEST_RUN 0.01f     /* metres, level */
#define SHARPEST_TURN (-0.87f) /* its cosine: 150 degrees */
#define LONGEST_PIECE 10.0f    /* widths and heights, beyond which a level's triangles run short */

#define YOUNG_TRIM 0.4f /* of its tightness */
#define CLOSED_AT 0.45f /* of its height: a lower hedge is still seen through */
#define OLD_SPREAD 1.2f /* each cut is a little outside the last */

enum {
    MAX_PLANTS = 64,
    HEDGE_LIMBS = 5,
    ROUND_LIMBS = 24,
    TWIGS = 3,
    LIMB_NODES = 4,
    TWIG_NODES = 3
};

static bool is_hedge(const topiary_recipe *t)
{
    return t->shape <= TOPIARY_BENT_BOX;
}

/* Of one piece, or a little more. */
static float piece_length(const topiary_recipe *t)
{
    float length = t->point_count ? 0.0f : t->length;
    for (uint32_t i = 1; i < t->point_count; i++)
        length += v3_distance(t->points[i], t->points[i - 1]);
    return length / (float)t->pieces;
}

static float area_of(const topiary_recipe *t)
{
    const float rise = t->height - t->skirt_clearance;
    if (is_hedge(t)) return piece_length(t) * (2.0f * rise + t->width) + 2.0f * rise * t->width;
    return (t->shape == TOPIARY_CONE ? 0.25f : 0.5f) * PI * (t->length + t->width) * rise;
}

static uint32_t count_plants(const topiary_recipe *t)
{
    return is_hedge(t) ? (uint32_t)round_i(clamp_f(piece_length(t) / PLANT_GAP, 1.0f, MAX_PLANTS))
                       : 1;
}

static uint32_t count_limbs(const topiary_recipe *t)
{
    return is_hedge(t) ? HEDGE_LIMBS : ROUND_LIMBS;
}

static bool grow_limb(grower *g, plant_stem limb, vec3 reach)
{
    const stem_point at = plant_point_at(g->plant, limb.parent, limb.attachment);
    const uint32_t count = limb.level == 1 ? LIMB_NODES : TWIG_NODES;
    plant_node nodes[LIMB_NODES];
    family_lay_arc(nodes, count, at.position,
                   v3_add(at.position, v3_mul(reach, v3(0.55f, 0.45f, 0.55f))),
                   v3_add(at.position, reach), LIMB_RADIUS * at.radius, g->species->trunk.taper);
    const uint32_t index = family_add_shoot(g, limb, nodes, count, 0.3f);
    if (index == NO_STEM) return false;
    for (uint32_t i = 0; limb.level == 1 && i < TWIGS; i++) {
        const random_key key = key_for(limb.key, FOR_CHILD + i);
        rng d = {key};
        const vec3 way = v3_unit(v3_add(v3_unit(reach), rng_cube(&d)));
        const float along = lerp(0.25f, 0.7f, (float)i / (TWIGS - 1));
        const plant_stem twig = {.parent = index,
                                 .attachment =
                                     limb.attachment + along * plant_stem_length(g->plant, index),
                                 .place.number = i,
                                 .level = 2,
                                 .key = key};
        if (!grow_limb(g, twig, v3_scale(way, TWIG_LENGTH * v3_length(reach)))) return false;
    }
    return true;
}

static bool grow_plant(grower *g, uint32_t number, vec3 foot)
{
    const species *s = g->species;
    const topiary_recipe *t = &s->topiary;
    const random_key key = key_for(g->seed, FOR_CHILD + number);
    rng d = {key};
    const float width = is_hedge(t) ? t->width : min_f(t->width, t->length);
    const float radius = soft_limit(s->trunk.radius, STOUTEST * min_f(width, t->height));
    const vec3 top = v3_step(foot, VEC3_UP, STEM_HEIGHT * t->height);
    const vec3 wander = v3_mul(rng_cube(&d), v3(STEM_WANDER * width, 0.0f, STEM_WANDER * width));
    const uint32_t count = clamp_u(s->trunk.segments, 2, MAX_SEGMENTS) + 1, limbs = count_limbs(t);
    plant_node nodes[MAX_SEGMENTS + 1];
    family_lay_arc(nodes, count, v3_step(foot, VEC3_UP, -radius),
                   v3_add(v3_lerp(foot, top, 0.5f), wander), top, radius, s->trunk.taper);
    const plant_stem stem = {.parent = NO_STEM,
                             .attachment = -radius,
                             .place.number = number,
                             .role = MIDORI_STEM_TRUNK,
                             .key = key};
    const uint32_t trunk = family_add_shoot(g, stem, nodes, count, 0.6f);
    if (trunk == NO_STEM) return false;

    const float first_turn = rng_signed(&d, PI);
    for (uint32_t i = 0; i < limbs; i++) {
        const float share = ((float)i + rng_unit(&d)) / (float)limbs;
        const vec2 way = turn_of(first_turn + GOLDEN_ANGLE * (float)i);
        const plant_stem limb = {.parent = trunk,
                                 .attachment = lerp(min_f(t->skirt_clearance, 0.8f * t->height),
                                                    0.8f * t->height, lerp(0.08f, 1.0f, share)),
                                 .place.number = i,
                                 .level = 1,
                                 .key = key_for(key, FOR_CHILD + i)};
        const float out = 0.5f * (is_hedge(t) ? t->width : t->length);
        if (!grow_limb(
                g, limb,
                v3(out * way.x, lerp(LOW_RISE, HIGH_RISE, share) * out, 0.5f * t->width * way.y)))
            return false;
    }
    return true;
}

static bool grow_topiary(grower *g)
{
    const topiary_recipe *t = &g->species->topiary;
    if (!is_hedge(t)) return grow_plant(g, 0, v3(0.0f, 0.0f, 0.0f));
    const clip_recipe *clip = g->life ? &g->life->shaping->clip : &g->species->shaping.clip;
    hull_form form;
    if (!clip_form(&form, clip, clip_box(clip), g->plant->memory))
        return fail_out_of_memory(g->plant->error);
    const uint32_t plants = count_plants(t);
    for (uint32_t i = 0; i < plants; i++) {
        const float along = lerp(form.from, form.to, ((float)i + 0.5f) / (float)plants);
        /* The clip is of the size that the plant will be scaled to. */
        if (!grow_plant(g, i, v3_scale(track_at(&form.track, along).at, 1.0f / g->species->scale)))
            return false;
    }
    return true;
}

static stem_bounds bound(const species *s)
{
    const uint64_t stems =
        (uint64_t)count_plants(&s->topiary) * (1 + count_limbs(&s->topiary) * (1 + TWIGS));
    return (stem_bounds){stems, stems, (uint64_t)s->leaves.count + s->canopy.crown_fill};
}

/* A path is on the level's ground, so `scale` leaves it where it is. */
static void ask_for_clip(species *s)
{
    static const hull_shape shapes[] = {HULL_BOX, HULL_BOX, HULL_BALL, HULL_CYLINDER, HULL_CONE};
    const topiary_recipe *t = &s->topiary;
    s->shaping.clip = (clip_recipe){
        .present = true,
        .shape = shapes[t->shape],
        .mesh = "",
        .length = {true, s->scale * t->length},
        .width = {true, s->scale * t->width},
        .height = {true, s->scale * t->height},
        .skirt_clearance = {true, s->scale * t->skirt_clearance},
        .bevel = {true, s->scale * t->bevel},
        .trim_tightness = t->trim_tightness,
        .is_planted = true,
        .hedge = {t->points, t->point_count, t->corner_radius,
                  t->shape == TOPIARY_BENT_BOX ? radians(t->bend_angle) : 0.0f, t->pieces,
                  .is_open = {t->open_ends & OPEN_START, t->open_ends & OPEN_END}}};
}

/* It grows until it fills its shape, and is then held to that while its wood thickens. A hedge is
 * as long as it was planted. */
static void age(species *s, const life_stage *stage)
{
    topiary_recipe *t = &s->topiary;
    const float grown = min_f(stage->tallest, 1.0f), area = area_of(t);
    const float spread = grown * lerp(1.0f, OLD_SPREAD, stage->old);
    t->height *= grown;
    t->skirt_clearance *= grown;
    t->bevel *= grown;
    t->width *= spread;
    if (!is_hedge(t)) t->length *= spread;
    t->trim_tightness *= lerp(1.0f, YOUNG_TRIM, stage->young);
    s->trunk.radius *= stage->girth;

    const float card = sqrtf(grown),
                cards = area_of(t) / area / grown * lerp(1.0f, grown, stage->young);
    s->textures.leaf_length = sprig_leaf_length(&s->textures, s->leaves.size);
    s->leaves.size *= card;
    s->leaves.count = scaled_count(s->leaves.count, cards);
    s->leaves.bare_twigs = scaled_count(s->leaves.bare_twigs, cards);
    s->canopy.crown_fill = scaled_count(s->canopy.crown_fill, cards);
    s->shaping.dieback = 0.0f;
    ask_for_clip(s);
    s->shaping.clip.is_sparse = grown < CLOSED_AT;
}

static void check_path(const topiary_recipe *t, const value *source, problems *p)
{
    const value *list = value_at(source, "topiary.points");
    const uint32_t count = t->point_count;
    if (count == 1)
        FAULT(p, list, "topiary.points",
              "needs two points or more: where the hedge starts, and where it ends");
    vec3 before = {0};
    if (points_are_a_loop(t->points, count))
        before = v3_sub(t->points[count - 1], t->points[count - 2]);
    for (uint32_t i = 1; i < count; i++) {
        vec3 run = v3_sub(t->points[i], t->points[i - 1]);
        run.y = before.y = 0.0f;
        const phrase path = path_to_item("topiary.points", i);
        if (v3_length(run) < SHORTEST_RUN) {
            FAULT(p, value_item(list, i), path.text,
                  "is on or above the point before it; y is up, so a path runs in x and z");
        } else if (v3_dot(v3_unit(run), v3_unit(before)) < SHARPEST_TURN) {
            FAULT(p, value_item(list, i), path.text,
                  "turns back by more than 150 degrees; add a point to widen the turn");
        }
        before = run;
    }
}

static void settle_sizes(species *s, const value *source)
{
    topiary_recipe *t = &s->topiary;
    const value *given = value_member(source, "topiary");
    const bool has_length = value_member(given, "length"), has_width = value_member(given, "width");
    bool has_height = value_member(given, "height");
    if (!has_height && value_at(source, "trunk.height")) {
        t->height = s->trunk.height;
        has_height = true;
    }
    if (t->shape != TOPIARY_BOX) t->point_count = 0;
    if (is_hedge(t)) return;
    t->pieces = 1;
    t->open_ends = OPEN_NONE;
    if (has_length && !has_width) t->width = t->length;
    if (t->shape == TOPIARY_SPHERE && has_height && !has_width && !has_length)
        t->width = t->height - t->skirt_clearance;
    if (t->shape == TOPIARY_SPHERE && !has_height) t->height = t->skirt_clearance + t->width;
    if (!has_length) t->length = t->width;
}

static void finish(species *s, const value *source, problems *p)
{
    topiary_recipe *t = &s->topiary;
    settle_sizes(s, source);
    family_set_size(s, t->height, value_at(source, "trunk.radius") ? s->trunk.radius : 0.025f);
    if (p->fault_count) return;
    check_path(t, source, p);
    clip_check_skirt(t->skirt_clearance, t->height, source, "topiary", p);
    if (piece_length(t) < SMALLEST_CLIP)
        FAULT(p, value_member(source, "topiary"), "topiary.pieces",
              "would each be under 5 cm long");
    if (p->fault_count) return;

    if (!value_at(source, "leaves.count")) s->leaves.count = USUAL_TUFTS;
    if (!value_at(source, "leaves.geometry")) s->leaves.geometry = GEOMETRY_BILLBOARD;
    if (!value_at(source, "leaves.size")) s->leaves.size = tuft_length_for(area_of(t), USUAL_TUFTS);
    /* Only a plant with small leaves is clipped. */
    if (s->textures.leaf_length == 0.0f && s->textures.leaf_card != LAYOUT_SINGLE &&
        !has_leaf_image(&s->textures))
        s->textures.leaf_length = s->leaves.size / LEAVES_IN_A_TUFT;
    if (is_hedge(t) && piece_length(t) > LONGEST_PIECE * (t->width + t->height))
        WARN(p, value_member(source, "topiary"), "topiary.pieces",
             "%d m is long for one mesh, so its leaves will be coarse; cut it into pieces of about "
             "3 m",
             round_i(min_f(piece_length(t), 1e6f)));
    ask_for_clip(s);
}

static void warn(const species *s, const value *source, problems *p)
{
    const topiary_recipe *t = &s->topiary;
    const value *height = value_at(source, "trunk.height");
    const bool agrees = height && (float)height->number == t->height;
    const idle_rule rules[] = {
        {BUT_THE_WOODS_LOOK
         "!trunk.height !trunk.radius !trunk.taper !trunk.segments trunk branches crown "
         "clip growth.old_dieback",
         true, "[topiary] gives the form"},
        {"trunk.height", !agrees, "topiary.height replaces it"},
        {"topiary.bend_angle", t->shape != TOPIARY_BENT_BOX && t->bend_angle != 0.0f,
         "topiary.shape is not \"bent_box\""},
        {"topiary.bevel", t->shape == TOPIARY_SPHERE, "a sphere has no edges"},
        {"topiary.points", t->shape != TOPIARY_BOX, "only a box follows a path"},
        {"topiary.pieces topiary.open_ends", !is_hedge(t), "a round shape has no ends"},
        {"topiary.open_ends", points_are_a_loop(t->points, t->point_count), "the path is a loop"},
        {"topiary.length", t->point_count > 0, "topiary.points replaces it"},
        {"topiary.corner_radius", t->point_count < 3, "topiary.points has no corner"},
    };
    WARN_OF_IDLE(source, "", rules, p);
}

const tree_grower topiary_grower = {
    .finish = finish, .bound = bound, .grow = grow_topiary, .age = age, .warn_of_idle = warn};
