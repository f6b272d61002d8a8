/* Every level of every cell is planned in the same steps:
 *
 * 1. Choose the foliage that it starts from, and how many triangles it may spend.
 * 2. Reserve some of those for the foliage, or for an impostor.
 * 3. Fit the wood into the rest.
 * 4. Fit the foliage into whatever the wood left.
 *
 * A free-standing plant's wood and cards may move as they are simplified. A host forbids that: each
 * part must stay in the room that the grower found for it, or ask the host for more. */
#include "mesh/lod/plan.h"

#include "base/error.h"
#include "base/jobs.h"
#include "mesh/impostor/impostor.h"
#include "mesh/lod/girth.h"
#include "mesh/style/painterly.h"
#include "mesh/wood/junction.h"
#include "mesh/wood/knots.h"
#include "mesh/wood/smooth.h"

#define FOLIAGE_SHARE 0.7f /* of a level's triangles */
#define MIN_FOLIAGE_SHARE 0.25f
#define MAX_FOLIAGE_SHARE 0.8f /* if that saves thinning or merging */
#define HERO_GAIN (MAX_FOLIAGE_SHARE / FOLIAGE_SHARE)
#define LEVEL_STEP 0.7f /* wood and foliage each shrink at least this much a level */
/* Cover allows for its views overstating small, dense cards. Those of twigs are nearly clear. */
#define BARE_COVER 1.01f

/* On a host, leaves hide most of the wood, and there may be many cells to pay for. */
#define HOSTED_FOLIAGE_SHARE 0.85f
#define HOSTED_LEVEL_STEP 0.45f
#define FAIR_SIDES 3.0f /* the thickest stem gets these before leaves get more than a stalk */
#define CELL_SHRINKING 0.75f
#define SECOND_LEVEL_STEP 0.85f /* at most, if that lets it keep every leaf */
/* Of what a preset allows a cell, the share that shows: the rest would go to hidden stems and
 * stalks. */
#define VISIBLE_SHARE 0.4f
#define SLACK_AT_SHARE 0.25f /* of a cell's full cost: there its stems' slack is 1 */

/* Triangles. */
enum { MIN_WOOD = 3, MIN_FOLIAGE = 8, MIN_CELL = 24, PAD_TRIANGLES = 9 };
enum { MODEL_TRIANGLES = 16000, MAX_IMPOSTOR_TRIANGLES = 500 };
enum { MAX_DISTANT_TRIANGLES = 4000 }; /* a level with more may be seen from near by */
enum { USUAL_CELL_TRIANGLES = 30000 }; /* a finest level with more affords each leaf more */
/* For each segment of stem and each organ: at their finest, and at their plainest. */
enum { FINE_SEGMENT = 9, FINE_ORGAN = 10, RIBBON_SEGMENT = 2, TUBE_SEGMENT = 6, STALKED_ORGAN = 3 };
enum { ALL_CELLS_TRIANGLES = 120000 }; /* detail is shared out to keep the finest level near this */

/* An assembly's foliage costs few triangles of its own. Unreal takes 65,535 instances. */
enum { ASSEMBLY_CARD_TRIANGLES = 120000, ASSEMBLY_SPRIG_TRIANGLES = 70000 };
#define HOSTED_MODELLING 3.0f /* the triangles of a leaf's outline, over those of its card */

/* A preset's first level of this many triangles is seen close up: stems are rounded, if they have
 * few enough nodes to need it, and cards are domed. */
enum { HERO_TRIANGLES = 20000, MAX_NODES_TO_SMOOTH = 12000 };

/* A first level of this many gets smaller cells rather than lose any leaf or stem. */
enum { CLOSE_UP_TRIANGLES = 25000, MAX_SHRINKINGS = 4 };

/* In triangles. */
typedef struct level_budget {
    uint32_t total;
    uint32_t reserved; /* of the total, which the wood may not have */
    uint32_t max_wood, max_foliage;
    const lod_level *custom; /* a recipe's own level, whose wishes the wood obeys; or NULL */
    bool wood_is_settled;    /* it fits as that level is written */
    bool is_far;             /* it merges the finest level's cards, and does not root them */
} level_budget;

