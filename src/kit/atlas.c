/* Paints a kit's cards into one image.
 *
 * Each prototype's few pictures (of a leaf, a flower or a berry) are painted once, by
 * pictures.c. Each piece of a card's sprig then stamps one into the card's cell, as stamps.c says.
 * A second pass brings the cards of one prototype to one mean colour, and readies their alpha for a
 * cut-out. Cells do not overlap, so cards are painted in parallel. */
#include "base/jobs.h"
#include "kit/scanned.h"
#include "kit/stamps.h"
#include "texture/atlas/cutout.h"
#include "texture/atlas/haze.h"
#include "texture/atlas/mips.h"

#include <stdatomic.h>

#define BOUGH_FADING 0.2f
#define FAINTEST_BOUGH 0.85f
#define PART_BRIGHTNESS 1.12f /* a card's mean colour includes the shadows of its leaves */

enum { MIN_KEPT_MIP = 16 };         /* pixels */
enum { SCRATCH_PER_COLUMN = 2048 }; /* bytes: enough that one block serves a card */

typedef struct card_painter {
    const kit *kit;
    canvas canvas;
    picture_set pictures;
    bool matches_colors[MAX_PROTOTYPES]; /* not sketches, which are different pictures */
    vec3 mean_colors[MAX_KIT_CARDS];
    atomic_bool failed;
} card_painter;

static bool paint_card(const card_painter *p, const kit_card *card, pixel_rect cell, arena *scratch)
{
    uint32_t count = 0;
    const stamp *stamps =
        stamps_of_card(&count, &p->pictures, p->kit, card, p->canvas.width, scratch);
    return stamps && canvas_paint(&p->canvas, cell, stamps, count, scratch);
}

static bool finish_card(const card_painter *p, const kit_card *card, pixel_rect cell,
                        arena *scratch)
{
    /* Small cards are seen through deeper mips, which thin them more than they thin boughs. All
     * cards share one cutoff, so its alpha is lowered a little instead. */
    float opaque = max_f(pow_f(card->scale, -BOUGH_FADING), FAINTEST_BOUGH);
    /* Sharpened, the stalks of a sketch, two texels wide, would be strings of beads. */
    if (kit_painter_of(p->kit, card)->layout != LAYOUT_SKETCH)
        cutout_sharpen(&p->canvas, cell, cutout_fair_threshold(&p->canvas, cell),
                       card->scale > 1.0f ? opaque : 1.0f);
    return cutout_bleed(&p->canvas, cell, scratch);
}

static void paint_card_job(void *user, uint32_t index, uint32_t worker)
{
    (void)worker;
    card_painter *p = user;
    const kit_card *card = &p->kit->cards[index];
    pixel_rect cell = canvas_cell(&p->canvas, card->cell);
    arena scratch = {.block_size = (size_t)SCRATCH_PER_COLUMN * p->canvas.width};
    if (!paint_card(p, card, cell, &scratch)) atomic_store(&p->failed, true);
    if (p->matches_colors[card->prototype])
        p->mean_colors[index] = cutout_mean_color(&p->canvas, cell);
    arena_free(&scratch);
}

/* Levels draw from different cards, so all of one prototype are brought to one mean colour: that of
 * an artist's own image or a single leaf, or else the mean of them all. */
static vec3 tint_to_match(const card_painter *p, uint32_t index)
{
    const kit *k = p->kit;
    const kit_card *card = &k->cards[index];
    vec3 sum = {0}, own = p->mean_colors[index];
    for (uint32_t i = 0, count = 0; i < k->card_count; i++) {
        if (k->cards[i].prototype != card->prototype || k->cards[i].is_part) continue;
        sum = v3_lerp(sum, p->mean_colors[i], 1.0f / (float)++count);
        if (count == 1 && k->cards[i].sprig.piece_count == 1) break;
    }
    const organ_painter *painter = kit_painter_of(k, card);
    if (card->is_part && painter->piece.is_bloom) return v3(1.0f, 1.0f, 1.0f);
    if (card->is_part) sum = v3_scale(sum, PART_BRIGHTNESS / MODEL_TINT);
    if (card->is_part && index == k->card_sets[card->prototype].part_cards + (uint32_t)PART_BACK)
        sum = v3_mul(sum, underside_tint(&painter->colors));
    return v3(clamp_f(sum.x / own.x, 0.5f, 2.0f), clamp_f(sum.y / own.y, 0.5f, 2.0f),
              clamp_f(sum.z / own.z, 0.5f, 2.0f));
}

static void finish_card_job(void *user, uint32_t index, uint32_t worker)
{
    (void)worker;
    card_painter *p = user;
    const kit_card *card = &p->kit->cards[index];
    pixel_rect cell = canvas_cell(&p->canvas, card->cell);
    arena scratch = {.block_size = (size_t)SCRATCH_PER_COLUMN * p->canvas.width};
    if ((card->sprig.piece_count > 1 || card->is_part) && p->matches_colors[card->prototype])
        cutout_tint(&p->canvas, cell, tint_to_match(p, index));
    if (!finish_card(p, card, cell, &scratch)) atomic_store(&p->failed, true);
    arena_free(&scratch);
}

