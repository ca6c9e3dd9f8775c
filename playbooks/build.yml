---
- name: Build the benchmark
  hosts: client:server
  gather_facts: false
  strategy: linear
  tags: [build, measure, benchmark]
  tasks:
    - name: Require the stages before this one
      ansible.builtin.import_tasks: tasks/require_preflight.yml

    - name: Install missing cross-check tools on this machine with its package manager
      ansible.builtin.command:
        argv: ["{{ playbook_dir }}/../scripts/packages.sh", run]
      register: packages
      changed_when: "'installing' in packages.stdout"
      failed_when: false # without them, their cross-checks are skipped with the way to get them
      when: lookup('env', 'OSMETER_PYTHON') == '' and osmeter_run.hosts.values() | map(attribute='local') is any
      run_once: true
      delegate_to: localhost
      vars:
        ansible_python_interpreter: "{{ ansible_playbook_python }}"
        ansible_pipelining: true
        ansible_become: false

    - name: Build for the hosts' architectures
      osmeter_controller:
        step: build
      register: osmeter_run
      run_once: true
