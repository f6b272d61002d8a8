/* Makes a plant of a skeleton's entries: joins them by their ids, and works out what a file from
 * another tool leaves unsaid. Whatever Midori wrote comes back bit for bit. */
#include "base/error.h"
#include "growers/saved/entries.h"
#include "kit/files.h"

#define ROUNDING 1e-3f  /* of a unit vector, or a right angle */
#define SHORTEST 1e-6f  /* metres between two nodes */
#define AT_THE_TIP 0.5f /* of the parent's last radius */

#define OFF_AXIS 8e-5f /* of the distances involved: more than rounding */

enum { CLUMP_LEVEL = 2, NO_PROTOTYPE = MAX_PROTOTYPES };

typedef struct builder {
    saved_skeleton *saved;
    const skeleton_entries *entries;
    stem_index ids;
    plant_outline *outlines;
    float size; /* of the box around its nodes, from corner to corner */
    uint64_t nodes_searched;
    arena *memory, *scratch;
    midori_error *error;
} builder;

#define REFUSE(b, list, index, key, ...)                                                           \
    FAIL((b)->error, MIDORI_ERROR_INVALID, phrase_of("%s[%u].%s", list, index, key).text,          \
         __VA_ARGS__)

/* ---- Places on a stem ---- */

static float nearest_distance(builder *b, uint32_t stem, vec3 point)
{
    const plant *p = &b->saved->plant;
    float least = 3e38f, distance = 0.0f;
    b->nodes_searched += p->stems[stem].node_count;
    for (const plant_node *n = plant_foot(p, stem); n < plant_tip(p, stem); n++) {
        vec3 step = v3_sub(n[1].position, n->position);
        float t = v3_dot(v3_sub(point, n->position), step) / max_f(v3_dot(step, step), 1e-20f);
        plant_node at = plant_node_between(n, n + 1, saturate(t));
        if (v3_distance(at.position, point) >= least) continue;
        least = v3_distance(at.position, point);
        distance = at.distance;
    }
    return distance;
}

/* The exact distance holds only while it agrees with the plain one, which a person may change. */
static float distance_at(const plant *p, uint32_t stem, saved_spot spot)
{
    if (spot.distance.present && along_stem(p, stem, spot.distance.value) == spot.along.value)
        return spot.distance.value;
    return plant_foot(p, stem)->distance +
           clamp_f(spot.along.value, 0.0f, plant_stem_length(p, stem));
}

static float start_on(builder *b, uint32_t stem, saved_spot spot, vec3 point)
{
    return spot.along.present ? distance_at(&b->saved->plant, stem, spot)
                              : nearest_distance(b, stem, point);
}

static bool is_search_bounded(const builder *b, const char *list, uint32_t index)
{
    return b->nodes_searched <= MAX_SAVED_SEARCH ||
           REFUSE(b, list, index, "attachment",
                  "takes too long to find: its stems have too many nodes for all that they bear");
}

/* ---- Stems ---- */

/* Returns how many there are, less any that repeat the one before. */
static uint32_t take_nodes(const stem_entry *e, plant_node *nodes)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < e->node_count; i++) {
        const float *n = e->nodes[i].parts;
        nodes[count] = (plant_node){v3(n[0], n[1], n[2]), .radius = n[3]};
        count += !count || v3_distance(nodes[count].position, nodes[count - 1].position) > SHORTEST;
    }
    return count;
}

static bool check_nodes(const builder *b, uint32_t index)
{
    const stem_entry *e = &b->entries->stems[index];
    for (uint32_t i = 0; i < e->node_count; i++) {
        if (e->nodes[i].parts[3] < 0.0f)
            return REFUSE(b, "stems", index, path_to_item("nodes", i).text,
                          "its last number is a radius, which must not be negative");
    }
    for (uint32_t i = 1; i < e->distance_count; i++) {
        if (e->distances[i] < e->distances[i - 1])
            return REFUSE(b, "stems", index, path_to_item("distances", i).text,
                          "must not be less than the one before");
    }
    return true;
}