/* The two things that come before any card, which can be done side by side. */
typedef struct preparation {
    card_painter *painter;
    const kit_card *cards;
    uint32_t count;
    const leaf_scan *scan;
    arena *scratch;
} preparation;

static void prepare_job(void *user, uint32_t index, uint32_t worker)
{
    (void)worker;
    const preparation *job = user;
    card_painter *p = job->painter;
    if (index)
        canvas_clear(&p->canvas, kit_painter_of(p->kit, job->cards)->colors.base);
    else if (!pictures_paint(&p->pictures, p->kit, job->cards, job->count, job->scan,
                             p->canvas.width, job->scratch))
        atomic_store(&p->failed, true);
}

static card_painter *begin_painter(const kit *k, canvas c, const kit_card *cards, uint32_t count,
                                   const leaf_scan *scan, uint32_t threads, arena *scratch)
{
    card_painter *p = ARENA_ZERO(scratch, card_painter, 1);
    if (!p || !c.maps[MAP_COLOR]) return NULL;
    p->kit = k;
    p->canvas = c;
    for (uint32_t i = 0; i < MAX_PROTOTYPES; i++)
        p->matches_colors[i] = k->design.prototypes[i].painter.layout != LAYOUT_SKETCH;
    jobs_run(threads, 2, prepare_job, &(preparation){p, cards, count, scan, scratch});
    return atomic_load(&p->failed) ? NULL : p;
}

bool atlas_paint(kit *k, const leaf_scan *scan, uint32_t threads, arena *memory)
{
    uint32_t side = k->design.atlas_side;
    canvas c = {.width = side, .height = side};
    for (map_kind map = 0; map < MAP_COUNT; map++) {
        const map_format *format = &map_formats[map];
        if (!format->atlas_divisor || (k->design.color_only && map != MAP_COLOR)) continue;
        midori_image *image = &k->maps[KIT_ATLAS][map];
        c.maps[map] = map_begin(image, map, side / format->atlas_divisor,
                                side / format->atlas_divisor, memory);
        image->name = arena_format(memory, "leaf_%s", map == MAP_COLOR ? "card" : format->suffix);
        image->has_alpha = map == MAP_COLOR;
        k->image_count++;
    }
    if (memory->failed) return false;
    pixel_rect cells[MAX_KIT_CARDS];
    float scales[MAX_KIT_CARDS];
    for (uint32_t i = 0; i < k->card_count; i++) {
        cells[i] = canvas_cell(&c, k->cards[i].cell);
        scales[i] = k->cards[i].scale;
    }

    arena scratch = {0};
    const kit *arranged = scanned_arrangement(k, scan, &scratch);
    card_painter *p = arranged ? begin_painter(arranged, c, arranged->cards, k->card_count, scan,
                                               threads, &scratch)
                               : NULL;
    if (p) jobs_run(threads, k->card_count, paint_card_job, p);
    if (p) jobs_run(threads, k->card_count, finish_card_job, p);
    bool is_bare = k->card_count && kit_painter_of(k, k->cards)->layout == LAYOUT_TWIGS;
    bool ok =
        p && !atomic_load(&p->failed) &&
        (is_bare ? haze_keep_area(&c, cells, scales, k->card_count, &k->alpha_cutoff, &scratch)
                 : mips_keep_area(&c, cells, k->card_count, MIN_KEPT_MIP, !k->design.woodless,
                                  &k->alpha_cutoff, &scratch));
    if (ok) canvas_tint_translucency(&c);
    arena_free(&scratch);
    return ok;
}

bool atlas_paint_one_card(const kit *k, uint32_t side, midori_image *image, arena *memory)
{
    canvas c = {{[MAP_COLOR] = map_begin(image, MAP_COLOR, side, side, memory)}, side, side};
    image->has_alpha = true;
    kit_card card = k->cards[0];
    /* As an artist's image would be taken, so that it can come back as one. */
    float width = kit_painter_of(k, &card)->fills_card ? 1.0f : min_f(card.sprig.aspect, 1.0f);
    card.cell = (uv_rect){0.5f - 0.5f * width, 0.0f, width, 1.0f};

    arena scratch = {0};
    card_painter *p =
        begin_painter(k, c, &card, min_u(k->card_count, 1), &(leaf_scan){0}, 1, &scratch);
    pixel_rect whole = {0, 0, (int32_t)side, (int32_t)side};
    bool ok = p && (!k->card_count || (paint_card(p, &card, whole, &scratch) &&
                                       finish_card(p, &card, whole, &scratch)));
    arena_free(&scratch);
    return ok;
}
