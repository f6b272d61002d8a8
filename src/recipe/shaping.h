/* What a recipe asks to be done to a plant once it has grown: its site, pruning, drawn limbs,
 * edits, clip and condition. Species and L-systems share these keys. Metres and degrees; a
 * direction on the ground is in degrees from +X toward +Z. */
#pragma once

#include "base/vec.h"
#include "fields/field.h"
#include "geometry/hull/hull.h"
#include "geometry/surface/host.h"
#include "recipe/anchor.h"
#include "recipe/optional.h"

typedef struct site_recipe {
    float wind, wind_direction;
    float lean, lean_direction;
    float crowding;
    float side_light, light_direction;
    float slope, slope_direction;
} site_recipe;

typedef struct obstacle_recipe {
    const char *file;
    host_axes axes;
    vec3 position;
    float turn;
} obstacle_recipe;

/* As in geometry/obstacle.h. */
typedef struct obstacle_clearance {
    float margin, foot;
} obstacle_clearance;

typedef enum pruning_mode {
    PRUNING_NONE,
    PRUNING_CROWN_LIFT,
    PRUNING_LOPPED,
    PRUNING_POLLARD,
    PRUNING_COPPICE
} pruning_mode;

typedef struct pruning_recipe {
    pruning_mode mode;
    float lift_height;
    free_number cut_height, regrowth_length;
    free_count regrowth_per_stub;
    uint32_t epicormic_count;
} pruning_recipe;

typedef struct drawn_curve {
    vec3 *points;
    uint32_t point_count;
} drawn_curve;

typedef struct drawn_limb {
    drawn_curve curve;
    free_number radius;
    float foliage;
    bool is_done; /* a saved skeleton has it already */
} drawn_limb;

typedef enum edit_action {
    EDIT_REMOVE,
    EDIT_CUT,
    EDIT_BREAK,
    EDIT_KILL,
    EDIT_BEND,
    EDIT_SCALE,
    EDIT_FOLIAGE
} edit_action;

typedef struct stem_edit {
    const char *stem;
    edit_action action;
    free_number at, amount;
    bool has_toward, has_anchor;
    vec3 toward;
    stem_anchor anchor;
    uint32_t line; /* in the recipe, or 0 */
    bool is_done;  /* a saved skeleton has it already */
} stem_edit;

typedef enum plant_condition {
    CONDITION_HEALTHY,
    CONDITION_DECLINING,
    CONDITION_DEAD,
    CONDITION_SNAG,
    CONDITION_STUMP,
    CONDITION_FALLEN
} plant_condition;

/* How a box runs, and which piece of it is made. */
typedef struct hedge_recipe {
    const vec3 *points;
    uint32_t point_count;
    float corner_radius;
    float bend; /* radians, without points */
    uint32_t pieces, piece;
    bool is_open[2];
} hedge_recipe;

typedef struct clip_recipe {
    bool present;
    hull_shape shape;
    const char *mesh;
    free_number length, width, height, skirt_clearance, bevel;
    float trim_tightness;

    /* A grower that fills a shape sets these. */
    bool is_planted; /* it gives every size, and its organs are the tufts */
    bool is_sparse;  /* it is seen through */
    hedge_recipe hedge;

    /* These are set for each plant. */
    const surface *surface; /* of `mesh` */
    bool has_skin;          /* it is alive */
    bool is_done;           /* a saved skeleton has been cut so already, to this box: */
    box3 cut;
} clip_recipe;

/* What a clip makes of a plant's prototypes. Its design says. */
typedef struct skin_organs {
    uint32_t prototype; /* whose organs become the tufts */
    bool is_bare;       /* those are twigs */
    bool is_crossed;
    uint32_t blooms; /* a bit for each that is a flower or a fruit */
} skin_organs;

/* A grower's own keys set these. */
typedef struct root_recipe {
    uint32_t count, aerial;
    float buttress; /* 1 is the usual size */
    float reach;    /* metres from the trunk; 0 suits the buttress */
    float gap;      /* radians about +Z that they leave open, for a hollow */
} root_recipe;

typedef struct shaping_recipe {
    site_recipe site;
    obstacle_recipe obstacle;
    box3 *keep_out; /* `min` and `max` are any two opposite corners */
    pruning_recipe pruning;
    drawn_curve trunk;
    drawn_limb *limbs;
    stem_edit *edits;
    uint32_t keep_out_count, limb_count, edit_count;
    clip_recipe clip;
    plant_condition condition;

    root_recipe roots;

    /* No key sets this. A species' age does. */
    float dieback; /* 0..1: how much of the crown has died back from the top, as in an ancient */

    /* Nor this: its grower has answered to its wind, its light and its obstacles. */
    bool has_grown_in_site;

    /* Nor these: a saved skeleton has grown so already, though the slope and the obstacle are
     * still there. */
    bool has_met_slope;
    obstacle_clearance met_obstacle; /* what it kept; zero if it has not */
} shaping_recipe;

