/* Fills a card with bare twigs.
 *
 * An alpha test cannot show a haze: from afar, whatever is finer than a texel either vanishes or
 * clots into specks, and it clots wherever two twigs cross. So twigs here keep out of one another's
 * way, and each is as thick as what it carries, by the pipe model. A mip then loses the finest
 * twigs from their tips inward, while the rest thicken in their place, and what is left is always
 * one branch that stands on the card's foot. */
#include "texture/sprig/arranger.h"

#define BROAD 0.9f
#define NARROW 0.5f /* a card of a lower aspect shows hanging whips */

/* Of the card. */
#define STEP 0.036f
#define THINNEST 0.0034f
#define STEM_WIDTH 0.019f
#define ROOM 0.03f /* a twig stays this far from any other */
#define BUD_LENGTH 0.013f

/* The powers of its scale by which a bough's twigs are thicker. Its stem stands in for a limb. */
#define BOUGH_THICKENING 0.3f
#define LIMB_THICKENING 0.42f
#define PIPE_POWER 0.68f

#define SWERVE 0.22f /* radians by which a twig turns to pass another */

enum { MAX_JOINTS = 640, STEPS_TO_CLEAR_FORK = 2 };

/* Angles are in radians. */
typedef struct twig_habit {
    float side_angle, zigzag;
    float straightening;    /* the share of its angle from the card's axis that a step loses */
    float node_gap;         /* steps between side shoots */
    float room, stem_width; /* against the usual */
} twig_habit;

static const twig_habit STIFF = {0.66f, 0.17f, 0.05f, 1.9f, 1.0f, 1.0f},
                        TRAILING = {0.58f, 0.07f, 0.11f, 2.0f, 0.85f, 0.7f},
                        WHIPS = {0.5f, 0.03f, 0.17f, 2.6f, 1.0f, 0.33f};

typedef struct joint {
    vec2 at;
    float angle; /* of the step that ends here */
    uint32_t parent, shoot;
    uint32_t carried; /* steps, with its own */
} joint;

typedef struct twig_fan {
    arranger *arranger;
    twig_habit habit;
    joint joints[MAX_JOINTS];
    uint32_t feet[MAX_SHOOTS]; /* each shoot's joint */
    uint32_t joint_count;
} twig_fan;

static twig_habit habit_of(const arranger *a)
{
    if (a->sprig->aspect < NARROW) return WHIPS;
    /* Twigs that are swept up lie as close to their stem as those that trail. */
    float t = max_f(a->painter->trailing, saturate((BROAD - a->sprig->aspect) / (BROAD - NARROW)));
    return (twig_habit){lerp(STIFF.side_angle, TRAILING.side_angle, t),
                        lerp(STIFF.zigzag, TRAILING.zigzag, t),
                        lerp(STIFF.straightening, TRAILING.straightening, t),
                        lerp(STIFF.node_gap, TRAILING.node_gap, t),
                        lerp(STIFF.room, TRAILING.room, t),
                        lerp(STIFF.stem_width, TRAILING.stem_width, t)};
}

static bool is_on_card(const arranger *a, vec2 at)
{
    return square(at.x / (0.48f * a->sprig->aspect)) + square(square((at.y - 0.5f) / 0.48f)) < 1.0f;
}

/* A twig that has just forked is still beside its parent, which does not count. */
static bool has_room(const twig_fan *f, vec2 at, uint32_t shoot, uint32_t step)
{
    uint32_t parent = step < STEPS_TO_CLEAR_FORK ? f->joints[f->feet[shoot]].shoot : shoot;
    float room2 = square(ROOM * f->habit.room);
    for (const joint *j = f->joints; j < f->joints + f->joint_count; j++) {
        if (square(j->at.x - at.x) + square(j->at.y - at.y) < room2 && j->shoot != shoot &&
            j->shoot != parent)
            return false;
    }
    return true;
}

/* Adds the next step of a shoot, straight on if there is room, or else to either side. */
static bool add_step(twig_fan *f, uint32_t from, float angle, uint32_t shoot, uint32_t step)
{
    static const float swerves[] = {0.0f, SWERVE, -SWERVE};
    for (size_t i = 0; i < COUNT_OF(swerves) && f->joint_count < MAX_JOINTS; i++) {
        vec2 at = step_from(f->joints[from].at, heading(angle + swerves[i]), STEP);
        if (shoot && !is_on_card(f->arranger, at)) break;
        if (!has_room(f, at, shoot, step)) continue;
        f->joints[f->joint_count++] = (joint){at, angle + swerves[i], from, shoot, 1};
        return true;
    }
    return false;
}

static void grow_shoot(twig_fan *f, uint32_t shoot)
{
    arranger *a = f->arranger;
    const twig_habit *h = &f->habit;
    shoot_2d s = a->shoots[shoot];
    uint32_t last = f->feet[shoot];
    float hand = rng_unit(&a->rng) < 0.5f ? -1.0f : 1.0f;
    /* The longer a shoot, the farther apart its side shoots. */
    float gap = h->node_gap * (0.75f + s.length), to_node = gap * rng_between(&a->rng, 0.5f, 1.1f);
    for (uint32_t step = 0; s.length > 0.0f && add_step(f, last, s.angle, shoot, step); step++) {
        vec3 chance = rng_cube(&a->rng);
        last = f->joint_count - 1;
        s.length -= STEP;
        s.angle = f->joints[last].angle * (1.0f - h->straightening) + 0.4f * h->zigzag * chance.x;
        if (!shoot) s.angle -= 0.5f * f->joints[last].at.x;
        if (--to_node > 0.0f || s.length <= 0.0f || a->shoot_count == MAX_SHOOTS) continue;
        f->feet[a->shoot_count] = last;
        a->shoots[a->shoot_count++] =
            (shoot_2d){.angle = s.angle + hand * h->side_angle * (1.0f + 0.25f * chance.y),
                       .length = s.length * (0.72f + 0.28f * chance.z) + 1.5f * STEP};
        s.angle -= hand * h->zigzag;
        hand = -hand;
        to_node += gap * rng_between(&a->rng, 0.6f, 1.4f);
    }
}

static void draw_joints(twig_fan *f, float scale)
{
    arranger *a = f->arranger;
    float thinnest = THINNEST * pow_f(scale, BOUGH_THICKENING);
    float stem = STEM_WIDTH * f->habit.stem_width * pow_f(scale, LIMB_THICKENING);
    for (uint32_t i = f->joint_count; --i;)
        f->joints[f->joints[i].parent].carried += f->joints[i].carried;
    for (const joint *j = f->joints + f->joint_count; --j > f->joints;) {
        float share = (float)(j->carried - 1) / (float)f->joints->carried;
        float width = j->carried > 1 ? lerp(thinnest, stem, pow_f(share, PIPE_POWER)) : thinnest;
        arranger_add_twig(a, f->joints[j->parent].at, j->angle, STEP + 0.2f * width, width, 0.0f,
                          1);
        if (j->carried == 1 && scale == 1.0f)
            arranger_add_twig(a, j->at, j->angle, BUD_LENGTH, 1.6f * thinnest, 0.6f, 1);
    }
}

/* Breadth first, so that the long branchlets have their room before the twigs. */
void arrange_twigs(arranger *a, float scale)
{
    twig_fan f = {a, habit_of(a), .joint_count = 1};
    a->shoots[a->shoot_count++] = (shoot_2d){.length = 0.93f};
    for (uint32_t i = 0; i < a->shoot_count; i++) grow_shoot(&f, i);
    draw_joints(&f, scale);
}
