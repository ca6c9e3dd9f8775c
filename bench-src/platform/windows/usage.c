// Every process has had page faults and every thread a switch, so a zero is a count that is not
// kept, as under Wine.
#include "platform/windows/win32.h"

#include <psapi.h>
#include <winternl.h>

#include "platform/fallback/fallback.h"
#include "platform/mounts.h"

static PROCESS_MEMORY_COUNTERS memory_counts(void) {
    PROCESS_MEMORY_COUNTERS counts;
    CHECK_WINDOWS(GetProcessMemoryInfo(GetCurrentProcess(), &counts, sizeof counts));
    return counts;
}

uint64_t process_resident_bytes(void) {
    return memory_counts().WorkingSetSize;
}

static uint64_t cpu_ns_of(HANDLE task, __typeof__(GetProcessTimes) *get_times) {
    FILETIME unused, kernel, user;
    CHECK_WINDOWS(get_times(task, &unused, &unused, &kernel, &user));
    uint64_t high = (uint64_t)kernel.dwHighDateTime + user.dwHighDateTime;
    return ((high << 32) + kernel.dwLowDateTime + user.dwLowDateTime) * 100;
}

// GetProcessIoCounters() is no evidence: it counts reads that the cache answers too.
Usage usage_now(void) {
    Usage usage = {.cpu_ns = cpu_ns_of(GetCurrentProcess(), GetProcessTimes)};
    const char *folder = series_text_or(settings(), "data_dir", NULL);
    usage.has_volume = folder && count_disk_read_bytes(folder, &usage.volume_read_bytes);
    usage.minor_faults = memory_counts().PageFaultCount;
    usage.lacks = (usage.minor_faults ? FAULT_KINDS : FAULT_COUNT) | SWITCH_COUNT | DEVICE_COUNT;
    return usage;
}

Usage usage_of_thread(void) {
    return (Usage){.cpu_ns = cpu_ns_of(GetCurrentThread(), GetThreadTimes),
                   .lacks = FAULT_COUNT | SWITCH_COUNT | DEVICE_COUNT};
}

// Our entry in the list of all processes, from which Windows's own monitors take these counts.
// Microsoft documents their fields only as reserved; they have not moved since Windows 7. The
// caller frees the list. NULL if it cannot be had.
static const SYSTEM_PROCESS_INFORMATION *own_entry(char **list) {
    enum { ROOM_TO_GROW_BYTES = 1 << 16 };
    ULONG size_bytes = 0;
    NtQuerySystemInformation(SystemProcessInformation, NULL, 0, &size_bytes);
    *list = allocate(size_bytes += ROOM_TO_GROW_BYTES, 1);
    if (!NT_SUCCESS(NtQuerySystemInformation(SystemProcessInformation, *list, size_bytes, NULL)))
        return NULL;
    for (const char *at = *list;;) {
        const SYSTEM_PROCESS_INFORMATION *process = (const void *)at;
        if ((uintptr_t)process->UniqueProcessId == GetCurrentProcessId())
            return process;
        if (!process->NextEntryOffset)
            return NULL;
        at += process->NextEntryOffset;
    }
}

bool count_hard_faults(uint64_t *faults) {
    char *list;
    const SYSTEM_PROCESS_INFORMATION *process = own_entry(&list);
    bool counted = process && process->VirtualMemoryCounters.PageFaultCount;
    *faults = counted ? process->Reserved[1].LowPart : 0; // HardFaultCount
    free(list);
    return counted;
}

bool count_switches(bool, uint64_t *switches) {
    char *list;
    const SYSTEM_PROCESS_INFORMATION *process = own_entry(&list);
    *switches = 0;
    for (ULONG i = 0; process && i < process->NumberOfThreads; i++) {
        const SYSTEM_THREADS *thread = (const SYSTEM_THREADS *)(process + 1) + i;
        if ((uintptr_t)thread->ClientId.UniqueThread == GetCurrentThreadId())
            *switches = thread->ContextSwitchCount;
    }
    free(list);
    return *switches > 0;
}

_Static_assert(sizeof(SYSTEM_PROCESS_INFORMATION) == 256 && sizeof(SYSTEM_THREADS) == 80,
               "the threads follow their process, at the sizes that 64-bit Windows gives both");
