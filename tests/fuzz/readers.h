/* Everything that Midori reads, each as a function of bytes. Whatever is accepted is also built,
 * small. A reader aborts if the result is unsound, or a refusal has no message. */
#pragma once

#include "midori.h"

typedef bool acceptor(const uint8_t *data, size_t size);

typedef struct reader {
    const char *name; /* also its folder in tests/fuzz/inputs */
    acceptor *accepts;
} reader;

extern const reader readers[]; /* ends with an empty one */

/* ---- plants.c ---- */

acceptor accepts_species, accepts_ivy, accepts_grammar, accepts_skeleton, accepts_host,
    accepts_request, accepts_image;

/* The input is a bundle, as in bundle.h. The second paints the maps too. */
acceptor accepts_plant_with_files, accepts_plant_with_images;

/* ---- patches.c ---- */

acceptor accepts_patch, accepts_ground, accepts_model, accepts_project; /* of bundles */

/* The input is a path, a newline, and bytes to stand for that file of the sample package. */
acceptor accepts_classic_package, accepts_compact_package;
const midori_nature_info *sample_package(midori_layout layout);

/* ---- command_line.c ---- */

acceptor accepts_overrides, accepts_build_receipt, accepts_resume_receipt;

/* The input is a bundle of files alone, which are laid in a folder. */
acceptor accepts_written_file, accepts_earlier_set, accepts_handoff;
