/* Turns a style's layers into pieces. All of them follow one flow, which sways up the stem and
 * parts around the knots. */
#include "texture/bark/pieces.h"

enum { KNOT_WRINKLES = 46, MOST_KINO_RUNS = 36 };

#define FINEST_TEXELS 1.1f /* the least width of a layer that is drawn */
#define KNOT_RADIUS 24.0f

typedef struct knot {
    vec2 middle;
    float radius;
} knot;

typedef struct layout {
    const bark_design *design;
    const bark_pattern *pattern;
    uint32_t seed, knot_count;
    knot knots[MAX_BARK_KNOTS];
    piece_list *pieces;
    arena *memory;
} layout;

/* Smooth value noise, -1..1, that repeats with the tile. `at` is less than a tile outside it. */
ALWAYS_INLINE float drift(vec2 at, lattice cells, uint32_t seed)
{
    float x = (at.x / TILE_MM + 2.0f) * (float)cells.across,
          y = (at.y / TILE_MM + 2.0f) * (float)cells.down, corners[4];
    const int32_t column = (int32_t)x % cells.across, row = (int32_t)y % cells.down;
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        uint32_t hash = lattice_hash(wrap_index(column + (i & 1), cells.across),
                                     wrap_index(row + (i >> 1), cells.down), seed);
        corners[i] = 2.0f * hash_share(scramble(hash), 2) - 1.0f;
    }
    float right = smoothstep(0.0f, 1.0f, fract(x)), down = smoothstep(0.0f, 1.0f, fract(y));
    return lerp(lerp(corners[0], corners[1], right), lerp(corners[2], corners[3], right), down);
}

static float nearest_repeat(float offset)
{
    return offset - TILE_MM * (float)round_i(offset / TILE_MM);
}

static vec2 flow(const layout *l, vec2 at)
{
    if (l->pattern->sway != 0.0f) at.x += l->pattern->sway * drift(at, (lattice){6, 4}, l->seed);
    for (const knot *k = l->knots; k < l->knots + l->knot_count; k++) {
        float x = nearest_repeat(at.x - k->middle.x) / k->radius,
              y = nearest_repeat(at.y - k->middle.y) / k->radius;
        float near = square(saturate(1.0f - square(x / 6.0f) - square(y / 5.5f)));
        at.x += 1.3f * k->radius * square(near) * x / (fabsf(x) + 0.15f);
    }
    return at;
}

static float draw(spread s, float chance)
{
    return s.mean + s.range * chance;
}

/* `size` is a width and a length. */
static void add_piece(layout *l, const bark_layer *layer, vec2 middle, vec2 along, vec2 size,
                      float scale, rng *d)
{
    piece_list *list = l->pieces;
    vec3 look = rng_cube(d), chance = rng_cube(d);
    list->items =
        arena_grow(l->memory, list->items, sizeof *list->items, &list->room, list->count + 1);
    if (!list->items) {
        list->count = 0;
        return;
    }
    float angle = radians(draw(layer->turn, chance.x * (0.4f + 0.6f * fabsf(chance.x))));
    float cosine = cos_f(angle), sine = sin_f(angle);
    float colors = (float)min_u(l->design->patch_color_count, MAX_PATCH_COLORS);
    bool patched = colors > 0.0f && fabsf(chance.y) < layer->patched;
    bark_piece *p = &list->items[list->count++];
    *p = (bark_piece){
        .layer = layer,
        .middle = {TILE_MM * fract(middle.x / TILE_MM), TILE_MM * fract(middle.y / TILE_MM)},
        .along = {along.x * cosine + along.y * sine, along.y * cosine - along.x * sine},
        .half_width = 0.5f * size.x,
        .half_length = 0.5f * size.y,
        .scale = scale,
        .weight = layer->age == AGE_YOUNG ? l->design->youth : 1.0f,
        .top = draw(layer->top, look.x),
        /* What stands higher has weathered longer, and is paler. */
        .tone = draw(layer->tone, 0.4f * look.x + 0.8f * look.y * fabsf(look.y)),
        .warmth = draw(layer->warmth, look.z),
        .patch = patched ? 1.0f + (float)(int32_t)(0.999f * fabsf(chance.z) * colors) : 0.0f,
        .seed = (uint32_t)rng_bits(d)};
    vec2 extent = piece_extent(p);
    p->reach = fabsf(p->along.x) * extent.x + fabsf(p->along.y) * extent.y;
}

