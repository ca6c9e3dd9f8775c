// Only Linux says who else had a CPU. What is left of the audit is a round's length and its pauses.
#include "platform/audit.h"

#include "harness/bench.h"
#include "harness/record.h"
#include "platform/load.h"

Audit audit_begin(void) {
    return (Audit){.elapsed_ns = monotonic_ns()};
}

void audit_write_since(const Audit *before, uint64_t round, uint64_t paused_ns) {
    Record record;
    record_begin(&record, "audit");
    record_count(&record, "round", round);
    record_count(&record, "elapsed_ns", monotonic_ns() - before->elapsed_ns);
    record_count(&record, "paused_ns", paused_ns);
    record_write(&record);
}

void load_begin(void) {
    pin_to(measuring_cpu(0));
}

void load_write(uint64_t, const Series *) {}

uint64_t waited_for_cpu_ns(void) {
    return 0;
}
