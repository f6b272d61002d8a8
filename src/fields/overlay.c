/* States and overrides: changes to a value tree before it is read. */
#include "adapters/text/toml_read.h"
#include "fields/field.h"
#include "fields/text.h"

#include <string.h>

/* Tables merge key by key; any other value replaces what was there. */
static void merge(arena *scratch, value *target, const value *overlay)
{
    if (target->type != VALUE_TABLE || overlay->type != VALUE_TABLE) {
        value replaced = *overlay;
        replaced.key = target->key;
        replaced.next = target->next;
        *target = replaced;
        return;
    }
    for (const value *member = overlay->first; member; member = member->next) {
        value *old = value_member(target, member->key);
        if (!old) old = value_add(scratch, target, member->key, VALUE_BOOL);
        if (old) merge(scratch, old, member);
    }
}

static void mark_from_state(value *v)
{
    for (value *member = v->first; member; member = member->next) {
        member->from_state = true;
        mark_from_state(member);
    }
}

/* `at` is the key that chose it. */
static void apply_state(value *source, const value *at, arena *scratch, problems *p)
{
    const char *name = at->text;
    value *states = value_member(source, "states"), *state = value_member(states, name);
    phrase path = path_to_member("states", text_is_utf8(name) ? name : "?");
    if (value_member(state, "states")) {
        FAULT(p, value_member(state, "states"), path.text, "a state cannot hold states");
    } else if (value_member(state, "state")) {
        FAULT(p, value_member(state, "state"), path.text, "a state cannot choose another");
    } else if (value_member(state, BASE_KEY)) {
        FAULT(p, value_member(state, BASE_KEY), path.text, "a state cannot have its own " BASE_KEY);
    } else if (state) {
        mark_from_state(state);
        if (state->type == VALUE_TABLE) merge(scratch, source, state);
    } else if (strcmp(name, "none") == 0) {
        return;
    } else if (states && states->type == VALUE_TABLE && states->first) {
        phrase names = {0};
        for (const value *s = states->first; s; s = s->next) {
            phrase_add(&names, "%s%s", s->key, s->next ? ", " : "");
        }
        FAULT(p, at, path.text, "unknown state (available: %s)", names.text);
    } else {
        FAULT(p, at, path.text, "unknown state (the document defines no states)");
    }
}

/* ---- Overrides ---- */

typedef struct override {
    const field *root;
    const char *path, *text;
    arena *scratch;
    problems *problems;
} override;

static const char *trimmed(arena *scratch, const char *start, const char *end)
{
    while (start < end && strchr(TEXT_SPACES, *start)) start++;
    while (start < end && strchr(TEXT_SPACES, end[-1])) end--;
    return arena_string(scratch, start, (size_t)(end - start));
}

static void mark_overridden(value *v)
{
    v->overridden = true;
    v->line = v->column = 0;
    for (value *member = v->first; member; member = member->next) mark_overridden(member);
}

/* The field that the override names, or NULL after a fault. */
static const field *find_field(const override *o)
{
    const field *f = o->root;
    const char *rest = o->path;
    path_step step;
    while (f->type != FIELD_IDLE && path_take(&rest, &step)) {
        const field *next = field_step(f, &step);
        if (!next) {
            FAULT(o->problems, NULL, o->path, "%s",
                  step.is_index ? "only a list can have an [index]"
                  : f->item     ? "a list needs an index, such as [0]"
                                : field_unknown_key(o->root, f, step.key.text).text);
            return NULL;
        }
        if (next->type == FIELD_STATES) {
            FAULT(o->problems, NULL, o->path,
                  "overrides apply after the state; name the key itself");
            return NULL;
        }
        f = next;
    }
    if (f->type == FIELD_IDLE) {
        WARN(o->problems, NULL, o->path, "has no effect yet");
        return NULL;
    }
    if (!*rest && f != o->root) return f;
    FAULT(o->problems, NULL, o->path, "an override's key must be a path, such as trunk.height");
    return NULL;
}

