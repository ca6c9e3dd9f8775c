---
- name: Describe the machine
  osmeter_facts:
    cpus: "{{ machine_facts_cpus }}"
    tuned: "{{ machine_facts_tuned | bool }}"
    address: "{{ machine_facts_address }}"
    data_dir: "{{ machine_facts_data_dir }}"
    tools: "{{ machine_facts_tools }}"
  register: machine_facts_result
