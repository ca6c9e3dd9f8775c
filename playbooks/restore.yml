---
- name: Put the hosts back
  hosts: client:server:osmeter_controller
  gather_facts: false
  pre_tasks:
    - name: Try hosts that were unreachable again
      ansible.builtin.meta: clear_host_errors

    - name: Leave out hosts that this run does not hold
      ansible.builtin.meta: end_host
      when: osmeter_sits_out | default(false) | bool
  roles:
    - role: ../roles/restore
