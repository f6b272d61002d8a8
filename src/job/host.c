/* Finding an ivy's host, or a tree's obstacle, by its name. */
#include "base/error.h"
#include "base/path.h"
#include "growers/kind.h"

typedef struct host_file {
    const midori_host_options *options;
    const char *key; /* "host" or "obstacle" */
    const char *name;
    arena memory;
} host_file;

static bool read_beside(void *user, const char *name, const uint8_t **data, size_t *size,
                        const char **reason)
{
    host_file *file = user;
    const char *path = path_beside(file->name, name, &file->memory);
    return path && file->options->read_file(file->options->user, path, data, size, reason);
}

/* The bytes are copied, since they last only until a buffer is read. */
static midori_host *load(host_file *file, const uint8_t *data, size_t size, midori_error *error)
{
    midori_host_options options = *file->options;
    options.name = file->name;
    options.read_file = read_beside;
    options.user = file;
    midori_error cause = {0};
    const char *copy = arena_string(&file->memory, size ? (const char *)data : "", size);
    midori_host *host =
        copy ? midori_host_load((const uint8_t *)copy, size, &options, &cause) : NULL;
    if (file->memory.failed) fail_out_of_memory(&cause);
    arena_free(&file->memory);
    if (host || !error) return host;

    error_set(error, cause.kind, "", "the %s \"%s\": %s%s%s", file->key, file->name, cause.field,
              *cause.field ? ": " : "", cause.message);
    error->line = cause.line;
    error->column = cause.column;
    return NULL;
}

/* Takes over `host`, which may be NULL. */
static midori_host *convert(midori_host *host, const midori_recipe *recipe, midori_error *error)
{
    const host_axes *axes = recipe_host_axes(recipe);
    if (!host || (!axes->has_units && !axes->has_up)) return host;
    midori_host *converted = midori_host_convert(host, recipe, error);
    midori_host_destroy(host);
    return converted;
}

midori_host *midori_host_open(const midori_recipe *recipe, const midori_host_options *options,
                              midori_error *error)
{
    if (!recipe || !recipe_host_axes(recipe))
        return FAIL_NULL(error, MIDORI_ERROR_ARGUMENT, "recipe",
                         "must be of a plant that has a host");
    const midori_host_options o = options ? *options : midori_default_host_options();
    const char *key = recipe->shaping ? "obstacle" : "host";
    host_file file = {&o, key, .name = o.name ? o.name : midori_recipe_get(recipe, key).text};
    if (!file.name || !*file.name) {
        return recipe->shaping
                   ? FAIL_NULL(error, MIDORI_ERROR_ARGUMENT, "recipe", "names no obstacle")
                   : midori_host_builtin("sphere", error);
    }

    const uint8_t *data = NULL;
    size_t size = 0;
    const char *reason = "there is no way to read files";
    if (o.read_file && o.read_file(o.user, file.name, &data, &size, &reason))
        return convert(load(&file, data, size, error), recipe, error);

    midori_host *host = midori_host_builtin(file.name, error);
    if (!host && error && error->kind == MIDORI_ERROR_ARGUMENT)
        error_set(error, MIDORI_ERROR_IO, key, "cannot read \"%s\": %s", file.name, reason);
    return host;
}