static uint32_t share_of(uint64_t triangles, float share)
{
    return (uint32_t)((double)triangles * share);
}

/* Near levels draw every organ if that leaves enough for the wood. */
static void reserve_for_organs(const planner *pl, const level_plan *plan, level_budget *b)
{
    uint64_t need = foliage_size(&plan->foliage, pl->kit).triangles;
    b->reserved = need <= share_of(b->total, MAX_FOLIAGE_SHARE)
                      ? (uint32_t)need
                      : share_of(b->total, pl->foliage_share);
    /* Blades and leaf outlines deserve their share even when their plainest form needs less. */
    uint32_t share = share_of(b->total, (pl->is_hero ? HERO_GAIN : 1.0f) * pl->foliage_share);
    if (!b->custom) b->reserved = max_u(b->reserved, foliage_wish(&plan->foliage, pl->kit, share));
    /* Modelled leaves have a use for any number. */
    if (pl->is_modelled && need)
        b->reserved =
            max_u(b->reserved, min_u(share_of(b->total, pl->foliage_share), b->max_foliage));
    if (pl->kit->design.woodless) b->reserved = b->total;
}

/* A recipe's own level is drawn as written if that fits, and otherwise brought down to its target.
 */
static bool budget_as_written(const planner *pl, level_plan *plan, level_budget *b)
{
    const lod_level *level = b->custom;
    if (!foliage_as_written(&plan->foliage, pl->cells->organs, pl->kit, level,
                            level == pl->chain->levels, pl->scratch))
        return false;
    if (plan_size(pl, plan).triangles + wood_least_as_written(&pl->plant, level) <=
        level->max_triangles) {
        if (!wood_simplify(&plan->wood, &pl->ranking, (wood_request){UINT32_MAX, 0.0f, level},
                           pl->scratch))
            return false;
        b->wood_is_settled = plan_size(pl, plan).triangles <= level->max_triangles;
    }
    if (b->wood_is_settled) return true;
    asset_add_note(pl->asset, arena_format(&pl->asset->memory,
                                           "LOD%u as written is over its max_triangles (%u), so "
                                           "it was simplified to its target",
                                           level->index, level->max_triangles));
    b->total = clamp_u(level->target_triangles, MIN_FOLIAGE + MIN_WOOD, level->max_triangles) -
               plan->impostor_triangles;
    return true;
}

/* A far level starts from the finest level's cards, so the two cannot drift apart. */
static void budget_far(const planner *pl, level_plan *plan, const lod_level *level, level_budget *b)
{
    const level_plan *before = plan - 1;
    plan->foliage = foliage_coarsened(&pl->cells->levels->foliage, pl->kit);
    b->max_wood = max_u(share_of(before->wood.size.triangles, LEVEL_STEP), MIN_WOOD);
    b->max_foliage = share_of(foliage_size(&before->foliage, pl->kit).triangles, LEVEL_STEP);
    if (b->max_foliage) b->max_foliage = max_u(b->max_foliage, MIN_FOLIAGE);
    b->reserved = min_u(share_of(b->total, pl->foliage_share), b->max_foliage);
    if (pl->is_modelled && b->max_foliage) b->reserved = share_of(b->total, pl->foliage_share);

    /* Blades that all fit are better than a picture of them, which would cut them up. */
    const foliage_batch *leaves = &plan->foliage.batches[design_foliage(&pl->kit->design)];
    bool is_last = level == pl->chain->levels + pl->chain->count - 1;
    bool pictured = leaves->form != FORM_BLADE
                        ? level->crown_impostor
                        : is_last && b->total <= MAX_IMPOSTOR_TRIANGLES &&
                              foliage_batch_size(leaves, pl->kit).triangles > b->reserved;
    /* Nor can pads be left out, as twigs can. */
    if (is_last && b->total <= MAX_IMPOSTOR_TRIANGLES && pl->plant.stems->section == SECTION_FLAT &&
        PAD_TRIANGLES * pl->plant.stem_count > b->total) {
        pictured = true;
        b->max_foliage = b->total;
    }
    if (!pictured || pl->is_modelled || b->max_foliage < impostor_triangles(false, 0)) return;
    b->reserved = plan->impostor_triangles =
        min_u(impostor_cloud_triangles(&pl->plant, pl->kit, b->total), b->max_foliage);
}

