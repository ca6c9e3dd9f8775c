---
- name: Start a peer for each client
  osmeter_agent:
    operation: serve
    session: "{{ session_host.session }}"
    lease_s: "{{ session_run.provision_lease_s }}"
    peers: "{{ session_host.peers }}"
  when: osmeter_clients | length > 0

- name: Stop a server that has no client left
  ansible.builtin.meta: end_host
  when: osmeter_clients | length > 0 and not session_is_serving

# Even a skipped task, or a variable that is itself a template, costs time at every step.
- name: Look up the host's part once
  ansible.builtin.set_fact:
    session_own: "{{ session_host }}"

- name: Take each step
  ansible.builtin.include_tasks: "{{ 'step.yml' if groups.server | default([]) else 'piece.yml' }}"
  loop: "{{ session_run.steps }}"
  loop_control:
    loop_var: session_step
    label: "{{ session_step.file_name }}"
