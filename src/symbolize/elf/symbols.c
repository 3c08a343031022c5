#include "src/symbolize/elf/symbols.h"

#include <stdlib.h>

#include "src/symbolize/elf/module_layout.h"

struct code_section {
    uint64_t bias, end; /* `end` is 0 if the section holds no code whose place we know. */
};

struct code_sections {
    struct code_section *items; /* By section index. */
    size_t count, capacity;
};

static struct code_sections place_sections(const struct elf_file *file)
{
    struct code_sections sections = {0};
    ARRAY_PUSH(sections, (struct code_section){0});
    struct module_layout layout = {0};
    for (struct elf_section section = {0}; elf_file_next_section(file, &section);) {
        const GElf_Shdr *header = &section.header;
        struct code_section placed = {0};
        if ((header->sh_flags & SHF_EXECINSTR) && file->header.e_type != ET_REL)
            placed.end = header->sh_addr + header->sh_size;
        else if (file->header.e_type == ET_REL &&
                 module_layout_place(&layout, file, &section, &placed.bias))
            placed.end = placed.bias + header->sh_size;
        ARRAY_PUSH(sections, placed);
    }
    return sections;
}

static bool names_code(const GElf_Sym *symbol, const char *name)
{
    unsigned type = GELF_ST_TYPE(symbol->st_info);
    if (!name || !name[0])
        return false;
    /* Hand-written assembly has no type. Nor do Arm's $x and $d, and compilers' hidden notes. */
    if (type == STT_NOTYPE)
        return name[0] != '$' && name[0] != '.' &&
               GELF_ST_VISIBILITY(symbol->st_other) != STV_HIDDEN;
    return type == STT_FUNC || type == STT_GNU_IFUNC;
}

static struct symbol convert(const struct elf_file *file, const GElf_Sym *entry,
                             struct code_section section, bool table_is_complete)
{
    unsigned binding = GELF_ST_BIND(entry->st_info);
    struct symbol symbol = {.start = entry->st_value + section.bias, .binding = SYMBOL_GLOBAL};
    if (binding == STB_LOCAL || binding == STB_WEAK)
        symbol.binding = binding == STB_LOCAL ? SYMBOL_LOCAL : SYMBOL_WEAK;
    if (GELF_ST_TYPE(entry->st_info) == STT_NOTYPE && !entry->st_size)
        symbol.binding = SYMBOL_MARKER;
    if (file->header.e_machine == EM_ARM)
        symbol.start &= ~(uint64_t)1; /* The low bit marks Thumb code. */
    symbol.end = symbol.start + entry->st_size;
    if (!entry->st_size) {
        /* Where local symbols are stripped, the next symbol may lie many functions away. */
        symbol.open_ended = true;
        symbol.end = table_is_complete ? section.end : symbol.start + 1;
    }
    return symbol;
}

static bool has_local_function(Elf_Data *data, const GElf_Shdr *header)
{
    GElf_Sym entry;
    for (int i = 1; (GElf_Word)i < header->sh_info && gelf_getsym(data, i, &entry); i++)
        if (GELF_ST_TYPE(entry.st_info) == STT_FUNC)
            return true;
    return false;
}

static Elf_Data *next_table(const struct elf_file *file, struct elf_section *section)
{
    Elf_Data *data = NULL;
    while (!data && elf_file_next_section(file, section))
        if (section->header.sh_type == SHT_SYMTAB || section->header.sh_type == SHT_DYNSYM)
            data = elf_getdata(section->handle, NULL);
    return data;
}

void elf_read_symbols(const struct elf_file *file, struct symbol_table *table)
{
    struct code_sections code = place_sections(file);
    struct elf_section section = {0};
    for (Elf_Data *data; (data = next_table(file, &section));) {
        bool complete =
            section.header.sh_type == SHT_SYMTAB && has_local_function(data, &section.header);
        GElf_Sym entry;
        for (int i = 1; gelf_getsym(data, i, &entry); i++) {
            if (entry.st_shndx >= code.count || entry.st_shndx >= SHN_LORESERVE ||
                !code.items[entry.st_shndx].end)
                continue;
            struct symbol symbol = convert(file, &entry, code.items[entry.st_shndx], complete);
            symbol.name = elf_strptr(file->elf, section.header.sh_link, entry.st_name);
            if (names_code(&entry, symbol.name))
                symbol_table_add(table, symbol);
        }
    }
    free(code.items);
}

uint64_t elf_symbol_address(const struct elf_file *file, struct span name)
{
    struct elf_section section = {0};
    for (Elf_Data *data; (data = next_table(file, &section));) {
        GElf_Sym entry;
        for (int i = 1; gelf_getsym(data, i, &entry); i++) {
            const char *text = elf_strptr(file->elf, section.header.sh_link, entry.st_name);
            if (text && span_is(name, text))
                return entry.st_value;
        }
    }
    return 0;
}
