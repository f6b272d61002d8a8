#include "base/error.h"
#include "base/words.h"
#include "commands/commands.h"
#include "files/output.h"
#include "files/paths.h"
#include "support/deliver.h"

#include <stdlib.h>
#include <string.h>

typedef struct presets_flags {
    const char *output;
    text_list biomes, tags;
} presets_flags;

static const option presets_options[] = {
    {"biome", 0, OPTION_LIST, offsetof(presets_flags, biomes), "NAME",
     .help = "Lists only those of this biome; if repeated, of any of them"},
    {"tag", 0, OPTION_LIST, offsetof(presets_flags, tags), "NAME",
     .help = "Lists only those with this tag; if repeated, with all of them"},
    {"output", 'o', OPTION_TEXT, offsetof(presets_flags, output), "FILE",
     .help = "Where to write NAME's source [stdout]"},
    {0}};

/* ---- Choosing by biome and tag ---- */

static bool is_listed(const text_list *list, const char *word)
{
    for (uint32_t i = 0; i < list->count; i++) {
        if (same_in_any_case(list->items[i], word)) return true;
    }
    return false;
}

static bool add_once(text_list *list, const char *word, console *c)
{
    return !*word || is_listed(list, word) || text_list_add(list, word, c);
}

static int by_spelling(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* False after a usage error for the first of `given` that no preset has. */
static bool check_known(console *c, const char *flag, const text_list *given,
                        const text_list *known)
{
    const char **words = ARENA_ZERO(&c->memory, const char *, known->count + 1);
    if (!words) return console_out_of_memory(c);
    for (uint32_t i = 0; i < known->count; i++) words[i] = known->items[i];
    qsort(words, known->count, sizeof *words, by_spelling);
    for (uint32_t i = 0; i < given->count; i++) {
        if (!is_listed(known, given->items[i]))
            return options_one_of(c, flag, given->items[i], words);
    }
    return true;
}

static bool check_filters(console *c, const presets_flags *flags)
{
    text_list biomes = {0}, tags = {0};
    for (uint32_t i = 0; i < midori_preset_count(); i++) {
        const midori_preset *preset = midori_preset_at(i);
        if (!add_once(&biomes, preset->biome, c)) return false;
        for (const char *const *tag = preset->tags; *tag; tag++) {
            if (!add_once(&tags, *tag, c)) return false;
        }
    }
    return check_known(c, "biome", &flags->biomes, &biomes) &&
           check_known(c, "tag", &flags->tags, &tags);
}

static bool has_tag(const midori_preset *preset, const char *wanted)
{
    for (const char *const *tag = preset->tags; *tag; tag++) {
        if (same_in_any_case(*tag, wanted)) return true;
    }
    return false;
}

/* A preset has one biome and many tags, so more biomes widen the list and more tags narrow it. */
static bool is_chosen(const midori_preset *preset, const presets_flags *flags)
{
    for (uint32_t i = 0; i < flags->tags.count; i++) {
        if (!has_tag(preset, flags->tags.items[i])) return false;
    }
    return !flags->biomes.count || is_listed(&flags->biomes, preset->biome);
}

/* ---- The command ---- */

static bool list_preset(console *c, json *j, const midori_preset *preset)
{
    const char *title = preset->common_name;
    if (*preset->scientific_name)
        title = arena_format(&c->memory, "%s (%s)", title, preset->scientific_name);
    if (!title) return console_out_of_memory(c);
    if (!c->json) {
        print_line(stdout, "%-23s %-8s %s", preset->name, preset->kind, title);
        return true;
    }
    json_begin_object(j, NULL);
    json_string(j, "name", preset->name);
    json_string(j, "kind", preset->kind);
    json_string(j, "title", title);
    json_string(j, "biome", preset->biome);
    json_begin_array(j, "tags");
    for (const char *const *tag = preset->tags; *tag; tag++) json_string(j, NULL, *tag);
    json_end_array(j);
    json_end_object(j);
    return true;
}

static bool list_presets(console *c, const presets_flags *flags)
{
    if (!check_filters(c, flags)) return false;
    json j = console_begin_result(c);
    json_begin_array(&j, "presets");
    uint32_t listed = 0;
    for (uint32_t i = 0; i < midori_preset_count(); i++) {
        if (!is_chosen(midori_preset_at(i), flags)) continue;
        if (!list_preset(c, &j, midori_preset_at(i))) return false;
        listed++;
    }
    json_end_array(&j);
    if (!listed) console_warn(c, "no preset has all that --biome and --tag ask for");
    return !c->json || console_end_result(c, &j);
}

static bool write_preset(console *c, const char *name, const char *path)
{
    const midori_preset *preset = midori_preset_find(name);
    if (!preset) {
        midori_error error;
        error_set(&error, MIDORI_ERROR_INVALID, "", "unknown preset '%s'", name);
        return console_fail(c, &error, preset_hint(c, name));
    }
    bool is_grammar = strcmp(preset->kind, lsystem_kind.name) == 0;
    return check_extension(c, "output", path, is_grammar ? ".txt" : ".toml .txt") &&
           deliver_text(c, path, preset->source);
}

static void run(console *c, char **arguments)
{
    const char *name = NULL;
    presets_flags flags = {0};
    const option_group groups[] = {{presets_options, &flags}, {force_options, c}, {0}};
    if (!options_parse(c, &presets_command, arguments, groups, &name)) return;
    if (name && (flags.biomes.count || flags.tags.count)) {
        console_usage(c, "--biome and --tag narrow the list, so they take no preset's name");
    } else if (name) {
        write_preset(c, name, flags.output);
    } else if (flags.output) {
        console_usage(c,
                      "--output needs a preset's name, as in: midori presets oak -o my_oak.toml");
    } else {
        list_presets(c, &flags);
    }
}

const command presets_command = {
    .name = "presets",
    .summary = "List the built-in recipes, or write one's source to start from",
    .usage = "[--biome NAME] [--tag NAME] | NAME [-o FILE]",
    .examples = "  midori presets\n"
                "  midori presets --biome temperate --tag flowering\n"
                "  midori presets oak -o my_oak.toml\n",
    .run = run};
