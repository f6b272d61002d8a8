#include "surface/mesh_file.h"

#include "base/error.h"
#include "base/maths.h"
#include "base/words.h"

enum { STL_HEADER = 84, STL_TRIANGLE = 50 };

typedef struct span {
    const char *at;
    size_t size;
} span;

/* Known by either of two starts, or failing that by its extension. */
typedef struct foreign_format {
    const char *name, *starts[2], *extension;
} foreign_format;

static const foreign_format foreign_formats[] = {
    {"an FBX", {"Kaydara FBX Binary", "; FBX"}, "fbx"},
    {"an FBX", {"FBXHeaderExtension"}, "fbx"},
    {"a Blender", {"BLENDER"}, "blend"},
    {"an STL", {"solid"}, "stl"},
    {"a PLY", {"ply\n", "ply\r"}, "ply"},
    {"a USD", {"PXR-USDC", "#usda"}, "usd"},
    {"a USDZ", {NULL}, "usdz"},
    {"a COLLADA", {"<COLLADA"}, "dae"},
    {"an Alembic", {"Ogawa"}, "abc"},
    {"a 3DS", {NULL}, "3ds"},
};

static bool starts_with(span s, const char *start)
{
    return start && bytes_start_with(s.at, s.size, start);
}

static span skip(span s, size_t count)
{
    return (span){s.at + count, s.size - count};
}

static bool has_extension(const char *name, const char *extension)
{
    const char *dot = name ? strrchr(name, '.') : NULL;
    return dot && text_same_word(dot + 1, extension);
}

static bool refuse_format(const char *format, midori_error *error)
{
    return FAIL(error, MIDORI_ERROR_INVALID, "",
                "this is %s file, which cannot be read; convert it to GLB, for example in Blender "
                "with File > Export > glTF 2.0",
                format);
}

/* Its header is free text, but its size gives it away. */
static bool is_binary_stl(span file)
{
    if (file.size < STL_HEADER) return false;
    uint32_t count;
    memcpy(&count, file.at + STL_HEADER - sizeof count, sizeof count);
    return file.size == STL_HEADER + (uint64_t)count * STL_TRIANGLE;
}

static const char *format_by_content(span file)
{
    for (size_t i = 0; i < COUNT_OF(foreign_formats); i++) {
        const foreign_format *f = foreign_formats + i;
        if (starts_with(file, f->starts[0]) || starts_with(file, f->starts[1])) return f->name;
    }
    return NULL;
}

static const char *format_by_name(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(foreign_formats); i++) {
        if (has_extension(name, foreign_formats[i].extension)) return foreign_formats[i].name;
    }
    return NULL;
}

/* A mark, or else the zero halves of two first characters that are ASCII. */
static bool is_utf16(span file, bool big_endian)
{
    if (file.size < 4 || file.size % 2) return false;
    const char *high = file.at + !big_endian, *low = file.at + big_endian;
    return starts_with(file, big_endian ? "\xFE\xFF" : "\xFF\xFE") ||
           (low[0] && !high[0] && low[2] && !high[2]);
}

/* All that matters in OBJ is ASCII, so any other character becomes a question mark. */
static span narrow_utf16(span file, bool big_endian, arena *memory)
{
    char *text = arena_push(memory, file.size, 1);
    size_t size = 0;
    for (size_t i = 0; text && i < file.size; i += 2) {
        unsigned code = (uint8_t)file.at[i + !big_endian] << 8 | (uint8_t)file.at[i + big_endian];
        if (code != 0xFEFF) text[size++] = (char)(code < 0x80 ? code : '?');
    }
    return (span){text, size};
}

static bool read_text(raw_mesh *mesh, arena *memory, span text, bool was_utf16,
                      const midori_host_options *options, midori_error *error)
{
    span content = text;
    while (content.size && *content.at && strchr(" \t\r\n", *content.at))
        content = skip(content, 1);
    if (!content.size) return FAIL(error, MIDORI_ERROR_SYNTAX, "", "the file is empty");
    if (*content.at == '{') {
        return was_utf16
                   ? FAIL(error, MIDORI_ERROR_SYNTAX, "",
                          "this glTF file is UTF-16; save it as UTF-8")
                   : gltf_read(mesh, memory, (const uint8_t *)text.at, text.size, options, error);
    }
    const char *foreign = format_by_content(content);
    if (foreign) return refuse_format(foreign, error);
    if (starts_with(content, "version https://git-lfs")) {
        return FAIL(error, MIDORI_ERROR_INVALID, "",
                    "this is a Git LFS pointer, not the mesh; fetch that with `git lfs pull`");
    }
    bool is_text = !memchr(text.at, 0, text.size);
    if (is_text && obj_read(mesh, memory, text.at, text.size, error)) return true;
    foreign = format_by_name(options->name);
    if (foreign) return refuse_format(foreign, error);
    if (is_text) return false;
    bool is_packed = starts_with(text, "PK\3\4") || starts_with(text, "\x1F\x8B");
    return FAIL(error, MIDORI_ERROR_SYNTAX, "", "%s",
                is_packed ? "this is a compressed archive; unpack the GLB, glTF or OBJ file in it"
                          : "this is not a GLB, glTF or OBJ file, or it is damaged");
}

bool mesh_file_read(raw_mesh *mesh, arena *memory, const uint8_t *data, size_t size,
                    const midori_host_options *options, midori_error *error)
{
    span file = {(const char *)data, size};
    if (starts_with(file, "glTF")) return gltf_read(mesh, memory, data, size, options, error);
    if (is_binary_stl(file)) return refuse_format("an STL", error);
    bool big_endian = is_utf16(file, true), utf16 = big_endian || is_utf16(file, false);
    if (utf16) file = narrow_utf16(file, big_endian, memory);
    if (utf16 && !file.at) return fail_out_of_memory(error);
    while (starts_with(file, "\xEF\xBB\xBF")) file = skip(file, 3);
    return read_text(mesh, memory, file, utf16, options, error);
}
