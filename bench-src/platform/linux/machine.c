// Only what a kit fits its plan by, and what is known without /proc and /sys. The rest of a Linux
// machine is described from a copy of those: see system_paths.h.
#include "platform/machine.h"

#include <ifaddrs.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sysinfo.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "harness/outcome.h"
#include "peer/address.h"
#include "platform/memory_limit.h"
#include "platform/procfs.h"

static void keep_first(char *line, void *state) {
    char **first = state;
    if (!*first)
        *first = formatted("%.*s", (int)strcspn(line, "\n"), line);
}

static const char *line_of(const char *folder, const char *name) {
    char *first = NULL;
    each_line(formatted("%s/%s", folder, name), keep_first, &first);
    return first ? first : "";
}

static uint64_t number_in(const char *folder, const char *name) {
    return strtoull(line_of(folder, name), NULL, 10);
}

// Of a list such as 0-3,8.
static uint64_t count_listed(const char *list) {
    uint64_t count = 0;
    for (char *end; *list >= '0' && *list <= '9'; list = end + (*end == ',')) {
        uint64_t first = strtoull(list, &end, 10);
        count += *end == '-' ? strtoull(end + 1, &end, 10) - first + 1 : 1;
    }
    return count;
}

static void add_caches(Machine *machine, int cpu) {
    for (int index = 0; index < MOST_CACHES; index++) {
        char *folder = formatted("/sys/devices/system/cpu/cpu%d/cache/index%d", cpu, index);
        Cache cache = {
            .kind = line_of(folder, "type"),
            .level = number_in(folder, "level"),
            .size_bytes = number_in(folder, "size") * 1024,
            .line_bytes = number_in(folder, "coherency_line_size"),
            .cpu_count = count_listed(line_of(folder, "shared_cpu_list")),
        };
        if (*cache.kind && cache.level && cache.size_bytes)
            machine->caches[machine->cache_count++] = cache;
    }
}

static void add_memory(Machine *machine) {
    uint64_t size_kib;
    if (read_labelled_number("/proc/meminfo", "MemTotal:", &size_kib)) {
        machine->total_bytes = size_kib * 1024;
        uint64_t usable_bytes = usable_memory_bytes();
        machine->limit_bytes = usable_bytes < machine->total_bytes ? usable_bytes : 0;
        if (read_labelled_number("/proc/meminfo", "MemAvailable:", &size_kib))
            machine->available_bytes = size_kib * 1024;
    } else {
        struct sysinfo memory;
        CHECK(sysinfo(&memory));
        machine->total_bytes = (uint64_t)memory.totalram * memory.mem_unit;
        // The file cache is not counted here, and much of it could be had.
        uint64_t free_bytes = (uint64_t)memory.freeram * memory.mem_unit;
        uint64_t half_bytes = machine->total_bytes / 2;
        machine->available_bytes = free_bytes > half_bytes ? free_bytes : half_bytes;
    }
    const char *huge_pages = line_of("/sys/kernel/mm/transparent_hugepage", "enabled");
    machine->huge_pages = *huge_pages && !strstr(huge_pages, "[never]");
    machine->page_bytes = (uint64_t)CHECK(sysconf(_SC_PAGESIZE));
    for (int node = 0; node < 1024; node++) {
        char *path = formatted("/sys/devices/system/node/node%d/cpulist", node);
        machine->nodes += access(path, F_OK) == 0;
        free(path);
    }
}

static void notice_hypervisor(char *line, void *state) {
    if (strncmp(line, "flags", 5) == 0 && strstr(line, " hypervisor"))
        ((Machine *)state)->virtualization = "vm";
}

static const char *interface_with(Address address) {
    struct ifaddrs *all;
    const char *name = NULL;
    if (getifaddrs(&all) < 0)
        return NULL;
    for (const struct ifaddrs *each = all; each; each = each->ifa_next)
        if (each->ifa_addr && address_same_host((const Address *)each->ifa_addr, &address))
            name = formatted("%.*s", (int)strcspn(each->ifa_name, ":"), each->ifa_name);
    freeifaddrs(all);
    return name;
}

Machine describe_machine(int cpu, const char *address) {
    struct utsname names;
    CHECK(uname(&names));
    Machine machine = {
        .hostname = formatted("%s", names.nodename),
        .os = "Linux",
        .kernel = formatted("%s", names.release),
        .interface = address ? interface_with(address_parse("the address", address)) : NULL,
        .logical_cpus = count_listed(line_of("/sys/devices/system/cpu", "online")),
    };
    each_line("/proc/cpuinfo", notice_hypervisor, &machine);
    add_caches(&machine, cpu);
    add_memory(&machine);
    return machine;
}
