#include "platform/windows/win32.h"

#include <iphlpapi.h>
#include <mstcpip.h>

#include "platform/tcp_counts.h"

// It counts bytes, so segments are reckoned as full ones.
ConnectionCounts connection_counts(int fd) {
    TCP_INFO_v0 info = {0};
    if (WSAIoctl(socket_of(fd), SIO_TCP_INFO, &(DWORD){0}, sizeof(DWORD), &info, sizeof info,
                 &(DWORD){0}, NULL, NULL) != 0 ||
        info.BytesOut == 0 || info.Mss == 0)
        return (ConnectionCounts){0};
    return (ConnectionCounts){
        .known = true,
        .received_bytes = info.BytesIn,
        .sent_segments = info.BytesOut / info.Mss,
        .retransmits = info.BytesRetrans / info.Mss,
        .least_round_trip_ns = info.MinRttUs == ULONG_MAX ? 0 : (uint64_t)info.MinRttUs * 1000,
    };
}

bool tcp_count(const char *name, uint64_t *count) {
    const ULONG families[] = {AF_INET, AF_INET6};
    *count = 0;
    for (size_t i = 0; i < ARRAYSIZE(families); i++) {
        MIB_TCPSTATS totals;
        if (GetTcpStatisticsEx(&totals, families[i]) == NO_ERROR)
            *count += strcmp(name, "ActiveOpens") == 0    ? totals.dwActiveOpens
                      : strcmp(name, "PassiveOpens") == 0 ? totals.dwPassiveOpens
                                                          : 0;
    }
    return *count > 0; // the caller has a connection open
}

bool tcp_ports(uint64_t *, uint64_t *) {
    return false;
}
