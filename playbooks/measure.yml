---
- name: Describe the hosts
  hosts: client:server:osmeter_controller
  gather_facts: false
  become: "{{ osmeter_become | default(false) }}"
  tasks:
    - name: Leave out hosts that this run does not hold
      ansible.builtin.meta: end_host
      when: osmeter_sits_out | default(false) | bool or ansible_check_mode

    - name: Keep hold of the host
      ansible.builtin.import_role:
        name: ../roles/session
        tasks_from: keep

    - name: Describe the machine as it is while measuring
      ansible.builtin.import_role:
        name: ../roles/machine

- name: Plan the run
  hosts: osmeter_controller
  gather_facts: false
  tasks:
    - name: Fit the experiments to each machine
      osmeter_stage:
        stage: plan
        survive: true
      register: osmeter_state

- name: Measure
  hosts: client:server:osmeter_controller
  gather_facts: false
  become: "{{ osmeter_become | default(false) }}"
  tasks:
    - name: Leave out hosts that have nothing to do
      ansible.builtin.meta: end_host
      when: inventory_hostname not in hostvars['osmeter-controller'].osmeter_state.run.working

    - name: Run the pieces
      ansible.builtin.import_role:
        name: ../roles/session
        tasks_from: measure
