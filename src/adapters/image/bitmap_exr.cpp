// OpenEXR, through tinyexr.
#include "adapters/image/bitmap.h"

extern "C" {
#include "base/error.h"
}

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <string>
#include <vector>

#ifndef NDEBUG // tinyexr asserts on what a file says
#define NDEBUG
#endif
#define TINYEXR_USE_MINIZ 1
#ifndef __clang_analyzer__ // it would report on tinyexr's own code
#define TINYEXR_IMPLEMENTATION
#endif
#include "adapters/image/exr_check.h" // and with it tinyexr.h

namespace
{

struct exr_file {
    EXRHeader header{};
    EXRImage image{};
    const char *fault = nullptr;

    exr_file() = default;
    exr_file(const exr_file &) = delete;
    exr_file &operator=(const exr_file &) = delete;
    ~exr_file()
    {
        FreeEXRImage(&image);
        FreeEXRHeader(&header);
        FreeEXRErrorMessage(fault);
    }
};

bool fail(const exr_file &file, midori_error *error)
{
    std::string reason = file.fault ? file.fault : "damaged";
    reason.erase(std::min(reason.find('\n'), reason.size()));
    if (reason.find("ompression") != std::string::npos)
        reason = "its compression is not ZIP, PIZ, RLE or none";
    return bitmap_fail("EXR", reason.c_str(), error);
}

// By its whole name, or else as the end of a layer's.
int find_channel(const EXRHeader &header, char name)
{
    int found = -1;
    for (int i = header.num_channels; i-- > 0;) {
        const char *whole = header.channels[i].name, *dot = std::strrchr(whole, '.');
        const char *last = dot ? dot + 1 : whole;
        if (last[0] != name || last[1]) continue;
        if (!dot) return i;
        found = i;
    }
    return found;
}

// Those that make the bitmap's, in its order.
std::vector<int> choose_channels(const EXRHeader &header)
{
    std::vector<int> chosen = {find_channel(header, 'R'), find_channel(header, 'G'),
                               find_channel(header, 'B')};
    int alpha = find_channel(header, 'A');
    if (std::count(chosen.begin(), chosen.end(), -1)) {
        int others = header.num_channels - (alpha >= 0);
        if (others > 1) return {};
        chosen = {alpha == 0 && others ? 1 : 0};
    }
    if (alpha >= 0 && alpha != chosen[0]) chosen.push_back(alpha);
    return chosen;
}

// One tile, or the whole image. Its rows are `stride` samples apart.
struct block {
    unsigned char **planes;
    int64_t left, top, width, height, stride;
};

void copy_block(bitmap &b, const EXRHeader &header, const std::vector<int> &chosen, block from)
{
    if (!from.planes || from.left < 0 || from.top < 0) return;
    int64_t width = std::min(from.width, b.width - from.left),
            height = std::min(from.height, b.height - from.top);
    for (size_t channel = 0; channel < chosen.size(); channel++) {
        const void *plane = from.planes[chosen[channel]];
        bool is_whole = header.requested_pixel_types[chosen[channel]] == TINYEXR_PIXELTYPE_UINT;
        for (int64_t y = 0; y < height; y++) {
            float *to = static_cast<float *>(b.samples) +
                        ((from.top + y) * b.width + from.left) * b.channels + channel;
            for (int64_t x = 0, i = y * from.stride; x < width; x++, i++)
                to[x * b.channels] =
                    is_whole ? static_cast<float>(static_cast<const uint32_t *>(plane)[i])
                             : static_cast<const float *>(plane)[i];
        }
    }
}

bool load_finest_level(exr_file &file, const uint8_t *data, size_t size)
{
    EXRHeader &header = file.header;
    // This is only the order in which rows are stored, but tinyexr would turn the image over.
    header.line_order = 0;
    header.tile_level_mode = TINYEXR_TILE_ONE_LEVEL;
    header.chunk_count = 0;
    // Without this, tinyexr would not free the planes of an image that it fails to decode.
    file.image.num_channels = header.num_channels;
    // It may read one byte past a damaged PIZ chunk.
    std::vector<uint8_t> padded;
    if (header.compression_type == TINYEXR_COMPRESSIONTYPE_PIZ) {
        padded.resize(size + 1);
        data = static_cast<const uint8_t *>(std::memcpy(padded.data(), data, size));
    }
    if (!LoadEXRImageFromMemory(&file.image, &header, data, size, &file.fault)) return true;
    file.image = {}; // it has freed them
    return false;
}

bool read(bitmap &b, const uint8_t *data, size_t size, midori_error *error)
{
    exr_file file;
    EXRHeader &header = file.header;
    EXRVersion version{};
    if (ParseEXRVersionFromMemory(&version, data, size)) return fail(file, error);
    if (version.multipart || version.non_image)
        return bitmap_fail("EXR", "it is deep, or has several parts", error);
    if (const char *fault = exr_check_attributes(data, size))
        return bitmap_fail("EXR", fault, error);
    if (ParseEXRHeaderFromMemory(&header, &version, data, size, &file.fault))
        return fail(file, error);
    const EXRBox2i &window = header.data_window;
    int64_t width = int64_t{window.max_x} - window.min_x + 1,
            height = int64_t{window.max_y} - window.min_y + 1;
    if (!bitmap_check_size(width, height, error) ||
        (header.tiled && !bitmap_check_size(header.tile_size_x, header.tile_size_y, error)))
        return false;
    std::vector<int> chosen = choose_channels(header);
    if (chosen.empty() || header.num_channels < 1)
        return bitmap_fail("EXR", "it has neither R, G and B, nor just one channel", error);
    for (int i = 0; i < header.num_channels; i++) {
        if (header.pixel_types[i] == TINYEXR_PIXELTYPE_HALF)
            header.requested_pixel_types[i] = TINYEXR_PIXELTYPE_FLOAT;
    }
    if (const char *fault = exr_check_chunks(header, data, size))
        return bitmap_fail("EXR", fault, error);
    if (!load_finest_level(file, data, size)) return fail(file, error);

    b.width = static_cast<uint32_t>(width);
    b.height = static_cast<uint32_t>(height);
    b.channels = static_cast<uint32_t>(chosen.size());
    b.type = SAMPLE_FLOAT;
    b.white = 1.0f;
    b.is_linear = b.is_premultiplied = true;
    if (!bitmap_allocate(&b, error)) return false;
    copy_block(b, header, chosen, {file.image.images, 0, 0, width, height, width});
    for (int i = 0; i < file.image.num_tiles; i++) {
        const EXRTile &tile = file.image.tiles[i];
        copy_block(b, header, chosen,
                   {tile.images, int64_t{tile.offset_x} * header.tile_size_x,
                    int64_t{tile.offset_y} * header.tile_size_y, tile.width, tile.height,
                    header.tile_size_x});
    }
    return true;
}

} // namespace

bool bitmap_read_exr(bitmap *b, const uint8_t *data, size_t size, midori_error *error)
{
    try {
        return read(*b, data, size, error);
    } catch (const std::bad_alloc &) {
        return fail_out_of_memory(error);
    } catch (const std::exception &) {
        return bitmap_fail("EXR", "damaged", error);
    }
}
