---
# This playbook also works alone, on hosts that no run holds.
- name: Put the hosts back
  hosts: client:server
  gather_facts: false
  strategy: linear
  vars:
    ansible_pipelining: true
    osmeter_become: "{{ osmeter_run.hosts[inventory_hostname].become | default(true) }}"
    restore_reboot: "{{ osmeter_run.hosts[inventory_hostname].variables.reboot | default(osmeter_reboot | default(true)) }}"
    osmeter_locked: "{{ host_lock_result.locked | default(false) }}"
  tasks:
    - name: Restore each host that this run holds, even one that has failed
      when: osmeter_locked or osmeter_run is not defined
      become: "{{ osmeter_become }}"
      block:
        - name: Stop the benchmark and its peers
          osmeter_lock:
            state: idle
          when: osmeter_locked
          tags: always

        - name: Replay the journal
          ansible.builtin.import_role:
            name: restore
          when: osmeter_run.hosts[inventory_hostname].restore | default(true)
          tags: restore
      rescue:
        - name: Record the failure
          ansible.builtin.import_tasks: tasks/record_failure.yml

    - name: Unlock the hosts
      when: osmeter_locked
      become: "{{ osmeter_become }}"
      tags: always
      block:
        - name: Unlock the host
          ansible.builtin.import_role:
            name: host_lock
            tasks_from: release
      rescue:
        - name: Record the failure
          ansible.builtin.import_tasks: tasks/record_failure.yml

    - name: Fail if a host could not be restored
      ansible.builtin.fail:
        msg: "{{ osmeter_errors }}"
      when: osmeter_run is not defined and osmeter_errors is defined

    - name: Show the results, and fail if anything broke
      osmeter_controller:
        step: conclude
      when: osmeter_run is defined
      run_once: true
      tags: always
