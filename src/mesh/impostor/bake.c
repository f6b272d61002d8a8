/* Paints an impostor's planes from the finer level, then cuts them to cover what it covers. */
#include "mesh/impostor/impostor.h"
#include "mesh/impostor/views.h"
#include "texture/atlas/mips.h"

#include <stdlib.h>

/* The soft picture is cut between these alphas, however far its coverage is out. */
enum { LOWEST_THRESHOLD = 8, LOWEST_CROSSED_THRESHOLD = 48, HIGHEST_THRESHOLD = 245 };
enum { SMALLEST_VIEW = 64, LARGEST_VIEW = 1024, MIN_KEPT_MIP = 64, SOURCE_SIDE = 256 };

typedef struct baker {
    const impostor *impostor;
    const kit *kit;
    const light *light;
    map_kind map; /* the one being painted; the canvas takes any as its colours */
    canvas canvas;
    texture atlas, white;
    vec3 background;
    box3 bounds;
    arena *scratch;
} baker;

static stamp stamp_for(const baker *b, const impostor_plane *p, const impostor_piece *part,
                       vec3 view)
{
    const impostor_source *source = b->impostor->source;
    float across = p->cell.width * (float)b->canvas.width / (p->right_edge - p->left_edge);
    float down = p->cell.height * (float)b->canvas.height / (p->top_edge - p->bottom_edge);
    vec3 corners[4];
    impostor_piece_corners(b->impostor, part, view, corners);

    stamp s = {.picture = part->patch ? &b->atlas : &b->white, .grainy = true};
    vec3 wood = b->background;
    if (part->ring && b->map == MAP_COLOR) {
        wood = wood_color(source->wood.plant, &b->kit->design.wood, b->light, part->ring->position,
                          part->ring->radius);
        wood = v3_mul(wood, b->kit->bark_color);
        if (part->is_dead)
            wood = v3_scale(deadwood_looks[DEADWOOD_WEATHERED].color,
                            wood_shade_at(b->light, part->ring->position));
    }
    for (int i = 0; i < 4; i++) {
        vec3 at = v3_sub(corners[i], p->center);
        s.corners[i] = (vec2){
            p->cell.u * (float)b->canvas.width + (v3_dot(at, p->right) - p->left_edge) * across,
            p->cell.v * (float)b->canvas.height + (p->top_edge - v3_dot(at, p->up)) * down};
        s.tints[i] = opaque_texel(wood);
        if (!part->patch) continue;
        size_t corner = part->patch->corners[i];
        s.coords[i] = (f32x4){source->mesh.uv[0][2 * corner], source->mesh.uv[0][2 * corner + 1]};
        s.tints[i] =
            b->map == MAP_COLOR ? f4_load(source->mesh.colors + 4 * corner) : f4_splat(1.0f);
    }
    return s;
}

