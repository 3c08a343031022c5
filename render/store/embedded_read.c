/* Reads the profile inside an SVG or page back into stacks. */
#include "render/store/embedded.h"

#include <inttypes.h>
#include <stdlib.h>

#include "aggregate/base/cursor.h"
#include "aggregate/collect/decimals.h"
#include "render/store/deflate.h"
#include "render/store/embedded_layout.h"

struct position {
    struct sample_origin origin;
    node_id node; /* TREE_TOP while only the frames of threads and the like have been passed. */
};

struct unpacking {
    struct collector *collector;
    struct cursor bytes;
    uint64_t flags, period;
    unsigned decimals;
    ARRAY(struct module *) modules;
    ARRAY(struct location) functions; /* A location in each. */
    ARRAY(struct position) path;
    bool is_of_page;
    ARRAY(struct position) nodes; /* Of a page, from the top on. Their weight comes in its cells. */
};

static struct span take_text(struct cursor *bytes)
{
    return cursor_bytes(bytes, cursor_varint(bytes));
}

static void take_modules(struct unpacking *u)
{
    struct profile *profile = u->collector->profile;
    ARRAY_PUSH(u->modules, NULL);
    for (uint64_t count = cursor_varint(&u->bytes); count > 0 && !u->bytes.overrun; count--) {
        const char *name = registry_text(&profile->texts, take_text(&u->bytes));
        struct module *module = profile_module(profile, name, NULL);
        module->name = name;
        ARRAY_PUSH(u->modules, module);
    }
}

/* The stand-in for a missing name is "[module]", or ends in an address. A name as shown can be
 * longer than an input may give one, so it is not held to that limit. */
static struct location location_of(struct unpacking *u, struct span name, uint64_t module,
                                   uint64_t traits)
{
    struct function function = {
        .module = u->modules.items[module],
        .kind = (uint16_t)(traits >> TRAIT_KIND_SHIFT),
        .ownership = traits & TRAIT_OWN ? OWNERSHIP_OWN : OWNERSHIP_LIBRARY,
    };
    struct location location = {0};
    struct span before, address;
    if ((traits & TRAIT_NAMED) || function.kind == FRAME_GROUP)
        function.name = registry_text(&u->collector->profile->texts, name);
    else if (span_split_last(name, "0x", &before, &address))
        span_to_hex(address, &location.offset);
    location.function = profile_function(u->collector->profile, &function);
    return location;
}

static void take_functions(struct unpacking *u)
{
    struct buffer name = {0};
    uint64_t spelled_out = 0; /* Shared starts are a compression of their own. */
    for (uint64_t count = cursor_varint(&u->bytes); count > 0 && !u->bytes.overrun; count--) {
        uint64_t shared = cursor_varint(&u->bytes);
        struct span rest = take_text(&u->bytes);
        uint64_t module = cursor_varint(&u->bytes), traits = cursor_varint(&u->bytes);
        u->bytes.overrun |= shared > name.size || (spelled_out += shared) > ALWAYS_INFLATED ||
                            module >= u->modules.count || traits >> TRAIT_KIND_SHIFT > FRAME_GROUP;
        if (u->bytes.overrun)
            break;
        name.size = (size_t)shared;
        buffer_add_span(&name, rest);
        ARRAY_PUSH(u->functions, location_of(u, buffer_span(&name), module, traits));
    }
    buffer_free(&name);
}

static struct position descend(struct unpacking *u, struct position at, struct location location)
{
    const struct function *function = location.function;
    struct profile *profile = u->collector->profile;
    if (function->kind != FRAME_GROUP)
        at.node =
            tree_child(&profile->tree, at.node ? at.node : collector_root(u->collector, &at.origin),
                       profile_location(profile, &location));
    else if (strcmp(function->name, TRUNCATED_FRAME) == 0)
        at.origin.truncated = true;
    else if (strcmp(function->name, NO_FRAMES) != 0 && u->path.count <= MOST_GROUPS + 2)
        at.origin.thread = at.origin.thread ? registry_format(&profile->texts, "%s/%s",
                                                              at.origin.thread, function->name)
                                            : function->name;
    return at;
}

