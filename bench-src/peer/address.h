// Numeric IPv4 and IPv6 addresses. Names are resolved before the binary sees them.
#pragma once

#include <stdbool.h>

#include "platform/sockets.h"

typedef union {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
} Address;

// `name` is the option or setting to blame for a malformed one. A link-local address ends in %NIC.
Address address_parse(const char *name, const char *text);
char *address_text(const Address *address);
socklen_t address_size(const Address *address);
bool address_same_host(const Address *a, const Address *b);

unsigned address_port(const Address *address);
Address address_with_port(Address address, unsigned port);
