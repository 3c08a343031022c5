#include "src/symbolize/processes/moved_code.h"

#include "src/symbolize/binaries/binary.h"

enum { HUGE_PAGE = 2 << 20 };

static bool is_file_code(const struct mapping *mapping)
{
    return mapping && mapping->executable && mapping->binary->kind == BINARY_FILE;
}

/* libhugetlbfs takes its pages from a file that it has removed. */
static bool is_plain_memory(const struct mapping *mapping)
{
    return mapping && (mapping->binary->kind == BINARY_ANONYMOUS ||
                       span_starts(span_basename(span_of(mapping->binary->path)), "libhugetlbfs."));
}

static bool is_huge(const struct mapping *mapping)
{
    return mapping->start % HUGE_PAGE == 0 && mapping->end % HUGE_PAGE == 0;
}

/* The offset that an address has if the file's mapping is carried on to it. */
static uint64_t offset_at(const struct mapping *file, uint64_t address)
{
    return file->offset + (address - file->start);
}

static void take_from(struct mapping *mapping, const struct mapping *file)
{
    mapping->offset = offset_at(file, mapping->start);
    mapping->binary = file->binary;
    mapping->executable = true;
}

/* A loader leaves no gap beside a file's code, since the file's other segments lie there. */
void moved_code_recognize(const struct map_table *table, const struct binary *program,
                          struct mapping *mapping)
{
    if (!is_plain_memory(mapping))
        return;
    const struct mapping *covered = maps_find(table, mapping->start),
                         *below = maps_find(table, mapping->start - 1),
                         *above = maps_find(table, mapping->end);
    bool is_huge_code = is_huge(mapping) && mapping->executable;
    if (is_file_code(covered) &&
        (covered->binary == program || (is_huge(mapping) && mapping->end <= covered->end)))
        take_from(mapping, covered);
    else if (!covered && is_huge_code && is_file_code(below))
        take_from(mapping, below);
    else if (!covered && is_huge_code && is_file_code(above) && above->start == mapping->end &&
             above->offset >= mapping->end - mapping->start)
        take_from(mapping, above);
}

bool moved_code_below(const struct map_table *table, struct mapping *mapping)
{
    const struct mapping *gap = maps_find(table, mapping->start - 1);
    if (!is_file_code(mapping) || !is_plain_memory(gap) || !gap->executable ||
        gap->end != mapping->start || mapping->offset < gap->end - gap->start ||
        maps_find(table, gap->start) != gap)
        return false;
    const struct mapping *below = maps_find(table, gap->start - 1);
    bool is_enclosed = below && below->binary == mapping->binary &&
                       offset_at(below, mapping->start) == mapping->offset;
    if (!is_enclosed && !is_huge(gap))
        return false;
    struct mapping copy = *gap;
    take_from(&copy, mapping);
    *mapping = copy;
    return true;
}
