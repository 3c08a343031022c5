/* Python, as its own perf map and py-spy name it. */
#include "aggregate/names/script.h"

// clang-format off
/* Left out are those that programs often call a module of their own, such as parser, test and types. */
static const char *const STANDARD_MODULES[] = {
    "_collections_abc", "_strptime", "_weakrefset", "abc", "argparse", "ast", "asyncio", "base64", "bisect",
    "bz2", "calendar", "codecs", "collections", "concurrent", "configparser", "contextlib", "copy", "copyreg",
    "csv", "ctypes", "dataclasses", "datetime", "decimal", "difflib", "dis", "email", "encodings", "enum",
    "fnmatch", "fractions", "functools", "genericpath", "gettext", "glob", "gzip", "hashlib", "heapq", "hmac",
    "html", "http", "importlib", "inspect", "io", "ipaddress", "json", "linecache", "locale", "logging", "lzma",
    "multiprocessing", "os", "pathlib", "pickle", "pkgutil", "posixpath", "pprint", "queue", "random", "re",
    "runpy", "selectors", "shlex", "shutil", "site", "socket", "socketserver", "sqlite3", "sre_compile",
    "sre_parse", "ssl", "statistics", "string", "subprocess", "tarfile", "tempfile", "textwrap", "threading",
    "tokenize", "tomllib", "traceback", "typing", "unittest", "urllib", "uuid", "warnings", "weakref", "xml",
    "zipfile", "zipimport", NULL,
};
// clang-format on

/* "parse (app.py:12)", with the line that was sampled. Native frames have files such as "scan.c".
 */
static bool split_py_spy_name(struct span name, struct script_name *parts)
{
    struct span place = span_last_parentheses(name);
    struct span function = span_head(name, name.size - place.size);
    if (!span_take(&place, "(") || !span_take_suffix(&place, ")") ||
        !span_take_suffix(&function, " ") || !function.size)
        return false;
    uint32_t line = 0;
    bool has_line = script_take_line(&place, &line);
    /* A script need have no ending, and templates and native code have others. */
    bool is_other_source =
        has_line && place.size && !span_has(place, ":") && !span_has(place, ", ");
    if (!is_script_file(place) && !is_other_source)
        return false;
    *parts = (struct script_name){.function = function, .file = place, .line = line};
    return true;
}

bool python_split(struct span name, struct script_name *parts)
{
    if (!span_take(&name, "py::"))
        return split_py_spy_name(name, parts);
    /* "py::Oven.bake:/srv/oven.py". A C++ namespace may be called py, too. */
    struct span function = span_split(&name, ':');
    if (!function.size || !name.size || span_starts(name, ":") || span_has(function, "(") ||
        (span_has(name, "::") && !is_script_file(name)))
        return false;
    *parts = (struct script_name){.function = function, .file = name};
    return true;
}

/* The interpreter's own, such as _PyObject_Malloc and PyDict_SetItem. */
bool python_is_library(struct span name)
{
    span_take(&name, "_");
    return span_is(name, "py_trampoline_evaluator") ||
           (span_take(&name, "Py") && span_has(name, "_") && !span_starts(name, "Init_") &&
            (name.at[0] == '_' || (name.at[0] >= 'A' && name.at[0] <= 'Z')));
}

bool python_is_library_path(struct span path)
{
    return span_take_suffix(&path, ".py") && span_is_any(span_split(&path, '/'), STANDARD_MODULES);
}
