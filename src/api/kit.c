#include "api/kit.h"

#include "api/clip.h"
#include "base/error.h"
#include "export/png/png.h"
#include "kit/skin.h"
#include "kit/style.h"

midori_kit_options midori_default_kit_options(void)
{
    return (midori_kit_options){.textures = true, .encode_png = true, .threads = 1};
}

/* Whether all of a kit's assets have the same cards and maps. */
typedef enum kit_sharing { SHARE_IF_ABLE, SHARE_ALWAYS, SHARE_NEVER } kit_sharing;

static bool make(kit *out, const midori_kit *k, const kit_encoder *encoder, uint32_t threads,
                 arena *memory, midori_error *error)
{
    if (out->design.bark_follows_lod) out->design.bark_side = k->map_side;
    if (out->design.atlas_follows_lod) out->design.atlas_side = k->map_side;
    design_apply_style(&out->design, k->recipe->style);
    design_skin(&out->design, k->recipe->shaping);
    return (k->textures ? kit_plan_and_paint(out, &k->files, encoder, threads, memory)
                        : kit_plan(out, memory)) ||
           fail_out_of_memory(error);
}

bool kit_make(kit *out, const midori_kit *k, uint32_t threads, arena *memory, midori_error *error)
{
    return make(out, k, NULL, threads, memory, error);
}

static bool design_saved(midori_kit *k, const midori_kit_options *options, kit_sharing sharing,
                         midori_error *error)
{
    const midori_recipe *recipe = k->recipe;
    const recipe_kind *kind = recipe->kind;
    k->saved = saved_open(recipe->skeleton, kind->organ_kinds, options, &k->memory, error);
    if (!k->saved) return false;
    k->kit.design = recipe_design_saved(recipe, k->saved, 0);
    k->per_seed = sharing == SHARE_NEVER ||
                  (sharing == SHARE_IF_ABLE && kind->shares_looks && !kind->shares_looks(recipe));
    return true;
}

/* Makes the design that all seeds share. A grower that sizes its cards to a grown plant uses the
 * plant of seed 0. If that is over the default budgets, or if the seed chooses the looks, each
 * asset makes its own design, and this one only names the artist's images. */
static bool design(midori_kit *k, kit_sharing sharing, midori_error *error)
{
    const recipe_kind *kind = k->recipe->kind;
    k->kit.design = kind->design(k->recipe);
    k->per_seed = sharing == SHARE_NEVER;
    if (k->per_seed || !kind->shares_looks) return true;
    bool must_share = sharing == SHARE_ALWAYS;
    arena scratch = {0};
    midori_error cause = {0};
    plant example = {.budgets = midori_default_budgets(), .memory = &scratch, .error = &cause};
    k->per_seed = !(must_share || kind->shares_looks(k->recipe)) ||
                  !kind->grow(&(growth){k->recipe, .plant = &example, .design = &k->kit.design});
    arena_free(&scratch);
    if (cause.kind != MIDORI_ERROR_MEMORY && !(must_share && k->per_seed)) return true;
    if (error) *error = cause;
    return false;
}

static midori_kit *create(const midori_recipe *recipe, const midori_kit_options *options,
                          kit_sharing sharing, midori_error *error)
{
    if (!recipe || !recipe->kind->grow)
        return FAIL_NULL(error, MIDORI_ERROR_ARGUMENT, "recipe",
                         recipe ? "is a patch, not a plant" : "must not be NULL");
    arena memory = {0};
    midori_kit *k = ARENA_ZERO(&memory, midori_kit, 1);
    if (!k) return NULL_OUT_OF_MEMORY(error);
    k->memory = memory;
    k->recipe = recipe;
    k->textures = options->textures && recipe->style != STYLE_LOWPOLY;
    k->map_side = lod_map_side(recipe->lod, options->lod_preset, error);
    bool ok =
        k->map_side && kit_open_clip(k, options, error) &&
        (recipe_has_skeleton(recipe) ? design_saved(k, options, sharing, error)
                                     : design(k, sharing, error)) &&
        (!k->textures || kit_files_read(&k->files, &k->kit.design, options, &k->memory, error));
    if (ok && !k->per_seed) {
        const kit_encoder encoder = {png_encode, k->pngs};
        ok = make(&k->kit, k, options->encode_png ? &encoder : NULL, options->threads, &k->memory,
                  error);
    }
    if (ok) return k;
    midori_kit_destroy(k);
    return NULL;
}

midori_kit *midori_kit_create(const midori_recipe *recipe, const midori_kit_options *options,
                              midori_error *error)
{
    midori_kit_options chosen = options ? *options : midori_default_kit_options();

    return create(recipe, &chosen, SHARE_IF_ABLE, error);
}

midori_kit *kit_create_unshared(const midori_recipe *recipe, const midori_kit_options *options,
                                midori_error *error)
{
    return create(recipe, options, SHARE_NEVER, error);
}

void midori_kit_destroy(midori_kit *k)
{
    if (!k) return;
    for (size_t i = 0; i < COUNT_OF(k->pngs); i++) midori_buffer_free(&k->pngs[i]);
    midori_host_destroy(k->clip_mesh);
    arena memory = k->memory;
    arena_free(&memory);
}

static void take_maps(const midori_image maps[MAP_COUNT],
                      void (*take)(void *, const midori_image *), void *user)
{
    for (map_kind map = 0; map < MAP_COUNT; map++) {
        if (maps[map].pixels) take(user, &maps[map]);
    }
}

bool midori_recipe_paint_maps(const midori_recipe *recipe, const midori_kit_options *options,
                              void (*take)(void *user, const midori_image *image), void *user,
                              midori_error *error)
{
    if (!take) return FAIL(error, MIDORI_ERROR_ARGUMENT, "take", "must not be NULL");
    if (recipe && recipe->style == STYLE_LOWPOLY)
        return FAIL(error, MIDORI_ERROR_INVALID, "style", "a lowpoly plant has no maps");
    midori_kit_options chosen = options ? *options : midori_default_kit_options();
    chosen.textures = true;
    chosen.encode_png = false;

    midori_kit *k = create(recipe, &chosen, SHARE_ALWAYS, error);
    if (!k) return false;

    midori_image *bark = k->kit.maps[KIT_BARK], *atlas = k->kit.maps[KIT_ATLAS],
                 card = k->files.leaf_as_read;
    bool ok =
        card.pixels || atlas_paint_one_card(&k->kit, k->kit.design.bark_side, &card, &k->memory);
    card.name = "leaf_card";
    for (map_kind map = 0; map < MAP_COUNT; map++) {
        atlas[map].name = map_name("leaf_atlas", map, &k->memory);
        /* An artist's opaque image comes back in its own shape. */
        const midori_image *file = &k->files.bark_as_read[map];
        if (!file->pixels || file->has_alpha) continue;
        bark[map].pixels = file->pixels;
        bark[map].width = file->width;
        bark[map].height = file->height;
    }
    ok = ok && !k->memory.failed;
    if (ok) {
        take_maps(bark, take, user);
        take_maps(k->kit.maps[KIT_UPPER_BARK], take, user);
        for (int s = 0; s < DEADWOOD_SURFACES; s++)
            take_maps(k->kit.maps[KIT_DEADWOOD + s], take, user);
        take(user, &card);
        take_maps(atlas, take, user);
    }
    midori_kit_destroy(k);
    return ok || fail_out_of_memory(error);
}
