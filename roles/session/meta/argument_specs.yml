---
# The rest of what this role needs is the run's state, which osmeter.run.state defines and checks.
# Entry points that take nothing else are left out, since each one here costs a task.
argument_specs:
  probe:
    short_description: Learn who and where we are on a host, changing nothing
    options:
      osmeter_address:
        type: str
        description: The host's address or name on the test network, when not its SSH address.
  measure:
    short_description: Start the peers, then run and collect each piece
    options:
      osmeter_peer:
        type: str
        required: true
        description: A client's server by its inventory name, or empty.
      osmeter_clients:
        type: list
        elements: str
        required: true
        description: A server's clients by their inventory names.
