#include "src/record/runtimes.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "aggregate/names/script.h"
#include "aggregate/names/toolchain.h"

static const struct runtime {
    const char *name, *variable, *flags;
    enum toolchain toolchain;
    const char *const *mentions; /* One of these shows that the user has decided. */
} RUNTIMES[] = {
    /* Without the second flag, functions have no frames until they are compiled. */
    {"node", "NODE_OPTIONS", "--perf-basic-prof --interpreted-frames-native-stack", TOOLCHAIN_NODE,
     (const char *const[]){"-perf-basic-prof", "-perf_basic_prof", "-perf-prof", NULL}},
    {"Python 3.12 or later", "PYTHONPERFSUPPORT", "1", TOOLCHAIN_PYTHON,
     (const char *const[]){"PYTHONPERFSUPPORT=", "PYTHON_PERF_JIT_SUPPORT=", "-X perf", "-Xperf",
                           NULL}},
    /* Before version 17 there is no perf map, and the JVM must still start. */
    {"the JVM", "JAVA_TOOL_OPTIONS",
     "-XX:+IgnoreUnrecognizedVMOptions -XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit "
     "-XX:+PreserveFramePointer",
     TOOLCHAIN_JVM, (const char *const[]){"DumpPerfMapAtExit", "libperf-jvmti", NULL}},
};

static bool is_mentioned(const char *const *mentions, struct span command)
{
    for (; *mentions; mentions++) {
        if (span_has(command, *mentions))
            return true;
        for (char **entry = environ; *entry; entry++)
            if (strstr(*entry, *mentions))
                return true;
    }
    return false;
}

/* Ours come first, so that the user's own flags win. */
static void add_flags(struct runtimes *runtimes, const struct runtime *runtime)
{
    struct text_list *list = &runtimes->environment;
    const char *start = registry_format(&runtimes->texts, "%s=", runtime->variable);
    size_t at = 0;
    while (at < list->count && !span_starts(span_of(list->items[at]), start))
        at++;
    if (at == list->count)
        ARRAY_PUSH(*list, start);
    const char *theirs = list->items[at] + strlen(start);
    list->items[at] = registry_format(&runtimes->texts, "%s%s%s%s", start, runtime->flags,
                                      *theirs ? " " : "", theirs);
}

void runtimes_ask(struct runtimes *runtimes, struct span command)
{
    /* File times come from a clock that lags a little. */
    runtimes->started = time(NULL) - 1;
    runtimes->keeps_maps = is_mentioned((const char *const[]){"_PerfMapEnabled", NULL}, command);
    for (char **entry = environ; *entry; entry++)
        ARRAY_PUSH(runtimes->environment, *entry);
    for (size_t i = 0; i < COUNT_OF(RUNTIMES); i++) {
        if (!is_mentioned(RUNTIMES[i].mentions, command)) {
            add_flags(runtimes, &RUNTIMES[i]);
            runtimes->asked |= 1U << i;
        }
    }
    ARRAY_PUSH(runtimes->environment, NULL);
}

/* An older file, or one of a process that is running, is from another owner of the same pid. */
static void remove_if_ours(const struct runtimes *runtimes, int directory, const char *name,
                           int32_t pid)
{
    char process[32];
    struct stat file;
    snprintf(process, sizeof process, "/proc/%d", (int)pid);
    if (fstatat(directory, name, &file, AT_SYMLINK_NOFOLLOW) == 0 && S_ISREG(file.st_mode) &&
        file.st_mtime >= runtimes->started && access(process, F_OK) != 0)
        unlinkat(directory, name, 0);
}

