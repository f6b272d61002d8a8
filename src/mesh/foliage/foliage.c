/* Spends a level's foliage triangles: first on drawing every organ, then on detail. */
#include "mesh/foliage/foliage.h"

#include "mesh/foliage/models.h"
#include "mesh/foliage/rooting.h"
#include "texture/leaf/leaf.h"

#define ARCHED 0.45f        /* radians: a blade that bends more needs two rows to keep its place */
#define LARGEST_LEAF 2.0f   /* a thinned polygon's size over its own */
#define LARGEST_BLADE 1.93f /* less, since a rosette's blades differ in length */
#define WIDEST_BLADE 3.3f
#define WIDEST_STRAP 2.0f /* beyond this, one becomes a tuft */
#define BLADE_REACH 0.1f  /* few blades fall short of the outline that many draw */
#define LONGEST_BLADE 1.2f
#define FRUIT_WORTH 8.0f  /* up close, a cone says more about a tree than as much foliage */
#define FLOWER_WORTH 3.0f /* and at any distance, so does a flower */
#define MODELS_SHARE 0.8  /* of the triangles that flat cards leave, before any is curved */
#define CARDS_SHARE 0.4   /* of a hero level's foliage, at most, where sprigs can be modelled */
#define FLAT_DOME                                                                                  \
    1.2f /* a card for a double flower is larger, since a dome shows from every side */
#define NARROW_LEAF 0.25f
#define BLADE_OVERLAP 0.87f /* blades overlap, so survivors need not make up all of the area */

/* The ways to draw each kind of card, cheapest first. */
// clang-format off
#define GRID(r, c, p) {.rows = (r), .columns = (c), .points = (p)}
#define STALKED(r, c) {.rows = (r), .columns = (c), .stalk = true}
#define STALKED_IN_OPEN(r, c) {.rows = (r), .columns = (c), .stalk = true, .only_in_open = true}
// clang-format on
enum { CUPS_FIRST = 4 }; /* flowers have one in so many triangles before leaves have any */
enum { POINTED_BLADES = 2, CURVED_BLADES = 3 }; /* the first of these, and the last */
static const card_grid arched_blades[] = {
    GRID(2, 1, 2), GRID(2, 1, 1),  GRID(2, 1, 0), GRID(3, 1, 0), GRID(3, 2, 1),
    GRID(3, 2, 0), GRID(4, 2, 0),  GRID(6, 2, 0), GRID(9, 2, 0), GRID(14, 2, 0),
    GRID(8, 4, 0), GRID(12, 4, 0), GRID(20, 4, 0)};
static const card_grid stiff_sheets[] = {GRID(1, 1, 0), GRID(1, 2, 0), GRID(2, 2, 0)};
static const card_grid stiff_tufts[] = {GRID(1, 1, 1), GRID(1, 1, 0), GRID(1, 2, 0), GRID(2, 2, 0)};
static const card_grid solids[] = {GRID(1, 3, 0), GRID(2, 4, 0), GRID(3, 5, 0), GRID(4, 6, 0),
                                   GRID(6, 8, 0)};
static const card_grid supple_leaves[] = {GRID(1, 1, 0), GRID(2, 1, 0), GRID(2, 2, 0),
                                          GRID(3, 2, 0), GRID(5, 2, 0), GRID(8, 2, 0)};
static const card_grid panels[] = {GRID(1, 1, 0), GRID(2, 1, 0), GRID(3, 1, 0),
                                   GRID(2, 2, 0), GRID(3, 2, 0), GRID(4, 2, 0)};
static const card_grid cups[] = {GRID(1, 4, 0), GRID(1, 8, 0), GRID(2, 8, 0), GRID(3, 8, 0),
                                 GRID(4, 12, 0)};

static const card_grid hinged_leaves[] = {
    GRID(1, 1, 0), STALKED_IN_OPEN(1, 1), STALKED(1, 1), STALKED_IN_OPEN(1, 2),
    STALKED(1, 2), STALKED_IN_OPEN(2, 2), STALKED(2, 2)};
static const card_grid faceted_leaves[] = {GRID(1, 1, 0), {.faceted = true}};

typedef struct grid_list {
    const card_grid *grids;
    size_t count;
} grid_list;

#define ALL_OF(grids) ((grid_list){grids, COUNT_OF(grids)})

static const organ_prototype *design_of(const foliage_batch *b, const kit *k)
{
    return &k->design.prototypes[k->cards[b->list.cards->cell].prototype];
}

