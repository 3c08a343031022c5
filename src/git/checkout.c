#include "src/git/checkout.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "aggregate/base/mapped_file.h"
#include "src/git/repository.h"

enum { SHA256_DIGITS = 64 };

/* One repository to check out: the user's own, or a submodule. */
struct part {
    struct git source, target;
    const char *commit;
    bool is_snapshot;
};

struct parts {
    struct part *items;
    size_t count, capacity;
};

/* A line of `git ls-files --stage`. */
struct entry {
    bool is_submodule;
    const char *id, *path;
};

static struct entry take_entry(struct span *listing, struct registry *texts)
{
    struct span line = span_split(listing, '\0'), fields = span_split(&line, '\t');
    bool is_submodule = span_is(span_word(&fields), "160000");
    return (struct entry){is_submodule, registry_text(texts, span_word(&fields)),
                          registry_text(texts, line)};
}

static const char *path_in(const struct git *git, const char *path)
{
    return registry_format(git->texts, "%s/%s", git->work_tree, path);
}

static bool is_repository(const struct git *git)
{
    return access(path_in(git, ".git"), F_OK) == 0;
}

static bool write_file(const char *path, struct span contents, struct error *err)
{
    FILE *file = fopen(path, "we");
    bool ok = file && fwrite(contents.at, 1, contents.size, file) == contents.size;
    return (file && fclose(file) == 0 && ok) || fail(err, "%s: %s", path, strerror(errno));
}

static bool borrow_objects(const struct part *part, struct error *err)
{
    const char *objects = repository_path(&part->source, "objects", err),
               *shallow = repository_path(&part->source, "shallow", err);
    struct mapped_file cut = {0};
    struct error ignored;
    bool ok =
        objects && shallow &&
        write_file(path_in(&part->target, ".git/objects/info/alternates"), span_of(objects), err) &&
        (!mapped_file_open(&cut, shallow, &ignored) ||
         write_file(path_in(&part->target, ".git/shallow"), cut.bytes, err));
    mapped_file_close(&cut);
    return ok;
}

static bool make_repository(const struct part *part, struct error *err)
{
    struct git outside = git_in(&part->source, "/");
    const char *hash =
        strlen(part->commit) == SHA256_DIGITS ? "GIT_DEFAULT_HASH=sha256" : "GIT_DEFAULT_HASH=sha1";
    struct buffer references = {0};
    buffer_printf(&references, "option no-deref\nupdate HEAD %s\n", part->commit);
    bool ok =
        git_call(&outside,
                 (struct git_call){
                     WORDS("init", "--template=", part->target.work_tree), WORDS(hash), {0}},
                 NULL, err) &&
        borrow_objects(part, err) &&
        git_run(&part->source,
                WORDS("for-each-ref", "--format=create %(refname) %(objectname)", "refs/tags"),
                &references, err) &&
        git_call(&part->target,
                 (struct git_call){WORDS("update-ref", "--stdin"), NULL, buffer_span(&references)},
                 NULL, err);
    buffer_free(&references);
    return ok;
}

/* The user's git does the work, since its settings say how files are converted and where a partial
 * clone gets what it lacks. Only the index is the target's, and for a snapshot the objects. */
static bool call_for_target(const struct part *part, const struct git *git, struct git_call call,
                            struct buffer *out, struct error *err)
{
    const char *target = part->target.work_tree;
    const char *environment[] = {
        registry_format(git->texts, "GIT_INDEX_FILE=%s/.git/index", target),
        part->is_snapshot
            ? registry_format(git->texts, "GIT_OBJECT_DIRECTORY=%s/.git/objects", target)
            : NULL,
        NULL};
    call.environment = environment;
    return git_call(git, call, out, err);
}

