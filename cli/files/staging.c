#include "files/staging.h"

#include "base/error.h"
#include "files/origin.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

typedef enum path_state {
    FOLDER_MADE,
    FOLDER_HIDDEN, /* it is at `hidden`, with its files under their own names */
    FILE_HIDDEN,   /* the new file is at `hidden` */
    FILE_ADDED,    /* it is in place, and replaced nothing */
    FILE_SWAPPED,  /* it is in place, and the earlier file is at `hidden` */
    FILE_REPLACED, /* it is in place, and the earlier file is gone */
    FILE_UNWANTED, /* the earlier file is still in place */
    FILE_SET_ASIDE /* it is at `hidden` */
} path_state;

struct staged_path {
    staged_path *older;
    const char *target, *hidden;
    path_state state;
    file_status earlier; /* the target, when this was staged */
    staged_path *folder; /* the hidden one that it was written in, or NULL */
};

static bool fail_to_write(const char *path, int cause, midori_error *error)
{
    return FAIL(error, MIDORI_ERROR_IO, "", "cannot write \"%s\": %s", path, system_reason(cause));
}

static bool came_with_folder(const staged_path *file)
{
    return file->folder && file->folder->state == FOLDER_MADE;
}

/* Folders go last, and from the newest, so that each is empty by then. */
static void undo(const staging *s)
{
    for (const staged_path *p = s->newest; p; p = p->older) {
        switch (p->state) {
        case FILE_HIDDEN: (void)system_remove(came_with_folder(p) ? p->target : p->hidden); break;
        case FILE_ADDED: (void)system_remove(p->target); break;
        case FILE_SWAPPED:
        case FILE_SET_ASIDE: (void)system_rename(p->hidden, p->target); break;
        case FOLDER_MADE:
        case FOLDER_HIDDEN:
        case FILE_REPLACED:
        case FILE_UNWANTED: break;
        }
    }
    for (const staged_path *p = s->newest; p; p = p->older) {
        if (p->state == FOLDER_MADE) (void)system_remove_folder(p->target);
        if (p->state == FOLDER_HIDDEN) (void)system_remove_folder(p->hidden);
    }
}

static staging *all_begun;
static pthread_mutex_t all_lock = PTHREAD_MUTEX_INITIALIZER;

/* It keeps the locks, so that nothing more is written before the process ends. */
static void undo_all(void)
{
    pthread_mutex_lock(&all_lock);
    for (staging *s = all_begun; s; s = s->next) {
        pthread_mutex_lock(&s->lock);
        /* On Windows, an open file would keep its folder from being removed. */
        while (s->open_files) system_sleep_ms(1);
        undo(s);
    }
}

void staging_begin(staging *s)
{
    *s = (staging){.run = this_run()};
    pthread_mutex_init(&s->lock, NULL);
    pthread_mutex_lock(&all_lock);
    bool is_first = !all_begun;
    s->next = all_begun;
    all_begun = s;
    pthread_mutex_unlock(&all_lock);
    if (is_first) system_watch_for_stop(undo_all);
}

static void forget(const staging *s)
{
    pthread_mutex_lock(&all_lock);
    staging **link = &all_begun;
    while (*link != s) link = &(*link)->next;
    *link = s->next;
    bool was_last = !all_begun;
    pthread_mutex_unlock(&all_lock);
    if (was_last) system_stop_watching();
}

/* A new entry joins the list only at `remember`. Both functions need the lock. */
static staged_path *new_entry(staging *s, const char *target, size_t length, path_state state)
{
    staged_path *entry = ARENA_NEW(&s->memory, staged_path, 1);
    const char *copy = arena_string(&s->memory, target, length);
    if (!entry || !copy) return NULL;
    *entry = (staged_path){.target = copy, .state = state};
    return entry;
}

static void remember(staging *s, staged_path *entry)
{
    entry->older = s->newest;
    s->newest = entry;
}

