#include "aggregate/names/runtime_code.h"

#include "aggregate/base/path.h"
#include "aggregate/names/script.h"
#include "aggregate/names/toolchain.h"

// clang-format off
/* For inputs with no modules. */
static const char *const HOST_PREFIXES[] = {
    "v8::", "node::", "Builtins_", "_Py", "PyEval_", "PyObject_", "Py_", "pymain_", "JavaCalls::", NULL,
};

/* The JVM's Interpreter and V8's InterpreterEntryTrampoline are not here. Each stands for a guest that has
 * no name, so its time is not that of the guest above it. */
static const char *const GLUE_PREFIXES[] = {
    "_PyEval_EvalFrame", "_PyEval_Vector", "py_trampoline_evaluator", "_TAIL_CALL_", "PyObject_Vectorcall",
    "_PyObject_Vectorcall", "_PyFunction_Vectorcall", "_PyObject_MakeTpCall", "PyObject_Call", "_PyObject_Call",
    "cfunction_call", "cfunction_vectorcall", "method_vectorcall", "BytecodeHandler:",
    "v8::internal::FunctionCallbackArguments::Call", "v8::internal::Builtin_HandleApiCall",
    "v8::internal::(anonymous namespace)::HandleApiCallHelper", NULL,
};
static const char *const V8_GLUE_PREFIXES[] = {
    "CEntry_", "Call", "Construct", "JSConstructStub", "Baseline", "AdaptorWith", "InterpreterPushArgs", NULL,
};

static const char *const COLLECTORS[] = {
    /* The JVM */
    "ConcurrentGCThread::", "GangWorker::", "G1EvacuateRegionsBaseTask::", "G1CMConcurrentMarkingTask::",
    "VM_G1", "VM_GenCollect", "VM_ParallelGC",
    "G1CollectedHeap::do_collection", "JVM_GC",
    /* Android */
    "art::gc::collector::", "art::gc::Heap::CollectGarbage",
    /* V8 */
    "(garbage collector)", "v8::internal::Heap::CollectGarbage", "v8::internal::ScavengerCollector::",
    "v8::internal::ConcurrentMarking::", "v8::internal::IncrementalMarking::", "v8::internal::Sweeper::",
    "v8::internal::MarkCompactCollector::", "v8::internal::PointersUpdatingJob::",
    "v8::internal::PageEvacuationJob::", "v8::internal::ArrayBufferSweeper::",
    /* Python */
    "gc_collect_main", "gc_collect_with_callback", "_PyGC_Collect", "_Py_RunGC",
    /* Go */
    "runtime.gcBgMarkWorker", "runtime.gcAssistAlloc", "runtime.gcDrain", "runtime.gcStart", "runtime.bgsweep",
    "runtime.bgscavenge",
    /* .NET and OCaml */
    "WKS::gc_heap::garbage_collect", "SVR::gc_heap::gc_thread", "caml_minor_collection", "caml_empty_minor_heap",
    "caml_major_collection_slice", NULL,
};
static const char *const COLLECTOR_THREADS[] = {
    "GC Thread#", "G1 Conc#", "G1 Refine#", "G1 Main Marker", "ZWorker", "HeapTaskDaemon", NULL,
};

static const char *const COMPILERS[] = {
    "CompileBroker::", "art::jit::JitCompileTask::Run", "art::jit::Jit::CompileMethod", "v8::internal::Compiler::",
    "v8::internal::compiler::", "v8::internal::OptimizingCompileDispatcher::", "v8::internal::maglev::",
    "v8::internal::baseline::", "_PyAST_Compile", "_PyPegen_run_parser", "CILJit::compileMethod",
    "[libclrjit.so]", NULL,
};
static const char *const COMPILER_THREADS[] = {"C1 CompilerThre", "C2 CompilerThre", "Jit thread pool", NULL};
// clang-format on

static bool is_glue(struct span name)
{
    if (span_take(&name, "Builtins_") || span_take(&name, "Builtin:"))
        return span_starts_any(name, V8_GLUE_PREFIXES) || span_ends(name, "Handler");
    return span_starts_any(name, GLUE_PREFIXES);
}

static bool is_host(const struct function *function, struct span name)
{
    if (java_is_stub(name) || span_starts(name, "Builtin:"))
        return !function->module || function->kind == FRAME_JIT;
    if (!function->module)
        return span_starts_any(name, HOST_PREFIXES);
    return toolchain_of_runtime(function->module) != TOOLCHAIN_C;
}

enum runtime_role runtime_role_of(const struct function *function, struct span name)
{
    /* py-spy names native frames as it does Python's. */
    static const char *const native_endings[] = {"c", "h", "cc", "cpp", "hpp", "rs", NULL};
    bool is_native = function->file && path_has_ending(span_of(function->file), native_endings);
    if (function_is_script(function) && !is_native)
        return RUNTIME_GUEST;
    if (javascript_is_builtin(name))
        return RUNTIME_GUEST;
    /* sorted() and its like call back into the script, and are callers that its author knows. */
    if (span_starts(name, "builtin_") && !span_starts(name, "builtin_exec") &&
        !span_starts(name, "builtin___"))
        return RUNTIME_UNRELATED;
    if (is_glue(name))
        return RUNTIME_GLUE;
    if (is_host(function, name))
        return RUNTIME_HOST;
    bool is_managed = function->kind == FRAME_JIT || function->kind == FRAME_INTERPRETED;
    return is_managed && function->name && !javascript_is_library(name) ? RUNTIME_GUEST
                                                                        : RUNTIME_UNRELATED;
}

static enum chore find_chore(struct span name, const char *const *collectors,
                             const char *const *compilers)
{
    if (span_starts_any(name, collectors))
        return CHORE_GARBAGE_COLLECTION;
    return span_starts_any(name, compilers) ? CHORE_COMPILATION : CHORE_NONE;
}

enum chore chore_of_function(struct span name)
{
    return find_chore(name, COLLECTORS, COMPILERS);
}

enum chore chore_of_thread(struct span name)
{
    return find_chore(name, COLLECTOR_THREADS, COMPILER_THREADS);
}
