#include "src/symbolize/jit/perf_map.h"

#include <dirent.h>
#include <stdlib.h>

#include "aggregate/base/path.h"
#include "src/symbolize/binaries/binary.h"
#include "src/symbolize/binaries/candidates.h"

struct map_search {
    const struct symbol_context *context;
    const struct mapping *mapping;
    int32_t likely, found;
    bool has_likely, has_several;
};

bool perf_map_take_line(struct span *text, struct perf_map_line *line)
{
    struct span rest = span_split(text, '\n');
    bool is_whole =
        span_to_hex(span_word(&rest), &line->start) && span_to_hex(span_word(&rest), &line->size);
    line->name = span_trim(rest);
    return is_whole;
}

const char *perf_map_path(const struct symbol_context *context, int32_t pid)
{
    return profile_format(context->profile, "/tmp/perf-%d.map", pid);
}

static bool lists_code_in(const char *path, const struct mapping *mapping)
{
    struct mapped_file file;
    struct error ignored;
    bool found = false;
    mapped_file_open(&file, path, &ignored);
    for (struct span text = file.bytes; text.size && !found;) {
        struct perf_map_line line;
        found = perf_map_take_line(&text, &line) && line.start >= mapping->start &&
                line.start < mapping->end;
    }
    mapped_file_close(&file);
    return found;
}

static void search_directory(struct map_search *search, struct span path)
{
    struct profile *profile = search->context->profile;
    DIR *directory = opendir(profile_text(profile, path));
    for (const struct dirent *entry; directory && (entry = readdir(directory));) {
        struct span name = span_of(entry->d_name), digits = name;
        uint64_t pid;
        if (!span_take(&digits, "perf-") || !span_take_suffix(&digits, ".map") ||
            !span_to_decimal(digits, &pid) || !pid || pid > INT32_MAX ||
            !lists_code_in(path_below(&profile->texts, path, name), search->mapping))
            continue;
        search->has_likely |= (int32_t)pid == search->likely;
        search->has_several |= search->found && search->found != (int32_t)pid;
        search->found = (int32_t)pid;
    }
    if (directory)
        closedir(directory);
}

int32_t perf_map_find_inner_pid(const struct symbol_context *context, const struct mapping *mapping,
                                int32_t likely)
{
    struct map_search search = {.context = context, .mapping = mapping, .likely = likely};
    struct candidates places = {0};
    candidates_of_runtime_file(context, span_of(perf_map_path(context, 1)), &places);
    for (size_t i = 0; i < places.count; i++)
        if (places.items[i].chosen || context_origin(context) != ORIGIN_ELSEWHERE)
            search_directory(&search, path_directory(span_of(places.items[i].path)));
    free(places.items);
    if (search.has_likely)
        return likely;
    if (search.has_several && mapping->binary->module)
        context_refuse(context, mapping->binary->module, "the maps of other pids",
                       "several could be that of this process, which ran in a container");
    return search.has_several ? 0 : search.found;
}
