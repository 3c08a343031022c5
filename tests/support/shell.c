#include "tests/support/shell.h"

#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>
#include <zlib.h>

#include "aggregate/base/arena.h"
#include "aggregate/base/mapped_file.h"

/* Criterion gives each test a process of its own. */
static struct arena kept;
static const char *scratch;

static struct span keep(struct span bytes)
{
    return (struct span){arena_text(&kept, bytes.at, bytes.size), bytes.size};
}

const char *text(const char *format, ...)
{
    struct buffer buffer = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&buffer, format, arguments);
    va_end(arguments);
    struct span result = keep(buffer_span(&buffer));
    buffer_free(&buffer);
    return result.at;
}

void enter_scratch(void)
{
    char root[4096], directory[] = "/tmp/flamefold-test-XXXXXX";
    const char *program = getenv("FLAMEFOLD");
    cr_assert(program && getcwd(root, sizeof root) && mkdtemp(directory),
              "run the tests with `make test`");
    scratch = text("%s", directory);
    setenv("ROOT", root, 1);
    if (getenv("HOME"))
        setenv("RUSTUP_HOME", text("%s/.rustup", getenv("HOME")), 0);
    setenv("HOME", scratch, 1);
    setenv("LC_ALL", "C", 1);
    setenv("PATH", text("%s/.bin:%s", scratch, getenv("PATH")), 1);
    unsetenv("PERF_BUILDID_DIR");
    unsetenv("DEBUGINFOD_URLS");
    cr_assert(chdir(scratch) == 0 && mkdir(".bin", 0700) == 0 &&
              symlink(program, ".bin/flamefold") == 0);
}

/* The inputs that the tests make are the fuzzers' seeds. */
static void keep_seed(struct span bytes)
{
    const char *seeds = getenv("FLAMEFOLD_SEEDS");
    FILE *file =
        seeds && bytes.size <= 32768
            ? fopen(text("%s/%08lx", seeds, crc32_z(0, (const Bytef *)bytes.at, bytes.size)), "w")
            : NULL;
    if (file) {
        fwrite(bytes.at, 1, bytes.size, file);
        fclose(file);
    }
}

void leave_scratch(void)
{
    if (scratch && getenv("FLAMEFOLD_SEEDS") &&
        system(text("cd '%s' && find . -type f -size -32k -not -path '*/.*' | head -n 20 | while "
                    "read -r file; do "
                    "cp \"$file\" \"$FLAMEFOLD_SEEDS/%s-%s-${file##*/}\"; done",
                    scratch, criterion_current_suite->name, criterion_current_test->name)) != 0)
        perror("FLAMEFOLD_SEEDS");
    if (scratch && system(text("rm -rf '%s'", scratch)) != 0)
        perror(scratch);
    scratch = NULL;
}

struct span read_bytes(const char *path)
{
    struct mapped_file file;
    struct error err;
    cr_assert(mapped_file_open(&file, path, &err), "%s: %s", path, err.text);
    struct span bytes = keep(file.bytes);
    mapped_file_close(&file);
    return bytes;
}

/* With pipefail, a crash or a leak report early in a pipeline fails the whole of it. */
struct outcome run(const char *command)
{
    const char *out = text("%s/.out", scratch), *err = text("%s/.err", scratch);
    const char *script = text("( %s\n) </dev/null >%s 2>%s", command, out, err);
    const char *const words[] = {"bash", "-o", "pipefail", "-c", script, NULL};
    pid_t shell;
    int status;
    cr_assert(posix_spawnp(&shell, "bash", NULL, NULL, (char *const *)words, environ) == 0 &&
              waitpid(shell, &status, 0) == shell);
    return (struct outcome){WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_bytes(out).at,
                            read_bytes(err).at};
}

void assert_contains(const char *haystack, const char *needle)
{
    cr_assert(strstr(haystack, needle), "'%s' is not in:\n%.4000s", needle, haystack);
}

void assert_lacks(const char *haystack, const char *needle)
{
    cr_assert(!strstr(haystack, needle), "'%s' is in:\n%.4000s", needle, haystack);
}

