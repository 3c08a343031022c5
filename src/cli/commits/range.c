#include "src/cli/commits/range.h"

#include <stdlib.h>

#include "render/commits/steps.h"
#include "src/cli/values.h"
#include "src/git/repository.h"

#define ACCEPT_TRAILER "Perf-Accept"

static const char *label_of(const char *revision, const char *id, struct registry *texts)
{
    if (span_starts(span_of(id), revision))
        return registry_text(texts, span_of(commit_short(id).text));
    return registry_format(texts, "%s (%s)", revision, commit_short(id).text);
}

bool range_resolve(const struct workspace *workspace, struct suite *suite, struct error *err)
{
    const struct git *git = &workspace->git;
    const struct text_list *inputs = &workspace->job->settings->inputs;
    for (enum side side = BASE; side < SIDES; side++) {
        const char *revision = side < inputs->count ? inputs->items[side] : "HEAD";
        if (!(suite->commits[side] = repository_resolve(git, revision, err)))
            return false;
        suite->labels[side] = label_of(revision, suite->commits[side], git->texts);
    }
    if (!(suite->edits = inputs->count < SIDES ? repository_edits(git, err) : ""))
        return false;
    if (suite->edits[0])
        suite->labels[HEAD] = WORKING_TREE;
    else
        suite->source_url = repository_source_url(git, suite->commits[HEAD]);
    return true;
}

/* A commit cannot be mended once it is merged, so a trailer that is wrong must not stop anything.
 */
static void accept(struct suite *suite, const char *commit, struct span value)
{
    const char *expression = registry_text(&suite->texts, span_trim(value)), *unused;
    struct figure id = commit_short(commit);
    struct error ignored;
    bool is_valid = parse_expression((void *)&unused, expression, &ignored);
    notes_add(&suite->notes,
              (struct note){id.text,
                            is_valid ? "its " ACCEPT_TRAILER " lets these functions get slower"
                                     : "its " ACCEPT_TRAILER
                                       " is no regular expression, and is ignored",
                            expression, !is_valid});
    for (size_t i = 0; is_valid && i < suite->benchmarks.count; i++)
        ARRAY_PUSH(suite->benchmarks.items[i].options, (struct option_value){"accept", expression});
}

static void read_trailers(struct suite *suite, const struct logged_commit *commit)
{
    if (!commit->text[0])
        notes_add(&suite->notes,
                  (struct note){commit_short(commit->id).text,
                                "its " ACCEPT_TRAILER " is ignored, since only a last paragraph "
                                "of trailers counts",
                                NULL, true});
    for (struct span rest = span_of(commit->text); rest.size;)
        accept(suite, commit->id, span_split(&rest, '\n'));
}

bool range_read(const struct git *git, struct suite *suite, struct error *err)
{
    const char *base = suite->commits[BASE], *head = suite->commits[HEAD];
    if (repository_lacks_history(git, base, head))
        notes_add(&suite->notes, (struct note){NULL,
                                               "this clone is shallow, so a " ACCEPT_TRAILER
                                               " trailer may have been missed; get the rest with",
                                               MEND_SHALLOW_CLONE, true});
    else if (!repository_is_ancestor(git, base, head) && !repository_is_ancestor(git, head, base))
        notes_add(&suite->notes,
                  (struct note){.text =
                                    "the base has commits that the head lacks, and their effect "
                                    "counts too; to leave it out, compare with their merge base"});
    struct git_log log = {0};
    bool ok = repository_trailers(git, registry_format(git->texts, "%s..%s", base, head),
                                  ACCEPT_TRAILER, &log, err);
    for (size_t i = 0; i < log.count; i++)
        read_trailers(suite, &log.items[i]);
    free(log.items);
    return ok;
}
