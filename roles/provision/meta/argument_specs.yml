---
argument_specs:
  main:
    short_description: Install tools, tune a host, and connect each client to its server
    description: Sets osmeter_cpus, osmeter_tuning, osmeter_nfs_dir and osmeter_nfs_problem.
    options:
      osmeter_tune:
        description: Isolate cores and steady the clock.
        type: bool
      osmeter_reboot:
        description: Allow the reboot that kernel arguments need.
        type: bool
      osmeter_kernel_args:
        description: More kernel arguments, as one text or a list.
        type: raw
      osmeter_smt_off:
        description: Take each core's sibling threads offline.
        type: bool
      osmeter_realtime:
        description: Let the benchmark run at real-time priority without being throttled.
        type: bool
