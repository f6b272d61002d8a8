#include "batch/flags.h"

#include "adapters/text/unicode.h"
#include "base/limits.h"
#include "files/paths.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_PATH_SIZE = 4096, LONGEST_SUFFIX = 32 /* "_999999.gltf" and more */ };

#define AT(member) offsetof(batch_flags, member)

const option batch_options[] = {
    {"output", 'o', OPTION_TEXT, AT(output), "PATH",
     .help = "Where to write [tree.glb, plant.glb or ivy.glb]\nVariants get _0, _1, ..."},
    {"count", 'n', OPTION_NUMBER, AT(count), "N", "Number of variants [1]", 1, MAX_VARIANT_COUNT},
    {"seed", 0, OPTION_TEXT, AT(seed), "N",
     .help = "Variant i uses N + i [the recipe's, or from the clock]"},
    {"preview", 0, OPTION_TEXT, AT(preview), "FILE.png",
     .help = "Also draw a picture; with -n, one sheet labelled by seed"},
    {"skeleton", 0, OPTION_TEXT, AT(skeleton), "FILE.json",
     .help = "Also write the stems and their nodes; numbered like the models"},
    {"target", 0, OPTION_TEXT, AT(target), "ENGINE",
     .help = "generic, unity, unreal, godot, blender or web: lays out levels,\n"
             "maps and colliders for it, and writes a manifest [generic]"},
    {"compress", 0, OPTION_TEXT, AT(compress), "METHOD",
     .help = "quantize or meshopt, with --target web"},
    {"format", 0, OPTION_TEXT, AT(format), "FORMAT",
     .help = "glb, gltf, fbx, usda, usdz, obj, or an L-system's svg\n[by the extension, or glb]"},
    {"lod", 0, OPTION_TEXT, AT(lod), "LEVEL",
     .help = "Export one level (0, 1, ...) or all [all; the finest where a\n"
             "reader would draw them all at once]"},
    {"lod-preset", 0, OPTION_TEXT, AT(lod_preset), "NAME",
     .help = "ultra, high_quality, balanced, mobile, minimal, open_world,\n"
             "hero_tree, dense, nanite for instanced twigs, or species for the\n"
             "file's own [lod] [species]"},
    {"foliage", 0, OPTION_TEXT, AT(foliage), "KIND",
     .help = "cutout cards; or with no alpha mask, plain opaque leaves or\n"
             "modelled geo3d ones [cutout; for nanite, geo3d]"},
    {"textures", 0, OPTION_ON, AT(textures), .help = "Embed the maps (the default)"},
    {"no-textures", 0, OPTION_OFF, AT(textures), .help = "The same geometry with plain materials"},
    {"wind", 0, OPTION_TEXT, AT(wind), "LAYOUT",
     .help = "uv; bones for a skeleton and a sway that need no shader;\n"
             "pivot-painter for Unreal's own shader; or color for those\n"
             "that read COLOR_0 [uv; for unreal, pivot-painter]"},
    {"max-joints", 0, OPTION_NUMBER, AT(max_joints), "N",
     "With --wind bones, the most joints that it may have [128]", 1, MIDORI_MAX_JOINTS},
    THREADS_OPTION(AT(threads)),
    {"max-stems", 0, OPTION_TEXT, AT(max_stems), "N",
     .help = "Refuse a plant with more stems; 0 is no limit"},
    {"max-leaves", 0, OPTION_TEXT, AT(max_leaves), "N", .help = "Likewise for leaves"},
    {"max-vertices", 0, OPTION_TEXT, AT(max_vertices), "N",
     .help = "Likewise for vertices, summed over the levels"},
    {"max-triangles", 0, OPTION_TEXT, AT(max_triangles), "N",
     .help = "Likewise for triangles, summed over the levels"},
    {"verbose", 'v', OPTION_ON, AT(verbose), .help = "Print seeds, counts and timings"},
    {0}};

const option free_plant_options[] = {
    {"condition", 0, OPTION_TEXT, AT(condition), "WORD",
     .help = "healthy, declining, dead, snag, stump or fallen [the recipe's]"},
    {"impostor", 0, OPTION_ON, AT(impostor),
     .help = "Also bake a far view from every side, for Midori's shaders"},
    {"impostor-size", 0, OPTION_NUMBER, AT(impostor_size), "N",
     "The same, with maps of N pixels: a power of two [1024]", MIDORI_MIN_IMPOSTOR_SIZE,
     MIDORI_MAX_IMPOSTOR_SIZE},
    {0}};

const option age_options[] = {{"age", 0, OPTION_TEXT, AT(age), "YEARS",
                               .help = "From a seedling to an ancient [the recipe's]\nWith -n, a "
                                       "range such as 5..200 spreads the variants"},
                              {0}};

batch_flags batch_default_flags(const char *default_output)
{
    return (batch_flags){.count = 1, .textures = true, .default_output = default_output};
}

static bool parse_seed(batch_settings *s, const char *seed, console *c)
{
    s->job.has_seed = true;
    if (seed) return options_number(c, "seed", seed, 0, UINT64_MAX, &s->job.seed);
    /* Microseconds stay under 2^53, which readers of JSON keep exactly, until the year 2255. */
    s->job.seed = (uint64_t)system_time_ns() / 1000;
    s->seed_from_clock = true;
    return true;
}

