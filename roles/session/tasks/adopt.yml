---
- name: Find the address that reaches the server
  osmeter_agent:
    operation: route
    destination: "{{ session_host.peer_address }}"
  register: session_route
  when: session_host.address == '' and session_host.peer_address != ''

- name: Set the host's variables
  ansible.builtin.set_fact:
    ansible_python_interpreter: "{{ osmeter_probe.python }}"
    osmeter_run_id: "{{ session_run.id }}"
    osmeter_needs: "{{ session_run.needs }}"
    osmeter_tools: "{{ session_run.tools }}"
    osmeter_is_controller: "{{ session_host.is_controller }}"
    osmeter_privileged: "{{ session_host.privileged }}"
    osmeter_become: "{{ session_host.privileged and osmeter_probe.uid != 0 }}"
    osmeter_tune: "{{ session_host.tune }}"
    osmeter_reboot: "{{ session_host.reboot }}"
    osmeter_data_parent: "{{ session_host.data_parent }}"
    osmeter_run_data_dir: "{{ session_host.data_dir }}"
    osmeter_address: "{{ session_route.address | default(session_host.address) }}"
    osmeter_peer: "{{ session_host.peer }}"
    osmeter_clients: "{{ session_host.clients }}"
    osmeter_port: "{{ session_host.port }}"
