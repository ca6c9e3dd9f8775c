---
- name: Look for what would spoil a run
  osmeter_check:
    request: "{{ osmeter_host.request }}"
  register: check_result

- name: Check the change that an A/B run is to measure
  osmeter_change:
    request: "{{ osmeter_host.request }}"
    change: "{{ osmeter_host.change }}"
  register: change_result
  when: osmeter_host.change | length > 0

- name: Try the link between each client and its server
  when: osmeter_host.ports_to_try | length > 0
  block:
    - name: Listen on the ports that the run will use
      osmeter_link:
        state: listening
        address: "{{ osmeter_host.request.address }}"
        ports: "{{ osmeter_host.ports_to_try }}"
        udp_ports: "{{ osmeter_host.udp_ports_to_try }}"
      register: listen_result
      when: osmeter_host.clients | length > 0

    - name: Connect to each of them
      osmeter_link:
        state: connected
        address: "{{ osmeter_host.request.address }}"
        peer_address: "{{ osmeter_host.request.peer_address }}"
        ports: "{{ osmeter_host.ports_to_try }}"
        udp_ports: "{{ osmeter_host.udp_ports_to_try }}"
      register: connect_result
      when: osmeter_host.peer | length > 0 and hostvars[osmeter_host.peer].listen_result.taken is defined

    - name: Stop listening
      osmeter_link:
        state: closed
      when: osmeter_host.clients | length > 0
