title: TLB reach and misses
suite: os
section: memory
position: 400
enters_kernel: false
method_version: 1
method: >-
  Dependent loads go in random order round so many cache lines, laid out in three ways: one line to
  a base page, the same addresses on huge pages, and packed together. The caches hold as much each
  time, so the first less the last is the TLB's cost. A first-level miss is that cost with 352
  pages, which lies between the two levels of today's CPUs, and a second-level miss is that with
  16,384. The second is a walk of page tables that are in the caches, and in a guest of the host's
  tables too. A level's reach is where the cost leaves that level's plateau.
evidence: >-
  The cycle must visit every line, each on a resident page of the size that was asked for. On huge
  pages at least half of the cost must go; it stays in a guest whose host backs them with small
  ones. Each miss must have been measured past its level's reach.
finding: each cycle visited every line, and huge pages took most of the cost away
metrics:
  memory.tlb: {title: TLB miss, unit: ns, of_several_series: true}
  memory.tlb.reach: {title: Reach of a TLB level, unit: B, better: higher, margin: 0.42, of_several_series: true}
  memory.tlb.latency: {title: Load latency by pages in use, unit: ns}
rows:
  - metric: memory.tlb.latency
    params: [entries, layout]
    evidence:
      - {counter: cycle_length, claim: slots, otherwise: the cycle misses some of the pages}
      - {counter: resident_bytes, claim: size_bytes, relation: at least, otherwise: some pages were never touched}
      - {counter: huge_bytes, times: 0, when: {layout: base}, otherwise: the kernel used huge pages}
      - {counter: huge_bytes, claim: resident_bytes, when: {layout: huge}, otherwise: the kernel did not grant huge pages}
      - {counter: minor_faults, relation: at most, otherwise: pages were faulted in while timing}  # one may be our stack
headline:
  - {metric: memory.tlb, params: {level: L1}, label: First-level TLB miss, names: [L1 TLB miss, dTLB miss, first-level TLB miss]}
  - {metric: memory.tlb, params: {level: L2}, label: Second-level TLB miss, names: [TLB miss, L2 TLB miss, STLB miss, page walk]}
bounds:
  - {metric: memory.tlb, params: {level: L1}, by: cycles, amount: 1}
  - {metric: memory.tlb, params: {level: L2}, by: cycles, amount: 5}
tolerances:
  huge_bytes: 0.10
settable:
  - {key: entries, least: 8, most: 1048576}
profiles:
  smoke:
    seconds: 0.3
    series:
      - {entries: [16, 32, 128, 352, 1024, 16384], layout: &layouts [base, huge, packed], ms: 1}
  quick:
    seconds: 4
    visit_seconds: 2.5
    series:
      - {entries: [352, 16384], layout: *layouts, ms: 3, often: 1}
      - {entries: {from: 16, to: 256, per_doubling: 2}, layout: *layouts, ms: 1, per_pass: 2}
      - {entries: {from: 512, to: 8192, per_doubling: 2}, layout: *layouts, ms: 2, per_pass: 2}
  full:
    seconds: 22
    visit_seconds: 8
    series:
      - {entries: [352, 16384], layout: *layouts, ms: 10, often: 1}
      - {entries: {from: 8, to: 32768, per_doubling: 4}, layout: *layouts, ms: 10}
