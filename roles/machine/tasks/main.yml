---
- name: Describe the machine
  osmeter_describe:
    name: "{{ inventory_hostname }}"
    data_dir: "{{ osmeter_data_parent | default(osmeter_run_data_dir | default('')) }}"
    address: "{{ osmeter_address | default('') }}"
    cpus: "{{ osmeter_cpus | default([]) }}"
    tuning: "{{ osmeter_tuning | default([]) }}"
  register: osmeter_described

- name: Keep the description
  ansible.builtin.set_fact:
    osmeter_machine: "{{ osmeter_described.machine }}"
