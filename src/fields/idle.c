/* Warns of keys that have no effect. Each rule's keys are matched against those that the recipe
 * sets. A key from a state or an override warns at once. A key from the text itself may be there
 * for another state, so the text is first read again under each state, and the key warns only if it
 * is idle in all. */
#include "fields/idle.h"

#include "base/error.h"
#include "fields/field.h"

#include <string.h>

enum { MAX_STATES_READ = 16 };

value *value_at(const value *source, const char *path)
{
    value *at = (value *)source;
    for (path_step step; path_take(&path, &step);)
        at = step.is_index ? value_item(at, step.index) : value_member(at, step.key.text);
    return at;
}

/* What gives a value, in the order in which they apply. */
typedef enum source_layer { FROM_PRESET, FROM_TEXT, FROM_STATE, FROM_OVERRIDE } source_layer;

/* A table counts as the latest of its members. */
static source_layer layer_of(const value *v)
{
    source_layer layer = v->inherited ? FROM_PRESET : FROM_TEXT;
    if (v->from_state) layer = FROM_STATE;
    if (v->overridden) layer = FROM_OVERRIDE;
    for (const value *member = v->first; member; member = member->next) {
        source_layer own = layer_of(member);
        if (own > layer) layer = own;
    }
    return layer;
}

bool is_given_later(const value *a, const value *b)
{
    return a && !a->rejected && (!b || layer_of(a) > layer_of(b));
}

/* ---- Other readings ---- */

static void read_again(problems *p, const char *state)
{
    writer *paths = &p->rereading->idle_paths;
    size_t start = paths->size;
    problems quiet = {.options = &(midori_parse_options){.state = state}, .idle_paths = paths};
    p->rereading->read(p->rereading->user, &quiet);
    if (quiet.fault_count) paths->size = start;
    if (!quiet.fault_count) writer_text(paths, "\f");
    if (paths->failed) fail_out_of_memory(&quiet.first_fault);
    if (quiet.first_fault.kind == MIDORI_ERROR_MEMORY) report_error(p, &quiet.first_fault);
}

static bool is_within(const char *path, const char *table, size_t length)
{
    return !strncmp(path, table, length) && (!path[length] || strchr(".[", path[length]));
}

static bool is_used_otherwise(const value *source, const char *path, problems *p)
{
    rereading *r = p->rereading;
    if (!r) return false;
    if (!r->is_done) {
        const value *states = value_member(source, "states"),
                    *state = states ? states->first : NULL;
        r->is_done = true;
        if (value_member(source, "state") || p->options->override_count) read_again(p, "");
        for (int i = 0; state && state->key && i < MAX_STATES_READ; i++, state = state->next)
            read_again(p, state->key);
    }
    const char *text = (const char *)r->idle_paths.data;
    bool is_idle = false;
    for (size_t at = 0; at < r->idle_paths.size && !r->idle_paths.failed; at++) {
        if (text[at] == '\f' && !is_idle) return true;
        size_t length = strcspn(text + at, "\n\f");
        is_idle = text[at] != '\f' && (is_idle || is_within(path, text + at, length));
        at += length;
    }
    return false;
}

/* ---- Rules ---- */

typedef struct rule_check {
    const value *source;
    const idle_rule *rule;
    size_t prefix_length;
    problems *problems;
} rule_check;

typedef enum match { MATCH_NONE, MATCH_INSIDE, MATCH_WHOLE } match;

/* MATCH_INSIDE means that `path` is a table, and that the rule names only some of its keys. */
static match match_of(const char *keys, const char *path)
{
    size_t own = strlen(path);
    match found = MATCH_NONE;
    for (size_t length; *(keys += strspn(keys, " ")); keys += length) {
        bool is_exception = *keys == '!';
        keys += is_exception;
        length = strcspn(keys, " ");
        bool is_named = keys[length - 1] == '*' ? !strncmp(path, keys, length - 1)
                                                : is_within(path, keys, length);
        if (is_named) return is_exception ? MATCH_NONE : found ? found : MATCH_WHOLE;
        if (own < length && keys[own] == '.' && !strncmp(path, keys, own)) found = MATCH_INSIDE;
    }
    return found;
}

static void warn(const rule_check *s, value *v, const char *path)
{
    problems *p = s->problems;
    v->is_judged = true;
    if (p->idle_paths) {
        writer_format(p->idle_paths, "%s\n", path);
    } else if (value_is_inherited(v)) {
        return;
    } else if (layer_of(v) > FROM_TEXT ||
               (!p->lists_every_key && !is_used_otherwise(s->source, path, p))) {
        WARN(p, v, path, "has no effect: %s", s->rule->why);
    }
}

static bool is_all_from_text(const value *v)
{
    for (const value *member = v->first; member; member = member->next) {
        if (!is_all_from_text(member)) return false;
    }
    return !v->inherited && !v->from_state && !v->overridden;
}

static void check_table(const rule_check *s, const value *table, const char *path)
{
    for (value *v = table->type == VALUE_TABLE ? table->first : NULL; v; v = v->next) {
        if (v->rejected || v->is_judged) continue;
        phrase own = path_to_member(path, v->key);
        match m = match_of(s->rule->keys, own.text + s->prefix_length);
        /* A key that was set on top of the text or a preset is named itself, not by its table. */
        if (m == MATCH_INSIDE ||
            (m && v->type == VALUE_TABLE && v->first && !is_all_from_text(v))) {
            check_table(s, v, own.text);
        } else if (m) {
            warn(s, v, own.text);
        }
    }
}

void warn_of_idle(const value *source, const char *path, const idle_rule *rules, size_t count,
                  problems *p)
{
    const value *table = value_at(source, path);
    for (size_t i = 0; table && !table->rejected && i < count; i++) {
        rule_check s = {source, &rules[i], *path ? strlen(path) + 1 : 0, p};
        if (rules[i].is_idle) check_table(&s, table, path);
    }
}
