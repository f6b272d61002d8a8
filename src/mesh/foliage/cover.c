/* Keeps a far level as full as the finest. What a level covers is estimated in four coarse side
 * views, one to a SIMD lane: each card is a few samples, which dim the cells that they fall in.
 * The far level's cards are then scaled by the share that it falls short. */
#include "mesh/foliage/cover.h"

#include "base/color.h"

#define MARGIN 1.25f /* large cards reach past the plant's bounds */
/* The views blur small cards more than large ones, and so overstate what they cover. */
#define SMALL_CARD_BIAS 0.96f
#define ONE_STEP_SERVES 0.08f
#define MAX_CHANGE 1.25f   /* of length, in one step */
#define WOOD_IN_FRONT 1.3f /* the views see only the wood that no card lies over */
#define BLOSSOM_LEAD 0.45f /* of the length that a card of leaves has gained */
#define HEADROOM 0.025f    /* of the plant's height; a card's corners are clear */

enum { CELLS = 24, MAX_SAMPLES = 8, STEPS = 2 };

typedef struct views {
    vec3 center;
    f32x4 right_x, right_z, toward_x, toward_z; /* `right` is in cells for each metre */
    float across, up;                           /* cells for each metre */
    float clear[4][CELLS * CELLS];              /* the share of a cell that nothing hides */
} views;

/* A point or a step, in cells. */
typedef struct seen {
    f32x4 x;
    float y;
} seen;

static seen project(const views *v, vec3 step)
{
    return (seen){v->right_x * step.x + v->right_z * step.z, v->up * step.y};
}

static uint32_t samples_along(const views *v, vec3 step)
{
    float cells =
        sqrtf((square(step.x) + square(step.z)) * square(v->across) + square(step.y * v->up));
    return (uint32_t)clamp_f(cells + 0.6f, 1.0f, MAX_SAMPLES);
}

ALWAYS_INLINE void dim(views *v, seen at, f32x4 clear)
{
    i32x4 cell =
        __builtin_convertvector(f4_min(f4_max(at.x, f4_splat(0.0f)), f4_splat(CELLS - 1)), i32x4);
    cell += CELLS * (int32_t)clamp_f(at.y, 0.0f, CELLS - 1);
    for (int view = 0; view < 4; view++) v->clear[view][cell[view]] *= clear[view];
}

/* A parallelogram about `center` that hides this many square metres in each view. */
ALWAYS_INLINE void hide(views *v, vec3 center, vec3 length, vec3 width, f32x4 area)
{
    uint32_t rows = samples_along(v, length), columns = samples_along(v, width);
    if (rows * columns == 1) {
        seen at = project(v, v3_sub(center, v->center));
        dim(v, (seen){at.x + 0.5f * CELLS, at.y + 0.5f * CELLS},
            f4_max(1.0f - area * (v->across * v->up), f4_splat(0.0f)));
        return;
    }
    seen row_step = project(v, v3_scale(length, 1.0f / (float)rows));
    seen column_step = project(v, v3_scale(width, 1.0f / (float)columns));
    seen row = project(v, v3_sub(center, v->center));
    float back = 0.5f * (float)(rows - 1), left = 0.5f * (float)(columns - 1);
    row.x += 0.5f * CELLS - row_step.x * back - column_step.x * left;
    row.y += 0.5f * CELLS - row_step.y * back - column_step.y * left;
    f32x4 clear =
        f4_max(1.0f - area * (v->across * v->up / (float)(rows * columns)), f4_splat(0.0f));

    for (uint32_t i = 0; i < rows; i++, row.x += row_step.x, row.y += row_step.y) {
        seen at = row;
        for (uint32_t j = 0; j < columns; j++, at.x += column_step.x, at.y += column_step.y) {
            dim(v, at, clear);
        }
    }
}

static void hide_by_cards(views *v, const foliage_batch *b, const kit *k)
{
    for (const card *c = b->list.cards; c < b->list.cards + b->list.count; c++) {
        const sprig *s = &k->cards[c->cell].sprig;
        f32x4 facing = v->toward_x * c->normal.x + v->toward_z * c->normal.z;
        /* A twisted card is never quite edge-on. */
        f32x4 area = f4_sqrt(facing * facing + 0.03f) * (s->area * square(c->length) * c->widen);
        vec3 width = v3_scale(v3_cross(c->axis, c->normal), s->extent.x * c->length * c->widen);
        hide(v, card_center(c, k), v3_scale(c->axis, s->extent.y * c->length), width, area);
    }
}

static void hide_by_wood(views *v, const wood_level *wood)
{
    const float mean_sine = 0.85f;
    for (const ring *r = wood->rings; r < wood->rings + wood_ring_count(wood); r++) {
        if (!r->sides) continue;
        vec3 length = v3_sub(r[1].position, r->position);
        float area = mean_sine * (r->radius + r[1].radius) * (r[1].distance - r->distance);
        hide(v, v3_step(r->position, length, 0.5f), length, v3(0.0f, 0.0f, 0.0f), f4_splat(area));
    }
}

static float hidden_cells(const views *v)
{
    f32x4 hidden = {0};
    for (int view = 0; view < 4; view++) {
        for (int i = 0; i < CELLS * CELLS; i += 4) hidden += 1.0f - f4_load(&v->clear[view][i]);
    }
    return hidden[0] + hidden[1] + hidden[2] + hidden[3];
}

