/* Finds the stem that an edit means. Its id alone would not do: a steered tree that is a little
 * taller has the same ids on quite other limbs. So the id holds only while that stem is still near
 * the edit's anchor, and otherwise the stem that is most like the anchor takes its place. */
#include "plant/shape/shape.h"

/* A miss is in heights of the plant. These turn other differences into that measure. */
#define DIRECTION_WORTH 0.2f /* for each radian */
#define LEVEL_WORTH 0.3f

#define SAME_STEM 0.01f /* a miss that is only the anchor's rounding */
#define ID_HEAD_START 0.03f
#define FARTHEST_MISS 0.6f
#define FARTHEST_ANCHOR 1000.0f /* of a plant that lies flat */

static stem_anchor anchor_of(const plant *p, uint32_t stem, float height)
{
    const plant_node *foot = plant_foot(p, stem), *tip = plant_tip(p, stem);
    vec3 middle = plant_node_at(p, stem, 0.5f * (foot->distance + tip->distance)).position;
    float scale = 1.0f / max_f(height, v3_length(middle) / FARTHEST_ANCHOR);
    return (stem_anchor){v3_scale(middle, scale), v3_unit(v3_sub(tip->position, foot->position)),
                         p->stems[stem].level};
}

void anchors_set(plant *p, uint32_t first, float height)
{
    for (uint32_t i = first; i < p->stem_count; i++) p->stems[i].anchor = anchor_of(p, i, height);
}

/* The last number of an id. It rules out most stems before their own ids are spelt. */
static uint32_t last_number(const char *id)
{
    const char *step = strrchr(id, '/');
    uint32_t number = 0;
    for (step = step ? step + 1 : id; *step && *step != '.'; step++) {
        if (*step >= '0' && *step <= '9') number = 10 * number + (uint32_t)(*step - '0');
    }
    return number;
}

static uint32_t stem_with_id(const plant *p, const char *wanted)
{
    uint32_t number = last_number(wanted), steps = 0;
    for (const char *c = wanted; *c; c++) steps += *c == '/';
    for (uint32_t i = 0; i < p->stem_count; i++) {
        const plant_stem *stem = &p->stems[i];
        if (stem->place.number != number || (*wanted != '#' && stem->depth != steps)) continue;
        char id[MIDORI_STEM_ID_SIZE];
        plant_stem_id(p, i, id);
        if (strcmp(id, wanted) == 0) return i;
    }
    return NO_STEM;
}

static float miss_of(const plant *p, uint32_t stem, const stem_anchor *wanted, float height)
{
    stem_anchor own = anchor_of(p, stem, height);
    return v3_distance(own.position, wanted->position) +
           DIRECTION_WORTH * v3_distance(own.direction, v3_unit(wanted->direction)) +
           LEVEL_WORTH * fabsf((float)own.level - (float)wanted->level);
}

uint32_t anchors_find(const plant *p, const stem_edit *edit, float height)
{
    uint32_t named = stem_with_id(p, edit->stem);
    if (!edit->has_anchor || (p->is_saved && named != NO_STEM)) return named;
    /* A trunk is the same one wherever it goes, and no limb is like it. */
    if (named != NO_STEM && p->stems[named].parent == NO_STEM && !edit->anchor.level) return named;
    float least = named == NO_STEM ? 3e38f : miss_of(p, named, &edit->anchor, height);
    if (least < SAME_STEM) return named;
    least -= ID_HEAD_START;
    uint32_t best = named;
    for (uint32_t i = 0; i < p->stem_count; i++) {
        if ((p->stems[i].level == 0) != (edit->anchor.level == 0) ||
            (p->stems[i].role == MIDORI_STEM_ROOT) != (strchr(edit->stem, SERIES_ROOT) != NULL))
            continue;
        float miss = miss_of(p, i, &edit->anchor, height);
        if (miss >= least) continue;
        least = miss;
        best = i;
    }
    return least <= FARTHEST_MISS ? best : NO_STEM;
}
