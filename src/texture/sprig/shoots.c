/* Fills a card with a branching shoot, whose twigs end in leaves.
 *
 * Shoots grow breadth first from a queue, so that main shoots claim their room before twigs do. A
 * side shoot is cut short at the card's lobed outline, and dropped if its tip would crowd another.
 * When the queue is empty, more shoots are aimed at bare places until the card is opaque enough. */
#include "texture/sprig/clothing.h"

#define MIN_SIDE_GAP 0.055f /* of a shoot, between its side shoots */
#define LOBES 6.5f
#define SHOOT_PITCH 0.9f /* radians toward the viewer, or away, at most */
#define SHOOT_TILT 0.3f
#define TWIG_TAPER 0.24f /* of a shoot's thickness, in each of its steps */

/* Inside the card's rounded outline, with room left for a leaf. */
static bool has_room(const arranger *a, vec2 at)
{
    float margin = 0.55f * a->piece_length * sin_f(min_f(a->habit.leaf_angle + 0.3f, PI / 2));
    float x = fabsf(at.x) / max_f(0.5f * a->sprig->aspect - margin, 1e-3f);
    float y = fabsf(at.y - 0.5f) / max_f(0.5f - 0.6f * a->piece_length, 0.1f);
    x /= max_f(1.0f - a->habit.point * max_f(at.y - 0.3f, 0.0f) / 0.7f, 0.05f);
    /* Deep bays between the lobes keep a crown of these cards from looking like solid balls. */
    float around = atan2_f(at.x / a->sprig->aspect, at.y - 0.3f);
    float bay =
        a->habit.ragged * smoothstep(0.1f, 0.9f,
                                     sin_f(LOBES * fabsf(around) +
                                           (at.x < 0.0f ? a->lobe_shift : -a->lobe_shift) - 1.3f));
    return x * x * x + y * y * y < 1.0f - bay;
}

static bool is_crowded(const arranger *a, vec2 tip, float room)
{
    /* Strands that hang side by side crowd one another all the way down. */
    float tall = a->habit.straighten > 0.5f ? 0.15f : 1.0f;
    for (uint32_t i = 0; i < a->shoot_count; i++) {
        if (square(a->tips[i].x - tip.x) + square(tall * (a->tips[i].y - tip.y)) < room * room)
            return true;
    }
    return false;
}

/* Queues a side shoot, cut short at the card's edge, unless its tip would crowd another. */
static void try_side_shoot(arranger *a, shoot_2d side)
{
    vec2 way = heading(side.angle * (1.0f - 0.75f * a->habit.straighten));
    while (side.length > 0.5f * a->piece_length &&
           !has_room(a, step_from(side.foot, way, side.length)))
        side.length *= 0.88f;
    if (side.length <= 0.5f * a->piece_length || a->shoot_count == MAX_SHOOTS) return;

    vec2 tip = step_from(side.foot, way, side.length);
    if (is_crowded(a, tip, a->habit.room * a->piece_length)) return;
    a->tips[a->shoot_count] = tip;
    a->shoots[a->shoot_count++] = side;
}

