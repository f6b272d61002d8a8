/* Pictures of wild flowers: heads on stalks, over leaves. Their numbers were set by eye. */
#include "texture/herb/sketch.h"

#include <assert.h>

static const vec3 POLLEN = {0.85f, 0.5f, 0.03f}, SEED_HEAD = {0.3f, 0.36f, 0.1f};

typedef struct flower_form {
    void (*add_head)(sketch *s, const curve *stalk, float size, vec3 color);
    vec3 color;
    float size; /* of a head */
    uint32_t stalks;
    float shortest, nod;
    uint32_t leaves, blades;
    float leaf_length;
} flower_form;

typedef struct cup {
    uint32_t petals;
    float petal_width, heart_width; /* over the flower's size */
    float closing;                  /* radians by which its petals rise */
    float hollow;                   /* how much they darken toward the heart */
    vec3 heart;
    float dome; /* the width of what stands in the heart, over the heart's */
    vec3 dome_color;
} cup;

enum { FEW_PETALS = 8 };

/* A petal's shadow on those behind it, which parts petals of one colour. */
static void add_shaded_petal(sketch *s, curve_point foot, float length, float width, vec3 from,
                             vec3 to)
{
    const float shadow = 0.55f, spread = 1.22f;
    sketch_petal(s, foot, 0.9f * length, spread * width, v3_scale(from, shadow),
                 v3_scale(to, shadow));
    sketch_petal(s, foot, length, width, from, to);
}

/* A cup of petals, seen at a slant. The far ones show their inner faces, which darken toward the
 * heart. The near ones rise before it, and show their backs. */
static void add_cup(sketch *s, vec2 center, float size, const cup *c, vec3 color)
{
    const float back_shade = 0.62f, side_light = 0.22f, overlap_shade = 0.78f;
    float tilt = rng_between(s->rng, 0.3f, 1.05f), turn = rng_signed(s->rng, PI);
    float roll = rng_signed(s->rng, 0.6f), rise = sin_f(c->closing), open = cos_f(c->closing);
    for (int is_near = 0; is_near < 2; is_near++) {
        for (uint32_t i = 0; i < c->petals; i++) {
            vec2 way = heading(turn + TAU * (float)i / (float)c->petals);
            float facing = open * cos_f(tilt) + way.y * rise * sin_f(tilt);
            vec2 out = {way.x * open, way.y * open * cos_f(tilt) + rise * sin_f(tilt)};
            if ((facing < 0.2f) != is_near) continue;
            float reach = max_f(sqrtf(square(out.x) + square(out.y)), 0.3f);
            float light =
                lerp(back_shade, 1.0f, saturate(1.5f * facing)) + side_light * way.x * rise;
            vec3 own =
                v3_scale(sketch_vary(s, color, 0.07f), light * (i % 2 ? overlap_shade : 1.0f));
            (c->petals > FEW_PETALS ? sketch_petal : add_shaded_petal)(
                s, (curve_point){center, roll + atan2_f(out.x, out.y)}, 0.55f * size * reach,
                c->petal_width * size * min_f(max_f(fabsf(facing), 0.45f) / reach, 1.0f),
                v3_scale(own, 1.0f - c->hollow), own);
        }
        if (is_near) break;
        float heart = c->heart_width * size, flat = lerp(0.6f, 1.0f, cos_f(tilt));
        sketch_dot(s, center, heart, flat * heart, v3_scale(c->heart, 0.6f));
        sketch_dot(s, step_from(center, heading(roll), 0.2f * heart * sin_f(tilt)), c->dome * heart,
                   c->dome * flat * heart, c->dome_color);
    }
}

static vec2 tip_of(const curve *stalk)
{
    return stalk->joints[CURVE_STEPS];
}

static void add_daisy(sketch *s, const curve *stalk, float size, vec3 color)
{
    add_cup(s, tip_of(stalk), size, &(cup){16, 0.14f, 0.36f, 0.14f, 0.3f, POLLEN, 0.8f, POLLEN},
            color);
}

static void add_buttercup(sketch *s, const curve *stalk, float size, vec3 color)
{
    add_cup(s, tip_of(stalk), size, &(cup){5, 0.42f, 0.32f, 0.42f, 0.45f, POLLEN, 0.5f, SEED_HEAD},
            color);
}

