title: File operations
suite: os
section: files
position: 240
method_version: 1
method: >-
  Each call names a file in the working folder, so a path is one cached component. Empty files with
  new names are created 64 at a time, closed outside the timed region, and deleted; neither waits
  for the disk. For these a round's figure is its median batch. The durable write overwrites one
  block of 4 KiB and calls fsync, and its figure is total time over count.
evidence: >-
  stat and fstat must return the file's inode and size, and open the descriptor that was just closed.
  A listing of the folder must find each batch of files after it is created, and none after it is
  deleted. Each fsync must leave the page clean, so that the next write dirties it again, and must
  flush the disk's write cache if it has one. fio times stat, create and fsync in the same way.
finding: >-
  each call gave the right result, the files came and went, and each fsync left its page clean
needs: [data_dir]
skipped_without: {disk: {op: fsync}}
metrics:
  file.op: {title: File operation, unit: ns, label: "File operation, {op}"}
rows:
  - metric: file.op
    params: [op]
    evidence:
      - &right
        counter: right_results
        claim: total_count
        otherwise: the calls did not return the file that was named
        when: {op: stat}
      - {<<: *right, when: {op: fstat}}
      - {<<: *right, when: {op: open_close}, otherwise: the file was not closed each time}
      - {<<: *right, when: {op: create}, otherwise: the files were not all there afterwards}
      - {<<: *right, when: {op: delete}, otherwise: the files were not all gone afterwards}
      - counter: dirtied_bytes
        claim: total_count
        times: 4096
        relation: at least
        otherwise: fsync did not write the block each time, so the file system may ignore it
        missing: this file system does not count pages as they turn dirty
        when: {op: fsync}
      - counter: disk_flushes
        claim: total_count
        relation: at least
        otherwise: fsync did not flush the disk's write cache each time, so barriers may be off
        missing: no disk under the folder is known to have a write cache and to count its flushes
        when: {op: fsync}
    crosscheck: {tool: fio, figure: call_ns}
headline:
  - {metric: file.op, params: {op: stat}, label: File stat, names: [stat]}
  - {metric: file.op, params: {op: open_close}, label: File open and close, names: [open close]}
  - {metric: file.op, params: {op: create}, label: File creation, margin: 0.25}
  - {metric: file.op, params: {op: delete}, label: File deletion, names: [file delete, unlink],
     margin: 0.25}
  - {metric: file.op, params: {op: fsync}, label: Write and fsync, names: [fsync], margin: 0.25}
bounds:
  - {metric: file.op, by: cycles, amount: 50}
  - {metric: file.op, params: {op: fsync}, by: disk_bus, amount: 4096}
tolerances:
  fio: 0.25
profiles:
  smoke:
    seconds: 0.6
    series:
      - {op: [stat, fstat, open_close, create, delete, fsync], ms: 1}
      - {tool: fio, op: fsync, ms: 10}
  quick:
    seconds: 7
    visit_seconds: 3
    series:
      - &visited {op: [stat, open_close, create, delete], ms: 4, often: 1}
      - &synced {op: fsync, ms: 20, often: 1}
      - {op: fstat, ms: 4}
      - {tool: fio, op: [stat, create], ms: 4, per_pass: 2}
      - {tool: fio, op: fsync, ms: 20, per_pass: 2}
  full:
    seconds: 24
    visit_seconds: 14
    series:
      - *visited
      - *synced
      - {op: fstat, ms: 50}
      - {tool: fio, op: [stat, create], ms: 4, pairs: 2}
      - {tool: fio, op: fsync, ms: 100, pairs: 2}
