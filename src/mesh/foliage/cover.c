/* Keeps a far level as full as the finest. What a level covers is estimated in four coarse side
 * views: each card is a few samples, which dim the cells that they fall in.
 * The far level's cards are then scaled by the share that it falls short. */
#include "mesh/foliage/cover.h"

#include "base/color.h"
#include "mesh/foliage/card_block.h"

#define MARGIN 1.25f /* large cards reach past the plant's bounds */
/* The views blur small cards more than large ones, and so overstate what they cover. */
#define SMALL_CARD_BIAS 0.96f
#define ONE_STEP_SERVES 0.08f
#define MAX_CHANGE 1.25f   /* of length, in one step */
#define WOOD_IN_FRONT 1.3f /* the views see only the wood that no card lies over */
#define BLOSSOM_LEAD 0.45f /* of the length that a card of leaves has gained */
#define HEADROOM 0.025f    /* of the plant's height; a card's corners are clear */

enum { CELLS = 24, MAX_SAMPLES = 8, STEPS = 2 };

enum { VIEWS = 4 };

#define SLANT 0.70710678f

/* The level direction that each view is from. Its picture's rows run at right angles to that. */
static const float toward_x[VIEWS] = {0.0f, SLANT, 1.0f, SLANT},
                   toward_z[VIEWS] = {1.0f, SLANT, 0.0f, -SLANT};

typedef struct views {
    vec3 center;
    float across, up;                  /* cells for each metre */
    float clear[VIEWS][CELLS * CELLS]; /* the share of a cell that nothing hides */
} views;

/* Parallelograms, and the square metres that each hides in each view. */
typedef struct shapes {
    block_floats center[3], length[3], width[3], areas[VIEWS];
    size_t count;
} shapes;

/* A grid of samples on each shape. Places and steps are in cells: across each view, and then up. */
typedef struct samples {
    block_floats first[VIEWS + 1], row_step[VIEWS + 1], column_step[VIEWS + 1];
    block_floats clear[VIEWS]; /* the share that one sample leaves */
    int32_t rows[BLOCK_ITEMS], columns[BLOCK_ITEMS];
    int32_t first_cells[VIEWS][BLOCK_ITEMS];
} samples;

ALWAYS_INLINE vec3 in_cells(const views *v, vec3 step)
{
    return v3(step.x * v->across, step.y * v->up, step.z * v->across);
}

ALWAYS_INLINE void project(block_floats *to, size_t i, vec3 step)
{
    for (int view = 0; view < VIEWS; view++)
        to[view][i] = toward_z[view] * step.x - toward_x[view] * step.z;
    to[VIEWS][i] = step.y;
}

ALWAYS_INLINE int32_t samples_along(vec3 step)
{
    return (int32_t)block_clamp(v3_length(step) + 0.6f, 1.0f, MAX_SAMPLES);
}

ALWAYS_INLINE int32_t cell_at(float place)
{
    return (int32_t)block_clamp(place + 0.5f * CELLS, 0.0f, CELLS - 1);
}

WIDE_KERNEL static void place_samples(samples *restrict to, const shapes *restrict s,
                                      const views *restrict v)
{
    const size_t lanes = block_lanes(s->count);
    for (size_t i = 0; i < lanes; i++) {
        const vec3 length = in_cells(v, block_get(s->length, i)),
                   width = in_cells(v, block_get(s->width, i));
        const int32_t rows = to->rows[i] = samples_along(length),
                      columns = to->columns[i] = samples_along(width);
        const float per_row = 1.0f / (float)rows, per_column = 1.0f / (float)columns;
        const vec3 center = in_cells(v, v3_sub(block_get(s->center, i), v->center));
        project(to->row_step, i, v3_scale(length, per_row));
        project(to->column_step, i, v3_scale(width, per_column));
        project(to->first, i,
                v3_step(v3_step(center, length, 0.5f * per_row - 0.5f), width,
                        0.5f * per_column - 0.5f));
        const float share = v->across * v->up * per_row * per_column;
        for (int view = 0; view < VIEWS; view++) {
            to->clear[view][i] = max_f(1.0f - s->areas[view][i] * share, unit_limits[0]);
            to->first_cells[view][i] =
                cell_at(to->first[view][i]) + CELLS * cell_at(to->first[VIEWS][i]);
        }
    }
}

ALWAYS_INLINE f32x4 each_view(const block_floats *of, size_t i)
{
    return (f32x4){of[0][i], of[1][i], of[2][i], of[3][i]};
}

ALWAYS_INLINE void dim(views *v, i32x4 cells, f32x4 clear)
{
    for (int view = 0; view < VIEWS; view++) v->clear[view][cells[view]] *= clear[view];
}

static void dim_grid(views *v, const samples *s, size_t i)
{
    const f32x4 row_step = each_view(s->row_step, i), column_step = each_view(s->column_step, i);
    const f32x4 first = each_view(s->first, i) + 0.5f * CELLS, clear = each_view(s->clear, i);
    const float first_y = s->first[VIEWS][i] + 0.5f * CELLS, row_y = s->row_step[VIEWS][i],
                column_y = s->column_step[VIEWS][i];
    const f32x4 last = f4_splat(CELLS - 1), none = {0};
    const int32_t columns = s->columns[i], count = s->rows[i] * columns;
    for (int32_t n = 0, row = 0, column = 0; n < count; n++) {
        const f32x4 x = first + row_step * (float)row + column_step * (float)column;
        const float y = first_y + row_y * (float)row + column_y * (float)column;
        const i32x4 cells = CELLS * (int32_t)f4_min(f4_max(f4_splat(y), none), last)[0] +
                            __builtin_convertvector(f4_min(f4_max(x, none), last), i32x4);
        dim(v, cells, clear);
        const int32_t wraps = ++column == columns;
        row += wraps;
        column &= wraps - 1;
    }
}

