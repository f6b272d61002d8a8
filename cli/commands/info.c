#include "commands/commands.h"
#include "support/source.h"
#include "support/text.h"

#include <ctype.h>
#include <string.h>

typedef enum line_style {
    AS_TEXT, /* left out when empty */
    AS_WORD, /* an enum's, in CamelCase */
    AS_LIST, /* left out when empty */
    AS_COUNT,
    AS_PIXELS,
    AS_SEED,
    AS_METRES,
    AS_FINE_METRES,
    AS_PERCENT,
    AS_DEGREES
} line_style;

/* A table of these ends with an empty row. */
typedef struct info_line {
    const char *label, *key;
    line_style style;
    const char *variance_key;
} info_line;

static const info_line top_lines[] = {
    {"Based on", "based_on", AS_TEXT, NULL},          {"Skeleton", "skeleton", AS_TEXT, NULL},
    {"Generator", "generator.family", AS_WORD, NULL}, {"Biome", "species.biome", AS_TEXT, NULL},
    {"Tags", "species.tags", AS_LIST, NULL},          {0}};
static const info_line material_lines[] = {
    {"Bark", "bark", AS_TEXT, NULL}, {"Foliage", "foliage", AS_TEXT, NULL}, {0}};
static const info_line trunk_lines[] = {{"Height", "height", AS_METRES, "height_variance"},
                                        {"Radius", "radius", AS_FINE_METRES, NULL},
                                        {"Taper", "taper", AS_PERCENT, NULL},
                                        {"Segments", "segments", AS_COUNT, NULL},
                                        {0}};
static const info_line branch_lines[] = {{"Count", "count", AS_COUNT, "count_variance"},
                                         {"Length", "length", AS_METRES, "length_variance"},
                                         {"Angle", "angle", AS_DEGREES, "angle_variance"},
                                         {0}};
static const info_line crown_lines[] = {
    {"Shape", "shape", AS_WORD, NULL}, {"Offset", "offset", AS_PERCENT, NULL}, {0}};
static const info_line leaf_lines[] = {{"Count", "count", AS_COUNT, NULL},
                                       {"Size", "size", AS_FINE_METRES, "size_variance"},
                                       {"Distribution", "distribution", AS_WORD, NULL},
                                       {"Geometry", "geometry", AS_WORD, NULL},
                                       {0}};
static const info_line model_lines[] = {{"Shape", "shape", AS_WORD, NULL},
                                        {"Scale", "scale", AS_METRES, NULL},
                                        {"Levels", "levels", AS_COUNT, NULL},
                                        {"Bare trunk", "base_size", AS_PERCENT, NULL},
                                        {"Leaf length", "leaf_scale", AS_FINE_METRES, NULL},
                                        {0}};
static const info_line rosette_lines[] = {
    {"Crowns", "crowns", AS_COUNT, NULL},
    {"Blades", "blades", AS_COUNT, NULL},
    {"Blade length", "blade_length", AS_METRES, "blade_length_variance"},
    {"Blade card", "blade_card", AS_WORD, NULL},
    {0}};
static const info_line organ_lines[] = {{"Kind", "kind", AS_WORD, NULL},
                                        {"Count", "count", AS_COUNT, NULL},
                                        {"Length", "length", AS_FINE_METRES, "size_variance"},
                                        {0}};
static const info_line state_lines[] = {{"States", "states", AS_LIST, NULL}, {0}};
static const info_line texture_lines[] = {{"Resolution", "resolution", AS_PIXELS, NULL},
                                          {"Seed", "seed", AS_SEED, NULL},
                                          {"Bark style", "bark_style", AS_WORD, NULL},
                                          {"Leaf shape", "leaf_shape", AS_WORD, NULL},
                                          {"Leaf card", "leaf_card", AS_WORD, NULL},
                                          {"Bark scan", "bark_scan", AS_TEXT, NULL},
                                          {"Bark albedo", "bark_albedo", AS_TEXT, NULL},
                                          {"Bark normal", "bark_normal", AS_TEXT, NULL},
                                          {"Leaf scan", "leaf_scan", AS_TEXT, NULL},
                                          {"Leaf albedo", "leaf_albedo_alpha", AS_TEXT, NULL},
                                          {0}};

enum { PATH_SIZE = 96 };

static midori_value get(const midori_recipe *recipe, const char *table, const char *key)
{
    char path[PATH_SIZE];
    (void)snprintf(path, sizeof path, "%s%s%s", table, *table ? "." : "", key);
    return midori_recipe_get(recipe, path);
}

static void write_camel_case(writer *out, const char *word)
{
    for (const char *letter = word; *letter; letter++) {
        bool first = letter == word || letter[-1] == '_';
        if (*letter != '_') writer_format(out, "%c", first ? toupper(*letter) : *letter);
    }
}

static void write_list(writer *out, const midori_recipe *recipe, const char *key, uint64_t count)
{
    for (uint64_t i = 0; i < count; i++) {
        char path[PATH_SIZE];
        (void)snprintf(path, sizeof path, "%s[%llu]", key, (unsigned long long)i);
        writer_format(out, "%s%s", i ? ", " : "", recipe_text(recipe, path));
    }
}

