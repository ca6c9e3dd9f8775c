title: Scaling over CPUs
suite: os
section: cpu
position: 350
method_version: 1
method: >-
  Processes or threads, each pinned to its own CPU, repeat one operation: getppid; a write to a new
  base page, with every 4 MiB of them freed; open and close of a file of its own; or mmap and munmap
  of 1 MiB, untouched. All are at work before a common window opens, and until it closes. The figure
  is the operations a second that they complete in it together. The headline rows have a task on
  every measuring CPU.
evidence: >-
  Each task must end on a CPU of its own, and by the scheduler's count they must have spent three
  quarters of the time running or blocked in the operation, not waiting for a CPU. Each write must
  fault.
finding: each task ran on a CPU of its own, and hardly waited for it
needs: [data_dir]
metrics:
  scaling: {title: Operations a second, unit: Hz, better: higher, margin: 0.15}
rows:
  - metric: scaling
    params: [op, kind, tasks, cpus]
    value: per_second
    evidence:
      - {counter: placed_tasks, claim: tasks, otherwise: tasks shared a CPU or were moved}
      - counter: overlap_ns
        claim: elapsed_ns
        relation: at least
        otherwise: "the tasks waited for their CPUs, and so did not all run at once"
        missing: this kernel does not count waits for a CPU
        needs_calm: true
      - {when: {op: page_fault}, counter: minor_faults, claim: total_count, otherwise: the writes did not cause one fault each}
headline:
  - {metric: scaling, params: {op: page_fault, kind: process, cpus: all}, label: "Scaling of page faults, processes"}
  - {metric: scaling, params: {op: page_fault, kind: thread, cpus: all}, label: "Scaling of page faults, threads"}
  - {metric: scaling, params: {op: open_close, kind: process, cpus: all}, label: "Scaling of open and close, processes"}
  - {metric: scaling, params: {op: map, kind: thread, cpus: all}, label: "Scaling of mappings, threads"}
bounds:
  - {metric: scaling, by: cycles, amount: 20}
tolerances:
  overlap_ns: 0.25
  minor_faults: 0.01
settable:
  - {key: tasks, most: 4096, choices: [all, each]}
profiles:
  smoke:
    seconds: 0.2
    series: [{op: &ops [syscall, page_fault, open_close, map], kind: &kinds [process, thread], cpus: all, ms: 2}]
  quick:
    seconds: 2.5
    visit_seconds: 4
    series:
      - &faults {op: page_fault, kind: *kinds, cpus: all, ms: 10, often: 1}
      - &opens {op: open_close, kind: process, cpus: all, ms: 10, often: 1}
      - &maps {op: map, kind: thread, cpus: all, ms: 10, often: 1}
      - {op: *ops, kind: *kinds, tasks: each, ms: 8, per_pass: 2}
  full:
    seconds: 25
    visit_seconds: 12
    series:
      - *faults
      - *opens
      - *maps
      - {op: *ops, kind: *kinds, tasks: each, ms: 60}
