/* Parsers for the values of options. Each stores into a field of the type named beside it. Errors
 * give the cause; the caller adds the option. */
#ifndef FLAMEFOLD_CLI_VALUES_H
#define FLAMEFOLD_CLI_VALUES_H

#include "aggregate/base/error.h"

typedef bool value_parser(void *field, const char *value, struct error *err);

value_parser parse_flag;          /* bool, from no value or, in a file, from yes or no */
value_parser parse_opposite_flag; /* bool, likewise */
value_parser parse_text;          /* const char * */
value_parser parse_more_text;     /* struct text_list */
value_parser parse_file;          /* const char *, which must name a readable file */
value_parser parse_directory;     /* const char *, which must name a directory */
value_parser parse_directories;   /* struct text_list, likewise */
value_parser parse_limit;         /* size_t, where 0 gives SIZE_MAX */
value_parser parse_runs;          /* struct record_options */
value_parser parse_size;          /* size_t, from a number of bytes such as 500KB; 0 likewise */
value_parser parse_width;         /* size_t, in pixels */
value_parser parse_fraction;      /* double, not negative */
value_parser parse_percent;       /* double, likewise, with or without its sign */
value_parser parse_budget;        /* struct check_options */
value_parser parse_most_unnamed;  /* struct check_options */
value_parser parse_palette;       /* const struct palette * */
value_parser parse_templates;     /* struct templates, whose texts and paths the caller frees */
value_parser parse_ids;           /* struct id_list */
value_parser parse_pattern;       /* struct patterns */
value_parser parse_time_range;    /* struct collect_options */
value_parser parse_label_filter;  /* struct label_filters */
value_parser parse_groups;        /* struct group_list */
value_parser parse_names;         /* enum name_style */
value_parser parse_weight;        /* bool: by samples */
value_parser parse_sort;          /* bool: by total */
value_parser parse_duration;      /* uint64_t, in nanoseconds */
value_parser parse_pid;           /* int32_t */
value_parser parse_expression;    /* const char *, which must be a regular expression */
value_parser parse_recorder;      /* const struct recorder *, which "auto" leaves NULL */
value_parser parse_input_format;  /* const struct format * */

/* Whether a second value is added to the first, and does not replace it. */
bool value_parser_adds(value_parser *parse);
bool value_parser_takes_path(value_parser *parse);

#endif
