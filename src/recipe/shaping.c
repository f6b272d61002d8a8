/* The rules that span more than one row of the shaping keys. */
#include "recipe/shaping.h"

#include "fields/idle.h"

#define SHORTEST_CURVE 0.01f /* metres */
#define SHORTEST_CLIP 0.05f  /* of its top's height */

bool shaping_kills(const shaping_recipe *s)
{
    bool kills = s->condition != CONDITION_HEALTHY || s->dieback > 0.0f ||
                 s->site.crowding > 0.0f || s->site.wind > 0.0f || s->site.side_light > 0.0f;
    for (uint32_t i = 0; i < s->edit_count; i++) kills |= s->edits[i].action == EDIT_KILL;
    return kills;
}

bool shaping_wounds(const shaping_recipe *s)
{
    bool wounds = shaping_kills(s) || s->pruning.mode != PRUNING_NONE;
    for (uint32_t i = 0; i < s->edit_count; i++) wounds |= s->edits[i].action <= EDIT_KILL;
    return wounds;
}

static bool is_sound(const value *v)
{
    for (const value *member = v ? v->first : NULL; member; member = member->next) {
        if (!is_sound(member)) return false;
    }
    return v && !v->rejected;
}

/* A trunk's curve starts at the origin, whatever its first point. */
static void check_curve(const drawn_curve *c, bool is_trunk, const value *source, const char *path,
                        problems *p)
{
    const value *points = value_at(source, path);
    if (!is_sound(points) || (is_trunk && !c->point_count)) return;
    if (!is_trunk && c->point_count < 2) {
        FAULT(p, points, path,
              "needs two points or more: where the limb starts, and where it ends");
        return;
    }
    float length = is_trunk ? v3_length(c->points[0]) : 0.0f;
    for (uint32_t i = 1; i < c->point_count; i++)
        length += v3_distance(c->points[i], c->points[i - 1]);
    if (length < SHORTEST_CURVE) FAULT(p, points, path, "the points are all in one place");
}

/* Such as "0/3.1/t2", or "#" and a hash before that. */
static bool is_stem_id(const char *id)
{
    if (*id == '#' && strspn(id + 1, "0123456789abcdef") == 16 && id[17] == '/') id += 18;
    for (;; id++) {
        id += *id >= 'a' && *id <= 'z';
        size_t digits = strspn(id, "0123456789");
        if (digits && id[digits] == '.') id += digits + 1, digits = strspn(id, "0123456789");
        id += digits;
        if (!digits || *id != '/') return digits && !*id;
    }
}

static void check_edit(stem_edit *e, const value *source, const char *path, problems *p)
{
    const value *table = value_at(source, path);
    if (!is_sound(table) || !value_member(table, "action")) return;
    e->line = table->line;
    if (*e->stem && !is_stem_id(e->stem)) {
        FAULT(p, value_member(table, "stem"), path_to_member(path, "stem").text,
              "must be a stem's id, such as \"0/3\"; --skeleton lists them");
    }
    bool takes_amount = e->action == EDIT_SCALE || e->action == EDIT_FOLIAGE;
    const char *action = value_text(table, "action");
    if (takes_amount && !e->amount.present) {
        FAULT(p, table, path_to_member(path, "amount").text, "%s needs a factor, such as 1.5",
              action);
    } else if (e->action == EDIT_SCALE && e->amount.value < 0.05f) {
        FAULT(p, value_member(table, "amount"), path_to_member(path, "amount").text,
              "must be at least 0.05; to take the stem off, use action = \"remove\"");
    }
    if (e->action == EDIT_BEND && !(v3_length(e->toward) > 1e-6f)) {
        FAULT(p, e->has_toward ? value_member(table, "toward") : table,
              path_to_member(path, "toward").text, "bend needs a direction, such as [1, 0.2, 0]");
    }
    const idle_rule rules[] = {
        {"amount", !takes_amount, "only scale and foliage take an amount"},
        {"toward", e->action != EDIT_BEND, "only bend takes a direction"},
        {"at", e->action == EDIT_REMOVE, "remove takes the whole stem; cut leaves a stub"},
    };
    WARN_OF_IDLE(source, path, rules, p);
}

static void check_keep_out(const box3 *b, const value *source, const char *path, problems *p)
{
    const value *table = value_at(source, path);
    vec3 low = v3_min(b->min, b->max), high = v3_max(b->min, b->max);
    if (is_sound(table) && low.x <= 0.0f && high.x >= 0.0f && low.z <= 0.0f && high.z >= 0.0f &&
        low.y <= 0.0f && high.y > 0.0f)
        FAULT(p, table, path, "holds the plant's foot, which is at 0, 0, 0; move the box aside");
}

