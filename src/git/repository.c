#include "src/git/repository.h"

#include <stdlib.h>

#include "aggregate/base/mapped_file.h"

bool repository_open(struct git *git, const char **prefix, struct error *err)
{
    static const char *const variables[] = {
        "GIT_DIR",        "GIT_WORK_TREE", "GIT_INDEX_FILE",
        "GIT_COMMON_DIR", "GIT_PREFIX",    "GIT_OBJECT_DIRECTORY",
    };
    struct git here = git_in(git, ".");
    bool ok =
        (git->work_tree = git_line(&here, WORDS("rev-parse", "--show-toplevel"), err)) &&
        (git->git_directory = git_line(&here, WORDS("rev-parse", "--absolute-git-dir"), err)) &&
        (*prefix = git_line(&here, WORDS("rev-parse", "--show-prefix"), err));
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        unsetenv(variables[i]);
    return ok;
}

const char *repository_path(const struct git *git, const char *name, struct error *err)
{
    const char *path = git_line(git, WORDS("rev-parse", "--git-path", name), err);
    return !path || path[0] == '/' ? path
                                   : registry_format(git->texts, "%s/%s", git->work_tree, path);
}

bool repository_is_shallow(const struct git *git)
{
    struct error ignored;
    const char *answer = git_line(git, WORDS("rev-parse", "--is-shallow-repository"), &ignored);
    return answer && strcmp(answer, "true") == 0;
}

/* A shallow clone usually has only one branch as well, and --unshallow alone brings no other. */
static bool fail_unknown(const struct git *git, const char *revision, struct error *err)
{
    const char *branches = span_starts(span_of(revision), "origin/")
                               ? " origin '+refs/heads/*:refs/remotes/origin/*'"
                               : "";
    if (strstr(revision, ".."))
        return fail(err, "'%s' is a range; give its two commits as two arguments", revision);
    if (repository_is_shallow(git))
        return fail(err,
                    "'%s' is no commit of this clone, which is shallow; get the rest with: "
                    "%s%s",
                    revision, MEND_SHALLOW_CLONE, branches);
    const char *remote = registry_format(git->texts, "refs/remotes/origin/%s", revision);
    if (git_succeeds(git, WORDS("rev-parse", "--verify", remote)))
        return fail(err, "'%s' is no commit of this repository (did you mean origin/%s?)", revision,
                    revision);
    return fail(err, "'%s' is no commit of this repository", revision);
}

/* In two steps, since a search such as ":/fix" would take a suffix for part of its text. */
const char *repository_resolve(const struct git *git, const char *revision, struct error *err)
{
    const char *id = strchr("-^", revision[0])
                         ? NULL
                         : git_line(git, WORDS("rev-parse", "--verify", revision), err);
    if (id)
        id = git_line(
            git, WORDS("rev-parse", "--verify", registry_format(git->texts, "%s^{commit}", id)),
            err);
    if (!id)
        fail_unknown(git, revision, err);
    return id;
}

bool repository_is_ancestor(const struct git *git, const char *earlier, const char *later)
{
    return git_succeeds(git, WORDS("merge-base", "--is-ancestor", earlier, later));
}

const char *repository_line_start(const struct git *git, const char *earlier, const char *later)
{
    struct error ignored;
    const char *count =
        git_line(git, WORDS("rev-list", "--first-parent", "--count", later, "--not", earlier, "--"),
                 &ignored);
    return count ? repository_resolve(git, registry_format(git->texts, "%s~%s", later, count),
                                      &ignored)
                 : NULL;
}

/* git lists the commits whose parents it lacks in a file. */
bool repository_lacks_history(const struct git *git, const char *base, const char *head)
{
    struct error ignored;
    struct mapped_file cut = {0};
    struct buffer range = {0};
    const char *path = repository_path(git, "shallow", &ignored);
    bool lacks = false;
    if (path && mapped_file_open(&cut, path, &ignored) &&
        git_run(git, WORDS("rev-list", head, "--not", base, "--"), &range, &ignored))
        for (struct span rest = cut.bytes; rest.size && !lacks;)
            lacks =
                span_has(buffer_span(&range), registry_text(git->texts, span_split(&rest, '\n')));
    mapped_file_close(&cut);
    buffer_free(&range);
    return lacks;
}

