#include "peer/icmp.h"

#include <errno.h>
#include <netinet/icmp6.h>
#include <netinet/ip_icmp.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/outcome.h"
#include "peer/wire.h"

enum { LONGEST_IP_HEADER_BYTES = 60, REPLY_LIMIT_MS = 250, RAW_ICMP_FILTER = 1 };

// On loopback a raw socket would also be handed each of our own requests.
static void hear_only_replies(const Pinger *pinger) {
    if (pinger->v6) {
        struct icmp6_filter filter;
        memset(&filter, 0xff, sizeof filter);
        filter.icmp6_filt[ICMP6_ECHO_REPLY / 32] &= ~(1u << ICMP6_ECHO_REPLY % 32);
        CHECK(setsockopt(pinger->fd, IPPROTO_ICMPV6, ICMP6_FILTER, &filter, sizeof filter));
    } else {
        wire_set_option(pinger->fd, SOL_RAW, RAW_ICMP_FILTER, ~(1 << ICMP_ECHOREPLY));
    }
}

Pinger pinger_open(const Address *target, const Address *local, size_t payload_bytes) {
    int family = target->any.sa_family;
    Pinger pinger = {
        .v6 = family == AF_INET6,
        .identifier = (uint16_t)getpid(),
        .size_bytes = ICMP_HEADER_BYTES + payload_bytes,
    };
    int protocol = pinger.v6 ? IPPROTO_ICMPV6 : IPPROTO_ICMP;
    // In the order that ping tries them, so that both use the same kind.
    pinger.fd = socket(family, SOCK_DGRAM | SOCK_CLOEXEC, protocol);
    if (pinger.fd < 0) {
        pinger.raw = true;
        pinger.fd = socket(family, SOCK_RAW | SOCK_CLOEXEC, protocol);
    }
    if (pinger.fd < 0)
        skip("this user may not send ICMP. To allow it: "
             "sudo sysctl -w net.ipv4.ping_group_range='%u %u'",
             getegid(), getegid());
    if (pinger.raw)
        hear_only_replies(&pinger);
    CHECK(bind(pinger.fd, &local->any, address_size(local)));
    CHECK(connect(pinger.fd, &target->any, address_size(target)));
    wire_limit_silence(pinger.fd, REPLY_LIMIT_MS);
    pinger.request = allocate(pinger.size_bytes + 1, 1); // a zero pads an odd size for the checksum
    pinger.reply = allocate(LONGEST_IP_HEADER_BYTES + pinger.size_bytes, 1);
    return pinger;
}

// The header has one layout in both families.
void pinger_prepare(Pinger *pinger) {
    struct icmphdr header = {
        .type = pinger->v6 ? ICMP6_ECHO_REQUEST : ICMP_ECHO,
        .un.echo = {pinger->identifier, htons(++pinger->sequence)},
    };
    memcpy(pinger->request, &header, sizeof header);
    uint64_t sum = 0;
    for (size_t i = 0; i < pinger->size_bytes; i += 2)
        sum += (uint64_t)pinger->request[i] << 8 | pinger->request[i + 1];
    while (sum >> 16)
        sum = (sum & 0xffff) + (sum >> 16);
    // The kernel fills it in itself, except on a raw IPv4 socket.
    header.checksum = pinger->v6 ? 0 : htons((uint16_t)~sum);
    memcpy(pinger->request, &header, sizeof header);
}

const unsigned char *pinger_exchange(Pinger *pinger) {
    if (send(pinger->fd, pinger->request, pinger->size_bytes, 0) < 0)
        return NULL;
    for (;;) {
        size_t capacity = LONGEST_IP_HEADER_BYTES + pinger->size_bytes;
        ssize_t got = recv(pinger->fd, pinger->reply, capacity, 0);
        if (got < 0 && errno != EINTR)
            return NULL;
        size_t ip_header_bytes = pinger->raw && !pinger->v6 ? (pinger->reply[0] & 0xfu) * 4 : 0;
        struct icmphdr header;
        if (got != (ssize_t)(ip_header_bytes + pinger->size_bytes))
            continue;
        memcpy(&header, pinger->reply + ip_header_bytes, sizeof header);
        // A datagram socket has an identifier of the kernel's choosing, and hears no other.
        if (ntohs(header.un.echo.sequence) == pinger->sequence &&
            (!pinger->raw || header.un.echo.id == pinger->identifier))
            return pinger->reply + ip_header_bytes + ICMP_HEADER_BYTES;
    }
}

void pinger_close(Pinger *pinger) {
    CHECK(close(pinger->fd));
    free(pinger->request);
    free(pinger->reply);
}
