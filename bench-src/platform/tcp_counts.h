// The kernel's TCP counts: the evidence of the network experiments.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    bool known; // not under an emulator or a sandbox's own network stack
    uint64_t received_bytes, sent_segments, retransmits, least_round_trip_ns;
    uint64_t duplicates; // retransmits that the receiver says it had already
} ConnectionCounts;

ConnectionCounts connection_counts(int fd);

// These are for the whole network namespace. Each is false where the system does not offer it.
// `name` is a column of the Tcp lines in /proc/net/snmp; Windows has ActiveOpens and PassiveOpens.
bool tcp_count(const char *name, uint64_t *count);
bool tcp_ports(uint64_t *in_time_wait, uint64_t *in_range);
