#pragma once

#include "adapters/value.h"
#include "midori.h"

/* The root of a JSON text, or NULL. Its values have no lines. */
value *json_read(arena *memory, const char *text, size_t size, midori_error *error);
