/* Symbols are counted in a sample of the rows, and one Huffman code is built from those counts.
 * Every row is then written in that code, as literal bytes and as matches one pixel back. */
#include "export/png/row_deflate.h"

#include "base/simd.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "bits are stored a word at a time");

enum {
    END_OF_BLOCK = 256,
    FIRST_LENGTH_SYMBOL = 257,
    SHORTEST_MATCH = 3,
    LONGEST_CODE = 14, /* so that four codes and seven pending bits fit in a word */
    WORD = 8,
    LONGEST_PUT = 4 * LONGEST_CODE,
    LONGEST_RUN = 256, /* whole words, within the format's 258 */
    RUN_TAIL = 6,      /* the most bits that follow a run's code */
    HEADER_ROOM = 256
};

/* ---- Runs ---- */

/* Bytes that equal those one pixel before. */
typedef struct run {
    size_t start, length;
} run;

ALWAYS_INLINE bool word_repeats(const uint8_t *at, size_t pixel_size)
{
    return memcmp(at, at - pixel_size, WORD) == 0;
}

/* The first at or after `from`. Without one: an empty run at the row's end. */
ALWAYS_INLINE run next_run(const uint8_t *row, size_t size, size_t from, size_t pixel_size)
{
    size_t start = from ? from : pixel_size;
    while (start + WORD <= size && !word_repeats(row + start, pixel_size)) start += WORD;
    if (start + WORD > size) return (run){size, 0};

    size_t end = start + WORD, last = start + LONGEST_RUN < size ? start + LONGEST_RUN : size;
    while (end + WORD <= last && word_repeats(row + end, pixel_size)) end += WORD;
    return (run){start, end - start};
}

typedef struct length_code {
    uint32_t symbol, extra, extra_count;
} length_code;

/* RFC 1951, 3.2.5, for a length from 7 to 257: four symbols to each power of two. */
ALWAYS_INLINE length_code code_for_length(size_t length)
{
    uint32_t over = (uint32_t)length - SHORTEST_MATCH;
    uint32_t extra_count = 29 - (uint32_t)__builtin_clz(over);
    return (length_code){FIRST_LENGTH_SYMBOL + 4 * extra_count + (over >> extra_count),
                         over & ((1u << extra_count) - 1), extra_count};
}

void row_deflate_sample(row_deflate *d, const uint8_t *row, size_t size)
{
    d->sampled_rows++;
    for (size_t at = 0; at < size;) {
        run next = next_run(row, size, at, d->pixel_size);
        for (; at < next.start; at++) d->counts[row[at]]++;
        if (next.length) d->counts[code_for_length(next.length).symbol]++;
        at += next.length;
    }
}

/* ---- Codes ---- */

typedef struct tree_node {
    uint64_t weight;
    uint16_t symbol, parent, depth;
} tree_node;

/* Lightest first, and then by symbol. Counting those that go before each is faster than qsort. */
WIDE_KERNEL static void sort_leaves(tree_node *nodes, const uint32_t counts[DEFLATE_SYMBOLS])
{
    for (uint32_t i = 0; i < DEFLATE_SYMBOLS; i++) {
        uint32_t place = 0;
        for (uint32_t other = 0; other < DEFLATE_SYMBOLS; other++)
            place += counts[other] < counts[i] + (other < i);
        nodes[place] = (tree_node){.weight = counts[i], .symbol = (uint16_t)i};
    }
}

/* Huffman's tree by two queues: the sorted leaves, and the joins, which are made in order. */
static void find_depths(tree_node nodes[2 * DEFLATE_SYMBOLS - 1])
{
    uint32_t leaf = 0, join = DEFLATE_SYMBOLS, root = 2 * DEFLATE_SYMBOLS - 2;
    for (uint32_t next = DEFLATE_SYMBOLS; next <= root; next++) {
        nodes[next] = (tree_node){0};
        for (int child = 0; child < 2; child++) {
            bool take_leaf = leaf < DEFLATE_SYMBOLS &&
                             (join == next || nodes[leaf].weight <= nodes[join].weight);
            tree_node *lightest = &nodes[take_leaf ? leaf++ : join++];
            lightest->parent = (uint16_t)next;
            nodes[next].weight += lightest->weight;
        }
    }
    for (uint32_t i = root; i-- > 0;) nodes[i].depth = nodes[nodes[i].parent].depth + 1;
}

/* Every symbol gets a code. The rarest are made heavier until theirs, the longest, are short. */
static void choose_lengths(row_deflate *d)
{
    tree_node nodes[2 * DEFLATE_SYMBOLS - 1];
    sort_leaves(nodes, d->counts);
    for (uint64_t least = 1; least == 1 || nodes[0].depth > LONGEST_CODE; least *= 2) {
        for (uint32_t i = 0; i < DEFLATE_SYMBOLS && nodes[i].weight < least; i++) {
            nodes[i].weight = least;
        }
        find_depths(nodes);
    }
    for (uint32_t i = 0; i < DEFLATE_SYMBOLS; i++)
        d->codes[nodes[i].symbol].length = nodes[i].depth;
}

static uint16_t reverse_bits(uint32_t bits, uint32_t count)
{
    uint32_t reversed = 0;
    for (uint32_t i = 0; i < count; i++) reversed = reversed << 1 | (bits >> i & 1);
    return (uint16_t)reversed;
}

/* RFC 1951, 3.2.2: codes count up, by length and then by symbol. */
static void assign_codes(huffman_code *codes)
{
    uint32_t next = 0;
    for (uint32_t length = 1; length <= LONGEST_CODE; length++, next *= 2) {
        for (uint32_t i = 0; i < DEFLATE_SYMBOLS; i++) {
            if (codes[i].length == length) codes[i].bits = reverse_bits(next++, length);
        }
    }
}

