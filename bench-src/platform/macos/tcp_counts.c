#include "platform/tcp_counts.h"

#include "platform/sockets.h"

ConnectionCounts connection_counts(int fd) {
    struct tcp_connection_info info;
    if (getsockopt(fd, IPPROTO_TCP, TCP_CONNECTION_INFO, &info, &(socklen_t){sizeof info}) < 0 ||
        info.tcpi_txpackets == 0)
        return (ConnectionCounts){0};
    return (ConnectionCounts){
        .known = true,
        .received_bytes = info.tcpi_rxbytes,
        .sent_segments = info.tcpi_txpackets,
        .retransmits = info.tcpi_txretransmitpackets,
        // It keeps only a mean, in whole milliseconds and 1 at least.
        .least_round_trip_ns = info.tcpi_srtt > 1 ? (uint64_t)info.tcpi_srtt * 1000000 : 0,
    };
}

// The machine's totals are shown only to root.
bool tcp_count(const char *, uint64_t *) {
    return false;
}

bool tcp_ports(uint64_t *, uint64_t *) {
    return false;
}
