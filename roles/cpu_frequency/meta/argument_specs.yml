---
argument_specs:
  main:
    short_description: Hold the CPUs at a steady clock
    options:
      cpu_frequency_enabled:
        type: bool
        description: When false, the role does nothing.
      cpu_frequency_turbo_off:
        type: bool
        description: Turn turbo off.
      cpu_frequency_performance:
        type: bool
        description: Set the performance governor.
      cpu_frequency_deep_c_states_off:
        type: bool
        description: Disable deep idle states.
