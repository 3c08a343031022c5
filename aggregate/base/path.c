#include "aggregate/base/path.h"

#include <stdlib.h>

#include "aggregate/base/buffer.h"

const char *path_below(struct registry *texts, struct span directory, struct span path)
{
    struct buffer full = {0};
    span_take_suffix(&directory, "/");
    buffer_add_span(&full, directory);
    while (path.size) {
        struct span part = span_split(&path, '/');
        if (span_is(part, "..") && full.size > directory.size) {
            full.size = path_directory(buffer_span(&full)).size;
        } else if (part.size && !span_is(part, ".") && !span_is(part, "..")) {
            buffer_add_char(&full, '/');
            buffer_add_span(&full, part);
        }
    }
    const char *interned = registry_text(texts, buffer_span(&full));
    buffer_free(&full);
    return interned;
}

struct span path_directory(struct span path)
{
    struct span directory, name;
    return span_split_last(path, "/", &directory, &name) ? directory : span_of(".");
}

bool path_has_ending(struct span path, const char *const *endings)
{
    struct span stem, ending;
    return span_split_last(path, ".", &stem, &ending) && span_is_any(ending, endings);
}

const char *path_for_temporaries(void)
{
    const char *directory = getenv("TMPDIR");
    return directory && directory[0] ? directory : "/tmp";
}
