---
- name: Quieten the system
  when: quiet_system_enabled | bool
  block:
    - name: Stop the package update timers
      osmeter_setting:
        name: update_timers
        enabled: "{{ quiet_system_stop_update_timers | bool }}"
      register: quiet_system_timers_result

    - name: Turn automatic NUMA balancing off
      osmeter_setting:
        name: numa_balancing
        enabled: "{{ quiet_system_numa_balancing_off | bool }}"
      register: quiet_system_numa_result

    - name: Lift the limit on real-time tasks, if asked
      osmeter_setting:
        name: realtime
        enabled: "{{ quiet_system_realtime | bool }}"
      register: quiet_system_realtime_result

    - name: Turn SMT off, if asked
      osmeter_setting:
        name: smt
        enabled: "{{ quiet_system_smt_off | bool }}"
      register: quiet_system_smt_result
