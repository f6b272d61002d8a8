/* Turns a card's pieces into stamps.
 *
 * A leaf is a small grid of them: two halves that meet at the midrib, in up to MAX_ROWS rows. Its
 * pose bends that grid as the leaf would be seen, and gives each corner a normal. Most of a crown
 * is lit by the sky alone, where normals show little, so some light from them, a waxy sheen, and
 * each leaf's shadow on those behind it are painted into the colours too. */
#include "kit/stamps.h"

#include "base/color.h"

/* The normal's lean. */
#define LEAF_CUP 0.35f  /* more at a leaf's edge than at its midrib */
#define LEAF_CURL 0.25f /* at its tip, however flat its pose */
#define POSE_LEAN 0.62f /* for each radian of its pose */
#define TWIG_ROUNDNESS 0.8f

#define PAINTED_LIGHT 0.45f /* for each unit of lean toward the light */
#define SHEEN 0.36f         /* of the leaf's brightness: sky that is mirrored at the best angle */
#define SHEEN_WIDTH 0.5f    /* in lean */
#define SKY_COLOR v3(0.95f, 1.0f, 1.1f)
#define STALK_SHADE 0.9f
/* Needles crowd at their feet, and catch the light at their tips. */
#define NEEDLE_FOOT_SHADE 0.55f
#define NEEDLE_THINNESS 0.55f
#define NARROW_PIECE 0.15f /* width over length */
#define STROKE_SPREAD 1.5f /* makes up for its faded edges */

#define STANDING_SHADOW 0.12f /* of a leaf's length */
#define LYING_SHADOW 0.09f    /* of its width, where it has no relief */
#define PENUMBRA 0.3f
#define SHADOWS_LOSS 0.2f /* the brightness that shadows cost a card, which is added back */

/* Pixels. */
#define MIN_SHADOW 1.2f /* a shorter one is not worth drawing */
#define MIN_FOLDED 3.5f /* a narrower leaf is not folded */
#define MIN_FOLDED_LENGTH 26.0f
#define MIN_RELIEF 34.0f /* a narrower one has no room for its veins in the normals */
#define ROW_LENGTH 26.0f

enum { MAX_ROWS = 4 };

static const vec2 TO_LIGHT = {-0.5f, 0.85f}, MIRRORS_SKY = {-0.3f, 0.5f};

typedef struct stamper {
    const organ_painter *painter;
    const kit_card *card;
    float side;
    vec2 pixels; /* for each of the card's lengths */
    const piece *piece;
    uint32_t rows, halves;
    float width; /* the piece's, in pixels */
} stamper;

static bool is_as_painted(const stamper *s)
{
    return s->painter->piece.is_bloom || s->painter->from_file;
}

static void begin_piece(stamper *s, const piece *p)
{
    s->piece = p;
    s->width = p->width *
               sqrtf(square(p->direction.y * s->pixels.x) + square(p->direction.x * s->pixels.y));
    s->halves = p->pose.fold != 0.0f && s->width >= MIN_FOLDED &&
                        p->length * s->pixels.y >= MIN_FOLDED_LENGTH
                    ? 2
                    : 1;
    s->rows = p->pose.curl != 0.0f || p->pose.sweep != 0.0f
                  ? clamp_u((uint32_t)(p->length * s->pixels.y / ROW_LENGTH), 1, MAX_ROWS)
                  : 1;
}

/* `x` is -1 on the piece's left edge and 1 on its right; `t` runs from foot to tip. */
static vec2 point_of(const piece *p, float x, float t)
{
    const leaf_pose *pose = &p->pose;
    float across = 0.5f * p->width * x * (1.0f - p->taper * t), along = p->length * t;
    if (p->kind == PIECE_STROKE) across *= STROKE_SPREAD;
    if (p->relief > 0.0f || pose->sweep != 0.0f) {
        /* The half that turns away is narrower; a fold and a curl show as far as the leaf tilts. */
        float rise = fabsf(across) * pose->fold, arc = 4.0f * t * (1.0f - t);
        across *= min_f(1.0f + 0.7f * (x < 0.0f ? -1.0f : 1.0f) * pose->fold * pose->roll, 1.15f);
        across += p->length * arc * (pose->sweep + 0.1f * pose->curl * pose->roll);
        along += arc * (rise * pose->pitch + 0.1f * p->length * pose->curl * pose->pitch);
    }
    return (vec2){p->foot.x + along * p->direction.x + across * p->direction.y,
                  p->foot.y + along * p->direction.y - across * p->direction.x};
}

