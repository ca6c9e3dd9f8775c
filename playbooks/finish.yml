---
# Runs after failures too. Ansible takes a failed host back from the play after clear_host_errors,
# and an unreachable one only for the rest of the same play, so both are needed.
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
    - name: Try hosts that were unreachable again
      ansible.builtin.meta: clear_host_errors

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
    - name: Try hosts that were unreachable again
      ansible.builtin.meta: clear_host_errors

    - name: Leave out hosts that this run does not hold, or whose watchdog has the journal to replay
      ansible.builtin.meta: end_host
      when: osmeter_sits_out | default(false) | bool or osmeter_restore_report is not defined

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
