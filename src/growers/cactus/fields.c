#include "fields/rows.h"
#include "growers/cactus/recipe.h"

// clang-format off
#define OWNER spine_recipe
static const field spine_rows[] = {
    COUNT(tufts, 600, ANY_COUNT, "Tufts that stand out of the skin. The skin's map shows the rest."),
    NUMBER(length, 0.04, LENGTH, "Length of the spines."),
    COLOR(color, 0.8f, 0.76f, 0.66f, "Colour of all the spines."),
    END,
};
#undef OWNER

#define OWNER cactus_recipe
const field cactus_rows[] = {
    COUNT(ribs, 16, BETWEEN(3, 40), "Ribs around each stem."),
    NUMBER(rib_depth, 0.17, BETWEEN(0, 0.6), "Depth of the ribs, as a share of the stem's radius."),
    COUNT(arms, 3, BETWEEN(0, 24), "Arms on each column."),
    COUNT(arms_variance, 0, BETWEEN(0, 24), "Number by which the count varies either way."),
    NUMBER(arm_start, 0.32, BETWEEN(0, 0.8), "Share of the column below its arms."),
    NUMBER(arm_length, 0.62, BETWEEN(0.05, 1.2), "How far an arm rises, over the column's height above it."),
    NUMBER(arm_reach, 2.6, BETWEEN(0.6, 10), "How far an arm reaches out before it turns up, in the column's radii."),
    NUMBER(arm_thickness, 0.72, BETWEEN(0.2, 1), "An arm's radius, as a share of the column's."),
    TABLE("spines", spines, spine_rows, "Its spines."),
    END,
};
#undef OWNER

#define OWNER pads_recipe
const field pads_rows[] = {
    COUNT(count, 45, BETWEEN(1, MAX_PADS), "Pads on the whole plant, if they find room."),
    COUNT(feet, 4, BETWEEN(1, 24), "Pads that stand on the ground."),
    NUMBER(length, 0.34, LENGTH, "Length of a pad."),
    NUMBER(width, 0.68, BETWEEN(0.15, 1.1), "A pad's width, as a share of its length."),
    NUMBER(thickness, 0.13, BETWEEN(0.03, 1), "A pad's thickness, as a share of its width; 1 is a cholla's round joint."),
    NUMBER(size_variance, 0.2, BETWEEN(0, 0.7), "Share by which their size varies either way."),
    NUMBER(upright, 0.35, SHARE, "How far pads turn up. With 0 the plant sprawls."),
    TABLE("spines", spines, spine_rows, "Their spines."),
    END,
};
// clang-format on