static void add_poppy(sketch *s, const curve *stalk, float size, vec3 color)
{
    add_cup(s, tip_of(stalk), size,
            &(cup){5, 0.56f, 0.32f, 0.5f, 0.6f, {0.02f, 0.02f, 0.02f}, 0.42f, SEED_HEAD}, color);
}

/* A ball of narrow florets, over a leaf of three. */
static void add_clover_head(sketch *s, const curve *stalk, float size, vec3 color)
{
    const int florets = 26;
    for (int i = -1; i <= 1; i++) {
        vec3 green = sketch_green(s, 0.5f);
        sketch_petal(s, turned(curve_at(stalk, 0.72f), 1.25f * (float)i), 0.8f * size, 0.55f * size,
                     v3_scale(green, 1.3f), v3_scale(green, 0.8f));
    }
    for (int i = florets; i-- > 0;) {
        float out = sqrtf(((float)i + 0.5f) / (float)florets), angle = GOLDEN_ANGLE * (float)i;
        vec2 way = heading(angle), at = step_from(tip_of(stalk), way, 0.3f * size * out);
        vec3 own = sketch_vary(s, color, 0.15f);
        sketch_petal(s, (curve_point){at, 1.1f * way.x * out}, 0.34f * size, 0.17f * size,
                     v3_scale(own, 0.55f), own);
    }
}

static void add_bells(sketch *s, const curve *stalk, float size, vec3 color)
{
    const int bells = 4;
    float side = stalk->angles[CURVE_STEPS - 1] < 0.0f ? -1.0f : 1.0f;
    for (int i = 0; i < bells; i++) {
        float own_size = size * (1.0f - 0.1f * (float)i);
        curve_point foot = curve_at(stalk, 0.64f + 0.12f * (float)i);
        foot.angle = side * (i == 1 ? -1.0f : 1.0f) * rng_between(s->rng, 2.1f, 2.7f);
        vec3 own = sketch_vary(s, color, 0.15f), deep = v3_scale(own, 0.6f);
        curve_point mouth = {step_from(foot.at, heading(foot.angle), 0.55f * own_size), foot.angle};
        for (int lobe = -1; lobe <= 1; lobe++)
            sketch_petal(s, turned(mouth, 0.75f * (float)lobe), 0.6f * own_size, 0.24f * own_size,
                         v3_scale(own, lobe ? 0.7f : 0.3f), v3_scale(own, lobe ? 1.15f : 0.6f));
        add_shaded_petal(s, foot, 0.85f * own_size, 0.46f * own_size, deep, own);
        sketch_petal(s, turned(foot, 0.1f), 0.75f * own_size, 0.14f * own_size, own,
                     v3_scale(own, 1.5f));
    }
}

/* Whorls of florets up a spike, still in bud at its tip; and a leaf like a hand. */
static void add_lupin_spike(sketch *s, const curve *stalk, float size, vec3 color)
{
    const int whorls = 13;
    vec3 green = sketch_green(s, 0.5f);
    curve_point palm = curve_at(stalk, rng_between(s->rng, 0.25f, 0.42f));
    for (int i = -4; i <= 4; i++)
        sketch_petal(s, turned(palm, 0.58f * (float)i), 1.2f * size, 0.26f * size,
                     v3_scale(green, 0.7f), green);
    for (int i = whorls; i-- > 0;) {
        float t = (float)i / (float)(whorls - 1), reach = size * lerp(0.55f, 0.2f, square(t));
        vec3 own = v3_lerp(color, v3(0.5f, 0.56f, 0.42f), 0.8f * square(square(t)));
        for (int n = 0; n < 4; n++) {
            float angle =
                (n % 2 ? 1.0f : -1.0f) * (n < 2 ? 1.35f : 0.5f) + rng_signed(s->rng, 0.25f);
            vec3 floret = sketch_vary(s, own, 0.25f);
            sketch_petal(s, turned(curve_at(stalk, lerp(0.56f, 1.0f, t)), angle),
                         reach * (n < 2 ? 1.0f : 0.7f), 0.55f * reach, v3_scale(floret, 0.5f),
                         floret);
        }
    }
}