/* A cell on a host spends only its allowance, unless it needs more to draw everything. */
static void budget_on_host(const planner *pl, const cell_plan *c, level_plan *plan,
                           const lod_level *level, level_budget *b)
{
    const uint64_t blades = foliage_size(&plan->foliage, pl->kit).triangles;
    uint32_t fair = c->allowance;
    bool keeps_blades = false;
    if (plan > c->levels) {
        const uint64_t before = plan_size(pl, plan - 1).triangles;
        /* The second level is still seen from near enough to tell leaves from a picture of them. */
        const uint64_t unmerged =
            blades + share_of(plan[-1].wood.size.triangles, HOSTED_LEVEL_STEP);
        keeps_blades = plan == c->levels + 1 && unmerged <= share_of(before, SECOND_LEVEL_STEP) &&
                       blades <= share_of(b->total, HOSTED_FOLIAGE_SHARE);
        fair = max_u(share_of(before, HOSTED_LEVEL_STEP), MIN_CELL);
        if (keeps_blades) fair = max_u(fair, (uint32_t)unmerged);
        b->total = min_u(b->total, fair);
    }
    uint64_t whole = c->bare_wood + c->whole_foliage;
    if (whole > b->total) {
        uint32_t most = share_of(b->total, HOSTED_FOLIAGE_SHARE);
        b->reserved = keeps_blades || blades <= most
                          ? (uint32_t)blades
                          : min_u(share_of(blades, SHEET_SHARE) + 2, most);
        return;
    }
    b->total = clamp_u(min_u(level->target_triangles, fair), (uint32_t)whole, b->total);
    foliage_add_stalks(&plan->foliage, pl->kit);
    uint64_t wood = wood_triangles_on_host(&c->runs, FAIR_SIDES);
    uint32_t spare = wood < b->total ? b->total - (uint32_t)wood : 0;
    b->reserved = max_u((uint32_t)c->whole_foliage, foliage_wish(&plan->foliage, pl->kit, spare));
}

static bool fit_wood(const planner *pl, const cell_plan *c, level_plan *plan, const level_budget *b)
{
    assert(b->reserved <= b->total);
    if (b->wood_is_settled) return true;
    wood_request request = {min_u(b->total - b->reserved, b->max_wood), 0.0f, b->custom};
    if (pl->plant.support)
        return wood_fit_to_host(&plan->wood, &c->runs, request.triangles, pl->scratch);
    /* Even cards that are not rooted would seem to float with no limb under them. A picture shows
     * the twigs of a crown, but not the whole arm under a rosette of blades. */
    if (!plan->impostor_triangles ||
        plan->foliage.batches[design_foliage(&pl->kit->design)].form == FORM_BLADE)
        request.card_length = foliage_card_length(&plan->foliage, b->reserved);
    /* An impostor pictures the wood that its level lacks. */
    if (!b->is_far || !pl->is_bare || plan->impostor_triangles || b->total > MAX_DISTANT_TRIANGLES)
        return wood_simplify(&plan->wood, &pl->ranking, request, pl->scratch);
    return wood_simplify(&plan->wood, &pl->distant_ranking, request, pl->scratch) &&
           girth_match(&plan->wood, &c->levels->wood, pl->height, b->reserved > 0, pl->scratch);
}