const char *repository_hash(const struct git *git, struct span bytes, struct error *err)
{
    struct buffer out = {0};
    bool ok =
        git_call(git, (struct git_call){WORDS("hash-object", "--stdin"), NULL, bytes}, &out, err);
    const char *id = ok ? registry_text(git->texts, span_trim(buffer_span(&out))) : NULL;
    buffer_free(&out);
    return id;
}

const char *repository_edits(const struct git *git, struct error *err)
{
    struct buffer patch = {0};
    const char *id = NULL;
    if (git_run(git,
                WORDS("diff-index", "--patch", "--full-index", "--submodule=diff",
                      "--ignore-submodules=untracked", "HEAD", "--"),
                &patch, err))
        id = patch.size ? repository_hash(git, buffer_span(&patch), err) : "";
    buffer_free(&patch);
    return id;
}

bool repository_read_file(const struct git *git, const char *commit, const char *path,
                          struct buffer *out)
{
    struct error ignored;
    return git_run(git,
                   WORDS("cat-file", "blob", registry_format(git->texts, "%s:%s", commit, path)),
                   out, &ignored);
}

/* It is "https://user:token@host/path.git", "ssh://git@host:22/path.git" or "git@host:path.git". */
const char *repository_source_url(const struct git *git, const char *commit)
{
    struct error ignored;
    const char *url = git_line(git, WORDS("config", "--get", "remote.origin.url"), &ignored);
    struct span path = span_of(url ? url : ""), user;
    bool is_web = span_take(&path, "https://");
    struct span host = span_split(&path, is_web || span_take(&path, "ssh://") ? '/' : ':');
    span_split_last(host, "@", &user, &host);
    if (!is_web)
        host = span_split(&host, ':');
    span_take_suffix(&path, "/");
    span_take_suffix(&path, ".git");
    if (!path.size || !span_starts_any(host, WORDS("github.", "gitlab.")))
        return NULL;
    return registry_format(git->texts, "https://%.*s/%.*s/%sblob/%s/{path}#L{line}", (int)host.size,
                           host.at, (int)path.size, path.at,
                           span_starts(host, "gitlab.") ? "-/" : "", commit);
}

static bool read_log(const struct git *git, const char *range, const char *walk, const char *text,
                     struct git_log *log, struct error *err)
{
    struct buffer out = {0};
    const char *format = registry_format(git->texts, "--format=%%H %%cI %s", text);
    bool ok = (range[0] != '-' || fail(err, "'%s' is no range of commits", range)) &&
              git_run(git,
                      WORDS("log", "-z", "--reverse", "--encoding=UTF-8", "--regexp-ignore-case",
                            walk, format, range, "--"),
                      &out, err);
    for (struct span rest = buffer_span(&out); ok && rest.size;) {
        struct span line = span_split(&rest, '\0'), id = span_split(&line, ' '),
                    date = span_split(&line, ' ');
        ARRAY_PUSH(*log, (struct logged_commit){registry_text(git->texts, id),
                                                registry_text(git->texts, date),
                                                registry_text(git->texts, line)});
    }
    buffer_free(&out);
    return ok;
}

bool repository_first_parents(const struct git *git, const char *range, struct git_log *log,
                              struct error *err)
{
    return read_log(git, range, "--first-parent", "%s", log, err);
}

bool repository_trailers(const struct git *git, const char *range, const char *key,
                         struct git_log *log, struct error *err)
{
    return read_log(git, range, registry_format(git->texts, "--grep=^%s *:", key),
                    registry_format(git->texts, "%%(trailers:key=%s,valueonly,unfold)", key), log,
                    err);
}
