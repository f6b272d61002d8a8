/* The keys of a plant's site, pruning, drawn limbs and edits. Words are in the order of their
 * enums.
 */
#include "base/limits.h"
#include "fields/rows.h"
#include "recipe/shaping.h"

// clang-format off
const char *const condition_words[] = {"healthy", "declining", "dead", "snag", "stump", "fallen", NULL};
const char *const host_unit_words[] = {"m", "cm", "mm", "in", "ft", NULL};
const char *const host_up_words[] = {"y", "z", NULL};

#define SPELT(stem, units) {stem "re", units}, {stem "res", units}, \
    {stem "er", units}, {stem "ers", units}
const field_alias host_unit_aliases[] = {
    SPELT("met", UNITS_METRES), SPELT("centimet", UNITS_CENTIMETRES), SPELT("millimet", UNITS_MILLIMETRES),
    {"inch", UNITS_INCHES}, {"inches", UNITS_INCHES},
    {"foot", UNITS_FEET}, {"feet", UNITS_FEET}, {0}};
const field_alias host_up_aliases[] = {{"+y", UP_Y}, {"+z", UP_Z}, {0}};

const field point_item = {POINT_TYPE};

#define OWNER site_recipe
const field site_rows[] = {
    NUMBER(wind, 0, SHARE, "How far years of wind have shaped it. 0.2 bends the twigs, 0.6 sweeps the crown to one side, and 1 bends the trunk."),
    NUMBER(wind_direction, 0, ANGLE, "Direction that the wind blows toward."),
    NUMBER(lean, 0, DEGREES(0, 75), "Lean of the trunk at its foot. It curves back up toward the light."),
    NUMBER(lean_direction, 0, ANGLE, "Direction that the trunk leans toward."),
    NUMBER(crowding, 0, SHARE, "0 is a tree in the open. 1 is a forest tree, with a tall, slim, bare trunk under a small crown."),
    NUMBER(side_light, 0, SHARE, "How much of its light comes from one side, as at the edge of a wood."),
    NUMBER(light_direction, 0, ANGLE, "The side that is open to the light."),
    NUMBER(slope, 0, DEGREES(0, 70), "Steepness of the ground, which passes through the origin."),
    NUMBER(slope_direction, 0, ANGLE, "Direction downhill."),
    END,
};
#undef OWNER

#define OWNER box3
static const field box_rows[] = {
    {AT(min), POINT_TYPE, .required = true, .help = "One corner. The plant stands at 0, 0, 0."},
    {AT(max), POINT_TYPE, .required = true, .help = "The opposite corner."},
    END,
};
const field keep_out_item = {.members = box_rows};
#undef OWNER

static const char *const pruning_words[] = {"none", "crown_lift", "lopped", "pollard", "coppice", NULL};

#define OWNER pruning_recipe
const field pruning_rows[] = {
    WORD(mode, PRUNING_NONE, pruning_words,
         "`crown_lift` takes off the low limbs. `lopped` cuts all wood at one height. `pollard` leaves swollen stubs, and `coppice` a low stump."),
    NUMBER(lift_height, 0, LENGTH_OR_ZERO, "`crown_lift` takes off the limbs that start below this."),
    FREE("cut_height", cut_height, FIELD_NUMBER, LENGTH, "Height at which `lopped`, `pollard` and `coppice` cut.",
         .derived = "5.5, or lower on a small plant; 0.25 for `coppice`"),
    FREE("regrowth_per_stub", regrowth_per_stub, FIELD_COUNT, BETWEEN(0, MAX_REGROWTH),
         "Upright shoots from each cut.", .derived = "4; more for `pollard` and `coppice`"),
    FREE("regrowth_length", regrowth_length, FIELD_NUMBER, LENGTH, "Length of the shoots from each cut.",
         .derived = "1.1; longer for `pollard` and `coppice`"),
    COUNT(epicormic_count, 0, BETWEEN(0, MAX_EPICORMIC), "More shoots, from the trunk and the limbs."),
    END,
};
#undef OWNER

