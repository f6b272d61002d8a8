#include "files/leftovers.h"

#include "files/paths.h"
#include "support/text.h"

#include <stdlib.h>
#include <string.h>

#define PREFIX ".midori-"

enum {
    MACHINE_DIGITS = 16,
    DEEPEST_FOLDER = 6, /* further than any command writes; a handoff's importers go furthest */
    /* Nothing tells whether another machine's process is alive, and a scheduler may suspend one for
     * days. So its files stay until none in the folder has been written for this long. */
    ABANDONED_AFTER_S = 7 * 24 * 60 * 60
};

run_name this_run(void)
{
    machine_identity machine = system_machine();
    char digest[65];
    run_name name;
    midori_sha256((const uint8_t *)&machine, sizeof machine, digest);
    (void)snprintf(name.text, sizeof name.text, PREFIX "%.*s-%d-", MACHINE_DIGITS, digest,
                   system_process_id());
    return name;
}

typedef enum owner {
    OWNER_NONE /* not a staged file */,
    OWNER_LIVE,
    OWNER_ENDED,
    OWNER_AWAY
} owner;

/* What follows one number and `ending`, or NULL. */
static const char *past_number(const char *text, char ending)
{
    size_t length = text ? strspn(text, "0123456789") : 0;
    return length && text[length] == ending ? text + length + 1 : NULL;
}

/* Midori 0.1 left MACHINE out of its names, so its files count as another machine's. */
static owner owner_of(const char *name, const run_name *self)
{
    if (!starts_with(name, PREFIX)) return OWNER_NONE;
    const char *id = name + strlen(PREFIX);
    if (strspn(id, "0123456789abcdef") == MACHINE_DIGITS && id[MACHINE_DIGITS] == '-')
        id += MACHINE_DIGITS + 1;
    if (!past_number(past_number(id, '-'), '\0')) return OWNER_NONE;
    if (strncmp(name, self->text, strlen(PREFIX) + MACHINE_DIGITS + 1) != 0) return OWNER_AWAY;
    return system_process_is_running((int)strtol(id, NULL, 10)) ? OWNER_LIVE : OWNER_ENDED;
}

typedef struct sweep {
    run_name self;
    arena memory;
} sweep;

/* A hidden folder holds only the files that were staged in it. */
static bool remove_staged_folder(sweep *s, const char *folder)
{
    folder_names list;
    (void)system_list_folder(folder, &list, &s->memory);
    for (uint32_t i = 0; i < list.count; i++) {
        const char *path = path_in(folder, list.names[i], &s->memory);
        if (path && system_link_status(path).kind == ENTRY_FILE) (void)system_remove(path);
    }
    return system_remove_folder(folder) == 0;
}

/* Removes the files of `ended` owners, and counts them. `*away` becomes the time at which another
 * machine last wrote one. */
static size_t clear_files(sweep *s, const char *folder, const folder_names *list, owner ended,
                          int64_t *away)
{
    size_t removed = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        owner whose = owner_of(list->names[i], &s->self);
        if (whose != OWNER_AWAY && whose != ended) continue;
        const char *path = path_in(folder, list->names[i], &s->memory);
        if (!path) break;
        file_status status = system_link_status(path);
        if (status.kind != ENTRY_FILE && status.kind != ENTRY_FOLDER) continue;
        if (whose == OWNER_AWAY && status.modified_ns > *away) *away = status.modified_ns;
        if (whose != ended) continue;
        removed +=
            status.kind == ENTRY_FOLDER ? remove_staged_folder(s, path) : system_remove(path) == 0;
    }
    return removed;
}

static void clear_folder(sweep *s, const char *folder, int depth)
{
    folder_names list;
    (void)system_list_folder(folder, &list, &s->memory);
    int64_t away = 0;
    size_t removed = clear_files(s, folder, &list, OWNER_ENDED, &away);
    if (away && (system_time_ns() - away) / 1000000000 > ABANDONED_AFTER_S)
        removed += clear_files(s, folder, &list, OWNER_AWAY, &away);

    if (!(removed || depth) || depth >= DEEPEST_FOLDER) return;
    for (uint32_t i = 0; i < list.count; i++) {
        arena_mark mark = arena_save(&s->memory);
        const char *path = path_in(folder, list.names[i], &s->memory);
        if (path && system_link_status(path).kind == ENTRY_FOLDER) clear_folder(s, path, depth + 1);
        arena_restore(&s->memory, mark);
    }
}

void clear_leftovers(const char *folder)
{
    sweep s = {.self = this_run()};
    clear_folder(&s, folder, 0);
    arena_free(&s.memory);
}
