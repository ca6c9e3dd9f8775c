title: Page faults without a disk
suite: os
section: memory
position: 365
method_version: 1
method: >-
  `cached` reads one byte from each of many 64 KiB mappings of a file that is in the cache, in
  single pages. So each read is one fault, in which the kernel's fault-around may map all 64 KiB.
  `cow` writes to each base page of memory that a waiting child shares since fork. `huge` is the
  first write to a transparent huge page, which the kernel zeroes. Only the touches are timed, and a
  round's figure is the mean of the middle half of its passes over them.
evidence: >-
  The kernel must count one minor fault for each touch, and no major one. A file's page must hold
  what was written, the child must still see the old bytes, and one write must make a whole huge
  page resident and raise the kernel's count of huge faults.
finding: the kernel counted one minor fault for each touch
needs: [data_dir]
metrics:
  page_fault: {title: Page fault, unit: ns}
rows:
  - metric: page_fault
    params: [kind]
    evidence:
      - {counter: minor_faults, claim: count, otherwise: the page accesses did not cause one fault each}
      - {counter: major_faults, times: 0, otherwise: some pages had to be read from the disk}
      - {when: {kind: cached}, counter: proved_pages, claim: total_count, otherwise: pages did not hold the file's bytes}
      - {when: {kind: cow}, counter: proved_pages, claim: total_count, otherwise: "the child saw the writes, so the pages were not copied"}
      - {when: {kind: huge}, counter: proved_pages, claim: total_count, otherwise: "some faults got base pages, perhaps because memory is fragmented"}
      - when: {kind: huge}
        counter: huge_faults
        claim: total_count
        relation: at least
        otherwise: the kernel counted fewer huge faults than were timed
        missing: /proc/vmstat does not count huge faults here
headline:
  - metric: page_fault
    params: {kind: cached}
    label: Page fault, cached
    names: [cached page fault]
  - metric: page_fault
    params: {kind: cow}
    label: Page fault, copy on write
    names: [cow fault, copy on write]
  - metric: page_fault
    params: {kind: huge}
    label: Page fault, huge page
    names: [huge page fault, thp fault]
bounds:
  - {metric: page_fault, by: cycles, amount: 100}
tolerances:
  minor_faults: 0.01
profiles:
  smoke:
    seconds: 0.2
    series: [{kind: cached, size: 8MiB, ms: 1}, {kind: [cow, huge], ms: 1}]
  quick:
    seconds: 0.8
    visit_seconds: 3
    series: &visited
      - {kind: cached, size: 8MiB, ms: 6, often: 1}
      - {kind: [cow, huge], ms: 10, often: 1}
  full:
    seconds: 0.8
    visit_seconds: 12
    series: *visited
