/* The command `flamefold history`, which shows the results that `compare --keep` stored. */
#include "render/commits/history.h"

#include <stdlib.h>

#include "render/commits/steps.h"
#include "render/store/kept_line.h"
#include "src/cli/bundle.h"
#include "src/cli/command.h"
#include "src/cli/commits/line.h"
#include "src/git/kept.h"
#include "src/git/repository.h"

static const struct bundle_file FILES[] = {
    {OUTPUT_MARKDOWN, "history.md"},
    {OUTPUT_HTML, "index.html"},
    {OUTPUT_JSON, "history.json"},
    {0},
};

struct kept_measurements {
    struct kept_measurement *items;
    size_t count, capacity;
};

static bool check_arguments(const struct command *command, struct settings *settings,
                            struct error *err)
{
    (void)command;
    return settings->inputs.count <= 1 ||
           fail(err, "history takes one range, as in 'flamefold history v1.0..main'");
}

/* The whole line is needed, since a result in the range may have its base before it. */
static bool find_range(const struct git *git, const char *range, struct line *line, size_t *first,
                       struct error *err)
{
    struct line wanted = {0};
    bool ok = line_extend(&wanted, git, range, err) &&
              (wanted.count || fail(err, "there is no commit in '%s'", range)) &&
              line_extend(line, git, wanted.items[wanted.count - 1].id, err);
    *first = line->count - wanted.count;
    ok = ok && ((wanted.count <= line->count && line->items[*first].id == wanted.items[0].id) ||
                fail(err, "'%s' is no one line of commits; give one such as v1.0..main", range));
    free(wanted.items);
    return ok;
}

static void read_note(const struct kept_note *note, struct registry *texts,
                      struct kept_measurements *kept, struct notes *notes)
{
    for (struct span rest = span_of(note->text); rest.size;) {
        struct span line = span_trim(span_split(&rest, '\n'));
        struct kept_measurement one = {.commit = note->commit};
        struct error cause;
        if (!line.size)
            continue;
        if (kept_line_read(line, texts, &one.measurement, &cause))
            ARRAY_PUSH(*kept, one);
        else
            notes_add(notes, (struct note){commit_short(note->commit).text,
                                           "a line of its note was skipped", cause.text, true});
    }
}

static bool read_kept(const struct git *git, struct kept_measurements *kept, struct notes *notes,
                      struct error *err)
{
    struct kept_notes all = {0};
    bool ok =
        kept_read_all(git, &all, err) &&
        (all.count || fail(err, "no results are kept here; 'flamefold compare --keep' keeps "
                                "one, and a clone gets them with: git fetch origin " KEPT_REFERENCE
                                ":" KEPT_REFERENCE));
    for (size_t i = 0; i < all.count; i++)
        read_note(&all.items[i], git->texts, kept, notes);
    if (repository_is_shallow(git))
        notes_add(notes, (struct note){NULL, "this clone is shallow; get the earlier commits with",
                                       MEND_SHALLOW_CLONE, true});
    free(all.items);
    return ok;
}

static void write_json(const struct bundle *bundle, struct json *json)
{
    history_write_json(bundle->document.history, json);
}

static bool run(struct job *job, struct error *err)
{
    const struct settings *settings = job->settings;
    struct git git = {.interrupt = -1, .texts = &job->texts};
    const char *prefix, *range = settings->inputs.count ? settings->inputs.items[0] : "HEAD";
    struct line line = {0};
    struct history history = {0};
    struct kept_measurements kept = {0};
    bool ok = repository_open(&git, &prefix, err) &&
              find_range(&git, range, &line, &history.first, err) &&
              read_kept(&git, &kept, &history.notes, err);
    if (ok) {
        history.commits = line.items;
        history.count = line.count;
        history_build(&history, kept.items, kept.count);
        struct report_options options = bundle_options(job);
        struct bundle bundle = {.job = job,
                                .files = FILES,
                                .document =
                                    history_document(&history, &options, &settings->templates),
                                .write_json = write_json};
        ok = bundle_write(&bundle, settings->output, settings->format, err);
        notes_add_all(&job->notes, &history.notes);
    }
    history_free(&history);
    free(kept.items);
    free(line.items);
    return ok;
}

const struct command HISTORY_COMMAND = {
    .name = "history",
    .usage = "[RANGE]",
    .summary = "show how the benchmarks changed, from the results kept in git notes",
    .description =
        "Shows each change in the results of 'compare --keep', with its commit and function. It "
        "also\n"
        "shows small changes that add up, and gaps with no result. It follows the first parents "
        "of\n"
        "RANGE (HEAD). A directory as output gets history.md, index.html and history.json.",
    .examples = "  flamefold history\n"
                "  flamefold history v1.0..main -o history.html\n",
    .output_help = {"PATH", "a .md, .html or .json file, or DIR/ (Markdown on stdout)"},
    .main_options = {{"What to write", "output json limit"}},
    .option_sets = OPTIONS_OUTPUT | OPTIONS_JSON | OPTIONS_ROWS | OPTIONS_LENGTH | OPTIONS_PAGE,
    .default_output = "-",
    .formats = {OUTPUT_MARKDOWN, OUTPUT_HTML, OUTPUT_JSON, OUTPUT_DIRECTORY},
    .check_arguments = check_arguments,
    .run = run,
};
