/* Finds a Go binary's table, and the runtime's "moduledata", which says where its code starts. */
#include "src/symbolize/go/go_table.h"

/* The places of some of moduledata's words. */
enum { NAMES_WORD = 1, TEXT_WORD = 22, FUNCTION_DATA_WORD_1_18 = 38, FUNCTION_DATA_WORD_1_20 = 40 };

static struct cursor cursor_at(const struct elf_file *file, uint64_t address)
{
    return cursor_over(elf_file_bytes_at(file, address), elf_file_is_swapped(file));
}

static struct cursor from_offset(struct cursor table, uint64_t offset)
{
    cursor_skip(&table, offset);
    return table;
}

static enum go_version version_of(uint32_t magic)
{
    static const uint32_t magics[] = {[GO_1_2] = 0xfffffffb,
                                      [GO_1_16] = 0xfffffffa,
                                      [GO_1_18] = 0xfffffff0,
                                      [GO_1_20] = 0xfffffff1};
    for (enum go_version version = GO_1_2; version <= GO_1_20; version++)
        if (magics[version] == magic)
            return version;
    return GO_NONE;
}

struct go_table go_table_read(struct cursor start)
{
    struct cursor header = start;
    struct go_table table = {.version = version_of(cursor_u32(&header))};
    bool is_padded = cursor_u16(&header) == 0;
    table.instruction_size = cursor_u8(&header);
    size_t word = table.word_size = cursor_u8(&header);
    if (!table.version || !is_padded || !table.instruction_size || (word != 4 && word != 8))
        return (struct go_table){0};
    table.count = go_take_word(&header, word);
    if (table.version == GO_1_2) {
        table.index = header;
        table.functions = table.names = table.files = table.values = start;
        cursor_take_items(&header, table.count, 2 * word);
        cursor_skip(&header, word);
        table.units = from_offset(start, cursor_u32(&header));
    } else {
        cursor_skip(&header, word); /* The number of files. */
        table.text = table.version >= GO_1_18 ? go_take_word(&header, word) : 0;
        struct cursor *parts[] = {&table.names, &table.units, &table.files, &table.values,
                                  &table.index};
        for (size_t i = 0; i < COUNT_OF(parts); i++)
            *parts[i] = from_offset(start, go_take_word(&header, word));
        table.functions = table.index;
    }
    bool fits = !header.overrun && table.count && table.count < table.index.rest.size / 8;
    return fits ? table : (struct go_table){0};
}

/* A system linker merges the table of a position-independent program into .data.rel.ro. */
static uint64_t find_table(const struct elf_file *file)
{
    struct elf_section section;
    if (elf_file_find_section(file, ".gopclntab", &section) ||
        elf_file_find_section(file, ".data.rel.ro.gopclntab", &section))
        return section.header.sh_addr;
    if (!elf_file_find_section(file, ".go.buildinfo", &section) ||
        !elf_file_find_section(file, ".data.rel.ro", &section))
        return 0;
    struct cursor data =
        cursor_over(elf_file_section_bytes(file, &section), elf_file_is_swapped(file));
    for (uint64_t address = section.header.sh_addr; data.rest.size;
         address += 8, cursor_skip(&data, 8))
        if (go_table_read(data).version)
            return address;
    return 0;
}

/* Some linkers leave a pointer at 0 in the file, and give its value only in a relocation. Finds the
 * one for `*place` or, if that is 0, the first with the value `*value`. */
static bool find_relocation(const struct elf_file *file, uint64_t *place, uint64_t *value)
{
    struct elf_section section;
    Elf_Data *data = elf_file_find_section(file, ".rela.dyn", &section)
                         ? elf_getdata(section.handle, NULL)
                         : NULL;
    GElf_Rela entry;
    for (int i = 0; data && gelf_getrela(data, i, &entry); i++) {
        if (!GELF_R_SYM(entry.r_info) &&
            (*place ? entry.r_offset == *place : (uint64_t)entry.r_addend == *value)) {
            *place = entry.r_offset;
            *value = (uint64_t)entry.r_addend;
            return true;
        }
    }
    return false;
}

static uint64_t pointer_in(const struct elf_file *file, const struct go_table *table,
                           uint64_t module, size_t word)
{
    uint64_t place = module + word * table->word_size;
    struct cursor bytes = cursor_at(file, place);
    uint64_t value = go_take_word(&bytes, table->word_size);
    if (!value && place)
        find_relocation(file, &place, &value);
    return value;
}

/* It starts with the addresses of the table and of its names. Returns 0 if there is none. */
static uint64_t find_module_data(const struct elf_file *file, const struct go_table *table,
                                 uint64_t address)
{
    uint64_t names =
        address + (uint64_t)(table->names.rest.at - elf_file_bytes_at(file, address).at);
    for (size_t i = 0; i < file->segments.count; i++) {
        uint64_t place = file->segments.items[i].p_vaddr / table->word_size * table->word_size;
        place += place < file->segments.items[i].p_vaddr ? table->word_size : 0;
        struct cursor data = cursor_at(file, place);
        for (; (file->segments.items[i].p_flags & PF_W) && data.rest.size;
             place += table->word_size) {
            bool is_first = go_take_word(&data, table->word_size) == address;
            struct cursor ahead = data;
            if (is_first && go_take_word(&ahead, table->word_size) == names)
                return place;
        }
    }
    uint64_t place = 0;
    return find_relocation(file, &place, &address) &&
                   pointer_in(file, table, place, NAMES_WORD) == names
               ? place
               : 0;
}

struct go_table go_table_open(const struct elf_file *file)
{
    uint64_t address = find_table(file);
    struct go_table table =
        address ? go_table_read(cursor_at(file, address)) : (struct go_table){0};
    if (table.version < GO_1_18)
        return table;
    uint64_t module = find_module_data(file, &table, address);
    if (module) {
        size_t word = table.version == GO_1_18 ? FUNCTION_DATA_WORD_1_18 : FUNCTION_DATA_WORD_1_20;
        table.text = pointer_in(file, &table, module, TEXT_WORD);
        table.function_data = cursor_at(file, pointer_in(file, &table, module, word));
    }
    /* From Go 1.26 the header does not have it, and with cgo it is not where .text starts. */
    return table.text ? table : (struct go_table){0};
}
