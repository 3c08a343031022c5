#include "aggregate/names/demangle.h"

#include <libiberty/demangle.h>
#include <setjmp.h>

#include "aggregate/base/limits.h"
#include "aggregate/names/short_name.h"

/* A mangled name can refer to its own parts, so a few hundred bytes can expand to terabytes. */
struct demangling {
    struct buffer *out;
    size_t longest;
    jmp_buf too_long; /* libiberty cannot be told to stop, but keeps its state on the stack. */
};

static void append_piece(const char *piece, size_t size, void *context)
{
    struct demangling *demangling = context;
    buffer_add(demangling->out, piece, size);
    if (demangling->out->size > demangling->longest)
        longjmp(demangling->too_long, 1);
}

/* Legacy Rust names are valid C++ manglings too; libiberty takes them only with their hash. */
static bool call_libiberty(const char *mangled, enum name_style style,
                           struct demangling *demangling)
{
    bool keep_hash = style == NAMES_FULL && span_starts(span_of(mangled), "_ZN");
    if (rust_demangle_callback(mangled, keep_hash ? DMGL_VERBOSE : 0, append_piece, demangling))
        return true;
    demangling->out->size = 0;
    /* libiberty's own limit refuses any name over 1,024 bytes, which real ones pass. It works on
     * the stack, so we still need a limit. */
    const size_t longest = 8192;
    int options = DMGL_PARAMS | DMGL_ANSI | DMGL_NO_RECURSE_LIMIT |
                  (style == NAMES_SHORT ? DMGL_RET_DROP : 0);
    return strlen(mangled) <= longest &&
           cplus_demangle_v3_callback(mangled, options, append_piece, demangling);
}

/* On failure `out` holds nothing of use. */
static bool demangle(const char *mangled, enum name_style style, struct buffer *out)
{
    const size_t most_growth = 500, grown = most_growth * strlen(mangled);
    struct demangling demangling = {.out = out,
                                    .longest = grown < LONGEST_TEXT / 2 ? grown : LONGEST_TEXT / 2};
    if (setjmp(demangling.too_long))
        return false;
    return call_libiberty(mangled, style, &demangling);
}

/* `shorten` is NULL for the full name. */
static void add_name(struct span name, void (*shorten)(struct span, struct buffer *),
                     struct buffer *out)
{
    enum name_style style = shorten ? NAMES_SHORT : NAMES_FULL;
    struct span suffix = {0};
    if (span_take(&name, "__dl_")) /* Android's dynamic linker prefixes its private copies. */
        buffer_add_text(out, "[linker]");
    /* What follows the '@' of a linker's name is "plt" or a symbol version. */
    const char *at = memchr(name.at, '@', name.size);
    struct span version = span_from(name, at ? (size_t)(at - name.at) : 0);
    if (version.size < name.size &&
        span_only(version, "@_.0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZplt")) {
        suffix = version;
        name.size -= suffix.size;
    }

    /* clang's control-flow integrity adds a '$' and a hash, which libiberty does not expect. */
    struct span before, hash;
    if (!suffix.size && span_starts(name, "_Z") && span_split_last(name, "$", &before, &hash) &&
        hash.size == 32 && span_only(hash, "0123456789abcdef")) {
        suffix = span_from(name, before.size);
        name = before;
    }

    struct buffer mangled = {0}, plain = {0};
    buffer_add_span(&mangled, name);
    if (span_starts(name, "_") && demangle(buffer_text(&mangled), style, &plain))
        name = buffer_span(&plain);
    if (shorten)
        shorten(name, out);
    else
        buffer_add_span(out, name);
    if (style == NAMES_FULL || span_is(suffix, "@plt"))
        buffer_add_span(out, suffix);
    buffer_free(&mangled);
    buffer_free(&plain);
}

void demangle_name(const char *raw, enum name_style style, struct buffer *out)
{
    if (style == NAMES_SHORT)
        add_name(name_without_offset(span_of(raw)), short_name, out);
    else
        add_name(span_of(raw), NULL, out);
}

void demangle_former_name(const char *raw, struct buffer *out)
{
    add_name(span_of(raw), former_short_name, out);
}
