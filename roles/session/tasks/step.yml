---
# All hosts take a step together. The servers go first, so that they are idle while measured.
- name: Renew the server's lock and check its peers
  osmeter_agent:
    operation: serve
    session: "{{ session_own.session }}"
    lease_s: "{{ session_step.lease_s }}"
    peers: "{{ session_own.peers }}"
  when: session_is_serving

- name: Measure
  ansible.builtin.import_tasks: piece.yml
