#include "src/cli/output.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "aggregate/base/path.h"
#include "aggregate/base/suggestion.h"

static const struct {
    const char *name, *ending;
} FORMATS[OUTPUT_FORMATS] = {
    [OUTPUT_TEXT] = {"text", NULL},
    [OUTPUT_FOLDED] = {"folded", ".folded"},
    [OUTPUT_SVG] = {"svg", ".svg"},
    [OUTPUT_MARKDOWN] = {"md", ".md"},
    [OUTPUT_JSON] = {"json", ".json"},
    [OUTPUT_HTML] = {"html", ".html"},
    [OUTPUT_SPEEDSCOPE] = {"speedscope", ".speedscope.json"},
    [OUTPUT_PPROF] = {"pprof", ".pb.gz"},
    [OUTPUT_CPU_PLOT] = {"cpu-plot", NULL},
    [OUTPUT_MEMORY_PLOT] = {"memory-plot", NULL},
    [OUTPUT_JUNIT] = {"junit", ".xml"},
    [OUTPUT_GITHUB] = {"github", NULL},
    [OUTPUT_DIRECTORY] = {"directory", "/"},
};

/* A file with such a name would be taken for something that no command writes. */
static const char *const FOREIGN_ENDINGS[] = {".png", ".pdf", ".jpg", ".gz"};

bool output_parse_format(void *field, const char *value, struct error *err)
{
    struct suggestion suggestion = {.typed = span_of(value)};
    for (enum output_format format = OUTPUT_DEFAULT + 1; format < OUTPUT_FORMATS; format++) {
        if (strcmp(value, FORMATS[format].name) == 0 ||
            (format == OUTPUT_MARKDOWN && strcmp(value, "markdown") == 0)) {
            *(enum output_format *)field = format;
            return true;
        }
        suggestion_consider(&suggestion, FORMATS[format].name);
    }
    return fail(err, "there is no output format '%s'%s", value, suggestion_phrase(&suggestion, ""));
}

static bool has_ending(const char *path, const char *ending)
{
    size_t size = strlen(path);
    return ending && size >= strlen(ending) &&
           strcasecmp(path + size - strlen(ending), ending) == 0;
}

static bool fail_format(const struct command *command, const char *wanted, struct error *err)
{
    struct buffer list = {0};
    for (const enum output_format *format = command->formats; *format; format++)
        buffer_printf(&list, "%s%s", list.size ? ", " : "", FORMATS[*format].name);
    error_set(err, "%s cannot write %s; it writes %s", command->name, wanted, buffer_text(&list));
    buffer_free(&list);
    return false;
}

static bool settle_format(const struct command *command, struct settings *settings,
                          struct error *err)
{
    struct stat status;
    if (!settings->format && strcmp(settings->output, "-") != 0 &&
        stat(settings->output, &status) == 0 && S_ISDIR(status.st_mode))
        settings->format = OUTPUT_DIRECTORY;
    for (enum output_format format = OUTPUT_DEFAULT; !settings->format && format < OUTPUT_FORMATS;
         format++)
        if (has_ending(settings->output, FORMATS[format].ending))
            settings->format = format;
    for (size_t i = 0; !settings->format && i < COUNT_OF(FOREIGN_ENDINGS); i++)
        if (has_ending(settings->output, FOREIGN_ENDINGS[i]))
            return fail_format(command, FOREIGN_ENDINGS[i] + 1, err);
    if (!settings->format)
        settings->format = command->formats[0];
    for (const enum output_format *format = command->formats; *format; format++)
        if (*format == settings->format)
            return true;
    return fail_format(command, FORMATS[settings->format].name, err);
}

static bool is_file(const char *path, const struct stat *file)
{
    struct stat status;
    return path &&
           (strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, &status) : stat(path, &status)) == 0 &&
           status.st_dev == file->st_dev && status.st_ino == file->st_ino;
}

static bool is_named_input(const struct settings *settings, const struct stat *file)
{
    const struct symbol_options *symbols = &settings->input.symbols;
    bool found = is_file(symbols->kallsyms, file) || is_file(symbols->vmlinux, file) ||
                 is_file(symbols->proguard, file);
    for (size_t i = 0; i < settings->inputs.count; i++)
        found |= is_file(settings->inputs.items[i], file);
    for (size_t i = 0; i < settings->templates.count; i++)
        found |= is_file(settings->templates.items[i].path, file);
    return found;
}

bool output_spares_inputs(const struct settings *settings, const char *path, struct error *err)
{
    struct stat output;
    bool exists = strcmp(path, "-") != 0 && stat(path, &output) == 0 && S_ISREG(output.st_mode);
    bool is_input = exists && is_named_input(settings, &output);
    const struct file_ids *read = settings->input.files_read;
    for (size_t i = 0; exists && i < read->count; i++)
        is_input |= read->items[i].device == output.st_dev && read->items[i].inode == output.st_ino;
    return !is_input ||
           fail(err, "%s: this is an input, and writing the result there would destroy it", path);
}

bool output_make_directory(const char *path, struct error *err)
{
    struct buffer made = {0};
    bool ok = true;
    for (struct span rest = span_of(path); ok && rest.size;) {
        buffer_add_span(&made, span_split(&rest, '/'));
        buffer_add_char(&made, '/');
        ok = mkdir(buffer_text(&made), 0777) == 0 ||
             (errno == EEXIST && access(made.bytes, F_OK) == 0) ||
             fail(err, "%s: %s", path, strerror(errno));
    }
    buffer_free(&made);
    return ok;
}

