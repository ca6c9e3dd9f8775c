title: Task creation
section: cpu
position: 60
method_version: 1
method: >-
  One task is created at a time, on the creator's CPU: a process by fork, a thread by pthread_create,
  and a small static program by posix_spawn. The new task's first act is to read the clock. Each
  creation is timed until the call returns, until the task first runs, and until it has been reaped;
  a round's figure is the median. The C library is musl, linked statically, unless the system's
  own compiler was chosen. A large or dynamically linked process costs more.
evidence: >-
  Every new task must leave its reading of the clock, and the kernel's count of tasks created must
  rise by as many. hyperfine times two commands on the same CPU, which start the same program
  three and eleven times; the difference leaves out hyperfine's own launcher. It
  is held against the time until reaped.
finding: every new task ran, and the kernel counted its creation
metrics:
  task.create: {title: Task creation, unit: ns, label: "New {kind}, until {until}"}
headline:
  - metric: task.create
    params: {kind: process, until: started}
    label: Process creation
    names: [process creation, fork, create process, user process creation]
  - metric: task.create
    params: {kind: thread, until: started}
    label: Thread creation
    names: [thread creation, kernel thread creation, pthread, pthread_create, create thread]
  - metric: task.create
    params: {kind: exec, until: started}
    label: Program start (exec)
    names: [exec, program start, fork and exec, posix_spawn, spawn]
  # Only a whole run of a program can be timed from outside, as hyperfine does.
  - metric: task.create
    params: {kind: exec, until: reaped}
    label: Program start to exit
bounds:
  - {metric: task.create, by: cycles, amount: 1000}
tolerances:
  hyperfine: 0.25
medians:
  - {metric: task.create, params: {until: started}, value: started_ns}
  - {metric: task.create, params: {until: reaped}, value: reaped_ns}
profiles:
  smoke:
    seconds: 0.1
    series:
      - {kind: &kinds [process, thread, exec], ms: 2}
      # A swing of the machine between hyperfine's two commands leaves a pair without a figure.
      - {tool: hyperfine, kind: exec, ms: 1, runs: 5, pairs: 3}
  quick:
    seconds: 1.4
    visit_seconds: 3.5
    series:
      - &visited {kind: *kinds, ms: 8, often: 1}
      - {tool: hyperfine, kind: exec, ms: 12, runs: 7, visits: 4}
  full:
    seconds: 6
    visit_seconds: 9
    series:
      - *visited
      - {tool: hyperfine, kind: exec, ms: 40, runs: 21, pairs: 5}
elsewhere:
  windows:
    method: >-
      There is no fork, so a process and a program are both started by CreateProcess, which loads this
      program and its system libraries. A thread is started by CreateThread. Each is created suspended,
      moved to the creator's CPU and resumed, and all of that is timed. The evidence for processes is
      the count in the creator's job.
    notes:
      by CreateProcess, since Windows has no fork: {kind: process}
  macos:
    method: >-
      The calls are the same, with Apple's C library, linked dynamically. There is no count of the tasks
      created.
    notes:
      not pinned, so the new task may start on another CPU: {}
