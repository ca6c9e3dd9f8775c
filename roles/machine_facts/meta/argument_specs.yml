---
argument_specs:
  main:
    short_description: Describe the hardware, the kernel and every knob
    options:
      machine_facts_cpus:
        type: list
        description: The measuring CPUs. When empty, all that a process may use.
      machine_facts_tuned:
        type: bool
        description: With no CPUs given, take isolated ones if there are any.
      machine_facts_address:
        type: str
        description: Tells the network card. When empty, that of the default route.
      machine_facts_data_dir:
        type: str
        description: Tells the disk.
      machine_facts_tools:
        type: list
        description: As in bench_tools_list. Their versions are recorded.
