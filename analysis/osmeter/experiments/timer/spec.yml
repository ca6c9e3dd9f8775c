title: Reading a clock
section: cpu
position: 20
method_version: 1
method: >-
  Each clock is read back to back in batches, and a round's figure is its median batch. The counter
  is read between fences, so that reads cannot overlap. The resolution is the smallest step seen
  between two reads, which for a fine clock is bounded by the cost of one read.
evidence: No reading may be earlier than the one before it.
metrics:
  timer.read: {title: Cost of reading a clock, unit: ns}
  timer.resolution: {title: Smallest step of a clock, unit: ns, absolute_margin: 5}
headline:
  - metric: timer.read
    params: {clock: counter}
    label: Timer read
    names: [timer read, timer overhead, measurement overhead, reading time, read overhead, rdtsc, rdtscp]
bounds:
  - {metric: timer.read, params: {clock: counter}, by: cycles, amount: 0.5}
profiles:
  smoke: {seconds: 0.1, series: [{clock: &clocks [counter, monotonic, gettimeofday], ms: 2}]}
  quick: {seconds: 0.6, series: [{clock: *clocks, ms: 15}]}
  full: {seconds: 3.2, series: [{clock: *clocks, ms: 100}]}
