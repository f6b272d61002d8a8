/* Output that appears all together or not at all. Files are written under hidden names beside
 * their targets, then renamed. A failure or a request to stop removes them, and the
 * folders made for them. Devices and pipes cannot be replaced, so they are written directly. */
#pragma once

#include "base/arena.h"
#include "files/leftovers.h"
#include "midori.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct staged_path staged_path;

typedef struct staging {
    pthread_mutex_t lock;
    arena memory;
    staged_path *newest, *ahead;
    run_name run;
    uint64_t serial;
    atomic_uint open_files; /* hidden ones that are being written */
    struct staging *next;   /* among those that have begun */
} staging;

/* Call this, and staging_end, while the program has one thread. While one is open, any thread may
 * begin and end others, for files in different folders. */
void staging_begin(staging *s);

/* Finds out early whether `path` could be written. */
bool staging_check(staging *s, const char *path, midori_error *error);

/* Any thread may call this. */
bool staging_write(staging *s, const char *path, const void *data, size_t size,
                   midori_error *error);

/* The same for several files of one folder. If that is new, it is written under a hidden name
 * instead of them, since renaming a small file takes nearly as long as writing it. */
bool staging_write_folder(staging *s, const midori_file *files, uint32_t count,
                          midori_error *error);

/* Files are put in place newest first. This has those so far go before any that come later. */
void staging_put_ahead(staging *s);

/* Has a regular file removed along with the rest, and its folder if that leaves it empty. */
bool staging_remove(staging *s, const char *path, midori_error *error);

/* Puts every file in place if `keep`, and otherwise removes them. True if they are in place. */
bool staging_end(staging *s, bool keep, midori_error *error);
