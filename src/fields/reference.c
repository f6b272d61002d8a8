/* A field table as a Markdown reference page. */
#include "fields/field.h"

#include <string.h>

static const char introduction[] = "`midori schema` generates this page, so do not edit it.\n";

static const char rules_of_recipes[] =
    "\n"
    "- A key that is left out takes its default. An unknown key gives a warning, as does one that "
    "has no effect in its recipe.\n"
    "- Words match in any letter case. An sRGB colour is `[red, green, blue]`, each 0 to 1.\n"
    "- `--set KEY=VALUE` overrides any key by its path, after `--state`. The value is TOML, or "
    "else plain text. Entries of a list count from 0, in the order of the file.\n";

enum { MAX_SECTIONS = 64, MIN_SHARED_ROWS = 8 };

/* The tables that a page has so far. A later one points to these for the rows that it repeats. */
typedef struct sections {
    const field *tables[MAX_SECTIONS];
    phrase paths[MAX_SECTIONS];
    uint32_t count;
} sections;

static const field *table_of(const field *f)
{
    if (f->type == FIELD_LIST) f = f->item;
    return f->members ? f : NULL;
}

/* `tables` are the `count` neighbours that share this row. */
static bool varies(const field *f, const field *tables, uint32_t count)
{
    for (uint32_t i = 1; i < count; i++) {
        if (field_initial(f, tables[i].variant) != field_initial(f, tables->variant)) return true;
    }
    return false;
}

static void write_default(writer *out, const field *f, const field *tables, uint32_t count)
{
    if (f->required || f->derived || f->optional) {
        writer_text(out, f->required ? "required" : f->derived ? f->derived : "none");
    } else if (f->type == FIELD_NUMBER || f->type == FIELD_COUNT) {
        for (uint32_t i = 0; i < (varies(f, tables, count) ? count : 1); i++) {
            double initial = field_initial(f, tables[i].variant);
            writer_format(out, "%s%s", i ? " / " : "", field_number_text(f, initial).text);
        }
    } else if (f->type == FIELD_TUPLE) {
        for (uint32_t i = 0; i < f->most_items; i++) {
            phrase item = field_number_text(f->item, field_initial(f, i));
            writer_format(out, "%s%s", i ? ", " : "[", item.text);
        }
        writer_text(out, "]");
    } else if (f->type == FIELD_WORD) {
        writer_format(out, "`%s`", field_word(f, (uint32_t)f->initial));
    } else if (f->initial_text) {
        writer_format(out, "`%s`", f->initial_text);
    } else if (f->type == FIELD_BOOL) {
        writer_text(out, f->initial != 0 ? "true" : "false");
    } else {
        writer_text(out, "empty");
    }
}

static void write_range(writer *out, const field *f)
{
    if (f->low <= -(double)UINT32_MAX) {
        writer_text(out, "any number");
        return;
    }
    if (f->type == FIELD_COUNT) writer_text(out, "whole, ");
    writer_text(out, f->rule == RULE_POSITIVE ? "above 0, up" : field_number_text(f, f->low).text);
    if (f->high >= UINT32_MAX) {
        writer_text(out, " or more");
        return;
    }
    writer_format(out, " to %s", field_number_text(f, f->high).text);
    if (f->unit) writer_format(out, " %s", f->unit);
}

static void write_values(writer *out, const field *f)
{
    switch (f->type) {
    case FIELD_NUMBER:
    case FIELD_COUNT: write_range(out, f); break;
    case FIELD_SEED: writer_text(out, "whole, below 2^64; in quotes from 2^63"); break;
    case FIELD_BOOL: writer_text(out, "true, false"); break;
    case FIELD_WORD:
        for (uint32_t i = 0; field_word(f, i); i++) {
            writer_format(out, "%s`%s`", i ? ", " : "", field_word(f, i));
            if (f->numbered) writer_format(out, " (%u)", i);
        }
        break;
    case FIELD_TUPLE:
        if (f->unit && strcmp(f->unit, "sRGB") == 0) {
            writer_text(out, "sRGB colour");
            break;
        }
        writer_format(out, "list of %u: ", f->most_items);
        write_values(out, f->item);
        if (f->unit && !f->item->unit) writer_format(out, " %s", f->unit);
        break;
    case FIELD_LIST:
        writer_format(out, f->most_items ? "list of up to %u: " : "list of ", f->most_items);
        write_values(out, f->item);
        break;
    case FIELD_OVERRIDES: writer_text(out, "table"); break;
    default: writer_text(out, "text"); break;
    }
}

static void write_aliases(writer *out, const field *f)
{
    for (const field_alias *alias = f->aliases; alias && alias->word; alias++) {
        bool is_first = alias == f->aliases || alias[-1].stands_for != alias->stands_for,
             is_last = !alias[1].word || alias[1].stands_for != alias->stands_for;
        writer_format(out, "%s`%s`", is_first ? " " : is_last ? " or " : ", ", alias->word);
        if (is_last) writer_format(out, " means `%s`.", field_word(f, alias->stands_for));
    }
}

