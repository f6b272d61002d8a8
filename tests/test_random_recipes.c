/* Recipes drawn at random from the field table give a sound plant or a clean error.
 * For a longer search: test_random_recipes FIRST COUNT. */
#include "base/random.h"
#include "recipe/tables.h"
#include "support/invariants.h"
#include "support/specimen.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct author {
    dice dice;
    float extreme; /* the chance that a number is at the edge of its range */
    size_t length;
    char text[32768];
} author;

static uint32_t first_case = 0, case_count = 500;

static uint32_t pick(author *a, size_t choices)
{
    return (uint32_t)(((roll_bits(&a->dice) >> 32) * choices) >> 32);
}

static bool chance(author *a, float share)
{
    return roll_unit(&a->dice) < share;
}

__attribute__((format(printf, 2, 3))) static void say(author *a, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    a->length +=
        (size_t)vsnprintf(a->text + a->length, sizeof a->text - a->length, format, arguments);
    va_end(arguments);
    assert_true(a->length < sizeof a->text);
}

static bool is(const field *f, const char *key)
{
    return f->key && strcmp(f->key, key) == 0;
}

static double any_number(author *a, const field *f, uint32_t variant)
{
    double usual = field_initial(f, variant), number;
    bool in_degrees = f->unit && strcmp(f->unit, "degrees") == 0;
    if (strstr(f->key ? f->key : "", "_triangles")) {
        number = (double)exp2_f(roll_between(&a->dice, 3.0f, 14.0f));
    } else if (chance(a, a->extreme)) {
        const double edges[] = {f->low, f->high, f->low, f->high, 0, 1, 2, 1e-3, 90, 180, -90, 30};
        number = edges[pick(a, COUNT_OF(edges))];
    } else if (f->high <= 12 && f->rule == RULE_BETWEEN) {
        number = f->low + (f->high - f->low + (f->type == FIELD_COUNT)) * roll_unit(&a->dice);
    } else if (usual == 0) {
        float most = in_degrees ? 60.0f : f->type == FIELD_COUNT ? 6.0f : 1.0f;
        number = roll_between(&a->dice, f->low < 0 ? -most : 0.05f * most, most);
    } else {
        number = usual * exp2_f(roll_signed(&a->dice, 1.5f));
    }
    return number < f->low ? f->low : number > f->high ? f->high : number;
}

static bool is_wanted(author *a, const field *f)
{
    if (f->required) return true;
    if (f->type == FIELD_IDLE || f->type == FIELD_STATES || f->type == FIELD_TEXT) return false;
    if (is(f, "weber_penn")) return chance(a, 0.15f);
    if (is(f, "resolution") || is(f, "leaf_resolution") || is(f, "textures")) return true;
    if (f->type != FIELD_TABLE) return chance(a, 0.4f);
    return chance(a, !f->optional || strncmp(f->key, "level", 5) == 0 ? 0.8f : 0.35f);
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as the field table */
static void say_value(author *a, const field *f, uint32_t variant, uint32_t position)
{
    static const uint32_t sides[] = {1, 2, 3, 5, 16, 31, 64, 65, 127};
    size_t words = 0;
    switch (f->type) {
    case FIELD_TABLE:
        say(a, "{");
        for (const field *member = f->members; member->key; member++) {
            if (!is_wanted(a, member)) continue;
            say(a, "%s%s=", words++ ? "," : "", member->key);
            say_value(a, member, f->variant, position);
        }
        say(a, "}");
        return;
    case FIELD_TUPLE:
    case FIELD_LIST:
        say(a, "[");
        words = f->type == FIELD_TUPLE ? f->most_items : 1 + pick(a, 4);
        for (uint32_t i = 0; i < words; i++) {
            if (i) say(a, ",");
            say_value(a, f->item, 0, i);
        }
        say(a, "]");
        return;
    case FIELD_WORD:
        while (f->words[words]) words++;
        say(a, "'%s'", f->words[pick(a, words)]);
        return;
    case FIELD_COUNT:
        if (is(f, "resolution") || is(f, "leaf_resolution")) {
            say(a, "%u", sides[pick(a, COUNT_OF(sides))]);
        } else {
            say(a, "%u", is(f, "index") ? position : (uint32_t)any_number(a, f, variant));
        }
        return;
    case FIELD_NUMBER: say(a, "%.6g", any_number(a, f, variant)); return;
    case FIELD_SEED: say(a, "%u", pick(a, 1000)); return;
    case FIELD_BOOL: say(a, "%s", chance(a, 0.5f) ? "true" : "false"); return;
    default: say(a, "'a'"); return;
    }
}

static void write_recipe(author *a)
{
    for (const field *f = species_table.members; f->key; f++) {
        if (is(f, "control_groups") || !is_wanted(a, f)) continue;
        say(a, "%s=", f->key);
        say_value(a, f, 0, 0);
        say(a, "\n");
    }
}

/* Returns whether a plant grew. */
static bool try_case(uint32_t number, float extreme)
{
    static const midori_budgets modest = {4000, 30000, 500000, 500000, 0};
    author a = {.dice = dice_for(number, extreme > 0.0f), .extreme = extreme};
    write_recipe(&a);
    order o = {.text = a.text, .seed = number, .budgets = &modest, .textures = number % 8 == 0};
    o.lod_preset = midori_lod_preset_name(pick(&a, 14));
    o.wind = (midori_wind)pick(&a, 3);
    if (case_count == 1) {
        (void)printf("%s# --seed %u --lod-preset %s\n", a.text, number,
                     o.lod_preset ? o.lod_preset : "species");
        (void)fflush(stdout);
    }

    specimen s = try_to_grow(o);
    if (s.asset) {
        verdict found =
            check_invariants(s.asset, extreme > 0.0f ? SLIVERS_ALLOWED : SLIVERS_REFUSED);
        EXPECT(!*found.fault, "case %u: %s", number, found.fault);
        midori_estimate most = midori_recipe_estimate(s.recipe);
        EXPECT(s.info->stems <= most.max_stems && s.info->leaves <= most.max_leaves,
               "case %u: the plant is larger than its estimate", number);
    } else {
        bool clean = s.error.kind == (s.recipe ? MIDORI_ERROR_BUDGET : MIDORI_ERROR_INVALID);
        EXPECT(clean && *s.error.message, "case %u: error %d: %s", number, s.error.kind,
               s.error.message);
    }
    discard(&s);
    return s.info != NULL;
}

static void try_cases(float extreme)
{
    uint32_t grown = 0;
    for (uint32_t i = 0; i < case_count; i++) grown += try_case(first_case + i, extreme);
    EXPECT(grown >= case_count / 4, "only %u of %u recipes grew", grown, case_count);
}

static void ordinary_recipes_are_sound(void **state)
{
    (void)state;
    try_cases(0.0f);
}

static void extreme_recipes_are_sound(void **state)
{
    (void)state;
    try_cases(0.2f);
}

int main(int argc, char **argv)
{
    if (argc == 3) {
        first_case = (uint32_t)strtoul(argv[1], NULL, 10);
        case_count = (uint32_t)strtoul(argv[2], NULL, 10);
    }
    const struct CMUnitTest tests[] = {
        SURVEY(ordinary_recipes_are_sound),
        SURVEY(extreme_recipes_are_sound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
