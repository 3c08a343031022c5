#include "src/symbolize/elf/module_layout.h"

#include "aggregate/base/flat_table.h"

enum { STUB_SIZE = 12, STUB_ALIGNMENT = 4, CACHE_LINE = 64 };

static bool is_stubs(const struct elf_section *section)
{
    return strcmp(section->name, ".plt") == 0 ||
           span_ends(span_of(section->name), "ftrace_trampoline");
}

static bool is_lasting_code(const struct elf_section *section)
{
    return (section->header.sh_flags & SHF_EXECINSTR) &&
           !span_starts(span_of(section->name), ".init");
}

/* As 100 times the major number plus the minor, from "vermagic=6.1.0-13-arm64 ...". A module that
 * does not say is taken for a new one. */
static uint64_t kernel_version(const struct elf_file *file)
{
    struct elf_section section;
    if (!elf_file_find_section(file, ".modinfo", &section))
        return UINT64_MAX;
    for (struct span entries = elf_file_section_bytes(file, &section); entries.size;) {
        struct span entry = span_split(&entries, '\0');
        uint64_t major, minor;
        if (span_take(&entry, "vermagic=") && span_take_number(&entry, 10, &major) &&
            span_take(&entry, ".") && span_take_number(&entry, 10, &minor))
            return major * 100 + minor;
    }
    return UINT64_MAX;
}

/* A branch out of its section gets a stub, which those to one symbol with no addend share. */
static uint64_t count_stubs_of(const struct elf_file *file, const struct elf_section *relocations)
{
    Elf_Data *entries = elf_getdata(relocations->handle, NULL),
             *symbols = elf_getdata(elf_getscn(file->elf, relocations->header.sh_link), NULL);
    struct flat_table seen = {0};
    uint64_t count = 0;
    GElf_Rela entry;
    for (int i = 0; entries && symbols && gelf_getrela(entries, i, &entry); i++) {
        uint64_t type = GELF_R_TYPE(entry.r_info);
        GElf_Sym target;
        if ((type != R_AARCH64_JUMP26 && type != R_AARCH64_CALL26) ||
            !gelf_getsym(symbols, (int)GELF_R_SYM(entry.r_info), &target) ||
            target.st_shndx == relocations->header.sh_info)
            continue;
        count += entry.r_addend || !flat_table_get(&seen, entry.r_info);
        if (!entry.r_addend)
            flat_table_put(&seen, entry.r_info, 1);
    }
    flat_table_free(&seen);
    return count;
}

static uint64_t count_stubs(const struct elf_file *file)
{
    uint64_t count = 1; /* The loader adds one to spare. */
    size_t names = 0;
    elf_getshdrstrndx(file->elf, &names);
    for (struct elf_section section = {0}; elf_file_next_section(file, &section);) {
        struct elf_section code = {.handle = elf_getscn(file->elf, section.header.sh_info)};
        if (section.header.sh_type == SHT_RELA && gelf_getshdr(code.handle, &code.header) &&
            (code.name = elf_strptr(file->elf, names, code.header.sh_name)) &&
            is_lasting_code(&code))
            count += count_stubs_of(file, &section);
    }
    return count;
}

static uint64_t take_room(struct module_layout *layout, uint64_t size, uint64_t alignment)
{
    alignment = alignment ? alignment : 1;
    uint64_t offset = (layout->next + alignment - 1) / alignment * alignment;
    layout->next = offset + size;
    return offset;
}

/* The size of the stubs is worked out only where all of the code would else be lost. */
static void place_stubs(struct module_layout *layout, const struct elf_file *file,
                        const struct elf_section *section)
{
    const uint64_t first_known = 505, first_with_one_trampoline = 602;
    layout->lost_track |= layout->has_code || file->header.e_machine != EM_AARCH64 ||
                          kernel_version(file) < first_known;
    if (layout->lost_track)
        return;
    if (strcmp(section->name, ".plt") != 0) {
        uint64_t trampolines = kernel_version(file) < first_with_one_trampoline ? 2 : 1;
        take_room(layout, trampolines * STUB_SIZE, STUB_ALIGNMENT);
        return;
    }
    layout->lost_track = layout->has_plt; /* No module has two. */
    layout->has_plt = true;
    take_room(layout, count_stubs(file) * STUB_SIZE, CACHE_LINE);
}

bool module_layout_place(struct module_layout *layout, const struct elf_file *file,
                         const struct elf_section *section, uint64_t *offset)
{
    /* The loader makes a section of stubs executable, whatever the file says. */
    if (is_stubs(section) && !span_starts(span_of(section->name), ".init")) {
        place_stubs(layout, file, section);
        return false;
    }
    if (!is_lasting_code(section))
        return false;
    layout->has_code |= section->header.sh_size > 0;
    *offset = take_room(layout, section->header.sh_size, section->header.sh_addralign);
    return !layout->lost_track;
}

bool module_layout_starts_with_stubs(const struct elf_file *file)
{
    struct module_layout layout = {0};
    uint64_t offset;
    for (struct elf_section section = {0}; file->header.e_type == ET_REL && !layout.has_code &&
                                           elf_file_next_section(file, &section);)
        module_layout_place(&layout, file, &section, &offset);
    return layout.has_plt && !layout.lost_track;
}
