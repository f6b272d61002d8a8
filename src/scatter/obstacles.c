/* Places obstacles so that none overlap, by Matern's hard-core process (type II, 1960). Groups are
 * placed largest first, and each keeps out of those before it. Within a group a site is dropped if
 * it overlaps one of lower rank, whether or not that one stays. So each site depends only on its
 * neighbours, and a margin around the tile is placed just as the next tile will place it. Groups of
 * a like kind and size form one tier, in which none goes first: see rivals.c. */
#include "base/error.h"
#include "base/jobs.h"
#include "scatter/forest.h"
#include "scatter/obstacle_grid.h"

#define FOREST_TRUNK_REACH 8.0f /* metres: no foot of a tree, with its shelter, is wider */
#define ALIKE_SIZES 1.5f        /* the reaches within one tier differ by less than this factor */

enum {
    MAX_CELLS_ACROSS = 1024,
    STRIPS = 16,
    MIN_SITES_TO_MEASURE = 20,
    SITES_WORTH_A_THREAD = 1000
};

static obstacle obstacle_at(const scatter *s, const scatter_group *group, const site *place)
{
    record_batch own;
    records_of_sites(&own, s, group, place, 1);
    const float yaw = own.yaw[0], width = own.width[0],
                half_length = group->footprint.half_length * width;
    return (obstacle){*place,
                      {half_length * cos_f(yaw), -half_length * sin_f(yaw)},
                      group->footprint.radius * width,
                      group->spacing,
                      group};
}

typedef struct strip_finder {
    const scatter *scatter;
    const scatter_group *group;
    double half;
    writer strips[STRIPS];
    uint32_t steep[STRIPS];
} strip_finder;

static void find_strip(void *user, uint32_t strip, uint32_t worker)
{
    (void)worker;
    strip_finder *f = user;
    double step = 2.0 * f->half / STRIPS;
    f->steep[strip] = sites_find(
        &f->strips[strip], f->scatter, f->group,
        (world_rect){-f->half, step * strip - f->half, f->half, step * (strip + 1) - f->half});
}

/* The group's sites, out to `half` from the tile's centre. */
static writer find_sites(const scatter *s, scatter_group *group, float half)
{
    strip_finder f = {.scatter = s, .group = group, .half = half};
    jobs_run(group->rate * square(2.0f * half) > SITES_WORTH_A_THREAD ? s->worker_count : 1, STRIPS,
             find_strip, &f);
    writer all = {0};
    for (writer *strip = f.strips; strip < f.strips + STRIPS; strip++) {
        writer_bytes(&all, strip->data, strip->size);
        group->steep += f.steep[strip - f.strips];
        all.failed |= strip->failed;
        writer_free(strip);
    }
    return all;
}

/* An empty grid, with room for `count` obstacles. Check the arena's `failed`. */
static obstacles make_grid(uint32_t count, float half, float reach, arena *memory)
{
    uint32_t side =
        (uint32_t)clamp_f(min_f(half / reach, 2.0f * sqrtf((float)count)), 1.0f, MAX_CELLS_ACROSS);
    return (obstacles){.all = ARENA_NEW(memory, obstacle, count),
                       .starts = ARENA_NEW(memory, uint32_t, (size_t)side * side + 2),
                       .side = side,
                       .half = half,
                       .per_metre = 0.5f * (float)side / half,
                       .reach = reach};
}

/* The forest has spaced its own trees, and gives way to nothing. They share one grid, so that a
 * plant looks for them once. */
static bool place_forest(scatter *s, float half, arena *memory, midori_error *error)
{
    const scatter_group *groups[MAX_FOREST_SPECIES][FORM_COUNT] = {0};
    for (const scatter_group *group = s->groups; group < s->groups + s->group_count; group++) {
        if (group->role.present) groups[group->role.species][group->role.form] = group;
    }
    forest_stand stand;
    if (!forest_grow(&stand, s->forest, half, memory, error)) return false;
    obstacle *list = ARENA_NEW(memory, obstacle, stand.count);
    s->trunks = ARENA_NEW(memory, obstacles, 1);
    if (memory->failed) return fail_out_of_memory(error);
    float reach = 0.01f;
    for (uint32_t i = 0; i < stand.count; i++) {
        const forest_tree *tree = &stand.trees[i];
        site place = {
            {(float)(tree->x - s->terrain->center_x), (float)(tree->z - s->terrain->center_z)},
            .seed = (uint32_t)tree->key,
            .yaw = tree->yaw,
            .scale = tree->scale};
        list[i] = obstacle_at(s, groups[tree->species][tree->form], &place);
        reach = max_f(reach, list[i].radius);
    }
    *s->trunks = make_grid(stand.count, half, reach, memory);
    if (memory->failed) return fail_out_of_memory(error);
    obstacles_fill(s->trunks, list, stand.count);
    return true;
}

/* Places a group out to `half` from the tile's centre, clear of the `earlier` groups. `found` gets
 * the number of sites that it had before any were dropped. */
