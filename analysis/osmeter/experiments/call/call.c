// Procedure calls. Each callee returns one more than the sum of its arguments, so the caller's
// total shows how many calls really happened and that each got its arguments.
#include "harness/bench.h"

// LIST_n(F) is F(0), ..., F(n-1).
#define LIST_0(F)
#define LIST_1(F) F(0)
#define LIST_2(F) LIST_1(F), F(1)
#define LIST_3(F) LIST_2(F), F(2)
#define LIST_4(F) LIST_3(F), F(3)
#define LIST_5(F) LIST_4(F), F(4)
#define LIST_6(F) LIST_5(F), F(5)
#define LIST_7(F) LIST_6(F), F(6)
#define PARAMETER(n) uint64_t a##n
#define ARGUMENT(n) i
#define AS_O0 UNOPTIMISED
#define AS_O2

// The sum of 0 to count - 1, modulo 2^64.
static uint64_t sum_below(uint64_t count) {
    return count % 2 ? (count - 1) / 2 * count : count / 2 * (count - 1);
}

#define DEFINE_CALL(opt, n, sum, ...)                                                              \
    REAL_FUNCTION AS_##opt static uint64_t callee_##opt##_##n(__VA_ARGS__) {                       \
        CLOBBER_MEMORY(); /* or the call could be hoisted out of the loop */                       \
        return 1 + sum;                                                                            \
    }                                                                                              \
    REAL_FUNCTION AS_##opt static void caller_##opt##_##n(void *returns, uint64_t count) {         \
        uint64_t total = 0;                                                                        \
        _Pragma("GCC unroll 1") for (uint64_t i = 0; i < count; i++) total +=                      \
            callee_##opt##_##n(LIST_##n(ARGUMENT));                                                \
        *(uint64_t *)returns += total - n * sum_below(count);                                      \
    }

#define DEFINE_CALLS(opt)                                                                          \
    DEFINE_CALL(opt, 0, 0, void)                                                                   \
    DEFINE_CALL(opt, 1, a0, LIST_1(PARAMETER))                                                     \
    DEFINE_CALL(opt, 2, a0 + a1, LIST_2(PARAMETER))                                                \
    DEFINE_CALL(opt, 3, a0 + a1 + a2, LIST_3(PARAMETER))                                           \
    DEFINE_CALL(opt, 4, a0 + a1 + a2 + a3, LIST_4(PARAMETER))                                      \
    DEFINE_CALL(opt, 5, a0 + a1 + a2 + a3 + a4, LIST_5(PARAMETER))                                 \
    DEFINE_CALL(opt, 6, a0 + a1 + a2 + a3 + a4 + a5, LIST_6(PARAMETER))                            \
    DEFINE_CALL(opt, 7, a0 + a1 + a2 + a3 + a4 + a5 + a6, LIST_7(PARAMETER))                       \
    static Body *const callers_##opt[] = {caller_##opt##_0, caller_##opt##_1, caller_##opt##_2,    \
                                          caller_##opt##_3, caller_##opt##_4, caller_##opt##_5,    \
                                          caller_##opt##_6, caller_##opt##_7};

DEFINE_CALLS(O0)
DEFINE_CALLS(O2)

// The callers' loops, without the call.
REAL_FUNCTION UNOPTIMISED static void baseline_O0(void *unused, uint64_t count) {
    (void)unused;
    uint64_t total = 0;
    for (uint64_t i = 0; i < count; i++)
        total += 1;
    KEEP(total);
}

REAL_FUNCTION static void baseline_O2(void *unused, uint64_t count) {
    (void)unused;
    uint64_t total = 0;
    for (uint64_t i = 0; i < count; i++) {
        OPAQUE(i);
        total += i;
    }
    KEEP(total);
}

// The structure is not changed between calls: a fresh store would stall the copy that follows.
#define DEFINE_STRUCT_CALL(bytes)                                                                  \
    typedef struct {                                                                               \
        uint64_t words[bytes / 8];                                                                 \
    } Struct##bytes;                                                                               \
    REAL_FUNCTION static uint64_t callee_struct_##bytes(Struct##bytes value) {                     \
        CLOBBER_MEMORY();                                                                          \
        return value.words[bytes / 8 - 1];                                                         \
    }                                                                                              \
    REAL_FUNCTION static void caller_struct_##bytes(void *returns, uint64_t count) {               \
        Struct##bytes value = {.words[bytes / 8 - 1] = 1};                                         \
        KEEP(&value);                                                                              \
        uint64_t total = 0;                                                                        \
        _Pragma("GCC unroll 1") for (uint64_t i = 0; i < count; i++) total +=                      \
            callee_struct_##bytes(value);                                                          \
        *(uint64_t *)returns += total;                                                             \
    }

DEFINE_STRUCT_CALL(8)
DEFINE_STRUCT_CALL(16)
DEFINE_STRUCT_CALL(32)
DEFINE_STRUCT_CALL(64)
DEFINE_STRUCT_CALL(128)

static void measure(const Series *series) {
    Body *const struct_callers[] = {caller_struct_8, caller_struct_16, caller_struct_32,
                                    caller_struct_64, caller_struct_128};
    Body *caller, *baseline = baseline_O2;
    if (series_text_or(series, "bytes", NULL)) {
        caller = struct_callers[SERIES_CHOICE(series, "bytes", "8", "16", "32", "64", "128")];
    } else if (SERIES_CHOICE(series, "opt", "O0", "O2") == 0) {
        caller = callers_O0[series_number_in(series, "args", 0, 7)];
        baseline = baseline_O0;
    } else {
        caller = callers_O2[series_number_in(series, "args", 0, 7)];
    }
    uint64_t returns = 0;
    time_against(caller, baseline, &returns, series_budget_ns(series));
    sample_count("returns", returns);
}

EXPERIMENT(call, .summary = "A procedure call with arguments, or a structure by value",
           .example = "args=0 opt=O2", .options = "bytes=", .measure = measure)