static void grow_shoot(arranger *a, shoot_2d s)
{
    const habit *h = &a->habit;
    const uint32_t first_piece = a->sprig->piece_count;
    shoot_path path = {.joints = {s.foot}};
    float angle = s.angle,
          bend = rng_signed(&a->rng, h->bend / TWIG_STEPS) * (s.depth ? 1.0f : 0.5f);
    for (int i = 0; i < TWIG_STEPS; i++) {
        path.angles[i] = angle;
        path.joints[i + 1] = step_from(path.joints[i], heading(angle), s.length / TWIG_STEPS);
        arranger_add_twig(a, path.joints[i], angle, s.length / TWIG_STEPS,
                          h->twig * s.length * (1.0f - TWIG_TAPER * (float)i),
                          TWIG_TAPER / (1.0f - TWIG_TAPER * (float)i), 1);
        angle = angle * (1.0f - h->straighten) + bend + rng_signed(&a->rng, 0.2f * h->bend);
    }

    if (a->grown_count < MAX_KEPT_SHOOTS)
        a->sprig->shoots[a->grown_count] = (sprig_shoot){path, first_piece};
    a->paths[a->grown_count++] = path;
    a->sprig->shoot_count = a->grown_count;
    float hand = rng_unit(&a->rng) < 0.5f ? -1.0f : 1.0f;
    float gap = max_f(h->side_gap * a->piece_length / s.length, MIN_SIDE_GAP);
    for (float t = 0.1f + 0.5f * gap; t < 0.92f; hand = -hand) {
        shoot_2d side = {.foot = path_at(&path, t, &angle), .depth = s.depth + 1};
        side.angle = angle + hand * h->side_angle * rng_between(&a->rng, 0.7f, 1.25f);
        side.length =
            s.length * h->side_length * (1.0f - 0.6f * t) * rng_between(&a->rng, 0.6f, 1.2f);
        try_side_shoot(a, side);
        t += gap * rng_between(&a->rng, 0.7f, 1.3f);
    }

    vec3 chance = rng_cube(&a->rng);
    leaf_shading shared = {
        chance.z, rng_unit(&a->rng), {SHOOT_TILT * chance.x, SHOOT_TILT * chance.y}, 0.0f};
    float bare = max_f(1.0f - h->leafy * a->piece_length / s.length, s.depth ? 0.1f : 0.06f);
    leafy_shoot leafy = {&path, s.length, bare, shared};
    switch (h->clothing) {
    case CLOTHED_IN_LEAVES: clothe_in_leaves(a, &leafy); break;
    case CLOTHED_IN_NEEDLES:
        clothe_in_needles(a, &leafy, rng_signed(&a->rng, SHOOT_PITCH), 1.0f);
        break;
    case CLOTHED_IN_SCALES: clothe_in_scales(a, &leafy); break;
    }
}

/* Queues a shoot to a random bare point, from the wood that it can leave at the best angle. */
static void try_filling(arranger *a, float room)
{
    vec3 chance = rng_cube(&a->rng);
    vec2 target = {0.5f * a->sprig->aspect * chance.x, 0.5f + 0.5f * chance.y};
    if (!has_room(a, target) || is_crowded(a, target, room)) return;
    if (arranger_is_covered(a, (vec2){target.x, target.y + 0.3f * a->piece_length})) return;

    shoot_2d best = {.depth = 1};
    float least = 3e38f, slope = cos_f(a->habit.side_angle);
    for (uint32_t i = 0; i < a->grown_count; i++) {
        for (int step = 0; step < 2 * TWIG_STEPS; step++) {
            const vec2 *ends = &a->paths[i].joints[step / 2];
            vec2 along = {ends[1].x - ends[0].x, ends[1].y - ends[0].y};
            vec2 foot = step_from(ends[0], along, step % 2 ? 0.7f : 0.2f),
                 to = {target.x - foot.x, target.y - foot.y};
            float length2 = to.x * to.x + to.y * to.y;
            if (length2 >= least) continue;
            float cosine = (to.x * along.x + to.y * along.y) /
                           sqrtf(length2 * (along.x * along.x + along.y * along.y) + 1e-20f);
            float cost = length2 * (1.0f + 40.0f * square(cosine - slope));
            if (cost >= least) continue;
            least = cost;
            best.foot = foot;
        }
    }
    best.length = max_f(v2_distance(target, best.foot), 0.3f * a->piece_length);
    best.angle = atan2_f(target.x - best.foot.x, target.y - best.foot.y) /
                 (1.0f - 0.6f * a->habit.straighten);
    a->tips[a->shoot_count] = target;
    a->shoots[a->shoot_count++] = best;
}

void arrange_shoots(arranger *a)
{
    a->shoots[0] = (shoot_2d){.length = max_f(0.98f - a->piece_length, 0.3f)};
    a->tips[0] = (vec2){0.0f, a->shoots[0].length};
    a->shoot_count = 1;
    a->lobe_shift = rng_signed(&a->rng, 0.9f);
    uint32_t wanted = (uint32_t)(a->habit.opacity * GRID * GRID);
    for (int tries = 0;
         a->covered_count < wanted && a->grown_count < MAX_SHOOTS && tries < FILL_TRIES;) {
        if (a->grown_count < a->shoot_count) {
            grow_shoot(a, a->shoots[a->grown_count]);
        } else {
            try_filling(a, a->habit.room * a->piece_length / (1.0f + 0.01f * (float)tries++));
        }
    }
}
