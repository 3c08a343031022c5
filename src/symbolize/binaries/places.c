#include "src/symbolize/binaries/places.h"

#include <stdlib.h>

#include "aggregate/base/path.h"
#include "src/symbolize/android/apk.h"

static const char DEBUG_ROOT[] = "/usr/lib/debug";

static void add(struct places *places, struct place place)
{
    for (size_t i = 0; i < places->count; i++) {
        if (places->items[i].path == place.path) {
            places->items[i].chosen |= place.chosen;
            return;
        }
    }
    if (place.path)
        ARRAY_PUSH(*places, place);
}

static const char *below(const struct symbol_context *context, const char *directory,
                         struct span path)
{
    return directory ? path_below(&context->profile->texts, span_of(directory), path) : NULL;
}

static void guess(const struct symbol_context *context, struct places *places,
                  const char *directory, struct span path)
{
    add(places, (struct place){below(context, directory, path), false, true});
}

static struct span by_build_id(const struct symbol_context *context, const struct build_id *id,
                               const char *suffix)
{
    const char *hex = build_id_text(id, context->profile);
    return span_of(profile_format(context->profile, ".build-id/%.2s/%s%s", hex, hex + 2, suffix));
}

const char *places_in_perf_cache(const struct symbol_context *context, const struct build_id *id,
                                 const char *name)
{
    const char *cache = getenv("PERF_BUILDID_DIR"), *home = getenv("HOME");
    if (!cache && home)
        cache = below(context, home, span_of(".debug"));
    const char *entry = id->size ? below(context, cache, by_build_id(context, id, "")) : NULL;
    struct stat status;
    if (entry && stat(entry, &status) == 0 &&
        S_ISREG(status.st_mode)) /* Old caches link to the file itself. */
        return strcmp(name, "debug") ? entry : NULL;
    return below(context, entry, span_of(name));
}

/* simpleperf's binary_cache lists its files as "0xID=relative/path", with ids padded to 20 bytes.
 */
static void add_from_build_id_list(const struct symbol_context *context, const char *directory,
                                   const struct build_id *id, struct places *places)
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
            add(places, (struct place){.path = below(context, directory, line)});
    }
    mapped_file_close(&list);
}

static void add_by_build_id(const struct symbol_context *context, const char *directory,
                            struct span path, const struct build_id *id, struct places *places)
{
    if (!id->size)
        return;
    struct build_id padded = *id;
    padded.size = BUILD_ID_BYTES;
    add_from_build_id_list(context, directory, id, places);
    guess(context, places,
          below(context, directory, span_of(build_id_text(&padded, context->profile))),
          span_basename(path));
    guess(context, places, directory, by_build_id(context, id, ""));
    guess(context, places, directory, by_build_id(context, id, "/elf"));
}

void places_of_file(const struct symbol_context *context, struct span path,
                    const struct build_id *id, struct places *places)
{
    const struct symbol_options *options = context->options;
    add(places, (struct place){below(context, options->symfs, path), true, false});
    add_by_build_id(context, options->symfs, path, id, places);
    /* Before any match by name alone, since this one is used only with evidence. */
    if (!options->symfs && span_starts(path, "/"))
        add(places, (struct place){.path = profile_text(context->profile, path)});
    struct span archive, member;
    bool in_archive = span_split_last(path, APK_SEPARATOR, &archive, &member);
    for (size_t i = 0; i < options->symbol_dirs.count; i++) {
        const char *directory = options->symbol_dirs.items[i];
        add(places, (struct place){below(context, directory, path), true, false});
        add(places, (struct place){below(context, directory, span_basename(path)), true, false});
        if (in_archive)
            add(places,
                (struct place){below(context, directory,
                                     span_from(path, archive.size - span_basename(archive).size)),
                               true, false});
        add_by_build_id(context, directory, path, id, places);
    }
    add(places, (struct place){.path = places_in_perf_cache(
                                   context, id, span_is(path, "[vdso]") ? "vdso" : "elf")});

    const char *binary_cache =
        id->size ? below(context, context->directory, span_of("binary_cache")) : NULL;
    add_by_build_id(context, binary_cache, path, id, places);
    guess(context, places, binary_cache, path);
}

void places_of_debug_file(const struct symbol_context *context, const struct build_id *id,
                          struct places *places)
{
    const struct symbol_options *options = context->options;
    if (!id->size)
        return;
    struct span name = by_build_id(context, id, ".debug");
    for (size_t i = 0; i < options->symbol_dirs.count; i++)
        guess(context, places, options->symbol_dirs.items[i], name);
    const char *root =
        options->symfs ? below(context, options->symfs, span_of(DEBUG_ROOT)) : DEBUG_ROOT;
    add(places, (struct place){.path = below(context, root, name)});
    guess(context, places, DEBUG_ROOT, name);
    add(places, (struct place){places_in_perf_cache(context, id, "debug"), false, true});
}

void places_of_debug_link(const struct symbol_context *context, const struct image *image,
                          struct span path, struct span link, struct places *places)
{
    const struct symbol_options *options = context->options;
    const char *root = options->symfs ? options->symfs : "";
    const char *homes[] = {profile_text(context->profile, path_directory(span_of(image->path))),
                           below(context, root, path_directory(path))};
    link = span_basename(link);
    for (size_t i = 0; i < COUNT_OF(homes); i++) {
        add(places, (struct place){below(context, homes[i], link), false, i > 0});
        guess(context, places, below(context, homes[i], span_of(".debug")), link);
    }
    guess(context, places,
          below(context, below(context, root, span_of(DEBUG_ROOT)), path_directory(path)), link);
    for (size_t i = 0; i < options->symbol_dirs.count; i++)
        guess(context, places, options->symbol_dirs.items[i], link);
}
