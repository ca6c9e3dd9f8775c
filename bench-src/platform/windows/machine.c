#include "platform/machine.h"

#include "platform/windows/win32.h"

#include "harness/outcome.h"
#include "platform/memory_limit.h"
#include "platform/page_cache.h"
#include "platform/system.h"

enum { GROUP_CPUS = 64, FIRST_BUILD_OF_11 = 22000 };

LONG NTAPI RtlGetVersion(RTL_OSVERSIONINFOEXW *version);

static const char *registered(const char *key, const char *name) {
    char text[256];
    DWORD size = sizeof text;
    if (RegGetValueA(HKEY_LOCAL_MACHINE, formatted("HARDWARE\\DESCRIPTION\\System\\%s", key), name,
                     RRF_RT_REG_SZ, NULL, text, &size) != ERROR_SUCCESS)
        return NULL;
    return formatted("%s", text);
}

static void add_cache(Machine *machine, const CACHE_RELATIONSHIP *found, int cpu) {
    bool is_ours = found->GroupMask.Group == cpu / GROUP_CPUS &&
                   (found->GroupMask.Mask >> (cpu % GROUP_CPUS) & 1);
    if (!is_ours || found->Type > CacheData || machine->cache_count == MOST_CACHES)
        return;
    static const char *const kinds[] = {
        [CacheUnified] = "Unified", [CacheInstruction] = "Instruction", [CacheData] = "Data"};
    machine->caches[machine->cache_count++] = (Cache){
        .kind = kinds[found->Type],
        .level = found->Level,
        .size_bytes = found->CacheSize,
        .line_bytes = found->LineSize,
        .cpu_count = (uint64_t)__builtin_popcountll(found->GroupMask.Mask),
    };
}

static void add_topology(Machine *machine, int cpu) {
    DWORD size = 0;
    GetLogicalProcessorInformationEx(RelationAll, NULL, &size);
    char *list = allocate(size + 1, 1);
    if (!GetLogicalProcessorInformationEx(RelationAll, (void *)list, &size))
        return;
    for (DWORD at = 0; at < size;) {
        const SYSTEM_LOGICAL_PROCESSOR_INFORMATION_EX *each = (const void *)(list + at);
        machine->cores += each->Relationship == RelationProcessorCore;
        machine->sockets += each->Relationship == RelationProcessorPackage;
        machine->nodes += each->Relationship == RelationNumaNode;
        if (each->Relationship == RelationCache)
            add_cache(machine, &each->Cache, cpu);
        at += each->Size;
    }
}

// Whether it is a guest is not known: Windows runs under its own hypervisor on most laptops.
Machine describe_machine(int cpu, const char *address) {
    (void)address;
    char hostname[256];
    DWORD size = sizeof hostname;
    RTL_OSVERSIONINFOEXW version = {.dwOSVersionInfoSize = sizeof version};
    RtlGetVersion(&version); // GetVersionEx() tells a program only of releases that it names
    unsigned long release = version.dwMajorVersion;
    if (release == 10 && version.dwBuildNumber >= FIRST_BUILD_OF_11)
        release = 11;
    bool is_server = version.wProductType != VER_NT_WORKSTATION;
    Machine machine = {
        .hostname = GetComputerNameExA(ComputerNameDnsHostname, hostname, &size)
                        ? formatted("%s", hostname)
                        : NULL,
        .os = wine_version() ? formatted("Wine %s, in place of Windows", wine_version())
              : is_server    ? "Windows Server"
                             : formatted("Windows %lu", release),
        .kernel = formatted("%lu.%lu.%lu", version.dwMajorVersion, version.dwMinorVersion,
                            version.dwBuildNumber),
        .system = registered("BIOS", "SystemProductName"),
        .cpu_model = registered("CentralProcessor\\0", "ProcessorNameString"),
        .virtualization = wine_version() ? "wine" : NULL,
        .logical_cpus = GetActiveProcessorCount(ALL_PROCESSOR_GROUPS),
        .total_bytes = machine_memory_bytes(),
        .available_bytes = available_memory_bytes(),
        .page_bytes = page_bytes(),
    };
    add_topology(&machine, cpu);
    return machine;
}