const char *const clip_shape_words[] = {"box", "ball", "cone", "cylinder", "mesh", NULL};
static const field_alias clip_shape_aliases[] = {{"sphere", HULL_BALL}, END};

#define OWNER clip_recipe
const field clip_rows[] = {
    WORD(shape, HULL_BALL, clip_shape_words, "What the shears leave.", .aliases = clip_shape_aliases,
         .derived = "`ball`; or `mesh`, if that is given"),
    TEXT(mesh, "A [closed mesh](hedges.md#your-own-shape) to clip it to, relative to the recipe."),
    FREE("height", height, FIELD_NUMBER, CLIP_SIZE, "From the ground to its top.", .derived = "to suit the plant"),
    FREE("width", width, FIELD_NUMBER, CLIP_SIZE, "Its size along Z.", .derived = "`length`, or to suit the plant"),
    FREE("length", length, FIELD_NUMBER, CLIP_SIZE, "Its size along X.", .derived = "`width`"),
    FREE("skirt_clearance", skirt_clearance, FIELD_NUMBER, LENGTH_OR_ZERO,
         "Height of its underside. A high one shows the trunk.", .derived = "about where the crown begins"),
    FREE("bevel", bevel, FIELD_NUMBER, LENGTH_OR_ZERO, "Radius of its edges.", .derived = "a seventh of its least size"),
    NUMBER(trim_tightness, 0.8, SHARE, TRIM_TIGHTNESS_HELP),
    END,
};
#undef OWNER

#define OWNER drawn_curve
const field drawn_trunk_rows[] = {
    DRAWN_TRUNK_ROW(points, point_count),
    END,
};
#undef OWNER

#define OWNER drawn_limb
static const field limb_rows[] = {
    POINTS_ROW(curve.points, curve.point_count, "The limb starts on the wood nearest to the first point, and passes through the rest.",
               .required = true),
    FREE("radius", radius, FIELD_NUMBER, LENGTH, "Radius at the limb's foot.", .derived = "to suit its length"),
    NUMBER(foliage, 1, BETWEEN(0, 4), "Multiplies its twigs; 0 is bare."),
    END,
};
const field limb_item = {.members = limb_rows};
#undef OWNER

#define OWNER stem_anchor
static const field anchor_rows[] = {
    {AT(position), VECTOR_TYPE, .required = true, .help = "Position of the stem's middle, divided by the plant's height."},
    {AT(direction), VECTOR_TYPE, .required = true, .help = "Direction from the stem's foot to its tip."},
    COUNT(level, 0, BETWEEN(0, 255), "Its level of branching.", .required = true),
    END,
};
#undef OWNER

static const char *const action_words[] = {"remove", "cut", "break", "kill", "bend", "scale", "foliage", NULL};

#define OWNER stem_edit
static const field edit_rows[] = {
    TEXT(stem, "The stem's [id](skeleton.md#ids), such as \"0/3\".", .required = true),
    WORD(action, EDIT_REMOVE, action_words, "What is done to it, and to all that it carries.", .required = true),
    FREE("at", at, FIELD_NUMBER, SHARE, "Where along the stem: 0 is its foot, and 1 its tip.",
         .derived = "0.25 for `cut` and `break`; otherwise 0"),
    FREE("amount", amount, FIELD_NUMBER, BETWEEN(0, 8),
         "The factor for `scale` and for `foliage`, which need it."),
    {AT(toward), VECTOR_TYPE, GIVEN(has_toward),
     .help = "For `bend`, which needs it: the direction from the start of the bend to the stem's tip."},
    TABLE("anchor", anchor, anchor_rows, "Finds the stem again if the plant changes. Copy it from `--skeleton`.",
          GIVEN(has_anchor)),
    END,
};
const field edit_item = {.members = edit_rows};
#undef OWNER
// clang-format on
