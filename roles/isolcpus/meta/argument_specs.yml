---
argument_specs:
  main:
    short_description: Keep the scheduler off the measuring CPUs
    options:
      isolcpus_enabled:
        type: bool
        description: When false, the role does nothing.
      isolcpus_isolate:
        type: bool
        description: Add isolcpus.
      isolcpus_kernel_args:
        type: raw
        description: More kernel arguments, as one text or a list.
      isolcpus_turbo_off:
        type: bool
        description: Add amd_pstate=passive where turbo cannot be turned off without it.
      isolcpus_reboot:
        type: bool
        description: When false, the boot loader is left alone.
      isolcpus_reboot_timeout_s:
        type: int
        description: How long the reboot may take.
      isolcpus_address:
        type: str
        description: The test address. CPUs near its network card are preferred.
      isolcpus_data_dir:
        type: str
        description: The folder on the measured disk. CPUs near that disk are preferred.
