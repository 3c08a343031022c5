#include "src/cli/commits/keeping.h"

#include "render/store/kept_line.h"
#include "src/cli/job.h"
#include "src/git/kept.h"
#include "src/git/repository.h"

bool keeping_check(const struct git *git, const struct suite *suite, struct error *err)
{
    const char *base = suite->commits[BASE], *head = suite->commits[HEAD];
    if (suite->edits[0])
        return fail(err, "--keep: the working tree has uncommitted changes, which no history has a "
                         "place for; commit them, or name the head, as in 'compare HEAD~ HEAD'");
    if (!repository_resolve(git, base, err) || !repository_resolve(git, head, err))
        return fail_within(err, "--keep");
    if (strcmp(base, head) != 0 && repository_is_ancestor(git, base, head))
        return true;
    return fail(err, "--keep: the base must be an earlier commit on the way to the head%s",
                repository_is_shallow(git)
                    ? "; this clone is shallow, so get the rest with: " MEND_SHALLOW_CLONE
                    : "");
}

bool keeping_store(const struct git *git, const struct suite *suite, struct error *err)
{
    struct buffer lines = {0};
    for (size_t i = 0; i < suite->benchmarks.count; i++) {
        const struct benchmark *benchmark = &suite->benchmarks.items[i];
        if (!benchmark->comparison)
            continue;
        struct measurement measurement = measurement_of(benchmark->comparison, git->texts);
        measurement.benchmark = benchmark->name;
        memcpy(measurement.commits, suite->commits, sizeof measurement.commits);
        kept_line_write(&measurement, &lines);
    }
    const char *start = repository_line_start(git, suite->commits[BASE], suite->commits[HEAD]);
    if (!start || strcmp(start, suite->commits[BASE]) != 0)
        job_say(
            "warning: the base came in by a merge, so the history of the head will not use this");
    bool ok = !lines.size || kept_append(git, suite->commits[HEAD], buffer_span(&lines), err) ||
              fail_within(err, "--keep");
    if (ok && lines.size)
        job_say("kept in " KEPT_REFERENCE ", with commit %.12s", suite->commits[HEAD]);
    else if (ok)
        job_say("warning: no benchmark was compared, so there is nothing to keep");
    buffer_free(&lines);
    return ok;
}
