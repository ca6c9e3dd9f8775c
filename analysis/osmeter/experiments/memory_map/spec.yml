title: Memory mappings
suite: os
section: memory
position: 360
method_version: 1
method: >-
  The memory is private and anonymous. `reserve` is mmap alone, and `map` is mmap and a write to
  every page. `protect` makes those pages read-only, and `unmap` frees them. No advice is given on
  huge pages, so the host's own setting decides, as for any program. Each call is timed alone, less
  the cost of reading the clock, and a round's figure is the mean of the middle half.
evidence: >-
  The kernel must report every page resident after mapping and before unmapping or protecting, and
  none after reserving or unmapping. A write to the last protected page must fault.
finding: the kernel reported the pages resident after mapping, and gone after unmapping
metrics:
  memory.map: {title: Memory mapping, unit: ns, label: "Time to {op} {size}"}
rows:
  - metric: memory.map
    params: [op, size]
    evidence:
      - {when: {op: reserve}, counter: resident_after, times: 0, otherwise: pages were resident before they were touched}
      - {when: {op: map}, counter: resident_after, claim: claimed_bytes, otherwise: not every page became resident}
      - {when: {op: protect}, counter: resident_before, claim: claimed_bytes, otherwise: not every page was resident}
      - {when: {op: protect}, counter: refused_writes, claim: total_count, otherwise: a protected page could still be written}
      - {when: {op: unmap}, counter: resident_before, claim: claimed_bytes, otherwise: not every page was resident}
      - {when: {op: unmap}, counter: resident_after, times: 0, otherwise: pages stayed resident}
headline:
  - {metric: memory.map, params: {op: map, size: 4194304}, label: Map and touch 4 MiB, names: [map and touch]}
  - {metric: memory.map, params: {op: protect, size: 65536}, label: Protect 64 KiB, names: [mprotect]}
  - {metric: memory.map, params: {op: unmap, size: 65536}, label: Unmap 64 KiB}
  - {metric: memory.map, params: {op: unmap, size: 1048576}, label: Unmap 1 MiB, names: [munmap]}
bounds:
  - {metric: memory.map, by: cycles, amount: 100}
settable:
  - {key: size, least: 4KiB, most: 256GiB, step: 4KiB}
profiles:
  smoke:
    seconds: 0.05
    series: [{op: &ops [reserve, map, protect, unmap], size: 64KiB, ms: 1}]
  quick:
    seconds: 3
    visit_seconds: 3
    series:
      - &map {op: map, size: 4MiB, ms: 12, often: 1}
      - &small {op: [protect, unmap], size: 64KiB, ms: 4, often: 1}
      - &unmap {op: unmap, size: 1MiB, ms: 8, often: 1}
      - {op: [reserve, map], size: [4KiB, 64KiB, 1MiB, 32MiB], ms: 3, per_pass: 2}
      - {op: protect, size: [4KiB, 1MiB, 4MiB, 32MiB], ms: 3, per_pass: 2}
      - {op: unmap, size: [4KiB, 4MiB, 32MiB], ms: 3, per_pass: 2}
  full:
    seconds: 35
    visit_seconds: 9
    series:
      - *map
      - *small
      - *unmap
      - {op: [reserve, map], size: [{from: 4KiB, to: 2MiB}, {from: 8MiB, to: 128MiB}], ms: 20}
      - {op: protect, size: [{from: 4KiB, to: 32KiB}, {from: 128KiB, to: 128MiB}], ms: 20}
      - {op: unmap, size: [{from: 4KiB, to: 32KiB}, {from: 128KiB, to: 512KiB}, {from: 2MiB, to: 128MiB}], ms: 20}
