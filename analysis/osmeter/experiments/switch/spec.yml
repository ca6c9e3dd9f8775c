title: Context switches
section: cpu
position: 70
method_version: 1
method: >-
  Two processes or two threads, pinned to one CPU and already running, pass one byte back and forth
  through two pipes. A round trip holds two switches. Batches alternate with the same writes and
  reads made by one task alone; a switch is half of what is left after subtracting those. The second
  method hands over a flag and calls sched_yield, and subtracts the cost of a yield that finds
  nothing else to run.
evidence: >-
  The kernel must count two switches for each round trip, and both tasks must be on the same CPU.
  perf bench times the same pipes there. Its partner's start is timed separately and subtracted, and the
  rest is brought to two switches by the kernel's count of them.
finding: the kernel counted two switches for each round trip, with both tasks on one CPU
metrics:
  context_switch:
    title: Context switch
    unit: ns
    label: "Switch of {kind}, by {method}"
    checked_as: {perf: pipe round trip}
  switch.round_trip: {title: Pipe round trip, unit: ns, label: "Pipe round trip (two switches), {kind}"}
headline:
  - metric: context_switch
    params: {kind: process, method: pipe}
    label: Process switch
    names: [process switch, process context switch, context switch]
  - metric: context_switch
    params: {kind: thread, method: pipe}
    label: Thread switch
    names: [thread switch, thread context switch, kernel thread context switch]
bounds:
  - {metric: context_switch, params: {method: pipe}, by: cycles, amount: 50}
tolerances:
  kernel_switches: 0.10
  perf: 0.20
medians:
  - {metric: context_switch, params: {method: pipe}, less: baseline_ns, times: 0.5}
profiles:
  smoke:
    seconds: 0.2
    series:
      - {kind: [process, thread], method: [pipe, yield], ms: 5}
      - {tool: perf, kind: process, method: pipe, ms: 1, loops: 1000}
      - {tool: perf, kind: process, only: start}
  quick:
    seconds: 1.7
    visit_seconds: 2.5
    series:
      - &visited {kind: [process, thread], method: pipe, ms: 8, often: 1}
      - {kind: [process, thread], method: yield, ms: 8}
      - {tool: perf, kind: [process, thread], method: pipe, ms: 10, loops: 4000}
      - {tool: perf, kind: process, only: start}
  full:
    seconds: 14
    visit_seconds: 6
    series:
      - *visited
      - {kind: [process, thread], method: yield, ms: 200}
      - {tool: perf, kind: [process, thread], method: pipe, ms: 30, loops: 10000, pairs: 4}
      - {tool: perf, kind: process, only: start}
elsewhere:
  windows:
    method: >-
      The pipes are CreatePipe's, and a yield is SwitchToThread. Each thread's switches are counted by
      NtQuerySystemInformation.
  macos:
    method: >-
      The two tasks cannot be pinned, so the figure may be that of waking another CPU, and yields are
      not measured. getrusage counts the switches of processes, but not those of threads.
    notes:
      not pinned, so this may be a wake-up on another CPU: {}
