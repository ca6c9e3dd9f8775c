title: Loaded memory latency
suite: os
section: memory
position: 420
enters_kernel: false
method_version: 1
method: >-
  One thread makes dependent loads in random order through four times the last cache, and 256 MiB at
  least. Each of the other threads, pinned to its own CPU, reads a buffer on its own node as fast as
  it can. So one thread gives the latency of an idle machine, and the headline has a thread on every
  measuring CPU. The bandwidth is that of all the threads while the walk is timed.
evidence: >-
  Each reader must be on its own CPU, and together they must have run for most of the timed walk and
  read data with the right checksum. The cycle must cover a buffer of at least twice the last cache,
  on huge pages where the host has them.
finding: the readers ran throughout the walk, each on its own CPU, and their checksums matched
skipped_without: {two_cpus: {cpus: all}}
metrics:
  memory.latency.loaded: {title: RAM latency under load, unit: ns}
  memory.latency.loaded.bandwidth: {title: Bandwidth of the load, unit: B/s, better: higher}
rows:
  - metric: memory.latency.loaded
    params: [threads, cpus]
    evidence: &evidence
      - {counter: placed_streamers, claim: streamers, otherwise: threads shared a CPU}
      - {counter: load_cpu_ns, claim: load_window_ns, times: 0.5, relation: at least, otherwise: the readers were mostly not running}
      # 0.1 bytes a nanosecond is 100 MB/s for each reader.
      - {counter: load_bytes, claim: load_window_ns, times: 0.1, relation: at least, otherwise: the readers hardly loaded the memory}
      - {counter: linked_lines, claim: lines, otherwise: the cycle misses part of the buffer}
      - counter: size_bytes
        claim: cache_bytes
        times: 2
        relation: at least
        otherwise: too little memory is free to rule out the last cache
      - counter: huge_bytes
        claim: size_bytes
        otherwise: the kernel did not grant huge pages
        missing: this host has no huge pages, so TLB misses are part of the figure
  - {metric: memory.latency.loaded.bandwidth, params: [threads, cpus], value: bytes_per_s, evidence: *evidence}
headline:
  - metric: memory.latency.loaded
    params: {cpus: all}
    label: RAM latency under load
    names: [loaded latency, RAM latency under load, loaded memory latency]
bounds:
  - {metric: memory.latency.loaded, by: dram}
  - {metric: memory.latency.loaded.bandwidth, by: memory_bus}
tolerances:
  huge_bytes: 0.10
settable:
  - {key: threads, most: 1024, choices: [all, each]}
profiles:
  smoke:
    seconds: 0.4
    series: [{threads: 1, ms: 1}, {cpus: all, ms: 10}]
  quick:
    seconds: 4
    visit_seconds: 3.5
    series:
      - {cpus: all, ms: 15, often: 1}
      - {threads: each, ms: 10, per_pass: 2}
  full:
    seconds: 12
    visit_seconds: 12
    series:
      - {cpus: all, ms: 40, often: 1}
      - {threads: each, ms: 100}
