title: Waking from a timed sleep
suite: os
section: cpu
position: 210
method_version: 1
method: >-
  A thread sleeps until each millisecond of the monotonic clock, and reads how late it is. That holds
  the timer's interrupt, the CPU's way out of its idle state and the scheduler. The thread gives up
  its timer slack, by which the kernel may otherwise delay it on purpose; one row keeps the default.
  The 99th percentile and the maximum are those of a round of 250 sleeps.
evidence: >-
  No sleep may end early, and the kernel must count a switch for each. cyclictest sleeps in the same
  way on the same CPU, with the same priority, slack and idle states.
finding: no sleep ended early, and the kernel counted a switch for each
metrics:
  timer.wakeup: {title: Lateness of a timed sleep, unit: ns, margin: 0.25}
rows:
  - &median
    metric: timer.wakeup
    when: {stats: median}
    params: [slack]
    fixed: {stat: median}
    value: median_ns
    evidence:
      - {counter: early_wakeups, times: 0, otherwise: a sleep ended before its time}
      - counter: voluntary_switches
        claim: count
        relation: at least
        otherwise: the thread did not go to sleep each time
    crosscheck: {tool: cyclictest, figure: median_ns}
  - {<<: *median, when: {stats: tail}, fixed: {stat: p99}, value: p99_ns, crosscheck: null}
  - {<<: *median, when: {stats: tail}, fixed: {stat: max}, value: max_ns, crosscheck: null}
headline:
  - metric: timer.wakeup
    params: {stat: median, slack: none}
    label: Timer wake-up
    names: [wakeup latency, wake up latency, timer wakeup, cyclictest]
bounds:
  - {metric: timer.wakeup, by: cycles, amount: 200}
tolerances:
  voluntary_switches: 0.10 # it does not sleep if it was held up until the next time was due
  cyclictest: 0.25
profiles:
  smoke:
    seconds: 0.2
    series:
      - {stats: [median, tail], slack: none, ms: 10}
      - {tool: cyclictest, stats: median, slack: none, ms: 10}
  quick:
    seconds: 4.5
    visit_seconds: 1.5
    series:
      - &visited {stats: median, slack: none, ms: 20, often: 1}
      - &tail {stats: tail, slack: none, ms: 250}
      - {stats: median, slack: default, ms: 20}
      - {tool: cyclictest, stats: median, slack: none, ms: 30}
  full:
    seconds: 13
    visit_seconds: 8
    series:
      - *visited
      - *tail
      - {stats: median, slack: default, ms: 100}
      - {tool: cyclictest, stats: median, slack: none, ms: 100, pairs: 3}
