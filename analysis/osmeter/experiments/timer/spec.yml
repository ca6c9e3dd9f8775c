title: Reading a clock
section: cpu
position: 20
method_version: 1
method: >-
  Each clock is read back to back in batches, and a round's figure is its median batch. The counter
  is read between fences, so that reads cannot overlap. The resolution is the smallest step seen
  between two reads, which for a fine clock is bounded by the cost of one read.
evidence: No reading may be earlier than the one before it.
finding: no clock ever ran backwards
metrics:
  timer.read: {title: Cost of reading a clock, unit: ns, label: "Reading {clock}"}
  timer.resolution:
    title: Smallest step of a clock
    unit: ns
    absolute_margin: 5
    label: "Smallest step of {clock}"
rows:
  - metric: timer.read
    params: [clock]
    evidence: &forwards [{counter: backward_steps, times: 0, otherwise: the clock ran backwards}]
  - {metric: timer.resolution, params: [clock], value: step_ns, evidence: *forwards}
headline:
  - metric: timer.read
    params: {clock: counter}
    label: Timer read
    names: [timer read, timer overhead, measurement overhead, reading time, read overhead, rdtsc, rdtscp]
bounds:
  - {metric: timer.read, params: {clock: counter}, by: cycles, amount: 0.5}
profiles:
  smoke:
    seconds: 0.1
    series: [{clock: counter, ms: 2, often: 1}, {clock: [monotonic, gettimeofday], ms: 2}]
  quick:
    seconds: 0.3
    visit_seconds: 0.8
    series:
      - &visited {clock: counter, ms: 3, often: 1}
      - {clock: [monotonic, gettimeofday], ms: 8}
  full:
    seconds: 2.2
    visit_seconds: 2
    series:
      - *visited
      - {clock: [monotonic, gettimeofday], ms: 100}
elsewhere:
  windows:
    method: >-
      The monotonic clock is QueryPerformanceCounter, which as a rule steps by 100 ns. The time of day
      is MinGW's gettimeofday.
  macos:
    method: >-
      The monotonic clock is CLOCK_UPTIME_RAW, which steps by 42 ns on the M1 to M3.
