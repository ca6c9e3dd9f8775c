---
- name: Install the missing cross-check tools
  osmeter_setting:
    name: packages
    tools: "{{ bench_tools_list }}"
