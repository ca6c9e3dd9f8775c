---
- name: Open the ports to each client
  osmeter_setting:
    name: firewall
    open_ports: "{{ firewall_open_ports }}"
    open_udp_ports: "{{ firewall_open_udp_ports }}"
    address: "{{ firewall_address }}"
  when: firewall_open_ports | length > 0 or firewall_open_udp_ports | length > 0
