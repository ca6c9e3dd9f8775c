---
- name: Renew the lock
  osmeter_agent:
    operation: keep
    session: "{{ session_host.session }}"
    lease_s: "{{ session_run.provision_lease_s }}"
