---
quiet_system_enabled: "{{ osmeter_tune | default(true) | bool }}"
quiet_system_stop_update_timers: "{{ osmeter_tune_update_timers | default(true) | bool }}"
quiet_system_numa_balancing_off: "{{ osmeter_tune_numa_balancing | default(true) | bool }}"
quiet_system_realtime: "{{ osmeter_realtime | default(false, true) | bool }}"
quiet_system_smt_off: "{{ osmeter_smt_off | default(false, true) | bool }}"
