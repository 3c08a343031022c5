#include "src/input/json/v8_profile.h"

#include <inttypes.h>
#include <libxml/uri.h>
#include <stdlib.h>

#include "src/input/json/stream.h"

enum field {
    NODES = JSON_FIRST_FIELD,
    NODE,
    NESTED_NODES,
    NESTED_NODE,
    ID,
    PARENT,
    CHILDREN,
    CHILD,
    HIT_COUNT,
    CALL_FRAME,
    NAME,
    URL,
    LINE_FROM_ZERO,
    LINE_FROM_ONE,
    POSITIONS,
    POSITION,
    POSITION_LINE,
    POSITION_TICKS,
    SAMPLES,
    SAMPLE,
    DELTAS,
    DELTA,
    TIMESTAMPS,
    TIMESTAMP,
};

static const struct json_rule RULES[] = {
    {JSON_TOP, "nodes", JSON_ARRAY, NODES, false},
    {NODES, NULL, JSON_OBJECT, NODE, false},
    {NODE, "id", JSON_INTEGER, ID, false},
    {NODE, "parent", JSON_INTEGER, PARENT, false},
    {NODE, "children", JSON_ARRAY, CHILDREN, false},
    {CHILDREN, NULL, JSON_INTEGER, CHILD, false},
    {NODE, "hitCount", JSON_INTEGER, HIT_COUNT, true},
    {NODE, "callFrame", JSON_OBJECT, CALL_FRAME, true},
    {CALL_FRAME, "functionName", JSON_STRING, NAME, false},
    {CALL_FRAME, "url", JSON_STRING, URL, false},
    {CALL_FRAME, "lineNumber", JSON_INTEGER, LINE_FROM_ZERO, false},
    {NODE, "positionTicks", JSON_ARRAY, POSITIONS, false},
    {POSITIONS, NULL, JSON_OBJECT, POSITION, false},
    {POSITION, "line", JSON_INTEGER, POSITION_LINE, false},
    {POSITION, "ticks", JSON_INTEGER, POSITION_TICKS, false},
    {JSON_TOP, "samples", JSON_ARRAY, SAMPLES, false},
    {SAMPLES, NULL, JSON_INTEGER, SAMPLE, false},
    {JSON_TOP, "timeDeltas", JSON_ARRAY, DELTAS, true},
    {DELTAS, NULL, JSON_REAL, DELTA, false},
    /* The older layout, which the v8-profiler packages still write. */
    {JSON_TOP, "head", JSON_OBJECT, NESTED_NODE, false},
    {NESTED_NODE, "id", JSON_INTEGER, ID, false},
    {NESTED_NODE, "hitCount", JSON_INTEGER, HIT_COUNT, true},
    {NESTED_NODE, "functionName", JSON_STRING, NAME, false},
    {NESTED_NODE, "url", JSON_STRING, URL, false},
    {NESTED_NODE, "lineNumber", JSON_INTEGER, LINE_FROM_ONE, false},
    {NESTED_NODE, "children", JSON_ARRAY, NESTED_NODES, false},
    {NESTED_NODES, NULL, JSON_OBJECT, NESTED_NODE, false},
    {JSON_TOP, "timestamps", JSON_ARRAY, TIMESTAMPS, false},
    {TIMESTAMPS, NULL, JSON_REAL, TIMESTAMP, false},
    {0},
};

#define NO_NODE_ID INT64_MIN

/* A node's mention of another, which may come later in the file. */
struct link {
    size_t from;
    int64_t to;
    bool to_parent;
};

struct v8_parser {
    struct v8_profile *v8;
    struct profile *profile;
    size_t current; /* The node that is open. */
    ARRAY(struct link) links;
    struct flat_table by_id;      /* The index of each node, plus 1. */
    long double start_us, now_us; /* On the samples' clock. */
    bool has_samples;
};

/* A path in a URL has its spaces, and all that is not ASCII, in percent signs. */
static const char *file_of(struct profile *profile, struct span url)
{
    if (!span_take(&url, "file://"))
        return url.size ? profile_text(profile, url) : NULL;
    char *path = xmlURIUnescapeString(profile_text(profile, url), 0, NULL);
    if (!path)
        alloc_failed();
    const char *file = profile_copy_text(profile, path);
    xmlFree(path);
    return file;
}

static void read_in_node(struct v8_parser *parser, const struct json_value *value)
{
    struct v8_profile *v8 = parser->v8;
    struct v8_node *node = &v8->nodes.items[parser->current];
    switch (value->field) {
    case ID:
        node->id = value->integer;
        break;
    case PARENT:
    case CHILD:
        ARRAY_PUSH(parser->links,
                   (struct link){parser->current, value->integer, value->field == PARENT});
        break;
    case HIT_COUNT:
        node->hit_count = json_positive(value->integer);
        break;
    case NAME:
        node->function.name =
            profile_text(parser->profile, value->text.size ? value->text : span_of("(anonymous)"));
        break;
    case URL:
        node->function.file = file_of(parser->profile, value->text);
        break;
    case LINE_FROM_ZERO:
    case LINE_FROM_ONE:
        node->function.start_line =
            json_positive(value->integer + (value->field == LINE_FROM_ZERO));
        break;
    case POSITION:
        ARRAY_PUSH(v8->lines, (struct v8_line){0});
        node->line_count++;
        break;
    case POSITION_LINE:
        v8->lines.items[v8->lines.count - 1].number = json_positive(value->integer);
        break;
    case POSITION_TICKS:
        v8->lines.items[v8->lines.count - 1].ticks = json_positive(value->integer);
        break;
    }
}