static grid_list grids_for(const foliage_batch *b, const kit *k)
{
    const grid_list one_quad = {stiff_sheets, 1};
    if (!b->list.count) return one_quad;
    const organ_prototype *d = design_of(b, k);
    const support *host = b->list.plant->support;
    if (host && !d->is_foliage)
        return d->geometry.cushion ? one_quad : (grid_list){hinged_leaves, 2};
    if (host) return host->faceted ? ALL_OF(faceted_leaves) : ALL_OF(hinged_leaves);
    if (b->form == FORM_CUP) return ALL_OF(cups);
    if (b->form == FORM_SOLID) return ALL_OF(solids);
    if (b->form == FORM_CARD && d->geometry.supple) return ALL_OF(supple_leaves);
    if (b->form == FORM_CARD && b->may_dome) return ALL_OF(stiff_sheets);
    if (b->form != FORM_BLADE || d->geometry.outline == OUTLINE_SPECK) return one_quad;
    if (d->geometry.outline == OUTLINE_PANEL) return ALL_OF(panels);
    float arch = 0.0f;
    for (uint32_t i = 0; i < b->list.count; i++) arch += b->list.cards[i].arch;
    if (arch <= ARCHED * (float)b->list.count)
        return d->geometry.outline == OUTLINE_FAN ? ALL_OF(stiff_tufts) : ALL_OF(stiff_sheets);
    /* Only a feather is still itself when its corners are cut off, and has leaflets that droop. */
    if (d->geometry.outline == OUTLINE_FEATHER) return ALL_OF(arched_blades);
    return (grid_list){arched_blades + POINTED_BLADES,
                       COUNT_OF(arched_blades) - POINTED_BLADES - CURVED_BLADES};
}

static foliage_batch plainest(card_list list, organ_form form, const kit *k)
{
    bool two_faced = !cards_are_double_sided(k) && !form_is_opaque(form) && form != FORM_SOLID &&
                     !list.plant->support;
    foliage_batch b = {.list = list, .form = form, .two_faced = two_faced, .leaf_triangles = 2};
    if (form == FORM_NONE) b.list.count = 0;
    b.grid = grids_for(&b, k).grids[0];
    return b;
}

static mesh_size size_of_one(const foliage_batch *b, const kit *k)
{
    if (b->form == FORM_POLYGON) {
        leaf_polygon outline =
            leaf_outline(design_of(b, k)->geometry.polygon.shape, b->leaf_triangles);
        return (mesh_size){outline.point_count, outline.triangle_count};
    }
    const card_grid g = b->grid;
    if (g.faceted) return (mesh_size){3ull * LEAF_FACETS, LEAF_FACETS};
    uint64_t cells = (uint64_t)g.rows * g.columns, saved = (uint64_t)g.points * g.columns;
    uint64_t copies = (b->form == FORM_CROSS ? 2ull : 1ull) * (b->two_faced ? 2 : 1);
    if (b->form == FORM_SOLID) return (mesh_size){cells + 2, 2 * cells};
    if (b->form == FORM_CUP)
        return (mesh_size){copies * (cells + 1), copies * (2 * cells - g.columns)};
    return (mesh_size){copies * ((g.rows + 1) * (g.columns + 1) - saved + g.stalk),
                       copies * (2 * cells - saved + (g.stalk ? g.columns : 0))};
}

mesh_size foliage_batch_size(const foliage_batch *b, const kit *k)
{
    if (!b->list.count) return (mesh_size){0, 0};
    if (b->form == FORM_TRACED) {
        uint64_t corners = 0;
        for (const card *c = b->list.cards; c < b->list.cards + b->list.count; c++)
            corners += card_outline(&b->list, c)->count;
        return (mesh_size){corners, corners - 2 * (uint64_t)b->list.count};
    }
    mesh_size one = size_of_one(b, k);
    uint32_t cards = b->list.count - b->replaced;
    uint64_t stalkless = b->grid.only_in_open ? b->list.sheltered : 0;
    return (mesh_size){one.vertices * cards - stalkless + b->model_size.vertices,
                       one.triangles * cards - stalkless * b->grid.columns +
                           b->model_size.triangles};
}

mesh_size foliage_size(const foliage *f, const kit *k)
{
    mesh_size total = {0, 0};
    for (uint32_t prototype = 0; prototype < MAX_PROTOTYPES; prototype++) {
        mesh_size size = foliage_batch_size(&f->batches[prototype], k);
        total.vertices += size.vertices;
        total.triangles += size.triangles;
    }
    return total;
}

