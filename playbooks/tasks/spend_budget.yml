---
- name: Find the widest intervals
  osmeter_controller:
    step: spend_budget
  register: osmeter_run
  run_once: true

- name: Take the budget's steps
  ansible.builtin.import_tasks: take_steps.yml
