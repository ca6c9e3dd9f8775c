---
argument_specs:
  main:
    short_description: Open a server's test ports to its clients alone
    options:
      firewall_open_ports:
        type: dict
        description: TCP ports, by a client's numeric address.
      firewall_open_udp_ports:
        type: dict
        description: UDP ports, likewise.
      firewall_address:
        type: str
        description: The server's own address, which tells firewalld's zone.
