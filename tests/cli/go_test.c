/* Stripped Go programs. */
#include <stdlib.h>

#include "src/symbolize/go/go_table.h"
#include "tests/support/recorder.h"

SHELL_SUITE(go);

static const char SOURCE[] = "package main\n"
                             "func mix(h, i uint64) uint64 {\n"
                             "    return (h*h + i) % 1000003\n"
                             "}\n"
                             "//go:noinline\n"
                             "func work(n uint64) (h uint64) {\n"
                             "    for i := uint64(0); i < n; i++ {\n"
                             "        h = mix(h, i)\n"
                             "    }\n"
                             "    return\n"
                             "}\n"
                             "func main() { println(work(9)) }\n";

static uint64_t listed_address(const char *line)
{
    return strtoull(
        must_run(text("awk '$1 ~ /^main.go:%s/ && !seen++ { print $2 }' listing", line)), NULL, 16);
}

/* Go's objdump gives no lines for a position-independent program, but the function is the same. */
static uint64_t address_of_line(int line)
{
    return symbol_address("app", "main.work") + listed_address(text("%d$", line)) -
           listed_address("");
}

Test(go, a_stripped_program_keeps_its_names_calls_and_lines)
{
    need_program("go");
    write_file("main.go", SOURCE);
    must_run("go build -o app main.go && go tool objdump -s main.work app >listing");
    for (const char *const *mode = (const char *const[]){"exe", "pie", NULL}; *mode; mode++) {
        must_run(text("go build -buildmode=%s -o app main.go", *mode));
        struct recorder r = {0};
        add_binary(&r, "app", "/app", 0);
        add_sample(&r, 1, .ip = address_of_line(3), .period = 5);
        add_sample(&r, 2, .ip = address_of_line(10), .period = 1);
        save_recording(&r, "in");
        expect_output("strip app && flamefold fold in --symfs . --group none",
                      "main.work 1\nmain.work;main.mix 5\n");
        expect_output("flamefold fold in --symfs . --group none --no-inline", "main.work 6\n");
        expect_output(
            "flamefold report in --symfs . --json | "
            "jq -r '.lines[] | \"\\(.function) \\(.file | sub(\".*/\"; \"\")):\\(.line)\"'",
            "main.mix main.go:3\nmain.work main.go:10\n");
    }
}

/* One function of 16 bytes at `text`, laid out as by Go 1.20. It starts on line 7 of a.go, and its
 * second half is on line 9. */
static void write_table(uint64_t text)
{
    struct recorder out = {0};
    const uint64_t words[] = {0x08010000fffffff1, 1, 1, text, 72, 80, 88, 96, 112};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        put(&out, &out.data, words[i], 8);
    buffer_add(&out.data,
               "main.f\0\0"
               "\0\0\0\0\0\0\0\0"
               "a.go\0\0\0\0"
               "\0\2\20\0\20\10\4\10\0\0\0\0\0\0\0\0",
               40);
    const uint32_t function[] = {0, 12, 32, 0, 0, 0, 0, 0, 1, 4, 0, 0, 7, 0};
    for (size_t i = 0; i < COUNT_OF(function); i++)
        put(&out, &out.data, function[i], 4);
    write_bytes("table", buffer_span(&out.data));
    buffer_free(&out.data);
}

Test(go, the_table_of_a_newer_version)
{
    write_table(0x1000);
    struct go_table table = go_table_read(cursor_little_endian(read_bytes("table")));
    struct go_frames frames = {0};
    for (uint64_t offset = 0; offset < 16; offset++) {
        go_table_locate(&table, 0x1000 + offset, &frames);
        cr_assert(frames.count == 1 && span_is(frames.items[0].name, "main.f") &&
                  span_is(frames.items[0].file, "a.go"));
        cr_assert(frames.items[0].start_line == 7 && frames.items[0].line == (offset < 8 ? 7 : 9));
    }
    for (const uint64_t *outside = (const uint64_t[]){0xfff, 0x1010, 0x1020, 0}; *outside;
         outside++) {
        go_table_locate(&table, *outside, &frames);
        cr_assert_eq(frames.count, 0);
    }
    free(frames.items);
}

/* As from Go 1.26, with cgo: the header has no address, and C's code comes before Go's. */
Test(go, the_runtimes_own_data_tells_where_the_code_starts)
{
    write_table(0);
    write_file("app.s", ".text; .globl _start; _start: .skip 32; go_code: .skip 16\n"
                        ".section .gopclntab, \"a\"; .balign 8; table: .incbin \"table\"\n"
                        ".data; .balign 8; .quad 1, table, table + 72; .skip 20 * 8; .quad "
                        "go_code; .skip 20 * 8\n");
    must_run("as app.s -o app.o && ld -z noseparate-code -z max-page-size=4096 app.o -o app");
    struct recorder r = {0};
    add_binary(&r, "app", "/app", 0);
    add_sample(&r, 1, .ip = symbol_address("app", "_start"), .period = 1);
    add_sample(&r, 2, .ip = symbol_address("app", "go_code"), .period = 2);
    save_recording(&r, "in");
    expect_output("strip app && flamefold fold in --symfs . --group none", "[app] 1\nmain.f 2\n");
}
