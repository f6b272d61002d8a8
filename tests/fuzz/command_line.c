/* What the command line reads for itself. It works on real files, so each of these runs in a
 * scratch folder. */
#include "base/maths.h"
#include "base/words.h"
#include "builder/places.h"
#include "commands/handoff.h"
#include "files/earlier_set.h"
#include "files/origin.h"
#include "files/receipt.h"
#include "fuzz/bundle.h"
#include "fuzz/harness.h"
#include "fuzz/readers.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *const folders[] = {RECORD_FOLDER, ".midori_resume", "results", "oak_textures"};

typedef struct scratch {
    char path[FILENAME_MAX];
    int way_back;
    arena memory;
} scratch;

static void enter(scratch *s)
{
    const char *temporary = getenv("TMPDIR");
    (void)snprintf(s->path, sizeof s->path, "%s/midori-XXXXXX", temporary ? temporary : "/tmp");
    s->way_back = open(".", O_RDONLY);
    require(s->way_back >= 0 && mkdtemp(s->path) && chdir(s->path) == 0, "no scratch folder");
}

static void empty(const char *folder, arena *memory)
{
    folder_names list = {0};
    (void)system_list_folder(folder, &list, memory);
    for (uint32_t i = 0; i < list.count; i++) (void)remove(path_in(folder, list.names[i], memory));
}

static void leave(scratch *s)
{
    for (size_t i = 0; i < COUNT_OF(folders); i++) empty(folders[i], &s->memory);
    empty(".", &s->memory);
    require(fchdir(s->way_back) == 0 && rmdir(s->path) == 0, "the scratch folder stays");
    (void)close(s->way_back);
    arena_free(&s->memory);
}

/* It passes over a path that is neither in the scratch folder nor in one of `folders`. */
static void save(const char *path, const void *data, size_t size)
{
    const size_t folder_size = (size_t)(path_name(path) - path);
    bool is_inside = !folder_size;
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        if (folder_size != strlen(folders[i]) + 1 ||
            strncmp(path, folders[i], folder_size - 1) != 0)
            continue;
        (void)mkdir(folders[i], S_IRWXU);
        is_inside = true;
    }
    FILE *out = is_inside && !strchr(path, '\\') ? fopen(path, "wb") : NULL;
    if (!out) return;
    (void)fwrite(data, 1, size, out);
    (void)fclose(out);
}

static void save_bundle(const uint8_t *data, size_t size)
{
    bundle b = bundle_open(data, size);
    for (uint32_t i = 0; i < b.file_count; i++)
        save(b.files[i].name, b.files[i].bytes.data, b.files[i].bytes.size);
    bundle_close(&b);
}

/* Two kinds of file may rightly name one anywhere. The fuzzer is kept from reading such a file. */
static bool may_name_outside(const uint8_t *data, size_t size)
{
    for (size_t i = 1; i < size; i++) {
        if (data[i] == '.' && data[i - 1] == '.') return true;
        if (data[i] == '/' && (data[i - 1] == ' ' || data[i - 1] == '/')) return true;
    }
    return false;
}

/* The file of --set-from. Its first line, a comment, may choose another kind than a species. */
bool accepts_overrides(const uint8_t *data, size_t size)
{
    static const struct {
        const source_kind *kind;
        const char *comment, *text;
    } recipes[] = {{&species_kind, "", tiny_species},
                   {&lsystem_kind, "# lsystem", "axiom: FA\nA -> F[+A]~L\nsteps = 2"},
                   {&ivy_kind, "# ivy", "scale = 3\ncoverage = 0.02"},
                   {&patch_kind, "# nature",
                    "asset = {kind = 'nature_patch', name = 'A'}\npatch.size = 2\n"
                    "groundcover.layers = [{kind = 'grass'}]"}};
    size_t i = COUNT_OF(recipes) - 1;
    while (!bytes_start_with(data, size, recipes[i].comment)) i--;
    scratch s = {0};
    enter(&s);
    save("keys.txt", data, size);
    console c = {.json = true};
    source from = {.kind = recipes[i].kind, .override_file = "keys.txt"};
    bool ok = source_parse(&from, &c, recipes[i].text, strlen(recipes[i].text));
    require(ok == !c.exit_code, "the exit code is wrong");
    leave(&s);
    ok = ok && (from.kind == &patch_kind || grows(from.recipe, NULL, NULL));
    source_close(&from);
    (void)console_close(&c);
    return ok;
}