/* Returns 0, or a cause. */
static int make_folders(staging *s, const char *path)
{
    for (const char *end = path + path_root_length(path); *end; end++) {
        if (!is_path_separator(*end)) continue;
        staged_path *folder = new_entry(s, path, (size_t)(end - path), FOLDER_MADE);
        if (!folder) return ENOMEM;
        int cause = system_make_folder(folder->target);
        if (!cause) remember(s, folder);
        if (cause && cause != EEXIST) return cause;
    }
    return 0;
}

static const char *hidden_beside(staging *s, const char *target)
{
    return arena_format(&s->memory, "%.*s%s%" PRIu64, (int)(path_name(target) - target), target,
                        s->run.text, s->serial++);
}

/* Opens a new hidden file beside `target`. Returns it, or minus a cause. */
static int create_hidden(staging *s, const char *target)
{
    staged_path *file = new_entry(s, target, strlen(target), FILE_HIDDEN);
    if (file) file->earlier = system_status(target);
    for (bool made_folders = false; file;) {
        file->hidden = hidden_beside(s, target);
        if (!file->hidden) break;
        int opened = system_create(file->hidden, &file->earlier);
        if (opened >= 0) {
            remember(s, file);
            s->open_files++;
            return opened;
        }
        if (opened == -EEXIST) continue;
        int cause = opened == -ENOENT && !made_folders ? make_folders(s, target) : -opened;
        if (cause) return -cause;
        made_folders = true;
    }
    return -ENOMEM;
}

/* Returns 0 if a file could be written there, or a cause. */
static int examine(const char *path, file_status status)
{
    if (status.kind == ENTRY_FOLDER) return EISDIR;
    if (status.kind != ENTRY_NONE) return system_check_writable(path);
    if (status.cause != ENOENT) return status.cause;
    return *path_name(path) ? 0 : EISDIR;
}

/* Returns an open file, or minus a cause. */
static int open_hidden(staging *s, const char *path, file_status status)
{
    /* A link stays a link, and a file keeps its permissions. */
    arena scratch = {0};
    const char *real = status.kind == ENTRY_FILE ? system_real_path(path, &scratch) : path;
    int file = -errno;
    if (real) {
        pthread_mutex_lock(&s->lock);
        file = create_hidden(s, real);
        pthread_mutex_unlock(&s->lock);
    }
    arena_free(&scratch);
    return file;
}

bool staging_check(staging *s, const char *path, midori_error *error)
{
    file_status status = system_status(path);
    int cause = examine(path, status);
    if (!cause && status.kind == ENTRY_NONE) {
        pthread_mutex_lock(&s->lock);
        cause = make_folders(s, path);
        pthread_mutex_unlock(&s->lock);
    }
    return !cause || fail_to_write(path, cause, error);
}

static bool fill_and_close(staging *s, int file, bool is_hidden, const midori_file *contents,
                           midori_error *error)
{
    int cause = system_write(file, contents->data, contents->size);
    int closing = system_close(file);
    if (is_hidden) s->open_files--;
    if (!cause) cause = closing;
    return !cause || fail_to_write(contents->path, cause, error);
}

bool staging_write(staging *s, const char *path, const void *data, size_t size, midori_error *error)
{
    if (system_is_asked_to_stop()) return fail_to_write(path, EINTR, error);
    file_status status = system_status(path);
    int cause = examine(path, status);
    bool is_hidden = status.kind == ENTRY_NONE || status.kind == ENTRY_FILE;
    int file = cause ? -cause : is_hidden ? open_hidden(s, path, status) : system_open_device(path);
    if (file < 0) return fail_to_write(path, -file, error);
    return fill_and_close(s, file, is_hidden, &(midori_file){path, data, size}, error);
}

/* Makes a hidden folder to stand for that of `path`. NULL if that exists, or on any failure, which
 * writing the files one by one will then report. It needs the lock. */
