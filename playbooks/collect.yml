---
- name: Seal the bundle
  hosts: client:server
  gather_facts: false
  strategy: linear
  tags: [always, collect]
  tasks:
    - name: Require the stages before this one
      ansible.builtin.import_tasks: tasks/require_preflight.yml

    - name: Derive the figures, and write the sums and the report
      osmeter_controller:
        step: seal
      register: osmeter_run
      run_once: true