uint32_t foliage_card_count(const foliage *f)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < MAX_PROTOTYPES; i++)
        count += f->batches[i].list.count - f->batches[i].replaced + f->batches[i].model_parts;
    return count;
}

foliage foliage_of_organs(const card_list organs[MAX_PROTOTYPES], const kit *k, bool may_dome)
{
    foliage f;
    for (uint32_t i = 0; i < MAX_PROTOTYPES; i++) {
        f.batches[i] = plainest(organs[i], k->design.prototypes[i].geometry.form, k);
        f.batches[i].may_dome = may_dome;
        f.batches[i].may_model = models_suit(k, i, may_dome) && !organs[i].plant->support;
    }
    return f;
}

void foliage_add_stalks(foliage *f, const kit *k)
{
    for (foliage_batch *b = f->batches; b < f->batches + MAX_PROTOTYPES; b++) {
        grid_list ways = grids_for(b, k);
        if (ways.count > 1) b->grid = ways.grids[1];
    }
}

static organ_form form_as_written(const lod_level *level, bool is_first,
                                  const organ_geometry *organ)
{
    organ_form own = organ->form;
    if (level->crown_impostor ||
        (level->has_leaf_geometry && level->leaf_geometry == GEOMETRY_NONE))
        return FORM_NONE;
    bool is_sheet =
        own == FORM_NONE || own == FORM_CARD || own == FORM_CROSS || own == FORM_POLYGON;
    if (!is_sheet || (is_first && !level->has_leaf_geometry)) return own;
    leaf_geometry geometry =
        level->has_leaf_geometry ? level->leaf_geometry : GEOMETRY_CROSS_BILLBOARD;
    if (geometry == GEOMETRY_POLYGON) return organ->polygon.wanted ? FORM_POLYGON : own;
    return geometry == GEOMETRY_CROSS_BILLBOARD ? FORM_CROSS : FORM_CARD;
}

bool foliage_as_written(foliage *f, const card_list organs[MAX_PROTOTYPES], const kit *k,
                        const lod_level *level, bool is_first, arena *memory)
{
    const canopy_recipe *canopy = &k->design.canopy;
    bool canopy_cards = level->has_leaf_geometry && level->leaf_geometry == GEOMETRY_CANOPY_CARD;
    for (uint32_t prototype = 0; prototype < MAX_PROTOTYPES; prototype++) {
        foliage_batch *b = &f->batches[prototype];
        *b = plainest(organs[prototype],
                      form_as_written(level, is_first, &k->design.prototypes[prototype].geometry),
                      k);
        uint32_t kept = (uint32_t)((double)b->list.count * level->leaf_reduction + 0.5);
        if (kept && kept < b->list.count) {
            float most = canopy_cards ? (canopy->lod_scale_compensation ? 3.0f : 1.0f)
                                      : (canopy->billboard_lod_compensation ? 1.75f : 1.0f);
            if (!cards_thin(&b->list, kept, min_f(sqrtf((float)b->list.count / (float)kept), most),
                            1.0f, memory))
                return false;
        }
        b->list.count = kept;
    }
    return true;
}

foliage foliage_coarsened(const foliage *finer, const kit *k)
{
    foliage f;
    for (uint32_t prototype = 0; prototype < MAX_PROTOTYPES; prototype++) {
        const foliage_batch *b = &finer->batches[prototype];
        f.batches[prototype] = plainest(b->list, b->form == FORM_POLYGON ? FORM_CARD : b->form, k);
        if (k->design.prototypes[prototype].thinning.finest_only)
            f.batches[prototype].list.count = 0;
    }
    return f;
}

/* Gives the batch the most detail that `triangles` allow, and returns what that costs. */
static uint64_t add_detail(foliage_batch *b, uint64_t triangles, const kit *k)
{
    if (!b->list.count) return 0;
    if (b->form == FORM_POLYGON) {
        uint64_t each = triangles / b->list.count;
        b->leaf_triangles =
            each < LEAF_MAX_TRIANGLES ? max_u((uint32_t)each, 2) : LEAF_MAX_TRIANGLES;
        return foliage_batch_size(b, k).triangles;
    }
    grid_list ways = grids_for(b, k);
    for (size_t i = ways.count; i-- > 0;) {
        b->grid = ways.grids[i];
        if (foliage_batch_size(b, k).triangles <= triangles) break;
    }
    return foliage_batch_size(b, k).triangles;
}

