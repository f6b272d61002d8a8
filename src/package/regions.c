/* The compact scatter, midori.scatter.bin.v2: one file for each region of the cover, and one for
 * each of the trees. A few are packed side by side, and then stored. */
#include "base/error.h"
#include "base/jobs.h"
#include "package/package.h"

enum { REGIONS_AT_ONCE = 16 };

typedef struct region_writer {
    const package *package;
    const package_set *sets;
    uint32_t set_count;
    scatter_region region;
    uint8_t *file;        /* NULL while the chunks are only counted */
    uint32_t entry_count; /* as they were counted */
    writer out;
} region_writer;

static void add_chunk(region_writer *w, const package_set *set, uint32_t x, uint32_t z)
{
    const scatter_chunk *chunk = &set->placed->chunks[x * w->package->scatter.chunks_across + z];
    scatter_region *r = &w->region;
    if (!chunk->count) return;
    if (w->file) {
        region_entry entry = {set->index,   (uint16_t)x,  (uint16_t)z,
                              r->instances, chunk->count, chunk->bounds};
        memcpy(w->file + region_offset(r->chunks, 0), &entry, sizeof entry);
        records_pack(w->file + region_offset(w->entry_count, r->instances), chunk->records,
                     chunk->count);
    }
    r->chunks++;
    r->instances += chunk->count;
    r->bounds = box3_add(box3_add(r->bounds, chunk->bounds.min), chunk->bounds.max);
}

static void add_chunks(region_writer *w)
{
    scatter_region *r = &w->region;
    const uint32_t across = w->package->scatter.chunks_across, left = r->x * REGION_CHUNKS,
                   top = r->z * REGION_CHUNKS;
    r->chunks = r->instances = 0;
    r->bounds = BOX3_EMPTY;
    for (uint32_t x = left; x < min_u(left + REGION_CHUNKS, across); x++) {
        for (uint32_t z = top; z < min_u(top + REGION_CHUNKS, across); z++) {
            for (uint32_t i = 0; i < w->set_count; i++) add_chunk(w, &w->sets[i], x, z);
        }
    }
}

/* The cover's and the trees' take turns. */
static region_writer begin_region(const package *p, uint32_t index, uint32_t across)
{
    const uint32_t layers = p->recipe->layer_count;
    const bool of_trees = index % 2;
    return (region_writer){
        .package = p,
        .sets = of_trees ? p->sets + layers : p->sets,
        .set_count = of_trees ? p->scatter.set_count - layers : layers,
        .region = {.x = index / 2 / across, .z = index / 2 % across, .of_trees = of_trees}};
}

static void pack_region(void *user, uint32_t index, uint32_t worker)
{
    (void)worker;
    region_writer *w = (region_writer *)user + index;
    const scatter_region *r = &w->region;
    add_chunks(w);
    if (!r->chunks) return;
    const region_header header = region_header_for(r->chunks, r->instances);
    w->entry_count = r->chunks;
    w->file = writer_extend(&w->out, (size_t)region_offset(r->chunks, r->instances));
    if (!w->file) return;
    memcpy(w->file, &header, sizeof header);
    add_chunks(w);
}

static bool store_region(package *p, region_writer *w, midori_error *error)
{
    scatter_region *r = &w->region;
    if (!r->chunks) return true;
    r->file = arena_format(&p->memory, "instances/%s_%u_%u.bin", r->of_trees ? "trees" : "cover",
                           r->x, r->z);
    writer_bytes(&p->regions, r, sizeof *r);
    w->out.failed |= p->regions.failed;
    midori_buffer bytes;
    return writer_finish(&w->out, &bytes, error) &&
           package_store(p, r->file, bytes, r->of_trees ? PAYLOAD_TREE : PAYLOAD_SCATTER_BINARY,
                         error);
}

bool package_store_regions(package *p, midori_error *error)
{
    const uint32_t across = (p->scatter.chunks_across + REGION_CHUNKS - 1) / REGION_CHUNKS,
                   total = 2 * across * across;
    bool ok = true;
    for (uint32_t first = 0; ok && first < total; first += REGIONS_AT_ONCE) {
        region_writer writers[REGIONS_AT_ONCE];
        const uint32_t count = min_u(total - first, REGIONS_AT_ONCE);
        for (uint32_t i = 0; i < count; i++) writers[i] = begin_region(p, first + i, across);
        jobs_run(p->options.threads, count, pack_region, writers);
        for (uint32_t i = 0; i < count; i++) {
            ok = ok && store_region(p, &writers[i], error);
            writer_free(&writers[i].out);
        }
    }
    return ok;
}
