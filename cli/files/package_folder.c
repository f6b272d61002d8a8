#include "files/package_folder.h"

#include "base/error.h"

#include <stdlib.h>
#include <string.h>

typedef struct earlier_file {
    midori_listed_file listed;
    file_stamp stamp;
    bool is_replaced;
} earlier_file;

static void take_listed(void *user, const midori_listed_file *file)
{
    package_folder *f = user;
    earlier_file entry = {.listed = *file, .stamp = stamp_from(file->size, file->crc32)};
    entry.listed.path = arena_string(&f->memory, file->path, strlen(file->path));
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

static bool read_earlier(package_folder *f, const char *path)
{
    source manifest = {0};
    midori_error cause = {0};
    entry_kind kind = system_link_status(path).kind;
    if (kind == ENTRY_NONE) return true;
    if (kind != ENTRY_FILE) return refuse_to_replace(f, path);
    bool is_read = source_read(&manifest, path, false);
    f->is_damaged = is_read && !midori_manifest_list((const char *)manifest.file.data,
                                                     manifest.file.size, take_listed, f, &cause);
    writer_free(&manifest.file);
    if (!is_read)
        return FAIL(&f->error, MIDORI_ERROR_IO, "", "cannot read \"%s\": %s", path,
                    manifest.reason);
    if (cause.kind == MIDORI_ERROR_MEMORY || f->earlier.failed || f->memory.failed)
        return fail_out_of_memory(&f->error);
    if (earlier_count(f)) qsort(f->earlier.data, earlier_count(f), sizeof(earlier_file), by_path);
    return true;
}

/* NULL if the earlier manifest gives none. */
static const file_stamp *stamp_in(const earlier_file *earlier)
{
    return earlier && earlier->listed.has_digest ? &earlier->stamp : NULL;
}

static bool is_other_output(const package_folder *f, const char *name)
{
    size_t length = strlen(f->real_folder);
    for (const char *const *other = f->others; other < f->others + MAX_OTHER_OUTPUTS; other++) {
        if (*other && system_same_name(*other, f->real_folder, length) &&
            system_same_name(*other + length, name, SIZE_MAX))
            return true;
    }
    return false;
}

/* The first folder on the way to a file of the package that is a link, or NULL. */
static const char *linked_folder(package_folder *f, const char *path, const char *name)
{
    for (const char *slash = strchr(name, '/'); slash; slash = strchr(slash + 1, '/')) {
        const char *folder = arena_string(&f->memory, path, strlen(path) - strlen(slash));
        if (folder && system_link_status(folder).kind == ENTRY_LINK) return folder;
    }
    return NULL;
}

static bool share_folder(const char *a, const char *b)
{
    return strncmp(a, b, (size_t)(path_name(a) - a)) == 0;
}

static bool check_place(package_folder *f, const midori_file *file)
{
    const char *path = file->path, *name = path + strlen(f->path);
    const char *link = f->last_checked && share_folder(path, f->last_checked)
                           ? NULL
                           : linked_folder(f, path, name);
    f->last_checked = path;
    if (link) return refuse_to_replace(f, link);
    if (is_other_output(f, name))
        return FAIL(&f->error, MIDORI_ERROR_IO, "",
                    "--scene or --preview would replace the package's \"%s\"", path);

    earlier_file key = {.listed.path = name};
    earlier_file *earlier =
        earlier_count(f) ? bsearch(&key, f->earlier.data, earlier_count(f), sizeof key, by_path)
                         : NULL;
    if (earlier) earlier->is_replaced = true;
    entry_kind kind = system_link_status(path).kind;
    if (kind == ENTRY_NONE) return true;
    if (kind != ENTRY_FILE) return refuse_to_replace(f, path);
    return output_may_replace(f->out, path, file->data, file->size, stamp_in(earlier), &f->error);
}

static bool remove_stale(package_folder *f)
{
    if (f->is_damaged)
        console_warn(f->console, "the earlier manifest is damaged, so files that only its package "
                                 "had are left in place");
    arena *memory = &f->memory;
    const earlier_file *all = (const earlier_file *)f->earlier.data;
    for (size_t i = 0, next = 0; i < earlier_count(f); i = next) {
        /* A manifest may name a file more than once. */
        bool is_replaced = false;
        for (; next < earlier_count(f) && by_path(&all[i], &all[next]) == 0; next++)
            is_replaced |= all[next].is_replaced;
        if (is_replaced) continue;
        const char *path = path_in(f->path, all[i].listed.path, memory);
        if (!path) return fail_out_of_memory(&f->error);
        if (system_link_status(path).kind != ENTRY_FILE || source_has_read(f->out->from, path) ||
            linked_folder(f, path, all[i].listed.path) || is_other_output(f, all[i].listed.path))
            continue;
        if (!output_may_remove(f->out, path, stamp_in(&all[i]))) {
            console_warn(
                f->console,
                "kept \"%s\": it is no longer part of the package, but may have been changed",
                path);
        } else if (!output_remove(f->out, path, &f->error)) {
            return false;
        }
    }
    return true;
}

/* Threads would only wait for one another in one folder, so each takes a whole one. */
typedef struct folder_writer {
    package_folder *package;
    midori_file *files;   /* by folder */
    uint32_t *starts;     /* of each folder's, and then their end */
    pthread_mutex_t lock; /* guards the package's error */
} folder_writer;

static int compare_folders(const char *a, const char *b)
{
    const size_t length = (size_t)(path_name(a) - a), other = (size_t)(path_name(b) - b);
    return length == other ? memcmp(a, b, length) : length > other ? -1 : 1;
}

static int by_folder(const void *left, const void *right)
{
    const char *a = ((const midori_file *)left)->path, *b = ((const midori_file *)right)->path;
    const int order = compare_folders(a, b);
    return order ? order : strcmp(a, b);
}

static void write_folder(void *user, uint32_t index, uint32_t worker)
{
    (void)worker;
    folder_writer *w = user;
    package_folder *f = w->package;
    midori_error error;
    pthread_mutex_lock(&w->lock);
    bool has_failed = f->error.kind != MIDORI_ERROR_NONE;
    pthread_mutex_unlock(&w->lock);
    if (has_failed || staging_write_folder(&f->out->files, w->files + w->starts[index],
                                           w->starts[index + 1] - w->starts[index], &error))
        return;
    pthread_mutex_lock(&w->lock);
    f->error = error;
    pthread_mutex_unlock(&w->lock);
}

static void write_files(package_folder *f, const midori_file *files, uint32_t count)
{
    folder_writer w = {f, arena_copy(&f->memory, files, count, sizeof *files),
                       ARENA_NEW(&f->memory, uint32_t, count + 1), PTHREAD_MUTEX_INITIALIZER};
    if (!w.files || !w.starts) {
        fail_out_of_memory(&f->error);
        return;
    }
    qsort(w.files, count, sizeof *w.files, by_folder);
    uint32_t folders = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (!i || compare_folders(w.files[i - 1].path, w.files[i].path)) w.starts[folders++] = i;
    }
    w.starts[folders] = count;
    midori_run_jobs(f->threads, folders, write_folder, &w);
    pthread_mutex_destroy(&w.lock);
}

