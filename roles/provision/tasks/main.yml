---
- name: Install missing tools and prepare the kernel command line
  osmeter_provision:
    stage: before_reboot
    request: "{{ osmeter_host_request }}"
  register: osmeter_prepared
  when: osmeter_tune | default(false) | bool or not osmeter_host_is_controller | bool

- name: Reboot with the new kernel command line
  ansible.builtin.reboot:
    msg: osmeter is rebooting this host to isolate CPUs
    test_command: "{{ osmeter_host_await_boot }}"
    reboot_timeout: "{{ osmeter_host_reboot_timeout_s }}"
  when: osmeter_prepared.reboot_needed | default(false)

- name: Bring back the lock and the watchdog before anything more is changed
  ansible.builtin.import_role:
    name: ../roles/session
    tasks_from: keep
  when: osmeter_prepared.reboot_needed | default(false) and osmeter_claim.held | default(false)

- name: Tune the kernel, open the ports and export the data folder
  osmeter_provision:
    stage: after_reboot
    request: "{{ osmeter_host_request }}"
    boot_problem: "{{ osmeter_prepared.boot_problem }}"
  register: osmeter_tuned
  when: not osmeter_prepared.hands_off | default(true)

- name: Keep what was read back
  ansible.builtin.set_fact:
    osmeter_cpus: "{{ osmeter_tuned.cpus | default([]) }}"
    osmeter_tuning: "{{ osmeter_tuned.tuning | default(osmeter_prepared.tuning | default([])) }}"
    osmeter_export_problem: >-
      {{ osmeter_tuned.nfs_problem | default(osmeter_prepared.nfs_problem | default(osmeter_left_alone)) }}

- name: Mount the server's export
  osmeter_provision:
    stage: mount
    request: "{{ osmeter_host_request }}"
  register: osmeter_mounted
  when: osmeter_mount_obstacle | length == 0

- name: Keep where the export is mounted, or why it is not
  ansible.builtin.set_fact:
    osmeter_nfs_dir: "{{ osmeter_mounted.nfs_dir | default('') }}"
    osmeter_nfs_problem: "{{ osmeter_mounted.nfs_problem | default(osmeter_mount_obstacle) }}"
