---
argument_specs:
  main:
    short_description: Install the programs that cross-check the figures
    options:
      bench_tools_list:
        type: list
        description: Each tool's program, its apt and dnf packages, and installed_by_run.
      bench_tools_files:
        type: list
        description: The YAML files from which that list is read by default.
