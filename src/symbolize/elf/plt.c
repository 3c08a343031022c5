#include "src/symbolize/elf/plt.h"

#include <stdlib.h>

#include "aggregate/base/buffer.h"
#include "aggregate/base/cursor.h"

struct stubs {
    const struct elf_file *file;
    struct arena *names;
    struct flat_table by_slot; /* From a GOT slot's address to 1 + its index in `targets`. */
    struct text_list targets;
    struct symbol_table found;
};

bool plt_is_section(const struct elf_section *section)
{
    return span_starts(span_of(section->name), ".plt") || strcmp(section->name, ".iplt") == 0;
}

static const char *target_of(const struct elf_file *file, const GElf_Shdr *relocations,
                             const GElf_Rela *entry, const struct symbol_table *table)
{
    uint64_t type = GELF_R_TYPE(entry->r_info);
    if (type == R_X86_64_IRELATIVE || type == R_AARCH64_IRELATIVE) {
        const struct symbol *chooser = symbol_table_find(table, (uint64_t)entry->r_addend);
        return chooser && chooser->start == (uint64_t)entry->r_addend ? chooser->name : NULL;
    }
    if (type != R_X86_64_JUMP_SLOT && type != R_X86_64_GLOB_DAT && type != R_AARCH64_JUMP_SLOT)
        return NULL;
    Elf_Scn *symbols = elf_getscn(file->elf, relocations->sh_link);
    GElf_Shdr header;
    GElf_Sym symbol;
    if (!gelf_getshdr(symbols, &header) ||
        !gelf_getsym(elf_getdata(symbols, NULL), (int)GELF_R_SYM(entry->r_info), &symbol))
        return NULL;
    return elf_strptr(file->elf, header.sh_link, symbol.st_name);
}

static void read_slots(struct stubs *stubs, const struct symbol_table *table)
{
    for (struct elf_section section = {0}; elf_file_next_section(stubs->file, &section);) {
        if (section.header.sh_type != SHT_RELA || !(section.header.sh_flags & SHF_ALLOC))
            continue;
        Elf_Data *data = elf_getdata(section.handle, NULL);
        GElf_Rela entry;
        for (int i = 0; gelf_getrela(data, i, &entry); i++) {
            const char *target = target_of(stubs->file, &section.header, &entry, table);
            if (target && target[0]) {
                ARRAY_PUSH(stubs->targets, target);
                flat_table_put(&stubs->by_slot, entry.r_offset, (uint32_t)stubs->targets.count);
            }
        }
    }
}

static bool add_stub(struct stubs *stubs, uint64_t start, uint64_t size, uint64_t slot)
{
    uint32_t target = flat_table_get(&stubs->by_slot, slot);
    if (!target)
        return false;
    const char *function = stubs->targets.items[target - 1];
    struct buffer name = {0};
    buffer_add(&name, function, strcspn(function, "@"));
    buffer_add_text(&name, "@plt");
    symbol_table_add_sized(&stubs->found, start, size,
                           arena_text(stubs->names, name.bytes, name.size));
    buffer_free(&name);
    return true;
}

/* Somewhere in each entry is "jmp *slot(%rip)": ff 25, then a 32-bit distance. */
static void read_x86_64(struct stubs *stubs, const struct elf_section *section, struct cursor code)
{
    bool is_short = strcmp(section->name, ".plt.got") == 0 || section->header.sh_addralign == 8;
    uint64_t size = is_short && span_starts(code.rest, "\xff\x25") ? 8 : 16;
    for (uint64_t start = section->header.sh_addr; code.rest.size >= size; start += size) {
        struct cursor entry = cursor_take(&code, size);
        for (uint64_t at = 0; at + 6 <= size; at++) {
            struct cursor jump = cursor_slice(entry, at, 6);
            if (cursor_u16(&jump) == 0x25ff &&
                add_stub(stubs, start, size, start + at + 6 + (uint64_t)(int32_t)cursor_u32(&jump)))
                break;
        }
    }
}

/* An entry is "adrp x16, page; ldr x17, [x16, #offset]", perhaps after "bti c", up to "br x17". */
static void read_arm64(struct stubs *stubs, const struct elf_section *section, struct cursor code)
{
    const uint32_t bti = 0xd503245f, branch = 0xd61f0220;
    uint64_t start = 0, page = 0, slot = 0;
    uint32_t previous = 0;
    for (uint64_t at = section->header.sh_addr; code.rest.size >= 4; at += 4) {
        uint32_t instruction = cursor_u32(&code);
        if ((instruction & 0x9f00001f) == 0x90000010) {
            uint64_t pages = (instruction >> 5 & 0x7ffff) << 2 | (instruction >> 29 & 3);
            page = (at & ~(uint64_t)0xfff) + (((pages ^ 0x100000) - 0x100000) << 12);
            start = previous == bti ? at - 4 : at;
        } else if ((instruction & 0xffc003ff) == 0xf9400211) {
            slot = page + (uint64_t)(instruction >> 10 & 0xfff) * 8;
        } else if (instruction == branch && start) {
            add_stub(stubs, start, at + 4 - start, slot);
            start = 0;
        }
        previous = instruction;
    }
}

void plt_add_symbols(const struct elf_file *file, struct symbol_table *table, struct arena *names)
{
    unsigned machine = file->header.e_machine;
    if (machine != EM_X86_64 && machine != EM_AARCH64)
        return;
    struct stubs stubs = {.file = file, .names = names};
    read_slots(&stubs, table);
    for (struct elf_section section = {0}; elf_file_next_section(file, &section);)
        if (plt_is_section(&section))
            (machine == EM_X86_64 ? read_x86_64 : read_arm64)(
                &stubs, &section, cursor_little_endian(elf_file_section_bytes(file, &section)));
    for (size_t i = 0; i < stubs.found.count; i++)
        symbol_table_add(table, stubs.found.items[i]);
    if (stubs.found.count)
        symbol_table_finish(table);
    symbol_table_free(&stubs.found);
    flat_table_free(&stubs.by_slot);
    free(stubs.targets.items);
}
