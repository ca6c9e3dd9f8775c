---
argument_specs:
  main:
    short_description: List a host's problems and the changes that provisioning would make
    description: Changes nothing. What it finds is in osmeter_checked.
    options:
      osmeter_space_bytes:
        description: The space that the test files take. Less is a warning, and under 256 MiB an error.
        type: int
