---
# One block of `osmeter ab`. The controller takes the plans away once nothing is left to measure.
- name: Boot the client for this block's side
  when: osmeter_host.benchmark is mapping and osmeter_host.change | length > 0 and ab_step.boots
  block:
    - name: Set up the boot loader
      osmeter_change:
        request: "{{ osmeter_host.request }}"
        change: "{{ osmeter_host.change }}"
        boot: "{{ ab_step.order[0] }}"

    - name: Reboot
      ansible.builtin.reboot:
        msg: osmeter is rebooting this host to compare two ways of booting it
        test_command: timeout 300 systemctl is-system-running --wait || true
        reboot_timeout: "{{ osmeter_reboot_timeout_s | default(1800, true) }}"

    - name: Lock the host again
      osmeter_lock:
        state: acquired

    - name: Make again the tuning that a reboot undoes
      ansible.builtin.include_role:
        name: "{{ ab_role }}"
      loop: "{{ osmeter_run.roles | select('in', ['irq_affinity', 'cpu_frequency', 'quiet_system']) | list }}"
      loop_control:
        loop_var: ab_role
      when: osmeter_host.tune
      vars:
        irq_affinity_address: "{{ osmeter_host.request.address }}"
        irq_affinity_data_dir: "{{ osmeter_host.request.data_dir }}"

- name: Start the server's peers, if they are not running
  osmeter_peer:
    peers: "{{ benchmark_peers }}"
    lease_s: "{{ ab_step.lease_s }}"
  when: osmeter_host.benchmark is mapping and osmeter_host.clients | length > 0

- name: Measure {{ ab_step.title }}
  osmeter_alternate:
    request: "{{ osmeter_host.request }}"
    change: "{{ osmeter_host.change }}"
    step: "{{ ab_step }}"
    plans: "{{ osmeter_host.benchmark.plans }}"
    settings: "{{ benchmark_settings }}"
    dest: "{{ benchmark_dest }}"
  timeout: "{{ ab_step.lease_s }}"
  register: alternate_result
  when: osmeter_host.benchmark is mapping and osmeter_host.change | length > 0

- name: Leave out the experiments whose rows are settled
  osmeter_controller:
    step: look
  register: osmeter_run
  run_once: true
