#define _DEFAULT_SOURCE /* realpath */
#include "package_folder.h"

#include "base/error.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

typedef struct earlier_file {
    midori_listed_file listed;
    bool is_replaced;
} earlier_file;

typedef struct package_folder {
    staging *files;
    const char *folder;
    const midori_nature_info *package;
    console *console;
    const char **paths;   /* of the package's files */
    writer earlier;       /* earlier_file, by path */
    bool is_damaged;      /* there is a manifest, but it does not say what it covers */
    pthread_mutex_t lock; /* over `error` */
    midori_error error;
} package_folder;

const char *path_in(const char *folder, const char *name, arena *memory)
{
    return arena_format(memory, "%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/",
                        name);
}

static void take_listed(void *user, const midori_listed_file *file)
{
    package_folder *f = user;
    earlier_file entry = {.listed = *file};
    entry.listed.path = arena_string(&f->console->memory, file->path, strlen(file->path));
    if (entry.listed.path) writer_bytes(&f->earlier, &entry, sizeof entry);
}

static int by_path(const void *left, const void *right)
{
    return strcmp(((const earlier_file *)left)->listed.path,
                  ((const earlier_file *)right)->listed.path);
}

static size_t earlier_count(const package_folder *f)
{
    return f->earlier.size / sizeof(earlier_file);
}

static bool refuse_to_replace(package_folder *f, const char *path)
{
    return FAIL(&f->error, MIDORI_ERROR_IO, "",
                "\"%s\" is in the way, and is not a file of an earlier package; move it, or choose "
                "another --output",
                path);
}

static bool read_earlier(package_folder *f)
{
    struct stat status;
    source manifest = {0};
    midori_error cause = {0};
    if (lstat(f->paths[0], &status) != 0) return true;
    if (!S_ISREG(status.st_mode)) return refuse_to_replace(f, f->paths[0]);
    bool is_read = source_read(&manifest, f->paths[0], false);
    f->is_damaged = is_read && !midori_manifest_list((const char *)manifest.file.data,
                                                     manifest.file.size, take_listed, f, &cause);
    writer_free(&manifest.file);
    if (!is_read)
        return FAIL(&f->error, MIDORI_ERROR_IO, "", "cannot read \"%s\": %s", f->paths[0],
                    manifest.reason);
    if (cause.kind == MIDORI_ERROR_MEMORY || f->earlier.failed || f->console->memory.failed)
        return fail_out_of_memory(&f->error);
    if (cause.kind == MIDORI_ERROR_INVALID) return refuse_to_replace(f, f->paths[0]);
    if (f->is_damaged)
        console_warn(f->console, "the earlier manifest is damaged, so files that only its package "
                                 "had are left in place");
    if (earlier_count(f)) qsort(f->earlier.data, earlier_count(f), sizeof(earlier_file), by_path);
    return true;
}

static bool check_places(package_folder *f)
{
    for (uint32_t i = 1; i < f->package->file_count; i++) {
        earlier_file key = {.listed.path = f->package->files[i].path};
        earlier_file *earlier =
            earlier_count(f) ? bsearch(&key, f->earlier.data, earlier_count(f), sizeof key, by_path)
                             : NULL;
        if (earlier) earlier->is_replaced = true;
        struct stat status;
        if (lstat(f->paths[i], &status) == 0 &&
            !(S_ISREG(status.st_mode) && (earlier || f->is_damaged)))
            return refuse_to_replace(f, f->paths[i]);
    }
    return true;
}

static bool is_as_written(const char *path, const midori_listed_file *listed,
                          const struct stat *status)
{
    if (!listed->has_digest) return true;
    source file = {0};
    bool same = (uint64_t)status->st_size == listed->size && source_read(&file, path, false) &&
                midori_crc32(file.file.data, file.file.size) == listed->crc32;
    writer_free(&file.file);
    return same;
}

/* With no link on the way from the folder. */
static bool lies_inside(const char *folder, const char *name, const char *path, arena *memory)
{
    char real_folder[PATH_MAX], real[PATH_MAX];
    const char *expected =
        realpath(folder, real_folder) ? path_in(real_folder, name, memory) : NULL;
    return expected && realpath(path, real) && strcmp(real, expected) == 0;
}

static bool remove_stale(package_folder *f, const source *from)
{
    arena *memory = &f->console->memory;
    const earlier_file *all = (const earlier_file *)f->earlier.data;
    for (size_t i = 0, next = 0; i < earlier_count(f); i = next) {
        /* A manifest may name a file more than once. */
        bool is_replaced = false;
        for (; next < earlier_count(f) && by_path(&all[i], &all[next]) == 0; next++)
            is_replaced |= all[next].is_replaced;
        if (is_replaced) continue;
        const char *path = path_in(f->folder, all[i].listed.path, memory);
        if (!path) return fail_out_of_memory(&f->error);
        struct stat status;
        if (lstat(path, &status) != 0 || !S_ISREG(status.st_mode) || source_has_read(from, path) ||
            !lies_inside(f->folder, all[i].listed.path, path, memory))
            continue;
        if (!is_as_written(path, &all[i].listed, &status)) {
            console_warn(f->console,
                         "kept \"%s\": it is no longer part of the package, but has been changed",
                         path);
        } else if (!staging_remove(f->files, path, &f->error)) {
            return false;
        }
    }
    return true;
}

static void write_file(void *user, uint32_t index, uint32_t worker)
{
    (void)worker;
    package_folder *f = user;
    const midori_file *file = &f->package->files[index + 1];
    midori_error error;
    pthread_mutex_lock(&f->lock);
    bool has_failed = f->error.kind != MIDORI_ERROR_NONE;
    pthread_mutex_unlock(&f->lock);
    if (has_failed || staging_write(f->files, f->paths[index + 1], file->data, file->size, &error))
        return;
    pthread_mutex_lock(&f->lock);
    f->error = error;
    pthread_mutex_unlock(&f->lock);
}

bool package_stage(staging *files, const char *folder, const midori_nature_info *package,
                   const source *from, uint32_t threads, console *c, midori_error *error)
{
    package_folder f = {.files = files,
                        .folder = folder,
                        .package = package,
                        .console = c,
                        .lock = PTHREAD_MUTEX_INITIALIZER,
                        .paths = ARENA_NEW(&c->memory, const char *, package->file_count)};
    for (uint32_t i = 0; f.paths && i < package->file_count; i++)
        f.paths[i] = path_in(folder, package->files[i].path, &c->memory);
    if (!f.paths || c->memory.failed) return fail_out_of_memory(error);
    /* What is staged first is put in place last. */
    if (read_earlier(&f) && check_places(&f) &&
        staging_write(files, f.paths[0], package->files->data, package->files->size, &f.error) &&
        remove_stale(&f, from))
        midori_run_jobs(threads, package->file_count - 1, write_file, &f);
    writer_free(&f.earlier);
    *error = f.error;
    return f.error.kind == MIDORI_ERROR_NONE;
}

bool package_has_path(const char *folder, const midori_nature_info *package, const char *path,
                      arena *memory)
{
    char real_folder[PATH_MAX], real[PATH_MAX];
    const char *slash = strrchr(path, '/'), *parent = path_beside(path, ".", memory);
    if (!parent || !realpath(folder, real_folder) || !realpath(parent, real)) return false;
    const char *whole = path_in(real, slash ? slash + 1 : path, memory);
    for (uint32_t i = 0; whole && i < package->file_count; i++) {
        const char *own = path_in(real_folder, package->files[i].path, memory);
        if (own && strcmp(own, whole) == 0) return true;
    }
    return false;
}
