// Runs iperf3 between the client and the peer, on the CPUs and addresses that our own stream uses.
#pragma once

#include <stdint.h>

#include "peer/client.h"

// One stream of at least total_bytes, from the client unless reversed. Its server is the peer's
// child: bound to the peer's address and second port, good for one test, and gone when the
// connection is.
void iperf3_run(Peer *peer, bool reverse, size_t payload_bytes, uint64_t total_bytes,
                double expected_s);
