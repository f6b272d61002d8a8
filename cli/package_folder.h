/* Saving a nature package over an earlier one, in a folder that may hold a user's files too. */
#pragma once

#include "source.h"
#include "staging.h"

/* Stages every file, and the removal of those that only the earlier package had. Fails rather than
 * replace anything that the earlier manifest does not claim. */
bool package_stage(staging *files, const char *folder, const midori_nature_info *package,
                   const source *from, uint32_t threads, console *c, midori_error *error);

/* Whether `path`, whose folder exists, is one of the package's own. */
bool package_has_path(const char *folder, const midori_nature_info *package, const char *path,
                      arena *memory);

/* NULL if memory runs out. */
const char *path_in(const char *folder, const char *name, arena *memory);
