---
- name: Check the host
  osmeter_check_host:
    request: "{{ osmeter_host_request }}"
    space_bytes: "{{ osmeter_space_bytes | default(omit) }}"
  register: osmeter_checked

- name: Keep what the checks found
  ansible.builtin.set_fact:
    osmeter_host_problems: "{{ osmeter_checked.problems }}"
    osmeter_planned_changes: "{{ osmeter_checked.planned_changes }}"