static bool fit_foliage(const planner *pl, level_plan *plan, const level_budget *b)
{
    if (plan->impostor_triangles) {
        plan->foliage = (foliage){0};
        return true;
    }
    assert(plan->wood.size.triangles <= b->total);
    /* Dabs show no twig, and keep to their clumps. */
    bool is_rooted =
        !b->is_far && !pl->plant.support && !pl->kit->design.woodless && !pl->clumps.count;
    uint32_t left = min_u(b->total - (uint32_t)plan->wood.size.triangles, b->max_foliage);
    if (!foliage_fit(&plan->foliage, left, pl->kit, is_rooted ? &plan->wood : NULL, pl->scratch))
        return false;
    if (b->is_far)
        return cover_match(&pl->cover, &plan->foliage, &plan->wood, pl->kit, pl->scratch);
    if (is_rooted && !b->custom) foliage_face_player(&plan->foliage, pl->kit, &pl->light);
    if (!pl->plant.support) foliage_shade(&plan->foliage, &pl->plant, pl->kit, &pl->light);
    return true;
}

/* A clipped plant has its skin at every level, since no picture would hold its shape as well. */
static bool plan_shorn(const planner *pl, level_plan *plan, const lod_level *level,
                       const lod_level *custom)
{
    uint32_t total =
        custom ? clamp_u(level->target_triangles, MIN_FOLIAGE + MIN_WOOD, level->max_triangles)
               : level->max_triangles;
    wood_request request = {skin_wood_triangles(pl->plant.shorn, total), 0.0f, custom};
    if (custom) request.triangles = max_u(request.triangles, total / 2);
    if (level > pl->chain->levels)
        request.triangles = min_u(
            request.triangles, max_u(share_of(plan[-1].wood.size.triangles, LEVEL_STEP), MIN_WOOD));
    if (!wood_simplify(&plan->wood, &pl->ranking, request, pl->scratch)) return false;
    wood_count_bark_changes(&plan->wood, &pl->kit->design.wood);
    const skin_maker maker = {&pl->plant, pl->kit, &pl->light, pl->scratch, &plan->skin};
    uint32_t left = total - (uint32_t)plan->wood.size.triangles;
    if (level > pl->chain->levels) {
        uint64_t before = plan_size(pl, plan - 1).triangles - plan[-1].wood.size.triangles;
        left = min_u(left, max_u(share_of(before, LEVEL_STEP), MIN_CELL));
    }
    return skin_plan(&maker, &plan->foliage, left);
}

static bool is_assembly(const planner *pl, const cell_plan *c, const level_plan *plan)
{
    return pl->is_modelled && pl->chain->is_assembly && plan == c->levels;
}

/* Follows plan_level, and has whatever that has left of the level's limit. */
static bool plan_sprigs(const planner *pl, const cell_plan *c, level_plan *plan,
                        const lod_level *level)
{
    modelled_request r = {.plant = &pl->plant,
                          .kit = pl->kit,
                          .foliage = pl->asset->info.foliage,
                          .cards = &plan->foliage,
                          .skin = &plan->skin,
                          .draft = plan_size(pl, plan),
                          .triangles = level->max_triangles,
                          .max_sprigs = level->target_triangles,
                          .is_assembly = is_assembly(pl, c, plan)};
    if (r.is_assembly) r.max_sprigs = ASSEMBLY_SPRIG_TRIANGLES;
    if (pl->plant.support) {
        const float gain = r.foliage == MIDORI_FOLIAGE_GEO3D ? HOSTED_MODELLING : 1.0f;
        r.max_sprigs = share_of(foliage_size(&plan->foliage, pl->kit).triangles, gain);
    }
    if (plan > c->levels && !plan[-1].modelled.twigs_size.triangles)
        r.max_sprigs = min_u(r.max_sprigs, share_of(plan[-1].modelled.sprig_triangles, LEVEL_STEP));
    return modelled_plan(&plan->modelled, &r, pl->scratch);
}

