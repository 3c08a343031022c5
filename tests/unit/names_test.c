#include <criterion/criterion.h>

#include "aggregate/names/demangle.h"
#include "aggregate/names/own_code.h"
#include "aggregate/names/script.h"
#include "aggregate/names/toolchain.h"

static void expect_name(const char *raw, enum name_style style, const char *expected)
{
    struct buffer name = {0};
    demangle_name(raw, style, &name);
    cr_expect_str_eq(buffer_text(&name), expected, "%s gave %s, not %s", raw, buffer_text(&name),
                     expected);
    buffer_free(&name);
}

Test(names, short_drops_arguments_types_and_hashes)
{
    static const char *const cases[][2] = {
        {"foo<void (A&)>::bar(int)", "foo<>::bar"},
        {"std::_Function_handler<void (A&), B<(1>2)> >::_M_invoke(A const&) const &&",
         "std::_Function_handler<>::_M_invoke"},
        {"std::vector<int> const& ns::make<int>(char (*)(int))", "ns::make<>"},
        {"(anonymous namespace)::run(int)", "(anonymous namespace)::run"},
        {"void (anonymous namespace)::run<int>(int)", "(anonymous namespace)::run<>"},
        {"main(int)::{lambda(int, int)#2}::operator()(int, int) const",
         "main::{lambda(int, int)#2}::operator()"},
        {"std::ostream& std::operator<< <char>(std::ostream&, char const*)", "std::operator<< <>"},
        {"A::operator<<(int)", "A::operator<<"},
        {"A<B>::operator<(A<B> const&) const", "A<>::operator<"},
        {"A::operator->()", "A::operator->"},
        {"bool operator==<int>(A<int>, A<int>)", "operator==<>"},
        {"apply<&A::operator>>(A)", "apply<&A::operator>>(A)"}, /* Its brackets do not pair up. */
        {"operator new[](unsigned long)", "operator new[]"},
        {"A::operator unsigned int() const", "A::operator unsigned int"},
        {"name[abi:cxx11](int) [clone .isra.0] [clone .cold]", "name"},
        {"void java.lang.Thread.run()", "java.lang.Thread.run"},
        {"emulator::main::hc2aaa9b4591a10c7", "emulator::main"},
        {"core::ptr::drop_in_place::<alloc::vec::Vec<u8>>", "core::ptr::drop_in_place::<>"},
        {"emulator::main::hc2aaa9b4591a10c7 (.llvm.123)", "emulator::main"},
        {"<&mut [u8] as a::Score>::pair::<(u8, u8)>", "<&mut [u8] as a::Score>::pair::<>"},
        {"memcpy@@GLIBC_2.14", "memcpy"},
        {"sort.isra.0.part.12", "sort"},
        {"<map::HashMap<u64, Vec<u8>>>::entry", "<map::HashMap<>>::entry"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_name(cases[i][0], NAMES_SHORT, cases[i][1]);
}

Test(names, short_leaves_other_brackets_whole)
{
    static const char *const names[] = {
        "<T as Trait>::f",
        "<alloc::vec::Vec<T> as core::ops::drop::Drop>::drop",
        "core::str::<impl str>::trim",
        "main.(*T).Method",
        "<module>",
        "com.example.A.<init>",
        "Lcom/example/A;::<init>",
        "RegExp:a(b)",
        "main.cold",
        "memcpy@plt",
        "A::operator()",
        "user@example.com",
    };
    for (size_t i = 0; i < COUNT_OF(names); i++)
        expect_name(names[i], NAMES_SHORT, names[i]);
}

Test(names, each_language_is_shortened_by_its_own_rules)
{
    static const char *const cases[][2] = {
        {"JS:*match /long/path.js:12:3", "match"},
        {"JS:^match /long/path.js:12:3", "match"},
        {"LazyCompile:~get size /my dir/a.js:1", "get size"},
        {"JS:~ node:events:466:44", "(anonymous)"},
        {"Builtins_JsonStringify", "JSON.stringify"},
        {"Builtin:ArrayPrototypeSort", "Array.prototype.sort"},
        {"Builtins_LoadIC", "Builtins_LoadIC"},
        {"<listcomp> (app.py:3)", "<listcomp>"},
        {"py::<module>:/my dir/a(1)", "<module>"},
        {"py::Oven.bake:/srv/oven.py", "Oven.bake"},
        {"py::object::attr(char const*)", "py::object::attr"},
        {"knead - /srv/oven.rb:21", "knead"},
        {"closure #1 in Oven.bake", "closure #1 in Oven.bake"},
        {"Oven.bake(at:for:)", "Oven.bake(at:for:)"},
        {"void [Pantry] Pantry.Oven+<>c::<Bake>b__0(int32)[QuickJitted]",
         "Pantry.Oven+<>c::<Bake>b__0"},
        {"oven::bake::_$u7b$$u7b$closure$u7d$$u7d$::h0123456789abcdef", "oven::bake::{{closure}}"},
        {"_$LT$oven..Tray$u20$as$u20$core..fmt..Debug$GT$::fmt",
         "<oven::Tray as core::fmt::Debug>::fmt"},
        {"main.Sum[go.shape.struct { a []int }].func1", "main.Sum[...].func1"},
        {"camlStdlib__list__map_154", "Stdlib.list.map_154"},
        {"camlOven__$2b$2b_12", "Oven.++_12"},
        {"<&mut [u8] as a::Score>::pair", "<&mut [u8] as a::Score>::pair"},
        {"cli (manage:3)", "cli"},
        {"page - views/index.erb:3", "page"},
        {"camlight", "camlight"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        expect_name(cases[i][0], NAMES_SHORT, cases[i][1]);
        expect_name(cases[i][0], NAMES_FULL, cases[i][0]);
    }
}

Test(names, a_scripts_name_gives_its_file_and_lines)
{
    static const struct {
        const char *name, *file;
        uint32_t start_line, line;
    } cases[] = {{"JS:*match file:///srv/a b.mjs:12:3", "/srv/a b.mjs", 12, 0},
                 {"f (pkg/a.py:12)", "pkg/a.py", 0, 12},
                 {"py::f:/srv/a.py", "/srv/a.py", 0, 0},
                 {"block in f - /srv/a.rb:7", "/srv/a.rb", 0, 7}};
    struct script_name parts;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cr_assert(script_name_split(span_of(cases[i].name), &parts), "%s", cases[i].name);
        cr_expect(span_is(parts.file, cases[i].file), "%s", cases[i].name);
        cr_expect(parts.start_line == cases[i].start_line && parts.line == cases[i].line, "%s",
                  cases[i].name);
    }
    cr_expect_not(script_name_split(span_of("f (int)"), &parts));
    cr_expect_not(script_name_split(span_of("a - b"), &parts));
}

Test(names, a_symbol_or_its_module_shows_the_toolchain)
{
    static const struct {
        const char *name, *module;
        enum toolchain toolchain;
    } cases[] = {{"_ZN3app4work17h0123456789abcdefE", "/app", TOOLCHAIN_RUST},
                 {"_RNvCs1234_3app4work", "/app", TOOLCHAIN_RUST},
                 {"_ZN3app17handle_everythingEv", "/app", TOOLCHAIN_C},
                 {"main.work", "/app", TOOLCHAIN_GO},
                 {"main.cold", "/app", TOOLCHAIN_C},
                 {NULL, "/usr/bin/python3.11", TOOLCHAIN_PYTHON},
                 {NULL, "/opt/jdk/lib/libjvm.so", TOOLCHAIN_JVM},
                 {NULL, "/usr/bin/node_exporter", TOOLCHAIN_C}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct function function = {cases[i].name, &(struct module){.path = cases[i].module}};
        cr_expect_eq(toolchain_of_function(&function), cases[i].toolchain, "case %zu", i);
    }
}

/* The full names are c++filt's. */
Test(names, demangles_cpp_and_both_kinds_of_rust)
{
    static const char *const cases[][3] = {
        {"_ZNSt6vectorIiSaIiEE2atEm", "std::vector<>::at",
         "std::vector<int, std::allocator<int> >::at(unsigned long)"},
        {"_ZN12_GLOBAL__N_113single_threadE", "(anonymous namespace)::single_thread",
         "(anonymous namespace)::single_thread"},
        {"_Z3maxIiET_S0_S0_", "max<>", "int max<int>(int, int)"},
        {"_ZN1A3runEv@plt", "A::run@plt", "A::run()@plt"},
        {"_ZN3app4work17h0123456789abcdefE", "app::work", "app::work::h0123456789abcdef"},
        {"_RNvCs1234_3app4work", "app::work", "app::work"},
        {"__dl__ZN6soinfo4linkEv", "[linker]soinfo::link", "[linker]soinfo::link()"},
        {"_Z1fv$0123456789abcdef0123456789abcdef", "f", "f()$0123456789abcdef0123456789abcdef"},
        {"_Znot_mangled", "_Znot_mangled", "_Znot_mangled"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        expect_name(cases[i][0], NAMES_SHORT, cases[i][1]);
        expect_name(cases[i][0], NAMES_FULL, cases[i][2]);
    }
}

Test(names, demangles_a_name_of_thousands_of_bytes)
{
    struct buffer mangled = {0};
    buffer_add_text(&mangled, "_ZN1KI");
    buffer_repeat(&mangled, "9Parameter", 300);
    buffer_add_text(&mangled, "E3runEv");
    expect_name(buffer_text(&mangled), NAMES_SHORT, "K<>::run");
    buffer_free(&mangled);
}

Test(own_code, is_told_by_source_then_module_and_namespace)
{
    static const struct {
        bool own;
        const char *name, *module, *file;
        enum frame_kind kind;
    } cases[] = {
        {true, "parse", "/srv/app"},
        {true, "sort.part.0", "/srv/app"},
        {false, "malloc", "/usr/lib/x86_64-linux-gnu/libc.so.6", "./malloc/malloc.c"},
        {false, "malloc", "/opt/toolchain/lib/libc.so.6"},
        {false, "memcpy@plt", "/srv/app"},
        {false, "schedule", "[kernel.kallsyms]", NULL, FRAME_KERNEL},
        {false, "std::vector<>::at", "/srv/app"},
        {false, "helper", "/srv/app", "/usr/include/c++/12/bits/stl_algo.h"},
        {true, "std::hash<>::operator()", "/srv/app", "/src/key.h"},
        {true, "<app::Key as core::hash::Hash>::hash", "/srv/app"},
        {true, "<&mut alloc::string::String as app::Sink>::put", "/srv/app"},
        {true, "<alloc::vec::Vec<T> as app::Score>::score", "/srv/app"},
        {false, "<str>::to_uppercase", "/srv/app"},
        {false, "<T as core::convert::From<T>>::from", "/srv/app"},
        {false, "runtime.newproc.abi0", "/srv/app", "./<autogenerated>"},
        {true, "main.(*T).Run", "/srv/app", "./<autogenerated>"},
        {false, "vtable chunks", "[JIT]", NULL, FRAME_JIT},
        {false, "SafepointBlob", "[JIT]", NULL, FRAME_JIT},
        {false, "py::dumps", "[JIT]", "/opt/py/lib/python3.12/json/encoder.py", FRAME_JIT},
        {false, "py::dumps", "[JIT]", "json/encoder.py", FRAME_JIT},
        {true, "py::score", "[JIT]", "shop/encoder.py", FRAME_JIT},
        {false, "<u8 as core::fmt::Debug>::fmt", "/srv/app"},
        {false, "serde::de::visit", "/srv/app", "/home/u/.cargo/registry/src/serde/de.rs"},
        {true, "main.(*Server).handle", "/srv/app", "/src/server.go"},
        {false, "net/http.(*conn).serve", "/srv/app", "/opt/go/src/net/http/server.go"},
        {false, "runtime.mallocgc", "/srv/app"},
        {true, "com.example.Cart.total", "[JIT app cache]", NULL, FRAME_JIT},
        {false, "java.util.HashMap.get", "[JIT]", NULL, FRAME_JIT},
        {true, "JS:*render /srv/app/view.js:3:1", "[JIT]", NULL, FRAME_JIT},
        {false, "JS:*map /srv/app/node_modules/lodash/map.js:3:1", "[JIT]", NULL, FRAME_JIT},
        {false, "JS:~emit node:events:466:44", "[JIT]", NULL, FRAME_JIT},
        {false, "scan_once", "/opt/py/lib/python3.11/lib-dynload/_json.so",
         "/build/Modules/_json.c"},
        {false, "uv_run", "/usr/local/bin/node"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct module module = {.path = cases[i].module};
        struct function function = {
            .name = cases[i].name, .module = &module, .file = cases[i].file, .kind = cases[i].kind};
        cr_expect_eq(function_is_own(&function, function.name, &(struct own_rules){0}),
                     cases[i].own, "%s", function.name);
    }
}

Test(own_code, of_an_android_app_is_what_is_in_its_makers_packages)
{
    struct own_rules rules = {.app = "com.example.shop.debug"};
    const char *const names[] = {"com.example.shop.Cart.total", "com.example.common.Money.add",
                                 "com.airbnb.lottie.Layer.draw", "com.examples.Other.run"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        struct function function = {names[i], &(struct module){.path = "/data/app/base.apk"},
                                    .kind = FRAME_INTERPRETED};
        cr_expect_eq(function_is_own(&function, names[i], &rules), i < 2, "%s", names[i]);
    }
}
