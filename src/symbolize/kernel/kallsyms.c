#include "src/symbolize/kernel/kallsyms.h"

enum { MODULE_NAME_BYTES = 64, SMALLEST_PAGE = 4096 };

/* No function is this long; a wider gap between two symbols is not code. */
#define LONGEST_FUNCTION ((uint64_t)1 << 20)

struct name_key {
    char text[MODULE_NAME_BYTES];
};

struct module_symbols {
    struct name_key name;
    struct symbol_table symbols;
};

struct landmark {
    struct name_key name;
    uint64_t address;
};

static const char *const STARTS[] = {"_text", "_stext", "_sinittext", NULL};
static const char *const ENDS[] = {"_etext", "_einittext", "_edata", "_end", NULL};

/* The kernel spells a module's name with '_' where its file has '-'. */
static struct name_key key_of(struct span name)
{
    struct name_key key = {{0}};
    name = span_basename(name);
    span_take(&name, "[");
    for (size_t i = 0; i < name.size && i < sizeof key.text && !strchr(".]", name.at[i]); i++)
        key.text[i] = (char)(name.at[i] == '-' ? '_' : name.at[i]);
    return key;
}

static struct symbol_table *table_of(struct kallsyms *kallsyms, struct span module_name)
{
    if (!module_name.size)
        return &kallsyms->core;
    struct name_key key = key_of(module_name);
    struct module_symbols *module =
        registry_intern(&kallsyms->modules, &key, sizeof key, sizeof *module);
    return &module->symbols;
}

void kallsyms_add_line(struct kallsyms *kallsyms, struct span line)
{
    struct symbol symbol = {.open_ended = true};
    if (!span_to_hex(span_word(&line), &symbol.start) || !symbol.start)
        return;
    struct span type = span_word(&line), name = span_word(&line), module = span_word(&line);
    if (type.size != 1 || !name.size || name.at[0] == '$')
        return;

    bool may_mark = name.size > 1 && name.at[0] == '_' && name.at[1] != '_';
    bool is_start = may_mark && span_is_any(name, STARTS),
         is_end = may_mark && span_is_any(name, ENDS);
    if (!module.size && (is_start || is_end)) {
        struct name_key key = key_of(name);
        struct landmark *landmark =
            registry_intern(&kallsyms->landmarks, &key, sizeof key, sizeof *landmark);
        landmark->address = symbol.start;
    }
    if (((type.at[0] | 0x20) == 't' || (type.at[0] | 0x20) == 'w') && !is_end)
        symbol.name = arena_text(&kallsyms->names, name.at, name.size);
    symbol.binding = is_start ? SYMBOL_MARKER : span_is(type, "T") ? SYMBOL_GLOBAL : SYMBOL_LOCAL;
    if (__builtin_add_overflow(symbol.start, LONGEST_FUNCTION, &symbol.end))
        symbol.end = UINT64_MAX;
    symbol_table_add(table_of(kallsyms, module), symbol);
}

/* A symbol that no other follows closely is taken to end with its page. */
static void finish_table(struct symbol_table *table)
{
    symbol_table_finish(table);
    for (size_t i = 0; i < table->count; i++) {
        struct symbol *symbol = &table->items[i];
        if (symbol->end - symbol->start == LONGEST_FUNCTION)
            symbol->end = (symbol->start / SMALLEST_PAGE + 1) * SMALLEST_PAGE;
    }
}

void kallsyms_finish(struct kallsyms *kallsyms)
{
    finish_table(&kallsyms->core);
    for (size_t i = 0; i < kallsyms->modules.count; i++)
        finish_table(&((struct module_symbols *)kallsyms->modules.items[i])->symbols);
}

void kallsyms_parse(struct kallsyms *kallsyms, struct span text)
{
    while (text.size)
        kallsyms_add_line(kallsyms, span_split(&text, '\n'));
    kallsyms_finish(kallsyms);
}

void kallsyms_free(struct kallsyms *kallsyms)
{
    symbol_table_free(&kallsyms->core);
    for (size_t i = 0; i < kallsyms->modules.count; i++)
        symbol_table_free(&((struct module_symbols *)kallsyms->modules.items[i])->symbols);
    registry_free(&kallsyms->modules);
    registry_free(&kallsyms->landmarks);
    arena_free(&kallsyms->names);
}

uint64_t kallsyms_landmark(const struct kallsyms *kallsyms, struct span name)
{
    struct name_key key = key_of(name);
    const struct landmark *landmark = registry_find(&kallsyms->landmarks, &key, sizeof key);
    return landmark ? landmark->address : 0;
}

const struct symbol_table *kallsyms_module(const struct kallsyms *kallsyms, struct span path)
{
    struct name_key key = key_of(path);
    const struct module_symbols *module = registry_find(&kallsyms->modules, &key, sizeof key);
    return module && module->symbols.count ? &module->symbols : NULL;
}
