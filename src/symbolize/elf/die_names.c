#include "src/symbolize/elf/die_names.h"

#include <dwarf.h>

#include "aggregate/base/buffer.h"
#include "aggregate/base/path.h"

/* Bounds for chains that only a damaged file makes long. */
enum { MOST_REFERENCES = 8, MOST_SCOPES = 64 };

Dwarf_Die die_declaration(Dwarf_Die die)
{
    Dwarf_Attribute reference;
    Dwarf_Die next;
    for (int i = 0; i < MOST_REFERENCES &&
                    (dwarf_attr(&die, DW_AT_abstract_origin, &reference) ||
                     dwarf_attr(&die, DW_AT_specification, &reference)) &&
                    dwarf_formref_die(&reference, &next);
         i++)
        die = next;
    return die;
}

const char *die_text(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr_integrate(die, name, &attribute));
}

/* C has linkage names only for renamed functions, and Go's plain names are whole. */
bool die_has_plain_names(Dwarf_Die *function)
{
    Dwarf_Die declaration = die_declaration(*function), unit;
    int language = dwarf_diecu(&declaration, &unit, NULL, NULL) ? dwarf_srclang(&unit) : -1;
    /* The units that dwz makes for shared declarations state no language. */
    if (language < 0 && dwarf_diecu(function, &unit, NULL, NULL))
        language = dwarf_srclang(&unit);
    return language == DW_LANG_C || language == DW_LANG_C89 || language == DW_LANG_C99 ||
           language == DW_LANG_C11 || language == DW_LANG_Go || language == DW_LANG_Mips_Assembler;
}

const char *die_symbol_name(struct registry *texts, Dwarf_Die *function)
{
    const char *name = die_text(function, DW_AT_linkage_name);
    if (!name)
        name = die_text(function, DW_AT_MIPS_linkage_name);
    bool is_extern_c = !name && dwarf_hasattr_integrate(function, DW_AT_external) &&
                       !dwarf_hasattr_integrate(function, DW_AT_object_pointer);
    if ((!name || !span_starts(span_of(name), "_Z")) &&
        (is_extern_c || die_has_plain_names(function)))
        name = die_text(function, DW_AT_name);
    return name ? registry_text(texts, span_of(name)) : NULL;
}

/* Entries hold no link to their parents, but lie in order, so the way down can be found by offset.
 * Gives the enclosing entries, outermost first. */
static size_t find_ancestors(Dwarf_Die *die, Dwarf_Die *ancestors)
{
    Dwarf_Off wanted = dwarf_dieoffset(die);
    Dwarf_Die at, next;
    size_t count = 0;
    if (!dwarf_diecu(die, &at, NULL, NULL))
        return 0;
    while (count < MOST_SCOPES && dwarf_child(&at, &at) == 0) {
        while (dwarf_dieoffset(&at) < wanted && dwarf_siblingof(&at, &next) == 0 &&
               dwarf_dieoffset(&next) <= wanted)
            at = next;
        if (dwarf_dieoffset(&at) >= wanted)
            break;
        ancestors[count++] = at;
    }
    return count;
}

static bool is_type(int tag)
{
    return tag == DW_TAG_class_type || tag == DW_TAG_structure_type || tag == DW_TAG_union_type;
}

/* Collects the parts of the name, innermost first. A function that encloses a local class is
 * defined apart from its own declaration, so the search starts again from there. */
