---
argument_specs:
  main:
    short_description: List a host's problems and the changes that provisioning would make
    description: Changes nothing. What it finds is in osmeter_checked.
    options: {}
