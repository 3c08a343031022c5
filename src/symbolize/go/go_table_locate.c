/* Looks up an address in a Go binary's table. */
#include "src/symbolize/go/go_table.h"

#include "aggregate/base/limits.h"

/* Which of a function's tables of values, and of its other data, tell of inlined calls. */
enum { INLINED_CALL_VALUES = 2, INLINED_CALL_DATA = 3 };

struct go_function {
    uint64_t entry;
    uint32_t name, unit, start_line;
    uint32_t files, lines, inlined_calls; /* Where the values start; 0 if there are none. */
    struct cursor calls;                  /* The records that the last are indexes of. */
};

static uint32_t u32_at(struct cursor items, uint64_t index)
{
    cursor_take_items(&items, index, sizeof(uint32_t));
    uint32_t value = cursor_u32(&items);
    return items.overrun ? UINT32_MAX : value;
}

static struct span text_at(struct cursor texts, uint64_t offset)
{
    cursor_skip(&texts, offset);
    return cursor_text(&texts);
}

static size_t entry_size(const struct go_table *table)
{
    return table->version >= GO_1_18 ? sizeof(uint32_t) : table->word_size;
}

/* The index has an entry and an offset for each function, and then the end of the last. */
static uint64_t index_field(const struct go_table *table, uint64_t field)
{
    struct cursor index = table->index;
    cursor_take_items(&index, field, entry_size(table));
    return go_take_word(&index, entry_size(table));
}

static void read_inlining(const struct go_table *table, struct cursor record, uint32_t tables,
                          struct go_function *function)
{
    cursor_skip(&record, 3);
    uint8_t data_count = cursor_u8(&record);
    if (tables <= INLINED_CALL_VALUES || data_count <= INLINED_CALL_DATA)
        return;
    function->calls = table->function_data;
    cursor_skip(&function->calls, u32_at(record, (uint64_t)tables + INLINED_CALL_DATA));
    function->inlined_calls = u32_at(record, INLINED_CALL_VALUES);
}

static bool find_function(const struct go_table *table, uint64_t address,
                          struct go_function *function)
{
    uint64_t low = 0, high = table->count + 1;
    while (low < high) {
        uint64_t middle = low + (high - low) / 2;
        if (table->text + index_field(table, 2 * middle) <= address)
            low = middle + 1;
        else
            high = middle;
    }
    if (!low || low > table->count)
        return false;
    *function = (struct go_function){.entry = table->text + index_field(table, 2 * (low - 1))};
    struct cursor record = table->functions;
    cursor_skip(&record, index_field(table, 2 * (low - 1) + 1));
    cursor_skip(&record, entry_size(table));
    function->name = cursor_u32(&record);
    cursor_skip(&record, 3 * sizeof(uint32_t)); /* About its arguments and its stack. */
    function->files = cursor_u32(&record);
    function->lines = cursor_u32(&record);
    uint32_t tables = cursor_u32(&record);
    function->unit = table->version >= GO_1_16 ? cursor_u32(&record) : 0;
    function->start_line = table->version >= GO_1_20 ? cursor_u32(&record) : 0;
    if (table->version >= GO_1_18)
        read_inlining(table, record, tables, function);
    return !record.overrun;
}

/* Values are pairs of a change in value, with its sign in the low bit, and the length of the code
 * that has it. Returns -1 if there is none for the address. */
static int32_t value_at(const struct go_table *table, const struct go_function *function,
                        uint32_t offset, uint64_t address)
{
    struct cursor pairs = table->values;
    cursor_skip(&pairs, offset);
    uint32_t value = UINT32_MAX;
    for (uint64_t end = function->entry; offset && !pairs.overrun;) {
        uint32_t change = (uint32_t)cursor_varint(&pairs);
        if (!change && end != function->entry)
            break;
        value += change & 1 ? ~(change >> 1) : change >> 1;
        end += cursor_varint(&pairs) * table->instruction_size;
        if (address < end)
            return (int32_t)value;
    }
    return -1;
}

static struct span file_at(const struct go_table *table, const struct go_function *function,
                           uint64_t address)
{
    int32_t number = value_at(table, function, function->files, address);
    return number < 0 ? (struct span){0}
                      : text_at(table->files,
                                u32_at(table->units, (uint64_t)function->unit + (uint32_t)number));
}

static struct go_frame frame_at(const struct go_table *table, const struct go_function *function,
                                uint64_t address)
{
    int32_t line = value_at(table, function, function->lines, address);
    struct span file = file_at(table, function, address);
    return (struct go_frame){
        .file = file, .start_file = file, .line = line > 0 ? (uint32_t)line : 0};
}

/* Names the frame, and moves the address to an instruction that has the line of the call. The place
 * of these records is known only from the runtime's layout, so one must look right to be used. */
static bool leave_inlined_call(const struct go_table *table, const struct go_function *function,
                               int32_t index, struct go_frame *frame, uint64_t *address)
{
    bool is_new = table->version >= GO_1_20;
    struct cursor call = function->calls;
    cursor_take_items(&call, (uint32_t)index, is_new ? 16 : 20);
    cursor_skip(&call, is_new ? 4 : 12);
    uint32_t name = cursor_u32(&call);
    *address = function->entry + cursor_u32(&call);
    frame->start_line = is_new ? cursor_u32(&call) : 0;
    frame->name = text_at(table->names, name);
    return !call.overrun && frame->name.size && (!name || !frame->name.at[-1]) &&
           value_at(table, function, function->lines, *address) >= 0 &&
           value_at(table, function, function->inlined_calls, *address) < index;
}

void go_table_locate(const struct go_table *table, uint64_t address, struct go_frames *frames)
{
    struct go_function function;
    frames->count = 0;
    /* Code from C can lie between two of Go's functions. */
    if (!table->version || !find_function(table, address, &function) ||
        (function.lines && value_at(table, &function, function.lines, address) < 0))
        return;
    struct go_frame frame = frame_at(table, &function, address);
    for (int32_t index;
         (index = value_at(table, &function, function.inlined_calls, address)) >= 0;) {
        if (frames->count == MOST_INLINED ||
            !leave_inlined_call(table, &function, index, &frame, &address)) {
            frames->count = 0;
            frame = (struct go_frame){0};
            break;
        }
        ARRAY_PUSH(*frames, frame);
        frame = frame_at(table, &function, address);
    }
    frame.name = text_at(table->names, function.name);
    frame.start_file = file_at(table, &function, function.entry);
    frame.start_line = function.start_line;
    if (frame.name.size)
        ARRAY_PUSH(*frames, frame);
    else
        frames->count = 0;
}