/* V8 merges two queues of samples, so a time can lie a little before the last. It is moved up. */
static void add_time(struct v8_parser *parser, long double now_us)
{
    struct v8_profile *v8 = parser->v8;
    uint64_t last = v8->times.count ? v8->times.items[v8->times.count - 1] : 0;
    uint64_t time = json_round((now_us - parser->start_us) * 1000);
    parser->now_us = now_us;
    ARRAY_PUSH(v8->times, time > last ? time : last);
}

static bool read_value(void *context, const struct json_value *value, struct error *err)
{
    (void)err;
    struct v8_parser *parser = context;
    struct v8_profile *v8 = parser->v8;
    if (value->field == NODE || value->field == NESTED_NODE) {
        ARRAY_PUSH(v8->nodes, (struct v8_node){.id = NO_NODE_ID,
                                               .parent = parser->current,
                                               .function.kind = FRAME_JIT,
                                               .first_line = v8->lines.count});
        parser->current = v8->nodes.count - 1;
    } else if (parser->current != V8_NO_NODE) {
        read_in_node(parser, value);
    } else if (value->field == SAMPLES) {
        parser->has_samples = true;
    } else if (value->field == SAMPLE) {
        ARRAY_PUSH(v8->samples, value->integer);
    } else if (value->field == DELTA) {
        add_time(parser, parser->now_us + value->real);
    } else if (value->field == TIMESTAMP) {
        /* This layout's startTime may be rounded to seconds, so the first sample stands in. */
        parser->start_us = v8->times.count ? parser->start_us : value->real;
        add_time(parser, value->real);
    }
    return true;
}

static bool close_node(void *context, int field, struct error *err)
{
    struct v8_parser *parser = context;
    if (field != NODE && field != NESTED_NODE)
        return true;
    struct v8_node *node = &parser->v8->nodes.items[parser->current];
    /* What has no script is built into V8 or its host. */
    if (!node->function.file)
        node->function.ownership = OWNERSHIP_LIBRARY;
    if (node->id == NO_NODE_ID || !node->function.name)
        return fail(err, "a node has no '%s'", node->function.name ? "id" : "functionName");
    if (flat_table_get(&parser->by_id, (uint64_t)node->id))
        return fail(err, "a second node has the id %" PRId64, node->id);
    flat_table_put(&parser->by_id, (uint64_t)node->id, (uint32_t)parser->current + 1);
    parser->current = node->parent;
    return true;
}

static size_t find_node(const struct v8_parser *parser, int64_t id)
{
    uint32_t found = flat_table_get(&parser->by_id, (uint64_t)id);
    return found ? found - 1 : V8_NO_NODE;
}

static bool link_nodes(const struct v8_parser *parser, struct error *err)
{
    struct v8_node *nodes = parser->v8->nodes.items;
    for (size_t i = 0; i < parser->links.count; i++) {
        struct link link = parser->links.items[i];
        size_t other = find_node(parser, link.to);
        if (other == V8_NO_NODE)
            return fail(err, "node %" PRId64 " refers to node %" PRId64 ", which is not listed",
                        nodes[link.from].id, link.to);
        struct v8_node *child = &nodes[link.to_parent ? link.from : other];
        size_t parent = link.to_parent ? other : link.from;
        if (child->parent != V8_NO_NODE && child->parent != parent)
            return fail(err, "node %" PRId64 " has two parents", child->id);
        child->parent = parent;
    }
    return true;
}

static bool link_samples(const struct v8_parser *parser, struct error *err)
{
    struct v8_profile *v8 = parser->v8;
    if (!parser->has_samples)
        return fail(err, "it has no list of 'samples'; the profiler must be told to record them");
    /* Some writers add the time at which the last sample ends. */
    if (v8->times.count != v8->samples.count && v8->times.count != v8->samples.count + 1)
        return fail(err, "it has %zu times for %zu samples", v8->times.count, v8->samples.count);
    for (size_t i = 0; i < v8->samples.count; i++) {
        size_t node = find_node(parser, v8->samples.items[i]);
        if (node == V8_NO_NODE)
            return fail(err, "sample %zu is of node %" PRId64 ", which is not listed", i + 1,
                        v8->samples.items[i]);
        v8->samples.items[i] = (int64_t)node;
    }
    return true;
}

bool v8_profile_probe(struct span head)
{
    return json_stream_probe(head, RULES);
}

bool v8_profile_parse(struct v8_profile *v8, const struct reading *reading, struct error *err)
{
    struct v8_parser parser = {.v8 = v8, .profile = reading->profile, .current = V8_NO_NODE};
    struct json_handlers handlers = {read_value, close_node};
    bool ok = json_stream_read(reading, RULES, handlers, &parser, err) &&
              link_nodes(&parser, err) && link_samples(&parser, err);
    free(parser.links.items);
    flat_table_free(&parser.by_id);
    return ok;
}

void v8_profile_free(struct v8_profile *v8)
{
    free(v8->nodes.items);
    free(v8->lines.items);
    free(v8->samples.items);
    free(v8->times.items);
}
