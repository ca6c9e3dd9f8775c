title: Memory parallelism
suite: os
section: memory
position: 410
enters_kernel: false
method_version: 1
method: >-
  One thread follows several chains of dependent loads at once, from evenly spaced places on a random
  cycle through four times the last cache, and 256 MiB at least. A step is one load of each chain.
  Parallelism is how many times more loads they complete than one chain does in the same time, which
  by Little's law is the loads in flight. The headline has 64 chains, more than most cores can serve.
evidence: >-
  The pointers are followed again afterwards, and each chain must end where the timed walk left it,
  after as many steps as were counted. The cycle must cover a buffer of at least twice the last cache,
  on huge pages where the host has them.
finding: each chain ended where its count of steps said that it should
metrics:
  memory.parallelism: {title: Loads in flight, unit: ratio, better: higher, of_several_series: true}
  memory.parallelism.step: {title: One load of every chain, unit: ns}
rows:
  - metric: memory.parallelism.step
    params: [chains]
    evidence:
      - {counter: retraced_steps, claim: total_count, otherwise: not every chain was walked}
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
headline:
  - metric: memory.parallelism
    params: {chains: 64}
    label: Loads in flight
    names: [loads in flight, memory parallelism, memory-level parallelism, MLP]
bounds:
  - {metric: memory.parallelism.step, by: dram}
  - {metric: memory.parallelism, params: {chains: 64}, by: ceiling, amount: 64}
tolerances:
  huge_bytes: 0.10
settable:
  - {key: chains, most: 64}
profiles:
  smoke:
    seconds: 0.3
    series: [{chains: [1, 8, 64], ms: 1}]
  quick:
    seconds: 2.5
    visit_seconds: 3
    series:
      - {chains: [1, 64], ms: 8, often: 1}
      - {chains: [2, 4, 8, 12, 16, 24, 32], ms: 4, per_pass: 2}
  full:
    seconds: 10
    visit_seconds: 10
    series:
      - {chains: [1, 64], ms: 20, often: 1}
      - {chains: [2, 3, 4, 6, 8, 10, 12, 14, 16, 20, 24, 28, 32, 40, 48, 56], ms: 20}
