title: Cached reads and writes
suite: os
section: files
position: 250
method_version: 1
method: >-
  pread or pwrite goes round a file of 256 KiB, or of one call's size if that is more. The file has
  just been written, so each page is in the page cache and already dirty, and a write allocates
  nothing. A round's figure is the time of one call in its median batch.
evidence: >-
  Each call must move all of its bytes, and each read must return what was written at its offset.
  The disk must be asked for nothing, and next to no page may turn dirty again, as it would after
  being written back. fio makes the same calls, and its median is taken less its own timing's cost.
finding: every call moved all of its bytes, and the disk was asked for nothing
needs: [data_dir]
metrics:
  file.cached: {title: Cached read or write, unit: ns, label: "Cached {op} of {bytes}"}
rows:
  - metric: file.cached
    params: [op, bytes]
    evidence:
      - {counter: right_results, claim: total_count, otherwise: some calls moved the wrong bytes}
      - {counter: device_read_bytes, times: 0, otherwise: the file was read from the disk}
      - counter: dirtied_bytes
        claim: moved_bytes
        times: 0.05 # the kernel may choose to write the file back now and then
        relation: at most
        otherwise: the writes went on to the disk, so the file system may be mounted with sync
        when: {op: write}
    crosscheck: {tool: fio, figure: call_ns}
headline:
  - {metric: file.cached, params: {op: read, bytes: 4096}, label: Cached pread}
  - {metric: file.cached, params: {op: write, bytes: 4096}, label: Cached pwrite}
bounds:
  - {metric: file.cached, by: cycles, amount: 50}
tolerances:
  fio: 0.25
settable:
  - {key: bytes, least: 8, most: 64MiB, step: 8}
profiles:
  smoke:
    seconds: 0.5
    series:
      - {op: &ops [read, write], bytes: [4KiB, 64KiB], ms: 2}
      - {tool: fio, op: read, bytes: 4KiB, ms: 5}
  quick:
    seconds: 4.5
    visit_seconds: 1.5
    series:
      - &visited {op: *ops, bytes: 4KiB, ms: 4, often: 1}
      - {op: *ops, bytes: [512, 64KiB, 1MiB], ms: 4}
      - {tool: fio, op: *ops, bytes: 4KiB, ms: 10, per_pass: 2}
  full:
    seconds: 22
    visit_seconds: 6
    series:
      - *visited
      - {op: *ops, bytes: [64, 256, 512, 1KiB, 16KiB, 64KiB, 256KiB, 1MiB, 4MiB, 16MiB], ms: 25}
      - {tool: fio, op: *ops, bytes: [4KiB, 64KiB], ms: 25}
