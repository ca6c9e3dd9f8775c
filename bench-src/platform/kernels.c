#include "platform/kernels.h"

#include <string.h>

#include "harness/outcome.h"

enum { PREFETCH_BYTES = 512 };

// Every access is volatile, so the compiler can neither widen a loop nor swap it for libc's.
#define EACH_STEP(transfer, at)                                                                    \
    for (size_t part = transfer.size_bytes / transfer.streams, offset = 0; offset < part;          \
         offset += KERNEL_STEP_BYTES)                                                              \
        for (size_t at = offset, left = transfer.streams; left > 0; left--, at += part)
#define EACH_VALUE(type, i)                                                                        \
    _Pragma("GCC unroll 8") for (size_t i = 0; i < KERNEL_STEP_BYTES / sizeof(type); i++)
// A short way ahead, so that all the streams' lines together stay in the first cache.
#define PREFETCH(transfer, at)                                                                     \
    if (transfer.streams > 1)                                                                      \
    __builtin_prefetch(transfer.from + at + PREFETCH_BYTES, 0, 3)
#define LOAD(type, address, i) ((const volatile type *)(address))[i]
#define PLAIN_STORE(place, value) *(volatile __typeof__(value) *)(place) = value

// Compiles the loop twice, so that a single stream pays nothing for the others' bookkeeping.
#define DEFINE_LOOP(name, attributes)                                                              \
    attributes static inline __attribute__((always_inline)) uint64_t name##_loop(Transfer);        \
    attributes static uint64_t name(const Transfer *given) {                                       \
        if (given->streams > 1)                                                                    \
            return name##_loop(*given);                                                            \
        return name##_loop((Transfer){given->to, given->from, given->size_bytes, 1, given->word}); \
    }                                                                                              \
    attributes static inline uint64_t name##_loop(Transfer transfer)

#define DEFINE_READ(name, type, attributes)                                                        \
    DEFINE_LOOP(read_##name, attributes) {                                                         \
        type sums[2] = {0};                                                                        \
        EACH_STEP(transfer, at) {                                                                  \
            PREFETCH(transfer, at);                                                                \
            EACH_VALUE(type, i) sums[i % 2] += LOAD(type, transfer.from + at, i);                  \
        }                                                                                          \
        type both = sums[0] + sums[1];                                                             \
        uint64_t words[sizeof both / 8], sum = 0;                                                  \
        memcpy(words, &both, sizeof both);                                                         \
        for (size_t i = 0; i < sizeof both / 8; i++)                                               \
            sum += words[i];                                                                       \
        return sum;                                                                                \
    }

#define DEFINE_WRITE_AND_COPY(name, type, attributes, STORE)                                       \
    DEFINE_LOOP(write_##name, attributes) {                                                        \
        type value = (type){0} + transfer.word;                                                    \
        EACH_STEP(transfer, at) {                                                                  \
            EACH_VALUE(type, i) STORE((type *)(transfer.to + at) + i, value);                      \
        }                                                                                          \
        DRAIN_STORES();                                                                            \
        return 0;                                                                                  \
    }                                                                                              \
    DEFINE_LOOP(copy_##name, attributes) {                                                         \
        EACH_STEP(transfer, at) {                                                                  \
            PREFETCH(transfer, at);                                                                \
            EACH_VALUE(type, i) {                                                                  \
                type value = LOAD(type, transfer.from + at, i);                                    \
                STORE((type *)(transfer.to + at) + i, value);                                      \
            }                                                                                      \
        }                                                                                          \
        DRAIN_STORES();                                                                            \
        return 0;                                                                                  \
    }

