#include "platform/linux/ram_cycle.h"

#include "harness/bench.h"

Pages map_for(const Series *series) {
    return map_pages(series_number_in(series, "size", 1 << 20, UINT64_C(1) << 40),
                     SERIES_CHOICE(series, "pages", "base", "huge"));
}

RamCycle link_ram(Pages pages) {
    return (RamCycle){pages, link_randomly(pages.start, pages.size_bytes / CACHE_LINE_BYTES)};
}

RamCycle *ram_of_round(const Series *series) {
    static RamCycle ram;
    Pages wanted = map_for(series);
    if (wanted.size_bytes == ram.pages.size_bytes && wanted.huge == ram.pages.huge) {
        unmap_pages(&wanted);
    } else {
        unmap_pages(&ram.pages);
        ram = link_ram(wanted);
    }
    return &ram;
}

void sample_ram(const Series *series, const RamCycle *ram) {
    sample_count("lines", ram->pages.size_bytes / CACHE_LINE_BYTES * ram->cycle.laps);
    sample_count("linked_lines", ram->cycle.linked);
    sample_count("size_bytes", ram->pages.size_bytes);
    sample_count("cache_bytes", series_number_or(series, "cache", 0));
    if (ram->pages.huge)
        sample_pages(&ram->pages, ram->pages.size_bytes);
}
