/* Tiling maps of a patch's ground. Soil and moss are styles of the bark painter. Litter is leaves
 * stamped over one another, with copies across the edges so that it tiles. */
#include "texture/ground/ground.h"

#include "base/color.h"
#include "texture/bark/bark.h"
#include "texture/leaf/leaf.h"

#define LITTER_DEPTH 2.7f /* leaves over each point, were they rectangles */
#define LITTER_GREY 0.4f
#define MIN_CREASED 3.5f /* pixels: a narrower leaf would not show its halves */
#define LEAF_CREASE 0.8f /* the steepest slope of a half */

const char *const ground_cover_names[GROUND_COVERS] = {"soil", "moss", "litter"};

static vec3 soil_color(const patch_soil *soil)
{
    static const struct {
        const char *word;
        vec3 color;
    } soils[] = {{"sand", {0.66f, 0.56f, 0.42f}},
                 {"clay", {0.55f, 0.39f, 0.28f}},
                 {"silt", {0.4f, 0.33f, 0.24f}},
                 {"peat", {0.2f, 0.16f, 0.12f}},
                 {"chalk", {0.7f, 0.67f, 0.58f}}};
    if (soil->has_color) return soil->color.srgb;
    for (size_t i = 0; i < COUNT_OF(soils); i++) {
        if (strstr(soil->profile, soils[i].word)) return soils[i].color;
    }
    return v3(0.33f, 0.26f, 0.19f);
}

vec3 ground_color(const nature_patch *recipe, ground_cover cover)
{
    if (cover == GROUND_SOIL) return soil_color(&recipe->soil);
    const patch_layer *layer =
        first_layer_of(recipe, cover == GROUND_MOSS ? COVER_MOSS : COVER_LITTER);
    if (layer) return v3_lerp(layer->color_base.srgb, layer->color_tip.srgb, 0.3f);
    return cover == GROUND_MOSS ? v3(0.29f, 0.38f, 0.15f) : v3(0.42f, 0.3f, 0.17f);
}

canvas surface_maps_begin(midori_image maps[MAP_COUNT], uint32_t side, bool stamped, arena *memory)
{
    canvas c = {.width = side, .height = side};
    memset(maps, 0, MAP_COUNT * sizeof *maps);
    for (map_kind map = 0; map < SURFACE_MAPS; map++) {
        uint32_t own = stamped ? side / map_formats[map].atlas_divisor : bark_map_side(map, side);
        c.maps[map] = map_begin(&maps[map], map, own, own, memory);
        maps[map].repeats = true;
    }
    return c;
}

typedef struct fallen_leaf {
    vec2 middle, along, size; /* pixels */
    vec3 color, tilt;
} fallen_leaf;

/* `half` is -1 or 1, or 0 for the whole. A dry leaf is creased along its midrib, and its rim, which
 * curls up out of the heap, is paler. */
static void shape_half(stamp *out, const fallen_leaf *leaf, float half)
{
    static const vec2 unit[4] = {{0.0f, 1.0f}, {0.5f, 1.0f}, {0.5f, 0.0f}, {0.0f, 0.0f}};
    vec2 along = leaf->along;
    for (int i = 0; i < 4; i++) {
        float u = half != 0.0f ? half * unit[i].x : 2.0f * unit[i].x - 0.5f,
              out_from_rib = half != 0.0f ? unit[i].x : 0.25f, v = 0.5f - unit[i].y,
              x = u * leaf->size.x, y = v * leaf->size.y;
        float across = half * LEAF_CREASE * leaf->tilt.z - 2.0f * u, lengthwise = -1.4f * v;
        float light =
            0.8f + 0.55f * out_from_rib + 0.7f * v * leaf->tilt.x + 0.2f * half * leaf->tilt.y;
        out->corners[i] = (vec2){leaf->middle.x + x * along.y + y * along.x,
                                 leaf->middle.y + x * along.x - y * along.y};
        out->coords[i] = (f32x4){0.5f + u, unit[i].y,
                                 0.5f * leaf->tilt.x + across * along.y + lengthwise * along.x,
                                 0.5f * leaf->tilt.y - across * along.x + lengthwise * along.y};
        out->tints[i] = opaque_texel(v3_scale(leaf->color, light));
    }
}

/* How far to move a copy of what is at `at`, so that it shows across the opposite edge; or 0. */
static float wrap_for(float at, float reach, float side)
{
    return at < reach ? side : at > side - reach ? -side : 0.0f;
}

