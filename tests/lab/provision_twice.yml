---
# run-all.yml, with a second provisioning and a look at the server where it would measure.
- name: Connect
  ansible.builtin.import_playbook: ../../playbooks/connect.yml

- name: Build
  ansible.builtin.import_playbook: ../../playbooks/build.yml

- name: Provision
  ansible.builtin.import_playbook: ../../playbooks/provision.yml

- name: Provision again
  ansible.builtin.import_playbook: ../../playbooks/provision.yml

- name: Look at the provisioned server
  hosts: server
  gather_facts: false
  become: true
  tasks:
    - name: List its firewall and its exports
      ansible.builtin.raw: ufw status verbose; exportfs -s
      register: listing
      changed_when: false

    - name: Print them
      ansible.builtin.debug:
        var: listing.stdout_lines

- name: Finish
  ansible.builtin.import_playbook: ../../playbooks/finish.yml
