---
# Ansible abandons a playbook when every host of a play has failed. So each play on the hosts also
# names a stand-in for the controller, which sits it out and lives on to seal and to restore.
- name: Set up the controller
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Add the controller's stand-in
      ansible.builtin.add_host:
        name: osmeter-controller
        groups: osmeter_controller
        ansible_connection: local
        ansible_python_interpreter: "{{ ansible_playbook_python }}"
        ansible_pipelining: true
        ansible_become: false
        osmeter_sits_out: true
      changed_when: false

- name: Read the inventory
  hosts: osmeter_controller
  gather_facts: false
  tasks:
    - name: Install the pinned Python packages into .venv, if they are missing
      ansible.builtin.command:
        argv: ["{{ playbook_dir }}/../scripts/setup.sh"]
      register: setup
      changed_when: "'installing' in setup.stdout"
      check_mode: false
      when: lookup('ansible.builtin.env', 'OSMETER_PYTHON') == ''

    - name: Check the groups and the variables
      osmeter_stage:
        stage: begin
        purpose: "{{ osmeter_purpose | default('run') }}"
      register: osmeter_state

- name: Reach the hosts
  hosts: client:server:osmeter_controller
  gather_facts: false
  tasks:
    - name: Leave out the controller
      ansible.builtin.meta: end_host
      when: osmeter_sits_out | default(false) | bool

    - name: Probe the host
      ansible.builtin.import_role:
        name: ../roles/session
        tasks_from: probe

- name: Decide what each host does
  hosts: osmeter_controller
  gather_facts: false
  tasks:
    - name: Assign addresses, ports and folders
      osmeter_stage:
        stage: assign
      register: osmeter_state

- name: Tell the hosts
  hosts: client:server:osmeter_controller
  gather_facts: false
  tasks:
    - name: Leave out the controller
      ansible.builtin.meta: end_host
      when: osmeter_sits_out | default(false) | bool

    - name: Take up the assignment
      ansible.builtin.import_role:
        name: ../roles/session
        tasks_from: adopt
