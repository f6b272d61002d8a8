/* Paints a kit's maps, or takes them from an artist's files. The bark is painted while the cards
 * are planned, and encoded while they are painted. */
#include "base/color.h"
#include "base/jobs.h"
#include "kit/kit.h"
#include "texture/bark/strokes.h"

#define TWIG_SHADE 0.7f /* of the bark's colour, among leaves */
#define BARE_TWIG_SHADE 1.0f

enum { MIN_DEADWOOD_SIDE = 512 };

static vec3 image_mean_color(const midori_image *image)
{
    const size_t samples = 1024;
    size_t texels = (size_t)image->width * image->height;
    vec3 sum = {0};
    for (size_t i = 0; i < samples; i++) {
        const uint8_t *p = image->pixels + 4 * (hash_mix(i) % texels);
        sum = v3_add(sum, color_to_linear(v3_scale(v3(p[0], p[1], p[2]), 1.0f / 255.0f)));
    }
    return v3_scale(sum, 1.0f / (float)samples);
}

/* A bark that is yet to be painted. */
typedef struct blank_bark {
    const bark_design *design;
    uint8_t *pixels[MAP_COUNT]; /* NULL for a map that is not to be painted */
    bool has_strokes;
} blank_bark;

typedef struct kit_painter {
    kit *kit;
    const kit_files *files;
    const kit_encoder *encoder;
    uint32_t threads;
    arena *memory; /* for the first job of each pair */
    blank_bark barks[KIT_UPPER_BARK + 1];
    bool done[2]; /* by each of a pair */
} kit_painter;

/* `files` are an artist's, and have no pixels where there is none. */
static blank_bark begin_bark(kit *k, midori_image maps[MAP_COUNT], const char *name,
                             const bark_design *design, const midori_image files[MAP_COUNT],
                             arena *memory)
{
    uint32_t side = k->design.bark_side;
    bool all_given = files[MAP_COLOR].pixels && files[MAP_NORMAL].pixels,
         any_given = files[MAP_COLOR].pixels || files[MAP_NORMAL].pixels;

    /* A cactus's ribs must lie on those of its mesh. */
    const bool has_strokes =
        k->design.style == STYLE_PAINTERLY && !any_given && design->style != BARK_RIBBED;

    blank_bark b = {.design = design, .has_strokes = has_strokes};
    for (map_kind map = 0; map < MAP_COUNT; map++) {
        /* Painted occlusion and heights would not lie where an artist's furrows do. */
        bool is_painted = map <= MAP_NORMAL ? !all_given : map_formats[map].on_bark && !any_given;
        if (has_strokes) is_painted = map == MAP_COLOR;
        uint32_t own_side = bark_map_side(map, side);
        if (is_painted) b.pixels[map] = map_begin(&maps[map], map, own_side, own_side, memory);
        if (files[map].pixels) maps[map] = files[map];
        if (!maps[map].pixels) continue;
        maps[map].name = arena_format(memory, "%s_%s", name, map_formats[map].suffix);
        maps[map].is_normal_map = map_formats[map].is_direction;
        maps[map].is_linear = !map_formats[map].is_srgb;
        maps[map].repeats = true;
        k->image_count++;
    }
    return b;
}

static bool begin_barks(kit_painter *p)
{
    kit *k = p->kit;
    const wood_design *wood = &k->design.wood;
    const midori_image none[MAP_COUNT] = {0};
    p->barks[KIT_BARK] =
        begin_bark(k, k->maps[KIT_BARK], "bark", &wood->bark, p->files->bark, p->memory);
    if (wood->has_upper_bark)
        p->barks[KIT_UPPER_BARK] = begin_bark(k, k->maps[KIT_UPPER_BARK], "bark_upper",
                                              &wood->upper_bark, none, p->memory);
    return !p->memory->failed;
}

static bool paint_bark(const kit_painter *p, const blank_bark *b)
{
    const uint32_t side = p->kit->design.bark_side;
    if (!b->pixels[MAP_COLOR]) return true;
    return b->has_strokes ? strokes_paint(b->design, side, b->pixels[MAP_COLOR])
                          : bark_paint(b->design, side, p->threads, b->pixels);
}

static void plan_or_paint_bark(void *user, uint32_t job, uint32_t worker)
{
    (void)worker;
    kit_painter *p = user;
    p->done[job] =
        job == 0 ? kit_plan(p->kit, p->memory)
                 : paint_bark(p, &p->barks[KIT_BARK]) && paint_bark(p, &p->barks[KIT_UPPER_BARK]);
}

