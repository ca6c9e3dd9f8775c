title: Signals
suite: os
section: cpu
position: 320
method_version: 1
method: >-
  `install` is a sigaction that also returns the old action. `deliver` is a kill of the process by
  itself, the handler's run and the return from it; `null` is the same kill with signal 0, which
  only checks the target. `fault` is a write to a read-only page, the SIGSEGV handler and the
  return. Nothing is subtracted. A round's figure is its median batch.
evidence: >-
  The handler must run once for each signal or fault. Each sigaction must return the handler that
  the one before it installed. A traced copy must enter the kernel once for each null signal.
finding: the handler ran once for each signal
metrics:
  signal: {title: Signal, unit: ns, label: "Signal, {op}"}
rows:
  - metric: signal
    params: [op]
    evidence:
      - {when: {op: install}, counter: replaced, claim: total_count, otherwise: the calls did not each replace the handler}
      - {when: {op: deliver}, counter: handled, claim: total_count, otherwise: the handler did not run once for each signal}
      - {when: {op: fault}, counter: handled, claim: total_count, otherwise: the handler did not run once for each write}
      - when: {op: "null"}
        counter: kernel_entries
        claim: traced_calls
        otherwise: the calls did not each enter the kernel once
        missing: this host does not allow ptrace
headline:
  - metric: signal
    params: {op: install}
    label: Signal handler installation
    names: [sigaction, signal install, install signal handler]
  - metric: signal
    params: {op: deliver}
    label: Signal delivery
    names: [signal catch, deliver signal]
bounds:
  - {metric: signal, by: cycles, amount: 20}
profiles:
  smoke:
    seconds: 0.05
    series: [{op: [install, "null", deliver, fault], ms: 1}]
  quick:
    seconds: 0.3
    visit_seconds: 1.5
    series:
      - &visited {op: [install, deliver], ms: 4, often: 1}
      - {op: ["null", fault], ms: 5}
  full:
    seconds: 2
    visit_seconds: 4
    series:
      - *visited
      - {op: ["null", fault], ms: 80}