/* `b` comes in with only `custom` and `is_far` set. False if memory runs out. */
static bool plan_level(const planner *pl, const cell_plan *c, level_plan *plan,
                       const lod_level *level, level_budget b)
{
    *plan = (level_plan){
        .foliage = foliage_of_organs(c->organs, pl->kit, pl->is_hero && !pl->is_modelled)};
    for (uint32_t i = 0; pl->is_modelled && i < MAX_PROTOTYPES; i++)
        plan->foliage.batches[i].may_model = false;
    if (plant_has_skin(&pl->plant, c->organs)) return plan_shorn(pl, plan, level, b.custom);
    if (level->crown_impostor && pl->crossed_impostors)
        plan->impostor_triangles = impostor_triangles(true, level->max_triangles);
    b.total = level->max_triangles - plan->impostor_triangles;
    b.max_wood = b.max_foliage = UINT32_MAX;
    if (is_assembly(pl, c, plan)) b.max_foliage = ASSEMBLY_CARD_TRIANGLES;
    if (pl->plant.support) {
        budget_on_host(pl, c, plan, level, &b);
    } else if (b.is_far) {
        budget_far(pl, plan, level, &b);
    } else {
        if (b.custom && !budget_as_written(pl, plan, &b)) return false;
        reserve_for_organs(pl, plan, &b);
    }
    if (!fit_wood(pl, c, plan, &b)) return false;
    wood_count_bark_changes(&plan->wood, &pl->kit->design.wood);
    if (pl->on_first_wood && plan == c->levels) pl->on_first_wood(pl->user);
    return fit_foliage(pl, plan, &b);
}

typedef struct survey {
    planner *planner;
    box3 crown;
    arena *for_foliage;
    bool is_done[2];
} survey;

/* The wood is job 0, and the foliage job 1. */
static void survey_part(void *user, uint32_t job, uint32_t worker)
{
    (void)worker;
    survey *s = user;
    planner *pl = s->planner;
    const plant *p = &pl->plant;
    s->is_done[job] =
        job ? light_plant(&pl->light, p, pl->kit, s->crown, s->for_foliage) &&
                  cards_from_organs(pl->cells->organs, p, NULL, p->organ_count, pl->kit,
                                    s->for_foliage)
            : wood_rank(&pl->ranking, p, pl->kit, pl->height, false, pl->threads, pl->scratch);
}

/* Ranks the wood, and lights the crown and makes its cards. */
static bool survey_plant(planner *pl, box3 crown)
{
    arena apart = {0};
    survey s = {
        .planner = pl, .crown = crown, .for_foliage = pl->threads > 1 ? &apart : pl->scratch};
    jobs_run(pl->threads, 2, survey_part, &s);
    arena_adopt(pl->scratch, &apart);
    return s.is_done[0] && s.is_done[1];
}

/* Shapes a free-standing plant's wood, and works out what all of its levels share. */
static bool prepare_free(planner *pl)
{
    plant *p = &pl->plant;
    const plant_design *design = &pl->kit->design;
    pl->is_hero = !pl->chain->custom && pl->chain->levels->max_triangles >= HERO_TRIANGLES;
    pl->crossed_impostors = pl->chain->custom || design->crossed_impostors;
    if (design->style == STYLE_PAINTERLY && !p->shorn &&
        !painterly_gather(&pl->clumps, p, pl->kit, pl->scratch))
        return false;
    if (!design->woodless && !join_stems(p, pl->scratch)) return false;
    for (int pass = 0; pl->is_hero && pass < 2 && p->node_count <= MAX_NODES_TO_SMOOTH; pass++) {
        if (!smooth_stems(p, pl->scratch)) return false;
    }
    box3 whole = {{-1e-3f, -1e-3f, -1e-3f}, {1e-3f, 1e-3f, 1e-3f}}, crown = BOX3_EMPTY;
    for (const plant_organ *o = p->organs; o < p->organs + p->organ_count; o++)
        crown = box3_add(box3_add(crown, o->position), v3_step(o->position, o->axis, o->size));
    for (uint32_t i = 0; i < p->node_count; i++) whole = box3_add(whole, p->nodes[i].position);
    if (!p->organ_count) crown = whole;
    pl->bounds = box3_add(box3_add(whole, crown.min), crown.max);
    vec3 size = box3_size(pl->bounds);
    pl->height = max_f(size.y, 0.5f * max_f(size.x, size.z));
    if (design->lit_as_dome) crown.min.y = crown.max.y - 2.0f * pl->height;
    if (design->lit_from_front) crown.min.z = crown.max.z - pl->height;

    if (!pl->chain->custom && design->wood.gnarl > 0.0f &&
        !add_knots(p, design->wood.gnarl, pl->height, pl->scratch))
        return false;
    pl->cell_count = 1;
    pl->cells = ARENA_ZERO(pl->scratch, cell_plan, 1);
    if (!pl->cells || !survey_plant(pl, crown)) return false;
    /* A plant that is mostly bare wood spends its triangles there. */
    float area = 0.0f;
    pl->is_bare = true;
    for (uint32_t i = 0; i < MAX_PROTOTYPES; i++) {
        area += pl->cells->organs[i].area;
        if (pl->cells->organs[i].count && design->prototypes[i].painter.layout != LAYOUT_TWIGS)
            pl->is_bare = false;
    }
    /* A cactus is all stems, whatever spines or fruit it has. */
    const bool is_cactus = p->stem_count && p->stems->section != SECTION_ROUND;
    pl->is_bare |= is_cactus;
    pl->foliage_share = clamp_f(area / (area + 0.5f * pl->ranking.area),
                                is_cactus ? 0.0f : MIN_FOLIAGE_SHARE, FOLIAGE_SHARE);
    return !pl->is_bare ||
           wood_rank(&pl->distant_ranking, p, pl->kit, pl->height, true, pl->threads, pl->scratch);
}

