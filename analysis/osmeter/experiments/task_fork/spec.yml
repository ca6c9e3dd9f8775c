title: Forking a large process
suite: os
section: cpu
position: 300
method_version: 1
method: >-
  A process writes to anonymous memory in base pages, and forks. Each fork is timed alone until it
  returns, while the child only waits. The parent does not write between forks, so its pages are
  already write-protected. A row with `mappings` has that many more, of one untouched page each. A
  round's figure is the mean of the middle half of its forks.
evidence: >-
  Every child must find all of that memory resident in its own page tables without having touched
  it, and the first must have at least the stated number of mappings.
finding: every child found its parent's memory in its own page tables
metrics:
  task.fork: {title: Fork, unit: ns}
rows:
  - metric: task.fork
    params: [resident, mappings]
    evidence:
      - {counter: child_resident_bytes, claim: claimed_bytes, otherwise: the child did not get all of the pages}
      - counter: child_mappings
        claim: claimed_mappings
        relation: at least
        otherwise: the child has fewer mappings than were made
        missing: this host has no /proc
headline:
  - metric: task.fork
    params: {resident: 16777216}
    label: Large fork, 16 MiB
    names: [large fork, big fork]
  - metric: task.fork
    params: {resident: 1048576, mappings: 1000}
    label: Fork with many mappings
bounds:
  - {metric: task.fork, by: cycles, amount: 1000}
settable:
  - {key: resident, least: 256KiB, most: 256GiB, step: 64KiB}
  - {key: mappings, most: 1000000}
profiles:
  smoke:
    seconds: 0.1
    series: [{resident: 1MiB, ms: 1}, {resident: 1MiB, mappings: 100, ms: 1}]
  quick:
    seconds: 2
    visit_seconds: 2.5
    series:
      - &large {resident: 16MiB, ms: 10, often: 1}
      - &many {resident: 1MiB, mappings: 1000, ms: 10, often: 1}
      - {resident: [1MiB, 4MiB, 64MiB, 256MiB], ms: 10, per_pass: 2}
  full:
    seconds: 22
    visit_seconds: 7
    series:
      - *large
      - *many
      - {resident: [{from: 256KiB, to: 8MiB}, {from: 32MiB, to: 1GiB}], ms: 50}
      - {resident: 1MiB, mappings: [100, 6000, 12000], ms: 50}
