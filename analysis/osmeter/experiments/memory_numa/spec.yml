title: NUMA latency
suite: os
section: memory
position: 430
enters_kernel: false
method_version: 1
method: >-
  A buffer of four times the last cache, and 256 MiB at least, is placed on one memory node, and a CPU
  of each node in turn makes dependent loads through it in random order. That CPU is a measuring CPU
  where the node has one. A node without CPUs is measured as memory only. Of more memory nodes than the
  profile has time for, the measuring CPUs' own is taken, and others at even steps.
evidence: >-
  After each walk the kernel must report the buffer's pages on the named node, and it names the node
  of the CPU that ran. The cycle must cover a buffer of at least twice the last cache, on huge pages
  where the host has them.
finding: the kernel reported the buffer's pages on the node named
metrics:
  memory.numa: {title: RAM latency between nodes, unit: ns}
rows:
  - metric: memory.numa
    params: [cpu_node, memory_node]
    evidence:
      - {counter: bytes_on_node, claim: size_bytes, otherwise: "pages lay on other nodes, so this one may be full"}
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
bounds:
  - {metric: memory.numa, by: dram}
tolerances:
  bytes_on_node: 0.01
  huge_bytes: 0.10
settable:
  - {key: most_nodes, most: 1024}
# The walks from all CPU nodes to one memory node share `ms`.
profiles:
  smoke: {seconds: 0.3, series: [{most_nodes: 2, ms: 2}]}
  quick: {seconds: 1.5, series: [{most_nodes: 4, ms: 20, per_pass: 2}]}
  full: {seconds: 15, series: [{most_nodes: 16, ms: 150}]}
