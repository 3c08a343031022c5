#include "src/symbolize/elf/debug_info.h"

#include <dwarf.h>
#include <stdlib.h>

enum { MOST_NESTING = 512 };

struct function_index {
    bool made;
    struct ranges functions;
};

struct dwarf_unit {
    Dwarf_Die die;
    struct function_index outer, all;
    bool lacks_contents;
};

struct dwarf_function {
    struct scope scope;
    bool indexed;
    struct ranges inlined;
};

/* What one unit knows of a declaration, however often it is inlined there. Units do not share it,
 * since which of them have been indexed depends on the samples so far, of any input. */
struct declared {
    const void *entry, *unit; /* The key. */
    const char *name;         /* For the scopes that state no symbol name. */
    struct source_line start;
    bool has_name, has_start;
    uint64_t own_address; /* Of a copy that is not inlined, if the unit has one. */
};

static uint64_t add_ranges(struct ranges *ranges, Dwarf_Die *die, void *value)
{
    Dwarf_Addr base, start, end, first = 0;
    for (ptrdiff_t at = 0; (at = dwarf_ranges(die, at, &base, &start, &end)) > 0;) {
        if (start > 1) /* Linkers leave the code that they discard at 0 or 1. */
            ranges_add(ranges, start, end, value);
        first = first ? first : start;
    }
    return first;
}

void debug_info_init(struct debug_info *info, const struct linked_dwarf *linked,
                     struct registry *texts)
{
    Dwarf *dwarf = linked->own.dwarf;
    *info = (struct debug_info){.linked = linked, .texts = texts};
    /* Not .debug_aranges, which clang leaves out. */
    Dwarf_Die die;
    for (Dwarf_CU *cu = NULL; dwarf_get_units(dwarf, cu, &cu, NULL, NULL, &die, NULL) == 0;) {
        struct dwarf_unit *unit = arena_zeroed(&info->arena, sizeof *unit);
        unit->die = die;
        if (die.addr)
            add_ranges(&info->units, &die, unit);
    }
    ranges_finish(&info->units);
}

void debug_info_free(struct debug_info *info)
{
    for (size_t i = 0; i < info->indexes.count; i++)
        free(info->indexes.items[i]->items);
    free(info->indexes.items);
    free(info->units.items);
    registry_free(&info->names);
    arena_free(&info->arena);
}

static struct declared *declared_by(struct debug_info *info, Dwarf_Die *die)
{
    const void *key[] = {die_declaration(*die).addr, die->cu};
    return registry_intern(&info->names, key, sizeof key, sizeof(struct declared));
}

/* A walk over the entries below one, with the scope that each level stands in. */
struct die_walk {
    struct {
        Dwarf_Die die;
        struct scope *scope;
    } levels[MOST_NESTING];
    size_t depth;
};

static struct die_walk *begin_walk(Dwarf_Die die, struct scope *scope)
{
    struct die_walk *walk = alloc_resize(NULL, 1, sizeof *walk);
    walk->levels[0].die = die;
    walk->levels[0].scope = scope;
    walk->depth = 0;
    return walk;
}

/* Goes to the current entry's first child if `descend`, else past it. NULL at the end. */
static Dwarf_Die *next_die(struct die_walk *walk, bool descend)
{
    if (descend && walk->depth + 1 < MOST_NESTING &&
        dwarf_child(&walk->levels[walk->depth].die, &walk->levels[walk->depth + 1].die) == 0)
        walk->depth++;
    else
        while (walk->depth &&
               dwarf_siblingof(&walk->levels[walk->depth].die, &walk->levels[walk->depth].die) != 0)
            walk->depth--;
    if (!walk->depth)
        return NULL;
    walk->levels[walk->depth].scope = walk->levels[walk->depth - 1].scope;
    return &walk->levels[walk->depth].die;
}

static bool has_code(Dwarf_Die *die)
{
    return dwarf_hasattr(die, DW_AT_low_pc) || dwarf_hasattr(die, DW_AT_ranges);
}

static bool may_hold_functions(Dwarf_Die *die, int tag)
{
    if (tag == DW_TAG_subprogram) /* Lambdas and local classes lie inside a function. */
        return !dwarf_hasattr(die, DW_AT_declaration);
    return tag == DW_TAG_namespace || tag == DW_TAG_module || tag == DW_TAG_class_type ||
           tag == DW_TAG_structure_type || tag == DW_TAG_union_type || tag == DW_TAG_lexical_block;
}

static void finish_index(struct debug_info *info, struct ranges *index, struct die_walk *walk)
{
    ranges_finish(index);
    ARRAY_PUSH(info->indexes, index);
    free(walk);
}

static void index_unit(struct debug_info *info, struct dwarf_unit *unit,
                       struct function_index *index, bool descend)
{
    Dwarf_Die whole = unit->die;
    unit->lacks_contents = !linked_files_whole_unit(info->linked, &whole);
    struct die_walk *walk = begin_walk(whole, NULL);
    for (Dwarf_Die *die = next_die(walk, true); die;) {
        int tag = dwarf_tag(die);
        if (tag == DW_TAG_subprogram && has_code(die)) {
            struct dwarf_function *function = arena_zeroed(&info->arena, sizeof *function);
            function->scope.die = *die;
            uint64_t address = add_ranges(&index->functions, die, function);
            if (dwarf_hasattr(die, DW_AT_abstract_origin))
                declared_by(info, die)->own_address = address;
        }
        die = next_die(walk, descend && may_hold_functions(die, tag));
    }
    index->made = true;
    finish_index(info, &index->functions, walk);
}