/* The bucket has no length if the time is not known. */
static void count_at(struct unpacking *u, struct position at, struct tally tally,
                     struct time_span bucket)
{
    tally.weight =
        decimals_scale(u->collector, at.origin.event, (struct decimal){tally.weight, u->decimals});
    at.origin.tally = tally;
    if (tally_is_empty(tally))
        return;
    node_id node = at.node ? at.node : collector_root(u->collector, &at.origin);
    if (bucket.length)
        collector_add_bucket(u->collector, at.origin, node, bucket);
    else if (collector_selects_many(u->collector, NO_TIME, NO_ID, tally.samples))
        collector_add_at(u->collector, &at.origin, node);
}

static void add_node(struct unpacking *u, struct position at, struct tally self)
{
    if (u->is_of_page)
        ARRAY_PUSH(u->nodes, at);
    else
        count_at(u, at, self, (struct time_span){0});
}

static struct cursor take_column(struct cursor *bytes, uint64_t count)
{
    struct cursor column = *bytes;
    for (; count > 0 && !bytes->overrun; count--)
        cursor_varint(bytes);
    return column;
}

static bool take_nodes(struct unpacking *u)
{
    uint64_t count = cursor_varint(&u->bytes);
    struct cursor rises = take_column(&u->bytes, count), frames = take_column(&u->bytes, count);
    struct cursor samples = take_column(&u->bytes, count);
    struct cursor weights = take_column(&u->bytes, u->flags & EMBEDDED_UNIFORM ? 0 : count);
    for (; count > 0 && !u->bytes.overrun && !u->collector->too_deep; count--) {
        uint64_t rise = cursor_varint(&rises), frame = cursor_varint(&frames);
        if (rise >= u->path.count || frame >= frame_of((uint32_t)u->functions.count, false))
            return false;
        u->path.count -= (size_t)rise;
        struct location location = u->functions.items[frame_function_index((frame_id)frame)];
        location.inlined = frame_is_inlined((frame_id)frame);
        struct position at = descend(u, u->path.items[u->path.count - 1], location);
        ARRAY_PUSH(u->path, at);
        u->collector->too_deep |= u->path.count - 1 > DEEPEST_EMBEDDED;
        struct tally self = {cursor_varint(&samples), cursor_varint(&weights)};
        if ((u->flags & EMBEDDED_UNIFORM) &&
            __builtin_mul_overflow(self.samples, u->period, &self.weight))
            return false;
        add_node(u, at, self);
    }
    return !u->bytes.overrun;
}

static void skip_texts(struct cursor *bytes)
{
    for (uint64_t count = cursor_varint(bytes); count > 0 && !bytes->overrun; count--)
        take_text(bytes);
}

/* A thread is known by the frames of its group, as in an SVG, so the list of threads is passed
 * over. */
static bool take_cells(struct unpacking *u)
{
    uint64_t bucket_ns = cursor_varint(&u->bytes), buckets = cursor_varint(&u->bytes);
    skip_texts(&u->bytes);
    uint64_t count = cursor_varint(&u->bytes), period = cursor_varint(&u->bytes);
    struct cursor steps = take_column(&u->bytes, count), threads = take_column(&u->bytes, count);
    struct cursor times = take_column(&u->bytes, count), samples = take_column(&u->bytes, count);
    struct cursor weights = take_column(&u->bytes, period ? 0 : count);
    if (u->bytes.overrun || buckets > MOST_BUCKETS ||
        (bucket_ns && !times_is_bucket_width(bucket_ns)))
        return false;
    for (uint64_t node = 0, thread = 0, bucket = 0; count > 0; count--) {
        uint64_t step = cursor_varint(&steps), next_thread = cursor_varint(&threads),
                 later = cursor_varint(&times);
        bucket = !step && next_thread == thread ? bucket : 0;
        struct tally tally = {cursor_varint(&samples), cursor_varint(&weights)};
        if (step >= u->nodes.count - node || later >= buckets - bucket ||
            (period && __builtin_mul_overflow(tally.samples, period, &tally.weight)))
            return false;
        node += step;
        bucket += later;
        thread = next_thread;
        count_at(u, u->nodes.items[node], tally, (struct time_span){bucket * bucket_ns, bucket_ns});
    }
    return true;
}

