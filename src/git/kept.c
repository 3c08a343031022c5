#include "src/git/kept.h"

#include <unistd.h>

/* Each answer of `git cat-file --batch` is a line with the size, and then the note and a line end.
 * The question's second word, the commit, comes back on that line. */
static void read_batch(struct span batch, struct registry *texts, struct kept_notes *notes)
{
    while (batch.size) {
        struct span heading = span_split(&batch, '\n');
        uint64_t size;
        if (!span_to_decimal(span_word(&heading), &size) || size >= batch.size)
            return;
        ARRAY_PUSH(*notes, (struct kept_note){registry_text(texts, span_word(&heading)),
                                              registry_text(texts, span_head(batch, size))});
        batch = span_from(batch, size + 1);
    }
}

bool kept_read_all(const struct git *git, struct kept_notes *notes, struct error *err)
{
    struct buffer list = {0}, batch = {0};
    bool ok = git_run(git, WORDS("notes", "--ref", KEPT_REFERENCE, "list"), &list, err) &&
              git_call(git,
                       (struct git_call){WORDS("cat-file", "--batch=%(objectsize) %(rest)"), NULL,
                                         buffer_span(&list)},
                       &batch, err);
    read_batch(buffer_span(&batch), git->texts, notes);
    buffer_free(&list);
    buffer_free(&batch);
    return ok;
}

static const char *tip_of_notes(const struct git *git)
{
    struct error ignored;
    return git_line(git, WORDS("rev-parse", "--verify", KEPT_REFERENCE), &ignored);
}

/* `git notes list` fails alike for a missing note and for any other cause, so all are listed. */
static bool read_note(const struct git *git, const char *commit, struct buffer *note,
                      struct error *err)
{
    struct buffer list = {0};
    bool ok = git_run(git, WORDS("notes", "--ref", KEPT_REFERENCE, "list"), &list, err);
    for (struct span rest = buffer_span(&list); ok && rest.size;) {
        struct span line = span_split(&rest, '\n'), blob = span_word(&line);
        if (span_is(span_word(&line), commit))
            ok =
                git_run(git, WORDS("cat-file", "blob", registry_text(git->texts, blob)), note, err);
    }
    buffer_repeat(note, "\n", note->size && !span_ends(buffer_span(note), "\n"));
    buffer_free(&list);
    return ok;
}

/* `git notes append` moves the reference wherever it has got to meanwhile, and so drops another
 * job's note. fast-import refuses to, unless the reference is still at `tip`. */
static bool append_after(const struct git *git, const char *tip, const char *commit,
                         struct span lines, struct error *err)
{
    struct buffer note = {0}, stream = {0};
    bool ok = read_note(git, commit, &note, err);
    buffer_add_span(&note, lines);
    buffer_add_text(&stream, "commit " KEPT_REFERENCE "\n"
                             "committer flamefold <flamefold@invalid> now\n"
                             "data <<END\nKeep a comparison\nEND\n");
    if (tip)
        buffer_printf(&stream, "from %s\n", tip);
    buffer_printf(&stream, "N inline %s\ndata %zu\n", commit, note.size);
    buffer_add_span(&stream, buffer_span(&note));
    ok = ok && git_call(git,
                        (struct git_call){WORDS("fast-import", "--quiet", "--date-format=now"),
                                          NULL, buffer_span(&stream)},
                        NULL, err);
    buffer_free(&note);
    buffer_free(&stream);
    return ok;
}

/* A try in which the reference moved was lost to another job, and does not count. The others may
 * have met its lock. */
bool kept_append(const struct git *git, const char *commit, struct span lines, struct error *err)
{
    const unsigned most_failures = 10, pause_us = 200000;
    for (unsigned failures = 0; failures < most_failures;) {
        const char *tip = tip_of_notes(git);
        if (append_after(git, tip, commit, lines, err))
            return true;
        if (tip == tip_of_notes(git)) {
            failures++;
            usleep(pause_us);
        }
    }
    return fail_within(err, "%s", KEPT_REFERENCE);
}