/* In bytes: a seventh over what the sample foretells. */
static size_t likely_size(const row_deflate *d, size_t rows)
{
    uint64_t bits = 0;
    for (uint32_t i = 0; i < DEFLATE_SYMBOLS; i++)
        bits += (uint64_t)d->counts[i] * (d->codes[i].length + (i > END_OF_BLOCK ? RUN_TAIL : 0));
    return d->sampled_rows ? (size_t)(bits / d->sampled_rows / 7 + 1) * rows : 0;
}

/* ---- Bits ---- */

/* A local copy of the stream's state, which the compiler can keep in registers. */
typedef struct bit_stream {
    uint8_t *next; /* NULL if there is no room */
    uint64_t bits;
    uint32_t count;
} bit_stream;

static bit_stream open_stream(row_deflate *d, size_t room)
{
    return (bit_stream){writer_extend(d->out, room + WORD), d->pending, d->pending_count};
}

static void close_stream(row_deflate *d, bit_stream s)
{
    d->out->size = (size_t)(s.next - d->out->data);
    d->pending = s.bits;
    d->pending_count = s.count;
}

/* Up to LONGEST_PUT bits. */
ALWAYS_INLINE void put(bit_stream *s, uint64_t bits, uint32_t count)
{
    s->bits |= bits << s->count;
    s->count += count;
    memcpy(s->next, &s->bits, WORD);
    s->next += s->count / 8;
    s->bits >>= s->count & ~7u;
    s->count &= 7;
}

typedef struct joined_codes {
    uint64_t bits;
    uint32_t count;
} joined_codes;

/* Each code is pushed in from the top. A shift and the sum read only the length, and the lengths
 * that pile up at the bottom are shifted out at the end. */
ALWAYS_INLINE joined_codes join_literals(const uint64_t *literals, const uint8_t *bytes, int count)
{
    uint64_t bits = 0, lengths = 0;
    for (int i = 0; i < count; i++) {
        uint64_t literal = literals[bytes[i]];
        bits = bits >> (literal & 63) | literal;
        lengths += literal;
    }
    return (joined_codes){bits >> (-lengths & 63), (uint32_t)lengths};
}

/* Both halves are looked up before either is stored, and most words then take one store. */
ALWAYS_INLINE void put_word(bit_stream *s, const uint64_t *literals, const uint8_t *bytes)
{
    joined_codes first = join_literals(literals, bytes, WORD / 2),
                 second = join_literals(literals, bytes + WORD / 2, WORD / 2);
    if (first.count + second.count <= LONGEST_PUT) {
        put(s, first.bits | second.bits << first.count, first.count + second.count);
    } else {
        put(s, first.bits, first.count);
        put(s, second.bits, second.count);
    }
}

/* RFC 1951, 3.2.7. Each code's length is written plainly, in four bits. */
void row_deflate_begin(row_deflate *d, size_t rows)
{
    static const uint8_t distance_lengths[] = {0, 0, 1, 1}; /* one bit: 3 or 4 bytes back */
    enum { LAST_BLOCK = 1, DYNAMIC_CODES = 2, REPEAT_SYMBOLS = 3, LENGTH_SYMBOLS = 19 };
    choose_lengths(d);
    assign_codes(d->codes);
    for (size_t i = 0; i < 256; i++)
        d->literals[i] =
            (uint64_t)d->codes[i].bits << (64 - d->codes[i].length) | d->codes[i].length;

    bit_stream s = open_stream(d, HEADER_ROOM + likely_size(d, rows));
    if (!s.next) return;
    put(&s, LAST_BLOCK, 1);
    put(&s, DYNAMIC_CODES, 2);
    put(&s, DEFLATE_SYMBOLS - FIRST_LENGTH_SYMBOL, 5);
    put(&s, sizeof distance_lengths - 1, 5);
    put(&s, LENGTH_SYMBOLS - 4, 4);
    for (int i = 0; i < LENGTH_SYMBOLS; i++) put(&s, i < REPEAT_SYMBOLS ? 0 : 4, 3);
    for (int i = 0; i < DEFLATE_SYMBOLS; i++) put(&s, reverse_bits(d->codes[i].length, 4), 4);
    for (size_t i = 0; i < sizeof distance_lengths; i++) {
        put(&s, reverse_bits(distance_lengths[i], 4), 4);
    }
    close_stream(d, s);
}

void row_deflate_write(row_deflate *d, const uint8_t *row, size_t size)
{
    bit_stream s = open_stream(d, 2 * size);
    if (!s.next) return;
    size_t pixel_size = d->pixel_size, at = 0;
    for (; at < pixel_size && at < size; at++)
        put(&s, d->codes[row[at]].bits, d->codes[row[at]].length);
    while (at + WORD <= size) {
        if (!word_repeats(row + at, pixel_size)) {
            put_word(&s, d->literals, row + at);
            at += WORD;
            continue;
        }
        run next = next_run(row, size, at, pixel_size);
        at += next.length;
        length_code length = code_for_length(next.length);
        huffman_code code = d->codes[length.symbol];
        uint64_t tail = length.extra | (uint64_t)(pixel_size == 4) << length.extra_count;
        put(&s, code.bits | tail << code.length, code.length + length.extra_count + 1);
    }
    for (; at < size; at++) put(&s, d->codes[row[at]].bits, d->codes[row[at]].length);
    close_stream(d, s);
}

void row_deflate_end(row_deflate *d)
{
    bit_stream s = open_stream(d, WORD);
    if (!s.next) return;
    put(&s, d->codes[END_OF_BLOCK].bits, d->codes[END_OF_BLOCK].length);
    put(&s, 0, -s.count & 7);
    close_stream(d, s);
}
