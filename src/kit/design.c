#include "kit/design.h"

#include "recipe/shaping.h"

void design_wounds(wood_design *wood, const shaping_recipe *s)
{
    wood->needs[DEADWOOD_WEATHERED] = shaping_kills(s);
    wood->needs[DEADWOOD_ENDS] = shaping_wounds(s);
    wood->needs[DEADWOOD_SOIL] = s->condition == CONDITION_FALLEN;
    wood->wounds_are_small = s->condition < CONDITION_DEAD && !s->edit_count;
}
