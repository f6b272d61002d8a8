/* libFuzzer's entry points. The environment's READER names what to fuzz; see scripts/fuzz. */
#include "fuzz/readers.h"

#include "growers/ivy/recipe.h"
#include "growers/species/species.h"
#include "recipe/patch/patch.h"
#include "support/author.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerInitialize(const int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const reader *chosen = readers;

static void save_sample(const char *folder, uint32_t number, const char *heading, const void *data,
                        size_t size)
{
    char path[FILENAME_MAX];
    (void)snprintf(path, sizeof path, "%s/sample-%u", folder, number);
    FILE *out = fopen(path, "wb");
    if (!out) abort();
    (void)fprintf(out, "%s\n", heading);
    (void)fwrite(data, 1, size, out);
    (void)fclose(out);
}

static bool is_chosen(const char *name)
{
    return strcmp(chosen->name, name) == 0;
}

/* Inputs that follow the library, and so cannot be kept in the repository: a sound package's files,
 * and recipes with keys that mutation would never spell. */
static void save_samples(const char *folder)
{
    enum { RECIPES = 100 };
    const midori_nature_info *package = is_chosen("package") ? sample_package(MIDORI_LAYOUT_CLASSIC)
                                        : is_chosen("compact")
                                            ? sample_package(MIDORI_LAYOUT_COMPACT)
                                            : NULL;
    for (uint32_t i = 0; package && i < package->file_count; i++)
        save_sample(folder, i, package->files[i].path, package->files[i].data,
                    package->files[i].size);

    for (uint32_t i = 0; i < RECIPES; i++) {
        author a = {.rng = rng_for(i, 0), .extreme = (float)i / RECIPES, .directs = i % 2};
        if (is_chosen("species")) author_write_fields(&a, &species_table);
        if (is_chosen("ivy")) author_write_fields(&a, &ivy_table);
        if (is_chosen("patch")) author_write_fields(&a, &patch_table);
        if (is_chosen("script") || is_chosen("book")) author_write_grammar(&a);
        if (a.length) save_sample(folder, i, "", a.text, a.length);
    }
}

int LLVMFuzzerInitialize(const int *count, char ***arguments)
{
    (void)count;
    (void)arguments;
    const char *name = getenv("READER"), *corpus = getenv("CORPUS");
    while (chosen->name && (!name || !is_chosen(name))) chosen++;
    if (!chosen->name) {
        (void)fputs("Set READER to the name of a folder in tests/fuzz/inputs.\n", stderr);
        exit(2);
    }
    if (corpus) save_samples(corpus);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    (void)chosen->accepts(data, size);
    return 0;
}
