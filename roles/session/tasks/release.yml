---
- name: Remove the run's folders and unlock
  osmeter_agent:
    operation: release
    session: "{{ session_host.session }}"
  register: osmeter_release
