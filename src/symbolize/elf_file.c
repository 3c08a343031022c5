#include "src/symbolize/elf_file.h"

#include <stdlib.h>

#include "aggregate/base/cursor.h"

static void find_build_id(struct elf_file *file, uint64_t offset, uint64_t size)
{
    bool swapped = (file->header.e_ident[EI_DATA] == ELFDATA2MSB) != host_is_big_endian();
    struct cursor notes = cursor_slice(cursor_over(file->file.bytes, swapped), offset, size);
    if (!file->build_id.size)
        file->build_id = build_id_from_notes(notes.rest, swapped);
}

static void read_headers(struct elf_file *file)
{
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));)
        if (gelf_getshdr(section, &header) && header.sh_type == SHT_NOTE)
            find_build_id(file, header.sh_offset, header.sh_size);

    size_t count = 0;
    elf_getphdrnum(file->elf, &count);
    GElf_Phdr segment;
    for (size_t i = 0; i < count && gelf_getphdr(file->elf, (int)i, &segment); i++) {
        if (segment.p_type == PT_LOAD)
            ARRAY_PUSH(file->segments, segment);
        else if (segment.p_type == PT_NOTE)
            find_build_id(file, segment.p_offset, segment.p_filesz);
    }
}

bool elf_file_open(struct elf_file *file, const char *path, struct error *err)
{
    *file = (struct elf_file){0};
    if (!mapped_file_open(&file->file, path, err))
        return false;
    elf_version(EV_CURRENT);
    if (span_starts(file->file.bytes, ELFMAG))
        file->elf = elf_memory((char *)file->file.bytes.at, file->file.bytes.size);
    if (!file->elf || !gelf_getehdr(file->elf, &file->header)) {
        elf_file_close(file);
        return fail(err, "not an ELF file");
    }
    read_headers(file);
    return true;
}

void elf_file_close(struct elf_file *file)
{
    elf_end(file->elf);
    mapped_file_close(&file->file);
    free(file->segments.items);
    *file = (struct elf_file){0};
}

bool elf_file_address(const struct elf_file *file, uint64_t offset, uint64_t *address)
{
    /* By containment in p_filesz: p_memsz can reach over the next segment, and lld packs segments
     * so that several share the page at which a mapping starts. */
    for (size_t i = 0; i < file->segments.count; i++) {
        const GElf_Phdr *segment = &file->segments.items[i];
        if (offset >= segment->p_offset && offset - segment->p_offset < segment->p_filesz) {
            *address = offset - segment->p_offset + segment->p_vaddr;
            return true;
        }
    }
    return false;
}

static bool names_code(const GElf_Sym *symbol, const char *name)
{
    unsigned type = GELF_ST_TYPE(symbol->st_info);
    if (!name || !name[0] || symbol->st_shndx == SHN_UNDEF || symbol->st_shndx >= SHN_LORESERVE)
        return false;
    /* Hand-written assembly has no type. Nor do Arm's $x and $d, and compilers' hidden notes. */
    if (type == STT_NOTYPE)
        return name[0] != '$' && name[0] != '.' &&
               GELF_ST_VISIBILITY(symbol->st_other) != STV_HIDDEN;
    return type == STT_FUNC || type == STT_GNU_IFUNC;
}

static void add_symbol(const struct elf_file *file, const GElf_Sym *entry, const char *name,
                       bool table_is_complete, struct symbol_table *table)
{
    GElf_Shdr section;
    if (!gelf_getshdr(elf_getscn(file->elf, entry->st_shndx), &section) ||
        !(section.sh_flags & SHF_EXECINSTR))
        return;
    unsigned binding = GELF_ST_BIND(entry->st_info);
    struct symbol symbol = {.start = entry->st_value, .name = name, .binding = SYMBOL_GLOBAL};
    if (binding == STB_LOCAL || binding == STB_WEAK)
        symbol.binding = binding == STB_LOCAL ? SYMBOL_LOCAL : SYMBOL_WEAK;
    if (file->header.e_machine == EM_ARM)
        symbol.start &= ~(uint64_t)1; /* The low bit marks Thumb code. */
    symbol.end = symbol.start + entry->st_size;
    if (!entry->st_size) {
        /* Where local symbols are stripped, the next symbol may lie many functions away. */
        symbol.open_ended = true;
        symbol.end = table_is_complete ? section.sh_addr + section.sh_size : symbol.start + 1;
    }
    symbol_table_add(table, symbol);
}

static bool has_local_function(Elf_Data *data, const GElf_Shdr *header)
{
    GElf_Sym entry;
    for (int i = 1; (GElf_Word)i < header->sh_info && gelf_getsym(data, i, &entry); i++)
        if (GELF_ST_TYPE(entry.st_info) == STT_FUNC)
            return true;
    return false;
}

void elf_file_read_symbols(const struct elf_file *file, struct symbol_table *table)
{
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));) {
        GElf_Shdr header;
        if (!gelf_getshdr(section, &header) ||
            (header.sh_type != SHT_SYMTAB && header.sh_type != SHT_DYNSYM))
            continue;
        Elf_Data *data = elf_getdata(section, NULL);
        bool complete = header.sh_type == SHT_SYMTAB && has_local_function(data, &header);
        GElf_Sym entry;
        for (int i = 1; gelf_getsym(data, i, &entry); i++) {
            const char *name = elf_strptr(file->elf, header.sh_link, entry.st_name);
            if (names_code(&entry, name))
                add_symbol(file, &entry, name, complete, table);
        }
    }
}