// A non-temporal store goes round the cache, so the line is not read before it is written.
#define DEFINE_VECTOR_KERNELS(name, bytes, attributes, NON_TEMPORAL_STORE)                         \
    typedef uint64_t name##_vector __attribute__((vector_size(bytes), may_alias));                 \
    DEFINE_READ(name, name##_vector, attributes)                                                   \
    DEFINE_WRITE_AND_COPY(name, name##_vector, attributes, PLAIN_STORE)                            \
    DEFINE_WRITE_AND_COPY(name##_nt, name##_vector, attributes, NON_TEMPORAL_STORE)

#define VECTOR_KERNELS(name, is_supported)                                                         \
    {#name, is_supported, {read_##name, write_##name, copy_##name}}, {                             \
#name "_nt", is_supported, {                                                               \
            NULL, write_##name##_nt, copy_##name##_nt                                              \
        }                                                                                          \
    }

static bool always(void) {
    return true;
}

#ifdef __x86_64__
#include <cpuid.h>

#define DRAIN_STORES() __asm__ volatile("sfence" : : : "memory")
#define SSE_STREAM(place, value) __asm__ volatile("movntdq %1, %0" : "=m"(*(place)) : "x"(value))
#define AVX_STREAM(place, value) __asm__ volatile("vmovntdq %1, %0" : "=m"(*(place)) : "v"(value))

// The CPU must have the instructions, and the kernel must save their registers.
static bool has_extension(unsigned feature_bit, unsigned saved_registers) {
    unsigned eax, ebx, ecx, edx;
    if (!__get_cpuid(1, &eax, &ebx, &ecx, &edx) || !(ecx & bit_OSXSAVE))
        return false;
    __asm__ volatile("xgetbv" : "=a"(eax), "=d"(edx) : "c"(0));
    return (eax & saved_registers) == saved_registers &&
           __get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) && (ebx & feature_bit);
}

static bool has_avx2(void) {
    return has_extension(bit_AVX2, 0x06);
}

static bool has_avx512(void) {
    return has_extension(bit_AVX512F, 0xe6);
}

DEFINE_VECTOR_KERNELS(sse2, 16, , SSE_STREAM)
DEFINE_VECTOR_KERNELS(avx2, 32, __attribute__((target("avx2"))), AVX_STREAM)
DEFINE_VECTOR_KERNELS(avx512, 64, __attribute__((target("avx512f"))), AVX_STREAM)
#define WIDEST_FIRST                                                                               \
    VECTOR_KERNELS(avx512, has_avx512), VECTOR_KERNELS(avx2, has_avx2), VECTOR_KERNELS(sse2, always)

#else
#define DRAIN_STORES() __asm__ volatile("dmb ishst" : : : "memory")
// Only pairs of registers can be stored past the cache, so a value is two NEON registers.
typedef uint64_t Register __attribute__((vector_size(16)));
#define NEON_STREAM(place, value)                                                                  \
    __asm__ volatile("stnp %q1, %q2, %0"                                                           \
                     : "=Q"(*(place))                                                              \
                     : "w"((Register){value[0], value[1]}), "w"((Register){value[2], value[3]}))

DEFINE_VECTOR_KERNELS(neon, 32, , NEON_STREAM)
#define WIDEST_FIRST VECTOR_KERNELS(neon, always)
#endif

DEFINE_READ(scalar, uint64_t, )
DEFINE_WRITE_AND_COPY(scalar, uint64_t, , PLAIN_STORE)

static uint64_t write_libc(const Transfer *transfer) {
    memset(transfer->to, (int)(transfer->word & 0xff), transfer->size_bytes);
    return 0;
}

static uint64_t copy_libc(const Transfer *transfer) {
    memcpy(transfer->to, transfer->from, transfer->size_bytes);
    return 0;
}

static const Kernel KERNELS[] = {
    WIDEST_FIRST,
    {"scalar", always, {read_scalar, write_scalar, copy_scalar}},
    {"libc", always, {NULL, write_libc, copy_libc}},
};

const Kernel *kernel_named(const char *name, enum Operation operation) {
    char valid[256] = "vector, vector_nt";
    for (size_t i = 0; i < sizeof KERNELS / sizeof *KERNELS; i++) {
        const Kernel *kernel = &KERNELS[i];
        const char *alias = strstr(kernel->name, "_nt") ? "vector_nt" : "vector";
        list_append(valid, sizeof valid, kernel->name);
        if (strcmp(name, kernel->name) != 0 &&
            (strcmp(name, alias) != 0 || !kernel->is_supported()))
            continue;
        if (!kernel->is_supported())
            skip("this CPU cannot run the %s kernel", name);
        if (!kernel->run[operation])
            bad_usage("the %s kernel only writes and copies", name);
        return kernel;
    }
    bad_usage("unknown kernel '%s'. Valid choices: %s", name, valid);
}
