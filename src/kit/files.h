#pragma once

#include "kit/design.h"
#include "texture/leaf/scan.h"

/* An artist's images. Where pixels are NULL, the map is painted instead. */
typedef struct kit_files {
    midori_image bark[MAP_COUNT]; /* fitted to the UVs */
    leaf_scan leaf;
    midori_image bark_as_read[MAP_COUNT], leaf_as_read; /* in their own shapes */
    const char *notes[3];                               /* on each normal map, and on the leaves */
    uint32_t note_count;
} kit_files;

/* Asks the caller for the file that `key` names. */
bool kit_read_file(const midori_kit_options *options, const char *key, const char *path,
                   const uint8_t **data, size_t *size, midori_error *error);

/* Fills in zeroed `files` with the images that the design names. One error names all that fail. */
bool kit_files_read(kit_files *files, const plant_design *design, const midori_kit_options *options,
                    arena *memory, midori_error *error);
