#include "support/specimen.h"

#include "support/invariants.h"
#include "support/pieces.h"

#include <stdio.h>
#include <string.h>

static unsigned complaints;

void complain(const char *format, ...)
{
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    print_error("%s\n", text);
    complaints++;
}

int expect_no_complaints(void **state)
{
    (void)state;
    unsigned heard = complaints;
    complaints = 0;
    return heard ? -1 : 0;
}

static bool read_file(void *user, const char *path, const uint8_t **data, size_t *size,
                      const char **reason)
{
    for (const named_file *file = user; file->path; file++) {
        if (strcmp(file->path, path) != 0) continue;
        *data = file->bytes.data;
        *size = file->bytes.size;
        return true;
    }
    *reason = "no such file";
    return false;
}

midori_kit_options kit_options_for(const order *o)
{
    midori_kit_options options = midori_default_kit_options();
    options.textures = o->textures;
    options.encode_png = false;
    options.threads = max_u(o->threads, 1);
    options.read_file = o->files ? read_file : NULL;
    options.user = (void *)o->files;
    return options;
}

specimen try_to_grow(order o)
{
    const midori_preset *preset = midori_preset_find(o.preset);
    const char *text = preset      ? preset->source
                       : o.grammar ? o.grammar
                       : o.ivy     ? o.ivy
                       : o.text    ? o.text
                                   : SAPLING;
    const char *kind = preset ? preset->kind : o.grammar ? "lsystem" : o.ivy ? "ivy" : "species";
    parsed read = parse_kind(kind, text, strlen(text), o.state, o.overrides);
    specimen s = {.recipe = read.recipe, .error = read.error};
    midori_kit_options for_kit = kit_options_for(&o);
    if (s.recipe) s.kit = midori_kit_create(s.recipe, &for_kit, &s.error);

    midori_asset_options options = midori_default_asset_options();
    options.seed = o.seed;
    options.threads = for_kit.threads;
    options.lod_preset = o.lod_preset;
    options.wind = o.wind;
    options.max_joints = o.max_joints;
    options.foliage = o.foliage;
    options.host = o.host;
    options.with_host = o.with_host;
    if (o.budgets) options.budgets = *o.budgets;
    if (s.kit) s.asset = midori_asset_create(s.kit, &options, &s.error);
    s.info = midori_asset_get_info(s.asset);
    return s;
}

specimen grow(order o)
{
    specimen s = try_to_grow(o);
    if (!s.asset) fail_msg("%s: %s", s.error.field, s.error.message);
    verdict found = check_invariants(s.asset, SLIVERS_REFUSED);
    if (*found.fault) {
        fail_msg("%s (%s, %s, seed %u): %s", s.info->name, o.state ? o.state : "no state",
                 o.lod_preset ? o.lod_preset : "own levels", (unsigned)o.seed, found.fault);
    }
    return s;
}

void discard(specimen *s)
{
    midori_asset_destroy(s->asset);
    midori_kit_destroy(s->kit);
    midori_recipe_destroy(s->recipe);
}

uint64_t hash_of(order o)
{
    specimen s = grow(o);
    uint64_t hash = midori_asset_hash(s.asset);
    discard(&s);
    return hash;
}

uint32_t triangles_of(const midori_asset *asset, uint32_t level, bool bark)
{
    const midori_submesh *wood = submesh_of(asset, level, MIDORI_ROLE_BARK);
    uint32_t indices = wood ? wood->index_count : 0;
    return (bark ? indices : midori_asset_level(asset, level)->index_count - indices) / 3;
}

bool has_note(const midori_asset *asset, const char *words)
{
    const midori_asset_info *info = midori_asset_get_info(asset);
    for (uint32_t i = 0; i < info->note_count; i++) {
        if (strstr(info->notes[i], words)) return true;
    }
    return false;
}

const midori_image *image_named(const midori_asset *asset, const char *name)
{
    const midori_image *image;
    for (uint32_t i = 0; (image = midori_asset_image(asset, i)); i++) {
        if (strcmp(image->name, name) == 0) break;
    }
    return image;
}

const midori_submesh *submesh_of(const midori_asset *asset, uint32_t level,
                                 midori_material_role role)
{
    const midori_level *l = midori_asset_level(asset, level);
    for (const midori_submesh *m = l->submeshes; m < l->submeshes + l->submesh_count; m++) {
        if (midori_asset_material(asset, m->material)->role == role) return m;
    }
    return NULL;
}

box3 bounds_of(const midori_asset *asset, uint32_t level, midori_material_role role)
{
    const midori_submesh *m = submesh_of(asset, level, role);
    box3 box = BOX3_EMPTY;
    for (uint32_t i = 0; m && i < m->vertex_count; i++)
        box = box3_add(box, position_at(midori_asset_level(asset, level), m->first_vertex + i));
    return box;
}

void assert_same_level(const midori_level *a, const midori_level *b)
{
    assert_int_equal(a->vertex_count, b->vertex_count);
    assert_int_equal(a->index_count, b->index_count);
    size_t column = a->vertex_count * sizeof(float);
    assert_true(memcmp(a->positions, b->positions, 3 * column) == 0);
    assert_true(memcmp(a->normals, b->normals, 3 * column) == 0);
    assert_true(memcmp(a->tangents, b->tangents, 4 * column) == 0);
    assert_true(memcmp(a->colors, b->colors, 4 * column) == 0);
    for (int set = 0; a->uv[set]; set++)
        assert_true(memcmp(a->uv[set], b->uv[set], 2 * column) == 0);
    assert_true(memcmp(a->indices, b->indices, a->index_count * sizeof *a->indices) == 0);
}

void for_each_tree(void (*check)(const char *name, const specimen *s, arena *memory))
{
    const midori_preset *preset;
    for (uint32_t i = 0; (preset = tree_preset(i)); i++) {
        specimen s = grow((order){.preset = preset->name, .seed = 1});
        arena memory = {0};
        check(preset->name, &s, &memory);
        arena_free(&memory);
        discard(&s);
    }
}