cover cover_of(const foliage *f, const wood_level *wood, const kit *k, box3 bounds)
{
    const float slant = 0.70710678f;
    vec3 size = v3_scale(box3_size(bounds), MARGIN);
    views v = {.center = box3_center(bounds),
               .across = CELLS / max_f(size.x, size.z),
               .up = CELLS / size.y};
    v.toward_x = (f32x4){0.0f, slant, 1.0f, slant};
    v.toward_z = (f32x4){1.0f, slant, 0.0f, -slant};
    v.right_x = v.toward_z * v.across;
    v.right_z = v.toward_x * -v.across;
    for (int view = 0; view < 4; view++) {
        for (int i = 0; i < CELLS * CELLS; i++) v.clear[view][i] = 1.0f;
    }

    for (uint32_t prototype = 0; prototype < MAX_PROTOTYPES; prototype++)
        hide_by_cards(&v, &f->batches[prototype], k);
    const float by_cards = hidden_cells(&v);
    hide_by_wood(&v, wood);
    const float amount = hidden_cells(&v);
    return (cover){bounds, amount, 1.0f - by_cards / max_f(amount, 1e-9f)};
}

/* A large card whose corner stood above the plant would make it seem to grow as it recedes. */
static void keep_below(card_list *list, float ceiling, const kit *k)
{
    for (card *c = list->cards; c < list->cards + list->count; c++) {
        const kit_card *cell = &k->cards[c->cell];
        float aside = v3_cross(c->axis, c->normal).y * c->widen;
        /* It may be turned over when it is meshed, so either side may be the higher. */
        float foot = fabsf(aside) * max_f(-cell->foot_left, cell->foot_right);
        float tip = fabsf(aside) * max_f(-cell->tip_left, cell->tip_right) + c->axis.y * cell->top;
        c->root.y = min_f(c->root.y, ceiling - c->length * max_f(foot, tip));
    }
}

/* A far level shows less wood than the finest, so its leaves take on the colour of what is gone. */
static void make_up_for_wood(card_list *leaves, float lost_share, const kit *k)
{
    const wood_design *wood = &k->design.wood;
    const vec3 bark =
        color_for_design(wood->has_upper_bark ? wood->upper_bark.color : wood->bark.color);
    const vec3 own = k->design.prototypes[design_foliage(&k->design)].painter.colors.base;
    const vec3 tint = v3_lerp(v3(1.0f, 1.0f, 1.0f), color_ratio(bark, own), lost_share);
    for (card *c = leaves->cards; c < leaves->cards + leaves->count; c++)
        c->color = v3_min(v3_mul(c->color, tint), v3(1.0f, 1.0f, 1.0f));
}

/* Large cards of leaves reach farther out than the small ones did, and would bury flowers that
 * stand out on stalks. */
static void bring_forward(card_list *blossom, const card_list *leaves, vec3 middle, const kit *k)
{
    if (!leaves->count) return;
    const float grown = leaves->cards[leaves->count / 2].length -
                        k->design.prototypes[design_foliage(&k->design)].geometry.length;
    for (card *c = blossom->cards; c < blossom->cards + blossom->count; c++) {
        const vec3 out = v3_unit_or(v3_sub(card_center(c, k), middle), VEC3_UP);
        c->root = v3_step(c->root, out, BLOSSOM_LEAD * max_f(grown, 0.0f));
    }
}

static float area_drawn(const card_list *list, const kit *k)
{
    float area = 1e-20f;
    for (const card *c = list->cards; c < list->cards + list->count; c++) area += card_area(c, k);
    return area;
}

/* Merging takes from the leaves what they hid of one another. Blossom among them was hidden as
 * much. */
static bool keep_proportion(foliage *f, const kit *k, arena *memory)
{
    const foliage_batch *leaves = &f->batches[design_foliage(&k->design)];
    for (uint32_t i = 0; leaves->form == FORM_CARD && leaves->list.count && i < MAX_PROTOTYPES;
         i++) {
        const organ_prototype *d = &k->design.prototypes[i];
        card_list *own = &f->batches[i].list;
        if (!own->count || d->painter.layout != LAYOUT_BLOSSOMS) continue;
        const float wanted = own->area * area_drawn(&leaves->list, k) / leaves->list.area;
        if (!cards_scale(own, min_f(sqrtf(wanted / area_drawn(own, k)), 1.0f), k, memory))
            return false;
    }
    return true;
}

bool cover_match(const cover *wanted, foliage *f, const wood_level *wood, const kit *k,
                 arena *memory)
{
    if (!keep_proportion(f, k, memory)) return false;
    cover own = {0};
    for (int step = 0; step < STEPS; step++) {
        own = cover_of(f, wood, k, wanted->bounds);
        float short_by = SMALL_CARD_BIAS * wanted->amount / max_f(own.amount, 1e-9f);

        float scale = clamp_f(short_by, 1.0f / MAX_CHANGE, MAX_CHANGE);
        for (foliage_batch *b = f->batches; b < f->batches + MAX_PROTOTYPES; b++) {
            if (b->form == FORM_CARD && !cards_scale(&b->list, scale, k, memory)) return false;
        }
        if (fabsf(short_by - 1.0f) < ONE_STEP_SERVES) break;
    }
    foliage_batch *leaves = &f->batches[design_foliage(&k->design)];
    if (leaves->form == FORM_CARD)
        make_up_for_wood(&leaves->list,
                         saturate(WOOD_IN_FRONT * (wanted->wood_share - own.wood_share)), k);
    for (uint32_t i = 0; leaves->form == FORM_CARD && i < MAX_PROTOTYPES; i++) {
        if (f->batches[i].form == FORM_CARD && k->design.prototypes[i].geometry.form == FORM_CUP)
            bring_forward(&f->batches[i].list, &leaves->list, box3_center(wanted->bounds), k);
    }
    float ceiling = wanted->bounds.max.y + HEADROOM * box3_size(wanted->bounds).y;
    for (foliage_batch *b = f->batches; b < f->batches + MAX_PROTOTYPES; b++) {
        if (b->form == FORM_CARD) keep_below(&b->list, ceiling, k);
    }
    return true;
}
