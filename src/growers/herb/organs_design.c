/* The designs of a patch's plants. Each has one prototype, whose cards are sketches of herbs. */

#include "base/color.h"
#include "growers/herb/herb.h"

#define WHITE v3(1.0f, 1.0f, 1.0f)
#define NEUTRAL 0.72f             /* a picture that vertex colours will colour, with room to vary */
#define LEAF_GREY 0.4f            /* of the one leaf that is painted; marks tint it */
#define BLADE_SHARE 0.3f          /* a blade's share of the layer's `width` */
#define LONGEST_SHRUB_LEAF 0.075f /* metres */
#define PALE_GAIN 1.3f            /* makes up for a neutral picture not being white */
#define CARD_ROOT_SHADE 0.6f

enum { IMPOSTOR_SHARE = 4 }; /* the atlas's side over that of each view in the last level */

/* A flower's `color_tip` is its petals', so its leaves need a tip colour of their own. */
static vec3 leaf_tip_of(const patch_layer *layer)
{
    return v3_mul(color_for_design(layer->color_base.srgb), v3(3.4f, 2.6f, 1.5f));
}

layer_tint tint_for_layer(const patch_layer *layer)
{
    vec3 root = color_for_design(layer->color_base.srgb),
         tip = color_for_design(layer->color_tip.srgb);
    if (layer->cards.present) {
        /* The atlas has the colours, so the root only shades toward the layer's. */
        float brightest = max_f(root.x, max_f(root.y, root.z));
        return (layer_tint){
            v3_scale(v3_lerp(WHITE, v3_scale(root, 1.0f / brightest), 0.5f), CARD_ROOT_SHADE),
            WHITE};
    }
    if (layer->kind == COVER_FLOWER)
        return (layer_tint){root, v3_min(v3_max(tip, leaf_tip_of(layer)), WHITE)};
    /* Flat cover is lit all over, so its root and tip colours are closer. */
    if (cover_is_low(layer->kind)) root = v3_lerp(root, tip, 0.3f), tip = v3_lerp(root, tip, 0.7f);
    return (layer_tint){v3_min(v3_scale(root, PALE_GAIN), WHITE),
                        v3_min(v3_scale(tip, PALE_GAIN), WHITE)};
}

static plant_design herb_design(leaf_shape shape, uint32_t atlas_side, random_key key)
{
    plant_design d = {
        .impostor_side = atlas_side / IMPOSTOR_SHARE, .atlas_side = atlas_side, .key = key};
    d.canopy = (canopy_recipe){
        .normal_blend = 0.88f, .up_bias = 1.2f, .roughness = 0.85f, .ao_strength = 0.15f};
    d.woodless = d.lit_as_dome = d.crossed_impostors = d.color_only = true;
    const vec3 grey = {LEAF_GREY, LEAF_GREY, LEAF_GREY};
    d.prototypes[0] = (organ_prototype){
        .name = "card",
        .is_foliage = true,
        .geometry = {.form = FORM_BLADE, .length = 1.0f, .outline = OUTLINE_PANEL, .keel = 0.3f},
        .painter = {LAYOUT_SKETCH, .piece = {.shape = shape, .aspect = leaf_aspect(shape)},
                    .colors = {.base = grey, grey}},
        .thinning.method = THIN_IN_ORDER};
    return d;
}

static float detail_of(const patch_layer *layer, herb_kind kind)
{
    vec2 size = layer_size(layer);
    float slender = size.x / size.y;
    switch (kind) {
    case HERB_GRASS:
    case HERB_GOLDEN_GRASS:
    case HERB_OAT_SEEDS:
    case HERB_PAMPAS: return clamp_f(BLADE_SHARE * slender, 0.015f, 0.06f);
    case HERB_BRANCH:
        return clamp_f(min_f(0.5f * size.x, LONGEST_SHRUB_LEAF) / size.y, 0.05f, 0.16f);
    case HERB_LEAF_DRIFT: return 1.0f / DRIFT_LEAF_LENGTHS;
    default: return clamp_f(slender, 0.05f, 0.25f);
    }
}

