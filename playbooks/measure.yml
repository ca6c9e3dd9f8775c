---
- name: Measure
  hosts: client:server
  gather_facts: false
  strategy: linear
  tags: [measure, benchmark]
  vars:
    osmeter_host: "{{ osmeter_run.hosts[inventory_hostname] }}"
    machine_facts_cpus: "{{ irq_affinity_result.cpus | default(isolcpus_result.cpus | default([])) }}"
    machine_facts_tuned: "{{ osmeter_host.tune }}"
    machine_facts_address: "{{ osmeter_host.request.address }}"
    machine_facts_data_dir: "{{ osmeter_host.data_parent }}"
    machine_facts_tools: "{{ osmeter_run.tools }}"
  tasks:
    - name: Require the stages before this one
      ansible.builtin.import_tasks: tasks/require_preflight.yml

    - name: Describe the hosts as they are while measuring
      when: osmeter_errors is not defined and 'machine_facts' in osmeter_run.roles
      become: "{{ osmeter_host.become }}"
      block:
        - name: Describe the host
          ansible.builtin.import_role:
            name: machine_facts
          tags: machine_facts
      rescue:
        - name: Record the failure
          ansible.builtin.import_tasks: tasks/record_failure.yml

    - name: Fit the experiments to each machine
      osmeter_controller:
        step: plan
      register: osmeter_run
      run_once: true

    - name: Take the profile's steps
      ansible.builtin.import_tasks: tasks/take_steps.yml

    # Included, because a step that is skipped would register nothing in place of the run's state.
    - name: Spend the rest of the budget
      ansible.builtin.include_tasks: tasks/spend_budget.yml
      when: osmeter_run.options.budget is not none and osmeter_run.ab is none
