#include "render/common/remedies.h"

const char *remedy_for_frame_pointers(enum toolchain toolchain)
{
    switch (toolchain) {
    case TOOLCHAIN_C:
        return "build with `-fno-omit-frame-pointer`, or record with `--call-graph dwarf`";
    case TOOLCHAIN_RUST:
        return "build with `RUSTFLAGS=-Cforce-frame-pointers=yes`, or record with `--call-graph "
               "dwarf`";
    case TOOLCHAIN_JVM:
        return "start the JVM with `-XX:+PreserveFramePointer`";
    default:
        /* What lacks them is the interpreter or a C library, which few users build themselves. */
        return "record with `--call-graph dwarf`";
    }
}

const char *remedy_for_debug_info(enum toolchain toolchain)
{
    switch (toolchain) {
    case TOOLCHAIN_RUST:
        return "set `debug = 1` in its Cargo profile, or pass `-g` to rustc";
    case TOOLCHAIN_GO:
        return "build it without `-ldflags=-w`";
    default:
        return "build it with `-g`";
    }
}

const char *remedy_for_runtime_names(enum toolchain toolchain)
{
    switch (toolchain) {
    case TOOLCHAIN_PYTHON:
        return "run Python 3.12 or later with `-X perf`, or record with py-spy";
    case TOOLCHAIN_RUBY:
        return "record with rbspy";
    case TOOLCHAIN_DOTNET:
        return "set `DOTNET_PerfMapEnabled=3`";
    case TOOLCHAIN_NODE:
        return "run node with `--perf-basic-prof --interpreted-frames-native-stack`, and keep its "
               "`/tmp/perf-PID.map`";
    case TOOLCHAIN_JVM:
        return "start the JVM with `-XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit "
               "-XX:+PreserveFramePointer` and keep its `/tmp/perf-PID.map`, or record with JFR";
    default:
        return "have the program list the code that it generates in `/tmp/perf-PID.map`";
    }
}
