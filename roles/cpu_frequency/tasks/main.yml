---
- name: Hold the CPUs at a steady clock
  when: cpu_frequency_enabled | bool
  block:
    - name: Turn turbo off
      osmeter_setting:
        name: turbo
        enabled: "{{ cpu_frequency_turbo_off | bool }}"
      register: cpu_frequency_turbo_result

    - name: Set the performance governor
      osmeter_setting:
        name: governor
        enabled: "{{ cpu_frequency_performance | bool }}"
      register: cpu_frequency_governor_result

    - name: Disable deep idle states
      osmeter_setting:
        name: deep_c_states
        enabled: "{{ cpu_frequency_deep_c_states_off | bool }}"
      register: cpu_frequency_idle_result
