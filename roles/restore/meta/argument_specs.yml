---
argument_specs:
  main:
    short_description: Put a host back as its own journal says it was
    options:
      restore_keep_tuned:
        type: bool
        description: Undo only the mount, the export and the firewall rules.
      restore_reboot:
        type: bool
        description: Allow the reboot that takes the kernel arguments away.
      restore_reboot_timeout_s:
        type: int
        description: How long the reboot may take.