static bool is_on_axis(const builder *b, uint32_t stem, float distance, vec3 point)
{
    const plant *p = &b->saved->plant;
    return v3_distance(plant_node_at(p, stem, distance).position, point) <=
           OFF_AXIS * (b->size + v3_length(point) + along_stem(p, stem, distance));
}

/* The parent's distance where a stem with this first node starts. */
static float attachment_of(builder *b, const stem_entry *e, uint32_t parent, vec3 foot)
{
    /* A trunk's distances are 0 at the ground. */
    if (parent == NO_STEM)
        return e->start.distance.present ? e->start.distance.value : min_f(foot.y, 0.0f);
    b->nodes_searched += b->saved->plant.stems[parent].node_count;
    float stated = start_on(b, parent, e->start, foot);
    return is_on_axis(b, parent, stated, foot) ? stated : nearest_distance(b, parent, foot);
}

/* A stem that starts at the tip of one that nothing carries on yet. */
static bool seems_to_continue(const plant *p, const plant_stem *stem)
{
    const plant_node *tip = plant_tip(p, stem->parent);
    return p->stems[stem->parent].continuation == NO_STEM &&
           tip->distance - stem->attachment <= AT_THE_TIP * tip->radius;
}

static plant_stem describe_stem(builder *b, const stem_entry *e, uint32_t parent, vec3 foot)
{
    const plant *p = &b->saved->plant;
    const plant_stem *above = parent == NO_STEM ? NULL : &p->stems[parent];
    plant_stem stem = e->stem;
    stem.parent = parent;
    stem.attachment = attachment_of(b, e, parent, foot);
    if (!place_from_id(e->id, &stem.place))
        stem.place = (stem_place){.number = above ? above->child_count : p->stem_count};
    if (!e->has_role || !above) stem.role = above ? MIDORI_STEM_BRANCH : MIDORI_STEM_TRUNK;
    if (!e->has_key) stem.key = hash_mix(hash_fnv1a(e->id));
    if (above && !e->has_key && !e->has_continues) stem.continues = seems_to_continue(p, &stem);
    stem.continues = stem.continues && above;
    uint32_t next_level = above ? min_u(above->level + !stem.continues, UINT8_MAX) : 0;
    stem.level = (uint8_t)(e->level.present ? e->level.value : next_level);
    stem.lobes = (uint8_t)e->lobes;
    stem.clump = e->clump.present                    ? e->clump.value
                 : above && stem.level > CLUMP_LEVEL ? above->clump
                                                     : p->clump_count;
    return stem;
}

static bool add_stem(builder *b, uint32_t index)
{
    plant *p = &b->saved->plant;
    const stem_entry *e = &b->entries->stems[index];
    uint32_t parent = *e->parent ? stem_index_find(&b->ids, hash_fnv1a(e->parent)) : NO_STEM;
    if (*e->parent && parent == NO_STEM)
        return REFUSE(b, "stems", index, "parent", "no earlier stem has the id \"%.80s\"",
                      e->parent);
    if (!stem_index_add(&b->ids, hash_fnv1a(e->id), index))
        return REFUSE(b, "stems", index, "id", "an earlier stem is \"%.80s\" too", e->id);
    if (!check_nodes(b, index)) return false;

    const arena_mark mark = arena_save(b->scratch);
    plant_node *nodes = ARENA_NEW(b->scratch, plant_node, e->node_count + 1);
    if (!nodes) return fail_out_of_memory(b->error);
    nodes++; /* to leave room for one on the parent's axis */
    uint32_t count = take_nodes(e, nodes);
    if (count < 2)
        return REFUSE(b, "stems", index, "nodes", "needs two nodes or more, in different places");
    plant_stem described = describe_stem(b, e, parent, nodes->position);
    if (parent != NO_STEM && !is_on_axis(b, parent, described.attachment, nodes->position)) {
        nodes[-1] = (plant_node){plant_node_at(p, parent, described.attachment).position,
                                 .radius = nodes->radius};
        nodes--;
        count++;
    }
    if (plant_add_stem(p, described, nodes, count) == NO_STEM) return false;
    arena_restore(b->scratch, mark);

    plant_stem *stem = &p->stems[index];
    for (uint32_t i = 0; e->distance_count == count && i < count; i++)
        p->nodes[stem->first_node + i].distance = e->distances[i];
    stem->has_died = e->death.along.present || stem->is_soil;
    if (stem->is_soil) stem->end = END_TIP;
    if (stem->has_died) stem->dead_from = distance_at(p, index, e->death);
    /* The mesher would draw a living part as bark, and then again as earth. */
    if (stem->is_soil) stem->dead_from = min_f(stem->dead_from, plant_foot(p, index)->distance);
    return is_search_bounded(b, "stems", index);
}

