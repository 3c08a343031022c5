/* The recorder `perf`, which has that program write a scratch file, and reads it afterwards. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "aggregate/base/suggestion.h"
#include "aggregate/collect/trace.h"
#include "aggregate/model/event_name.h"
#include "src/input/perf/perf_data.h"
#include "src/record/perf_program.h"
#include "src/record/recorder.h"

/* perf attaches to the waiting command, and runs this as its own. It does so once it records, so
 * the line tells us that it does; and it ends when this does, which is when we close the pipe or
 * die. */
#define PERFS_COMMAND "/bin/sh", "-c", "echo; exec >&-; read -r line; exit 0"

static const char *const USUAL_EVENTS[] = {
    "cpu-clock",     "task-clock",  "cycles",           "instructions", "cache-misses",
    "branch-misses", "page-faults", "context-switches", ON_CPU,         OFF_CPU,
    PAGE_ALLOC,      PAGE_FREE,     PAGE_LIVE};

struct perf {
    struct perf_process process;
    struct buffer program;
    int data; /* The file has no name, so it cannot be left behind. */
    struct registry texts;
    bool hides_kernel_frames;
};

static bool accepts(const struct sampling *sampling, struct error *err)
{
    (void)sampling, (void)err;
    return true;
}

static void add_words(struct text_list *words, const char *const *more)
{
    while (*more)
        ARRAY_PUSH(*words, *more++);
}

static void add_sampling(struct perf *perf, const struct sampling *sampling,
                         struct text_list *words)
{
    const char *rate = registry_format(&perf->texts, "%zu", sampling->frequency);
    add_words(words, sampling->frequency ? (const char *const[]){"-F", rate, NULL}
                                         : (const char *const[]){"-c", "1", NULL});
    const char *call_graph = sampling->call_graph
                                 ? sampling->call_graph
                                 : registry_format(&perf->texts, "dwarf,%d", FIRST_STACK_BYTES);
    const char *event = sampling->event;
    /* --call-graph would hold for both events, whatever the second said. */
    if (sampling->adds_frame_pointers)
        add_words(words,
                  (const char *const[]){
                      "-e",
                      registry_format(&perf->texts, "%s/call-graph=dwarf,stack-size=%d/", event,
                                      FIRST_STACK_BYTES),
                      "-e", registry_format(&perf->texts, "%s/call-graph=fp/", event), NULL});
    else
        add_words(words, (const char *const[]){"-e", event, "--call-graph", call_graph, NULL});
    /* A wait needs the switch back as well. */
    if (sampling->adds_switches || trace_kind_of(span_of(sampling->event)) == TRACE_SWITCH)
        ARRAY_PUSH(*words, "--switch-events");
}

static const char *pid_list(struct perf *perf, const struct id_list *pids)
{
    struct buffer list = {0};
    for (size_t i = 0; i < pids->count; i++)
        buffer_printf(&list, "%s%d", i ? "," : "", pids->items[i]);
    const char *text = registry_text(&perf->texts, buffer_span(&list));
    buffer_free(&list);
    return text;
}

/* `buffer` is the value of -m, or NULL. */
static bool try_start(struct perf *perf, const struct recording *recording, const char *buffer,
                      struct error *err)
{
    const char *data = registry_format(&perf->texts, "/proc/%d/fd/%d", (int)getpid(), perf->data);
    struct text_list words = {0};
    /* A jitdump can be matched with the samples only on the monotonic clock. Watching for BPF
     * programs would add a second to every run. */
    add_words(&words, (const char *const[]){buffer_text(&perf->program), "record",
                                            "--no-buildid-cache", "--no-bpf-event", "-k", "mono",
                                            "-o", data, "-p", pid_list(perf, recording->pids),
                                            buffer ? "-m" : NULL, buffer, NULL});
    add_sampling(perf, recording->sampling, &words);
    if (perf->hides_kernel_frames)
        ARRAY_PUSH(words, "--user-callchains");
    add_words(&words, (const char *const[]){"--", PERFS_COMMAND, NULL});
    ARRAY_PUSH(words, NULL);
    /* perf would try to rename a file that is not empty. */
    bool ok = (ftruncate(perf->data, 0) == 0 || fail(err, "%s", strerror(errno))) &&
              perf_process_start(&perf->process, words.items, err);
    free(words.items);
    char line;
    if (!ok || TEMP_FAILURE_RETRY(read(perf->process.output, &line, 1)) == 1)
        return ok;
    return perf_process_finish(&perf->process, err) && fail(err, "it ended at once");
}