/* The rest belongs to functions and not to stacks, so it is of no use here. */
static bool skip_lines_and_marks(struct cursor *bytes)
{
    skip_texts(bytes);
    for (uint64_t count = cursor_varint(bytes); count > 0 && !bytes->overrun; count--) {
        take_column(bytes, 5);
        take_text(bytes);
    }
    take_column(bytes, cursor_varint(bytes));
    for (uint64_t count = cursor_varint(bytes); count > 0 && !bytes->overrun; count--)
        take_column(bytes, 4);
    return !bytes->overrun;
}

static bool unpack_event(struct unpacking *u)
{
    u->modules.count = u->functions.count = u->path.count = u->nodes.count = 0;
    struct profile *profile = u->collector->profile;
    const char *event = profile_text(profile, take_text(&u->bytes));
    uint64_t unit = cursor_varint(&u->bytes);
    u->flags = cursor_varint(&u->bytes);
    u->period = cursor_varint(&u->bytes);
    u->collector->input.lost = cursor_varint(&u->bytes);
    struct tally unplaced = {.samples = cursor_varint(&u->bytes)};
    unplaced.weight = cursor_varint(&u->bytes);
    u->decimals = u->flags >> EMBEDDED_DECIMALS_SHIFT & EMBEDDED_DECIMALS_MASK;
    if (unit >= UNIT_COUNT || u->decimals > MOST_DECIMALS)
        return false;
    struct position top = {collector_origin_of(profile_event(profile, event, (enum unit)unit)),
                           TREE_TOP};
    ARRAY_PUSH(u->path, top);
    add_node(u, top, unplaced);
    u->collector->input.filtered |= (u->flags & EMBEDDED_FILTERED) != 0;
    collector_restore_marks(u->collector, u->flags & EMBEDDED_INCOMPLETE,
                            u->flags & EMBEDDED_PRUNED);
    decimals_note(u->collector, top.origin.event);
    take_modules(u);
    take_functions(u);
    return take_nodes(u) && (!u->is_of_page || (take_cells(u) && skip_lines_and_marks(&u->bytes)));
}

static bool unpack(struct unpacking *u)
{
    uint64_t events = u->is_of_page ? cursor_varint(&u->bytes) : 1;
    bool ok = events > 0;
    for (; ok && events > 0; events--)
        ok = unpack_event(u);
    return ok;
}

/* White space is passed over, since editors and mailers wrap long lines. */
static bool decode_base64(struct span text, struct buffer *out)
{
    uint32_t bits = 0, held = 0;
    for (size_t i = 0; i < text.size; i++) {
        const char *digit = text.at[i] ? strchr(BASE64_DIGITS, text.at[i]) : NULL;
        if (!digit && !is_space(text.at[i]) && text.at[i] != '=')
            return false;
        if (!digit)
            continue;
        bits = bits << 6 | (uint32_t)(sizeof BASE64_DIGITS - 1 - strlen(digit));
        if ((held += 6) >= 8)
            buffer_add_char(out, (char)(bits >> (held -= 8)));
    }
    return true;
}

bool embedded_read(struct span text, struct collector *collector, struct error *err)
{
    uint64_t version;
    if (!span_take(&text, EMBEDDED_OPENER) || !span_take_number(&text, 10, &version) ||
        !span_take(&text, "\">"))
        return fail(err, "the embedded profile has no version");
    if (version != EMBEDDED_VERSION && version != EMBEDDED_PAGE_VERSION)
        return fail(err,
                    "the embedded profile has version %" PRIu64 ", which needs a newer flamefold",
                    version);
    struct buffer packed = {0}, plain = {0};
    struct unpacking u = {.collector = collector, .is_of_page = version == EMBEDDED_PAGE_VERSION};
    bool ok = decode_base64(span_split(&text, '<'), &packed) &&
              inflate_bytes(buffer_span(&packed), ALWAYS_INFLATED, &plain);
    bool too_large = plain.size > ALWAYS_INFLATED;
    u.bytes = cursor_little_endian(buffer_span(&plain));
    ok = ok && unpack(&u);
    buffer_free(&packed);
    buffer_free(&plain);
    free(u.modules.items);
    free(u.functions.items);
    free(u.path.items);
    free(u.nodes.items);
    return ok || fail(err, too_large ? "the embedded profile is larger than the limit of 256 MiB"
                                     : "the embedded profile is damaged or cut short");
}
