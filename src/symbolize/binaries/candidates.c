#include "src/symbolize/binaries/candidates.h"

#include <stdlib.h>

#include "aggregate/base/path.h"
#include "aggregate/names/module_path.h"
#include "src/symbolize/android/apk.h"

static const char DEBUG_ROOT[] = "/usr/lib/debug";

static void add(struct candidates *candidates, struct candidate candidate)
{
    for (size_t i = 0; i < candidates->count; i++) {
        if (candidates->items[i].path == candidate.path) {
            candidates->items[i].chosen |= candidate.chosen;
            return;
        }
    }
    if (candidate.path)
        ARRAY_PUSH(*candidates, candidate);
}

static const char *below(const struct symbol_context *context, const char *directory,
                         struct span path)
{
    return directory ? path_below(&context->profile->texts, span_of(directory), path) : NULL;
}

static void guess(const struct symbol_context *context, struct candidates *candidates,
                  const char *directory, struct span path)
{
    add(candidates, (struct candidate){below(context, directory, path), false, true});
}

static struct span by_build_id(const struct symbol_context *context, const struct build_id *id,
                               const char *suffix)
{
    const char *hex = build_id_text(id, context->profile);
    return span_of(profile_format(context->profile, ".build-id/%.2s/%s%s", hex, hex + 2, suffix));
}

const char *candidates_in_perf_cache(const struct symbol_context *context,
                                     const struct build_id *id, const char *name)
{
    const char *cache = getenv("PERF_BUILDID_DIR"), *home = getenv("HOME");
    if (!cache && home)
        cache = below(context, home, span_of(".debug"));
    const char *entry = id->size ? below(context, cache, by_build_id(context, id, "")) : NULL;
    struct stat status;
    /* In old caches the entry links to the file itself, and not to a directory. */
    if (entry && stat(entry, &status) == 0 && S_ISREG(status.st_mode))
        return strcmp(name, "debug") ? entry : NULL;
    return below(context, entry, span_of(name));
}

/* simpleperf's binary_cache lists its files as "0xID=relative/path", with ids padded to
 * 20 bytes. */
static void add_from_build_id_list(const struct symbol_context *context, const char *directory,
                                   const struct build_id *id, struct candidates *candidates)
{
    struct mapped_file list;
    struct error ignored;
    if (!directory ||
        !mapped_file_open(&list, below(context, directory, span_of("build_id_list")), &ignored))
        return;
    for (struct span lines = list.bytes; lines.size;) {
        struct span line = span_trim(span_split(&lines, '\n'));
        struct build_id listed = build_id_from_hex(span_split(&line, '='));
        if (build_id_equal(&listed, id))
            add(candidates, (struct candidate){.path = below(context, directory, line)});
    }
    mapped_file_close(&list);
}

static void add_by_build_id(const struct symbol_context *context, const char *directory,
                            struct span path, const struct build_id *id,
                            struct candidates *candidates)
{
    if (!id->size)
        return;
    struct build_id padded = *id;
    padded.size = BUILD_ID_BYTES;
    add_from_build_id_list(context, directory, id, candidates);
    guess(context, candidates,
          below(context, directory, span_of(build_id_text(&padded, context->profile))),
          span_basename(path));
    guess(context, candidates, directory, by_build_id(context, id, ""));
    guess(context, candidates, directory, by_build_id(context, id, "/elf"));
}

