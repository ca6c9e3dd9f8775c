---
- name: Take the step
  block:
    # The servers go first, so that they are idle while they are measured.
    - name: Start the server's peers, if they are not running
      osmeter_peer:
        peers: "{{ benchmark_peers }}"
        lease_s: "{{ benchmark_step.lease_s | default(0) }}"
      when: benchmark_peers | length > 0

    - name: Measure {{ benchmark_step.title ~ benchmark_step.time_left | default('') }}
      osmeter_measure:
        step: "{{ benchmark_step }}"
        plan: "{{ benchmark_plans[benchmark_step.plan | default(benchmark_step.file_name, true)] | default('') }}"
        settings: "{{ benchmark_settings }}"
        link: "{{ benchmark_link }}"
        dest: "{{ benchmark_dest }}"
      timeout: "{{ benchmark_step.lease_s | default(0) }}"
      when: benchmark_peers | length == 0
  rescue:
    - name: Stop if the host is lost
      ansible.builtin.fail:
        msg: "{{ ansible_failed_result.msg }}"
      when: ansible_failed_result.recoverable is not defined

    - name: Record the failure, and go on to the next step
      ansible.builtin.set_fact:
        benchmark_errors: "{{ benchmark_errors + [ansible_failed_result.msg] }}"