/* The normal's lean across and up the card. `half` is -1 or 1, or 0 if the piece is not folded. */
static vec2 lean_of(const piece *p, float x, float t, float half)
{
    const leaf_pose *pose = &p->pose;
    float across = POSE_LEAN * pose->roll - pose->fold * half + LEAF_CUP * x;
    float along = POSE_LEAN * (pose->pitch + pose->curl * (t - 0.5f)) + LEAF_CURL * (2 * t - 1);
    if (p->kind == PIECE_TWIG) across = TWIG_ROUNDNESS * x, along = 0.0f;
    return (vec2){p->tilt.x + across * p->direction.y + along * p->direction.x,
                  p->tilt.y - across * p->direction.x + along * p->direction.y};
}

static vec3 tint_of(const stamper *s, vec2 at, vec2 lean, float t)
{
    const piece *p = s->piece;
    const sprig_colors *colors = &s->painter->colors;
    if (p->kind == PIECE_TWIG) return v3_mul(colors->twig, p->tint);
    if (p->kind >= PIECE_SKETCHED_LEAF) return v3_lerp(p->tint, p->tip_tint, t);
    if (is_as_painted(s)) return p->tint;

    vec3 tint = v3_mul(p->tint, v3_lerp(v3(1.0f, 1.0f, 1.0f),
                                        color_ratio(colors->tip, colors->base), saturate(at.y)));
    if (s->card->sprig.piece_count == 1) return tint;
    float foot = p->width < NARROW_PIECE * p->length
                     ? lerp(NEEDLE_FOOT_SHADE, STALK_SHADE, p->relief)
                     : STALK_SHADE;
    float toward = clamp_f(lean.x * TO_LIGHT.x + lean.y * TO_LIGHT.y, -1.2f, 1.2f);
    tint = v3_scale(tint, lerp(foot, 2.0f - foot, t) * (1.0f + SHADOWS_LOSS * p->relief) *
                              (1.0f + PAINTED_LIGHT * p->relief * toward));
    if (p->variant == VARIANT_BEHIND) return tint;
    float sheen = SHEEN * p->relief * saturate(1.0f - v2_distance(lean, MIRRORS_SKY) / SHEEN_WIDTH);
    vec3 sky = color_ratio(v3_scale(SKY_COLOR, luminance(colors->base)), colors->base);
    return v3_step(tint, v3_min(sky, v3(4.0f, 4.0f, 4.0f)), sheen * (float)p->layer);
}

static float thinness_of(const stamper *s)
{
    const piece *p = s->piece;
    if (p->kind == PIECE_TWIG) return 0.0f;
    if (s->painter->piece.is_bloom) return s->painter->piece.bloom == BLOOM_BLOSSOM ? 1.0f : 0.0f;
    return p->width < NARROW_PIECE * p->length ? NEEDLE_THINNESS : 1.0f;
}

