/* The library opens no file: it asks its caller for each that a recipe names. */
#include "base/error.h"
#include "kit/files.h"

bool kit_read_file(const midori_kit_options *o, const char *key, const char *path,
                   const uint8_t **data, size_t *size, midori_error *error)
{
    const char *reason = o->read_file ? "it cannot be read" : "no read_file callback was given";
    return (o->read_file && o->read_file(o->user, path, data, size, &reason)) ||
           FAIL(error, MIDORI_ERROR_IO, key, "\"%s\": %s", path, reason);
}
