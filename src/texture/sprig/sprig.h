/* Arranges leaves and twigs on a card. The card is 1 long, from its foot at the origin up +Y, and
 * `aspect` wide about the Y axis. */
#pragma once

#include "base/random.h"
#include "texture/sprig/painter.h"

/* A card's length grows as the number of organs that it stands for, to this power. */
#define BOUGH_SCALE_POWER 0.43f

static inline float sprig_members(float scale)
{
    return pow_f(scale, 1.0f / BOUGH_SCALE_POWER);
}

enum { SPRIG_LAYERS = 3, MAX_PIECES = 12000, MAX_HERB_PIECES = 1024 };

/* Those from PIECE_SKETCHED_LEAF on are the marks of a sketch, and are tinted from foot to tip. */
typedef enum piece_kind {
    PIECE_PICTURE,
    PIECE_TWIG,
    PIECE_SKETCHED_LEAF,
    PIECE_STROKE,
    PIECE_DOT
} piece_kind;

/* How a leaf is held and bent. Its piece's length and width are those that are then seen. */
typedef struct leaf_pose {
    float roll, pitch; /* radians: its right side, and its tip, go away from the viewer */
    float fold;        /* radians by which each half rises from the midrib */
    float curl;        /* radians by which it bends back, from foot to tip */
    float sweep;       /* of its length: how far its middle bows to the right */
} leaf_pose;

/* One picture, or one length of twig. */
typedef struct piece {
    vec2 foot, direction;
    float length, width;
    vec3 tint;    /* multiplies the painter's colour */
    vec2 tilt;    /* its normal's lean, across and up the card */
    float relief; /* as its habit's */
    leaf_pose pose;
    uint8_t layer;   /* 0 is farthest back */
    uint8_t kind;    /* a piece_kind */
    uint8_t variant; /* a picture_variant */
    bool mirrored;
    float taper;     /* the share of its width that is gone at the tip */
    vec3 tip_tint;   /* of a sketch's mark */
    uint8_t scanned; /* from 1, which of an artist's leaves it shows; set only as it is stamped */
} piece;

enum { TWIG_STEPS = 3, MAX_KEPT_SHOOTS = 64 };

/* A shoot is TWIG_STEPS straight lengths. */
typedef struct shoot_path {
    vec2 joints[TWIG_STEPS + 1];
    float angles[TWIG_STEPS];
} shoot_path;

/* One shoot of a sprig. Its pieces run up to the next shoot's first. */
typedef struct sprig_shoot {
    shoot_path path;
    uint32_t first_piece;
} sprig_shoot;

typedef struct sprig {
    piece *pieces;
    uint32_t piece_count;
    sprig_shoot *shoots; /* the first MAX_KEPT_SHOOTS, if its layout grows any */
    uint32_t shoot_count;
    float piece_length; /* of a usual one, before it is turned */
    float aspect;
    float area;   /* opaque, worked out from the pieces without painting them */
    float center; /* of that area, along the axis */
    vec2 extent;  /* the sides of a solid box with the same variance */
} sprig;

/* Whether it shows the painter's picture, and not a plain line or dot. */
static inline bool piece_is_pictured(const piece *p)
{
    return p->kind == PIECE_PICTURE || p->kind == PIECE_SKETCHED_LEAF;
}

/* A card `scale` times as long as one organ. Above 1 it shows a bough of them. */
bool sprig_arrange(sprig *out, const organ_painter *painter, bough_layout bough, float scale,
                   random_key key, arena *memory);

/* What turns a leaf's colour into that of its underside. */
vec3 underside_tint(const sprig_colors *colors);

/* Foot left, foot right, tip right, tip left. */
static inline void piece_corners(const piece *p, float width, vec2 corners[4])
{
    vec2 half = {0.5f * width * p->direction.y, -0.5f * width * p->direction.x};
    vec2 tip = {p->foot.x + p->length * p->direction.x, p->foot.y + p->length * p->direction.y};
    corners[0] = (vec2){p->foot.x - half.x, p->foot.y - half.y};
    corners[1] = (vec2){p->foot.x + half.x, p->foot.y + half.y};
    half = (vec2){half.x * (1.0f - p->taper), half.y * (1.0f - p->taper)};
    corners[2] = (vec2){tip.x + half.x, tip.y + half.y};
    corners[3] = (vec2){tip.x - half.x, tip.y - half.y};
}
