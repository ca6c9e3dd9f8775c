---
argument_specs:
  main:
    short_description: Keep device interrupts off the measuring CPUs
    options:
      irq_affinity_enabled:
        type: bool
        description: When false, the role does nothing.
      irq_affinity_stop_irqbalance:
        type: bool
        description: Stop irqbalance, which would move them back.
      irq_affinity_move:
        type: bool
        description: Move the interrupts.
      irq_affinity_smt_off:
        type: bool
        description: Whether sibling threads will be offline, and so can take none.
      irq_affinity_address:
        type: str
        description: The test address. CPUs near its network card are preferred.
      irq_affinity_data_dir:
        type: str
        description: The folder on the measured disk. CPUs near that disk are preferred.
