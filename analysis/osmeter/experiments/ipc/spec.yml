title: Pipes and Unix sockets
suite: os
section: cpu
position: 200
method_version: 1
method: >-
  Two running processes are joined by pipes or by a Unix stream socket, with the kernel's default
  buffers and blocking calls. They share a CPU, or have the first two measuring CPUs. A round trip
  is one byte there and back, and a round's figure is its median batch. For bandwidth one process
  writes the same buffer again and again, and the figure is what the other read over the time taken.
evidence: >-
  Every byte that was sent must arrive, and each read must begin with the byte that was due. The
  processes must be on the CPUs that the row names. perf bench times the pipes on one CPU, and is
  corrected as for context switches.
finding: every byte arrived in order, between processes on the CPUs named
skipped_without: {two_cpus: {cpus: different}}
metrics:
  ipc.rtt: {title: Round trip between processes, unit: ns, label: "Round trip, {kind}, {cpus} CPUs"}
  ipc.bandwidth:
    title: Bandwidth between processes
    unit: B/s
    better: higher
    margin: 0.25
    label: "Bandwidth, {kind}, {cpus} CPUs, in writes of {bytes}"
rows:
  - metric: ipc.rtt
    when: {mode: rtt}
    params: [kind, cpus]
    evidence: &evidence
      - {counter: right_bytes, claim: sent_bytes, otherwise: not every byte arrived as it was sent}
      - {counter: same_cpu, when: {cpus: same}, otherwise: the processes were on different CPUs}
      - {counter: same_cpu, when: {cpus: different}, times: 0, otherwise: the processes shared a CPU}
  - metric: ipc.bandwidth
    when: {mode: stream}
    params: [kind, cpus, bytes]
    value: bytes_per_s
    evidence: *evidence
headline:
  - metric: ipc.rtt
    params: {kind: pipe, cpus: same}
    label: Pipe latency
  - metric: ipc.rtt
    params: {kind: pipe, cpus: different}
    label: Pipe latency, two CPUs
    margin: 0.25 # most of it is waking an idle CPU
  - metric: ipc.rtt
    params: {kind: unix, cpus: same}
    label: Unix socket latency
    names: [af unix latency, unix socket round trip]
  - metric: ipc.bandwidth
    params: {kind: pipe, cpus: same, bytes: 65536}
    label: Pipe bandwidth
  - metric: ipc.bandwidth
    params: {kind: unix, cpus: same, bytes: 65536}
    label: Unix socket bandwidth
    names: [af unix bandwidth]
bounds:
  - {metric: ipc.rtt, by: cycles, amount: 200}
  - {metric: ipc.bandwidth, by: cycles, amount: 64}
tolerances:
  perf: 0.20
settable:
  - {key: bytes, most: 16MiB}
profiles:
  smoke:
    seconds: 0.3
    series:
      - {mode: rtt, kind: &kinds [pipe, unix], cpus: &places [same, different], ms: 2}
      - {mode: stream, kind: *kinds, cpus: *places, bytes: 64KiB, ms: 2}
      - {tool: perf, mode: rtt, kind: pipe, cpus: same, ms: 1, loops: 1000}
      - &start {tool: perf, only: start}
  quick:
    seconds: 3
    visit_seconds: 2.5
    series:
      - &trips {mode: rtt, kind: *kinds, cpus: same, ms: 5, often: 1}
      - &apart {mode: rtt, kind: pipe, cpus: different, ms: 5, often: 1}
      - &streams {mode: stream, kind: *kinds, cpus: same, bytes: 64KiB, ms: 6, often: 1}
      - {mode: rtt, kind: unix, cpus: different, ms: 5}
      - {mode: stream, kind: *kinds, cpus: different, bytes: 64KiB, ms: 6}
      - {mode: stream, kind: *kinds, cpus: *places, bytes: [512, 4KiB], ms: 6}
      - {tool: perf, mode: rtt, kind: pipe, cpus: same, ms: 10, loops: 4000}
      - *start
  full:
    seconds: 20
    visit_seconds: 10
    series:
      - *trips
      - *apart
      - *streams
      - {mode: rtt, kind: unix, cpus: different, ms: 50}
      - {mode: stream, kind: *kinds, cpus: different, bytes: 64KiB, ms: 40}
      - {mode: stream, kind: *kinds, cpus: *places, bytes: [64, 512, 4KiB, 16KiB, 256KiB, 1MiB], ms: 40}
      - {tool: perf, mode: rtt, kind: pipe, cpus: same, ms: 30, loops: 10000, pairs: 3}
      - *start
