---
- name: Open the ports to each client
  osmeter_setting:
    name: firewall
    open_ports: "{{ firewall_open_ports }}"
    address: "{{ firewall_address }}"
  when: firewall_open_ports | length > 0
