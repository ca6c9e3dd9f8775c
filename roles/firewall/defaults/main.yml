---
firewall_open_ports: {}
firewall_address: ""