void candidates_of_file(const struct symbol_context *context, struct span path,
                        const struct build_id *id, struct candidates *candidates)
{
    const struct symbol_options *options = context->options;
    add(candidates, (struct candidate){below(context, options->symfs, path), true, false});
    add_by_build_id(context, options->symfs, path, id, candidates);
    /* The recorded path comes before matches by name alone, as locate.c checks it more strictly. */
    if (!options->symfs && span_starts(path, "/"))
        add(candidates, (struct candidate){.path = profile_text(context->profile, path)});
    else if (!options->symfs && id->size && !span_starts(path, "["))
        guess(context, candidates, context->directory, path);
    struct span archive, member;
    bool in_archive = span_split_last(path, APK_SEPARATOR, &archive, &member);
    for (size_t i = 0; i < options->symbol_dirs.count; i++) {
        const char *directory = options->symbol_dirs.items[i];
        add(candidates, (struct candidate){below(context, directory, path), true, false});
        add(candidates,
            (struct candidate){below(context, directory, span_basename(path)), true, false});
        if (in_archive)
            add(candidates, (struct candidate){
                                below(context, directory,
                                      span_from(path, archive.size - span_basename(archive).size)),
                                true, false});
        add_by_build_id(context, directory, path, id, candidates);
    }
    add(candidates, (struct candidate){.path = candidates_in_perf_cache(
                                           context, id, span_is(path, "[vdso]") ? "vdso" : "elf")});

    const char *binary_cache =
        id->size ? below(context, context->directory, span_of("binary_cache")) : NULL;
    add_by_build_id(context, binary_cache, path, id, candidates);
    guess(context, candidates, binary_cache, path);
}

void candidates_of_runtime_file(const struct symbol_context *context, struct span path,
                                struct candidates *candidates)
{
    candidates_of_file(context, path, &(struct build_id){0}, candidates);
    add(candidates,
        (struct candidate){below(context, context->directory, span_basename(path)), true, true});
}

void candidates_of_module(const struct symbol_context *context, struct span path,
                          const struct build_id *id, struct candidates *candidates)
{
    static const char *const endings[] = {".ko", ".ko.xz", ".ko.zst", ".ko.gz"};
    struct span stem = path, ending;
    /* Where perf finds no file for a module, it gives its name in brackets. */
    if (span_take(&stem, "["))
        span_take_suffix(&stem, "]");
    else if (!path_is_kernel_module(path) || !span_split_last(path, ".ko", &stem, &ending))
        return;
    size_t known = candidates->count;
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        candidates_of_file(context,
                           span_of(profile_format(context->profile, "%.*s%s", (int)stem.size,
                                                  stem.at, endings[i])),
                           id, candidates);
    for (size_t i = known; i < candidates->count; i++)
        candidates->items[i].guess = true;
}

void candidates_of_debug_file(const struct symbol_context *context, const struct build_id *id,
                              struct candidates *candidates)
{
    const struct symbol_options *options = context->options;
    if (!id->size)
        return;
    struct span name = by_build_id(context, id, ".debug");
    for (size_t i = 0; i < options->symbol_dirs.count; i++)
        guess(context, candidates, options->symbol_dirs.items[i], name);
    const char *root =
        options->symfs ? below(context, options->symfs, span_of(DEBUG_ROOT)) : DEBUG_ROOT;
    add(candidates, (struct candidate){.path = below(context, root, name)});
    guess(context, candidates, DEBUG_ROOT, name);
    add(candidates,
        (struct candidate){candidates_in_perf_cache(context, id, "debug"), false, true});
}

void candidates_of_debug_link(const struct symbol_context *context, const struct image *image,
                              struct span path, struct span link, struct candidates *candidates)
{
    const struct symbol_options *options = context->options;
    const char *root = options->symfs ? options->symfs : "";
    const char *homes[] = {profile_text(context->profile, path_directory(span_of(image->path))),
                           below(context, root, path_directory(path))};
    link = span_basename(link);
    for (size_t i = 0; i < COUNT_OF(homes); i++) {
        add(candidates, (struct candidate){below(context, homes[i], link), false, i > 0});
        guess(context, candidates, below(context, homes[i], span_of(".debug")), link);
    }
    guess(context, candidates,
          below(context, below(context, root, span_of(DEBUG_ROOT)), path_directory(path)), link);
    for (size_t i = 0; i < options->symbol_dirs.count; i++)
        guess(context, candidates, options->symbol_dirs.items[i], link);
}
