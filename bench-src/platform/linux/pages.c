#include "platform/pages.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "harness/bench.h"
#include "platform/procfs.h"

static size_t huge_page_bytes(void) {
    uint64_t bytes;
    const char *path = "/sys/kernel/mm/transparent_hugepage/hpage_pmd_size";
    return read_labelled_number(path, "", &bytes) && bytes ? bytes : 2 << 20;
}

// On several memory nodes, the kernel makes a process's pages fault now and then to see who uses
// them. It spares a process that has a policy, and this one places pages as the default does.
static void refuse_numa_balancing(void) {
    enum { LOCAL_POLICY = 4 }; // MPOL_LOCAL
    // A kernel without NUMA lacks the call, and a container may forbid it.
    if (syscall(SYS_set_mempolicy, LOCAL_POLICY, NULL, 0L) < 0 && errno != ENOSYS && errno != EPERM)
        fail_errno("set_mempolicy");
}

Pages map_pages(size_t size_bytes, bool huge) {
    refuse_numa_balancing();
    size_t unit = huge_page_bytes();
    if (size_bytes > SIZE_MAX / 2) // rounding it up would wrap
        bad_usage("%zu bytes is more memory than any machine has", size_bytes);
    Pages pages = {.size_bytes = (size_bytes + unit - 1) / unit * unit, .huge = huge};
    // Inaccessible margins keep the kernel from merging this mapping with a neighbour.
    pages.mapping_bytes = pages.size_bytes + 2 * unit;
    pages.mapping = mmap(NULL, pages.mapping_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages.mapping != MAP_FAILED)
        pages.start = pages.mapping + unit - (uintptr_t)pages.mapping % unit;
    if (!pages.start || mprotect(pages.start, pages.size_bytes, PROT_READ | PROT_WRITE) < 0)
        skip("cannot have %zu MiB of memory: %s", size_bytes >> 20, strerror(errno));
    // A kernel built without huge pages refuses either advice with EINVAL.
    if (madvise(pages.start, pages.size_bytes, huge ? MADV_HUGEPAGE : MADV_NOHUGEPAGE) < 0 &&
        errno != EINVAL)
        fail_errno("madvise");
    return pages;
}

void unmap_pages(Pages *pages) {
    if (pages->mapping)
        CHECK(munmap(pages->mapping, pages->mapping_bytes));
    *pages = (Pages){0};
}

void sample_pages(const Pages *pages, size_t used_bytes) {
    size_t unit = huge_page_bytes(), size_bytes = (used_bytes + unit - 1) / unit * unit;
    FILE *file = fopen("/proc/self/smaps", "re");
    if (!file) // a bare root has no /proc
        return;
    // A flag that the rest lacks gives this part an entry of its own.
    CHECK(madvise(pages->start, size_bytes, MADV_DONTDUMP));
    uint64_t resident_kib = 0, huge_kib = 0, kib;
    uintptr_t start = (uintptr_t)pages->start, from, to;
    char *line = NULL;
    size_t capacity = 0;
    for (bool inside = false; getline(&line, &capacity, file) >= 0;) {
        if (sscanf(line, "%" SCNxPTR "-%" SCNxPTR, &from, &to) == 2)
            inside = from < start + size_bytes && start < to;
        else if (inside && sscanf(line, "Rss: %" SCNu64, &kib) == 1)
            resident_kib += kib;
        else if (inside && sscanf(line, "AnonHugePages: %" SCNu64, &kib) == 1)
            huge_kib += kib;
    }
    free(line);
    CHECK(fclose(file));
    CHECK(madvise(pages->start, size_bytes, MADV_DODUMP));
    sample_count("resident_bytes", resident_kib << 10);
    sample_count("huge_bytes", huge_kib << 10);
}

void keep_from_children(const Pages *pages) {
    CHECK(madvise(pages->start, pages->size_bytes, MADV_DONTFORK));
}

bool has_several_memory_nodes(void) {
    // Node numbers may have gaps, so look for a list or a range.
    uint64_t other;
    const char *path = "/sys/devices/system/node/has_memory";
    return read_labelled_number(path, "0-", &other) || read_labelled_number(path, "0,", &other);
}