/* In C nearly every function is at the top level, and most of a unit's entries lie below it. */
static struct dwarf_function *function_at(struct debug_info *info, struct dwarf_unit *unit,
                                          uint64_t address)
{
    if (!unit->outer.made && die_has_plain_names(&unit->die))
        index_unit(info, unit, &unit->outer, false);
    struct dwarf_function *function = ranges_find(&unit->outer.functions, address);
    if (!function && !unit->all.made)
        index_unit(info, unit, &unit->all, true);
    return function ? function : ranges_find(&unit->all.functions, address);
}

static void index_function(struct debug_info *info, struct dwarf_function *function)
{
    struct die_walk *walk = begin_walk(function->scope.die, &function->scope);
    for (Dwarf_Die *die = next_die(walk, true); die;) {
        int tag = dwarf_tag(die);
        if (tag == DW_TAG_inlined_subroutine) {
            struct scope *scope = arena_alloc(&info->arena, sizeof *scope);
            *scope = (struct scope){.outer = walk->levels[walk->depth].scope, .die = *die};
            walk->levels[walk->depth].scope = scope;
            add_ranges(&function->inlined, die, scope);
        }
        die = next_die(walk, tag == DW_TAG_inlined_subroutine || tag == DW_TAG_lexical_block ||
                                 tag == DW_TAG_try_block || tag == DW_TAG_catch_block);
    }
    function->indexed = true;
    finish_index(info, &function->inlined, walk);
}

/* The symbol of a copy that was not inlined gives the very name that those frames have, lambda
 * numbers included. It is checked, as the linker may have merged the copy with another function. */
static const char *name_of_own_copy(struct debug_info *info, const struct declared *declared,
                                    Dwarf_Die *die)
{
    const struct symbol *symbol = symbol_table_find(info->symbols, declared->own_address);
    const char *plain = dwarf_diename(die);
    if (!symbol || !plain || symbol->start != declared->own_address)
        return NULL;
    struct span base = span_of(plain), name = span_of(symbol->name);
    base = span_starts(base, "operator()") ? span_of("cl") : span_split(&base, '<');
    name = span_split(&name, '.'); /* Not .isra.0 and the like. */
    return base.size && memmem(name.at, name.size, base.at, base.size)
               ? registry_text(info->texts, name)
               : NULL;
}

static const char *name_of_declared(struct debug_info *info, struct declared *declared,
                                    Dwarf_Die *die)
{
    if (!declared->has_name) {
        declared->has_name = true;
        declared->name = name_of_own_copy(info, declared, die);
        if (!declared->name)
            declared->name = die_qualified_name(info->texts, die);
    }
    return declared->name;
}

/* The variants of a destructor have one declaration, but each has its own symbol name. */
static void describe(struct debug_info *info, struct scope *scope)
{
    scope->declared = declared_by(info, &scope->die);
    scope->name = die_symbol_name(info->texts, &scope->die);
    if (!scope->name)
        scope->name = name_of_declared(info, scope->declared, &scope->die);
}

const struct scope *debug_info_scope(struct debug_info *info, uint64_t address)
{
    struct dwarf_unit *unit = ranges_find(&info->units, address);
    struct dwarf_function *function = unit ? function_at(info, unit, address) : NULL;
    if (!function)
        return NULL;
    if (!function->indexed)
        index_function(info, function);
    struct scope *innermost = ranges_find(&function->inlined, address);
    if (!innermost)
        innermost = &function->scope;
    for (struct scope *scope = innermost; scope && !scope->declared; scope = scope->outer)
        describe(info, scope);
    return innermost;
}

bool debug_info_lacks_split_unit(const struct debug_info *info, uint64_t address)
{
    const struct dwarf_unit *unit = ranges_find(&info->units, address);
    return unit && unit->lacks_contents;
}

struct source_line debug_info_start_line(struct debug_info *info, const struct scope *scope)
{
    struct declared *declared = scope->declared;
    Dwarf_Die die = scope->die;
    if (!declared->has_start)
        declared->start = die_start_line(info->texts, &die);
    declared->has_start = true;
    return declared->start;
}

struct source_line debug_info_line(struct debug_info *info, uint64_t address)
{
    struct dwarf_unit *unit = ranges_find(&info->units, address);
    Dwarf_Line *row = unit ? dwarf_getsrc_die(&unit->die, address) : NULL;
    int number;
    const char *path = row ? dwarf_linesrc(row, NULL, NULL) : NULL;
    if (!path || dwarf_lineno(row, &number) != 0 || number <= 0)
        return (struct source_line){0};
    return (struct source_line){die_resolve_path(info->texts, &unit->die, path), (uint32_t)number};
}

struct source_line debug_info_call_line(struct debug_info *info, const struct scope *inlined)
{
    Dwarf_Die die = inlined->die;
    struct source_line call = die_call_line(info->texts, &die);
    return call.line ? call : (struct source_line){0};
}