/* Digits, with a point or none. */
static bool read_years(const char *text, double *years)
{
    char *end;
    *years = strtod(text, &end);
    return !*end && !text[strspn(text, "0123456789.")] && *years > 0.0 && *years <= MIDORI_MAX_AGE;
}

static bool parse_age(batch_settings *s, const char *text, console *c)
{
    if (!text) return true;
    const char *dots = strstr(text, "..");
    s->first_age = dots ? arena_string(&c->memory, text, (size_t)(dots - text)) : text;
    if (!s->first_age) return console_out_of_memory(c);
    if (!read_years(s->first_age, &s->job.age) || (dots && !read_years(dots + 2, &s->job.last_age)))
        return console_usage(c,
                             "invalid value '%s' for --age: expected years above 0 and up to %d, "
                             "or a range such as 5..200",
                             text, MIDORI_MAX_AGE);
    s->first_age = arena_format(&c->memory, "%.9g", s->job.age);
    if (!s->first_age) return console_out_of_memory(c);
    return !dots || s->job.count > 1 ||
           console_usage(c, "--age %s is a range, so it needs -n 2 or more", text);
}

static bool parse_budget(uint64_t *budget, const char *flag, const char *text, console *c)
{
    if (!text) return true;
    if (!options_number(c, flag, text, 0, UINT64_MAX, budget)) return false;
    if (*budget == MIDORI_RECIPE_BUDGET) *budget = 0; /* so large a limit is none */
    return true;
}

static bool parse_budgets(midori_budgets *b, const batch_flags *flags, console *c)
{
    return parse_budget(&b->max_stems, "max-stems", flags->max_stems, c) &&
           parse_budget(&b->max_leaves, "max-leaves", flags->max_leaves, c) &&
           parse_budget(&b->max_vertices, "max-vertices", flags->max_vertices, c) &&
           parse_budget(&b->max_triangles, "max-triangles", flags->max_triangles, c) &&
           parse_budget(&b->max_symbols, "max-symbols", flags->max_symbols, c);
}

static const char *lod_preset_word(uint32_t index)
{
    return index ? midori_lod_preset_name(index - 1) : "species";
}

static const char *compression_word(uint32_t index)
{
    return index == MIDORI_QUANTIZED ? "quantize" : index == MIDORI_MESHOPT ? "meshopt" : NULL;
}

static bool parse_choices(midori_job *job, const batch_flags *flags, console *c)
{
    uint64_t level = MIDORI_ALL_LEVELS;
    uint32_t preset = 0, compression = MIDORI_UNCOMPRESSED, format = MIDORI_FORMAT_AUTO,
             foliage = MIDORI_FOLIAGE_AUTO;
    bool ok = (!flags->lod || strcmp(flags->lod, "all") == 0 ||
               options_number(c, "lod", flags->lod, 0, MIDORI_ALL_LEVELS - 1, &level)) &&
              options_choice(c, "lod-preset", flags->lod_preset, lod_preset_word, 0, &preset) &&
              parse_target(&job->target, flags->target, c) &&
              parse_wind(&job->wind, flags->wind, c) &&
              options_choice(c, "foliage", flags->foliage, midori_foliage_name, 1, &foliage) &&
              options_choice(c, "compress", flags->compress, compression_word, 1, &compression) &&
              options_choice(c, "format", flags->format, midori_format_name, 1, &format);
    job->has_level = flags->lod != NULL;
    job->level = (uint32_t)level;
    job->lod_preset = flags->lod_preset;
    job->foliage = (midori_foliage)foliage;
    job->compression = (midori_compression)compression;
    job->format = (midori_format)format;
    return ok;
}

/* The library says which options clash; this says it in flags. */
static bool make_plan(batch_settings *s, console *c)
{
    midori_error error;
    if (midori_job_check(&s->job, &s->plan, &error)) return true;
    if (strcmp(error.field, "compression") == 0 && s->job.target == MIDORI_TARGET_WEB)
        return console_usage(c, "--compress %s", error.message);
    if (strcmp(error.field, "compression") == 0)
        return console_usage(c,
                             "--compress needs --target web: other engines may refuse such a file");
    if (strcmp(error.field, "max_joints") == 0)
        return console_usage(c, "--max-joints needs --wind bones");
    if (strcmp(error.field, "impostor_size") == 0)
        return console_usage(c, "--impostor%s %s",
                             s->job.impostor_size == MIDORI_IMPOSTOR_SIZE ? "" : "-size",
                             error.message);
    return console_usage(c, "--%s %s", error.field, error.message);
}

/* Whether a model comes with files that it, or the manifest, names. */
static bool names_other_files(const batch_settings *s)
{
    return s->plan.has_manifest || s->job.wind == MIDORI_WIND_PIVOT_PAINTER;
}

