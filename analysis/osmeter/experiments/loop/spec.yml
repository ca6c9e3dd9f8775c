title: Loop overhead
section: cpu
position: 30
enters_kernel: false
method_version: 1
method: >-
  An empty counting loop is timed at eight trip counts, taking turns. The figure is the slope of the
  least-squares line through their median times, so no fixed cost is in it. It is compiled twice:
  unoptimised (O0), where the counter lives in memory, and optimised (O2), where a compiler barrier
  keeps the loop.
evidence: The times must lie on a straight line.
finding: time grew in a straight line with the trip count
metrics:
  loop.iteration:
    title: One iteration of a loop
    unit: ns
    absolute_margin: 0.1
    label: "Iteration at -{opt}"
headline:
  - metric: loop.iteration
    params: {opt: O2}
    label: Loop iteration
    names: [loop iteration, loop overhead, loop, for loop, empty loop]
bounds:
  - {metric: loop.iteration, by: cycles, amount: 0.25}
tolerances:
  linear_fit: 0.02  # the share of the variance that the line may leave unexplained
profiles:
  smoke: {seconds: 0.1, series: [{opt: [O0, O2], ms: 5}]}
  quick:
    seconds: 0.3
    visit_seconds: 0.7
    series:
      - &visited {opt: O2, ms: 3, often: 1}
      - {opt: O0, ms: 10}
  full:
    seconds: 1.1
    visit_seconds: 2
    series:
      - *visited
      - {opt: O0, ms: 100}
