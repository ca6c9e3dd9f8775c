---
# Runs after failures too: a host that failed earlier is tried again here.
- name: Return to hosts that failed
  hosts: client:server:osmeter_controller
  gather_facts: false
  tasks:
    - name: Clear their errors, which are on record
      ansible.builtin.meta: clear_host_errors

- name: Stop the benchmark
  hosts: client:server:osmeter_controller
  gather_facts: false
  become: "{{ osmeter_become | default(false) }}"
  tasks:
    - name: Stop this run's processes
      ansible.builtin.import_role:
        name: ../roles/session
        tasks_from: stop

- name: Restore the hosts
  ansible.builtin.import_playbook: restore.yml

- name: Return to hosts whose restoring failed
  hosts: client:server:osmeter_controller
  gather_facts: false
  tasks:
    - name: Clear their errors, which are on record
      ansible.builtin.meta: clear_host_errors

- name: Unlock the hosts
  hosts: client:server:osmeter_controller
  gather_facts: false
  become: "{{ osmeter_become | default(false) }}"
  tasks:
    - name: Leave out hosts that this run does not hold
      ansible.builtin.meta: end_host
      when: osmeter_sits_out | default(false) | bool

    - name: Remove this run's files and its lock
      ansible.builtin.import_role:
        name: ../roles/session
        tasks_from: release

- name: Conclude
  hosts: osmeter_controller
  gather_facts: false
  tasks:
    - name: Fail if anything broke
      osmeter_stage:
        stage: conclude
