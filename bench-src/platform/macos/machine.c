#include "platform/machine.h"

#include <sys/sysctl.h>
#include <unistd.h>

#include "harness/outcome.h"
#include "platform/memory_limit.h"

// Some have 32 bits and some 64. Both architectures put the low bits first.
static uint64_t number_named(const char *name) {
    uint64_t value = 0;
    size_t size = sizeof value;
    return sysctlbyname(name, &value, &size, NULL, 0) == 0 ? value : 0;
}

static const char *text_named(const char *name) {
    char text[256] = "";
    size_t size = sizeof text - 1;
    return sysctlbyname(name, text, &size, NULL, 0) == 0 ? formatted("%s", text) : NULL;
}

// On Apple's processors the plain names give the efficiency cores' caches, and level 0 is fastest.
static void add_cache(Machine *machine, uint64_t level, const char *kind, const char *name) {
    uint64_t sharers[16] = {0}; // by level
    size_t size = sizeof sharers;
    sysctlbyname("hw.cacheconfig", sharers, &size, NULL, 0);
    uint64_t fast_bytes = number_named(formatted("hw.perflevel0.%scachesize", name));
    uint64_t fast_sharers = number_named(formatted("hw.perflevel0.cpusper%s", name));
    Cache cache = {
        .kind = kind,
        .level = level,
        .size_bytes = fast_bytes ? fast_bytes : number_named(formatted("hw.%scachesize", name)),
        .line_bytes = number_named("hw.cachelinesize"),
        .cpu_count = fast_sharers ? fast_sharers : sharers[level],
    };
    if (cache.size_bytes)
        machine->caches[machine->cache_count++] = cache;
}

Machine describe_machine(int cpu, const char *address) {
    (void)cpu, (void)address;
    const char *version = text_named("kern.osproductversion");
    Machine machine = {
        .hostname = text_named("kern.hostname"),
        .os = version ? formatted("macOS %s", version) : "macOS",
        .kernel = text_named("kern.osrelease"),
        .system = text_named("hw.model"),
        .cpu_model = text_named("machdep.cpu.brand_string"),
        .virtualization = number_named("sysctl.proc_translated") ? "rosetta"
                          : number_named("kern.hv_vmm_present")  ? "vm"
                                                                 : "none",
        .logical_cpus = number_named("hw.logicalcpu"),
        .cores = number_named("hw.physicalcpu"),
        .sockets = number_named("hw.packages"),
        .total_bytes = machine_memory_bytes(),
        .available_bytes = available_memory_bytes(),
        .page_bytes = (uint64_t)getpagesize(),
    };
    add_cache(&machine, 1, "Data", "l1d");
    add_cache(&machine, 1, "Instruction", "l1i");
    add_cache(&machine, 2, "Unified", "l2");
    add_cache(&machine, 3, "Unified", "l3");
    return machine;
}