/* A device or a pipe has no siblings to number, or to put a .bin in. */
static bool check_device(const batch_settings *s, const char *path, bool is_one_file,
                         const char *noun, console *c)
{
    if (s->part.resume)
        return console_usage(c, "--resume needs files, but \"%s\" is a pipe or a device", path);
    return is_one_file ||
           console_usage(c, "\"%s\" is a pipe or a device, so it can take only one %s", path, noun);
}

static bool check_file_name(const char *flag, const char *path, const char *example, console *c)
{
    if (strlen(path) + LONGEST_SUFFIX > MAX_PATH_SIZE)
        return console_usage(c, "the path for --%s is too long", flag);
    return *path_name(path) ||
           console_usage(c, "--%s needs a file's name, such as \"%s%s\"", flag, path, example);
}

static bool check_output(batch_settings *s, const batch_flags *flags, console *c)
{
    const midori_job_plan *plan = &s->plan;
    const char *path = plan->output, *extension = path + plan->stem_size;
    s->stem = arena_string(&c->memory, path, plan->stem_size);
    const char *usual = plan->format == MIDORI_FORMAT_USDA
                            ? ".usda .usd"
                            : arena_format(&c->memory, ".%s", midori_format_name(plan->format));
    if (!s->stem || !usual) return console_out_of_memory(c);
    if (plan->format == MIDORI_FORMAT_SVG && !flags->may_draw_svg)
        return console_usage(
            c, "only `midori lsystem` draws SVG; for a picture, add --preview FILE.png");
    if (is_device(path)) {
        s->device = path;
        bool is_one_file = s->job.count == 1 && !plan->has_side_files && !plan->has_manifest;
        return check_device(s, path, is_one_file || system_is_null_device(path), "GLB, FBX or USDZ",
                            c);
    }
    if (strcasecmp(extension, ".png") == 0)
        return console_usage(c, "--output cannot be a .png; for a picture, use --preview");
    return plan->extension != extension || flags->writes_text ||
           check_extension(c, "output", path, usual);
}

/* The names of side files go into JSON, which takes only UTF-8, and importers take a backslash for
 * a folder. */
static bool check_name(const batch_settings *s, console *c)
{
    const char *name = path_name(s->stem);
    return !names_other_files(s) ||
           (text_is_utf8(name) && text_is_utf8(s->plan.extension) && !strpbrk(name, "\\:")) ||
           console_usage(c, "for an engine, the name in --output must be UTF-8, without \\ or :");
}

static bool check_preview(const char *path, console *c)
{
    if (!path || strcasecmp(path_extension(path), ".png") == 0) return true;
    entry_kind kind = system_status(path).kind;
    if (kind != ENTRY_NONE && kind != ENTRY_FILE) return true;
    return console_usage(c, "invalid value '%s' for --preview: the name must end in .png", path);
}

static bool check_skeleton(const batch_settings *s, console *c)
{
    const char *path = s->job.skeleton;
    if (!path) return true;
    const char *manifest = arena_format(&c->memory, "%s.midori.json", s->stem);
    return check_file_name("skeleton", path, "skeleton.json", c) &&
           check_extension(c, "skeleton", path, ".json") &&
           (!is_device(path) || check_device(s, path, s->job.count == 1, "skeleton", c)) &&
           check_apart(c, "output", s->job.output, "skeleton", path) &&
           check_apart(c, "target", s->plan.has_manifest ? manifest : NULL, "skeleton", path);
}

static bool leaves_stdout(const char *path, const char *noun, console *c)
{
    return !c->json || !path || strcmp(path, "/dev/stdout") != 0 ||
           console_usage(c, "--json needs stdout, so the %s cannot go there too", noun);
}

bool batch_read_flags(batch_settings *s, const batch_flags *flags, console *c)
{
    *s = (batch_settings){
        .job = midori_default_job(), .verbose = flags->verbose, .part = flags->part};
    midori_job *job = &s->job;
    job->count = (uint32_t)flags->count;
    job->threads = (uint32_t)flags->threads;
    job->textures = flags->textures;
    job->max_joints = (uint32_t)flags->max_joints;
    job->impostor_size = flags->impostor_size ? flags->impostor_size
                         : flags->impostor    ? MIDORI_IMPOSTOR_SIZE
                                              : 0;
    job->output = flags->output ? flags->output : flags->default_output;
    job->preview = flags->preview;
    job->skeleton = flags->skeleton;
    return parse_budgets(&job->budgets, flags, c) && leaves_stdout(job->output, "model", c) &&
           leaves_stdout(job->skeleton, "skeleton", c) && shard_parse(&s->part, job, c) &&
           parse_seed(s, flags->seed, c) && parse_age(s, flags->age, c) &&
           parse_choices(job, flags, c) && check_file_name("output", job->output, "tree.glb", c) &&
           make_plan(s, c) && check_output(s, flags, c) && check_name(s, c) &&
           check_preview(job->preview, c) && check_skeleton(s, c);
}

bool batch_set_recipe(batch_settings *s, const midori_recipe *recipe, console *c)
{
    s->job.recipe = recipe;
    if (s->seed_from_clock && midori_recipe_get(recipe, "seed").type == MIDORI_VALUE_INTEGER)
        s->job.has_seed = s->seed_from_clock = false;
    return make_plan(s, c);
}
