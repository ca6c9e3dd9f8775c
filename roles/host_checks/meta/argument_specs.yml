---
argument_specs:
  main:
    short_description: List a host's problems and the changes that provisioning would make
    description: Changes nothing. Sets osmeter_host_problems and osmeter_planned_changes.
    options:
      osmeter_space_bytes:
        description: The free space that the data folder needs. 256 MiB unless given.
        type: int