/* Whether some cell would need more than the finest level for every ring and stalk. */
static bool is_crowded(const planner *pl, const plant_cell *cells)
{
    for (const plant_cell *c = cells; c < cells + pl->cell_count; c++) {
        uint64_t triangles = (uint64_t)STALKED_ORGAN * c->organ_count;
        for (const stem_run *r = c->runs; r < c->runs + c->run_count; r++) {
            /* Bare stems are all that there is to see, so they too need to be tubes. */
            const bool is_tube = r->hangs || !pl->plant.leaf_count;
            triangles += (r->node_count - 1ull) * (is_tube ? TUBE_SEGMENT : RIBBON_SEGMENT);
        }
        if (triangles > pl->chain->levels->max_triangles) return true;
    }
    return false;
}

/* Cuts the part of the host that has stems on it into cells. NULL on failure. */
static const plant_cell *cut_on_host(planner *pl, midori_error *error)
{
    const support *s = pl->plant.support;
    box3 bounds = bounds_on_host(&pl->plant);
    vec3 size = box3_size(bounds);
    bool is_close_up = pl->chain->levels->max_triangles >= CLOSE_UP_TRIANGLES;
    int shrinkings = s->cell_is_free && is_close_up ? MAX_SHRINKINGS : 0;
    const arena_mark mark = arena_save(pl->scratch);
    for (float side = s->cell; true; arena_restore(pl->scratch, mark)) {
        const plant_cell *cells =
            cut_into_cells(&pl->cell_count, &pl->plant, bounds, side, pl->scratch, error);
        if (!cells || !shrinkings-- || !is_crowded(pl, cells)) return cells;
        side = CELL_SHRINKING * min_f(side, max_f(size.x, max_f(size.y, size.z)));
    }
}

/* Settles a cell's allowance, and straightens its stems as much as that calls for. */
static bool prepare_cell(const planner *pl, cell_plan *c, const plant_cell *cell)
{
    const plant *p = &pl->plant;
    const float target = (float)pl->chain->levels->target_triangles;
    const float share = (float)(cell->organ_count + 1) / (float)(p->organ_count + 1);
    const float full =
        FINE_SEGMENT * (float)cell->segment_count + FINE_ORGAN * (float)cell->organ_count;
    float allowance = min_f(target, ALL_CELLS_TRIANGLES * share);
    /* A recipe's own level gets what it asks for, and modelled leaves have a use for any number. */
    if (!pl->chain->custom && !pl->is_modelled) {
        const float lavishness = max_f(target / USUAL_CELL_TRIANGLES, 1.0f);
        allowance = min_f(
            allowance, VISIBLE_SHARE * lavishness *
                           min_f(min_f(full, USUAL_CELL_TRIANGLES), ALL_CELLS_TRIANGLES * share));
    }
    *c = (cell_plan){.cell = cell, .allowance = max_u((uint32_t)allowance, MIN_CELL)};
    const float slack =
        clamp_f((full / (float)c->allowance - 1.0f) / (1.0f / SLACK_AT_SHARE - 1.0f), 0.0f,
                MOST_NEAR_SLACK);
    if (!wood_straighten(&c->runs, p, cell, slack, pl->scratch) ||
        !cards_from_organs(c->organs, p, cell->organs, cell->organ_count, pl->kit, pl->scratch))
        return false;
    foliage whole = foliage_of_organs(c->organs, pl->kit, false);
    foliage_add_stalks(&whole, pl->kit);
    c->whole_foliage = foliage_size(&whole, pl->kit).triangles;
    c->bare_wood = wood_triangles_on_host(&c->runs, 0.0f);
    return true;
}

