---
argument_specs:
  main:
    short_description: Describe a host, changing nothing, in the fact osmeter_machine
    options:
      osmeter_cpus:
        description: The measuring CPUs. When empty, all that a process may use.
        type: list
        elements: int
      osmeter_tuning:
        description: The settings that provisioning read back.
        type: list
        elements: dict
