---
argument_specs:
  main:
    short_description: Install the programs that cross-check the figures
    options:
      bench_tools_list:
        type: list
        description: Each tool's program, its apt and dnf packages, and installed_by_run.
