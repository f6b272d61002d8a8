/* Lists a package's files, and writes those that name the others. */
#include "adapters/checksums.h"
#include "base/error.h"
#include "base/jobs.h"
#include "package/package.h"

enum { SCATTER_JSON_FILES = 2 }; /* the cover's and the trees' */

static void add_file(package *p, const char *path, midori_buffer bytes, payload_kind kind)
{
    if (!bytes.data) return;
    p->listed[p->listed_count++] =
        (listed_file){.file = {path, bytes.data, bytes.size}, .payload = kind};
}

/* Fills in what the listing left: a chunk's records, and the checksum. */
static void finish_file(void *user, uint32_t index, uint32_t worker)
{
    (void)worker;
    listed_file *listed = (listed_file *)user + index;
    const scatter_chunk *chunk = listed->chunk;
    for (uint32_t i = 0; chunk && i < chunk->count; i++)
        memcpy((uint8_t *)listed->file.data + scatter_file_size(i), &chunk->records[i],
               CLASSIC_RECORD_BYTES);
    if (listed->file.data) listed->crc32 = checksum_crc32(listed->file.data, listed->file.size);
}

static void add_ground(package *p)
{
    for (int i = 0; i < TILE_MAPS; i++)
        add_file(p, tile_maps[i].file, p->parts[PART_FIRST_MAP + i], PAYLOAD_MAP);
    add_file(p, PREVIEW_FILE, p->parts[PART_PREVIEW], PAYLOAD_PREVIEW);
    add_file(p, GROUND_ALBEDO_FILE, p->parts[PART_GROUND_ALBEDO], PAYLOAD_TEXTURE);
    add_file(p, LITTER_MASK_FILE, p->parts[PART_LITTER_MASK], PAYLOAD_TEXTURE);
    for (int i = 0; i < SURFACE_MAPS * GROUND_COVERS; i++)
        add_file(p,
                 ground_map_file((ground_cover)(i / SURFACE_MAPS), (map_kind)(i % SURFACE_MAPS),
                                 &p->memory),
                 p->parts[PART_FIRST_GROUND_MAP + i], PAYLOAD_TEXTURE);
}

static void add_prototypes(package *p)
{
    add_file(p, CARD_ATLAS_FILE, p->parts[PART_CARD_ATLAS], PAYLOAD_TEXTURE);
    for (const prototype *one = p->prototypes; one < p->prototypes + p->recipe->layer_count;
         one++) {
        for (uint32_t i = 0; i < one->asset.info.level_count; i++)
            add_file(p, prototype_file(one, i, &p->memory), one->glbs[i], PAYLOAD_PROTOTYPE);
    }
}

static uint32_t stored_count(const package *p)
{
    return (uint32_t)(p->stored.size / sizeof(listed_file));
}

static void add_stored(package *p)
{
    if (stored_count(p)) memcpy(p->listed + p->listed_count, p->stored.data, p->stored.size);
    p->listed_count += stored_count(p);
}

static void add_classic_scatter(package *p)
{
    const scatter *s = &p->scatter;
    add_file(p, SCATTER_JSON_FILE, p->cover_json, PAYLOAD_SCATTER_JSON);
    add_file(p, TREES_JSON_FILE, p->trees_json, PAYLOAD_TREE);
    for (const package_set *set = p->sets;
         p->options.scatter_binary && set < p->sets + s->set_count; set++) {
        for (uint32_t i = 0; i < scatter_chunk_count(s); i++) {
            const scatter_chunk *chunk = &set->placed->chunks[i];
            if (!chunk->count) continue;
            scatter_header *header = arena_push(&p->memory, scatter_file_size(chunk->count), 1);
            if (!header) return;
            *header = scatter_header_for(chunk->count);
            add_file(p, chunk_file(p, set, i, &p->memory),
                     (midori_buffer){(uint8_t *)header, scatter_file_size(chunk->count)},
                     set->is_tree ? PAYLOAD_TREE : PAYLOAD_SCATTER_BINARY);
            p->listed[p->listed_count - 1].chunk = chunk;
        }
    }
}

/* A recipe or the manifest. */
static bool write_document(package *p, package_part part)
{
    arena scratch = {0};
    writer out = {0};
    json j = {.out = &out, .indented = true};
    if (p->is_shared) {
        write_shared_manifest(&j, p);
    } else if (part == PART_MANIFEST) {
        write_manifest(&j, p, &scratch);
    } else if (part >= PART_FIRST_ENGINE) {
        write_engine_recipe(&j, p, &engine_formats[part - PART_FIRST_ENGINE], &scratch);
    } else {
        write_material_recipe(&j, p, (package_slot)(part - PART_FIRST_MATERIAL));
    }
    writer_text(&out, "\n");
    out.failed |= scratch.failed;
    arena_free(&scratch);
    return writer_finish(&out, &p->parts[part], NULL);
}

static bool add_recipes(package *p)
{
    bool ok = true;
    for (int i = 0; i < SLOT_COUNT; i++) {
        ok &= write_document(p, PART_FIRST_MATERIAL + i);
        add_file(p, slot_formats[i].recipe_file, p->parts[PART_FIRST_MATERIAL + i],
                 PAYLOAD_MATERIAL_RECIPE);
    }
    for (int i = 0; i < ENGINE_COUNT; i++) ok &= write_document(p, PART_FIRST_ENGINE + i);
    for (int i = 0; i < ENGINE_COUNT; i++)
        add_file(p, engine_formats[i].recipe_file, p->parts[PART_FIRST_ENGINE + i],
                 PAYLOAD_ENGINE_RECIPE);
    return ok;
}

bool package_list_files(package *p, midori_error *error)
{
    size_t most = PART_COUNT + (size_t)COVER_LEVELS * p->recipe->layer_count + stored_count(p);
    if (!package_is_compact(p))
        most +=
            SCATTER_JSON_FILES + (size_t)p->scatter.set_count * scatter_chunk_count(&p->scatter);
    p->listed = ARENA_NEW(&p->memory, listed_file, most);
    p->files = ARENA_NEW(&p->memory, midori_file, most);
    if (p->memory.failed) return fail_out_of_memory(error);
    listed_file *manifest = &p->listed[p->listed_count++];
    *manifest = (listed_file){.file.path = p->is_shared ? SHARED_MANIFEST_FILE : MANIFEST_FILE,
                              .payload = PAYLOAD_MANIFEST};
    add_ground(p);
    add_prototypes(p);
    add_stored(p);
    if (!package_is_compact(p)) add_classic_scatter(p);
    if (p->memory.failed || !(p->is_shared || add_recipes(p))) return fail_out_of_memory(error);
    jobs_run(p->options.threads, p->listed_count, finish_file, p->listed);
    if (!write_document(p, PART_MANIFEST)) return fail_out_of_memory(error);
    manifest->file.data = p->parts[PART_MANIFEST].data;
    manifest->file.size = p->parts[PART_MANIFEST].size;
    for (uint32_t i = 0; i < p->listed_count; i++) {
        if (p->listed[i].file.data) p->files[p->file_count++] = p->listed[i].file;
    }
    return true;
}
