---
- name: Stop the benchmark and its peers
  osmeter_agent:
    operation: stop
    session: "{{ session_host.session }}"
    lease_s: "{{ session_run.provision_lease_s }}"
  register: session_stop
  ignore_errors: true # on record already; the next task has to learn of it
  ignore_unreachable: true
  when: osmeter_claim.held | default(false)

- name: Go on with the hosts that this run holds and can reach
  ansible.builtin.set_fact:
    osmeter_sits_out: "{{ not session_stop.held | default(false) }}"