/* One leaf, and its copies across whichever edges it crosses. Returns how many stamps that is. */
static uint32_t add_fallen_leaf(stamp *out, const stamp *model, vec2 size, vec3 color, float side,
                                rng *d)
{
    vec3 place = rng_cube(d), chance = rng_cube(d), tilt = rng_cube(d);
    vec2 middle = {side * (0.5f + 0.5f * place.x), side * (0.5f + 0.5f * place.y)};
    float scale = 0.95f + 0.3f * chance.x, warmth = 0.14f * chance.y;
    float rolled = lerp(1.0f, 0.55f, square(tilt.z));
    const fallen_leaf leaf = {middle,
                              {sin_f(PI * place.z), cos_f(PI * place.z)},
                              {size.x * scale * rolled, size.y * scale},
                              v3_scale(v3_mul(color, v3(1.0f + warmth, 1.0f, 1.0f - warmth)),
                                       (1.0f + 0.45f * chance.z) / LITTER_GREY),
                              tilt};
    const uint32_t halves = size.x < MIN_CREASED ? 1 : 2;
    out[0] = out[1] = *model;
    shape_half(&out[0], &leaf, halves == 2 ? -1.0f : 0.0f);
    if (halves == 2) shape_half(&out[1], &leaf, 1.0f);
    float reach = size.y + model->shadow;
    vec2 wrap = {wrap_for(middle.x, reach, side), wrap_for(middle.y, reach, side)};
    uint32_t count = halves;
    for (int copy = 1; copy < 4; copy++) {
        if ((copy & 1 && wrap.x == 0.0f) || (copy & 2 && wrap.y == 0.0f)) continue;
        for (uint32_t half = 0; half < halves; half++, count++) {
            out[count] = out[half];
            for (vec2 *p = out[count].corners; p < out[count].corners + 4; p++)
                *p = (vec2){p->x + (copy & 1 ? wrap.x : 0.0f), p->y + (copy & 2 ? wrap.y : 0.0f)};
        }
    }
    return count;
}

/* Leaves over dark humus; the deeper, the darker. */
static bool paint_litter(const canvas *c, const nature_patch *recipe, random_key key,
                         arena *scratch)
{
    const patch_layer *layer = first_layer_of(recipe, COVER_LITTER);
    leaf_shape shape = layer ? layer->leaf_shape : LEAF_SERRATED;
    vec2 own = layer ? layer_size(layer) : (vec2){0.07f, 0.13f};
    float side = (float)c->width,
          length = side * clamp_f(0.8f * own.y, 0.09f, 0.16f) / GROUND_TILE_SIZE;
    vec2 size = {length * clamp_f(own.x / own.y, 0.12f, 1.0f), length};
    uint32_t leaves = (uint32_t)(LITTER_DEPTH * square(side) / (size.x * size.y)), count = 0;
    texture leaf;
    stamp *stamps = ARENA_NEW(scratch, stamp, 8 * (size_t)leaves);
    if (!stamps ||
        !leaf_paint(&leaf, leaf_form_of(shape), shape, v3(LITTER_GREY, LITTER_GREY, LITTER_GREY),
                    (uint32_t)size.x + 4, (uint32_t)size.y + 4, scratch))
        return false;

    vec3 color = color_for_design(ground_color(recipe, GROUND_LITTER)),
         humus = v3_scale(color, 0.2f);
    rng d = {key};
    for (uint32_t i = 0; i < leaves; i++) {
        float height = (float)i / (float)leaves;
        const stamp model = {.picture = &leaf, .shadow = height > 0.6f ? 0.08f * length : 0.0f};
        count += add_fallen_leaf(stamps + count, &model, size,
                                 v3_scale(color, lerp(0.33f, 1.55f, square(height))), side, &d);
    }
    canvas_clear(c, humus);
    if (!canvas_paint(c, (pixel_rect){0, 0, (int32_t)c->width, (int32_t)c->height}, stamps, count,
                      scratch))
        return false;
    canvas_make_opaque(c);
    return true;
}

bool ground_paint(midori_image maps[MAP_COUNT], const nature_patch *recipe, ground_cover cover,
                  uint32_t side, uint32_t threads, arena *memory)
{
    side &= ~1u;
    random_key key = key_for(recipe->seed, hash_fnv1a(ground_cover_names[cover]));
    canvas c = surface_maps_begin(maps, side, cover == GROUND_LITTER, memory);
    if (memory->failed) return false;
    if (cover != GROUND_LITTER) {
        bark_design design = {.style = cover == GROUND_SOIL ? SURFACE_SOIL : SURFACE_MOSS,
                              .color = ground_color(recipe, cover),
                              .key = key};
        return bark_paint(&design, side, threads, c.maps);
    }
    arena scratch = {0};
    bool ok = paint_litter(&c, recipe, key, &scratch);
    arena_free(&scratch);
    return ok;
}
