#include "api/age.h"

#include "base/error.h"
#include "fields/rows.h"

bool age_check(const midori_recipe *recipe, double years, const char *name, midori_error *error)
{
    if (years == 0.0) return true;
    if (!(years >= MIN_POSITIVE && years <= MIDORI_MAX_AGE))
        return FAIL(error, MIDORI_ERROR_ARGUMENT, name, "must be above 0, and at most %d years",
                    MIDORI_MAX_AGE);
    return !recipe || recipe->kind->at_age ||
           FAIL(error, MIDORI_ERROR_ARGUMENT, name, "is only for a species");
}

const midori_recipe *recipe_at_age(const midori_recipe *recipe, double years, arena *memory,
                                   midori_error *error)
{
    if (years == 0.0 || (float)years == recipe->age) return recipe;
    const midori_recipe *aged = recipe->kind->at_age(recipe, (float)years, memory);
    return aged ? aged : NULL_OUT_OF_MEMORY(error);
}
