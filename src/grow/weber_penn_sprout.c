/* Where children and leaves leave a limb, and the leaves themselves. */
#include "grow/weber_penn_parts.h"

float limb_bare_share(const weber_penn_model *model, const limb *l, const limb_segment *s)
{
    if (!l->parent) {
        return saturate(model->base_size * (float)l->rules->curve_res - (float)s->index);
    }
    return s->index ? 0.0f : saturate(l->parent_radius / segment_length(l));
}

float axis_next_rotation(limb_axis *axis, const weber_penn_level *rules, dice *d)
{
    float step = rules->rotate + roll_signed(d, rules->rotate_v);
    if (rules->rotate < 0.0f) {
        axis->side = -axis->side;
        return radians(axis->side * (180.0f + step));
    }
    axis->rotation = 360.0f * fract((axis->rotation + step) * (1.0f / 360));
    return radians(axis->rotation);
}

frame limb_sprout_frame(const weber_penn_model *model, limb *l, const limb_segment *s, float along,
                        dice *d)
{
    const weber_penn_level *rules = level_rules(model, l->level + 1);
    float swing = roll_signed(d, 1.0f);
    if (rules->down_angle_v < 0.0f) {
        float crown = l->parent ? 1.0f : max_f(1.0f - model->base_size, 1e-6f);
        swing = 1.0f - 2.0f * saturate((1.0f - along) / crown);
    }
    frame f = s->frame;
    frame_roll(&f, axis_next_rotation(&l->axes[s->axis], rules, d));
    frame_pitch(&f, radians(rules->down_angle + swing * rules->down_angle_v));
    return f;
}

/* Turns a leaf's face part of the way outward, then part of the way up. */
static void face_the_light(frame *leaf, vec3 position, float bend)
{
    vec3 normal = leaf->y, axis = leaf->z;
    float outward = bend * atan2_f(normal.z * position.x - normal.x * position.z,
                                   normal.x * position.x + normal.z * position.z);
    float c = cos_f(outward), s = sin_f(outward);
    leaf->y = v3(c * normal.x + s * normal.z, normal.y, c * normal.z - s * normal.x);
    leaf->z = v3(c * axis.x + s * axis.z, axis.y, c * axis.z - s * axis.x);

    vec3 hinge = v3_cross(leaf->y, VEC3_UP);
    float upward = bend * atan2_f(v3_length(hinge), normal.y);
    frame_rotate(leaf, v3_unit_or(hinge, leaf->z), upward);
}

static bool add_leaf(weber_penn_grower *g, const limb *l, const limb_segment *s, float fraction,
                     frame f)
{
    vec3 position = limb_point(l, s, fraction);
    face_the_light(&f, position, g->model->leaf_bend);
    const plant_organ leaf = {
        .position = position,
        .axis = f.z,
        .normal = f.y,
        .size = g->model->leaf_scale / sqrtf(g->model->leaf_quality),
        .birth = lerp(s->birth, s->end_birth, fraction),
        .stem = l->axes[s->axis].stem,
        .sort = SORT_LEAF,
    };
    return plant_add_organ(g->plant, &leaf);
}

static bool add_fan(weber_penn_grower *g, const limb *l, const limb_segment *s, uint32_t count,
                    dice *d)
{
    const weber_penn_level *rules = level_rules(g->model, l->level + 1);
    for (uint32_t i = 0; i < count; i++) {
        frame f = s->frame;
        if (2 * i + 1 != count) {
            float steps = (float)i - (float)(count - 1) / 2;
            float across = steps * rules->rotate + roll_signed(d, rules->rotate_v);
            frame_yaw(&f, radians(across / (float)count));
            frame_pitch(&f, radians(rules->down_angle + roll_signed(d, rules->down_angle_v)));
        }
        if (!add_leaf(g, l, s, 1.0f, f)) return false;
    }
    return true;
}

bool limb_add_leaves(weber_penn_grower *g, limb *l, const limb_segment *s)
{
    const weber_penn_model *model = g->model;
    float on_limb = fabsf(model->leaves) * model->leaf_quality *
                    weber_penn_leaf_share(model, l->offset / l->parent->length);
    dice d = dice_for(segment_key(l, s), DICE_LEAVES);
    if (model->leaves < 0.0f) {
        return s->next != NO_INDEX || add_fan(g, l, s, (uint32_t)round_i(on_limb), &d);
    }
    float segments = (float)l->rules->curve_res, bare = limb_bare_share(model, l, s);
    uint32_t count = carry_round(&g->leaf_carry, (double)on_limb / segments);
    for (uint32_t i = 0; i < count; i++) {
        float fraction = lerp(bare, 1.0f, ((float)i + roll_unit(&d)) / (float)count);
        frame f = limb_sprout_frame(model, l, s, ((float)s->index + fraction) / segments, &d);
        if (!add_leaf(g, l, s, fraction, f)) return false;
    }
    return true;
}