static bool place_group(const scatter *s, scatter_group *group, scatter_group *const *earlier,
                        uint32_t earlier_count, float half, uint32_t *found, arena *memory)
{
    writer sites = find_sites(s, group, half);
    uint32_t count = *found = (uint32_t)(sites.size / sizeof(site)), kept = 0;
    obstacles grid = make_grid(count, half, group_reach(group), memory);
    obstacle *list = ARENA_NEW(memory, obstacle, count);
    obstacles *placed = ARENA_NEW(memory, obstacles, 1);
    bool ok = !sites.failed && !memory->failed;
    for (uint32_t i = 0; ok && i < count; i++) {
        obstacle one = obstacle_at(s, group, (const site *)sites.data + i);
        bool blocked = s->trunks && obstacles_block(s->trunks, &one, grid.reach, false);
        for (uint32_t n = 0; n < earlier_count && !blocked; n++)
            blocked = obstacles_block(earlier[n]->obstacles, &one, grid.reach, false);
        if (!blocked) list[kept++] = one;
    }
    writer_free(&sites);
    if (!ok) return false;

    obstacles_fill(&grid, list, count = kept);
    kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (!obstacles_block(&grid, &list[i], grid.reach, true)) list[kept++] = list[i];
    }
    obstacles_fill(&grid, list, kept);
    *placed = grid;
    group->obstacles = placed;
    return true;
}

static bool is_in_rows(const scatter_group *group)
{
    return group->drifts->habitat.rows.present;
}

static bool goes_before(const scatter_group *a, const scatter_group *b)
{
    if (a->rules.goes_first != b->rules.goes_first) return a->rules.goes_first;
    if (is_in_rows(a) != is_in_rows(b)) return is_in_rows(a);
    return group_reach(a) > group_reach(b);
}

/* `first` is the largest of its tier. A group that gathers around obstacles must come after them.
 */
static bool shares_tier(const scatter_group *first, const scatter_group *other)
{
    return first->kind == other->kind && is_in_rows(first) == is_in_rows(other) &&
           (first->drifts->gather > 0.0f) == (other->drifts->gather > 0.0f) &&
           (first->rules.goes_first || group_reach(first) < ALIKE_SIZES * group_reach(other));
}

/* The order in which groups are placed. */
typedef struct placement_order {
    scatter_group *groups[MAX_GROUPS];
    uint32_t count, tiers[MAX_GROUPS]; /* where each one's tier begins */
    float half_sides[MAX_GROUPS];      /* how far from the tile's centre each is placed */
    float forest_half;                 /* likewise */
} placement_order;

static bool ends_tier(const placement_order *p, uint32_t i)
{
    return i + 1 == p->count || p->tiers[i + 1] != p->tiers[i];
}

static void choose_order(placement_order *p, const scatter *s)
{
    for (scatter_group *group = s->groups; group < s->groups + s->group_count; group++) {
        if (!group->rules.is_obstacle || group->role.present) continue;
        uint32_t at = p->count++;
        for (; at && goes_before(group, p->groups[at - 1]); at--) p->groups[at] = p->groups[at - 1];
        p->groups[at] = group;
        /* Caps the rate at what could fit, since more sites would only be dropped. */
        const footprint *f = &group->footprint;
        float area = max_f(max_f(2.0f * f->radius * (f->radius + f->half_length),
                                 0.125f * square(group_reach(group))),
                           square(group->spacing));
        group->room = group->rate * area > 1.0 && !is_in_rows(group)
                          ? (float)(1.0 / (group->rate * area))
                          : 1.0f;
        group->rate *= group->room;
        group->crowding = (float)(group->rate * area);
    }
    for (uint32_t i = 1; i < p->count; i++)
        p->tiers[i] = shares_tier(p->groups[p->tiers[i - 1]], p->groups[i]) ? p->tiers[i - 1] : i;
}

/* Chooses how far around the tile each group is placed: as far as a later group, a rival or a plant
 * in the tile could depend on it. Returns how many sites that takes. */
static double choose_half_sides(placement_order *p, const scatter *s)
{
    float needed = s->terrain->half + MAX_CLEARANCE;
    double sites = 0.0;
    for (uint32_t i = p->count; i-- > 0;) {
        const scatter_group *group = p->groups[i];
        if (ends_tier(p, i)) needed += rivals_reach(p->groups + p->tiers[i], i + 1 - p->tiers[i]);
        float reach = group_reach(group);
        p->half_sides[i] = needed + 3.0f * reach;
        needed = p->half_sides[i] + reach + (group->drifts->gather > 0.0f ? MAX_SHELTER : 0.0f);
        sites += group->rate * square(2.0f * p->half_sides[i]);
    }
    p->forest_half = needed + FOREST_TRUNK_REACH;
    return sites;
}

bool obstacles_place(scatter *s, arena *memory, midori_error *error)
{
    placement_order p = {0};
    choose_order(&p, s);
    if (choose_half_sides(&p, s) > MAX_OBSTACLE_SITES) {
        return FAIL(error, MIDORI_ERROR_BUDGET, "",
                    "the patch asks for more than %d rocks, logs and trees; lower their density, "
                    "or build it in smaller tiles",
                    MAX_OBSTACLE_SITES);
    }
    if (s->forest && !place_forest(s, p.forest_half, memory, error)) return false;
    uint32_t found[MAX_GROUPS];
    for (uint32_t i = 0; i < p.count; i++) {
        uint32_t tier = p.tiers[i];
        if (!place_group(s, p.groups[i], p.groups, tier, p.half_sides[i], &found[i], memory) ||
            (ends_tier(&p, i) && !rivals_resolve(s, p.groups + tier, i + 1 - tier)))
            return fail_out_of_memory(error);
    }
    for (uint32_t i = 0; i < p.count; i++) {
        if (found[i] >= MIN_SITES_TO_MEASURE)
            p.groups[i]->room *= (float)p.groups[i]->obstacles->count / (float)found[i];
    }
    return true;
}
