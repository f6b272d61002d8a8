/* The rows of [weber_penn]. Each key is Arbaro's name in snake case, with Arbaro's default. */
#include "fields/rows.h"
#include "growers/weber_penn/recipe.h"

enum { MAX_SPLITS = 100, MAX_LEAVES_ON_A_STEM = 1000000, TRUNK_ONLY_ROWS = 3 };

#define SPREAD NON_NEGATIVE(MAX_DEGREES), .unit = "degrees"

// clang-format off
static const char *const shape_words[] = {
    "conical", "spherical", "hemispherical", "cylindrical", "tapered_cylindrical", "flame",
    "inverse_conical", "tend_flame", "envelope", NULL};

#define OWNER weber_penn_level
static const field level_rows[] = {
    NUMBER(scale, 1, FACTOR, "Multiplies the trunk's radius, but not its branches'."),
    NUMBER(scale_v, 0, FACTOR_OR_ZERO, "Variation of the trunk's radius, either way."),
    COUNT(base_splits, 0, BETWEEN(0, MAX_SPLITS), "Forks added after the first segment."),

    COUNT(branches, 0, ANY_COUNT, "Most stems on one parent; on level 0, the number of trunks.",
          INITIALS(1, 10, 5, 5)),
    NUMBER(branch_dist, 0, FACTOR_OR_ZERO,
           "1 spreads stems over a segment and 0 gathers them in a whorl; on level 0, the metres "
           "that trunks stand from the centre.", INITIALS(0, 1, 1, 1)),
    NUMBER(down_angle, 0, ANGLE, "Tilt away from the parent.", INITIALS(0, 30, 30, 30)),
    NUMBER(down_angle_v, 0, ANGLE, "Variation of `down_angle`; if negative, its change along the parent."),
    NUMBER(rotate, 0, ANGLE, "Turn around the parent between siblings; negative gives two ranks.",
           INITIALS(0, 120, 120, 120)),
    NUMBER(rotate_v, 0, ANGLE, "Variation of `rotate`."),
    NUMBER(length, 0, FACTOR_OR_ZERO, "Length over the parent's; on level 0, over `scale`.",
           INITIALS(1, 0.5f, 0.5f, 0.5f)),
    NUMBER(length_v, 0, FACTOR_OR_ZERO, "Variation of `length`, chosen once for each parent."),
    NUMBER(taper, 1, BETWEEN(0, 3), "0 a cylinder, 1 a cone, 2 round-ended, 3 a string of beads."),
    COUNT(curve_res, 0, AT_LEAST(1, WEBER_PENN_MAX_SEGMENTS), "Segments in a stem.",
          INITIALS(3, 3, 1, 1)),
    NUMBER(curve, 0, ANGLE, "Total bend; with `curve_back`, that of the first half."),
    NUMBER(curve_back, 0, ANGLE, "Bend of the second half."),
    NUMBER(curve_v, 0, DEGREES(-90, MAX_DEGREES), "Random bend; if negative, a helix this steep."),
    NUMBER(seg_splits, 0, NON_NEGATIVE(MAX_SPLITS), "Forks added at each joint, on average."),
    NUMBER(split_angle, 0, DEGREES(0, 180), "Angle of a fork."),
    NUMBER(split_angle_v, 0, SPREAD, "Variation of `split_angle`."),
    END,
};
#undef OWNER

#define OWNER weber_penn_model
#define BRANCH_LEVEL(name, n) TABLE(name, level[n], level_rows + TRUNK_ONLY_ROWS, \
    "A level of branches. Deeper ones reuse level 3. Leaves take their angles from the level " \
    "after the last.", .variant = (n))
const field weber_penn_rows[] = {
    WORD(shape, SHAPE_CONICAL, shape_words, "Outline of the crown.", .numbered = true),
    COUNT(levels, 3, BETWEEN(1, WEBER_PENN_MAX_LEVELS), "Levels of stems, the trunk included."),
    NUMBER(scale, 10, LENGTH, "Size of the tree."),
    NUMBER(scale_v, 0, LENGTH_OR_ZERO, "Variation of the tree's size, either way."),
    NUMBER(base_size, 0.25, SHARE, "Share of the trunk that is bare below the crown."),
    NUMBER(ratio, 0.05, FACTOR, "The trunk's radius over its length."),
    NUMBER(ratio_power, 1, FINITE(MAX_FACTOR), "How much faster than length the radius falls."),
    NUMBER(flare, 0.5, BETWEEN(-1, MAX_FACTOR), "Swelling of the trunk's foot."),
    COUNT(lobes, 0, BETWEEN(0, UINT8_MAX), "Ridges around the trunk."),
    NUMBER(lobe_depth, 0, SHARE, "Height of the ridges, as a share of the radius."),
    NUMBER(attraction_up, 0, FINITE(MAX_FACTOR), "Upward pull from level 2; negative weeps."),
    NUMBER(prune_ratio, 0, SHARE, "How far branches are cut back to the envelope."),
    NUMBER(prune_width, 0.5, FACTOR_OR_ZERO, "The envelope's radius over the tree's size."),
    NUMBER(prune_width_peak, 0.5, SHARE, "Height of the envelope's widest point within the crown."),
    NUMBER(prune_power_low, 0.5, FACTOR_OR_ZERO, "The envelope's curve below its widest point. 1 is straight, and less bulges out."),
    NUMBER(prune_power_high, 0.5, FACTOR_OR_ZERO, "The envelope's curve above its widest point."),
    NUMBER(leaves, 0, FINITE(MAX_LEAVES_ON_A_STEM),
           "Most leaves on a stem of the last level; negative makes them a fan at its tip."),
    WORD(leaf_distrib, SHAPE_TAPERED_CYLINDRICAL, shape_words,
         "How the number of leaves changes with the stem's place on its parent.", .numbered = true),
    NUMBER(leaf_scale, 0.2, LENGTH, "Length of a leaf."),
    NUMBER(leaf_scale_x, 0.5, FACTOR, "A leaf's width over its length."),
    NUMBER(leaf_quality, 1, POSITIVE(1), "Below 1, fewer and larger leaves of the same area."),
    NUMBER(leaf_bend, 0.3, SHARE, "How far leaves turn to face outward and up."),
    IDLE("leaf_shape"),
    IDLE("leaf_stem_len"),
    IDLE("smooth"),
    TABLE("level0", level[0], level_rows, "The trunk."),
    BRANCH_LEVEL("level1", 1),
    BRANCH_LEVEL("level2", 2),
    BRANCH_LEVEL("level3", 3),
    END,
};
// clang-format on