static void note_new_ids(builder *b)
{
    char id[MIDORI_STEM_ID_SIZE];
    for (uint32_t i = 0; i < b->entries->stem_count && !b->saved->notes[0]; i++) {
        plant_stem_id(&b->saved->plant, i, id);
        if (strcmp(id, b->entries->stems[i].id) == 0) continue;
        b->saved->notes[0] = arena_format(
            b->memory,
            "the skeleton's stems get Midori's own ids, such as \"%s\" for stems[%u]; edits need "
            "those, which --skeleton lists",
            id, i);
    }
}

/* ---- Organs ---- */

static uint16_t prototype_of(const builder *b, const char *kind, bool is_second)
{
    const char *const *kinds = b->saved->history.kinds;
    for (uint16_t i = 0; kinds[i]; i++) {
        if (strcmp(kinds[i], kind) != 0) continue;
        if (!is_second) return i;
        is_second = false;
    }
    return NO_PROTOTYPE;
}

static bool is_unit(vec3 v)
{
    return fabsf(v3_length(v) - 1.0f) < ROUNDING;
}

static void square_up(plant_organ *o)
{
    if (!is_unit(o->axis)) o->axis = v3_unit_or(o->axis, VEC3_UP);
    if (is_unit(o->normal) && fabsf(v3_dot(o->axis, o->normal)) < ROUNDING) return;
    o->normal = v3_across(v3_unit_or(o->normal, VEC3_UP), o->axis);
}

static bool take_outline(builder *b, uint32_t index, plant_organ *o)
{
    const organ_entry *e = &b->entries->organs[index];
    if (e->outline_count < 3)
        return REFUSE(b, "organs", index, "outline", "a polygon needs three corners or more");
    if (!b->outlines) b->outlines = ARENA_NEW(b->memory, plant_outline, b->entries->organ_count);
    const vec3 *points = arena_copy(b->memory, e->outline, e->outline_count, sizeof(vec3));
    if (!b->outlines || !points) return fail_out_of_memory(b->error);
    o->variant = b->saved->plant.outline_count++;
    b->outlines[o->variant] = (plant_outline){points, e->outline_count, e->color};
    b->saved->plant.outlines = b->outlines;
    return true;
}

static bool add_organ(builder *b, uint32_t index)
{
    const organ_entry *e = &b->entries->organs[index];
    plant_organ o = e->organ;
    o.stem = stem_index_find(&b->ids, hash_fnv1a(e->stem));
    if (o.stem == NO_STEM)
        return REFUSE(b, "organs", index, "stem", "no stem has the id \"%.80s\"", e->stem);
    o.prototype = prototype_of(b, e->kind, e->is_second);
    if (o.prototype == NO_PROTOTYPE) {
        if (!b->saved->notes[1])
            b->saved->notes[1] = arena_format(
                b->memory,
                "the skeleton's organs[%u], and any like it, are left out: this kind of "
                "recipe has no such kind of organ",
                index);
        return true;
    }
    if (strcmp(e->kind, TRACED_KIND) == 0 && !take_outline(b, index, &o)) return false;
    o.distance = start_on(b, o.stem, e->start, o.position);
    square_up(&o);
    b->saved->organ_counts[o.prototype]++;
    return is_search_bounded(b, "organs", index) && plant_add_organ(&b->saved->plant, &o);
}

/* ---- History ---- */

