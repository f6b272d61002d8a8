/* A grammar's wood and organ prototypes. Its rules do not say how many organs it will have, or how
 * large, so those are measured on a plant that has grown from it. */
#include "growers/lsystem/organs_design.h"

#include "base/color.h"

#define LEAF_KEEL 0.22f
#define BARK_TILE 0.35f /* metres */
#define TWIG_SHADE 0.8f /* among leaves */

/* Fewer flowers than this would be gathered into a few giant ones, so they are thinned instead. */
enum { MASSED_FLOWERS = 200 };

/* What the example plant has of one prototype. */
typedef struct organ_sample {
    uint32_t count;
    float length; /* the root of their mean square */
    const plant_organ *largest;
} organ_sample;

static organ_sample take_sample(const plant *example, uint16_t prototype)
{
    const float usual_length = 0.08f;
    organ_sample s = {0};
    for (const plant_organ *o = example->organs; o < example->organs + example->organ_count; o++) {
        if (o->prototype != prototype) continue;
        s.length += square(o->size);
        if (!s.count++ || o->size > s.largest->size) s.largest = o;
    }
    s.length = s.count ? sqrtf(s.length / (float)s.count) : usual_length;
    return s;
}

static organ_prototype organ_from(const char *name, drawing picture, organ_form form,
                                  organ_sample s, vec3 twig_color)
{
    bool is_bloom = picture.kind == DRAWING_FLOWER;
    float aspect = is_bloom ? 1.0f : picture.aspect;
    vec3 color = drawing_color(&picture);
    piece_picture whole = {is_bloom, .drawing = picture, .length = 1.0f, .aspect = aspect};
    bool scattered = form == FORM_CUP && s.count < MASSED_FLOWERS;
    return (organ_prototype){
        .name = name,
        .geometry = {.form = form, .length = max_f(s.length, 1e-4f), .polygon.aspect = aspect},
        .painter = {.layout = LAYOUT_SINGLE,
                    .piece = whole,
                    .colors = {.base = color, color, twig_color}},
        .thinning = {scattered ? THIN_SCATTERED : THIN_BY_FORM, .count = max_u(s.count, 1)}};
}

/* Vertex colours can only darken, so the picture takes the brightest of each channel. */
static organ_prototype traced_design(const lsystem_settings *s, const plant *example,
                                     vec3 twig_color)
{
    static const vec3 diamond[] = {{0, 0, 0}, {0.25f, 0.5f, 0}, {0, 1, 0}, {-0.25f, 0.5f, 0}};
    organ_sample found = take_sample(example, LSYSTEM_POLYGON);
    plant_outline shape = {diamond, COUNT_OF(diamond),
                           color_for_design(s->leaf.blade.tip_color.srgb)};
    if (found.count) shape = example->outlines[found.largest->variant];
    vec3 brightest = shape.color;
    for (uint32_t i = 0; i < found.count; i++)
        brightest = v3_max(brightest, example->outlines[i].color);
    return organ_from("polygon", drawing_of_outline(&shape, brightest), FORM_TRACED, found,
                      twig_color);
}

plant_design design_for_lsystem(const grammar *g, const lsystem_settings *s, const plant *example)
{

    vec3 brightest = {0}, usual = {0};
    for (uint32_t i = 0; i < example->stem_count; i++) {
        brightest = v3_max(brightest, example->stems[i].color);
        usual = v3_lerp(usual, example->stems[i].color, 1.0f / (float)(i + 1));
    }
    vec3 bark = v3(srgb_encode(brightest.x), srgb_encode(brightest.y), srgb_encode(brightest.z));
    plant_design d = design_from_textures(&s->textures, bark);
    d.wood.tile_size = BARK_TILE;
    d.wood.twig_tint = v3(1.0f, 1.0f, 1.0f);
    design_wounds(&d.wood, &s->shaping);
    d.canopy = s->canopy;
    vec3 twig = v3_scale(usual, TWIG_SHADE);
    organ_prototype *leaf = &d.prototypes[LSYSTEM_LEAF];
    if (g->has_leaves) {
        *leaf = organ_from("leaf", drawing_of_leaf(&s->leaf), FORM_CARD,
                           take_sample(example, LSYSTEM_LEAF), twig);
        leaf->geometry.supple = !s->flat;
        leaf->geometry.keel = LEAF_KEEL;
        leaf->geometry.polygon.shape = s->leaf.shape;
        leaf->painter.from_file = has_leaf_image(&s->textures);
        leaf->painter.recolor = s->textures.leaf_recolor.value;
        leaf->painter.aspect = leaf->painter.from_file ? 1.0f : 0.0f;
        leaf->thinning.bough = s->leaf.ranked ? BOUGH_RANKS : BOUGH_BRANCHING;
    }
    leaf->is_foliage = leaf->geometry.polygon.wanted = true;
    if (g->has_flowers) {
        d.prototypes[LSYSTEM_FLOWER] =
            organ_from("flower", drawing_of_flower(s), s->flat ? FORM_CARD : FORM_CUP,
                       take_sample(example, LSYSTEM_FLOWER), twig);
    }
    if (g->does[ACTION_OPEN_POLYGON])
        d.prototypes[LSYSTEM_POLYGON] = traced_design(s, example, twig);
    return d;
}
