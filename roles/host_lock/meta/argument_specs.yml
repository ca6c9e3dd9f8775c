---
argument_specs:
  main:
    short_description: Keep other runs off a host, and start its watchdog
    options:
      host_lock_lease_s:
        type: int
        description: How long the host waits to hear from the controller.
