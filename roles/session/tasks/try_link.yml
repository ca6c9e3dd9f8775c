---
- name: Listen on the ports that the run will use
  osmeter_agent:
    operation: listen
    lock_name: "{{ session_run.lock_name }}"
    address: "{{ osmeter_address }}"
    ports: "{{ session_host.ports_to_try }}"
  register: osmeter_listening
  when: osmeter_clients | length > 0 and session_host.ports_to_try | length > 0

- name: Connect to each of them
  osmeter_agent:
    operation: connect
    address: "{{ osmeter_address }}"
    peer_address: "{{ session_host.peer_address }}"
    ports: "{{ session_host.ports_to_try }}"
  register: osmeter_connected
  when: osmeter_peer in ansible_play_hosts and session_host.ports_to_try | length > 0

- name: Stop listening
  osmeter_agent:
    operation: unlisten
    lock_name: "{{ session_run.lock_name }}"
  when: osmeter_listening is not skipped