static bool is_left_out(const layout *l, const bark_layer *layer, vec2 at, rng *d)
{
    float chance = rng_unit(d);
    if (layer->gather == 0.0f) return chance < layer->gaps;
    lattice zones = {7, l->pattern->is_ground ? 7 : 3};
    return chance < layer->gaps + layer->gather * drift(at, zones, l->seed + 1);
}

static vec2 direction(vec2 from, vec2 to)
{
    float length = max_f(v2_distance(from, to), 1e-3f);
    return (vec2){(to.x - from.x) / length, (to.y - from.y) / length};
}

static void scatter(layout *l, const bark_layer *layer, random_key key)
{
    bool spiral = layer->pattern == PATTERN_SPIRAL;
    float jitter = spiral ? layer->wander : 0.65f;
    for (int32_t cell = 0; cell < layer->cells.across * layer->cells.down; cell++) {
        rng d = rng_for(key, (uint64_t)cell);
        vec3 place = rng_cube(&d);
        int32_t column = cell % layer->cells.across, row = cell / layer->cells.across;
        float x = (float)column + 0.5f * (float)(row & 1) + jitter * place.x,
              y = (float)row + jitter * place.y;
        vec2 at = {x * TILE_MM / (float)layer->cells.across,
                   y * TILE_MM / (float)layer->cells.down};
        if (is_left_out(l, layer, at, &d)) continue;
        float scale = exp2_f(layer->variety * place.z),
              slender = 1.0f + rng_signed(&d, min_f(0.4f * layer->variety, 0.4f));
        vec2 size = {layer->width * scale / slender, layer->length * scale * slender};
        vec2 head = flow(l, (vec2){at.x, at.y - 0.3f * size.y}),
             foot = flow(l, (vec2){at.x, at.y + 0.3f * size.y});
        add_piece(l, layer, v2_lerp(head, foot, 0.5f), direction(head, foot), size, scale, &d);
    }
}

/* Where chain `chain` is, `t` bends along it: across and along, in tiles. */
static vec2 chain_point(const bark_layer *layer, lattice cells, int32_t chain, float t,
                        uint32_t seed)
{
    vec2 bends[2];
    for (int32_t i = 0; i < 2; i++) {
        int32_t bend = floor_i(t) + i;
        uint32_t hash = scramble(lattice_hash(chain, bend % cells.down, seed));
        float aside = ((chain + bend) & 1 ? layer->weave : -layer->weave) +
                      layer->wander * (2.0f * hash_share(hash, 1) - 1.0f);
        bends[i] = (vec2){((float)chain + aside) / (float)cells.across,
                          ((float)bend + 0.7f * hash_share(hash, 2)) / (float)cells.down};
    }
    return v2_lerp(bends[0], bends[1], fract(t));
}

static void chains(layout *l, const bark_layer *layer, random_key key)
{
    const float overlap = 1.0f + 0.9f * layer->point; /* pointed links lie past one another */
    bool rings = layer->pattern == PATTERN_RINGS;
    lattice cells = rings ? (lattice){layer->cells.down, layer->cells.across} : layer->cells;
    float usual_step = layer->length * (float)cells.down / TILE_MM;
    for (int32_t chain = 0; chain < cells.across; chain++) {
        rng d = rng_for(key, (uint64_t)chain);
        float t = rng_unit(&d) * (float)cells.down, end = t + (float)cells.down;
        float offset = rings ? rng_signed(&d, 0.25f) : 0.0f;
        while (t < end) {
            vec3 chance = rng_cube(&d);
            float next = t + usual_step * exp2_f(chance.x);
            if (next > end - 0.3f * usual_step) next = end;
            vec2 ends[2];
            for (int i = 0; i < 2; i++) {
                vec2 p = chain_point(layer, cells, chain, i ? next : t, (uint32_t)key);
                p.x += (offset + layer->askew * chance.y) / (float)cells.across;
                ends[i] = flow(l, rings ? (vec2){p.y * TILE_MM, p.x * TILE_MM}
                                        : (vec2){p.x * TILE_MM, p.y * TILE_MM});
            }
            t = next;
            vec2 middle = v2_lerp(ends[0], ends[1], 0.5f);
            if (is_left_out(l, layer, middle, &d)) continue;
            float swelling = drift(middle, (lattice){17, 5}, (uint32_t)key);
            float scale = exp2_f(layer->variety * (0.5f * chance.z + 0.8f * swelling));
            vec2 size = {layer->width * scale,
                         overlap * v2_distance(ends[0], ends[1]) + layer->wall};
            add_piece(l, layer, middle, direction(ends[0], ends[1]), size, scale, &d);
        }
    }
}

