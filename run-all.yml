---
# ansible-playbook run-all.yml -i inventory
#
# The steps on the controller pass the run's state on in osmeter_run. A host that fails is rescued
# and left out, so that the bundle is still sealed and the hosts are restored. The last task then fails.
- name: Check the inventory and the hosts
  ansible.builtin.import_playbook: playbooks/preflight.yml

- name: Build the benchmark
  ansible.builtin.import_playbook: playbooks/build.yml

- name: Lock and tune the hosts
  ansible.builtin.import_playbook: playbooks/provision.yml

- name: Measure
  ansible.builtin.import_playbook: playbooks/measure.yml

- name: Seal the bundle
  ansible.builtin.import_playbook: playbooks/collect.yml

- name: Put the hosts back, and show the results
  ansible.builtin.import_playbook: playbooks/restore.yml
