/* Palms and yuccas at another age. Their leaves crowd in a head, which reaches its full size while
 * it still sits on the ground. Only then does a trunk lift it, and that trunk never thickens. */
#include "growers/species/age.h"

#include "growers/species/grower.h"
#include "growers/species/tree.h"

/* By the plant's share of the recipe's height. */
#define FIRST_TRUNK 0.07f
#define FULL_HEAD 0.34f
#define OPEN_HEAD 0.6f /* its oldest leaves can hang clear of the ground */

#define HEAD_POWER 0.95f
#define BUD_LENGTH 0.25f      /* of a seedling's height */
#define LONGEST_BUD 0.03f     /* metres */
#define SEEDLING_GIRTH 0.4f   /* over that of a grown plant with such a head */
#define SEEDLING_BLADES 0.26f /* of the recipe's */
#define SEEDLING_SPREAD 36.0f /* degrees */
#define SEEDLING_DROOP 0.55f
#define SHORTEST_FORK 0.3f /* of its full length */

float head_size(const life_stage *stage)
{
    return pow_f(min_f(stage->height / FULL_HEAD, 1.0f), HEAD_POWER);
}

float head_openness(const life_stage *stage)
{
    return smoothstep(0.0f, OPEN_HEAD, stage->height);
}

float head_leaves(const life_stage *stage)
{
    return lerp(SEEDLING_BLADES, 1.0f, head_openness(stage));
}

float trunk_share(const life_stage *stage)
{
    if (stage->height >= 1.0f) return stage->height;
    float bud = stage->height * min_f(BUD_LENGTH, LONGEST_BUD / stage->metres);
    return max_f((stage->height - FIRST_TRUNK) / (1.0f - FIRST_TRUNK), bud);
}

/* `head` is the factor for its blades' size, and `open` how far they have spread. */
static void age_head(species *s, const life_stage *stage, float head, float open)
{
    species_rosette *r = &s->rosette;
    species_trunk *t = &s->trunk;
    float risen = smoothstep(FIRST_TRUNK, FULL_HEAD, stage->height);
    float share = trunk_share(stage), small = min_f(share, 1.0f);
    t->height *= share;
    t->radius *= head * lerp(SEEDLING_GIRTH, 1.0f, risen);
    t->buttress *= risen;
    t->buttress_height *= min_f(share / FULL_HEAD, 1.0f);
    t->surface_root_reach *= risen;
    t->curve *= small;
    t->curve_back *= small;
    t->stems = scaled_count(t->stems, head);

    r->blade_length *= head;
    r->blade_width *= head;
    r->blades = scaled_count(r->blades, lerp(SEEDLING_BLADES, 1.0f, open));
    r->spread_max =
        lerp(clamp_f(SEEDLING_SPREAD, r->spread_min, r->spread_max), r->spread_max, open);
    r->droop *= lerp(SEEDLING_DROOP, 1.0f, open);
    /* Dead leaves hang only where there is room for them. */
    float room = small == 1.0f ? 1.0f : smoothstep(0.6f, 1.0f, t->height / r->blade_length);
    room = max_f(room, smoothstep(OPEN_HEAD, 1.0f, small));
    r->skirt_blades = room > 0.0f ? scaled_count(r->skirt_blades, room) : 0;
    r->sheaths = (uint32_t)round_i((float)r->sheaths * square(risen));
    r->runners = risen > 0.0f ? scaled_count(r->runners, risen) : 0;
    s->ageing.bark_youth = 0.0f; /* it has leaf scars from the start */
}

void age_rosette_plant(species *s, const life_stage *stage)
{
    species_rosette *r = &s->rosette;
    age_head(s, stage, head_size(stage), head_openness(stage));
    /* The fork stays at the height where it formed. */
    r->fork_height /= trunk_share(stage);
    if (r->fork_height > 1.0f) r->crowns = 1;
}

void age_fronds(species *s, const life_stage *stage)
{
    species_branches *fronds = &s->branches[0];
    age_head(s, stage, head_size(stage), head_openness(stage));
    scale_branch_count(fronds, head_leaves(stage));
    fronds->length *= head_size(stage);
    fronds->angle *= lerp(0.4f, 1.0f, head_openness(stage));
}

/* Grows `length` metres of trunk and forks. Each level grows out in turn, and then keeps its
 * length. Returns the share of the recipe's tips that there are. */
static float grow_forks_out(species *s, float trunk, float length, float stretch)
{
    uint32_t depth = species_depth(s);
    float *taper = &s->trunk.taper, end_taper = depth ? s->branches[depth - 1].taper : *taper;
    float tips = 1.0f, last = s->trunk.height = min_f(trunk * stretch, length);
    length -= trunk * stretch;
    for (species_branches *level = s->branches; level < s->branches + depth; level++) {
        float full = level->length * stretch;
        level->present = length > SHORTEST_FORK * full;
        level->length = min_f(full, length);
        length -= full;
        if (level->present) {
            taper = &level->taper;
            last = level->length;
        } else {
            tips /= (float)max_u(level->count, 1);
        }
    }
    *taper = end_taper;
    /* Dead leaves thatch the last stems as thickly, however long those are. */
    if (depth && !s->branches[depth - 1].present) {
        float *skirt = &s->rosette.skirt;
        *skirt = min_f(*skirt, 2.0f * s->rosette.blade_length / last);
    }
    return tips;
}

void age_forks(species *s, const life_stage *stage)
{
    float trunk = s->trunk.height, total = trunk, stretch = max_f(stage->height, 1.0f);
    for (uint32_t i = 0; i < species_depth(s); i++) total += s->branches[i].length;
    if (!tree_has_rosettes(s)) {
        age_trunk(&s->trunk, stage);
        float tips = grow_forks_out(s, trunk, total * stage->height, stretch);
        age_foliage(s, stage, sqrtf(tips) * stage->area);
        return;
    }
    /* A yucca's leaves are short and stiff, so a seedling's are soon as long and as spread. */
    float head = sqrtf(head_size(stage));
    age_head(s, stage, head, head);
    s->trunk.radius *= pow_f(stage->girth, 0.3f);
    grow_forks_out(s, trunk, total * trunk_share(stage), stretch);
}