/* A mound, wrinkles around it, and the scar in its middle. */
static void add_knot(layout *l, const knot *k, rng *d)
{
    for (int i = 0; i < KNOT_LAYERS; i++) {
        const bark_layer *layer = &knot_layers[i];
        bool is_ring = i == 1;
        float scale = k->radius / KNOT_RADIUS;
        for (int n = 0; n < (is_ring ? KNOT_WRINKLES : 1); n++) {
            vec3 chance = rng_cube(d);
            float out = is_ring ? k->radius * (0.55f + 1.1f * square(chance.y)) : 0.0f;
            vec2 way = {cos_f(PI * chance.x), sin_f(PI * chance.x)};
            add_piece(l, layer, (vec2){k->middle.x + out * way.x, k->middle.y + 1.3f * out * way.y},
                      is_ring ? (vec2){-way.y, way.x} : (vec2){0.0f, 1.0f},
                      (vec2){layer->width * scale, layer->length * scale}, scale, d);
        }
    }
}

static void add_kino(layout *l)
{
    for (int32_t i = 0; i < ceil_i(l->design->kino * MOST_KINO_RUNS); i++) {
        rng d = rng_for(key_for(l->design->key, 2 + MAX_BARK_LAYERS), (uint64_t)i);
        const vec3 chance = rng_cube(&d);
        const float scale = exp2_f(0.8f * chance.z);
        add_piece(l, &kino_layer, (vec2){TILE_MM * fabsf(chance.x), TILE_MM * fabsf(chance.y)},
                  (vec2){0.0f, 1.0f}, (vec2){kino_layer.width * scale, kino_layer.length * scale},
                  scale, &d);
        if (l->pieces->count) l->pieces->items[l->pieces->count - 1].patch = OVERLAY_PATCH;
    }
}

bool pieces_place(piece_list *out, const bark_design *design, uint32_t side, arena *memory)
{
    const bark_pattern *pattern = bark_pattern_of(design->style);
    layout l = {design, pattern, (uint32_t)key_for(design->key, 0), .pieces = out,
                .memory = memory};
    *out = (piece_list){0};
    rng d = rng_for(design->key, 1);
    l.knot_count = min_u(design->knots.present ? design->knots.value : (uint32_t)pattern->knots,
                         MAX_BARK_KNOTS);
    vec3 first = rng_cube(&d);
    for (uint32_t i = 0; i < l.knot_count; i++) {
        /* As buds are, each a golden turn round the stem from the last. */
        vec2 middle = {fract(first.x + (float)i * GOLDEN_ANGLE / TAU) * TILE_MM,
                       fract(first.y + ((float)i + 0.6f * rng_unit(&d)) / (float)l.knot_count) *
                           TILE_MM};
        float size = rng_between(&d, 0.55f, 1.0f) * (1.0f - 0.5f * design->youth);
        l.knots[i] = (knot){middle, KNOT_RADIUS * size};
    }

    for (uint32_t i = 0; i < MAX_BARK_LAYERS && pattern->layers[i].width > 0.0f; i++) {
        const bark_layer *layer = &pattern->layers[i];
        if (layer->width * (float)side < FINEST_TEXELS * TILE_MM) continue;
        if (layer->age == AGE_YOUNG && design->youth <= 0.0f) continue;
        random_key key = key_for(design->key, 2 + i);
        if (layer->pattern == PATTERN_CHAINS || layer->pattern == PATTERN_RINGS)
            chains(&l, layer, key);
        else
            scatter(&l, layer, key);
        if (layer->age == AGE_OLD) out->old_count = out->count;
    }
    for (uint32_t i = 0; i < l.knot_count; i++) add_knot(&l, &l.knots[i], &d);
    if (design->style != BARK_RIBBED) add_kino(&l);
    return !memory->failed;
}