static size_t collect_parts(Dwarf_Die function, const char **parts)
{
    Dwarf_Die ancestors[MOST_SCOPES];
    size_t count = 0;
    for (bool more = true; more && count < MOST_SCOPES;) {
        function = die_declaration(function);
        const char *own_name = dwarf_diename(&function);
        parts[count++] = own_name ? own_name : "{unnamed}";
        more = false;
        for (size_t depth = find_ancestors(&function, ancestors);
             depth-- > 0 && !more && count < MOST_SCOPES;) {
            int tag = dwarf_tag(&ancestors[depth]);
            const char *name = dwarf_diename(&ancestors[depth]);
            if (tag == DW_TAG_namespace)
                parts[count++] = name ? name : "(anonymous namespace)";
            else if (is_type(tag) && (!name || name[0] == '<'))
                parts[count++] = name || span_starts(span_of(parts[0]), "operator()")
                                     ? "{lambda}"
                                     : "{unnamed type}";
            else if (is_type(tag))
                parts[count++] = name;
            more = tag == DW_TAG_subprogram;
            function = ancestors[depth];
        }
    }
    return count;
}

const char *die_qualified_name(struct registry *texts, Dwarf_Die *function)
{
    if (!die_text(function, DW_AT_name))
        return NULL;
    const char *parts[MOST_SCOPES];
    struct buffer name = {0};
    for (size_t count = collect_parts(*function, parts); count-- > 0;)
        buffer_printf(&name, "%s%s", parts[count], count ? "::" : "");
    const char *interned = registry_text(texts, buffer_span(&name));
    buffer_free(&name);
    return interned;
}

const char *die_resolve_path(struct registry *texts, Dwarf_Die *unit, const char *path)
{
    if (!path)
        return NULL;
    const char *directory = die_text(unit, DW_AT_comp_dir);
    struct buffer full = {0};
    if (path[0] != '/' && directory && directory[0] == '/')
        buffer_printf(&full, "%s/", directory);
    buffer_add_text(&full, path);
    /* clang reaches the system's headers by way of /usr/bin/../lib/gcc/../../include. */
    struct span whole = buffer_span(&full);
    path = span_starts(whole, "/") ? path_below(texts, span_of(""), whole)
                                   : registry_text(texts, whole);
    buffer_free(&full);
    return path;
}

/* Not dwarf_decl_file(), which takes DWARF 5's file 0 for "none". */
static const char *file_named_by(struct registry *texts, Dwarf_Attribute *attribute)
{
    Dwarf_Word index;
    Dwarf_Die unit;
    Dwarf_Half version;
    Dwarf_Files *files;
    if (dwarf_formudata(attribute, &index) != 0 ||
        !dwarf_cu_die(attribute->cu, &unit, &version, NULL, NULL, NULL, NULL, NULL) ||
        (index == 0 && version < 5) || dwarf_getsrcfiles(&unit, &files, NULL) != 0)
        return NULL;
    return die_resolve_path(texts, &unit, dwarf_filesrc(files, index, NULL, NULL));
}

static struct source_line source_line(struct registry *texts, Dwarf_Die *die, unsigned file_name,
                                      unsigned line_name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word line;
    const char *file = file_named_by(texts, dwarf_attr_integrate(die, file_name, &attribute));
    bool has_line =
        file && dwarf_formudata(dwarf_attr_integrate(die, line_name, &attribute), &line) == 0;
    return (struct source_line){file, has_line ? (uint32_t)line : 0};
}

struct source_line die_start_line(struct registry *texts, Dwarf_Die *function)
{
    struct source_line start = source_line(texts, function, DW_AT_decl_file, DW_AT_decl_line);
    const char *name = start.file ? NULL : die_text(function, DW_AT_name);
    if (!name || !span_starts(span_of(name), "operator()"))
        return start;
    /* gcc gives a lambda's line to its closure type, and none to the function. */
    Dwarf_Die declaration = die_declaration(*function), ancestors[MOST_SCOPES];
    size_t depth = find_ancestors(&declaration, ancestors);
    return depth ? source_line(texts, &ancestors[depth - 1], DW_AT_decl_file, DW_AT_decl_line)
                 : start;
}

struct source_line die_call_line(struct registry *texts, Dwarf_Die *inlined_call)
{
    return source_line(texts, inlined_call, DW_AT_call_file, DW_AT_call_line);
}