/* With --prof or --log, the user wants what V8 then writes there. */
static bool logs_nothing(int directory, const char *name)
{
    static const char *const idle_lines[] = {"v8-", "new,", "delete,", "heap-", NULL};
    char text[1 << 16];
    int fd = openat(directory, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    ssize_t size = fd < 0 ? -1 : read(fd, text, sizeof text);
    if (fd >= 0)
        close(fd);
    struct span lines = {text, size > 0 ? (size_t)size : 0};
    while (lines.size > 0 && span_starts_any(lines, idle_lines))
        span_split(&lines, '\n');
    /* What is left may be the start of a line that did not fit. */
    return size >= 0 && lines.size < ((size_t)size == sizeof text ? strlen("delete,") : 1);
}

/* V8 opens "isolate-0x5f3c-PID-v8.log" in its working directory, though it has nothing to log. */
static void remove_v8_logs(const struct runtimes *runtimes, const char *path)
{
    DIR *directory = opendir(path);
    for (struct dirent *entry; directory && (entry = readdir(directory));) {
        struct span name = span_of(entry->d_name), isolate, digits;
        uint64_t pid;
        if (span_take(&name, "isolate-") && span_take_suffix(&name, "-v8.log") &&
            span_split_last(name, "-", &isolate, &digits) && span_to_decimal(digits, &pid) &&
            pid <= INT32_MAX && id_list_allows(&runtimes->pids, (int32_t)pid) &&
            logs_nothing(dirfd(directory), entry->d_name))
            remove_if_ours(runtimes, dirfd(directory), entry->d_name, (int32_t)pid);
    }
    if (directory)
        closedir(directory);
}

/* Where a shell or npm started node is not recorded, but is mostly a folder above its scripts. */
static void remove_logs_above_scripts(const struct runtimes *runtimes, const struct profile *run)
{
    struct registry folders = {0};
    for (size_t i = 0; i < run->functions.count; i++) {
        const struct function *function = run->functions.items[i];
        if (!function_is_script(function) || function->file[0] != '/')
            continue;
        struct span folder = span_of(function->file), name;
        while (span_split_last(folder, "/", &folder, &name) && folder.size)
            if (!span_has(folder, "/node_modules") && !span_has(folder, "/lib/python"))
                registry_text(&folders, folder);
    }
    for (size_t i = 0; i < folders.count; i++)
        remove_v8_logs(runtimes, folders.items[i]);
    registry_free(&folders);
}

static void note_flags(const struct runtime *runtime, struct profile *run, bool has_failed)
{
    bool may_be_cause = has_failed && runtime->toolchain == TOOLCHAIN_PYTHON;
    const char *text = profile_format(
        run, "%s was set so that %s names its functions%s; --no-runtime-flags stops that",
        runtime->variable, runtime->name,
        may_be_cause ? ", which also limits how deep they can recurse" : "");
    notes_add(&run->notes, (struct note){.text = text});
}

void runtimes_finish(const struct runtimes *runtimes, struct profile *run, const char *directory,
                     bool has_failed)
{
    bool keeps_maps = runtimes->keeps_maps, removes_logs = false;
    for (size_t i = 0; i < COUNT_OF(RUNTIMES); i++) {
        bool was_asked = runtimes->asked >> i & 1,
             has_run = profile_has_runtime(run, RUNTIMES[i].toolchain);
        if (was_asked && has_run)
            note_flags(&RUNTIMES[i], run, has_failed);
        keeps_maps |= has_run && !was_asked;
        removes_logs |= was_asked && RUNTIMES[i].toolchain == TOOLCHAIN_NODE;
    }
    for (size_t i = 0; runtimes->asked && !keeps_maps && i < runtimes->pids.count; i++) {
        char map[32];
        snprintf(map, sizeof map, "/tmp/perf-%d.map", (int)runtimes->pids.items[i]);
        remove_if_ours(runtimes, AT_FDCWD, map, runtimes->pids.items[i]);
    }
    if (removes_logs && runtimes->pids.count) {
        remove_v8_logs(runtimes, directory ? directory : ".");
        remove_logs_above_scripts(runtimes, run);
    }
}

void runtimes_free(struct runtimes *runtimes)
{
    free(runtimes->environment.items);
    free(runtimes->pids.items);
    registry_free(&runtimes->texts);
}
