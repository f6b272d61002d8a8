/* Tells the maps of a scan set apart by their names, as Poly Haven, ambientCG and Megascans give
 * them: the set's own name, a word for the map, and perhaps a resolution.
 *
 *   bark_willow_diff_2k.jpg    Bark012_2K-JPG_NormalGL.jpg    pjuu52_2K_Albedo.jpg
 *
 * The library opens no folder. It asks read_file for a path that ends in '/', and gets names. */
#include "kit/scan_folder.h"

#include "base/error.h"
#include "base/path.h"
#include "base/words.h"
#include "kit/files.h"

#define BETWEEN_WORDS "_- ."
#define NOT_FOUND UINT32_MAX

/* By the suffix of each map in texture/maps.c, or the name of a channel. The first word that a set
 * has is taken. */
static const struct {
    const char *suffix, *words;
} map_words[] = {
    {"albedo", "albedo basecolor diff diffuse color colour col"},
    {"normal", "normalgl nor_gl normal nor nrm normaldx"},
    {"opacity", "opacity alpha mask"},
    {"height", "displacement disp height bump"},
    {"roughness", "roughness rough"},
    {"occlusion", "ao ambientocclusion occlusion"},
    {"orm", "arm orm"},
    {"translucency", "translucency translucent transmission scattering"},
};

static const char image_types[] = ".png .jpg .jpeg .tga .bmp .psd .tif .tiff .exr";

typedef struct listing {
    const char *folder; /* ends in '/' */
    const char *start;  /* of the names that count */
    const char *names;  /* each ends with a zero */
    size_t size;
} listing;

/* Which of the words, with spaces between them, a text starts with, in any case; or NOT_FOUND. */
static uint32_t rank_of(const char *text, const char *words)
{
    for (uint32_t rank = 0; *words; rank++) {
        size_t length = strcspn(words, " "), same = 0;
        while (same < length && to_lower(text[same]) == words[same]) same++;
        if (same == length && strchr(BETWEEN_WORDS, text[length])) return rank;
        words += length + (words[length] == ' ');
    }
    return NOT_FOUND;
}

static const char *words_for(const char *suffix)
{
    for (size_t i = 0; i < COUNT_OF(map_words); i++) {
        if (strcmp(map_words[i].suffix, suffix) == 0) return map_words[i].words;
    }
    return "";
}

/* The next image after `name`, or with NULL the first. macOS leaves "._" twins in archives. */
static const char *next_image(const listing *l, const char *name)
{
    for (name = name ? name + strlen(name) + 1 : l->names; name < l->names + l->size;
         name += strlen(name) + 1) {
        if (*name != '.' && bytes_start_with(name, strlen(name), l->start) &&
            rank_of(path_extension(name), image_types) != NOT_FOUND)
            return name;
    }
    return NULL;
}

/* Where the last word for any map starts, if that is a word for colours; otherwise NULL. A set may
 * itself be called "rough_wood" or "color_leaves". */
static const char *color_word_in(const char *name)
{
    const char *found = NULL;
    for (const char *at = name; *at; at++) {
        if (at > name && !strchr(BETWEEN_WORDS, at[-1])) continue;
        for (size_t i = 0; i < COUNT_OF(map_words); i++) {
            if (rank_of(at, map_words[i].words) != NOT_FOUND) found = i ? NULL : at;
        }
    }
    return found;
}

/* The one with the best word after the set's name. Of equals, the first in order. */
static const char *find_map(const listing *l, const char *set, const char *suffix, arena *memory)
{
    const char *best = NULL;
    uint32_t least = NOT_FOUND;
    for (const char *name = next_image(l, NULL); name; name = next_image(l, name)) {
        if (!bytes_start_with(name, strlen(name), set)) continue;
        uint32_t rank = rank_of(name + strlen(set), words_for(suffix));
        if (rank > least || rank == NOT_FOUND || (best && rank == least && strcmp(name, best) > 0))
            continue;
        best = name;
        least = rank;
    }
    return best ? arena_format(memory, "%s%s", l->folder, best) : NULL;
}

/* The names of the first and the last of its sets, in order. Both are NULL if it has none. */
static void find_sets(const listing *l, const char *sets[2], arena *memory)
{
    for (const char *name = next_image(l, NULL); name; name = next_image(l, name)) {
        const char *word = color_word_in(name);
        const char *set = word ? arena_string(memory, name, (size_t)(word - name)) : NULL;
        if (set && (!sets[0] || strcmp(set, sets[0]) < 0)) sets[0] = set;
        if (set && (!sets[1] || strcmp(set, sets[1]) > 0)) sets[1] = set;
    }
}

static bool list(listing *l, const char *key, const midori_kit_options *options, arena *memory,
                 midori_error *error)
{
    const uint8_t *data = NULL;
    if (!kit_read_file(options, key, l->folder, &data, &l->size, error)) return false;
    char *names = arena_string(memory, l->size ? (const char *)data : "", l->size);
    for (size_t i = 0; names && i < l->size; i++) {
        if (names[i] == '\n') names[i] = '\0';
    }
    l->names = names;
    return names || fail_out_of_memory(error);
}

static void take_if_lacking(const char **path, const char *found)
{
    if (!*path || !**path) *path = found;
}

static void take_set(image_set *set, const listing *l, const char *name, arena *memory)
{
    for (map_kind map = 0; map < MAP_COUNT; map++)
        take_if_lacking(&set->maps[map], find_map(l, name, map_formats[map].suffix, memory));
    take_if_lacking(&set->opacity, find_map(l, name, "opacity", memory));
    take_if_lacking(&set->occlusion, find_map(l, name, "occlusion", memory));
    take_if_lacking(&set->roughness, find_map(l, name, "roughness", memory));
}

bool scan_folder_read(image_set *set, const char *key, const midori_kit_options *options,
                      arena *memory, midori_error *error)
{
    const char *path = set->folder, *sets[2] = {NULL, NULL};
    if (!path || !*path) return true;
    /* The folder; the one within it where Poly Haven's archives have their maps; or, of a folder
     * that holds several sets, the files that start with the path's last part. */
    listing tries[] = {
        {path_in(path, "", memory), .start = ""},
        {path_in(path, "textures/", memory), .start = ""},
        {path_name(path) > path ? path_beside(path, "", memory) : "./", .start = path_name(path)}};
    midori_error unread = {0};
    for (listing *l = tries; !memory->failed && l < tries + COUNT_OF(tries); l++) {
        if (!list(l, key, options, memory, l == tries ? &unread : NULL)) continue;
        find_sets(l, sets, memory);
        if (!sets[0]) continue;
        if (strcmp(sets[0], sets[1]) != 0)
            return FAIL(error, MIDORI_ERROR_INVALID, key,
                        "\"%s\" has several sets; name one, such as \"%s%s\" or \"%s%s\"", path,
                        l->folder, sets[0], l->folder, sets[1]);
        take_set(set, l, sets[0], memory);
        return !memory->failed || fail_out_of_memory(error);
    }
    if (memory->failed) return fail_out_of_memory(error);
    if (unread.kind) return FAIL(error, unread.kind, key, "%s", unread.message);
    return FAIL(error, MIDORI_ERROR_INVALID, key,
                "\"%s\" has no image with albedo, basecolor, color or diff in its name", path);
}