static bool open_folder(package_folder *f, const midori_job_item *item)
{
    if (f->path) return true;
    const char *name = item->index == MIDORI_WHOLE_JOB ? SHARED_MANIFEST_NAME : MANIFEST_NAME,
               *manifest = path_in(item->path, name, &f->memory);
    if (!manifest) return fail_out_of_memory(&f->error);
    if (!staging_check(&f->out->files, manifest, &f->error)) return false;
    const char *real = real_place(item->path, &f->memory);
    f->real_folder = real ? path_in(real, "", &f->memory) : NULL;
    f->path = path_in(item->path, "", &f->memory);
    return f->path && f->real_folder ? read_earlier(f, manifest) : fail_out_of_memory(&f->error);
}

bool package_stage_file(package_folder *f, const midori_job_item *item, const midori_file *file,
                        midori_error *error)
{
    if (open_folder(f, item) && check_place(f, file) &&
        staging_write(&f->out->files, file->path, file->data, file->size, &f->error))
        staging_put_ahead(&f->out->files);
    *error = f->error;
    return f->error.kind == MIDORI_ERROR_NONE;
}

bool package_stage(package_folder *f, const midori_job_item *item, midori_error *error)
{
    const uint32_t count = midori_nature_get_info(item->nature)->file_count;
    const midori_file *files = item->files;
    bool ok = open_folder(f, item);
    for (uint32_t i = 0; ok && i < count; i++) ok = check_place(f, &files[i]);

    /* The manifest is staged first, so that it is put in place last. */
    if (ok && output_write(f->out, files->path, files->data, files->size, &f->error) &&
        remove_stale(f))
        write_files(f, files + 1, count - 1);
    *error = f->error;
    return f->error.kind == MIDORI_ERROR_NONE;
}

void package_folder_close(package_folder *f)
{
    writer_free(&f->earlier);
    arena_free(&f->memory);
    *f = (package_folder){f->out, f->console, {f->others[0], f->others[1]}, .threads = f->threads};
}
