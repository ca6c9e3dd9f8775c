#include "platform/usage.h"

#include "harness/sample.h"

Usage usage_between(Usage before, Usage after) {
    after.minor_faults -= before.minor_faults;
    after.major_faults -= before.major_faults;
    after.voluntary_switches -= before.voluntary_switches;
    after.involuntary_switches -= before.involuntary_switches;
    after.device_read_bytes -= before.device_read_bytes;
    after.volume_read_bytes -= before.volume_read_bytes;
    after.cpu_ns -= before.cpu_ns;
    after.lacks |= before.lacks;
    after.has_volume &= before.has_volume;
    return after;
}

Usage usage_since(Usage before) {
    return usage_between(before, usage_now());
}

#define RECORD(field) sample_count(#field, usage.field)

void sample_disk_reads(Usage usage) {
    if (!(usage.lacks & DEVICE_COUNT))
        RECORD(device_read_bytes);
    if (usage.has_volume)
        RECORD(volume_read_bytes);
}

void sample_usage(Usage usage) {
    if (!(usage.lacks & (FAULT_COUNT | FAULT_KINDS))) {
        RECORD(minor_faults);
        RECORD(major_faults);
    } else if (!(usage.lacks & FAULT_COUNT)) {
        sample_count("page_faults", usage.minor_faults);
    }
    if (!(usage.lacks & SWITCH_COUNT)) {
        RECORD(voluntary_switches);
        RECORD(involuntary_switches);
    }
    sample_disk_reads(usage);
    RECORD(cpu_ns);
}