static void measure_orders(saved_skeleton *s)
{
    double squares[MAX_PROTOTYPES] = {0};
    for (uint32_t i = 0; i < s->plant.organ_count; i++)
        squares[s->plant.organs[i].prototype] += square(s->plant.organs[i].size);
    for (uint32_t i = 0; i < MAX_PROTOTYPES; i++) {
        uint32_t count = s->organ_counts[i];
        if (count && !s->history.orders[i].count)
            s->history.orders[i] = (organ_order){count, .size = sqrtf((float)(squares[i] / count))};
    }
}

static void take_history(builder *b)
{
    const skeleton_entries *e = b->entries;
    plant_history *h = &b->saved->history;
    b->saved->has_orders = e->has_orders;
    for (const order_entry *o = e->orders; e->order_count && o < e->orders + e->order_count; o++) {
        uint16_t prototype = prototype_of(b, o->kind, o->is_second);
        if (prototype != NO_PROTOTYPE) h->orders[prototype] = o->order;
    }
    measure_orders(b->saved);
    const char **lines = ARENA_NEW(b->memory, const char *, h->shaped_count);
    for (uint32_t i = 0; lines && i < h->shaped_count; i++)
        lines[i] = arena_string(b->memory, h->shaped[i], strlen(h->shaped[i]));
    h->shaped = lines;
}

static bool build(builder *b, const char *const *kinds)
{
    const skeleton_entries *e = b->entries;
    plant *p = &b->saved->plant;
    *p = (plant){.memory = b->memory, .error = b->error};
    b->saved->history = e->history;
    b->saved->history.kinds = kinds;
    uint32_t nodes = 0;
    box3 bounds = BOX3_EMPTY;
    for (const stem_entry *stem = e->stems; stem < e->stems + e->stem_count; stem++) {
        nodes += stem->node_count;
        for (uint32_t i = 0; i < stem->node_count; i++) {
            const float *at = stem->nodes[i].parts;
            bounds = box3_add(bounds, v3(at[0], at[1], at[2]));
        }
    }
    b->size = nodes ? v3_length(box3_size(bounds)) : 0.0f;
    if (!plant_reserve(p, e->stem_count, nodes, e->organ_count)) return false;
    if (!stem_index_open(&b->ids, e->stem_count, b->scratch)) return fail_out_of_memory(b->error);
    for (uint32_t i = 0; i < e->stem_count; i++) {
        if (!add_stem(b, i)) return false;
    }
    if (!plant_part_namesakes(p, b->scratch)) return fail_out_of_memory(b->error);
    note_new_ids(b);
    for (uint32_t i = 0; i < e->organ_count; i++) {
        if (!add_organ(b, i)) return false;
    }
    take_history(b);
    p->error = NULL;
    return !b->memory->failed || fail_out_of_memory(b->error);
}

const saved_skeleton *saved_open(const char *path, const char *const *kinds,
                                 const midori_kit_options *options, arena *memory,
                                 midori_error *error)
{
    const uint8_t *data = NULL;
    size_t size = 0;
    if (!kit_read_file(options, "skeleton", path, &data, &size, error)) return NULL;
    saved_skeleton *saved = ARENA_ZERO(memory, saved_skeleton, 1);
    if (!saved) return NULL_OUT_OF_MEMORY(error);

    arena scratch = {0};
    midori_error cause = {0};
    skeleton_entries entries = {0};
    builder b = {saved, &entries, .memory = memory, .scratch = &scratch, .error = &cause};
    bool ok =
        entries_read(&entries, (const char *)data, size, &scratch, &cause) && build(&b, kinds);
    arena_free(&scratch);
    if (ok) return saved;
    if (cause.kind == MIDORI_ERROR_MEMORY) return NULL_OUT_OF_MEMORY(error);
    /* The message may quote the file, so it goes the way of a recipe's. */
    problems p = {.options = &(midori_parse_options){0}};
    FAULT(&p, NULL, "skeleton", "\"%s\": %s%s%s", path, cause.field, *cause.field ? ": " : "",
          cause.message);
    if (error) *error = p.first_fault;
    return NULL;
}
