---
- name: Leave out hosts that have nothing to do
  ansible.builtin.meta: end_host
  when: not osmeter_host.benchmark
  tags: always # as Ansible's check of a role's arguments is

# A variable that is itself a template would be worked out again at every step.
- name: Take this host's part of the plan
  ansible.builtin.set_fact:
    benchmark_binary: "{{ osmeter_host.benchmark.binary }}"
    benchmark_sha256: "{{ osmeter_host.benchmark.sha256 }}"
    benchmark_plans: "{{ osmeter_host.benchmark.plans }}"
    benchmark_settings: "{{ osmeter_host.benchmark.settings }}"
    benchmark_dest: "{{ osmeter_host.benchmark.dest }}"
    benchmark_link: "{{ osmeter_host.benchmark.link }}"
    benchmark_peers: "{{ osmeter_host.benchmark.peers }}"
    benchmark_steps: "{{ [] if osmeter_run.ab else osmeter_run.steps }}"
    ab_steps: "{{ osmeter_run.steps if osmeter_run.ab else [] }}"
    osmeter_become: "{{ osmeter_host.become }}"

- name: Measure on the hosts
  become: "{{ osmeter_become }}"
  block:
    - name: Run each pass
      ansible.builtin.import_role:
        name: benchmark

    - name: Run each block of an A/B run
      ansible.builtin.include_tasks: alternate.yml
      loop: "{{ ab_steps }}"
      loop_control:
        loop_var: ab_step
        label: "{{ ab_step.title }}"
  rescue:
    - name: Record the failure
      ansible.builtin.import_tasks: record_failure.yml
