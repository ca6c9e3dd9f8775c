---
# `osmeter restore`: takes the hosts over from a run that has died, and puts them back.
- name: Connect
  ansible.builtin.import_playbook: connect.yml
  vars:
    osmeter_purpose: restore

- name: Lock the hosts
  hosts: client:server:osmeter_controller
  gather_facts: false
  become: "{{ osmeter_become | default(false) }}"
  tasks:
    - name: Leave out the controller
      ansible.builtin.meta: end_host
      when: osmeter_sits_out | default(false) | bool

    - name: Lock the host, stopping what a dead run left
      ansible.builtin.import_role:
        name: ../roles/session
        tasks_from: claim

- name: Find an unsealed bundle
  hosts: osmeter_controller
  gather_facts: false
  tasks:
    - name: Take up the bundle of a run that was killed
      osmeter_stage:
        stage: adopt
        survive: true
      register: osmeter_state

- name: Seal it
  ansible.builtin.import_playbook: seal.yml

- name: Put the hosts back
  ansible.builtin.import_playbook: finish.yml
