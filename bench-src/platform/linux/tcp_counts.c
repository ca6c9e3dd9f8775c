#include "platform/tcp_counts.h"

#include <inttypes.h>
#include <netinet/in.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

// After libc's headers. glibc's own copy of tcp_info lacks the newer fields.
#include <linux/tcp.h>

#include "harness/outcome.h"

enum { PROC_LINE_BYTES = 1024 };

ConnectionCounts connection_counts(int fd) {
    struct tcp_info info = {0};
    socklen_t size = sizeof info;
    if (getsockopt(fd, IPPROTO_TCP, TCP_INFO, &info, &size) < 0 ||
        size < offsetof(struct tcp_info, tcpi_data_segs_in) || info.tcpi_segs_out == 0)
        return (ConnectionCounts){0};
    return (ConnectionCounts){
        .known = true,
        .received_bytes = info.tcpi_bytes_received,
        .sent_segments = info.tcpi_segs_out,
        .retransmits = info.tcpi_total_retrans,
        .duplicates = info.tcpi_dsack_dups,
        .least_round_trip_ns = (uint64_t)info.tcpi_min_rtt * 1000,
    };
}

// The first `wanted` lines that begin with the label.
static bool read_lines(const char *path, const char *label, char lines[][PROC_LINE_BYTES],
                       size_t wanted) {
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    size_t found = 0;
    while (found < wanted && fgets(lines[found], PROC_LINE_BYTES, file))
        found += strncmp(lines[found], label, strlen(label)) == 0;
    CHECK(fclose(file));
    return found == wanted;
}

bool tcp_count(const char *name, uint64_t *count) {
    char lines[2][PROC_LINE_BYTES], *names = lines[0], *values = lines[1];
    if (!read_lines("/proc/net/snmp", "Tcp:", lines, 2))
        return false;
    while (names && values) {
        const char *value = strsep(&values, " \n");
        if (strcmp(strsep(&names, " \n"), name) == 0)
            return sscanf(value, "%" SCNu64, count) == 1;
    }
    return false;
}

bool tcp_ports(uint64_t *in_time_wait, uint64_t *in_range) {
    char sockets[1][PROC_LINE_BYTES], range[1][PROC_LINE_BYTES];
    uint64_t first, last;
    if (!read_lines("/proc/net/sockstat", "TCP:", sockets, 1) ||
        !read_lines("/proc/sys/net/ipv4/ip_local_port_range", "", range, 1) ||
        sscanf(*sockets, "TCP: inuse %*u orphan %*u tw %" SCNu64, in_time_wait) != 1 ||
        sscanf(*range, "%" SCNu64 "%" SCNu64, &first, &last) != 2)
        return false;
    *in_range = last - first + 1;
    return true;
}
