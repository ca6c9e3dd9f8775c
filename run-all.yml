---
# ansible-playbook run-all.yml -i inventory
- name: Check the inventory and the hosts
  ansible.builtin.import_playbook: playbooks/preflight.yml

- name: Build the benchmark and put it on the hosts
  ansible.builtin.import_playbook: playbooks/build.yml

- name: Prepare the hosts
  ansible.builtin.import_playbook: playbooks/provision.yml

- name: Measure
  ansible.builtin.import_playbook: playbooks/measure.yml

- name: Seal the bundle and write its report
  ansible.builtin.import_playbook: playbooks/seal.yml

- name: Put the hosts back
  ansible.builtin.import_playbook: playbooks/finish.yml