static bool is_about_permission(const struct error *err)
{
    struct span said = span_of(err->text);
    return span_has(said, "paranoid") || span_has(said, "ermission") ||
           span_has(said, "not permitted");
}

static bool explain_refusal(const char *event, struct error *err)
{
    if (is_about_permission(err))
        return fail_within(err,
                           "perf has no permission to record %s; allow it with 'sudo sysctl "
                           "kernel.perf_event_paranoid=1', and in a container also add the "
                           "capability PERFMON. perf said",
                           event);
    struct suggestion suggestion = {.typed = event_base_name(span_of(event))};
    for (size_t i = 0; i < COUNT_OF(USUAL_EVENTS); i++)
        suggestion_consider(&suggestion, USUAL_EVENTS[i]);
    return fail_within(err, "perf cannot record %s%s", event,
                       suggestion.distance ? suggestion_phrase(&suggestion, "") : "");
}

/* Copied stacks come faster than the default buffer takes them, but a user's may not be large. */
static bool start_with_largest_buffer(struct perf *perf, const struct recording *recording,
                                      struct error *err)
{
    static const char *const buffers[] = {"32M", "4M", "1M", NULL};
    for (size_t i = 0; i < COUNT_OF(buffers); i++) {
        /* At the usual limit of 8 MiB, the second size would leave nothing for a follower. */
        if (i == 1 && recording->followers)
            continue;
        if (try_start(perf, recording, buffers[i], err))
            return true;
        if (!span_has(span_of(err->text), "map"))
            break;
    }
    return false;
}

/* perf settles for user space by itself, but not in the way that new kernels ask for. */
static bool start_as_allowed(struct perf *perf, const struct recording *recording,
                             struct error *err)
{
    if (start_with_largest_buffer(perf, recording, err))
        return true;
    struct error ignored;
    perf->hides_kernel_frames = is_about_permission(err);
    return (perf->hides_kernel_frames && start_with_largest_buffer(perf, recording, &ignored)) ||
           explain_refusal(recording->sampling->event, err);
}

static bool make_scratch_file(struct perf *perf, const char *directory, struct error *err)
{
    struct buffer name = {0};
    buffer_printf(&name, "%s/.flamefold-XXXXXX", directory);
    perf->data = mkostemp((char *)buffer_text(&name), O_CLOEXEC);
    bool ok = (perf->data >= 0 && unlink(name.bytes) == 0) ||
              fail(err, "%s: %s", directory, strerror(errno));
    buffer_free(&name);
    /* perf gives no reason if there is no room even for its header. */
    const off_t header_bytes = 65536;
    int problem = ok ? posix_fallocate(perf->data, 0, header_bytes) : 0;
    return ok && (!problem || fail(err, "%s: %s", directory, strerror(problem)));
}

static void release(struct perf *perf)
{
    close(perf->data);
    buffer_free(&perf->program);
    registry_free(&perf->texts);
    free(perf);
}

static bool has_failed(const struct recording *recording)
{
    return perf_process_fails(&((const struct perf *)recording->state)->process);
}

static bool start(struct recording *recording, struct error *err)
{
    struct perf *perf = alloc_zeroed(1, sizeof *perf);
    if (!make_scratch_file(perf, recording->scratch_directory, err) ||
        !perf_program_find(UBUNTU_PERFS, &perf->program, err) ||
        !start_as_allowed(perf, recording, err)) {
        release(perf);
        return false;
    }
    struct error ignored;
    if (!sampling_stack_bytes(recording->sampling, FIRST_STACK_BYTES, &recording->stack_bytes,
                              &ignored))
        recording->stack_bytes = 0;
    recording->state = perf;
    recording->early_end = perf->process.output;
    recording->has_failed = has_failed;
    return true;
}

static bool finish(struct recording *recording, const struct measures *measures, struct error *err)
{
    (void)measures;
    struct perf *perf = recording->state;
    struct reading *reading = recording->reading;
    struct mapped_file data = {0};
    bool ok =
        perf_process_finish(&perf->process, err) ||
        fail_within(err, "perf could not write its recording in %s", recording->scratch_directory);
    if (ok && (ok = mapped_file_from_fd(&data, perf->data, err))) {
        reading->file = &data;
        reading->bytes = data.bytes;
        ok = perf_data_read(reading, err) || fail_within(err, "perf's recording");
        reading->file = NULL;
    }
    mapped_file_close(&data);
    release(perf);
    return ok;
}

const struct recorder PERF_RECORDER = {
    .name = "perf",
    .accepts = accepts,
    .start = start,
    .finish = finish,
};
