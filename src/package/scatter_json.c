/* The scatter as JSON, which may hold millions of numbers. Each chunk's text is first measured, and
 * then written straight into its place in the file, side by side with the others. */
#include "base/jobs.h"
#include "base/widest.h"
#include "package/package.h"

#define CHUNK_END "]}"

enum { VALUES = 8, DIGITS = 4, PARTS = 10000 /* ten to that power */ };

/* What comes before each of a record's first values. */
static const char leads[VALUES][24] = {
    ",\n{\"position\":[", ",",           ",",           "],\"yaw\":",
    ",\"height\":",       ",\"width\":", ",\"phase\":", ",\"color_variation\":"};

typedef struct chunk_text {
    writer head;        /* up to its instances; or with them, unless all their values are short */
    size_t body_size;   /* of the instances that follow that */
    size_t frame_start; /* where it goes among what is written around the chunks */
    uint8_t *place;
} chunk_text;

typedef struct scatter_writer {
    const scatter *scatter;
    const package_set *sets;
    chunk_text *texts;
} scatter_writer;

/* A record's values, if they are short: at most DIGITS either side of the point, as nearly all are.
 * The digits are characters, the first in the lowest byte. */
typedef struct short_values {
    uint32_t whole[VALUES], fraction[VALUES];
    uint32_t signs[VALUES], whole_sizes[VALUES], fraction_sizes[VALUES]; /* with the point */
    uint32_t is_long[VALUES];
} short_values;

ALWAYS_INLINE uint32_t four_digits(uint32_t number)
{
    /* Each product is a division that is exact for four digits. */
    const uint32_t hundreds = number * 5243 >> 19,
                   pairs = hundreds | (number - 100 * hundreds) << 16,
                   tens = pairs * 103 >> 10 & 0x000F000F;
    return tens | (pairs - 10 * tens) << 8;
}

ALWAYS_INLINE void spell_values(short_values *restrict out, const scatter_record *r)
{
    float values[VALUES];
    memcpy(values, r, sizeof values);
#pragma GCC unroll 1
    for (int i = 0; i < VALUES; i++) {
        const float size = fabsf(values[i]), kept = min_f(size, (PARTS - 1) * unit_limits[1]);
        const int32_t whole = (int32_t)kept,
                      parts = (int32_t)min_f((kept - (float)whole) * PARTS + 0.5f,
                                             (PARTS - 1) * unit_limits[1]);
        const uint32_t fraction = four_digits((uint32_t)parts),
                       digits = 1u + (whole >= 10) + (whole >= 100) + (whole >= 1000);
        out->is_long[i] = (float)((double)(whole * PARTS + parts) / PARTS) != size;
        out->signs[i] = values[i] < 0.0f;
        out->whole[i] = (four_digits((uint32_t)whole) | 0x30303030) >> 8 * (DIGITS - digits);
        out->whole_sizes[i] = digits;
        out->fraction[i] = fraction | 0x30303030;
        out->fraction_sizes[i] = 2u * (fraction != 0) + (fraction >> 8 != 0) +
                                 (fraction >> 16 != 0) + (fraction >> 24 != 0);
    }
}

/* 0 if a value is not short. */
WIDE_KERNEL static size_t measure_instances(const scatter_chunk *chunk)
{
    uint32_t sizes[VALUES] = {0}, is_long[VALUES] = {0};
    for (const scatter_record *r = chunk->records; r < chunk->records + chunk->count; r++) {
        short_values v;
        spell_values(&v, r);
#pragma GCC unroll 1
        for (int i = 0; i < VALUES; i++) {
            sizes[i] += v.signs[i] + v.whole_sizes[i] + v.fraction_sizes[i];
            is_long[i] |= v.is_long[i];
        }
    }
    size_t size = chunk->count - 1; /* each ends with a brace, and the first has no comma */
    for (int i = 0; i < VALUES; i++) {
        if (is_long[i]) return 0;
        size += sizes[i] + strlen(leads[i]) * chunk->count;
    }
    return size;
}

/* Digits are stored four at a time, so it may also write on the CHUNK_END that follows. */
WIDE_KERNEL static void write_short_instances(uint8_t *out, const scatter_chunk *chunk)
{
    /* The first has no comma, so that one is written over the bracket before it, and taken back. */
    uint8_t *const bracket = --out;
    for (const scatter_record *r = chunk->records; r < chunk->records + chunk->count; r++) {
        short_values v;
        spell_values(&v, r);
#pragma GCC unroll 8
        for (int i = 0; i < VALUES; i++) {
            const size_t lead = strlen(leads[i]);
            memcpy(out, leads[i], lead);
            out += lead;
            *out = '-';
            out += v.signs[i];
            memcpy(out, &v.whole[i], DIGITS);
            out += v.whole_sizes[i];
            if (!v.fraction_sizes[i]) continue;
            *out = '.';
            memcpy(out + 1, &v.fraction[i], DIGITS);
            out += v.fraction_sizes[i];
        }
        *out++ = '}';
    }
    *bracket = '[';
}