/* A file that a sparse checkout leaves out is not one that the user deleted. */
static bool mark_left_out(const struct part *part, struct error *err)
{
    const struct git *source = &part->source;
    struct buffer listing = {0}, paths = {0};
    bool ok = git_run(source, WORDS("ls-files", "-z", "-t"), &listing, err);
    for (struct span rest = buffer_span(&listing); rest.size;) {
        struct span path = span_split(&rest, '\0');
        if (span_take(&path, "S ") && access(path_in(source, path.at), F_OK) != 0)
            buffer_add(&paths, path.at, path.size + 1);
    }
    ok = ok && (!paths.size ||
                call_for_target(
                    part, source,
                    (struct git_call){WORDS("update-index", "--skip-worktree", "-z", "--stdin"),
                                      NULL, buffer_span(&paths)},
                    NULL, err));
    buffer_free(&listing);
    buffer_free(&paths);
    return ok;
}

/* The new index has the user's entries without their times, so every file is read afresh. */
static const char *snapshot_tree(const struct part *part, struct error *err)
{
    const struct git *source = &part->source;
    struct buffer listing = {0}, tree = {0};
    bool ok = git_run(source, WORDS("ls-files", "-z", "--stage"), &listing, err) &&
              call_for_target(part, source,
                              (struct git_call){WORDS("update-index", "-z", "--index-info"), NULL,
                                                buffer_span(&listing)},
                              NULL, err) &&
              mark_left_out(part, err) &&
              call_for_target(part, source, (struct git_call){.arguments = WORDS("add", "--all")},
                              NULL, err) &&
              call_for_target(part, source, (struct git_call){.arguments = WORDS("write-tree")},
                              &tree, err);
    const char *id = ok ? registry_text(source->texts, span_trim(buffer_span(&tree))) : NULL;
    unlink(path_in(&part->target, ".git/index"));
    buffer_free(&listing);
    buffer_free(&tree);
    return id;
}

/* An untracked file may be the stale result of an earlier build. With its own time it is older than
 * all that was just checked out, so `make` does not take it for up to date. */
static bool restore_untracked_times(const struct part *part, size_t *count, struct error *err)
{
    struct buffer listing = {0};
    bool ok = git_run(&part->source, WORDS("ls-files", "-z", "--others", "--exclude-standard"),
                      &listing, err);
    for (struct span rest = buffer_span(&listing); ok && rest.size; ++*count) {
        const char *path = span_split(&rest, '\0').at;
        struct stat status;
        if (lstat(path_in(&part->source, path), &status) != 0)
            continue;
        status.st_mtim.tv_sec -= 2; /* For tools and file systems that keep only seconds. */
        utimensat(AT_FDCWD, path_in(&part->target, path),
                  (struct timespec[]){status.st_atim, status.st_mtim}, AT_SYMLINK_NOFOLLOW);
    }
    buffer_free(&listing);
    return ok;
}

static bool fill(const struct part *part, struct checkout *checkout, struct error *err)
{
    struct git writer = part->source;
    writer.work_tree = part->target.work_tree;
    const char *tree = part->is_snapshot ? snapshot_tree(part, err) : part->commit;
    return tree &&
           call_for_target(
               part, &writer,
               (struct git_call){.arguments = WORDS("read-tree", "--reset", "-u", tree)}, NULL,
               err) &&
           (!part->is_snapshot || restore_untracked_times(part, &checkout->untracked, err));
}

/* git keeps a submodule's repository under its name, even while it is not checked out. */
static const char *stored_submodule(const struct part *parent, const char *path)
{
    struct buffer paths = {0};
    struct error ignored;
    const char *found = NULL;
    git_run(
        &parent->target,
        WORDS("config", "-z", "--file", ".gitmodules", "--get-regexp", "^submodule\\..*\\.path$"),
        &paths, &ignored);
    for (struct span rest = buffer_span(&paths); rest.size && !found;) {
        struct span value = span_split(&rest, '\0'), name = span_split(&value, '\n');
        if (span_is(value, path) && span_take(&name, "submodule.") &&
            span_take_suffix(&name, ".path"))
            found = repository_path(
                &parent->source,
                registry_format(parent->source.texts, "modules/%.*s", (int)name.size, name.at),
                &ignored);
    }
    buffer_free(&paths);
    return found;
}

