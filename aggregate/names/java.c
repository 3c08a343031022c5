/* Java, and the other languages of the JVM and of Android. */
#include "aggregate/names/languages.h"
#include "aggregate/names/signature.h"

// clang-format off
static const char *const LIBRARY_PACKAGES[] = {
    "java.", "javax.", "jakarta.", "jdk.", "sun.", "com.sun.", "kotlin.", "kotlinx.", "scala.", "groovy.",
    "clojure.", "android.", "androidx.", "com.android.internal.", "dalvik.", "libcore.", "dagger.",
    "com.google.android.material.", "com.google.android.gms.", "com.google.common.", "com.google.gson.",
    "com.google.protobuf.", "com.fasterxml.", "org.springframework.", "org.slf4j.", "org.junit.",
    "org.openjdk.jmh.", "io.netty.", "io.reactivex.", "okhttp3.", "okio.", "retrofit2.", NULL,
};

static const char *const STUBS[] = {
    "Interpreter", "call_stub", "InlineCacheBuffer", "vtable chunks", "vtable stub", "itable stub",
    "native signature handlers", "C1 temporary CodeBuffer", "flush_icache_stub", "VM_Version stub",
    "wrong_method_stub", "wrong_method_abstract_stub", "ic_miss_stub", "resolve_opt_virtual_call",
    "resolve_virtual_call", "resolve_static_call", "SafepointBlob", "DeoptimizationBlob", "UncommonTrapBlob",
    "ExceptionBlob", "MethodHandles adapters", "_new_instance_Java", "_new_array_Java",
    "_new_array_nozero_Java", "_rethrow_Java", "_complete_monitor_locking_Java", NULL,
};
static const char *const STUB_PREFIXES[] = {"StubRoutines", "I2C/C2I ", "jni_fast_Get", NULL};
static const char *const STUB_ENDINGS[] = {
    " Runtime1 stub", " throw_exception", "_barrier_slow", "_disjoint_arraycopy", NULL,
};

/* Owners of so many unrelated libraries that their name says nothing of whose code it is. */
static const char *const SHARED_DOMAINS[] = {
    "com.google.", "com.android.", "com.github.", "io.github.", "org.apache.", "com.facebook.", NULL,
};
// clang-format on

/* The JVM writes "long com.example.Cart.total(int)" in its perf map. */
bool java_shorten(struct span name, struct buffer *out)
{
    struct span arguments = span_last_parentheses(name), type, method;
    if (!arguments.size ||
        !span_split_last(span_head(name, name.size - arguments.size), " ", &type, &method) ||
        span_has(type, " ") || !span_has(method, "."))
        return false;
    signature_shorten(name, out);
    return true;
}

/* Agents spell java.util.List as "java/util/List" or "Ljava/util/List;". */
static bool is_in_package(struct span name, struct span package)
{
    if (span_has(name, ";:"))
        span_take(&name, "L");
    for (size_t i = 0; i < package.size; i++)
        if (i == name.size || (name.at[i] == '/' ? '.' : name.at[i]) != package.at[i])
            return false;
    return true;
}

bool java_is_stub(struct span name)
{
    for (const char *const *ending = STUB_ENDINGS; *ending; ending++)
        if (span_ends(name, *ending))
            return true;
    return span_is_any(name, STUBS) || span_starts_any(name, STUB_PREFIXES);
}

bool java_is_library(struct span name)
{
    /* Folded stacks cannot hold the semicolon of "Ljava/util/List;::add". */
    if (span_starts_any(name, (const char *const[]){"Ljava/", "Ljavax/", "Ljdk/", "Lsun/", NULL}))
        return true;
    for (const char *const *package = LIBRARY_PACKAGES; *package; package++)
        if (is_in_package(name, span_of(*package)))
            return true;
    return java_is_stub(name);
}

/* An app's id is often its main package with a suffix, and its makers' other packages lie beside
 * that one. So "com.example.shop.debug" stands for all of "com.example.". */
bool java_is_of_app(struct span name, struct span app)
{
    app = span_split(&app, ':'); /* What follows names one of its processes. */
    struct span rest = app;
    span_split(&rest, '.');
    span_split(&rest, '.');
    if (rest.size && !span_starts_any(app, SHARED_DOMAINS))
        return is_in_package(name, span_head(app, app.size - rest.size));
    return is_in_package(name, app);
}
