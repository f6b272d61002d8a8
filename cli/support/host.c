#include "support/host.h"

#include "support/text.h"

#include <string.h>

#define AT(member) offsetof(host_flags, member)

const option obstacle_options[] = {
    {"obstacle", 0, OPTION_TEXT, AT(name), "FILE|NAME",
     .help =
         "A mesh to grow around: GLB, glTF, OBJ, STL or PLY, or a\nbuilt-in host [the recipe's]"},
    {"obstacle-units", 0, OPTION_TEXT, AT(units), "UNIT",
     .help = "Of the obstacle's file: m, cm, mm, in or ft [m]"},
    {"obstacle-up", 0, OPTION_TEXT, AT(up), "AXIS",
     .help = "The axis that is up in it: y or z [y; z for STL and PLY]"},
    {"with-obstacle", 0, OPTION_ON, AT(is_included),
     .help = "Include the obstacle in the file and the preview"},
    {0}};

typedef struct host_reader {
    source *from;
    const char *given; /* by a flag, or NULL */
} host_reader;

/* The recipe's host is found beside the recipe. The flag's is where the user says, and may be a
 * pipe. */
static bool read_host_file(void *user, const char *path, const uint8_t **data, size_t *size,
                           const char **reason)
{
    const host_reader *r = user;
    if (!r->given) return source_read_named(r->from, path, data, size, reason);
    bool ok = source_read(r->from, path, strcmp(path, r->given) == 0);
    *data = r->from->file.data;
    *size = r->from->file.size;
    *reason = r->from->reason;
    return ok;
}

static const char *host_hint(const char *name, console *c)
{
    suggestion near = {.typed = name};
    for (uint32_t i = 0; midori_host_builtin_name(i); i++)
        suggestion_offer(&near, midori_host_builtin_name(i));
    return near.best ? arena_format(&c->memory, "did you mean the built-in '%s'?", near.best)
                     : "the built-in hosts are sphere, torus-knot, box and cylinder";
}

bool host_open(midori_job *job, source *from, const char *key, const host_flags *flags, console *c)
{
    midori_host_options options = midori_default_host_options();
    options.name = flags->name;
    options.read_file = read_host_file;
    options.user = &(host_reader){from, flags->name};
    midori_error error;
    job->host = from->host = midori_host_open(from->recipe, &options, &error);
    job->with_host = flags->is_included;
    writer_free(&from->file);
    if (job->host) return true;
    const char *name = flags->name ? flags->name : recipe_text(from->recipe, key),
               *hint = strcmp(error.field, key) == 0 ? host_hint(name, c) : NULL;
    *error.field = '\0';
    return console_fail(c, &error, hint);
}

bool obstacle_override(source *from, const host_flags *flags, console *c)
{
    return source_override(from, "obstacle", flags->name, c) &&
           source_override(from, "obstacle_units", flags->units, c) &&
           source_override(from, "obstacle_up", flags->up, c);
}

bool obstacle_open(midori_job *job, source *from, const host_flags *flags, console *c)
{
    if (*recipe_text(from->recipe, "obstacle")) return host_open(job, from, "obstacle", flags, c);
    if (flags->is_included)
        console_warn(c, "--with-obstacle has no effect: there is no obstacle, and keep_out boxes "
                        "are not drawn");
    return true;
}