/* Looks for the submodule's commit among the user's own repositories. */
static bool find_submodule(const struct part *parent, struct entry entry, struct part *part)
{
    struct error ignored;
    *part = (struct part){git_in(&parent->source, path_in(&parent->source, entry.path)),
                          git_in(&parent->target, path_in(&parent->target, entry.path)), entry.id,
                          parent->is_snapshot};
    struct git *source = &part->source;
    if (is_repository(source)) {
        source->git_directory =
            git_line(source, WORDS("rev-parse", "--absolute-git-dir"), &ignored);
    } else {
        source->work_tree = part->target.work_tree;
        source->git_directory = stored_submodule(parent, entry.path);
        part->is_snapshot = false;
    }
    return source->git_directory && git_succeeds(source, WORDS("cat-file", "-e", entry.id));
}

/* A relative URL starts from that of `origin`, or failing that from the repository itself. */
static void clone_submodule(const struct part *parent, const char *path, struct checkout *checkout)
{
    struct error cause;
    const char *origin =
        git_line(&parent->source, WORDS("config", "--get", "remote.origin.url"), &cause);
    const char *literal = registry_format(parent->target.texts, ":(literal)%s", path);
    if (git_run(
            &parent->target,
            WORDS("config", "--", "remote.origin.url", origin ? origin : parent->source.work_tree),
            NULL, &cause) &&
        git_run(&parent->target,
                WORDS("submodule", "update", "--init", "--recursive", "--checkout", "--", literal),
                NULL, &cause))
        return;
    checkout->absent = path_in(&parent->target, path) + strlen(checkout->directory) + 1;
    checkout->cause = cause;
}

static bool add_submodules(struct part parent, struct parts *parts, struct checkout *checkout,
                           struct error *err)
{
    struct buffer listing = {0};
    bool ok = git_run(&parent.target, WORDS("ls-files", "-z", "--stage"), &listing, err);
    for (struct span rest = buffer_span(&listing); ok && rest.size;) {
        struct entry entry = take_entry(&rest, parent.target.texts);
        struct part part;
        if (entry.is_submodule && find_submodule(&parent, entry, &part))
            ARRAY_PUSH(*parts, part);
        else if (entry.is_submodule)
            clone_submodule(&parent, entry.path, checkout);
    }
    buffer_free(&listing);
    return ok;
}

bool checkout_make(const struct git *source, struct checkout *checkout, struct error *err)
{
    struct parts parts = {0};
    ARRAY_PUSH(parts, (struct part){*source, git_in(source, checkout->directory), checkout->commit,
                                    checkout->is_snapshot});
    bool ok = true;
    for (size_t i = 0; ok && i < parts.count; i++)
        ok = make_repository(&parts.items[i], err) && fill(&parts.items[i], checkout, err) &&
             add_submodules(parts.items[i], &parts, checkout, err);
    free(parts.items);
    return ok;
}

bool checkout_list_files(const struct git *source, const struct checkout *checkout,
                         struct tracked_files *files, struct error *err)
{
    struct text_list directories = {0};
    ARRAY_PUSH(directories, checkout->directory);
    bool ok = true;
    for (size_t i = 0; ok && i < directories.count; i++) {
        struct git git = git_in(source, directories.items[i]);
        struct buffer listing = {0};
        ok = !is_repository(&git) ||
             git_run(&git, WORDS("ls-files", "-z", "--stage"), &listing, err);
        for (struct span rest = buffer_span(&listing); ok && rest.size;) {
            struct entry entry = take_entry(&rest, git.texts);
            const char *path = path_in(&git, entry.path);
            if (entry.is_submodule)
                ARRAY_PUSH(directories, path);
            else
                ARRAY_PUSH(*files,
                           (struct tracked_file){path + strlen(checkout->directory) + 1, i > 0});
        }
        buffer_free(&listing);
    }
    free(directories.items);
    return ok;
}
