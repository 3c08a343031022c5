#include "src/cli/recording.h"

#include <unistd.h>

#include "aggregate/model/event_name.h"
#include "src/record/plan.h"

static const char *source_of(const char *event)
{
    if (!event_is_derived(event))
        return event ? event : "cpu-clock";
    return span_starts(span_of(event), "page-") ? "kmem:mm_page_alloc,kmem:mm_page_free"
                                                : "sched:sched_switch";
}

bool recording_check_options(struct settings *settings, struct error *err)
{
    struct record_options *record = &settings->record;
    if (record->frequency == SIZE_MAX)
        return fail(err, "--frequency must be at least 1");
    if (record->attach &&
        (settings->inputs.count || record->commands[BASE] || record->commands[HEAD]))
        return fail(err, "--attach takes the place of a command; give only one of them");
    if (record->attach && record->work)
        return fail(err, "--work reads a command's output, so it cannot be used with --attach");
    if (record->attach && record->timeout_ns)
        return fail(err, "--timeout is for a command; with --attach there is --duration");
    if (!record->attach && record->duration_ns)
        return fail(err, "--duration is for --attach; for a command there is --timeout");
    /* The recorder may spell the event otherwise in what it records. */
    record->event = source_of(settings->view.event);
    settings->view.event = event_is_derived(settings->view.event) ? settings->view.event : NULL;
    return true;
}

struct target recording_target(struct job *job)
{
    const struct text_list *inputs = &job->settings->inputs;
    if (job->settings->record.attach)
        return (struct target){.pid = job->settings->record.attach};
    const char **words = arena_zeroed(&job->texts.arena, (inputs->count + 1) * sizeof *words);
    return (struct target){.words = memcpy(words, inputs->items, inputs->count * sizeof *words)};
}

struct capture_options recording_options(const struct settings *settings)
{
    const struct record_options *record = &settings->record;
    /* Times and bytes need every event of a tracepoint. */
    bool is_tracepoint = span_has(event_base_name(span_of(record->event)), ":");
    size_t usual_frequency = is_tracepoint ? 0 : USUAL_FREQUENCY;
    return (struct capture_options){
        .recorder = record->recorder,
        .sampling = {.event = record->event,
                     .call_graph = record->call_graph,
                     .frequency = record->frequency ? record->frequency : usual_frequency,
                     .is_frequency_usual = !record->frequency},
        .work = record->work,
        .runtime_flags = record->runtime_flags,
        .timeout_ns = record->timeout_ns,
        .duration_ns = record->duration_ns,
    };
}

void recording_say_refusals(const struct capture *capture)
{
    if (capture->refusals.text[0])
        job_say("%s: %s; so the recorder is %s",
                capture->recorder->takes_no_samples ? "warning" : "note", capture->refusals.text,
                capture->recorder->name);
    if (capture->refusals.text[0] && capture->recorder->takes_no_samples && capture->target->pid &&
        geteuid())
        job_say("note: attaching may need root, as it does to another user's process");
}

void recording_copy_notes(const struct profile *run, struct notes *notes)
{
    for (size_t i = 0; i < run->notes.count; i++) {
        struct note note = run->notes.items[i];
        if (note.subject && strcmp(note.subject, run->inputs.items[0].path) == 0)
            note.subject = NULL;
        notes_add(notes, note);
    }
}

void recording_empty_log(int log)
{
    if (ftruncate(log, 0) != 0)
        return; /* It then only holds more than is needed. */
}

bool recording_check_end(struct job *job, const struct capture *capture, struct error *err)
{
    if (capture->end == RUN_SUCCEEDED)
        return true;
    *err = capture->cause;
    if (capture->end == RUN_LACKS_WORK)
        error_prefix(err, "--work");
    else
        job->status = EXIT_COMMAND_FAILED;
    return fail_within(err, "%s", target_name(capture->target, &job->texts));
}
