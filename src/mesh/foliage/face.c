/* A card that is seen edge-on is a streak, and a stock material cannot fade it. So each card on the
 * outside of the crown is turned about its root toward a player who stands beside the tree, but
 * only until it is no longer edge-on. Cards that all looked straight out would thin the outline. */
#include "mesh/foliage/foliage.h"

/* The least cosine between a card's normal and the way to the player. A narrow card is a spray or a
 * strand, whose own lie is what shows a conifer's tiers and a willow's curtains. */
#define BROAD_FACING 0.78f
#define NARROW_FACING 0.5f

#define KEPT_TWIST 0.5f
#define OUTER 0.3f  /* the square of the share of the crown's radius where this begins */
#define SLOPE 0.12f /* of the way to the player, for each metre above the eye */
#define STEEPEST 0.6f

static void face_player(card *c, vec3 center, float least, const light *l)
{
    vec3 out = v3_sub(center, l->center), place = v3_mul(out, l->inverse_extent);
    /* The upper half is far from the player, and its cards close the crown from above. */
    if (place.y > 0.0f || v3_dot(place, place) < OUTER) return;
    out.y = clamp_f(SLOPE * (EYE_HEIGHT - center.y), -STEEPEST, STEEPEST) *
            sqrtf(square(out.x) + square(out.z));
    vec3 toward = v3_unit(out);
    float facing = v3_dot(c->normal, toward), lack = least - fabsf(facing);
    c->arch *= KEPT_TWIST;
    if (lack <= 0.0f) return;
    c->normal = v3_unit(
        v3_step(c->normal, toward, (facing < 0.0f ? -1.0f : 1.0f) * lack / (1.0f - 0.6f * least)));
    c->axis = v3_across(c->axis, c->normal);
}

void foliage_face_player(foliage *f, const kit *k, const light *l)
{
    for (uint32_t prototype = 0; prototype < MAX_PROTOTYPES; prototype++) {
        const foliage_batch *b = &f->batches[prototype];
        const organ_prototype *d = &k->design.prototypes[prototype];
        /* Single leaves, and crossed cards, show enough from every side. */
        if (d->geometry.form != FORM_CARD || d->painter.layout == LAYOUT_SINGLE ||
            d->painter.layout == LAYOUT_TWIGS)
            continue;
        if (!b->list.count) continue;
        float aspect = k->cards[k->card_sets[prototype].levels->first_card].sprig.aspect;
        float least = lerp(NARROW_FACING, BROAD_FACING, smoothstep(0.55f, 1.0f, aspect));
        for (card *c = b->list.cards; c < b->list.cards + b->list.count - b->replaced; c++)
            face_player(c, card_center(c, k), least, l);
    }
}
