---
# A task of its own, so that every client has let go before any server stops exporting.
- name: Unmount the server's export
  osmeter_restore:
    mounts_only: true

- name: Undo the export, the firewall rules and the tuning
  osmeter_restore:
    keep_tuned: "{{ restore_keep_tuned | bool }}"
    reboot: "{{ restore_reboot | bool }}"
  register: restore_result

- name: Lose the kernel arguments
  when: restore_result.reboot_needed
  block:
    - name: Reboot with the old kernel command line
      ansible.builtin.reboot:
        msg: osmeter is rebooting this host to put its kernel command line back
        test_command: timeout 300 systemctl is-system-running --wait || true
        reboot_timeout: "{{ restore_reboot_timeout_s }}"

    - name: Check the kernel command line, and close the journal
      osmeter_restore:
        rebooted_without: "{{ restore_result.live_arguments }}"

- name: Say what could not be put back
  ansible.builtin.fail:
    msg: >-
      Not put back: {{ restore_result.failures | join('; ') }}.
      The host's journal keeps these; run `osmeter restore` again once the cause is gone.
  when: restore_result.failures | length > 0
