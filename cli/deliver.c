#include "deliver.h"

#include "staging.h"
#include "text.h"

#include <string.h>

file_digest digest_of(const void *data, size_t size, bool hash)
{
    file_digest digest = {.bytes = size};
    if (hash) midori_sha256(data, size, digest.sha256);
    return digest;
}

void json_file(json *j, const char *path, const file_digest *digest)
{
    json_text(j, "output", path);
    json_uint(j, "bytes", digest->bytes);
    json_string(j, "sha256", digest->sha256);
}

static bool print_text(console *c, const char *text)
{
    if (!c->json) return fputs(text, stdout) >= 0;
    json j = console_begin_result(c);
    json_string(&j, "text", text);
    return console_end_result(c, &j);
}

bool deliver_text(console *c, const char *path, const char *text)
{
    if (!path) return print_text(c, text);
    staging files;
    midori_error error;
    staging_begin(&files);
    bool written = staging_write(&files, path, text, strlen(text), &error);
    if (!staging_end(&files, written, &error)) return console_fail(c, &error, NULL);
    console_say(c, "Wrote \"%s\"", path);
    if (!c->json) return true;

    file_digest digest = digest_of(text, strlen(text), true);
    json j = console_begin_result(c);
    json_begin_array(&j, "outputs");
    json_begin_object(&j, NULL);
    json_file(&j, path, &digest);
    json_end_object(&j);
    json_end_array(&j);
    return console_end_result(c, &j);
}
