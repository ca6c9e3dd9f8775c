---
argument_specs:
  main:
    short_description: Put a host back as its own journal says it was
    description: Needs no fact from an earlier play. Sets osmeter_restore_report.
    options:
      osmeter_keep_tuned:
        description: Keep the tuning, and undo only the mount, the export and the firewall rules.
        type: bool
      osmeter_reboot:
        description: Allow the reboot that takes the kernel arguments away.
        type: bool
