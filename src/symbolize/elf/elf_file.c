#include "src/symbolize/elf/elf_file.h"

#include <stdlib.h>

#include "aggregate/base/cursor.h"

bool elf_file_is_swapped(const struct elf_file *file)
{
    return (file->header.e_ident[EI_DATA] == ELFDATA2MSB) != host_is_big_endian();
}

static struct span slice(const struct elf_file *file, uint64_t offset, uint64_t size)
{
    return cursor_slice(cursor_over(file->bytes, false), offset, size).rest;
}

static void find_build_id(struct elf_file *file, struct span notes)
{
    if (!file->build_id.size)
        file->build_id = build_id_from_notes(notes, elf_file_is_swapped(file));
}

static void read_segments(struct elf_file *file)
{
    size_t count = 0;
    elf_getphdrnum(file->elf, &count);
    GElf_Phdr segment;
    for (size_t i = 0; i < count && gelf_getphdr(file->elf, (int)i, &segment); i++) {
        if (segment.p_type == PT_LOAD)
            ARRAY_PUSH(file->segments, segment);
        else if (segment.p_type == PT_NOTE)
            find_build_id(file, slice(file, segment.p_offset, segment.p_filesz));
    }
}

static void read_sections(struct elf_file *file)
{
    bool has_segments = file->segments.count;
    file->has_code = true;
    for (struct elf_section section = {0}; elf_file_next_section(file, &section);) {
        const GElf_Shdr *header = &section.header;
        if (header->sh_type == SHT_NOTE)
            find_build_id(file, elf_file_section_bytes(file, &section));
        if (strcmp(section.name, ".text") != 0)
            continue;
        file->has_code = header->sh_type != SHT_NOBITS;
        /* The files that `perf inject --jit` makes may have no program headers. */
        if (!has_segments && file->header.e_type != ET_REL)
            ARRAY_PUSH(file->segments, (GElf_Phdr){.p_offset = header->sh_offset,
                                                   .p_vaddr = header->sh_addr,
                                                   .p_filesz = header->sh_size});
    }
}

bool elf_file_open(struct elf_file *file, struct mapped_file holder, struct span bytes,
                   struct error *err)
{
    *file = (struct elf_file){.file = holder, .bytes = bytes};
    elf_version(EV_CURRENT);
    /* elf_memory() takes memory that libelf may write to. */
    if (span_starts(bytes, ELFMAG) && mapped_file_allow_changes(&holder))
        file->elf = elf_memory((char *)bytes.at, bytes.size);
    if (!file->elf || !gelf_getehdr(file->elf, &file->header)) {
        elf_file_close(file);
        return fail(err, "not an ELF file");
    }
    if (file->header.e_shoff > bytes.size) {
        elf_file_close(file);
        return fail(err, "the file is cut short: its section table lies past its end");
    }
    read_segments(file);
    read_sections(file);
    return true;
}

void elf_file_close(struct elf_file *file)
{
    elf_end(file->elf);
    mapped_file_close(&file->file);
    free(file->segments.items);
    *file = (struct elf_file){0};
}

bool elf_file_next_section(const struct elf_file *file, struct elf_section *section)
{
    size_t names = 0;
    section->handle = elf_nextscn(file->elf, section->handle);
    if (!section->handle || !gelf_getshdr(section->handle, &section->header))
        return false;
    elf_getshdrstrndx(file->elf, &names);
    const char *name = elf_strptr(file->elf, names, section->header.sh_name);
    section->name = name ? name : "";
    return true;
}

bool elf_file_find_section(const struct elf_file *file, const char *name,
                           struct elf_section *section)
{
    for (*section = (struct elf_section){0}; elf_file_next_section(file, section);)
        if (strcmp(section->name, name) == 0 && section->header.sh_type != SHT_NOBITS)
            return true;
    return false;
}

struct span elf_file_section_bytes(const struct elf_file *file, const struct elf_section *section)
{
    const GElf_Shdr *header = &section->header;
    return slice(file, header->sh_offset, header->sh_type == SHT_NOBITS ? 0 : header->sh_size);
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

bool elf_file_mapping_start(const struct elf_file *file, uint64_t size, uint64_t *address)
{
    bool found = false;
    for (size_t i = 0; i < file->segments.count; i++) {
        const GElf_Phdr *segment = &file->segments.items[i];
        for (uint64_t page = 4096; (segment->p_flags & PF_X) && page <= 65536; page *= 4) {
            uint64_t start = segment->p_vaddr / page * page;
            if ((segment->p_vaddr + segment->p_memsz + page - 1) / page * page - start != size)
                continue;
            if (found && *address != start)
                return false;
            *address = start;
            found = true;
        }
    }
    return found;
}

bool elf_file_only_code_start(const struct elf_file *file, uint64_t start, uint64_t *address)
{
    const uint64_t page = 4096, larger_page = 16384, largest_page = 65536;
    size_t found = 0;
    for (size_t i = 0; i < file->segments.count; i++) {
        if (file->segments.items[i].p_flags & PF_X) {
            *address = file->segments.items[i].p_vaddr / page * page;
            found++;
        }
    }
    bool is_x86 = file->header.e_machine == EM_X86_64 || file->header.e_machine == EM_386;
    return found == 1 && (is_x86 || start % larger_page || *address % largest_page == 0);
}

struct span elf_file_bytes_at(const struct elf_file *file, uint64_t address)
{
    for (size_t i = 0; file->has_code && i < file->segments.count; i++) {
        const GElf_Phdr *segment = &file->segments.items[i];
        uint64_t into = address - segment->p_vaddr;
        if (into < segment->p_filesz)
            return slice(file, segment->p_offset + into, segment->p_filesz - into);
    }
    return (struct span){0};
}
