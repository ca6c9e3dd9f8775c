# What NAME.c measures, and what shows that it does. See docs/adding-an-experiment.md in osmeter.
title: Mapping memory (NAME)
section: memory         # cpu, memory, network or files
position: 1000          # its place in a pass and in the report
method_version: 1       # raise it when figures stop being comparable with earlier ones
method: >-
  Anonymous memory is mapped, its first page is written, and it is unmapped. This is timed in
  batches, and a round's figure is its median batch.
evidence: The kernel must count one minor fault for each mapping.

metrics:
  NAME.time: {title: Map and touch, unit: ns}

rows:                   # one from each series
  - metric: NAME.time
    params: [size]      # the keys that name the row
    value: ns           # the value that the C file records
    evidence:           # the row is suspect unless the counter matches the claim
      - {counter: minor_faults, claim: count, otherwise: the mappings did not fault once each}
tolerances:
  minor_faults: 0.01

headline:               # the summary table's rows; sizes are in bytes here
  - {metric: NAME.time, params: {size: 4096}, label: Map and touch a page (NAME)}
bounds:                 # a figure under so many cycles is suspect
  - {metric: NAME.time, by: cycles, amount: 100}

settable:               # what --series may set, beyond the values below
  - {key: size, least: 4KiB, most: 1GiB, step: 4KiB}

profiles:               # seconds is for all rounds; ms is a series' time in one round
  smoke:
    seconds: 0.1
    series: [{size: 4KiB, ms: 2}]
  quick:
    seconds: 0.5
    visit_seconds: 1    # for many more rounds of the series that have `often`
    series:
      - {size: 4KiB, ms: 5, often: 1}
      - {size: [64KiB, 1MiB], ms: 10}
  full:
    seconds: 5
    visit_seconds: 4
    series:
      - {size: 4KiB, ms: 5, often: 1}
      - {size: {from: 8KiB, to: 1MiB}, ms: 50}