static herb_picture picture_of(const patch_layer *layer, herb_kind kind)
{
    herb_picture look = {kind, detail_of(layer, kind), layer->curl, .tip_count = 1};
    look.root = look.tips[0] = v3(NEUTRAL, NEUTRAL, NEUTRAL);
    look.root_tint = look.tip_tint = WHITE;
    if (layer->kind != COVER_FLOWER) return look;
    layer_tint tint = tint_for_layer(layer);
    look.root = look.root_tint = tint.root;
    look.tip_tint = tint.tip;
    look.tips[0] = leaf_tip_of(layer);
    look.has_petals = true;
    look.petals = color_for_design(layer->color_tip.srgb);
    return look;
}

plant_design design_for_layer(const patch_layer *layer, uint32_t atlas_side, random_key key)
{
    plant_design d = herb_design(layer->leaf_shape, atlas_side, key);
    herb_kind kinds[HERB_PICTURES];
    for (uint32_t count = herb_pictures(layer, kinds); d.sketch_count < count; d.sketch_count++)
        d.sketches[d.sketch_count] = picture_of(layer, kinds[d.sketch_count]);

    organ_prototype *leaves = d.prototypes;
    vec2 size = layer_size(layer);
    if (kinds[0] == HERB_BROAD_LEAF)
        leaves->painter.piece.aspect = clamp_f(2.0f * size.x / (0.8f * size.y), 0.1f, 1.0f);
    if (layer->kind == COVER_LITTER) {
        leaves->painter.piece.aspect = clamp_f(size.x / size.y, 0.06f, 1.2f);
        leaves->geometry.keel = 0.14f;
        d.canopy.normal_blend = 0.35f; /* so that each card catches the light in its own way */
    }
    if (kinds[0] == HERB_FROND || kinds[0] == HERB_BROAD_LEAF) d.canopy.normal_blend = 0.65f;
    /* Folded more deeply, a card that is edge-on still shows half of its heads. */
    if (layer->kind == COVER_FLOWER) leaves->geometry.keel = 0.55f;
    if (layer->kind == COVER_MOSS) {
        leaves->geometry.cushion = true;
        leaves->geometry.keel = -0.28f;
        d.atlas_side = atlas_side / 4 * 2; /* its one card is small, and has no fine shapes */
    }
    if (layer->kind == COVER_SHRUB) d.canopy.up_bias = 0.6f;
    if (layer->kind == COVER_SHRUB || kinds[0] == HERB_FROND) d.canopy.ao_strength = 0.6f;

    return d;
}

static void add_species(plant_design *d, herb_kind kind, const patch_atlas *atlas)
{
    for (uint32_t i = 0; i < d->sketch_count; i++) {
        if (d->sketches[i].kind == kind) return;
    }
    herb_picture *look = &d->sketches[d->sketch_count++];
    *look = (herb_picture){kind, .curl = 0.6f, .tip_count = atlas->tip_count};
    look->root = color_for_design(atlas->base.srgb);
    look->root_tint = look->tip_tint = WHITE;
    for (uint32_t i = 0; i < atlas->tip_count; i++)
        look->tips[i] = color_for_design(atlas->tips[i].srgb);
}

plant_design design_for_card_atlas(const nature_patch *patch)
{
    plant_design d = herb_design(LEAF_POINTED, 0, key_for(patch->card_atlas.seed, 0));
    for (const patch_layer *l = patch->layers; l < patch->layers + patch->layer_count; l++) {
        for (uint32_t i = 0; l->cards.present && i < l->cards.species_count; i++)
            add_species(&d, l->cards.species[i], &patch->card_atlas);
    }
    while (d.grid * d.grid < d.sketch_count) d.grid++;
    d.atlas_side = d.grid * patch->card_atlas.cell;
    d.prototypes->painter.aspect = 1.0f;
    d.canopy.up_bias = 8.0f;
    return d;
}
