/* The order of the shaping passes. The site comes first, as the plant grew in it; then what people
 * did to it; and last its death. */
#include "plant/shape/shape.h"

bool shape_plant(shaping *s)
{
    plant *p = s->plant;
    if (!p->stem_count) return true;
    anchors_set(p, plant_height(p));
    return true;
}