static void write_value(writer *out, const midori_recipe *recipe, const info_line *line,
                        midori_value value)
{
    unsigned long long whole = value.integer;
    if (value.type == MIDORI_VALUE_NONE) {
        if (line->style == AS_SEED) writer_text(out, "from species name");
        if (line->style == AS_PIXELS) writer_text(out, "from the LOD preset");
        return;
    }
    switch (line->style) {
    case AS_TEXT: writer_text(out, value.text); break;
    case AS_WORD: write_camel_case(out, value.text); break;
    case AS_LIST: write_list(out, recipe, line->key, whole); break;
    case AS_COUNT:
    case AS_SEED: writer_format(out, "%llu", whole); break;
    case AS_PIXELS: writer_format(out, "%llupx", whole); break;
    case AS_METRES: writer_format(out, "%.2fm", value.number); break;
    case AS_FINE_METRES: writer_format(out, "%.3fm", value.number); break;
    case AS_PERCENT: writer_format(out, "%.0f%%", 100 * value.number); break;
    case AS_DEGREES: writer_format(out, "%.0f deg", value.number); break;
    }
}

static void write_variance(writer *out, line_style style, double variance)
{
    if (style == AS_COUNT || style == AS_DEGREES) {
        writer_format(out, " (+/-%.0f%s)", variance, style == AS_DEGREES ? " deg" : "");
    } else {
        writer_format(out, " (+/-%.0f%%)", 100 * variance);
    }
}

/* Prints the lines that have a value, under `heading` if there is one and any of them has. */
static void say_table(const console *c, const midori_recipe *recipe, int indent,
                      const char *heading, const char *table, const info_line *lines)
{
    if (*table && midori_recipe_get(recipe, table).type == MIDORI_VALUE_NONE) return;
    int line_indent = heading ? indent + 2 : indent;
    for (const info_line *line = lines; line->label; line++) {
        writer text = {0};
        write_value(&text, recipe, line, get(recipe, table, line->key));
        if (text.size && line->variance_key) {
            write_variance(&text, line->style, get(recipe, table, line->variance_key).number);
        }
        if (text.size) {
            if (heading) console_say(c, "%*s%s:", indent, "", heading);
            heading = NULL;
            console_say(c, "%*s%s: %s", line_indent, "", line->label, (const char *)text.data);
        }
        writer_free(&text);
    }
}

static void say_branches(const console *c, const midori_recipe *recipe)
{
    for (int level = 1;; level++) {
        char table[PATH_SIZE], heading[PATH_SIZE];
        (void)snprintf(table, sizeof table, "branches.level%d", level);
        (void)snprintf(heading, sizeof heading, "Level %d", level);
        if (midori_recipe_get(recipe, table).type == MIDORI_VALUE_NONE) return;
        if (level == 1) console_say(c, "Branches:");
        say_table(c, recipe, 2, heading, table, branch_lines);
    }
}

static void print_text(console *c, const source *from)
{
    const midori_recipe *recipe = from->recipe;
    console_say(c, "Species: %s", recipe_title(from->recipe, c));
    say_table(c, recipe, 2, NULL, "", top_lines);
    say_table(c, recipe, 2, "Materials", "materials", material_lines);
    if (*recipe_text(recipe, "skeleton")) {
        say_table(c, recipe, 0, "Leaves", "leaves", leaf_lines);
    } else if (midori_recipe_get(recipe, "weber_penn").type != MIDORI_VALUE_NONE) {
        say_table(c, recipe, 0, "Weber-Penn model", "weber_penn", model_lines);
    } else {
        say_table(c, recipe, 0, "Trunk", "trunk", trunk_lines);
        say_branches(c, recipe);
        say_table(c, recipe, 0, "Crown", "crown", crown_lines);
        say_table(c, recipe, 0, "Leaves", "leaves", leaf_lines);
    }
    say_table(c, recipe, 0, "Rosette", "rosette", rosette_lines);
    say_table(c, recipe, 0, "Inflorescence", "inflorescence", organ_lines);
    say_table(c, recipe, 0, "Secondary inflorescence", "secondary_inflorescence", organ_lines);
    say_table(c, recipe, 0, NULL, "", state_lines);
    say_table(c, recipe, 0, "Textures", "textures", texture_lines);
}

/* Adds ready-made JSON as a member that is not the first, without its line breaks. */
static void append_member(json *j, const char *key, const char *value)
{
    writer_format(j->out, ",\"%s\":", key);
    while (*value) {
        size_t length = strcspn(value, "\n");
        writer_bytes(j->out, value, length);
        value += length + strspn(value + length, "\n ");
    }
}

static bool print_json(console *c, const midori_recipe *recipe)
{
    midori_buffer fields;
    midori_error error;
    if (!midori_recipe_json(recipe, &fields, &error)) return console_fail(c, &error, NULL);
    json j = console_begin_result(c);
    json_text(&j, "species", recipe_text(recipe, "species.name"));
    json_estimate(&j, recipe);
    append_member(&j, "recipe", (const char *)fields.data);
    midori_buffer_free(&fields);
    return console_end_result(c, &j);
}

static void run(console *c, char **arguments)
{
    source from = {.kind = &species_kind};
    const option_group groups[] = {{species_options, &from}, {overlay_options, &from}, {0}};
    if (options_parse(c, &info_command, arguments, groups, NULL) && source_open(&from, c)) {
        print_text(c, &from);
        if (c->json) print_json(c, from.recipe);
    }
    source_close(&from);
}

const command info_command = {.name = "info",
                              .summary = "Check a species and describe it",
                              .usage = "-s FILE|NAME [OPTIONS]",
                              .examples = "  midori info -s oak\n"
                                          "  midori info -s pine --set trunk.height=20 --json\n",
                              .run = run};
