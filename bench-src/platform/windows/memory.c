#include "platform/windows/win32.h"

#include "platform/memory_limit.h"
#include "platform/page_cache.h"
#include "platform/pages.h"

enum { MOST_REGIONS = 256, GRANULARITY_BYTES = 1 << 16 };

// A child maps each at the same address, so they lie where Windows itself puts nothing.
static char *next_address = (char *)(UINT64_C(1) << 44);
static struct {
    HANDLE section;
    void *start;
} regions[MOST_REGIONS];

static MEMORYSTATUSEX memory_status(void) {
    MEMORYSTATUSEX status = {.dwLength = sizeof status};
    CHECK_WINDOWS(GlobalMemoryStatusEx(&status));
    return status;
}

uint64_t machine_memory_bytes(void) {
    return memory_status().ullTotalPhys;
}

uint64_t available_memory_bytes(void) {
    return memory_status().ullAvailPhys;
}

bool has_several_memory_nodes(void) {
    ULONG highest;
    return GetNumaHighestNodeNumber(&highest) && highest > 0;
}

uint64_t page_bytes(void) {
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    return system.dwPageSize;
}

char *map_untouched(uint64_t size_bytes) {
    return CHECK_WINDOWS(VirtualAlloc(NULL, size_bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE));
}

static HANDLE section_of(HANDLE file, DWORD protection, uint64_t size_bytes) {
    return CHECK_WINDOWS(CreateFileMappingA(file, NULL, protection, (DWORD)(size_bytes >> 32),
                                            (DWORD)size_bytes, NULL));
}

static void *map_file(int fd, DWORD protection, DWORD access, uint64_t size_bytes) {
    HANDLE section = section_of(handle_of(fd), protection, size_bytes);
    void *start = CHECK_WINDOWS(MapViewOfFile(section, access, 0, 0, size_bytes));
    CHECK_WINDOWS(CloseHandle(section));
    return start;
}

char *map_without_readahead(int fd, uint64_t size_bytes) {
    forbid_readahead(fd);
    return map_file(fd, PAGE_READONLY, FILE_MAP_READ, size_bytes);
}

void *map_shared_file(int fd, size_t size_bytes) {
    return map_file(fd, PAGE_READWRITE, FILE_MAP_WRITE, size_bytes);
}

static size_t region_at(const void *start) {
    size_t at = 0;
    while (at < MOST_REGIONS && regions[at].start != start)
        at++;
    return at;
}

static void *map_region(size_t at) {
    return CHECK_WINDOWS(
        MapViewOfFileEx(regions[at].section, FILE_MAP_WRITE, 0, 0, 0, regions[at].start));
}

void *map_shared(size_t size_bytes) {
    size_t at = region_at(NULL);
    if (at == MOST_REGIONS)
        fail("a round has more than %d regions of shared memory", MOST_REGIONS);
    regions[at].section = section_of(INVALID_HANDLE_VALUE, PAGE_READWRITE, size_bytes);
    regions[at].start = next_address;
    next_address += (size_bytes / GRANULARITY_BYTES + 1) * GRANULARITY_BYTES;
    return map_region(at);
}

void unmap(void *start, uint64_t) {
    MEMORY_BASIC_INFORMATION memory;
    CHECK_WINDOWS(VirtualQuery(start, &memory, sizeof memory));
    CHECK_WINDOWS(memory.Type == MEM_PRIVATE ? VirtualFree(start, 0, MEM_RELEASE)
                                             : UnmapViewOfFile(start));
    size_t at = region_at(start);
    if (at < MOST_REGIONS) {
        CHECK_WINDOWS(CloseHandle(regions[at].section));
        regions[at].start = NULL;
    }
}

void hand_over_shared_memory(HANDLE child, int pipe_fd) {
    __typeof__(regions) theirs;
    memcpy(theirs, regions, sizeof regions);
    for (size_t at = 0; at < MOST_REGIONS; at++)
        if (regions[at].start)
            theirs[at].section = handle_for(child, regions[at].section);
    write_exactly(pipe_fd, theirs, sizeof theirs);
    write_exactly(pipe_fd, &next_address, sizeof next_address);
}

void take_over_shared_memory(int pipe_fd) {
    read_exactly(pipe_fd, regions, sizeof regions);
    read_exactly(pipe_fd, &next_address, sizeof next_address);
    for (size_t at = 0; at < MOST_REGIONS; at++)
        if (regions[at].start)
            map_region(at);
}
