#include "render/store/kept_line.h"

#include <math.h>

#include "render/common/json.h"
#include "render/store/json_reader.h"

enum { VERSION = 1 };

/* These words are stored, so they stay as they are whatever the outputs come to say. */
static const char *const OUTCOMES[] = {"unchanged", "regression", "improvement", "inconclusive"};
static const char *const MEASURE_KEYS[MEASURES] = {"total", "wall", "memory"};
static const char *const ANSWERS[] = {"unknown", "no", "yes"};

/* The fraction of a nanosecond would only make the line longer. */
static void write_amount(const char *key, double amount, struct json *json)
{
    json_real(json, key, fabs(amount) > 1e5 ? round(amount) : amount);
}

static void write_change(struct change change, struct json *json)
{
    write_amount("before", change.before, json);
    write_amount("after", change.after, json);
    write_amount("noise", change.noise, json);
    write_amount("error", change.error, json);
}

static void write_step(struct step step, struct json *json)
{
    if (!step.exists) {
        json_text(json, "step", NULL);
        return;
    }
    json_open(json, "step", '{');
    json_text(json, "measure", MEASURE_KEYS[step.measure]);
    json_text(json, "function", step.function);
    json_text(json, "touched", ANSWERS[step.is_touched]);
    json_real(json, "percent", step.percent);
    json_real(json, "margin", step.margin);
    json_close(json, '}');
}

void kept_line_write(const struct measurement *measurement, struct buffer *out)
{
    struct json json = {.out = out, .compact = true};
    json_open(&json, NULL, '{');
    json_number(&json, "version", VERSION);
    json_text(&json, "benchmark", measurement->benchmark);
    json_text(&json, "base", measurement->commits[BASE]);
    json_text(&json, "head", measurement->commits[HEAD]);
    json_text(&json, "verdict", OUTCOMES[measurement->outcome]);
    json_number(&json, "pairs", measurement->pairs);
    json_real(&json, "threshold", measurement->threshold);
    for (enum measure measure = 0; measure < MEASURES; measure++) {
        json_open(&json, MEASURE_KEYS[measure], '{');
        write_change(measurement->measures[measure], &json);
        json_close(&json, '}');
    }
    write_step(measurement->step, &json);
    json_open(&json, "functions", '[');
    for (size_t i = 0; i < measurement->function_count; i++) {
        json_open(&json, NULL, '{');
        json_text(&json, "name", measurement->functions[i].name);
        write_change(measurement->functions[i].change, &json);
        json_close(&json, '}');
    }
    json_close(&json, ']');
    json_close(&json, '}');
    buffer_add_char(out, '\n');
}

static struct change read_change(struct json_reader *reader, yajl_val object)
{
    struct change change;
    change.before = json_read_real(reader, object, "before");
    change.after = json_read_real(reader, object, "after");
    change.noise = json_read_real(reader, object, "noise");
    change.error = json_read_real(reader, object, "error");
    return change;
}

static struct step read_step(struct json_reader *reader, yajl_val object)
{
    struct step step = {.exists = true};
    step.measure = json_read_choice(reader, object, "measure", MEASURE_KEYS, MEASURES);
    step.function = json_read_optional_text(reader, object, "function");
    step.is_touched = json_read_choice(reader, object, "touched", ANSWERS, COUNT_OF(ANSWERS));
    step.percent = json_read_real(reader, object, "percent");
    step.margin = json_read_real(reader, object, "margin");
    return step;
}

bool kept_line_read(struct span line, struct registry *texts, struct measurement *measurement,
                    struct error *err)
{
    struct json_reader reader = {.texts = texts, .err = err};
    json_reader_open(&reader, line, VERSION);
    yajl_val top = reader.top, item;
    *measurement = (struct measurement){.benchmark = json_read_text(&reader, top, "benchmark")};
    measurement->commits[BASE] = json_read_text(&reader, top, "base");
    measurement->commits[HEAD] = json_read_text(&reader, top, "head");
    measurement->outcome = json_read_choice(&reader, top, "verdict", OUTCOMES, COUNT_OF(OUTCOMES));
    measurement->pairs = (size_t)json_read_number(&reader, top, "pairs");
    measurement->threshold = json_read_real(&reader, top, "threshold");
    for (enum measure measure = 0; measure < MEASURES; measure++)
        measurement->measures[measure] =
            read_change(&reader, json_read_object(&reader, top, MEASURE_KEYS[measure]));
    if (json_has(top, "step"))
        measurement->step = read_step(&reader, json_read_object(&reader, top, "step"));
    for (size_t i = 0;
         i < MOST_MEASURED_FUNCTIONS && (item = json_read_item(&reader, top, "functions", i));
         i++) {
        measurement->functions[i].name = json_read_text(&reader, item, "name");
        measurement->functions[i].change = read_change(&reader, item);
        measurement->function_count++;
    }
    return json_reader_close(&reader);
}
