---
# Changes nothing on any host.
- name: Check the inventory and the hosts
  # With no client, Ansible would skip every play and succeed. The first step says what is wrong.
  hosts: "{{ 'client:server' if groups.client | default([]) else 'localhost' }}"
  gather_facts: false
  strategy: linear
  tags: [always, preflight]
  vars:
    osmeter_host: "{{ osmeter_run.hosts[inventory_hostname] }}"
  tasks:
    - name: Install the pinned Python packages into .venv, if they are missing
      ansible.builtin.command:
        argv: ["{{ playbook_dir }}/../scripts/setup.sh"]
      register: setup
      changed_when: "'installing' in setup.stdout"
      check_mode: false
      when: lookup('env', 'OSMETER_PYTHON') == ''
      run_once: true
      delegate_to: localhost
      vars:
        ansible_python_interpreter: "{{ ansible_playbook_python }}"
        ansible_pipelining: true
        ansible_become: false

    - name: Check the groups, the variables and the tags
      osmeter_controller:
        step: read_inventory
        groups: "{{ groups }}"
        tags: "{{ ansible_run_tags }}"
        skip_tags: "{{ ansible_skip_tags }}"
        inventory_sources: "{{ ansible_inventory_sources }}"
        ignored_suffixes: "{{ lookup('config', 'INVENTORY_IGNORE_EXTS') | list }}"
        poll_interval_s: "{{ lookup('config', 'DEFAULT_INTERNAL_POLL_INTERVAL') }}"
      register: osmeter_run
      run_once: true

    - name: Reach the hosts
      block:
        - name: Log in
          ansible.builtin.import_tasks: tasks/log_in.yml
      rescue:
        - name: Record the failure
          ansible.builtin.import_tasks: tasks/record_failure.yml

    - name: Assign addresses, ports and folders
      osmeter_controller:
        step: assign
      register: osmeter_run
      run_once: true

    - name: Check the hosts
      when: osmeter_errors is not defined and osmeter_run.purpose != 'restore'
      become: "{{ osmeter_host.become }}"
      block:
        - name: Check the host
          ansible.builtin.import_tasks: tasks/check_host.yml
      rescue:
        - name: Record the failure
          ansible.builtin.import_tasks: tasks/record_failure.yml

    - name: List every problem, what will change and how long it will take
      osmeter_controller:
        step: review
      register: osmeter_run
      run_once: true
