---
argument_specs:
  main:
    short_description: Run plans with osmeter-bench, and fetch the raw files
    options:
      benchmark_binary:
        type: str
        description: The path of osmeter-bench on the controller.
      benchmark_sha256:
        type: str
        description: What the copy on the host must have.
      benchmark_steps:
        type: list
        description: >-
          The same for all hosts. Each has a title, a file_name and a limit_s. A * in the file_name
          gives each of several plans a file, and stands for its experiment.
      benchmark_plans:
        type: dict
        description: This host's plans, by a step's `plan` if it has one, or else by its file_name.
      benchmark_settings:
        type: list
        description: KEY=VALUE, for the binary's --set.
      benchmark_dest:
        type: str
        description: The folder on the controller for the raw files.
      benchmark_link:
        type: dict
        description: A client's way to its server, to say why that cannot be reached.
      benchmark_peers:
        type: list
        description: On a server, each peer's client, port and arguments.
      benchmark_errors:
        type: list
        description: The failures so far, to which the role adds.
