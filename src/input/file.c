#include "src/input/file.h"

#include "aggregate/base/utf8.h"
#include "src/input/folded/folded.h"
#include "src/input/source.h"
#include "src/input/text/pasted.h"
#include "src/symbolize/paths.h"

static const char *what_it_is(struct span bytes)
{
    static const char *const html[] = {"<!DOCTYPE html", "<!doctype html", "<html", "<HTML", NULL};
    struct span text = span_trim(utf8_skip_mark(bytes));
    if (!text.size)
        return "the file is empty";
    if (span_starts(bytes, "\177ELF"))
        return "this is an ELF binary, not a profile";
    if (span_starts(bytes, "PERFFILE"))
        return "this is a perf.data from before Linux 3.2, which is too old to read";
    if (span_starts_any(text, html))
        return "this is an HTML page, not a profile";
    if (span_starts(text, "{"))
        return "this is JSON, which is not read as a profile";
    return "byte 0 starts no known kind of profile";
}

static bool fail_unrecognized(struct input_file *input, struct error *err)
{
    struct buffer names = {0};
    formats_list(&names);
    error_set(err, "%s (the formats are %s)", what_it_is(input->file.bytes), buffer_text(&names));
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
    input->content = text.format ? text.content : file->bytes;
    input->first_line = text.format ? text.first_line : 1;
    if (!input->format)
        input->format = text.format ? text.format : named;
    return (input->format && file->bytes.size) || fail_unrecognized(input, err);
}

bool input_file_open(struct input_file *input, struct collector *collector, struct error *err)
{
    bool ok = source_open(&input->file, input->path, collector, err);
    input->written = input->file.status.st_mtim;
    if (!ok || !recognize(input, collector, err))
        return false;
    if (collector->options->column == ONLY_COLUMN)
        return true;
    /* Given alone to diff, even a single line that ends in two numbers is meant so. */
    bool is_folded = input->format->kind == FORMAT_LOOSE_TEXT && !input->named;
    if (is_folded && folded_has_two_columns(input->content))
        input->format = formats_find("folded-diff");
    return input->format->read == folded_read_two_columns ||
           fail(err, "diff needs a second input, as this is not difffolded's two columns");
}

bool input_file_read(const struct input_file *input, struct collector *collector,
                     const struct symbol_options *symbols, struct images *images, struct error *err)
{
    struct profile *profile = collector->profile;
    const char *shown = input->directory ? input->directory : input->path;
    struct symbol_context context = {
        .options = symbols,
        .images = images,
        .profile = profile,
        .collector = collector,
        .written = input->written,
        .directory =
            strcmp(shown, "-") ? profile_text(profile, path_directory(span_of(shown))) : NULL,
    };
    struct symbolizer symbolizer;
    symbolizer_init(&symbolizer, &context);
    struct reading reading = {.file = &input->file,
                              .bytes = input->content,
                              .first_line = input->first_line,
                              .directory = input->directory,
                              .format_named = input->named != NULL,
                              .profile = profile,
                              .collector = collector,
                              .symbolizer = &symbolizer};
    collector->input.format = input->format->name;
    bool ok = input->format->read(&reading, err);
    symbolizer_finish(&symbolizer);
    return ok && collector_finish(collector, err);
}

void input_file_close(struct input_file *input)
{
    mapped_file_close(&input->file);
}
