#include "plant/support.h"

bool support_keeps_out(const support *s, const oriented_box *box)
{
    vec3 reach = {0};
    for (int i = 0; i < 3; i++) {
        vec3 axis = box->axes[i];
        reach = v3_step(reach, v3(fabsf(axis.x), fabsf(axis.y), fabsf(axis.z)), box->half_sizes[i]);
    }
    vec3 low = v3_sub(box->center, reach), high = v3_add(box->center, reach);
    for (const box3 *out = s->keep_out; out < s->keep_out + s->keep_out_count; out++) {
        vec3 overlap = v3_sub(v3_min(high, out->max), v3_max(low, out->min));
        if (overlap.x >= 0.0f && overlap.y >= 0.0f && overlap.z >= 0.0f) return true;
    }
    return false;
}

float support_keep_out_distance(const support *s, vec3 point, float most)
{
    for (const box3 *out = s->keep_out; out < s->keep_out + s->keep_out_count; out++)
        most = min_f(most, v3_distance(point, v3_min(v3_max(point, out->min), out->max)));
    return most;
}
