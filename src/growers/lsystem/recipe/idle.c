/* When a grammar's settings change neither its plant nor its drawing. */
#include "fields/idle.h"
#include "growers/lsystem/recipe/recipe.h"
#include "recipe/tables.h"

#define WITHOUT_PARAMETER(...) does_bare(g, (const action[]){__VA_ARGS__, ACTION_NONE})

/* Whether some symbol with one of these actions is written without a parameter. */
static bool does_bare(const grammar *g, const action *actions)
{
    while (*actions && !g->does_bare[*actions]) actions++;
    return *actions != ACTION_NONE;
}

static void warn_of_turtle(const lsystem *l, const value *source, problems *p)
{
    const grammar *g = &l->grammar;
    const lsystem_settings *s = &l->settings, settled = lsystem_settle(l, 0);
    bool script = g->dialect == DIALECT_SCRIPT, branches = g->produced['['];
    bool spreads = branches && !s->flat && settled.roll.value != 0.0f;
    bool turns = WITHOUT_PARAMETER(ACTION_TURN_LEFT, ACTION_TURN_RIGHT, ACTION_PITCH_DOWN,
                                   ACTION_PITCH_UP, ACTION_ROLL_LEFT, ACTION_ROLL_RIGHT);
    bool steps =
        WITHOUT_PARAMETER(ACTION_DRAW, ACTION_DRAW_UNMARKED, ACTION_DRAW_HALF, ACTION_MOVE,
                          ACTION_MOVE_UNMARKED, ACTION_MOVE_HALF, ACTION_LEAF, ACTION_FLOWER);
    bool has_rules = false;
    for (uint32_t symbol = 0; symbol < SYMBOL_COUNT; symbol++)
        has_rules |= g->rules[symbol] != NULL;
    const idle_rule rules[] = {
        {"steps angle* randomness thickness length* width_scale scale height roll tropism "
         "elasticity "
         "trunk_color branch_color colors leaf.size leaf.thickness leaf.droop leaf.face_light "
         "petal.size petal.thickness",
         *s->skeleton, "the skeleton gives the form, and its stems' colours"},
        {"steps", !has_rules && s->steps.value, "the grammar has no rules"},
        {"angle", !turns && !spreads && !(script && g->produced['~']),
         "the grammar has no turn without an angle of its own"},
        {"length", !steps && !g->has_bare_surface, "every step has a length of its own"},
        {"length_scale", !WITHOUT_PARAMETER(ACTION_MULTIPLY_STEP, ACTION_DIVIDE_STEP),
         "no symbol scales the step by it"},
        {"width_scale",
         !WITHOUT_PARAMETER(ACTION_THIN, ACTION_THICKEN, ACTION_MULTIPLY_WIDTH,
                            ACTION_DIVIDE_WIDTH),
         "no symbol scales the width by it"},
        {"angle_scale", !WITHOUT_PARAMETER(ACTION_MULTIPLY_ANGLE, ACTION_DIVIDE_ANGLE),
         "no symbol scales the angle by it"},
        {"scale", s->height.present, "height replaces it"},
        {"height", !s->height.present, "scale replaces it"},
        {"roll", s->flat, "a flat plant stays in its plane"},
        {"roll", !script && !branches, "the grammar has no branches"},
        {"tropism", settled.elasticity.value == 0.0f, "elasticity is 0"},
    };
    WARN_OF_IDLE(source, "", rules, p);
}

void lsystem_warn_of_idle(const lsystem *l, const value *source, problems *p)
{
    const grammar *g = &l->grammar;
    const lsystem_settings *s = &l->settings;
    bool script = g->dialect == DIALECT_SCRIPT, has_palette = !script && s->color_count;
    bool has_polygons = g->does[ACTION_OPEN_POLYGON];
    bool has_organs = g->has_leaves || g->has_flowers || has_polygons;
    const char *no_leaves = script ? "the grammar has no L, and leaf.at_tips is 0"
                                   : "the grammar has no leaf (~L), and leaf.at_tips is 0";
    const idle_rule rules[] = {
        {"colors", script, "a script has trunk_color and branch_color"},
        {"trunk_color branch_color", has_palette, "colors replaces it"},
        {"branch_color", !lsystem_has_branch_color(l),
         script ? "the grammar has no t" : "no symbol changes the colour"},
        {"petal flower", !g->has_flowers, "the grammar has no flower"},
        {"!leaf.at_tips !leaf.face_light !leaf.center_color !leaf.tip_color leaf "
         "!textures.leaf_resolution textures.leaf_*",
         !g->has_leaves, no_leaves},
        {"leaf.center_color leaf.tip_color", !g->has_leaves && (!has_polygons || has_palette),
         no_leaves},
        {"leaf.face_light", !g->has_leaves && !g->has_flowers, no_leaves},
        {"!canopy.single_sided !canopy.roughness canopy textures.leaf_resolution", !has_organs,
         "the grammar has no leaf, flower or polygon"},
        {"leaf.thickness petal.thickness", !script, "only a script's organs follow their stems"},
        {"leaf.teeth leaf.tooth_depth leaf.stalk", s->leaf.has_shape,
         "leaf.shape gives the outline"},
        {"leaf.tooth_depth", !s->leaf.teeth, "leaf.teeth is 0"},
        {"leaf.droop leaf.face_light", s->flat, "a flat plant's leaves face +Z"},
        {"flower.center_color", s->center_size.present && s->center_size.value == 0.0f,
         "flower.center_size is 0"},
    };
    warn_of_turtle(l, source, p);
    textures_warn_of_idle(&s->textures, source, p);
    WARN_OF_IDLE(source, "", rules, p);
}
