/* time_expand GRAMMAR STEPS: prints the symbols in the result, and the median milliseconds that it
 * takes to derive it and to memcpy it. Both write to memory fresh from malloc. */
#include "clock.h"

#include <midori.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 9 };

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *times)
{
    qsort(times, ROUNDS, sizeof *times, ascending);
    return times[ROUNDS / 2];
}

static bool time_rounds(const midori_recipe *recipe, midori_error *error)
{
    /* Through a pointer, so that the copy is not optimised away. */
    void *(*volatile copy)(void *, const void *, size_t) = memcpy;
    double expanding[ROUNDS], copying[ROUNDS];
    size_t size = 0;
    for (int i = 0; i < ROUNDS; i++) {
        midori_buffer text;
        double start = now_ms();
        if (!midori_lsystem_expand(recipe, 1, &(midori_budgets){0}, &text, error)) return false;
        double middle = now_ms();
        void *twin = malloc(size = text.size);
        if (twin) copy(twin, text.data, size);
        copying[i] = now_ms() - middle;
        expanding[i] = middle - start;
        free(twin);
        midori_buffer_free(&text);
    }
    printf("%zu %.4f %.4f\n", size, median(expanding), median(copying));
    return true;
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fprintf(stderr, "usage: time_expand GRAMMAR STEPS\n");
        return 2;
    }
    char steps[32];
    (void)snprintf(steps, sizeof steps, "steps=%s", argv[2]);
    midori_parse_options options = midori_default_parse_options();
    options.overrides = (const char *[]){steps};
    options.override_count = 1;
    midori_error error;
    midori_recipe *recipe = midori_lsystem_parse(argv[1], strlen(argv[1]), &options, &error);
    bool ok = recipe && time_rounds(recipe, &error);
    if (!ok) fprintf(stderr, "%s\n", error.message);
    midori_recipe_destroy(recipe);
    return !ok;
}