static bool prepare_on_host(planner *pl, midori_error *error)
{
    const lod_level *finest = pl->chain->levels;
    const plant_cell *cells = cut_on_host(pl, error);
    if (!cells) return false;
    pl->cells = ARENA_NEW(pl->scratch, cell_plan, pl->cell_count);
    if (!pl->cells) return fail_out_of_memory(error);
    bool fits = true;
    for (cell_plan *c = pl->cells; c < pl->cells + pl->cell_count; c++) {
        if (!prepare_cell(pl, c, cells++)) return fail_out_of_memory(error);
        fits &= c->bare_wood + c->whole_foliage <= finest->max_triangles;
    }
    if (fits) return true;
    asset_add_note(
        pl->asset,
        arena_format(&pl->asset->memory,
                     "LOD%u cannot hold every leaf and stem of a cell within %u "
                     "triangles, so it simplifies them; a smaller cell would keep them all",
                     finest->index, finest->max_triangles));
    return true;
}

bool plan_prepare(planner *pl, const plant *p, midori_error *error)
{
    pl->plant = *p;
    pl->is_modelled = pl->asset->info.foliage > MIDORI_FOLIAGE_CUTOUT;
    return p->support ? prepare_on_host(pl, error) : prepare_free(pl) || fail_out_of_memory(error);
}

bool plan_next_level(planner *pl, cell_plan *c, uint32_t index)
{
    const lod_chain *chain = pl->chain;
    const level_budget b = {.custom = chain->custom ? &chain->levels[index] : NULL,
                            .is_far = index && !pl->plant.support && !chain->custom &&
                                      !pl->kit->design.woodless};
    if (!index && !(c->levels = ARENA_NEW(pl->scratch, level_plan, chain->count))) return false;
    if (b.is_far && index == 1) {
        pl->cover = cover_of(&c->levels->foliage, &c->levels->wood, pl->kit, pl->bounds);
        if (pl->is_bare) pl->cover.amount *= BARE_COVER;
    }
    return plan_level(pl, c, &c->levels[index], &chain->levels[index], b) &&
           (!pl->is_modelled || plan_sprigs(pl, c, &c->levels[index], &chain->levels[index]));
}

bool plan_model(const planner *pl, level_plan *plan)
{
    return plan_level(pl, pl->cells, plan, &(lod_level){.max_triangles = MODEL_TRIANGLES},
                      (level_budget){0});
}

mesh_size plan_size(const planner *pl, const level_plan *plan)
{
    mesh_size size = foliage_size(&plan->foliage, pl->kit);
    size.vertices +=
        plan->wood.size.vertices + plan->skin.size.vertices + 2ull * plan->impostor_triangles;
    size.triangles +=
        plan->wood.size.triangles + plan->skin.size.triangles + plan->impostor_triangles;
    return size;
}

mesh_size plan_final_size(const planner *pl, const level_plan *plan)
{
    const modelled_level *m = &plan->modelled;
    return !pl->is_modelled ? plan_size(pl, plan)
                            : (mesh_size){m->size.vertices + m->twigs_size.vertices,
                                          m->size.triangles + m->twigs_size.triangles};
}