/* TOML if it is that, and otherwise the text as it stands. NULL if out of memory. */
static value *parse_value(const override *o, const field *f)
{
    const char *line = arena_format(o->scratch, "v = %s", o->text);
    if (!line) return NULL;
    midori_error fault = {0};
    const value *table = toml_read(o->scratch, line, strlen(line), &fault);
    if (fault.kind == MIDORI_ERROR_MEMORY) {
        o->scratch->failed = true;
        return NULL;
    }
    value *v = table && table->count == 1 ? table->first : NULL;
    if (v && (f->type != FIELD_TEXT || v->type == VALUE_TEXT)) return v;

    v = value_add(o->scratch, NULL, NULL, VALUE_TEXT);
    if (!v) return NULL;
    v->text = o->text;
    bool wants_number = f->type == FIELD_NUMBER || f->type == FIELD_COUNT;
    if (wants_number && text_to_number(o->text, &v->number)) v->type = VALUE_NUMBER;
    return v;
}

/* An empty table or list. A tuple starts as its default, so that one item can be set alone. */
static value *add_container(const override *o, value *parent, const field *f)
{
    value *added = value_add(o->scratch, parent, f->key, f->item ? VALUE_LIST : VALUE_TABLE);
    for (uint32_t i = 0; added && f->type == FIELD_TUPLE && i < f->most_items; i++) {
        value *item = value_add(o->scratch, added, NULL, VALUE_NUMBER);
        if (item) item->number = field_initial(f, i);
    }
    if (added) mark_overridden(added);
    return added;
}

/* The value that the override names, made if need be. One past a list's end adds an item. */
static value *find_target(const override *o, value *at)
{
    const field *f = o->root;
    const char *rest = o->path;
    for (path_step step; at && path_take(&rest, &step);) {
        /* The text has the wrong type here, which reading it will report. */
        if (at->type != (step.is_index ? VALUE_LIST : VALUE_TABLE)) return NULL;
        if (step.is_index && step.index >= at->count + (f->type == FIELD_LIST)) {
            FAULT(o->problems, NULL, o->path, "no such entry: the list has %u", at->count);
            return NULL;
        }
        f = field_step(f, &step);
        value *next = step.is_index ? value_item(at, step.index) : value_member(at, f->key);
        at = next ? next : add_container(o, at, f);
    }
    return at;
}

static void apply_override(const field *root, value *source, const char *assignment, arena *scratch,
                           problems *p)
{
    if (!text_is_utf8(assignment)) {
        FAULT(p, NULL, "override", "is not UTF-8 text");
        return;
    }
    const char *equals = strchr(assignment, '=');
    if (!equals) {
        FAULT(p, NULL, assignment, "an override must be KEY=VALUE, such as trunk.height=12");
        return;
    }
    override o = {.root = root, .scratch = scratch, .problems = p};
    o.path = trimmed(scratch, assignment, equals);
    o.text = trimmed(scratch, equals + 1, equals + strlen(equals));
    const field *f = o.path && o.text ? find_field(&o) : NULL;
    value *given = f ? parse_value(&o, f) : NULL;
    value *target = given ? find_target(&o, source) : NULL;
    if (!target) return;
    mark_overridden(given);
    merge(scratch, target, given);
}

static bool sets_key(const char *assignment, const char *key)
{
    const char *at = assignment + strspn(assignment, TEXT_SPACES);
    if (strncmp(at, key, strlen(key)) != 0) return false;
    at += strlen(key);
    return at[strspn(at, TEXT_SPACES)] == '=';
}

/* These decide what the other overrides are applied to. */
static bool comes_first(const char *assignment)
{
    return sets_key(assignment, "state") || sets_key(assignment, BASE_KEY);
}

bool fields_apply_options(const field *root, value *source, arena *scratch, problems *p)
{
    const midori_parse_options *options = p->options;
    for (uint32_t i = 0; i < options->override_count; i++) {
        if (comes_first(options->overrides[i]))
            apply_override(root, source, options->overrides[i], scratch, p);
    }
    if (scratch->failed || !fields_inherit(root, source, scratch, p)) return false;
    value *chosen = value_member(source, "state");
    if (options->state) {
        if (!chosen) chosen = value_add(scratch, source, "state", VALUE_TEXT);
        if (!chosen) return false;
        merge(scratch, chosen, &(value){.type = VALUE_TEXT, .text = options->state});
    }
    if (chosen && chosen->type == VALUE_TEXT && *chosen->text)
        apply_state(source, chosen, scratch, p);
    for (uint32_t i = 0; i < options->override_count; i++) {
        if (!comes_first(options->overrides[i]))
            apply_override(root, source, options->overrides[i], scratch, p);
    }
    return !scratch->failed;
}