static struct outcome run_successfully(const char *command)
{
    struct outcome outcome = run(command);
    cr_assert_eq(outcome.status, 0, "%s\nexited with %d:\n%s%s", command, outcome.status,
                 outcome.out, outcome.err);
    return outcome;
}

const char *must_run(const char *command)
{
    return run_successfully(command).out;
}

const char *expect_output(const char *command, const char *expected)
{
    struct outcome outcome = run_successfully(command);
    cr_assert(strcmp(outcome.out, expected) == 0, "%s\nprinted:\n%sinstead of:\n%s%s", command,
              outcome.out, expected, outcome.err);
    return outcome.err;
}

void expect_refusal(const char *command, const char *message)
{
    struct outcome outcome = run(command);
    cr_assert_eq(outcome.status, 2, "%s\nexited with %d:\n%s%s", command, outcome.status,
                 outcome.out, outcome.err);
    cr_assert_str_empty(outcome.out);
    assert_contains(outcome.err, message);
    cr_assert_eq(strcspn(outcome.err, "\n") + 1, strlen(outcome.err), "not one line:\n%s",
                 outcome.err);
}

void write_bytes(const char *path, struct span bytes)
{
    keep_seed(bytes);
    FILE *file = fopen(path, "w");
    cr_assert(file && fwrite(bytes.at, 1, bytes.size, file) == bytes.size && fclose(file) == 0);
}

void write_file(const char *path, const char *contents)
{
    write_bytes(path, span_of(contents));
}

static void add_frame(struct buffer *out, struct span frame)
{
    struct span name = frame, path = span_of("/app/main");
    span_split_last(frame, "@", &name, &path);
    if (span_is(name, "?"))
        name = span_of("*x[+10]");
    buffer_printf(out, "vaddr_in_file: 10\nfile: %.*s\nsymbol: %.*s\n", (int)path.size, path.at,
                  (int)name.size, name.at);
}

/* As `simpleperf report-sample` text, the simplest format that holds names. */
void write_stacks(const char *path, const char *stacks)
{
    struct buffer out = {0};
    buffer_add_text(&out, "meta_info:\nevent_type: cycles\n");
    for (struct span lines = span_of(stacks); lines.size;) {
        struct span stack, weight, frame, thread, tid = span_of("1");
        cr_assert(span_split_last(span_split(&lines, '\n'), " ", &stack, &weight));
        thread = span_split(&stack, ';');
        span_split_last(thread, "/", &thread, &tid);
        buffer_printf(&out, "sample:\nevent_count: %.*s\nthread_id: %.*s\nthread_name: %.*s\n",
                      SPAN_QUOTED(weight), SPAN_QUOTED(tid), SPAN_QUOTED(thread));
        while (span_split_last(stack, ";", &stack, &frame))
            add_frame(&out, frame);
        add_frame(&out, stack);
    }
    buffer_add_text(&out, "lost_situation:\nlost_count: 0\n");
    write_bytes(path, buffer_span(&out));
    buffer_free(&out);
}

void write_pprof(const char *path, const char *strings, const char *message)
{
    struct buffer out = {0};
    buffer_printf(&out, "%s strings: ''", message);
    for (struct span rest = span_of(strings); rest.size;) {
        struct span string = span_split(&rest, '|');
        buffer_printf(&out, " strings: '%.*s'", (int)string.size, string.at);
    }
    write_file(".message", buffer_text(&out));
    buffer_free(&out);
    must_run(text("protoc -I $ROOT/render/store --encode pprof.Profile pprof.proto <.message >%s",
                  path));
}

void need_success(const char *command, const char *reason)
{
    if (run(command).status == 0)
        return;
    fprintf(stderr, "[SKIP] %s::%s: %s\n", criterion_current_suite->name,
            criterion_current_test->name, reason);
    leave_scratch();
    cr_skip_test("%s", reason);
}

void need_program(const char *name)
{
    need_success(text("command -v %s", name), text("%s is not installed", name));
}

void need_perf(void)
{
    need_success("perf record -q -N --no-bpf-event -e cpu-clock -o .probe.data true",
                 "perf may not run here");
}

const char *perf_stack_option(void)
{
    return run("perf record -q -N --no-bpf-event -e cpu-clock -g -o .probe.data true").status == 0
               ? ""
               : "--user-callchains";
}
