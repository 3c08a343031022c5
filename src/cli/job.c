#include "src/cli/job.h"

#include <stdio.h>

#include "render/common/escape.h"
#include "render/common/recording.h"

/* A recording of a whole system can draw a note for each of hundreds of binaries. */
enum { MOST_NOTES = 12 };

void job_free_profile_tree(struct job *job)
{
    tree_free(job->profile_tree);
}

__attribute__((format(printf, 2, 0))) static void say(const char *subject, const char *format,
                                                      va_list arguments)
{
    struct buffer text = {0}, line = {0};
    if (subject)
        buffer_printf(&text, "%s: ", subject);
    buffer_vprintf(&text, format, arguments);
    escape_terminal(&line, buffer_span(&text));
    fprintf(stderr, "flamefold: %s\n", buffer_text(&line));
    buffer_free(&text);
    buffer_free(&line);
}

void job_say(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(NULL, format, arguments);
    va_end(arguments);
}

void job_say_about(const struct job *job, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(job->benchmark, format, arguments);
    va_end(arguments);
}

void job_print_notes(const struct notes *notes)
{
    struct buffer text = {0};
    const struct note *note;
    for (size_t i = 0; i < MOST_NOTES && (note = notes_by_rank(notes, i)); i++) {
        buffer_add_text(&text, "flamefold: ");
        note_for_terminal(note, &text);
    }
    fputs(buffer_text(&text), stderr);
    buffer_free(&text);
    if (notes->count > MOST_NOTES)
        job_say("and %zu more; 'flamefold info --json' lists them all", notes->count - MOST_NOTES);
}

void job_apply_checks(struct job *job, const struct checks *checks)
{
    progress_stop(&job->progress);
    for (size_t i = 0; i < checks->count; i++) {
        const struct check *check = &checks->items[i];
        if (check->failed && check->pattern)
            job_say_about(job, "over budget: %s takes %.2f%%, and the limit is %g%%",
                          check->pattern, check->percent, check->limit);
        else if (check->failed)
            job_say_about(job, "too poor to judge: %.2f%% is unnamed, and --max-unnamed is %g%%",
                          check->percent, check->limit);
    }
    if (checks->failed)
        job->status = EXIT_GATE_FAILED;
}