static bool is_row(const field *f)
{
    return !table_of(f) && f->type != FIELD_IDLE && f->type != FIELD_STATES;
}

static bool same_text(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

/* Whether `table`, which may be NULL, has a row that reads as `f` does. */
static bool has_row(const field *table, const field *f)
{
    const field *g = table && is_row(f) ? field_member(table, f->key) : NULL;
    return g && same_text(f->help, g->help) && same_text(f->derived, g->derived) &&
           same_text(f->initial_text, g->initial_text) && f->required == g->required &&
           f->initial == g->initial && !f->initials && !g->initials && f->low == g->low &&
           f->high == g->high;
}

/* The first section with enough of the rows of `table` to point to, or else the page's count. */
static uint32_t find_similar(const sections *page, const field *table)
{
    for (uint32_t i = 0; i < page->count; i++) {
        uint32_t shared = 0;
        for (const field *f = table->members; f->key; f++) shared += has_row(page->tables[i], f);
        if (shared >= MIN_SHARED_ROWS) return i;
    }
    return page->count;
}

static void write_shared_keys(writer *out, const field *table, const field *similar,
                              const char *path)
{
    const char *separator = "";
    writer_format(out, "\nThese keys work as they do under `%s`: ", path);
    for (const field *f = table->members; f->key; f++) {
        if (!has_row(similar, f)) continue;
        writer_format(out, "%s`%s`", separator, f->key);
        separator = ", ";
    }
    writer_text(out, ".\n");
}

/* Leaves out the rows that `similar` has. */
static void write_rows(writer *out, const field *tables, uint32_t count, const field *similar)
{
    bool any = false;
    for (const field *f = tables->members; f->key; f++) {
        if (!is_row(f) || has_row(similar, f)) continue;
        if (!any) writer_text(out, "\n| Key | Default | Values | Meaning |\n|---|---|---|---|\n");
        any = true;
        writer_format(out, "| `%s` | ", f->key);
        write_default(out, f, tables, count);
        writer_text(out, " | ");
        write_values(out, f);
        writer_format(out, " | %s", f->help);
        write_aliases(out, f);
        writer_text(out, " |\n");
    }
}

static void write_idle_keys(writer *out, const field *table)
{
    bool any = false;
    for (const field *f = table->members; f->key; f++) {
        if (f->type != FIELD_IDLE) continue;
        writer_format(out, "%s`%s`",
                      any ? ", " : "\nAccepted with a warning, but without effect: ", f->key);
        any = true;
    }
    if (any) writer_text(out, ".\n");
}

static void write_heading(writer *out, const field *first, uint32_t count, const char *path,
                          bool may_inherit)
{
    writer_text(out, "\n## ");
    for (uint32_t i = 0; i < count; i++) {
        writer_format(out, first->type == FIELD_LIST ? "%s`[[%s]]`" : "%s`[%s]`", i ? ", " : "",
                      path_to_member(path, first[i].key).text);
    }
    writer_format(out, "\n\n%s", first->help);
    if (first->required) {
        phrase others = {0};
        for (const char *const *other = first->unless; other && *other; other++)
            phrase_add(&others, " or `%s`", *other);
        if (may_inherit) phrase_add(&others, " or `%s`", BASE_KEY);
        writer_text(out, " Required");
        if (*others.text)
            writer_format(out, ", unless the recipe has%s", others.text + strlen(" or"));
        writer_text(out, ".");
    }
    writer_text(out, "\n");
}

static void write_body(writer *out, sections *page, const field *tables, uint32_t count,
                       phrase path)
{
    uint32_t at = find_similar(page, tables);
    const field *similar = at < page->count ? page->tables[at] : NULL;
    write_rows(out, tables, count, similar);
    if (similar) {
        write_shared_keys(out, tables, similar, page->paths[at].text);
    } else if (page->count < MAX_SECTIONS) {
        page->tables[page->count] = tables;
        page->paths[page->count++] = path;
    }
    write_idle_keys(out, tables);
}

/* Neighbouring tables with the same rows share one section. */
static void write_sections(writer *out, sections *page, const field *parent, const char *path)
{
    for (const field *f = parent->members; f->key; f++) {
        if (f->type == FIELD_STATES)
            writer_format(out, "\n## `[%s.NAME]`\n\n%s\n", f->key, f->help);
        const field *table = table_of(f);
        if (!table) continue;
        uint32_t count = 1;
        while (f->members && f[count].members == f->members) count++;
        write_heading(out, f, count, path, field_member(parent, BASE_KEY) != NULL);
        if (f->derived) {
            writer_format(out, "\n%s\n", f->derived);
            continue;
        }
        phrase own_path = path_to_member(path, f->key);
        write_body(out, page, table, count, own_path);
        write_sections(out, page, table, own_path.text);
        f += count - 1;
    }
}

void fields_write_reference(const field *root, writer *out)
{
    writer_format(out, "# The %s format\n\n%s %s", root->key, root->help, introduction);
    writer_text(out, root->derived ? root->derived : rules_of_recipes);
    write_rows(out, root, 1, NULL);
    write_idle_keys(out, root);
    sections page = {0};
    write_sections(out, &page, root, "");
}
