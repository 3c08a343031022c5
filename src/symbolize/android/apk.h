/* The members of an APK, or any zip archive, that are stored uncompressed. Android maps a library
 * straight from there. */
#ifndef FLAMEFOLD_SYMBOLIZE_ANDROID_APK_H
#define FLAMEFOLD_SYMBOLIZE_ANDROID_APK_H

#include "aggregate/base/span.h"

/* Between the path of an archive and the name of a member. */
#define APK_SEPARATOR "!/"

struct apk_entry {
    struct span name, bytes; /* Both lie within the archive. */
};

bool apk_find_by_name(struct span archive, struct span name, struct apk_entry *entry);
bool apk_find_by_offset(struct span archive, uint64_t offset, struct apk_entry *entry);

#endif
