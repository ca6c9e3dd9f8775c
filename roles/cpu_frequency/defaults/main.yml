---
cpu_frequency_enabled: "{{ osmeter_tune | default(true) | bool }}"
cpu_frequency_turbo_off: "{{ osmeter_tune_turbo | default(true) | bool }}"
cpu_frequency_performance: "{{ osmeter_tune_governor | default(true) | bool }}"
cpu_frequency_deep_c_states_off: "{{ osmeter_tune_deep_c_states | default(true) | bool }}"
