title: Starting a dynamic program
suite: os
section: cpu
position: 310
method_version: 1
method: >-
  The host's own `true` is started by posix_spawn and reaped, on one CPU. So the figure holds the
  work of the host's dynamic loader and C library, and belongs to its distribution as much as to its
  kernel. Starts are timed in groups of eight, and a round's figure is the mean of the middle half.
evidence: >-
  The program must name a dynamic loader and end with status 0. The kernel's count of tasks created
  must rise with each start, and each child must fault in at least ten pages. hyperfine times two
  commands that start it three and eleven times; the difference leaves out its own launcher.
finding: each start went through the dynamic loader, and the kernel counted its task
metrics:
  task.create: {title: Task creation, unit: ns}
rows:
  - metric: task.create
    params: [kind]
    fixed: {until: reaped}
    evidence:
      - counter: kernel_forks
        claim: total_count
        relation: at least
        otherwise: the kernel created fewer tasks than were timed
        missing: /proc/stat does not count tasks here
      - {counter: child_faults, claim: total_count, times: 10, relation: at least, otherwise: the children did not load a program}
    crosscheck: {tool: hyperfine, figure: difference_ns, per: starts}
headline:
  - metric: task.create
    params: {kind: dynamic_exec, until: reaped}
    label: Dynamic program start to exit
    names: [dynamic exec, dynamic program start]
bounds:
  - {metric: task.create, by: cycles, amount: 1000}
tolerances:
  hyperfine: 0.25
profiles:
  smoke:
    seconds: 0.3
    series:
      - {kind: dynamic_exec, ms: 1}
      # A swing of the machine between hyperfine's two commands leaves a pair without a figure.
      - {tool: hyperfine, kind: dynamic_exec, ms: 1, runs: 2, pairs: 3}
  quick:
    seconds: 1.8
    visit_seconds: 1.7
    series:
      - &visited {kind: dynamic_exec, ms: 20, often: 1}
      - {tool: hyperfine, kind: dynamic_exec, ms: 25, runs: 7, visits: 2}
  full:
    seconds: 12
    visit_seconds: 5
    series:
      - *visited
      - {tool: hyperfine, kind: dynamic_exec, ms: 60, runs: 21, pairs: 4}
