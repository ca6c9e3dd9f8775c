---
- name: Take the lock, copy the benchmark and check its sha256
  osmeter_agent:
    operation: claim
    session: "{{ session_host.session }}"
    lease_s: "{{ session_run.provision_lease_s }}"
    binary: "{{ session_run.builds[session_host.architecture] | default(none) }}"
  register: osmeter_claim
