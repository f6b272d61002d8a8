/* What every grower makes: flat arrays of stems and organs. Metres, +Y up. */
#pragma once

#include "base/arena.h"
#include "base/limits.h"
#include "base/random.h"
#include "midori.h"
#include "recipe/anchor.h"

#define NO_STEM MIDORI_NO_STEM

#define THINNEST_RADIUS 0.0002f

/* A point on a stem's axis. */
typedef struct plant_node {
    vec3 position;
    float radius;
    float distance; /* metres of wood from the plant's foot, through every parent */
} plant_node;

/* Children are numbered in separate series, so that more of one kind never renumber another. Each
 * value is the letter that an id shows. */
typedef enum stem_series {
    SERIES_BRANCH = 0,
    SERIES_ADDED = 'a',     /* a bough that fills out a coarse recipe's crown */
    SERIES_DRAWN = 'd',     /* a limb that the recipe draws */
    SERIES_EPICORMIC = 'e', /* a shoot from the side of old wood */
    SERIES_GRAFT = 'g',     /* a bough that fills the light from one side */
    SERIES_STUB = 'k',      /* what is left of a limb that shade has killed */
    SERIES_ROOT = 'o',
    SERIES_FORK = 'f',     /* a Weber-Penn split */
    SERIES_PEDICEL = 'p',  /* a flower's stalk */
    SERIES_REGROWTH = 'r', /* a shoot from a cut, or ivy that sprouts from old wood */
    SERIES_SUCKER = 's',   /* or a runner */
    SERIES_TWIG = 't'      /* a last level of twigs on steered wood */
} stem_series;

/* Which of its parent's children a stem is. No two children of one parent have the same place. */
typedef struct stem_place {
    stem_series series;
    uint32_t number;
    uint32_t part; /* tells apart those with one number, such as the children of one segment */
} stem_place;

enum { FIRST_AERIAL_ROOT = 100, FIRST_PLATE_ROOT = 1000 }; /* their numbers in SERIES_ROOT */

/* How a stem ends. */
typedef enum stem_end { END_TIP, END_CUT, END_BROKEN } stem_end;

/* A stem's cross-section. */
typedef enum stem_section {
    SECTION_ROUND,
    SECTION_RIBBED, /* its lobes are a cactus's even ribs, which its bark shows too */
    SECTION_FLAT /* a pad: its radius is half its breadth, and lobe_depth of that is lost across it
                  */
} stem_section;

/* Its nodes are its true axis and radius, and the first lies on the parent's axis. Collars and
 * crotches are left to the mesher. */
typedef struct plant_stem {
    uint32_t parent;  /* an earlier stem, or NO_STEM */
    float attachment; /* the parent's distance where it starts */
    stem_place place;
    midori_stem_role role;
    bool continues; /* it starts at its parent's tip, and carries the parent on */
    bool added;     /* to fill out a crown: it counts as foliage, and not as a stem */
    uint8_t level;  /* 0 is a trunk. A fork may share its parent's level */
    stem_section section;
    uint8_t lobes;     /* ridges around it */
    float lobe_depth;  /* their height over the radius, all the way up */
    float flute_depth; /* more height at the foot, which fades out over flute_length */
    float flute_length;
    uint32_t clump; /* stems whose foliage is lit and tinted as one mass share a number */
    vec3 color;     /* linear; zero is the bark's own */
    random_key key;

    /* The shaping passes set these. */
    stem_end end;
    bool has_died; /* its wood is dead and weathered, from this distance on: */
    float dead_from;
    bool is_soil; /* it is the earth on a root plate. It has died, and ends in a tip */
    bool is_knot; /* only the mesher adds these */
    bool removed; /* until the next plant_sweep */
    stem_anchor anchor;

    /* plant_add_stem fills in the rest. */
    uint64_t path_hash; /* of its place and those of its ancestors */
    uint32_t depth;     /* how many ancestors it has */
    uint32_t first_node, node_count;
    uint32_t child_count;
    uint32_t continuation; /* the child that continues it, or NO_STEM */
} plant_stem;

/* Toward the edge of a pad, or the first rib of a cactus, where its axis runs this way. */
static inline vec3 stem_seam(const plant_stem *s, vec3 heading)
{
    const vec2 turn = turn_of(TAU * key_unit(s->key));
    return v3_across(v3(turn.x, 0.0f, turn.y), heading);
}

/* A living tree's buttress or surface root, or one that died where it stood. */
static inline bool stem_is_ground_root(const plant_stem *s)
{
    return s->place.series == SERIES_ROOT && s->place.number < FIRST_AERIAL_ROOT;
}

/* A root of a fallen tree, or the soil that those hold. */
static inline bool stem_is_in_plate(const plant_stem *s)
{
    return s->is_soil || (s->place.series == SERIES_ROOT && s->place.number >= FIRST_PLATE_ROOT);
}

