title: Clock rates
section: cpu
position: 10
enters_kernel: false
method_version: 1
method: >-
  The CPU's time counter (TSC or CNTVCT) is read against the kernel's raw monotonic clock. Its ticks
  are not cycles, so the core's own clock is measured separately, by timing a chain of adds of which each
  needs the result of the one before. Every round of every experiment repeats that chain, and a
  row's cycles use the rate found during its own experiment.
evidence: >-
  The CPU must declare its counter invariant. The core's clock in the last pass must be within
  tolerance of that in the first.
finding: the core's clock held steady from the first pass to the last
metrics:
  clock.rate: {title: Clock rate, unit: Hz, better: neither, label: "Rate of the {clock}"}
headline:
  - metric: clock.rate
    params: {clock: core}
    label: Core clock
    names: [core clock, cpu clock, clock rate, clock speed, cpu frequency]
bounds:
  - {metric: clock.rate, params: {clock: core}, by: clock}
tolerances:
  steady_clock: 0.10
medians:
  - {metric: clock.rate, value: hz}
profiles:
  smoke: {seconds: 0.1, series: [{clock: [counter, core], ms: 5}]}
  quick:
    seconds: 0.3
    visit_seconds: 0.6
    series:
      - &visited {clock: core, ms: 3, often: 1}
      - {clock: counter, ms: 20}
  full:
    seconds: 1.2
    visit_seconds: 2
    series:
      - *visited
      - {clock: counter, ms: 100}
