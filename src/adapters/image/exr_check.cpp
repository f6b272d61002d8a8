#include "adapters/image/exr_check.h"

#include <algorithm>
#include <cstring>

namespace
{

constexpr size_t HEADER_START = 8, TILES_ATTRIBUTE_SIZE = 9, HUFFMAN_HEADER_SIZE = 20;
constexpr uint64_t MAX_DECODED_BYTES = uint64_t{2} << 30;
constexpr uint64_t BEST_COMPRESSION = 1100; // deflate reaches 1032 to 1, and the others less

constexpr const char *CUT_SHORT = "it is cut short", *DAMAGED = "damaged";

// Little-endian, as are all our platforms. Once it has run past the end, it gives zeros.
struct cursor {
    const uint8_t *data;
    uint64_t size, at;

    [[nodiscard]] bool has(uint64_t bytes) const
    {
        return at <= size && bytes <= size - at;
    }

    template <typename number> number take()
    {
        number value = 0;
        if (has(sizeof value)) std::memcpy(&value, data + at, sizeof value);
        at += sizeof value;
        return value;
    }

    const char *take_text()
    {
        const uint64_t start = at;
        while (take<uint8_t>()) {
        }
        return has(0) ? reinterpret_cast<const char *>(data + start) : "";
    }
};

// A range of a bitmap, and then a Huffman stream with its size.
bool is_whole_piz(cursor chunk)
{
    const uint16_t first = chunk.take<uint16_t>(), last = chunk.take<uint16_t>();
    if (first <= last) chunk.at += last - first + 1u;
    const uint32_t size = chunk.take<uint32_t>();
    if (size < HUFFMAN_HEADER_SIZE || !chunk.has(size)) return false;
    chunk.at += 3 * sizeof(uint32_t);
    const uint32_t bits = chunk.take<uint32_t>();
    return bits <= INT32_MAX && bits <= 8 * uint64_t{size};
}

// `chunk` is at its size. One that compression would not shrink is stored plain.
const char *check_pixels(cursor chunk, int compression, uint64_t plain_size)
{
    const uint32_t size = chunk.take<uint32_t>();
    if (!chunk.has(size)) return CUT_SHORT;
    if (size == plain_size) return nullptr;
    chunk.size = chunk.at + size;
    const bool is_sound = compression != TINYEXR_COMPRESSIONTYPE_NONE &&
                          plain_size <= BEST_COMPRESSION * size &&
                          (compression != TINYEXR_COMPRESSIONTYPE_PIZ || is_whole_piz(chunk));
    return is_sound ? nullptr : DAMAGED;
}

int64_t rows_in_chunk(const EXRHeader &header)
{
    if (header.tiled) return header.tile_size_y;
    if (header.compression_type == TINYEXR_COMPRESSIONTYPE_PIZ) return 32;
    return header.compression_type == TINYEXR_COMPRESSIONTYPE_ZIP ? 16 : 1;
}

// A tile gives its column, its row and two levels. Any other chunk gives its first line.
bool is_in_place(cursor &chunk, const EXRHeader &header, int64_t column, int64_t row)
{
    if (!header.tiled)
        return chunk.take<int32_t>() == header.data_window.min_y + row * rows_in_chunk(header);
    return chunk.take<int32_t>() == column && chunk.take<int32_t>() == row &&
           chunk.take<uint64_t>() == 0;
}

} // namespace

const char *exr_check_attributes(const uint8_t *data, size_t size)
{
    cursor file{data, size, HEADER_START};
    for (const char *name = file.take_text(); *name; name = file.take_text()) {
        file.take_text(); // its type
        const uint32_t bytes = file.take<uint32_t>();
        if (std::strcmp(name, "tiles") == 0 && bytes != TILES_ATTRIBUTE_SIZE) return DAMAGED;
        file.at += bytes;
    }
    return file.has(0) ? nullptr : CUT_SHORT;
}

const char *exr_check_chunks(const EXRHeader &header, const uint8_t *data, size_t size)
{
    uint64_t pixel_size = 0;
    for (const EXRChannelInfo *c = header.channels; c < header.channels + header.num_channels;
         c++) {
        if (c->x_sampling != 1 || c->y_sampling != 1) return "some of its channels are subsampled";
        pixel_size += c->pixel_type == TINYEXR_PIXELTYPE_HALF ? 2 : 4;
    }
    const EXRBox2i &window = header.data_window;
    const int64_t width = int64_t{window.max_x} - window.min_x + 1,
                  height = int64_t{window.max_y} - window.min_y + 1,
                  across = header.tiled ? header.tile_size_x : width, down = rows_in_chunk(header),
                  columns = (width + across - 1) / across, rows = (height + down - 1) / down;
    const uint64_t plane_size = columns * across * rows * down * sizeof(float);
    if (plane_size * header.num_channels > MAX_DECODED_BYTES)
        return "its channels together take over 2 GiB";

    cursor table{data, size, HEADER_START + header.header_len};
    for (int64_t row = 0; row < rows; row++) {
        for (int64_t column = 0; column < columns; column++) {
            cursor chunk{data, size, table.take<uint64_t>()};
            if (!chunk.at || !chunk.has(sizeof(uint64_t))) return CUT_SHORT;
            if (!is_in_place(chunk, header, column, row)) return DAMAGED;
            const int64_t pixels =
                std::min(across, width - column * across) * std::min(down, height - row * down);
            const char *fault = check_pixels(chunk, header.compression_type, pixels * pixel_size);
            if (fault) return fault;
        }
    }
    return nullptr;
}