static staged_path *hide_folder(staging *s, const char *path)
{
    const size_t length = (size_t)(path_name(path) - path);
    staged_path *folder =
        length > path_root_length(path) ? new_entry(s, path, length - 1, FOLDER_HIDDEN) : NULL;
    if (!folder || system_link_status(folder->target).cause != ENOENT) return NULL;
    folder->hidden = hidden_beside(s, folder->target);
    if (!folder->hidden) return NULL;
    int cause = system_make_folder(folder->hidden);
    if (cause == ENOENT && !make_folders(s, folder->target))
        cause = system_make_folder(folder->hidden);
    if (cause) return NULL;
    remember(s, folder);
    return folder;
}

/* No one else has files there, so it is listed before it exists, and made without the lock. */
static bool write_in_hidden(staging *s, staged_path *folder, const midori_file *contents,
                            midori_error *error)
{
    const char *path = contents->path;
    if (system_is_asked_to_stop()) return fail_to_write(path, EINTR, error);
    pthread_mutex_lock(&s->lock);
    staged_path *entry = new_entry(s, path, strlen(path), FILE_HIDDEN);
    const char *hidden = arena_format(&s->memory, "%s/%s", folder->hidden, path_name(path));
    if (entry && hidden) {
        entry->hidden = hidden;
        entry->folder = folder;
        remember(s, entry);
        s->open_files++;
    }
    pthread_mutex_unlock(&s->lock);
    if (!entry || !hidden) return fail_out_of_memory(error);
    int file = system_create(hidden, &entry->earlier);
    if (file >= 0) return fill_and_close(s, file, true, contents, error);
    s->open_files--;
    return fail_to_write(path, -file, error);
}

bool staging_write_folder(staging *s, const midori_file *files, uint32_t count, midori_error *error)
{
    pthread_mutex_lock(&s->lock);
    staged_path *folder = count > 1 ? hide_folder(s, files->path) : NULL;
    pthread_mutex_unlock(&s->lock);
    for (const midori_file *file = files; file < files + count; file++) {
        if (!(folder ? write_in_hidden(s, folder, file, error)
                     : staging_write(s, file->path, file->data, file->size, error)))
            return false;
    }
    return true;
}

void staging_put_ahead(staging *s)
{
    pthread_mutex_lock(&s->lock);
    s->ahead = s->newest;
    pthread_mutex_unlock(&s->lock);
}

bool staging_remove(staging *s, const char *path, midori_error *error)
{
    pthread_mutex_lock(&s->lock);
    staged_path *file = new_entry(s, path, strlen(path), FILE_UNWANTED);
    bool ok = file && (file->hidden = hidden_beside(s, path));
    if (ok) file->earlier = system_status(path);
    if (ok) remember(s, file);
    pthread_mutex_unlock(&s->lock);
    return ok || fail_out_of_memory(error);
}

/* A long run gives a user time to save over a file that we found to be ours. Two shards may also
 * both write the manifest, but with the same bytes. */
static bool check_unchanged(const staged_path *file, midori_error *error)
{
    file_status now = system_status(file->target);
    if (!now.size ||
        (now.size == file->earlier.size && now.modified_ns == file->earlier.modified_ns))
        return true;
    arena memory = {0};
    size_t size = 0;
    const uint8_t *fresh = file_start(file->hidden, SIZE_MAX - 1, &size, &memory);
    bool same = fresh && file_equals(file->target, fresh, size);
    arena_free(&memory);
    return same ||
           FAIL(error, MIDORI_ERROR_IO, "",
                "\"%s\" was saved by another program during the run, and is kept", file->target);
}

static bool set_aside(staged_path *file, midori_error *error)
{
    /* Where names ignore case, a new file may have taken its place already. */
    if (!is_same_file(system_status(file->target).id, file->earlier.id)) return true;
    int cause = system_rename(file->target, file->hidden);
    if (cause)
        return cause == ENOENT /* another shard was first */ ||
               FAIL(error, MIDORI_ERROR_IO, "", "cannot remove \"%s\": %s", file->target,
                    system_reason(cause));
    file->state = FILE_SET_ASIDE;
    return true;
}