/* Raises each share toward its want, in proportion to its weight, until `left` runs out. */
static void share_out(uint64_t *shares, const uint64_t *wants, const float *weights, uint64_t *left)
{
    for (int round = 0; round < MAX_PROTOTYPES && *left; round++) {
        double total = 0.0, pot = (double)*left;
        for (int i = 0; i < MAX_PROTOTYPES; i++) total += shares[i] < wants[i] ? weights[i] : 0.0f;
        for (int i = 0; i < MAX_PROTOTYPES; i++) {
            if (shares[i] >= wants[i]) continue;
            uint64_t more = (uint64_t)(pot * (weights[i] / total));
            if (more > wants[i] - shares[i]) more = wants[i] - shares[i];
            if (more > *left) more = *left;
            shares[i] += more;
            *left -= more;
        }
    }
}

/* Survivors are made wider, and hardly longer, which keeps the outline of a frond or a rosette. */
static bool thin_blades(foliage_batch *b, uint32_t count, const kit *k, arena *memory)
{
    const kit_card *own = &k->cards[b->list.cards->cell];
    const card_set *set = &k->card_sets[own->prototype];
    uint32_t tuft = set->levels[set->level_count - 1].first_card;
    float loss = (float)b->list.count / (float)count, gain = pow_f(loss, BLADE_OVERLAP);
    float longer = min_f(pow_f(loss, BLADE_REACH), LONGEST_BLADE);
    bool to_tufts = set->level_count > 1 && gain > WIDEST_STRAP;
    if (to_tufts) gain *= own->sprig.area / k->cards[tuft].sprig.area;
    /* A finer level may have enlarged them already. */
    const card *last = &b->list.cards[b->list.count - 1];
    float grown = longer * last->length / b->list.plant->organs[last->organ].size;
    float widest = min_f(WIDEST_BLADE, square(LARGEST_BLADE / max_f(grown, 1.0f)));
    if (!cards_thin(&b->list, count, longer, min_f(gain, widest / last->widen), memory))
        return false;
    for (uint32_t i = 0; to_tufts && i < count; i++) b->list.cards[i].cell = tuft;
    return true;
}

static bool thin(foliage_batch *b, uint32_t count, const kit *k, arena *memory)
{
    float loss = (float)b->list.count / (float)count;
    thinning_method method = design_of(b, k)->thinning.method;
    if (method == THIN_IN_ORDER) return cards_keep_first(&b->list, count, k, memory);
    if (b->form == FORM_BLADE && method != THIN_SCATTERED) return thin_blades(b, count, k, memory);
    if (b->form == FORM_SOLID || method == THIN_SCATTERED)
        return cards_thin(&b->list, count, min_f(pow_f(loss, 0.25f), 1.3f), 1.0f, memory);
    b->lost_polygons = true;
    float widen =
        design_of(b, k)->geometry.polygon.aspect < NARROW_LEAF ? min_f(loss, WIDEST_BLADE) : 1.0f;
    return cards_thin(&b->list, count, min_f(sqrtf(loss / widen), LARGEST_LEAF), widen, memory);
}

