---
- name: Check the host
  osmeter_check_host:
    request: "{{ osmeter_host_request }}"
    space_bytes: "{{ osmeter_space_bytes | default(omit) }}"
  register: osmeter_checked