bool output_settle(const struct command *command, struct settings *settings, struct error *err)
{
    if (!settings->output)
        return fail(err, "%s needs -o FILE; see 'flamefold %s --help'", command->name,
                    command->name);
    return output_spares_inputs(settings, settings->output, err) &&
           settle_format(command, settings, err);
}

static FILE *open_temporary(struct output *output, const struct stat *existing)
{
    output->target = existing ? realpath(output->path, NULL) : strdup(output->path);
    if (!output->target || (existing && access(output->target, W_OK) != 0))
        return NULL;
    struct span target = span_of(output->target);
    buffer_add(&output->temporary, target.at, target.size - span_basename(target).size);
    int fd = access("/proc/self/fd", X_OK) != 0
                 ? -1
                 : open(output->temporary.size ? buffer_text(&output->temporary) : ".",
                        O_TMPFILE | O_WRONLY | O_CLOEXEC, 0600);
    buffer_add_text(&output->temporary, ".flamefold-XXXXXX");
    if (fd < 0)
        output->is_named = (fd = mkstemp((char *)buffer_text(&output->temporary))) >= 0;
    if (fd < 0)
        return NULL;
    /* A file that is replaced under sudo stays its owner's. For other users this may fail. */
    if (existing)
        (void)!fchown(fd, existing->st_uid, existing->st_gid);
    mode_t mask = umask(0);
    umask(mask);
    fchmod(fd, existing ? existing->st_mode & 0777 : 0666 & ~mask);
    return fdopen(fd, "w");
}

static bool finish(struct output *output, bool ok, struct error *err)
{
    if (!ok)
        error_set(err, "%s: %s", output->stream == stdout ? "stdout" : output->path,
                  strerror(errno));
    if (!ok && output->is_named)
        unlink(buffer_text(&output->temporary));
    free(output->target);
    buffer_free(&output->temporary);
    return ok;
}

/* The descriptor that a path such as /dev/fd/3 stands for, or -1. It may be a log that is open for
 * appending, which must not be replaced. */
static int descriptor_named(struct span path)
{
    uint64_t number;
    if (span_is(path, "-") || span_is(path, "/dev/stdout"))
        return STDOUT_FILENO;
    if (span_is(path, "/dev/stderr"))
        return STDERR_FILENO;
    bool is_numbered = (span_take(&path, "/dev/fd/") || span_take(&path, "/proc/self/fd/")) &&
                       span_to_integer(path, &number) && number <= INT32_MAX;
    return is_numbered ? (int)number : -1;
}

bool output_is_stdout(const char *path)
{
    return descriptor_named(span_of(path)) == STDOUT_FILENO;
}

bool output_prepare(const char *path, enum output_format format, struct error *err)
{
    if (format == OUTPUT_DIRECTORY && !output_make_directory(path, err))
        return false;
    struct buffer directory = {0};
    buffer_add_span(&directory, path_directory(span_of(path)));
    buffer_add_char(&directory, '/');
    bool ok = descriptor_named(span_of(path)) >= 0 || access(path, W_OK) == 0 ||
              (errno == ENOENT && access(buffer_text(&directory), W_OK) == 0) ||
              fail(err, "%s: %s", path, strerror(errno));
    buffer_free(&directory);
    return ok;
}

bool output_open(struct output *output, const char *path, struct error *err)
{
    int descriptor = descriptor_named(span_of(path));
    *output = (struct output){.path = path};
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (descriptor == STDOUT_FILENO)
        output->stream = stdout;
    else if (descriptor >= 0)
        output->stream = (descriptor = dup(descriptor)) < 0 ? NULL : fdopen(descriptor, "w");
    else if (exists && !S_ISREG(status.st_mode)) /* A device or a pipe must not be replaced. */
        output->stream = fopen(path, "w");
    else
        output->stream = open_temporary(output, exists ? &status : NULL);
    return output->stream || finish(output, false, err);
}

/* A link cannot replace a file, so it takes a name that is free and is then renamed. */
static bool give_name(struct output *output)
{
    char self[32];
    snprintf(self, sizeof self, "/proc/self/fd/%d", fileno(output->stream));
    int fd = mkstemp((char *)buffer_text(&output->temporary));
    return output->is_named =
               fd >= 0 && close(fd) == 0 && unlink(output->temporary.bytes) == 0 &&
               linkat(AT_FDCWD, self, AT_FDCWD, output->temporary.bytes, AT_SYMLINK_FOLLOW) == 0;
}

bool output_close(struct output *output, struct error *err)
{
    bool ok = fflush(output->stream) == 0 && !ferror(output->stream);
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    ok = ok && (!output->target || output->is_named || give_name(output));
    if (output->stream != stdout) {
        ok = fclose(output->stream) == 0 && ok;
        output->stream = NULL;
    }
    if (ok && output->target)
        ok = rename(buffer_text(&output->temporary), output->target) == 0;
    ok = finish(output, ok, err);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return ok;
}

bool output_write(const char *path, struct buffer *contents, struct error *err)
{
    struct output output;
    bool ok = output_open(&output, path, err);
    if (ok)
        buffer_flush(contents, output.stream);
    buffer_free(contents);
    return ok && output_close(&output, err);
}

bool output_open_json(struct json_output *output, const char *path, size_t limit, struct error *err)
{
    if (!output_open(&output->file, path, err))
        return false;
    output->pending = (struct buffer){0};
    output->json =
        (struct json){.out = &output->pending, .stream = output->file.stream, .limit = limit};
    json_open(&output->json, NULL, '{');
    return true;
}

bool output_close_json(struct json_output *output, struct error *err)
{
    json_close(&output->json, '}');
    buffer_flush(&output->pending, output->file.stream);
    buffer_free(&output->pending);
    return output_close(&output->file, err);
}
