/* More or fewer of a plant's own leaves, on the wood that has them. */
#include "base/rotation.h"
#include "plant/shape/shape.h"

#define LEAF_SLIDE 0.6f /* of its length, by which a copied leaf moves down its stem */

enum { MAX_LEAF_COPIES = 8 };

static bool copy_organ(plant *p, plant_organ o, rng *d)
{
    stem_point was = plant_point_at(p, o.stem, o.distance);
    o.distance =
        max_f(o.distance - LEAF_SLIDE * o.size * rng_unit(d), plant_foot(p, o.stem)->distance);
    /* What hangs is turned about the upright, and so still hangs. */
    rotation turn = rotation_about(o.axis.y < -0.7f ? VEC3_UP : was.direction,
                                   rng_between(d, 0.8f, TAU - 0.8f));
    o.position = v3_add(plant_node_at(p, o.stem, o.distance).position,
                        rotation_apply(turn, v3_sub(o.position, was.position)));
    o.axis = rotation_apply(turn, o.axis);
    o.normal = rotation_apply(turn, o.normal);
    return plant_add_organ(p, &o);
}

bool plant_multiply_foliage(plant *p, uint32_t stem, float from, const bool *carried, float factor,
                            random_key key)
{
    for (uint32_t i = 0, count = p->organ_count; i < count; i++) {
        const plant_organ *o = &p->organs[i];
        if (!carried[o->stem] && !(o->stem == stem && o->distance >= from)) continue;
        rng d = {key_for(key, organ_key(p, o))};
        int32_t copies = floor_i(min_f(factor, MAX_LEAF_COPIES) + rng_unit(&d));
        if (!copies) p->organs[i].size = 0.0f;
        for (; copies > 1; copies--) {
            if (!copy_organ(p, p->organs[i], &d)) return false;
        }
    }
    return factor >= 1.0f || plant_sweep(p);
}
