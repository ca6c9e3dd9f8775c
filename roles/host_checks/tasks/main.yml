---
- name: Check the host
  osmeter_check_host:
    request: "{{ osmeter_host_request }}"
  register: osmeter_checked