static void match_twigs_to_bark(kit *k)
{
    const wood_design *wood = &k->design.wood;
    k->bark_color =
        image_mean_color(&k->maps[wood->has_upper_bark ? KIT_UPPER_BARK : KIT_BARK][MAP_COLOR]);
    for (uint32_t i = 0; i < MAX_PROTOTYPES; i++) {
        organ_painter *p = &k->design.prototypes[i].painter;
        float shade = p->layout == LAYOUT_TWIGS ? BARE_TWIG_SHADE : TWIG_SHADE;
        if (p->colors.twigs_follow_bark) p->colors.twig = v3_scale(k->bark_color, shade);
    }
}

static bool paint_deadwood(kit *k, uint32_t threads, arena *memory)
{
    if (k->design.style == STYLE_PAINTERLY) return true; /* it has plain colours */
    /* Its strip is four tiles long, so by default it is half as fine as large bark. */
    uint32_t side = k->design.bark_side;
    if (k->design.bark_follows_lod) side = max_u(side / 2, MIN_DEADWOOD_SIDE);
    if (k->design.wood.wounds_are_small) side = (side + 1) / 2;
    for (deadwood_surface s = 0; s < DEADWOOD_SURFACES; s++) {
        if (!k->design.wood.needs[s]) continue;
        midori_image *maps = k->maps[KIT_DEADWOOD + s];
        if (!deadwood_paint(maps, s, side, k->maps[KIT_BARK],
                            image_mean_color(&k->maps[KIT_BARK][MAP_COLOR]), threads, memory))
            return false;
        for (map_kind map = 0; map < MAP_COUNT; map++) {
            if (!maps[map].pixels) continue;
            maps[map].name =
                arena_format(memory, "%s_%s", deadwood_looks[s].name, map_formats[map].suffix);
            maps[map].repeats = s != DEADWOOD_ENDS;
            k->image_count++;
        }
    }
    return !memory->failed;
}

/* NULL for a map that is absent, or that most exports leave out. */
static midori_image *image_to_encode(const kit_painter *p, uint32_t index)
{
    midori_image *image = &p->kit->maps[index / MAP_COUNT][index % MAP_COUNT];
    return p->encoder && image->pixels && map_formats[index % MAP_COUNT].in_models ? image : NULL;
}

static void encode_map(void *user, uint32_t index, uint32_t worker)
{
    (void)worker;
    const kit_painter *p = user;
    const midori_image *image = image_to_encode(p, index);
    if (image && !image->png) (void)p->encoder->encode(image, &p->encoder->pngs[index], NULL);
}

static void encode_atlas_map(void *user, uint32_t map, uint32_t worker)
{
    encode_map(user, KIT_ATLAS * MAP_COUNT + map, worker);
}

static void paint_atlas_or_encode_wood(void *user, uint32_t job, uint32_t worker)
{
    (void)worker;
    kit_painter *p = user;
    kit *k = p->kit;
    if (job == 1) {
        jobs_run(p->threads, KIT_ATLAS * MAP_COUNT, encode_map, p);
        return;
    }
    p->done[0] = !k->card_count || atlas_paint(k, &p->files->leaf, p->threads, p->memory);
    if (p->done[0] && p->encoder) jobs_run(p->threads, MAP_COUNT, encode_atlas_map, p);
}

static bool attach_pngs(const kit_painter *p)
{
    for (uint32_t i = 0; i < KIT_SURFACES * MAP_COUNT; i++) {
        midori_image *image = image_to_encode(p, i);
        if (!image || image->png) continue;
        image->png = p->encoder->pngs[i].data;
        image->png_size = p->encoder->pngs[i].size;
        if (!image->png) return false;
    }
    return true;
}

bool kit_plan_and_paint(kit *k, const kit_files *files, const kit_encoder *encoder,
                        uint32_t threads, arena *memory)
{
    assert(!k->painted);
    kit_painter p = {
        .kit = k, .files = files, .encoder = encoder, .threads = threads, .memory = memory};
    if (k->design.woodless) {
        if (!kit_plan(k, memory)) return false;
    } else {
        if (!begin_barks(&p)) return false;
        jobs_run(threads, 2, plan_or_paint_bark, &p);
        if (!p.done[0] || !p.done[1]) return false;
        match_twigs_to_bark(k);
        if (!paint_deadwood(k, threads, memory)) return false;
    }
    jobs_run(threads, encoder ? 2 : 1, paint_atlas_or_encode_wood, &p);
    k->painted = p.done[0] && attach_pngs(&p);
    return k->painted;
}