void clip_check_skirt(float skirt, float height, const value *source, const char *table,
                      problems *p)
{
    const value *own = value_member(source, table), *at = value_member(own, "skirt_clearance");
    if (height - skirt < SHORTEST_CLIP * height)
        FAULT(p, at ? at : own, path_to_member(table, "skirt_clearance").text,
              "must be well under the height, which is measured from the ground too");
}

static void check_clip(clip_recipe *c, const value *source, problems *p)
{
    const value *table = value_member(source, "clip");
    if (!c->present || c->is_planted || !is_sound(table)) return;
    if (*c->mesh && is_given_later(value_member(table, "mesh"), value_member(table, "shape")))
        c->shape = HULL_MESH;
    if (c->shape == HULL_MESH && !*c->mesh)
        FAULT(p, table, "clip.mesh", "a mesh's file is needed for shape = \"mesh\"");
    if (c->height.present && c->skirt_clearance.present)
        clip_check_skirt(c->skirt_clearance.value, c->height.value, source, "clip", p);
    const idle_rule rules[] = {
        {"mesh", c->shape != HULL_MESH, "clip.shape is not \"mesh\""},
        {"bevel", c->shape == HULL_BALL, "a ball has no edges"},
        {"bevel", c->shape == HULL_MESH, "the mesh gives the edges"},
    };
    WARN_OF_IDLE(source, "clip", rules, p);
}

static void warn_of_idle_keys(const shaping_recipe *s, const value *source, problems *p)
{
    const site_recipe *site = &s->site;
    const pruning_recipe *pruning = &s->pruning;
    bool regrows = pruning->mode > PRUNING_CROWN_LIFT;
    const idle_rule rules[] = {
        {"site.lean site.lean_direction", s->trunk.point_count > 0, "trunk.points replaces it"},
        {"site.wind_direction", site->wind == 0.0f, "site.wind is 0"},
        {"site.lean_direction", site->lean == 0.0f, "site.lean is 0"},
        {"site.light_direction", site->side_light == 0.0f, "site.side_light is 0"},
        {"site.slope_direction", site->slope == 0.0f, "site.slope is 0"},
        {"obstacle_*", !*s->obstacle.file, "there is no obstacle"},
        {"pruning.lift_height", pruning->mode != PRUNING_CROWN_LIFT,
         "pruning.mode is not \"crown_lift\""},
        {"pruning.mode", pruning->mode == PRUNING_CROWN_LIFT && pruning->lift_height == 0.0f,
         "pruning.lift_height is 0"},
        {"pruning.cut_height pruning.regrowth_per_stub", !regrows,
         "this pruning.mode cuts no stubs"},
        {"pruning.regrowth_length", !regrows && !pruning->epicormic_count, "nothing regrows"},
    };
    WARN_OF_IDLE(source, "", rules, p);
}

static void warn_of_clipped_levels(const value *source, problems *p)
{
    const idle_rule rules[] = {{"leaf_geometry leaf_reduction crown_impostor", true,
                                "a clipped plant keeps its surface of leaves at every level"}};
    const value *levels = value_at(source, "lod.levels");
    for (uint32_t i = 0; value_item(levels, i); i++)
        WARN_OF_IDLE(source, path_to_item("lod.levels", i).text, rules, p);
}

void shaping_finish(shaping_recipe *s, const value *source, problems *p)
{
    check_curve(&s->trunk, true, source, "trunk.points", p);
    for (uint32_t i = 0; i < s->limb_count; i++)
        check_curve(&s->limbs[i].curve, false, source, phrase_of("limbs[%u].points", i).text, p);
    for (uint32_t i = 0; i < s->edit_count; i++)
        check_edit(&s->edits[i], source, path_to_item("edits", i).text, p);
    for (uint32_t i = 0; i < s->keep_out_count; i++)
        check_keep_out(&s->keep_out[i], source, path_to_item("keep_out", i).text, p);
    /* Words match whatever their hyphens, so "-z" would pass for "z". */
    if (*value_text(source, "obstacle_up") == '-')
        FAULT(p, value_member(source, "obstacle_up"), "obstacle_up", "must be y or z");
    check_clip(&s->clip, source, p);
    warn_of_idle_keys(s, source, p);
    if (s->clip.present) warn_of_clipped_levels(source, p);
}
