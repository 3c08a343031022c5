/* The output of `flamefold info --json`. docs/json.md lists the keys. */
#include "render/info/info.h"

#include "render/common/recording.h"

static void write_events(const struct profile *profile, struct json *json)
{
    json_open_list(json, "events");
    for (size_t i = 0; i < profile->events.count; i++) {
        const struct event *event = profile->events.items[i];
        json_open(json, NULL, '{');
        json_text(json, "name", event->name);
        json_text(json, "unit", unit_name(event->unit));
        tally_json(json, event->total);
        json_close(json, '}');
    }
    json_close(json, ']');
}

static void write_processes(const struct profile *profile, struct json *json)
{
    json_open_list(json, "processes");
    for (size_t i = 0; i < profile->processes.count; i++) {
        const struct process_entry *process = &profile->processes.items[i];
        json_open(json, NULL, '{');
        json_id(json, "pid", process->pid);
        json_id(json, "parent", process->parent);
        json_text(json, "name", process->name);
        json_bool(json, "exec", process->by_exec);
        json_close(json, '}');
    }
    json_close(json, ']');
}

static void write_binary(const struct module_use *use, struct json *json)
{
    json_open(json, NULL, '{');
    json_text(json, "path", use->module->path);
    json_text(json, "build_id", use->module->build_id);
    json_number(json, "samples", use->samples);
    json_number(json, "unnamed_samples", use->unnamed);
    json_text(json, "symbols", use->module->symbols);
    json_open_list(json, "tried");
    for (const struct attempt *attempt = use->module->attempts; attempt; attempt = attempt->next) {
        json_open(json, NULL, '{');
        json_text(json, "place", attempt->path);
        json_text(json, "verdict", attempt->verdict);
        json_close(json, '}');
    }
    json_close(json, ']');
    json_close(json, '}');
}

static void write_mapping(const struct mapping_entry *mapping, struct json *json)
{
    json_open(json, NULL, '{');
    json_id(json, "pid", mapping->pid);
    json_number_if(json, "time_ns", mapping->time != NO_TIME, mapping->time);
    json_address(json, "start", mapping->start);
    json_address(json, "size", mapping->size);
    json_address(json, "offset", mapping->offset);
    json_bool(json, "kernel", mapping->kernel);
    json_bool(json, "executable", mapping->executable);
    json_text(json, "path", mapping->path);
    json_text(json, "replaces", mapping->replaces);
    json_close(json, '}');
}

void info_write_json(const struct profile *profile, const struct inventory *inventory,
                     bool with_maps, struct json *json)
{
    recording_json(profile, &profile->notes, json);
    json_number(json, "samples", inventory->samples);
    json_number(json, "unnamed_samples", inventory->unnamed);
    json_number(json, "truncated_samples", inventory->truncated);
    write_events(profile, json);
    json_open_list(json, "labels");
    for (size_t i = 0; i < profile->label_keys.count; i++)
        json_text(json, NULL, profile->label_keys.items[i]);
    json_close(json, ']');
    write_processes(profile, json);
    json_open_list(json, "binaries");
    for (size_t i = 0; i < inventory->modules.count; i++)
        write_binary(&inventory->modules.items[i], json);
    json_close(json, ']');
    if (with_maps) {
        json_open_list(json, "mappings");
        for (size_t i = 0; i < profile->mappings.count; i++)
            write_mapping(&profile->mappings.items[i], json);
        json_close(json, ']');
    }
}