extern const field site_rows[], pruning_rows[], clip_rows[], drawn_trunk_rows[];
extern const field point_item, keep_out_item, limb_item, edit_item;
extern const char *const condition_words[], *const clip_shape_words[], *const host_unit_words[],
                                                                           *const host_up_words[];
extern const field_alias host_unit_aliases[], host_up_aliases[];

/* Checks what spans the rows, once they are read from `source`, and warns of idle keys. */
void shaping_finish(shaping_recipe *s, const value *source, problems *p);

/* A fault unless a shape's underside is below its top. `table` holds their keys. */
void clip_check_skirt(float skirt, float height, const value *source, const char *table,
                      problems *p);

/* Whether any seed may have dead wood, or a cut or broken end. */
bool shaping_wounds(const shaping_recipe *s);
/* The same, for dead wood alone. */
bool shaping_kills(const shaping_recipe *s);

/* The rows, for a table whose OWNER has a member `shaping`. The drawn trunk is left to it. */
// clang-format off
#define SMALLEST_CLIP 0.05
#define CLIP_SIZE BETWEEN(SMALLEST_CLIP, MAX_METRES), .unit = "m"
#define TRIM_TIGHTNESS_HELP "1 is freshly cut. 0 is shaggy, with stray shoots."
#define SHAPING_AT(name, member) .key = (name), .offset = offsetof(OWNER, shaping.member)
#define SHAPING_LIST(member, count, each, most, ...) \
    {SHAPING_AT(#member, member), .type = FIELD_LIST, .item = &(each), .most_items = (most), \
     .item_size = sizeof *((OWNER *)0)->shaping.member, \
     .count_offset = offsetof(OWNER, shaping.count), .help = __VA_ARGS__}
/* `elsewhere` takes the place of the tables' rows on the reference page, unless it is NULL. */
#define SHAPING_ROWS(elsewhere) \
    {SHAPING_AT("condition", condition), .type = FIELD_WORD, .words = condition_words, \
     .help = "How far it has [died or fallen](dead-trees.md), unless `--condition` is given."}, \
    {SHAPING_AT("obstacle", obstacle.file), .type = FIELD_TEXT, \
     .help = "A mesh that it [grows around](obstacles.md): a built-in host, or a file relative to " \
             "the recipe, unless `--obstacle` is given."}, \
    {SHAPING_AT("obstacle_units", obstacle.axes.units), .type = FIELD_WORD, .words = host_unit_words, \
     .aliases = host_unit_aliases, GIVEN(shaping.obstacle.axes.has_units), .derived = "`m`", \
     .help = "The units of the obstacle's file."}, \
    {SHAPING_AT("obstacle_up", obstacle.axes.up), .type = FIELD_WORD, .words = host_up_words, \
     .aliases = host_up_aliases, GIVEN(shaping.obstacle.axes.has_up), \
     .derived = "`y`; `z` for STL and PLY", .help = "The axis that points up in the obstacle's file."}, \
    {SHAPING_AT("obstacle_position", obstacle.position), POINT_TYPE, \
     .help = "Where the obstacle's own origin is put. The plant stands at 0, 0, 0."}, \
    {SHAPING_AT("obstacle_turn", obstacle.turn), .type = FIELD_NUMBER, ANGLE, \
     .help = "Turns the obstacle about its origin first, from +X toward +Z."}, \
    TABLE("site", shaping.site, site_rows, "[Where it has grown](directing.md#the-site). " \
          "Directions are from +X toward +Z.", \
                 .derived = (elsewhere)), \
    SHAPING_LIST(keep_out, keep_out_count, keep_out_item, MAX_KEEP_OUTS, \
                 "Boxes that it [grows around](obstacles.md), such as a wall or a path's headroom.", \
                 .derived = (elsewhere)), \
    TABLE("pruning", shaping.pruning, pruning_rows, "[How it has been pruned](directing.md#pruning).", \
                 .derived = (elsewhere)), \
    SHAPING_LIST(limbs, limb_count, limb_item, MAX_DRAWN_LIMBS, \
                 "[Limbs that you draw](directing.md#drawing-a-limb). Each grows its own twigs and leaves.", \
                 .derived = (elsewhere)), \
    SHAPING_LIST(edits, edit_count, edit_item, MAX_EDITS, \
                 "[Changes to single stems](directing.md#editing-one-limb), made in order.", \
                 .derived = (elsewhere)), \
    OPTIONAL_TABLE("clip", shaping.clip, clip_rows, "[A shape that it is clipped to](hedges.md#clipping-any-plant).", \
                 .derived = (elsewhere))
// clang-format on
