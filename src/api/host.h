#pragma once

#include "midori.h"
#include "surface/surface.h"

struct midori_host {
    arena memory;
    surface surface;
    const char *name; /* the built-in's, the file's without folder or extension, or "host" */
    midori_host_info info;
};