enum { MAX_PROTOTYPES = 16 };

/* A leaf, a whole sprig, a frond, a flower or a fruit. */
typedef struct plant_organ {
    vec3 position;     /* the foot of its stalk */
    vec3 axis, normal; /* unit and at right angles: toward its tip, and out of its upper face */
    float size;        /* length along the axis */
    float arch;        /* radians by which its tip curves away from the normal */
    float distance;    /* where it joins its stem */
    uint32_t stem;
    uint16_t prototype; /* its index in the design, which only its grower gives a name */
    bool uncounted;     /* bare twigs and moss are not among the plant's leaves */
    uint32_t variant;   /* which of the plant's outlines it has, or of the design's sketches */
    float widen;        /* over that picture's own proportions; 0 leaves them */
} plant_organ;

/* In the organ's own sizes: x across it, y along its axis, z out of its face. Counter-clockwise. */
typedef struct plant_outline {
    const vec3 *points;
    uint32_t count;
    vec3 color; /* linear */
} plant_outline;

typedef struct plant {
    plant_stem *stems;
    plant_node *nodes;
    plant_organ *organs;
    const plant_outline *outlines;
    const struct support *support;   /* for a plant that clings; otherwise NULL */
    const struct obstacle *obstacle; /* that one which stands free keeps out of; or NULL */
    const struct shorn *shorn;       /* the shape that its foliage is clipped to; or NULL */
    uint32_t stem_count, node_count, organ_count, outline_count;
    uint32_t leaf_count; /* organs that are not `uncounted` */
    uint32_t clump_count;
    uint32_t added_count;
    bool is_saved; /* it was read from a file, so an id always means the same stem */
    bool adding;   /* marks new stems as added */

    uint32_t stem_room, node_room, organ_room;
    midori_budgets budgets;
    arena *memory;  /* scratch, for the grower */
    arena *storage; /* for stems, nodes and organs that must outlive that; otherwise NULL */
    midori_error *error;
} plant;

/* The functions that add fill in the plant's error when they fail: over budget or out of memory.
 * Adding may move the arrays, so hold indices, not pointers. */

/* Adds a stem through `count` >= 2 nodes, of which the caller gives position and radius. Returns
 * its index, or NO_STEM on failure. */
uint32_t plant_add_stem(plant *p, plant_stem stem, const plant_node *nodes, uint32_t count);
bool plant_add_organ(plant *p, const plant_organ *organ);

/* Adds `count` organs, of which `leaves` are not `uncounted`. Returns them, to be filled in; or
 * NULL on failure. */
plant_organ *plant_add_organs(plant *p, uint32_t count, uint32_t leaves);

/* Saves regrowing the arrays where the totals are known. */
bool plant_reserve(plant *p, uint32_t stems, uint32_t nodes, uint32_t organs);

/* Empties a plant that has `storage`, so that it can be grown again in the same arrays. */
void plant_clear(plant *p);

/* Its stems, nodes, organs and outlines alone, as a plant in its `storage`. NULL if memory runs
 * out. */
const plant *plant_keep(const plant *p);

/* What its place and its parent make of a stem's `path_hash`. */
uint64_t plant_path_hash(const plant *p, const plant_stem *stem);

/* Writes the path of places that leads to a stem, such as "0/3/1" (docs/skeleton.md). */
void plant_stem_id(const plant *p, uint32_t stem, char id[MIDORI_STEM_ID_SIZE]);

typedef struct stem_point {
    vec3 position, direction;
    float radius;
} stem_point;

/* A stem's axis at a distance, which is clamped to the stem. The second adds its direction. */
plant_node plant_node_at(const plant *p, uint32_t stem, float distance);
stem_point plant_point_at(const plant *p, uint32_t stem, float distance);

static inline plant_node plant_node_between(const plant_node *a, const plant_node *b, float t)
{
    return (plant_node){v3_lerp(a->position, b->position, t), lerp(a->radius, b->radius, t),
                        lerp(a->distance, b->distance, t)};
}

static inline const plant_node *plant_foot(const plant *p, uint32_t stem)
{
    return &p->nodes[p->stems[stem].first_node];
}

static inline const plant_node *plant_tip(const plant *p, uint32_t stem)
{
    return plant_foot(p, stem) + p->stems[stem].node_count - 1;
}

static inline float plant_stem_length(const plant *p, uint32_t stem)
{
    return plant_tip(p, stem)->distance - plant_foot(p, stem)->distance;
}

/* The node that starts the segment at this distance, which is clamped to the stem. */
static inline const plant_node *plant_segment_at(const plant *p, uint32_t stem, float distance)
{
    const plant_node *from = plant_foot(p, stem);
    for (size_t left = p->stems[stem].node_count - 1; left > 1; left -= left / 2)
        from += from[left / 2].distance > distance ? 0 : left / 2;
    return from;
}
