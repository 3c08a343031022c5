#include "src/cli/commits/stash.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#include "aggregate/base/mapped_file.h"
#include "render/store/kept_line.h"
#include "src/cli/output.h"
#include "src/git/scratch.h"

static const char *cache_directory(struct registry *texts)
{
    const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (cache && cache[0] == '/')
        return cache;
    return home && home[0] == '/' ? registry_format(texts, "%s/.cache", home) : NULL;
}

/* A line that was cut short by a crash is passed over, and measured again. */
static bool read_results(struct stash *stash, struct error *err)
{
    struct mapped_file file = {0};
    bool ok = mapped_file_from_fd(&file, stash->results, err);
    for (struct span rest = file.bytes; rest.size;) {
        struct measurement measurement;
        struct error ignored;
        if (kept_line_read(span_split(&rest, '\n'), stash->texts, &measurement, &ignored))
            ARRAY_PUSH(stash->measurements, measurement);
    }
    mapped_file_close(&file);
    return ok;
}

bool stash_open(struct stash *stash, const char *key, struct registry *texts, struct error *err)
{
    const char *cache = cache_directory(texts);
    *stash = (struct stash){.texts = texts};
    if (!cache)
        return fail(err, "bisect keeps its builds in XDG_CACHE_HOME or HOME, and neither is set");
    const char *path = registry_format(texts, "%s/flamefold/bisect-%.16s", cache, key);
    if (!output_make_directory(path, err))
        return fail_within(err, "bisect keeps its builds in XDG_CACHE_HOME");
    char *real = realpath(path, NULL);
    path = real ? registry_text(texts, span_of(real)) : path;
    free(real);
    stash->results = open(registry_format(texts, "%s/results", path),
                          O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (stash->results < 0)
        return fail(err, "%s: %s", path, strerror(errno));
    if (flock(stash->results, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return fail(err, "the same bisection is running already, in %s", path);
    stash->path = path;
    return read_results(stash, err) || fail_within(err, "%s", path);
}

void stash_close(struct stash *stash, bool is_done)
{
    if (is_done && stash->path)
        scratch_remove(stash->path);
    if (stash->results > 0)
        close(stash->results);
    free(stash->measurements.items);
    *stash = (struct stash){0};
}

const struct measurement *stash_find(const struct stash *stash, const char *benchmark,
                                     const char *base, const char *head)
{
    for (size_t i = 0; i < stash->measurements.count; i++) {
        const struct measurement *known = &stash->measurements.items[i];
        if (strcmp(known->benchmark, benchmark) == 0 && strcmp(known->commits[BASE], base) == 0 &&
            strcmp(known->commits[HEAD], head) == 0)
            return known;
    }
    return NULL;
}

bool stash_add(struct stash *stash, const struct measurement *measurement, struct error *err)
{
    struct buffer line = {0};
    kept_line_write(measurement, &line);
    bool ok = write(stash->results, line.bytes, line.size) == (ssize_t)line.size ||
              fail(err, "%s: %s", stash->path, strerror(errno));
    buffer_free(&line);
    ARRAY_PUSH(stash->measurements, *measurement);
    return ok;
}

const char *stash_directory(const struct stash *stash, const char *commit)
{
    return registry_format(stash->texts, "%s/%s", stash->path, commit);
}

static const char *marker_of(const struct stash *stash, const char *commit, enum build_state state)
{
    return registry_format(stash->texts, "%s/%s.%s", stash->path, commit,
                           state == BUILD_DONE ? "built" : "broken");
}

enum build_state stash_build_state(const struct stash *stash, const char *commit)
{
    for (enum build_state state = BUILD_DONE; state <= BUILD_BROKEN; state++)
        if (access(marker_of(stash, commit, state), F_OK) == 0)
            return state;
    return BUILD_NOT_TRIED;
}

bool stash_set_build_state(const struct stash *stash, const char *commit, enum build_state state,
                           struct error *err)
{
    return output_write(marker_of(stash, commit, state), &(struct buffer){0}, err);
}
