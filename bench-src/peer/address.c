#include "peer/address.h"

#include <stdlib.h>
#include <string.h>

#include "harness/outcome.h"

Address address_parse(const char *name, const char *text) {
    Address address = {.v6 = {0}};
    char *host = formatted("%s", text), *interface = strchr(host, '%');
    if (interface)
        *interface++ = '\0';
    if (!interface && inet_pton(AF_INET, host, &address.v4.sin_addr) == 1)
        address.v4.sin_family = AF_INET;
    else if (inet_pton(AF_INET6, host, &address.v6.sin6_addr) == 1)
        address.v6.sin6_family = AF_INET6;
    else
        bad_usage("%s must be a numeric IPv4 or IPv6 address, not '%s'", name, text);
    if (interface && !(address.v6.sin6_scope_id = if_nametoindex(interface)))
        bad_usage("%s: this host has no interface '%s'", name, interface);
    free(host);

    Address any = {.v6 = {0}};
    any.any.sa_family = address.any.sa_family;
    if (address_same_host(&address, &any))
        bad_usage("%s must be one host's address, and '%s' stands for any", name, text);
    return address;
}

char *address_text(const Address *address) {
    char host[INET6_ADDRSTRLEN], interface[IF_NAMESIZE];
    if (address->any.sa_family == AF_INET)
        return formatted("%s", inet_ntop(AF_INET, &address->v4.sin_addr, host, sizeof host));
    inet_ntop(AF_INET6, &address->v6.sin6_addr, host, sizeof host);
    if (address->v6.sin6_scope_id && if_indextoname(address->v6.sin6_scope_id, interface))
        return formatted("%s%%%s", host, interface);
    return formatted("%s", host);
}

socklen_t address_size(const Address *address) {
    return address->any.sa_family == AF_INET ? sizeof address->v4 : sizeof address->v6;
}

bool address_same_host(const Address *a, const Address *b) {
    if (a->any.sa_family != b->any.sa_family)
        return false;
    if (a->any.sa_family == AF_INET)
        return a->v4.sin_addr.s_addr == b->v4.sin_addr.s_addr;
    return memcmp(&a->v6.sin6_addr, &b->v6.sin6_addr, sizeof a->v6.sin6_addr) == 0;
}

// The port lies at the same place in both families.
unsigned address_port(const Address *address) {
    return ntohs(address->v4.sin_port);
}

Address address_with_port(Address address, unsigned port) {
    address.v4.sin_port = htons((uint16_t)port);
    return address;
}
