#include "base/error.h"
#include "recipe/grammar/reader.h"
#include "recipe/grammar/split.h"
#include "recipe/lsystem.h"
#include "recipe/species_read.h"
#include "recipe/tables.h"
#include "recipe/text.h"

static void read_settings(lsystem *l, value *source, arena *memory, problems *p)
{
    lsystem_settings *s = &l->settings;
    fields_read(&lsystem_table, s, source, memory, p);
    if (memory->failed) return;
    lod_finish(&s->lod, value_member(source, "lod"), memory, p);
    if (!*s->name) s->name = "Plant";

    /* Whichever of the two was asked for last. */
    const value *scale = value_member(source, "scale"), *height = value_member(source, "height");
    if (s->scale.present && s->height.present) {
        s->height.present = height->overridden || !scale->overridden;
        if (height->overridden == scale->overridden)
            WARN(p, scale, "scale", "has no effect: height replaces it");
    }
    if (value_member(source, "tropism") && !s->elasticity.present &&
        l->grammar.dialect == DIALECT_BOOK)
        WARN(p, value_member(source, "tropism"), "tropism", "has no effect without elasticity");
    l->grammar.has_leaves |= s->leaf.at_tips > 0;
}

static void read_text(lsystem *l, const char *text, arena *memory, arena *scratch, problems *p)
{
    scanner s = {.problems = p, .memory = memory};
    const char *settings = grammar_split(&l->grammar, &s, text, &lsystem_table, scratch);
    if (!settings) return;
    midori_error error;
    grammar_reader r = {.scanner = &s,
                        .grammar = &l->grammar,
                        .table = &lsystem_table,
                        .settings = text_read_toml(scratch, settings, &error),
                        .scratch = scratch};
    if (!r.settings) {
        report_error(p, &error);
        return;
    }
    /* Before the rules, which may use the settings' values. */
    fields_apply_options(&lsystem_table, r.settings, scratch, p);
    if (!scratch->failed && reader_begin(&r) &&
        (l->grammar.dialect == DIALECT_BOOK ? book_read(&r) : script_read(&r)))
        read_settings(l, r.settings, memory, p);
}

void lsystem_read(lsystem *l, const char *bytes, size_t size, arena *memory, problems *p)
{
    arena scratch = {0};
    midori_error error;
    const char *text = text_decode(&scratch, bytes, size, &error);
    if (text) read_text(l, text, memory, &scratch, p);
    bool out_of_memory = !p->fault_count && (scratch.failed || memory->failed);
    if (out_of_memory) fail_out_of_memory(&error);
    if (out_of_memory || !text) report_error(p, &error);
    arena_free(&scratch);
}
