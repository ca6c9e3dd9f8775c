---
argument_specs:
  main:
    short_description: Stop what else takes time from a benchmark
    options:
      quiet_system_enabled:
        type: bool
        description: When false, the role does nothing.
      quiet_system_stop_update_timers:
        type: bool
        description: Stop the package update timers.
      quiet_system_numa_balancing_off:
        type: bool
        description: Turn automatic NUMA balancing off.
      quiet_system_realtime:
        type: bool
        description: Lift the limit on real-time tasks.
      quiet_system_smt_off:
        type: bool
        description: Take each core's sibling threads offline.
