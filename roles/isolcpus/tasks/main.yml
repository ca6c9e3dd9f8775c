---
- name: Isolate the measuring CPUs
  when: isolcpus_enabled | bool
  block:
    - name: Add isolcpus to the kernel command line
      osmeter_cmdline: &arguments
        isolate: "{{ isolcpus_isolate | bool }}"
        kernel_args: "{{ isolcpus_kernel_args }}"
        turbo_off: "{{ isolcpus_turbo_off | bool }}"
        reboot: "{{ isolcpus_reboot | bool }}"
        address: "{{ isolcpus_address }}"
        data_dir: "{{ isolcpus_data_dir }}"
      register: isolcpus_boot_loader

    - name: Reboot with the new kernel command line
      ansible.builtin.reboot:
        msg: osmeter is rebooting this host to isolate CPUs
        # sshd answers before the boot has ended, and so before irqbalance has started.
        test_command: timeout 300 systemctl is-system-running --wait || true
        reboot_timeout: "{{ isolcpus_reboot_timeout_s }}"
      when: isolcpus_boot_loader.reboot_needed

    - name: Read back the isolated CPUs
      osmeter_cmdline:
        <<: *arguments
        read_back: "{{ isolcpus_boot_loader.problem }}"
      register: isolcpus_result