static bool fit_batch(foliage_batch *b, uint64_t triangles, const kit *k, const wood_level *wood,
                      arena *memory)
{
    if (!b->list.count) return true;
    bool fits = foliage_batch_size(b, k).triangles <= triangles;
    if (!fits && (b->form == FORM_CUP || b->form == FORM_TRACED)) {
        *b = plainest(b->list, FORM_CARD, k);
        if (design_of(b, k)->painter.piece.inner_petals &&
            !cards_scale(&b->list, FLAT_DOME, k, memory))
            return false;
    }
    uint64_t affordable = fits ? b->list.count : triangles / size_of_one(b, k).triangles;
    if (!affordable) {
        b->list.count = 0;
        return true;
    }
    if (!fits && b->list.plant->support) {
        /* There is no room to enlarge what is kept, so only leaves that become sheets make it up.
         */
        uint32_t sheets =
            clamp_u((uint32_t)(SHEET_SHARE * (float)b->list.count), 1, (uint32_t)affordable);
        return design_of(b, k)->thinning.bough == BOUGH_SHEET
                   ? cards_merge_on_host(&b->list, sheets, k, memory)
                   : cards_thin(&b->list, (uint32_t)affordable, 1.0f, 1.0f, memory);
    }
    /* Up close, modelled sprigs are worth more than the difference between far cards and boughs. */
    bool pays_for_models = b->may_model && b->may_dome && wood && b->form == FORM_CARD &&
                           design_of(b, k)->thinning.method == THIN_BY_FORM;
    if (pays_for_models)
        affordable =
            min_u64(affordable,
                    (uint64_t)(CARDS_SHARE * (double)triangles) / size_of_one(b, k).triangles + 1);
    bool merges = affordable < b->list.count && (b->form == FORM_CARD || b->form == FORM_CROSS) &&
                  design_of(b, k)->thinning.method == THIN_BY_FORM;
    uint64_t left_for_models = 0;
    if (merges) {
        if (design_of(b, k)->thinning.bough == BOUGH_RANKS &&
            !cards_merge_ranks(&b->list, (uint32_t)affordable, k, memory))
            return false;
        if (affordable < b->list.count &&
            !cards_merge(&b->list, (uint32_t)affordable, k, wood, memory))
            return false;
        if (pays_for_models)
            left_for_models = triangles - min_u64(foliage_batch_size(b, k).triangles, triangles);
    } else if (affordable < b->list.count) {
        if (!thin(b, (uint32_t)affordable, k, memory)) return false;
    } else {
        uint64_t least = foliage_batch_size(b, k).triangles,
                 spare = triangles - min_u64(least, triangles);
        uint64_t for_models = min_u64(models_wish(b, k), (uint64_t)(MODELS_SHARE * (double)spare));
        left_for_models = triangles - min_u64(add_detail(b, triangles - for_models, k), triangles);
    }
    b->is_rooted = wood != NULL;
    if (wood && !merges && !cards_root(&b->list, k, wood, memory)) return false;
    if (b->may_model && wood && left_for_models &&
        !models_choose(b, left_for_models, size_of_one(b, k).triangles, k, wood, memory))
        return false;
    if (b->form != FORM_CROSS) return true;
    b->replaced *= 2;
    b->form = FORM_CARD;
    return cards_cross(&b->list, memory);
}

bool foliage_fit(foliage *f, uint32_t triangles, const kit *k, const wood_level *wood,
                 arena *memory)
{
    uint64_t least[MAX_PROTOTYPES], most[MAX_PROTOTYPES], shares[MAX_PROTOTYPES] = {0},
                                                          left = triangles;
    float weights[MAX_PROTOTYPES];
    for (uint32_t prototype = 0; prototype < MAX_PROTOTYPES; prototype++) {
        foliage_batch finest = f->batches[prototype];
        least[prototype] = foliage_batch_size(&finest, k).triangles;
        most[prototype] = add_detail(&finest, UINT64_MAX, k) + models_wish(&finest, k);
        weights[prototype] =
            max_f(pow_f(finest.list.area, 0.7f) * pow_f((float)least[prototype], 0.3f), 1e-20f);
        if (wood && (finest.form == FORM_SOLID || (finest.may_model && !finest.may_dome)))
            weights[prototype] *= FRUIT_WORTH;
        if (finest.form == FORM_CUP) weights[prototype] *= FLOWER_WORTH;
        if (wood && finest.form == FORM_CUP) {
            shares[prototype] =
                min_u64(add_detail(&finest, left / CUPS_FIRST, k), left / CUPS_FIRST);
            left -= shares[prototype];
        }
    }
    share_out(shares, least, weights, &left);
    share_out(shares, most, weights, &left);
    for (uint32_t prototype = 0; prototype < MAX_PROTOTYPES; prototype++) {
        if (!fit_batch(&f->batches[prototype], shares[prototype], k, wood, memory)) return false;
    }
    return true;
}

uint32_t foliage_wish(const foliage *f, const kit *k, uint32_t most)
{
    uint64_t total = 0;
    for (uint32_t prototype = 0; prototype < MAX_PROTOTYPES; prototype++) {
        foliage_batch finest = f->batches[prototype];
        total += add_detail(&finest, most, k) + models_wish(&finest, k);
    }
    return total < most ? (uint32_t)total : most;
}

float foliage_card_length(const foliage *f, uint32_t triangles)
{
    const foliage_batch *largest = f->batches;
    for (const foliage_batch *b = largest; b < f->batches + MAX_PROTOTYPES; b++) {
        if (b->list.count && (!largest->list.count || b->list.area > largest->list.area))
            largest = b;
    }
    if (!largest->list.count) return 0.0f;
    float length = largest->list.cards[largest->list.count / 2].length;
    if (largest->form != FORM_CARD && largest->form != FORM_CROSS) return min_f(length, 0.1f);
    float each = (largest->two_faced ? 4.0f : 2.0f) * (largest->form == FORM_CROSS ? 2.0f : 1.0f);
    return length * max_f(pow_f((float)largest->list.count * each / (float)max_u(triangles, 1),
                                BOUGH_SCALE_POWER),
                          1.0f);
}
