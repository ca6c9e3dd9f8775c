---
- name: Record the failure, and go on without this host
  ansible.builtin.set_fact:
    osmeter_errors: "{{ osmeter_errors | default([]) + [ansible_failed_result.msg] }}"
  tags: always
