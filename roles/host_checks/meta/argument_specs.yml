---
argument_specs:
  main:
    short_description: List a host's problems and the changes that provisioning would make
    description: Changes nothing. Sets osmeter_host_problems and osmeter_planned_changes.
    options:
      osmeter_space_bytes:
        description: The space that the test files take. Less is a warning, and under 256 MiB an error.
        type: int
