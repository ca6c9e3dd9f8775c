---
- name: Copy the benchmark, and check its sha256
  osmeter_copy:
    src: "{{ benchmark_binary }}"
    sha256: "{{ benchmark_sha256 }}"

- name: Take each step
  ansible.builtin.include_tasks: step.yml
  loop: "{{ benchmark_steps }}"
  loop_control:
    loop_var: benchmark_step
    label: "{{ benchmark_step.title }}"