/* A build may remove whatever a receipt lists as made. */
bool accepts_build_receipt(const uint8_t *data, size_t size)
{
    scratch s = {0};
    enter(&s);
    save("a.receipt", data, size);
    task_receipt task = task_receipt_load("a.receipt", &s.memory);
    bool ok = *task.fingerprint;
    for (uint32_t i = 0; i < task.made.count; i++) {
        const listed_file *file = &task.made.items[i];
        require(listed_find(&task.made, file->path), "a listed file is not found");
        const char *path = place_in_output(&(build){.output = "./"}, file->path, &s.memory, NULL);
        require(!path || (!strstr(path, "/../") && !strstr(path, "//")),
                "a path leaves the output");
        if (path) (void)origin_of(path, &file->stamp);
        ok &= path != NULL;
    }
    require(task_receipt_finish(&task, &s.memory), "out of memory");
    leave(&s);
    return ok;
}

/* Accepted if --resume would skip the work. */
bool accepts_resume_receipt(const uint8_t *data, size_t size)
{
    if (may_name_outside(data, size)) return false;
    scratch s = {0};
    enter(&s);
    save("oak.glb", "oak", strlen("oak"));
    save(".midori_resume/oak.txt", data, size);
    const receipt r = {&(receipt_folder){"", "fingerprint"}, "oak", 0};
    bool ok = receipt_is_current(&r);
    require(receipt_entry(&r, &s.memory) || !ok, "finished work has no entry");
    leave(&s);
    return ok;
}

/* Accepted if the file "a" counts as ours, by its record or by its look. */
bool accepts_written_file(const uint8_t *data, size_t size)
{
    scratch s = {0};
    enter(&s);
    save_bundle(data, size);
    bool ok = origin_of("a", NULL) == ORIGIN_OURS;
    leave(&s);
    return ok;
}

/* The folder that a run to "oak.gltf" finds. Accepted if its maps may be changed. */
bool accepts_earlier_set(const uint8_t *data, size_t size)
{
    if (may_name_outside(data, size)) return false;
    scratch s = {0};
    enter(&s);
    save("oak_textures/oak_bark.png", "old", strlen("old"));
    save_bundle(data, size);
    const batch_settings settings = {
        .job.count = 2,
        .plan = {.format = MIDORI_FORMAT_GLTF, .extension = ".gltf", .has_side_files = true},
        .stem = "oak"};
    const midori_file fresh = {"oak_textures/oak_bark.png", (const uint8_t *)"new", strlen("new")};
    midori_error error = {0};
    earlier_set set = {0};
    output out;
    output_open(&out, NULL, &(console){0});
    bool ok = explained(earlier_set_open(&set, &settings, &out, &error) &&
                            earlier_set_replace(&set, 0, &fresh, 1, &error),
                        &error);
    (void)output_close(&out, false, &error);
    arena_free(&set.memory);
    leave(&s);
    return ok;
}

bool accepts_handoff(const uint8_t *data, size_t size)
{
    scratch s = {0};
    enter(&s);
    save_bundle(data, size);
    midori_error error = {0};
    judgements all = {0};
    bool ok = explained(handoff_judge(&all, ".", &s.memory, &error), &error);
    for (uint32_t i = 0; i < all.count; i++)
        require(all.items[i].verdict == PASSED || *all.items[i].reason, "a verdict has no reason");
    leave(&s);
    return ok && all.worst == PASSED;
}
