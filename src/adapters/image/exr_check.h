// tinyexr believes what a file says of its own layout, and would read or write past its buffers.
// These check that first. Each returns what is wrong, or nullptr.
#pragma once

#include <cstddef>
#include <cstdint>

#include <tinyexr.h>

const char *exr_check_attributes(const uint8_t *data, size_t size);

// The chunks of the finest level must cover the image, each once. Its sides have been checked.
const char *exr_check_chunks(const EXRHeader &header, const uint8_t *data, size_t size);
