---
# Changes nothing on any host.
- name: Connect
  ansible.builtin.import_playbook: connect.yml

- name: Check the hosts
  hosts: client:server:osmeter_controller
  gather_facts: false
  become: "{{ osmeter_become | default(false) }}"
  tasks:
    - name: Leave out the controller
      ansible.builtin.meta: end_host
      when: osmeter_sits_out | default(false) | bool

    - name: Look for what would spoil a run
      ansible.builtin.import_role:
        name: ../roles/host_checks

    - name: Try the link between each client and its server
      ansible.builtin.import_role:
        name: ../roles/session
        tasks_from: try_link

- name: Review the checks
  hosts: osmeter_controller
  gather_facts: false
  tasks:
    - name: List every problem, what will change and how long it will take
      osmeter_stage:
        stage: review
      register: osmeter_state