/* Removes the folders above `file`, and stops at the first that is not empty. */
static void remove_empty_folders(staging *s, const char *file)
{
    char *path = arena_string(&s->memory, file, strlen(file));
    for (size_t length;
         path && (length = (size_t)(path_name(path) - path)) > path_root_length(path);) {
        path[length - 1] = '\0';
        if (system_remove_folder(path) != 0) return;
    }
}

/* A file that this run has put in place under another spelling of the same name, or NULL. */
static const staged_path *namesake_of(const staging *s, const staged_path *file)
{
    for (const staged_path *p = s->newest; p; p = p->older) {
        bool is_placed =
            p->state == FILE_ADDED || p->state == FILE_SWAPPED || p->state == FILE_REPLACED;
        if (is_placed && strcmp(p->target, file->target) != 0 &&
            system_same_name(p->target, file->target, SIZE_MAX))
            return p;
    }
    return NULL;
}

/* Where the system can swap two files, the earlier one is kept until all are in place. */
static bool put_in_place(const staging *s, staged_path *file, midori_error *error)
{
    if (came_with_folder(file)) {
        file->state = FILE_ADDED;
        return true;
    }
    file_status now = system_link_status(file->target);
    bool existed = now.kind != ENTRY_NONE;
    if (now.kind == ENTRY_FOLDER) return fail_to_write(file->target, EISDIR, error);
    const staged_path *namesake =
        existed && !is_same_file(now.id, file->earlier.id) ? namesake_of(s, file) : NULL;
    if (namesake)
        return FAIL(error, MIDORI_ERROR_IO, "",
                    "\"%s\" and \"%s\" are one file here, where names ignore case",
                    namesake->target, file->target);
    if (existed && system_swap(file->hidden, file->target)) {
        file->state = FILE_SWAPPED;
        return true;
    }
    int cause = system_rename(file->hidden, file->target);
    if (cause) return fail_to_write(file->target, cause, error);
    file->state = existed ? FILE_REPLACED : FILE_ADDED;
    return true;
}

/* If the folder has been made meanwhile, this leaves its files to be moved there one by one. */
static void reveal_folder(staged_path *folder)
{
    if (system_link_status(folder->target).kind == ENTRY_NONE &&
        system_rename(folder->hidden, folder->target) == 0)
        folder->state = FOLDER_MADE;
}

bool staging_end(staging *s, bool keep, midori_error *error)
{
    pthread_mutex_lock(&s->lock);
    for (const staged_path *p = s->newest; p && keep; p = p->older) {
        if (p->state != FOLDER_MADE && p->state != FOLDER_HIDDEN && !p->folder)
            keep = check_unchanged(p, error);
    }
    for (staged_path *p = s->newest; p && keep; p = p->older) {
        if (p->state == FOLDER_HIDDEN) reveal_folder(p);
    }
    for (const staged_path *p = s->newest; p && keep; p = p->older) {
        if (p->folder && !came_with_folder(p)) keep = check_unchanged(p, error);
    }
    for (staged_path *p = s->ahead; p && keep; p = p->older) {
        if (p->state == FILE_HIDDEN) keep = put_in_place(s, p, error);
    }
    for (staged_path *p = s->newest; p && keep; p = p->older) {
        if (p->state == FILE_HIDDEN) keep = put_in_place(s, p, error);
        if (p->state == FILE_UNWANTED) keep = set_aside(p, error);
    }
    for (const staged_path *p = s->newest; p && keep; p = p->older) {
        if (p->state == FILE_SWAPPED || p->state == FILE_SET_ASIDE) (void)system_remove(p->hidden);
        if (p->state == FOLDER_HIDDEN) (void)system_remove_folder(p->hidden);
        if (p->state == FILE_SET_ASIDE) remove_empty_folders(s, p->target);
    }
    if (!keep) undo(s);
    s->newest = s->ahead = NULL;
    pthread_mutex_unlock(&s->lock);

    forget(s);
    pthread_mutex_destroy(&s->lock);
    arena_free(&s->memory);
    return keep;
}
