title: Futexes
suite: os
section: cpu
position: 330
method_version: 1
method: >-
  All calls are on one private futex, in a process that has had a second thread. `wake_none` wakes
  it with nobody waiting, and `wait_changed` waits for a value that it no longer holds, so both
  return at once. In `handoff` two threads on one CPU each wake the other and then wait. The figure
  is half a round trip, with nothing subtracted, in the median batch.
evidence: >-
  The kernel must count a switch for each hand-off, and a sleep for at least every second one: a
  thread that is preempted by the one it wakes has no need to sleep. The other calls must neither
  sleep nor wake anyone, and a traced copy must enter the kernel for each. perf bench futex hash
  times `wait_changed`, if the measuring CPU is CPU 0, which is where perf puts itself.
finding: the kernel counted a switch for each hand-off, and none for the other calls
metrics:
  futex: {title: Futex, unit: ns, label: "Futex, {op}"}
rows:
  - metric: futex
    when: {op: wake_none}
    params: [op]
    evidence: &at_once
      - {counter: slow_paths, times: 0, otherwise: some calls slept or woke a thread}
      - counter: kernel_entries
        claim: traced_calls
        otherwise: the calls did not each enter the kernel once
        missing: this host does not allow ptrace
  - metric: futex
    when: {op: wait_changed}
    params: [op]
    evidence: *at_once
    crosscheck: {tool: perf, figure: ns_per_op}
  - metric: futex
    when: {op: handoff}
    params: [op]
    scale: 0.5
    evidence:
      - {counter: sleeps, claim: total_count, relation: at least, otherwise: the waiter did not sleep}
      - {counter: kernel_switches, claim: total_count, times: 2, otherwise: the kernel did not count a switch for each hand-off}
headline:
  - metric: futex
    params: {op: wake_none}
    label: Futex wake, nobody waiting
    names: [futex wake]
  - metric: futex
    params: {op: handoff}
    label: Futex hand-off
    names: [futex handoff]
bounds:
  - {metric: futex, by: cycles, amount: 20}
tolerances:
  sleeps: 0.01
  kernel_switches: 0.10
  perf: 0.20
profiles:
  smoke:
    seconds: 0.05
    series: [{op: [wake_none, wait_changed, handoff], ms: 1}]
  quick:
    seconds: 7
    visit_seconds: 1.5
    series:
      - &visited {op: [wake_none, handoff], ms: 5, often: 1}
      - {op: wait_changed, ms: 10}
      - {tool: perf, op: wait_changed, ms: 50, per_pass: 2}
  full:
    seconds: 14
    visit_seconds: 4
    series:
      - *visited
      - {op: wait_changed, ms: 80}
      - {tool: perf, op: wait_changed, ms: 200}
