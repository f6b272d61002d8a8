/* An ivy's wood and organ prototypes, from its recipe. */
#include "growers/ivy/organs_design.h"

#include "base/color.h"

/* The leaves' roughness. */
#define GLOSS 0.6f
#define MATTE 0.9f

#define FLORET_SPAN 0.88f /* of an umbel, were it one floret */

/* The kit's cards are sized for a cell of about so many leaves. */
enum { LEAVES_IN_A_CELL = 6000, FLORETS = 24, FLORETS_AT_LOW_QUALITY = 11 };

/* Vertex colours can only darken, so the picture takes the brightest of each channel. */
static organ_prototype leaf_design(const ivy *v, vec3 twig)
{
    const ivy_leaves *l = &v->leaves;
    vec3 brightest = v3_max(l->color, l->young_color);
    if (l->turned > 0.0f) brightest = v3_max(brightest, l->turned_color);
    bool from_file = has_leaf_image(&v->textures);
    vec3 color = color_for_design(brightest);
    return (organ_prototype){
        .name = "leaf",
        .is_foliage = true,
        .geometry = {.form = FORM_CARD, .length = 1.0f},
        .painter = {.layout = LAYOUT_SINGLE,
                    .aspect = from_file ? 1.0f : 0.0f,
                    .piece = {.shape = l->shape, .aspect = leaf_aspect(l->shape)},
                    .colors = {.base = color, color, twig},
                    .from_file = from_file,
                    .recolor = v->textures.leaf_recolor.value},
        .thinning = {.bough = BOUGH_SHEET, .count = LEAVES_IN_A_CELL}};
}

static organ_prototype umbel_design(const char *name, const ivy *v, const ivy_blooms *b,
                                    bloom_picture picture)
{
    const vec3 stalk = {0.45f, 0.47f, 0.25f};
    uint32_t florets = v->quality == QUALITY_LOW ? FLORETS_AT_LOW_QUALITY : FLORETS;
    vec3 color = color_for_design(b->color);
    piece_picture floret = {.is_bloom = true, .bloom = picture, .aspect = 1.0f};
    floret.length = FLORET_SPAN / sqrtf((float)florets);
    return (organ_prototype){
        .name = name,
        .geometry = {.form = b->density > 0.0f ? FORM_BLADE : FORM_NONE, .length = 1.0f},
        .painter = {.layout = LAYOUT_UMBEL,
                    .florets = florets,
                    .aspect = 0.86f,
                    .piece = floret,
                    .colors = {.base = color, color, color_for_design(stalk)}},
        .thinning = {.count = florets}};
}

plant_design design_for_ivy(const midori_recipe *recipe)
{
    const ivy *v = recipe->own;
    const texture_recipe *t = &v->textures;
    plant_design d = design_from_textures(t, t->bark_color);
    d.canopy.single_sided = true; /* the backs of its leaves are seldom seen */
    d.canopy.roughness = v->quality == QUALITY_LOW ? MATTE : GLOSS;
    vec3 moss = color_for_design(v->moss.color);
    d.prototypes[IVY_LEAF] = leaf_design(v, color_for_design(t->bark_color));
    d.prototypes[IVY_FLOWER] = umbel_design("flower", v, &v->flowers, BLOOM_BLOSSOM);
    d.prototypes[IVY_BERRY] = umbel_design("berry", v, &v->berries, BLOOM_BERRY);
    d.prototypes[IVY_MOSS] = (organ_prototype){
        .name = "moss",
        .geometry = {v->moss.amount > 0.0f ? FORM_BLADE : FORM_NONE, 1.0f, .cushion = true},
        .painter = {.layout = LAYOUT_CUSHION,
                    .aspect = 1.0f,
                    .piece = {.shape = LEAF_OVAL, .length = 0.04f, .aspect = 0.5f},
                    .colors = {.base = moss, moss}}};
    return d;
}
