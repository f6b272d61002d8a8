/* The weights at a place. They change smoothly with it, and so cannot tear a mesh. */
#include "mesh/rig/rig.h"

enum { MAX_CANDIDATES = 2 * MIDORI_INFLUENCES };

typedef struct candidates {
    uint16_t joints[MAX_CANDIDATES];
    float weights[MAX_CANDIDATES]; /* heaviest first */
    uint32_t count;
} candidates;

static void add_weight(candidates *c, uint32_t joint, float weight)
{
    if (!(weight > 0.0f)) return;
    uint32_t at = 0;
    while (at < c->count && c->joints[at] != joint) at++;
    if (at == c->count) c->count++;
    weight += c->weights[at];
    for (; at > 0 && c->weights[at - 1] < weight; at--) {
        c->joints[at] = c->joints[at - 1];
        c->weights[at] = c->weights[at - 1];
    }
    c->joints[at] = (uint16_t)joint;
    c->weights[at] = weight;
}

/* Each gives up the weight of the first that is dropped, so one fades out as another fades in. */
static influence heaviest(const candidates *c)
{
    const float dropped = 0.999f * c->weights[MIDORI_INFLUENCES];
    influence kept = {0};
    float total = 0.0f;
    for (uint32_t i = 0; i < min_u(c->count, MIDORI_INFLUENCES); i++) {
        kept.joints[i] = c->joints[i];
        total += kept.weights[i] = c->weights[i] - dropped;
    }
    for (int i = 0; i < MIDORI_INFLUENCES; i++) kept.weights[i] /= total;
    return kept;
}

influence influence_between(const influence *a, const influence *b, float share)
{
    if (!(share > 0.0f)) return *a;
    if (share >= 1.0f) return *b;
    candidates all = {0};
    for (int i = 0; i < MIDORI_INFLUENCES; i++) {
        add_weight(&all, a->joints[i], a->weights[i] * (1.0f - share));
        add_weight(&all, b->joints[i], b->weights[i] * share);
    }
    return heaviest(&all);
}

static influence on_joint(uint32_t joint)
{
    return (influence){{(uint16_t)joint}, {1.0f}};
}

/* A joint has one parent, and a chain's foot may be shared among several. So on the way to its
 * first joint, wood is handed over to that parent, or the two would not meet. */
static influence before_first_joint(const chain *c, float distance)
{
    if (!c->is_handed_over) return c->foot;
    const influence parent = on_joint(c->foot.joints[0]);
    return influence_between(&c->foot, &parent,
                             (distance - c->attachment) / (c->from - c->attachment));
}

influence influence_on_chain(const chain *c, float distance)
{
    if (c->is_prop)
        return influence_between(&c->foot, &ON_ROOT,
                                 (distance - c->from) / max_f(c->to - c->from, 1e-6f));
    if (!c->joint_count) return c->foot;
    uint32_t i = c->joint_count - 1;
    while (i && distance <= c->knuckles[i].distance - c->knuckles[i].blend) i--;
    const float past = (distance - c->knuckles[i].distance) / max_f(c->knuckles[i].blend, 1e-9f);
    /* The first joint has no say before its own place, where the chain is in its parent's bark. */
    const influence before = i ? on_joint(c->first_joint + i - 1) : before_first_joint(c, distance),
                    own = on_joint(c->first_joint + i);
    return influence_between(&before, &own, i ? 0.5f + 0.5f * past : past);
}

/* Between the three nearest bones, so that there is room for the root. */
influence influence_on_grid(const bone_grid *g, vec3 position)
{
    const vec3 size = box3_size(g->bounds), offset = v3_sub(position, g->bounds.min);
    const float columns = (float)g->columns, rows = (float)g->rows;
    const float x = clamp_f(columns * offset.x / size.x - 0.5f, 0.0f, columns - 1.0f),
                z = clamp_f(rows * offset.z / size.z - 0.5f, 0.0f, rows - 1.0f);
    const float right = fract(x), down = fract(z);
    const uint32_t first = 1 + (uint32_t)z * g->columns + (uint32_t)x;
    candidates all = {0};
    add_weight(&all, first, 1.0f - max_f(right, down));
    add_weight(&all, first + (right > down ? 1 : g->columns), fabsf(right - down));
    add_weight(&all, first + g->columns + 1, min_f(right, down));
    return heaviest(&all);
}
