title: Procedure calls
section: cpu
position: 40
enters_kernel: false
method_version: 1
method: >-
  A loop calls a function that cannot be inlined and that adds up its 0 to 7 integer arguments.
  Batches alternate with the same loop without the call, and that baseline is subtracted. Both are
  compiled unoptimised (O0) and optimised (O2). The cost per argument is the least-squares slope
  across the eight counts within each round. Structures are passed by value, at O2.
evidence: >-
  Each callee returns one more than the sum of its arguments, so the caller's total gives the number
  of calls that returned. It must equal the number timed.
finding: the values returned show that every timed call happened, with its arguments
metrics:
  call.args:
    title: Procedure call
    unit: ns
    absolute_margin: 0.35
    label: "Call at -{opt}, arguments: {args}"
  call.per_arg:
    title: Cost of one more argument
    unit: ns
    absolute_margin: 0.1
    of_several_series: true
    label: "Each argument at -{opt}"
  call.struct:
    title: Call with a structure by value
    unit: ns
    absolute_margin: 0.35
    label: "Call with a structure of {bytes}"
headline:
  - metric: call.args
    params: {args: 0, opt: O2}
    label: Procedure call
    names: [procedure call, function call, procedure call overhead, call overhead]
  - metric: call.per_arg
    params: {opt: O2}
    label: Each argument
    names: [per argument, each argument, argument overhead, increment overhead of an argument]
bounds:
  - {metric: call.args, params: {args: 0}, by: cycles, amount: 0.25}
  # Noise can tilt this slope below zero, but no argument saves more than a whole call costs.
  - {metric: call.per_arg, by: cycles, amount: -100}
medians:
  - {metric: call.args, less: baseline_ns}
profiles:
  smoke:
    seconds: 0.1
    series:
      - {opt: [O0, O2], args: &counts [0, 1, 2, 3, 4, 5, 6, 7], ms: 1}
      - {bytes: &sizes [8, 16, 32, 64, 128], ms: 1}
  quick:
    seconds: 0.7
    visit_seconds: 2
    series:
      - &visited {opt: O2, args: *counts, ms: 2, often: 1}
      - {opt: O0, args: *counts, ms: 2}
      - {bytes: *sizes, ms: 2}
  full:
    seconds: 6
    visit_seconds: 6
    series:
      - *visited
      - {opt: O0, args: *counts, ms: 40}
      - {bytes: *sizes, ms: 40}