/* A flat head of tiny flowers, on rays. */
static void add_corymb(sketch *s, const curve *stalk, float size, vec3 color)
{
    const int rays = 5, flowers = 34;
    vec3 green = sketch_green(s, 0.7f);
    vec2 fork = tip_of(stalk);
    for (int i = 0; i < rays; i++) {
        float angle = 0.36f * (float)(i - 2);
        sketch_stroke(s, (curve_point){fork, angle}, 0.45f * size / cos_f(angle), 0.0f, green,
                      green);
    }
    for (int i = 0; i < flowers; i++) {
        float out = sqrtf(((float)i + 0.5f) / (float)flowers);
        vec2 way = heading(GOLDEN_ANGLE * (float)i);
        vec2 at = {fork.x + 0.46f * size * out * way.x,
                   fork.y + size * (0.58f + 0.15f * out * way.y - 0.1f * square(out * way.x))};
        sketch_dot(s, at, 0.17f * size, 0.14f * size, sketch_vary(s, color, 0.13f));
    }
}

static const flower_form forms[HERB_SPECIES_COUNT] = {
    [HERB_DAISY] = {add_daisy, {0.92f, 0.92f, 0.86f}, 0.14f, 5, 0.62f, 0.35f, 9, 12, 0.17f},
    [HERB_BUTTERCUP] = {add_buttercup, {0.92f, 0.66f, 0.02f}, 0.09f, 7, 0.58f, 0.5f, 16, 6, 0.2f},
    [HERB_CLOVER] = {add_clover_head, {0.62f, 0.2f, 0.36f}, 0.13f, 7, 0.45f, 0.5f, 14, 6, 0.17f},
    [HERB_BELLFLOWER] = {add_bells, {0.25f, 0.22f, 0.72f}, 0.09f, 5, 0.66f, 0.8f, 4, 16, 0.16f},
    [HERB_LUPIN] = {add_lupin_spike, {0.22f, 0.14f, 0.6f}, 0.11f, 4, 0.66f, 0.15f, 6, 6, 0.16f},
    [HERB_YARROW] = {add_corymb, {0.86f, 0.85f, 0.76f}, 0.2f, 4, 0.66f, 0.12f, 10, 12, 0.15f},
    [HERB_POPPY] = {add_poppy, {0.78f, 0.045f, 0.02f}, 0.15f, 4, 0.62f, 0.45f, 9, 10, 0.17f}};

void draw_flowers(sketch *s)
{
    const flower_form *form = &forms[s->look->kind];
    enum { MAX_STALKS = 8 };
    assert(form->add_head && form->stalks <= MAX_STALKS);
    float size = sketch_detail(s, form->size);
    curve stalks[MAX_STALKS];
    for (uint32_t i = 0; i < form->stalks; i++) {
        /* Neighbours differ in height, so that heads do not crowd. */
        float across = 2.0f * ((float)i + 0.5f) / (float)form->stalks - 1.0f;
        float tall =
            fract(0.618034f * (float)i + 0.99f - 0.618034f * (float)(form->stalks >> 1) + 8.0f);
        vec3 chance = rng_cube(s->rng);
        stalks[i] = curve_from((vec2){0.09f * across, -0.01f}, 0.17f * across + 0.06f * chance.x,
                               form->nod * (0.5f * across + 0.6f * chance.y) *
                                   (1.0f + fabsf(s->look->curl)),
                               0.94f * lerp(form->shortest, 1.0f, tall));
        sketch_curve(s, &stalks[i], 0.012f, 0.25f, s->look->root, sketch_green(s, 0.7f));
    }
    draw_tuft(s, form->blades, 0.5f, 0.018f, 0.0f);
    for (uint32_t i = 0; i < form->leaves; i++) {
        float t = 0.5f * square(1.0f - (float)i / (float)form->leaves) + 0.03f;
        float angle = (i % 2 ? 1.0f : -1.0f) * rng_between(s->rng, 0.3f, 1.1f);
        vec3 green = sketch_green(s, 0.3f + t);
        sketch_leaf(s, turned(curve_at(&stalks[i * 3 % form->stalks], t), angle),
                    form->leaf_length * (1.0f - t), sketch_vary(s, green, 0.25f));
    }
    for (uint32_t i = 0; i < form->stalks; i++) {
        form->add_head(s, &stalks[i], size * rng_between(s->rng, 0.8f, 1.1f),
                       s->look->has_petals ? s->look->petals : form->color);
    }
}
