/* The stems of a steered skeleton while they grow. Many grow at once, so that four can share the
 * lanes of each step. They are added to the plant afterwards, in an order that does not depend on
 * that. */
#pragma once

#include "base/maths4.h"
#include "growers/steered/steered.h"

#define STOUTEST 0.1f      /* a stem's radius, over the distance to its farthest target */
#define WEEPING_LOFT 0.65f /* how far above its goal weeping wood aims, over the distance */
#define RECOIL 0.3f        /* how far a stem is turned from a child that takes all of it */

enum {
    MAX_RUN_SEGMENTS = 6,
    STEMS_IN_ROUND = 64 /* that grow together; a multiple of four */
};

/* Some targets, as a stem sees them. */
typedef struct outlook {
    vec3 middle;
    float reach, top; /* how far and how high it has yet to go */
} outlook;

/* How a stem behaves between two forks. */
typedef struct run_style {
    float segment;      /* metres */
    float wander, arch; /* radians in each segment */
    float thinning;     /* share of the radius lost in each metre */
    float loft;         /* how far above its goal it aims, over the distance, so as to arch */
} run_style;

/* What follows a run. */
typedef enum run_end { ENDS_IN_FORK, ENDS_AT_MASS, ENDS_AT_TIP } run_end;

typedef struct steered_stem {
    /* These vectors move to and from lanes with the float that follows each. */
    vec3 position;
    float radius;
    vec3 heading;
    float after_heading;
    vec3 swerve;
    float after_swerve;
    vec3 goal;
    float run_length;

    const run_style *style;
    run_end end;
    float run_from, distance;
    outlook ahead; /* from where its run starts */
    target *targets;
    uint32_t target_count;
    uint32_t shed; /* of those, to the child at its next fork */
    rng rng;

    uint32_t index; /* among the steered stems */
    random_key key;
    stem_place place;
    uint32_t parent; /* in the plant, once that has been added */
    float parent_radius, joint, vigor;
    uint8_t level, child_level;
    bool in_mass; /* its targets are tips */

    uint32_t node_count, span_count, runs, forks;
    uint32_t first_node, first_span; /* once they are sorted */
    struct steered_stem *last_child, *sibling;
} steered_stem;

/* Nodes and spans are noted as they grow, and sorted by stem afterwards. */
typedef struct grown_node {
    vec3 position;
    float radius;
    uint32_t stem, number;
} grown_node;

typedef struct grown_span {
    float from, to, vigor;
    uint8_t level;
    uint32_t stem, number;
} grown_span;

struct steering {
    grower *grower;
    const species_branches *recipes[4]; /* for each level */
    run_style styles[4];
    uint8_t deepest;
    float weeping; /* from 0 to 1: how far the twigs hang. The wood above them gets leaves too */
    float ceiling, stray; /* metres: how high wood may aim, and how far aside in a segment */
    float heavy_radius, mass_radius, shortest_twig;

    target *spare_tips;
    steered_stem *stems;
    grown_node *nodes;
    grown_span *spans;
    uint32_t stem_count, stem_room, node_count, node_room, span_count;
    steered_stem **growing; /* a stack */
    steered_stem **queue;   /* in the order in which the plant gets them */
    uint32_t growing_count, queued;
};

/* There must be room for it. */
static inline void steering_add_node(steering *st, steered_stem *s)
{
    st->nodes[st->node_count++] = (grown_node){s->position, s->radius, s->index, s->node_count++};
}

/* The four stems from `first` on, of `count`. Lanes past the last one repeat it. */
ALWAYS_INLINE void four_stems(steered_stem *four[4], steered_stem *const *stems, uint32_t first,
                              uint32_t count)
{
    for (uint32_t i = 0; i < 4; i++) four[i] = stems[min_u(first + i, count - 1)];
}

/* ---- runs.c ---- */

/* Sets a stem to grow `length` farther, in a few segments that each turn toward `goal`. */
static inline void run_plan(steered_stem *s, vec3 goal, float length, const run_style *style)
{
    s->goal = goal;
    s->style = style;
    s->run_length = max_f(length, SMALLEST_LENGTH);
    s->run_from = s->distance;
    s->distance += s->run_length;
    s->runs++;
}

/* Grows the planned runs of at most STEMS_IN_ROUND stems, for whose nodes there must be room. */
void runs_grow(steering *st, steered_stem *const *stems, uint32_t count);

/* ---- forks.c ---- */

void outlook_from(outlook *out, const vec3 *from, const target *targets, uint32_t count);

static inline void look_ahead(steered_stem *s)
{
    outlook_from(&s->ahead, &s->position, s->targets, s->target_count);
}

/* Sorts a stem's targets across the way they fan out, the smaller side first, and returns its size.
 */
uint32_t split_targets(steered_stem *s);

/* Each stem gives the first `shed` of its targets to a child, which becomes its `last_child`. */
void fork_stems(steering *st, steered_stem *const *stems, uint32_t count);
