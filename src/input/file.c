#include "src/input/file.h"

#include <unistd.h>

#include "aggregate/base/path.h"
#include "src/input/demands.h"
#include "src/input/folded/folded.h"
#include "src/input/folded/probe.h"
#include "src/input/foreign.h"
#include "src/input/script/perf_script.h"
#include "src/input/source.h"
#include "src/input/text/pasted.h"

static bool fail_unrecognized(struct input_file *input, struct error *err)
{
    struct buffer names = {0};
    formats_list(&names);
    const char *what = foreign_describe(input->file.bytes);
    error_set(err, "%s (the formats are %s)",
              what ? what : "byte 0 starts no known kind of profile", buffer_text(&names));
    buffer_free(&names);
    input->unrecognized = true;
    return false;
}

/* Sets the format, and which bytes of the file are its content. */
static bool recognize(struct input_file *input, struct collector *collector, struct error *err)
{
    const struct format *named = input->named;
    struct mapped_file *file = &input->file;
    input->format = named && named->kind == FORMAT_BINARY
                        ? named
                        : formats_probe(file->bytes, FORMAT_BINARY, named);
    struct pasted_text text = {0};
    if (!input->format && !pasted_text_open(&text, file, named, collector, err))
        return false;
    /* Some line further down in a page or a listing may look like a stack. */
    if (!named && text.format && text.format->kind == FORMAT_LOOSE_TEXT && !text.is_whole &&
        (text.first_line > 1 || text.format->read != perf_script_read) &&
        foreign_describe(file->bytes))
        return fail_unrecognized(input, err);
    input->content = text.format ? text.content : file->bytes;
    input->first_line = text.format ? text.first_line : 1;
    if (!input->format)
        input->format = text.format ? text.format : named;
    return (input->format && file->bytes.size) || fail_unrecognized(input, err);
}

static void read_status(const struct input_file *input, struct stat *status)
{
    if ((strcmp(input->path, "-") ? stat(input->path, status) : fstat(STDIN_FILENO, status)) != 0)
        *status = (struct stat){0};
}

bool input_file_is_intact(const struct input_file *input, struct error *err)
{
    struct stat now;
    read_status(input, &now);
    bool is_same = S_ISREG(now.st_mode) && now.st_dev == input->opened.st_dev &&
                   now.st_ino == input->opened.st_ino;
    return !is_same || now.st_size >= input->opened.st_size || fail(err, TRUNCATED_WHILE_READ);
}

bool input_file_open(struct input_file *input, struct collector *collector, struct error *err)
{
    struct reading_position *position = collector->options->position;
    if (position) {
        atomic_fetch_add(&position->inputs, 1);
        atomic_store(&position->size, 0);
    }
    read_status(input, &input->opened);
    bool ok = source_open(&input->file, input->path, collector, err);
    input->written = input->file.status.st_mtim;
    if (!ok || !recognize(input, collector, err))
        return false;
    /* Compressed text that was cut ends in half a line, though that may look whole. */
    while (collector->input.incomplete && input->format->kind == FORMAT_LOOSE_TEXT &&
           input->content.size && !span_ends(input->content, "\n"))
        input->content.size--;
    if (position) {
        atomic_store(input->file.released = &position->done, 0);
        atomic_store(&position->size, input->file.bytes.size);
    }
    if (collector->options->column == ONLY_COLUMN)
        return true;
    /* Given alone to diff, even a single line that ends in two numbers is meant so. */
    bool is_folded = input->format->read == folded_read && !input->named;
    if (is_folded && folded_has_two_columns(input->content))
        input->format = formats_find("folded-diff");
    return input->format->read == folded_read_two_columns ||
           fail(err, "diff needs a second input, as this is not difffolded's two columns");
}

bool input_file_read(const struct input_file *input, struct collector *collector,
                     const struct symbol_options *symbols, struct error *err)
{
    struct profile *profile = collector->profile;
    const char *shown = input->directory ? input->directory : input->path;
    const char *directory =
        strcmp(shown, "-") ? profile_text(profile, path_directory(span_of(shown))) : NULL;
    struct reading reading = {.file = &input->file,
                              .bytes = input->content,
                              .first_line = input->first_line,
                              .directory = input->directory,
                              .format_named = input->named != NULL,
                              .profile = profile,
                              .collector = collector,
                              .symbolizer =
                                  symbolizer_new(collector, symbols, input->written, directory)};
    collector->input.format = input->format->name;
    bool ok = input->format->read(&reading, err);
    symbolizer_finish(reading.symbolizer);
    return ok && demands_are_met(collector, err) && collector_finish(collector, err);
}

void input_file_close(struct input_file *input)
{
    mapped_file_close(&input->file);
}
