---
# Needs neither Python nor sudo, so a host that was never changed costs one round trip.
- name: Look for a journal
  ansible.builtin.raw: >-
    /bin/sh -c 'echo "uid=$(id -u);";
    if [ -e /var/lib/osmeter/journal.json ]; then echo has-journal; fi;
    if grep -qs " /run/osmeter-nfs " /proc/mounts; then echo has-mount; fi'
  register: osmeter_traces
  become: false
  changed_when: false
  check_mode: false

- name: Replay the journal
  when: "'has-journal' in osmeter_traces.stdout"
  become: "{{ 'uid=0;' not in osmeter_traces.stdout }}"
  block:
    # A task of its own, so that every client has let go before any server stops exporting.
    - name: Unmount the server's export
      osmeter_restore:
        mounts_only: true
        request: "{{ osmeter_restore_request }}"
      when: "'has-mount' in osmeter_traces.stdout"
      register: osmeter_unmounted

    - name: Undo the export, the firewall rules and the tuning
      osmeter_restore:
        keep_tuned: "{{ osmeter_keep_tuned | default(false) | bool }}"
        request: "{{ osmeter_restore_request }}"
      register: osmeter_restored

    - name: Reboot with the old kernel command line
      ansible.builtin.reboot:
        msg: osmeter is rebooting this host to put its kernel command line back
        test_command: "{{ osmeter_host_await_boot }}"
        reboot_timeout: "{{ osmeter_host_reboot_timeout_s }}"
      when: osmeter_restored.reboot_needed

    - name: Check the kernel command line and close the journal
      osmeter_restore:
        rebooted_without: "{{ osmeter_restored.live_arguments }}"
        request: "{{ osmeter_restore_request }}"
      when: osmeter_restored.reboot_needed

- name: Keep the account of the restore
  ansible.builtin.set_fact:
    osmeter_restore_report: >-
      {{ osmeter_unmounted.report | default([]) + osmeter_restored.report | default([]) }}

- name: Say what was put back
  ansible.builtin.debug:
    msg: "{{ osmeter_restore_report }}"
  when: osmeter_restore_report | length > 0

- name: Say what could not be put back
  ansible.builtin.fail:
    msg: >-
      Not put back: {{ osmeter_restored.failures | join('; ') }}.
      The host's journal keeps these; run `osmeter restore` again once the cause is gone.
  when: osmeter_restored.failures | default([]) | length > 0
