---
firewall_open_ports: {}
firewall_open_udp_ports: {}
firewall_address: ""