static int by_value(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

static pixel_rect cell_of(const baker *b, const impostor_plane *p)
{
    if (!b->impostor->crossed) return canvas_cell(&b->canvas, p->cell);
    int32_t side = (int32_t)b->canvas.height, left = p->cell.u > 0.0f ? side : 0;
    return (pixel_rect){left, 0, left + side, side};
}

static bool paint_plane(const baker *b, const impostor_plane *p)
{
    arena_mark mark = arena_save(b->scratch);
    stamp *stamps = ARENA_NEW(b->scratch, stamp, p->piece_count);
    uint64_t *order = ARENA_NEW(b->scratch, uint64_t, p->piece_count);
    if (!stamps || !order) return false;

    /* Both faces show one picture, so it is taken from the side that looks out of the crown. */
    vec3 view = v3_cross(p->right, p->up);
    if (!b->impostor->crossed && !p->is_level &&
        v3_dot(view, v3_sub(p->center, b->light->center)) < 0.0f)
        view = v3_scale(view, -1.0f);
    const impostor_piece *pieces = b->impostor->pieces + p->first_piece;
    float per_metre = 1.0f / v3_length(box3_size(b->bounds));
    for (uint32_t i = 0; i < p->piece_count; i++) {
        vec3 at = v3_sub(impostor_piece_center(b->impostor, &pieces[i]), p->center);
        order[i] =
            (uint64_t)(1e6f * clamp_f(1.0f + v3_dot(at, view) * per_metre, 0.0f, 2.0f)) << 32 | i;
    }
    qsort(order, p->piece_count, sizeof *order, by_value);
    for (uint32_t i = 0; i < p->piece_count; i++)
        stamps[i] = stamp_for(b, p, &pieces[(uint32_t)order[i]], view);

    bool ok = canvas_paint(&b->canvas, cell_of(b, p), stamps, p->piece_count, b->scratch);
    arena_restore(b->scratch, mark);
    return ok;
}

/* Cuts the upright planes, or the level ones, so that the view is covered as the source covers it.
 */
static bool match_coverage(const baker *b, const mesh *m, const midori_image *image,
                           coverage_view view)
{
    const impostor *imp = b->impostor;
    const mesh *finer = &imp->source->mesh;
    uint32_t planes_from = m->submeshes[m->submesh_count - 1].first_index;
    int32_t side = (int32_t)b->canvas.height * 3 / 4; /* no finer than the picture can show */
    alpha_counts counts;
    if (!coverage_count(&counts, finer, imp->source->opaque_indices,
                        &b->kit->maps[KIT_ATLAS][MAP_COLOR], b->bounds, view, side, b->scratch))
        return false;
    float wanted = 0.0f;
    for (int alpha = max_i(ceil_i(255.0f * b->kit->alpha_cutoff), 1); alpha < 256; alpha++)
        wanted += (float)counts.of[alpha];

    if (!coverage_count(&counts, m, planes_from, image, b->bounds, view, side, b->scratch))
        return false;
    uint32_t threshold =
        clamp_u(alpha_reached_by(&counts, wanted),
                imp->crossed ? LOWEST_CROSSED_THRESHOLD : LOWEST_THRESHOLD, HIGHEST_THRESHOLD);
    for (const impostor_plane *p = imp->planes; p < imp->planes + imp->plane_count; p++) {
        if (p->is_level == (view == VIEW_ABOVE))
            cutout_sharpen(&b->canvas, cell_of(b, p), threshold, 1.0f);
    }
    return true;
}

/* Loads a map of the atlas to stamp with. It takes its outlines from the colour map's alpha. */
static bool load_atlas(baker *b)
{
    const midori_image *color = &b->kit->maps[KIT_ATLAS][MAP_COLOR],
                       *own = &b->kit->maps[KIT_ATLAS][b->map];
    const uint8_t *pixels = own->pixels;
    if (own != color) {
        uint8_t *cut = arena_push(b->scratch, (size_t)own->width * own->height, 4);
        if (!cut) return false;
        size_t step = map_formats[b->map].atlas_divisor;
        for (size_t i = 0; i < (size_t)own->width * own->height; i++) {
            memcpy(cut + 4 * i, pixels + 4 * i, 3);
            cut[4 * i + 3] =
                color->pixels[4 * step * (i / own->width * color->width + i % own->width) + 3];
        }
        pixels = cut;
    }
    return texture_from_pixels(&b->atlas, pixels, own->width, own->height, true,
                               min_u(SOURCE_SIDE, 2 * b->canvas.height), b->scratch);
}

/* Paints every plane of one map. Its values pass through the canvas as sRGB, and come out
 * unchanged. */
static bool paint_map(baker *b, map_kind map, midori_image *image, arena *memory)
{
    const kit *k = b->kit;
    const uint8_t *blank = map_formats[map].blank;
    b->map = map;
    b->background = color_to_linear(v3_scale(v3(blank[0], blank[1], blank[2]), 1.0f / 255.0f));
    if (map == MAP_COLOR)
        b->background = k->card_count ? kit_painter_of(k, k->cards)->colors.base : k->bark_color;
    b->canvas.maps[MAP_COLOR] = map_begin(image, map, b->canvas.width, b->canvas.height, memory);
    if (!image->pixels || (k->card_count && !load_atlas(b))) return false;
    canvas_clear(&b->canvas, b->background);
    for (uint32_t i = 0; i < b->impostor->plane_count; i++) {
        const impostor_plane *plane = &b->impostor->planes[i];
        if (!paint_plane(b, plane)) return false;
        if (map != MAP_COLOR && !cutout_bleed(&b->canvas, cell_of(b, plane), b->scratch))
            return false;
    }
    if (map != MAP_COLOR) canvas_make_opaque(&b->canvas);
    return true;
}

bool impostor_bake(const impostor *imp, const mesh *m, const kit *k, const light *l,
                   midori_image maps[MAP_COUNT], float *cutoff, arena *memory, arena *scratch)
{
    f32x4 white = f4_splat(1.0f);
    baker b = {.impostor = imp,
               .kit = k,
               .light = l,
               .white = {1, {{1, 1, &white}}},
               .bounds = BOX3_EMPTY,
               .scratch = scratch};
    for (uint32_t i = 0; i < m->vertex_count; i++)
        b.bounds = box3_add(b.bounds, mesh_position(m, i));
    uint32_t side = clamp_u(k->design.impostor_side & ~1u,
                            imp->crossed ? SMALLEST_VIEW : 4 * SMALLEST_VIEW, LARGEST_VIEW);
    b.canvas = (canvas){.width = imp->crossed ? 2 * side : side, .height = side};
    for (map_kind map = MAP_COLOR + 1; map < MAP_COUNT; map++) {
        if (map_formats[map].in_impostors && k->maps[KIT_ATLAS][map].pixels &&
            !paint_map(&b, map, &maps[map], memory))
            return false;
    }
    midori_image *image = &maps[MAP_COLOR];
    if (!paint_map(&b, MAP_COLOR, image, memory)) return false;
    image->has_alpha = true;

    const impostor_plane *end = imp->planes + imp->plane_count;
    if (!match_coverage(&b, m, image, VIEW_SIDES) ||
        (!imp->crossed && !match_coverage(&b, m, image, VIEW_ABOVE)))
        return false;
    for (const impostor_plane *p = imp->planes; p < end; p++) {
        if (!cutout_bleed(&b.canvas, cell_of(&b, p), scratch)) return false;
    }
    pixel_rect whole = {0, 0, (int32_t)b.canvas.width, (int32_t)side};
    return mips_keep_area(&b.canvas, &whole, 1, MIN_KEPT_MIP, false, cutoff, scratch);
}
