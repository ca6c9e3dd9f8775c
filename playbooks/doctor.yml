---
# `osmeter doctor`.
- name: Check the inventory and the hosts
  ansible.builtin.import_playbook: preflight.yml
  vars:
    osmeter_purpose: doctor