static void write_any_instances(writer *out, const scatter_chunk *chunk)
{
    for (uint32_t i = 0; i < chunk->count; i++) {
        float values[VALUES];
        memcpy(values, &chunk->records[i], sizeof values);
        for (size_t n = 0; n < VALUES; n++) {
            writer_text(out, leads[n] + (i == 0 && n == 0));
            writer_float(out, values[n]);
        }
        writer_text(out, "}");
    }
}

static const scatter_chunk *chunk_at(const scatter_writer *w, uint32_t index)
{
    const uint32_t chunks = scatter_chunk_count(w->scatter);
    return &w->sets[index / chunks].placed->chunks[index % chunks];
}

static void begin_chunk(void *user, uint32_t index, uint32_t worker)
{
    (void)worker;
    const scatter_writer *w = user;
    const uint32_t across = w->scatter->chunks_across, number = index % (across * across);
    const scatter_chunk *chunk = chunk_at(w, index);
    chunk_text *text = &w->texts[index];
    if (!chunk->count) return;
    json j = {.out = &text->head};
    json_begin_object(&j, NULL);
    json_uint(&j, "chunk_x", number / across);
    json_uint(&j, "chunk_z", number % across);
    write_bounds(&j, chunk->bounds);
    json_begin_array(&j, "instances");
    text->body_size = measure_instances(chunk);
    if (!text->body_size) write_any_instances(&text->head, chunk);
}

static void finish_chunk(void *user, uint32_t index, uint32_t worker)
{
    (void)worker;
    const scatter_writer *w = user;
    const chunk_text *text = &w->texts[index];
    if (!text->head.size) return;
    uint8_t *body = text->place + text->head.size;
    memcpy(text->place, text->head.data, text->head.size);
    if (text->body_size) write_short_instances(body, chunk_at(w, index));
    memcpy(body + text->body_size, CHUNK_END, sizeof CHUNK_END - 1);
}

static size_t size_of(const chunk_text *text)
{
    return text->head.size ? text->head.size + text->body_size + sizeof CHUNK_END - 1 : 0;
}

/* All but the chunks. Returns the size of the whole. */
static size_t write_frame(writer *frame, const scatter_writer *w, uint32_t count)
{
    const uint32_t chunks = scatter_chunk_count(w->scatter);
    size_t size = 0;
    json j = {.out = frame};
    json_begin_array(&j, NULL);
    for (uint32_t i = 0; i < count; i++) {
        json_begin_object(&j, NULL);
        json_uint(&j, "layer_index", w->sets[i].index);
        json_string(&j, "layer_name", w->sets[i].name);
        json_string(&j, "kind", w->sets[i].kind);
        json_begin_array(&j, "chunks");
        const char *gap = "\n";
        for (chunk_text *text = w->texts + (size_t)i * chunks;
             text < w->texts + (size_t)(i + 1) * chunks; text++) {
            frame->failed |= text->head.failed;
            if (text->head.size) writer_text(frame, gap), gap = ",\n";
            text->frame_start = frame->size;
            size += size_of(text);
        }
        json_end_array(&j);
        json_end_object(&j);
    }
    json_end_array(&j);
    writer_text(frame, "\n");
    return size + frame->size;
}

/* Copies the frame to `out`, with a gap for each chunk. */
static void spread_frame(uint8_t *out, const writer *frame, chunk_text *texts, uint32_t count)
{
    size_t done = 0;
    for (chunk_text *text = texts; text < texts + count; text++) {
        memcpy(out, frame->data + done, text->frame_start - done);
        text->place = out + (text->frame_start - done);
        out = text->place + size_of(text);
        done = text->frame_start;
    }
    memcpy(out, frame->data + done, frame->size - done);
}

bool scatter_write_json(package *p, const package_set *sets, uint32_t count, midori_buffer *out)
{
    arena scratch = {0};
    const uint32_t chunks = count * scatter_chunk_count(&p->scatter);
    scatter_writer w = {&p->scatter, sets, ARENA_ZERO(&scratch, chunk_text, chunks)};
    if (!w.texts) return false;
    jobs_run(p->options.threads, chunks, begin_chunk, &w);
    writer frame = {0};
    out->size = write_frame(&frame, &w, count);
    out->data = frame.failed ? NULL : arena_push(&p->memory, out->size, 1);
    if (out->data) {
        spread_frame(out->data, &frame, w.texts, chunks);
        jobs_run(p->options.threads, chunks, finish_chunk, &w);
    }
    for (uint32_t i = 0; i < chunks; i++) writer_free(&w.texts[i].head);
    writer_free(&frame);
    arena_free(&scratch);
    return out->data != NULL;
}
