/* When an ivy's keys change nothing. */
#include "fields/idle.h"
#include "fields/field.h"
#include "growers/ivy/recipe.h"
#include "recipe/tables.h"

void ivy_warn_of_idle(const ivy *v, const value *source, problems *p)
{
    const idle_rule rules[] = {
        {"coverage", v->stroke_count > 0, "the strokes say where the ivy grows"},
        {"overgrow", !v->stroke_count, "there are no strokes to creep on from"},
        {"bushiness", v->branch_density.present && v->branch_density.value == 0.0f,
         "branch_density is 0"},
        {"leaves.size", v->leaf_size.present, "leaf_size replaces it"},
        {"leaves.hang", v->leaf_density.present && v->leaf_density.value == 0.0f,
         "leaf_density is 0"},
        {"leaves.turned_color", v->leaves.turned == 0.0f, "leaves.turned is 0"},
        {"!flowers.density flowers", v->flowers.density == 0.0f, "flowers.density is 0"},
        {"!berries.density berries", v->berries.density == 0.0f, "berries.density is 0"},
        {"leaves.shape", has_leaf_image(&v->textures) && v->quality == QUALITY_HIGH,
         "an image replaces the painted leaves"},
        {"moss.color", v->moss.amount == 0.0f, "moss.amount is 0"},
    };
    const idle_rule of_levels[] = {
        {"branch_levels leaf_geometry leaf_reduction ring_resolution crown_impostor", true,
         "an ivy's levels follow only their triangles"},
    };
    WARN_OF_IDLE(source, "", rules, p);
    textures_warn_of_idle(&v->textures, source, p);
    for (uint32_t i = 0; i < v->lod.level_count; i++)
        WARN_OF_IDLE(source, path_to_item("lod.levels", i).text, of_levels, p);
}
