title: Core-to-core latency
section: memory
position: 85
method_version: 1
method: >-
  Two threads, each pinned to its own CPU, spin on one cache line and take turns to raise the number
  in it, with plain loads and stores. The figure is half a round trip in the median batch: the time
  from one CPU's store until the other has read it. Every pair of measuring CPUs is measured, unless
  there are too many pairs for the profile. Then half of those chosen join the first CPU to others
  at even steps, and the rest are a fixed random sample.
evidence: >-
  The second thread must have returned the line once for each time that the first sent it. Each must
  have run on its own CPU, and at the same time as the other: a round is left out if the
  kernel counts more than one context switch for every two round trips.
finding: the line came back once for each time that it was sent, between threads on their own CPUs
skipped_without: {two_cpus: {}}
metrics:
  core.latency:
    title: Cache line from one CPU to another
    unit: ns
    margin: 0.10
    label: "From CPU {cpu} to CPU {other_cpu}"
settable:
  - {key: most_pairs, least: 3, most: 496}
one_series: true
# The pairs share `total_ms` in each round, and there are at most `most_pairs` of them.
profiles:
  smoke: {seconds: 0.1, series: [{total_ms: 6, most_pairs: 3}]}
  quick: {seconds: 0.8, series: [{total_ms: 42, most_pairs: 28}]}
  full: {seconds: 12, series: [{total_ms: 750, most_pairs: 496}]}
elsewhere:
  windows: {method: Nothing counts the threads' involuntary switches.}
  macos: {method: "Threads cannot be pinned, so it is not measured."}
