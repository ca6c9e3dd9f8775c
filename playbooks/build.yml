---
- name: Build the benchmark
  hosts: osmeter_controller
  gather_facts: false
  tasks:
    - name: Install missing cross-check tools on this machine with its package manager
      ansible.builtin.command:
        argv: ["{{ playbook_dir }}/../scripts/packages.sh", run]
      register: packages
      changed_when: "'installing' in packages.stdout"
      failed_when: false # without them, their cross-checks are skipped with the way to get them
      when:
        - lookup('ansible.builtin.env', 'OSMETER_PYTHON') == ''
        - osmeter_state.run.hosts.values() | selectattr('local') | list | length > 0

    - name: Build for the hosts' architectures
      osmeter_stage:
        stage: build
      register: osmeter_state

- name: Lock the hosts
  hosts: client:server:osmeter_controller
  gather_facts: false
  become: "{{ osmeter_become | default(false) }}"
  tasks:
    - name: Leave out the controller
      ansible.builtin.meta: end_host
      when: osmeter_sits_out | default(false) | bool

    - name: Lock the host and copy the benchmark to it
      ansible.builtin.import_role:
        name: ../roles/session
        tasks_from: claim

- name: Open the bundle
  hosts: osmeter_controller
  gather_facts: false
  tasks:
    - name: Write the manifest
      osmeter_stage:
        stage: open
        survive: true
      register: osmeter_state

- name: Confirm that the run goes ahead
  hosts: client:server:osmeter_controller
  gather_facts: false
  tasks:
    - name: Leave the hosts untouched when there is no bundle to measure into
      ansible.builtin.set_fact:
        osmeter_sits_out: true
      when:
        - hostvars['osmeter-controller'].osmeter_state.run.bundle is none
        - not ansible_check_mode