static void hide(views *v, const shapes *all)
{
    samples s;
    place_samples(&s, all, v);
    /* Most shapes are one sample. The two kinds have a loop each, so no branch tells them apart. */
    uint32_t large = 0;
    for (size_t i = 0; i < block_lanes(all->count); i++) {
        const uint32_t is_large = s.rows[i] * s.columns[i] > 1;
        large |= is_large << i;
    }
    const uint32_t used = (uint32_t)((1ull << all->count) - 1);
    uint32_t small = ~large & used;
    large &= used;
    while (small) {
        const uint32_t i = take_lowest(&small);
        dim(v,
            (i32x4){s.first_cells[0][i], s.first_cells[1][i], s.first_cells[2][i],
                    s.first_cells[3][i]},
            each_view(s.clear, i));
    }
    while (large) dim_grid(v, &s, take_lowest(&large));
}

/* `sprigs` has each picture's area, its centre, and its width and length. */
WIDE_KERNEL static void shape_cards(shapes *restrict s, const card_block *restrict b,
                                    const block_floats *restrict sprigs)
{
    const size_t lanes = block_lanes(s->count = b->count);
    for (size_t i = 0; i < lanes; i++) {
        const vec3 axis = block_get(b->axis, i), normal = block_get(b->normal, i);
        const float length = b->length[i], width = length * b->widen[i];
        block_set(s->center, i, card_block_center(b, i));
        block_set(s->width, i, v3_scale(v3_cross(axis, normal), sprigs[2][i] * width));
        block_set(s->length, i, v3_scale(axis, sprigs[3][i] * length));
        for (int view = 0; view < VIEWS; view++) {
            /* A twisted card is never quite edge-on. */
            const float facing = toward_x[view] * normal.x + toward_z[view] * normal.z;
            s->areas[view][i] = sqrtf(square(facing) + 0.03f) * (sprigs[0][i] * length * width);
        }
    }
}

static void hide_by_cards(views *v, const card_list *list, const kit *k)
{
    static_assert(offsetof(sprig, extent) == offsetof(sprig, area) + 2 * sizeof(float),
                  "they are one row");
    for (uint32_t first = 0; first < list->count; first += BLOCK_ITEMS) {
        card_block b;
        card_block_load(&b, list->cards + first, list->count - first, k);
        const void *rows[BLOCK_ITEMS];
        for (size_t i = 0; i < b.count; i++) rows[i] = &k->cards[b.cards[i].cell].sprig.area;
        block_floats sprigs[4];
        block_gather(sprigs, 4, rows, b.count);
        shapes s;
        shape_cards(&s, &b, sprigs);
        hide(v, &s);
    }
}

static void hide_by_wood(views *v, const wood_level *wood)
{
    const float mean_sine = 0.85f;
    const uint32_t rings = wood_ring_count(wood);
    shapes s = {0};
    for (uint32_t first = 0; first < rings; first += BLOCK_ITEMS) {
        uint32_t tubes = 0; /* none starts at a tip */
        for (uint32_t i = 0; i < min_u(rings - first, BLOCK_ITEMS); i++)
            tubes |= (uint32_t)(wood->rings[first + i].sides > 0) << i;
        size_t count = 0;
        for (; tubes; count++) {
            const ring *r = &wood->rings[first + take_lowest(&tubes)];
            const vec3 length = v3_sub(r[1].position, r->position);
            block_set(s.center, count, v3_step(r->position, length, 0.5f));
            block_set(s.length, count, length);
            const float area =
                mean_sine * (r->radius + r[1].radius) * (r[1].distance - r->distance);
            for (int view = 0; view < VIEWS; view++) s.areas[view][count] = area;
        }
        s.count = count;
        hide(v, &s);
    }
}

static float hidden_cells(const views *v)
{
    f32x4 hidden[VIEWS] = {0};
    for (int i = 0; i < CELLS * CELLS; i += 4) {
        for (int view = 0; view < VIEWS; view++) hidden[view] += 1.0f - f4_load(&v->clear[view][i]);
    }
    return f4_sum((hidden[0] + hidden[1]) + (hidden[2] + hidden[3]));
}

cover cover_of(const foliage *f, const wood_level *wood, const kit *k, box3 bounds)
{
    vec3 size = v3_scale(box3_size(bounds), MARGIN);
    views v = {.center = box3_center(bounds),
               .across = CELLS / max_f(size.x, size.z),
               .up = CELLS / size.y};
    for (int view = 0; view < VIEWS; view++) {
        for (int i = 0; i < CELLS * CELLS; i++) v.clear[view][i] = 1.0f;
    }

    for (uint32_t prototype = 0; prototype < MAX_PROTOTYPES; prototype++)
        hide_by_cards(&v, &f->batches[prototype].list, k);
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