/* The part of the piece from x = `left` to `right`, and from t = `low` to `high`. */
static stamp stamp_between(const stamper *s, const picture *own, float left, float right, float low,
                           float high)
{
    const piece *p = s->piece;
    float hand = p->mirrored ? -1.0f : 1.0f;
    stamp out = {.picture = &own->color,
                 .relief = own->relief.mip_count && (p->scanned || s->width >= MIN_RELIEF)
                               ? &own->relief
                               : NULL,
                 .orm = own->orm.mip_count ? &own->orm : NULL,
                 .translucency = own->translucency.mip_count ? &own->translucency : NULL,
                 .relief_x = {hand * p->direction.y, -hand * p->direction.x},
                 .relief_y = p->direction,
                 .thinness = thinness_of(s)};
    /* A fine line needs soft edges. A lone picture fills its cell, and has no room for them. */
    bool is_soft = p->kind <= PIECE_TWIG && s->card->sprig.piece_count > 1 && s->width > 0.1f;
    float beyond = is_soft ? 1.0f + 1.0f / s->width : 1.0f;
    out.width = is_soft ? s->width * (1.0f - 0.5f * p->taper) : 0.0f;
    for (int i = 0; i < 4; i++) {
        float x = i == 1 || i == 2 ? right : left, t = i < 2 ? low : high;
        vec2 at = point_of(p, x * beyond, t), lean = lean_of(p, x, t, left + right);
        vec2 uv = kit_card_uv(s->card, at.x, at.y);
        out.corners[i] = (vec2){uv.x * s->side, uv.y * s->side};
        out.coords[i] = (f32x4){0.5f + 0.5f * hand * x * beyond, 1.0f - t, lean.x, lean.y};
        out.tints[i] = opaque_texel(tint_of(s, at, lean, t));
    }
    return out;
}

/* Pixels; 0 if it casts none. */
static float shadow_of(const stamper *s)
{
    const piece *p = s->piece;
    if (!piece_is_pictured(p) || s->painter->from_file) return 0.0f;
    if (p->relief > 0.0f) {
        float length = min_f(p->length, 3.0f * p->width) * s->pixels.y;
        return max_f(STANDING_SHADOW * p->relief * length, MIN_SHADOW);
    }
    float shadow = LYING_SHADOW * s->width;
    bool casts = !is_as_painted(s) && (p->layer > 0 || p->kind == PIECE_SKETCHED_LEAF);
    return casts && shadow >= MIN_SHADOW ? shadow : 0.0f;
}

/* Returns the stamp after its last. */
static stamp *add_stamps(stamp *next, const stamper *s, const picture *own)
{
    float shadow = shadow_of(s);
    if (shadow > 0.0f) {
        *next = stamp_between(s, own, -1.0f, 1.0f, 0.0f, 1.0f);
        next->shadow = shadow;
        next->penumbra = PENUMBRA * s->piece->relief * (s->painter->piece.is_bloom ? 0.0f : 1.0f);
        next++->shadow_only = true;
    }
    for (uint32_t row = 0; row < s->rows; row++) {
        float low = (float)row / (float)s->rows, high = (float)(row + 1) / (float)s->rows;
        *next++ = stamp_between(s, own, -1.0f, s->halves == 2 ? 0.0f : 1.0f, low, high);
        if (s->halves == 2) *next++ = stamp_between(s, own, 0.0f, 1.0f, low, high);
    }
    return next;
}

stamp *stamps_of_card(uint32_t *count, const picture_set *set, const kit *k, const kit_card *card,
                      uint32_t side, arena *memory)
{
    stamper s = {kit_painter_of(k, card), card, (float)side, .pixels = kit_card_pixels(card, side)};
    const piece *pieces = pieces_to_stamp(set, k, card, memory);
    if (!pieces) return NULL;
    const piece *end = pieces + card->sprig.piece_count;
    *count = 0;
    for (const piece *p = pieces; p < end; p++) {
        if (p->scanned && p->length == 0.0f) continue;
        begin_piece(&s, p);
        *count += s.rows * s.halves + (shadow_of(&s) > 0.0f);
    }
    stamp *stamps = ARENA_NEW(memory, stamp, *count), *next = stamps;
    /* In each layer, twigs lie under leaves. A midrib has a layer of its own, on top. */
    for (int pass = 0; stamps && pass <= 2 * SPRIG_LAYERS; pass++) {
        for (const piece *p = pieces; p < end; p++) {
            if (2 * p->layer + (p->kind != PIECE_TWIG) != pass || (p->scanned && p->length == 0.0f))
                continue;
            begin_piece(&s, p);
            next = add_stamps(next, &s, picture_of(set, card, p));
        }
    }
    return stamps;
}
