title: Operating system noise
suite: os
section: cpu
position: 220
method_version: 1
method: >-
  A loop on the first measuring CPU does nothing but read the time counter. A step of over 1 µs is a
  gap, in which something else had the CPU. The share is the gaps' part of a round of 50 ms. The 99th
  percentile and the maximum are of the gaps in a round of 400 ms. In a round with no gap, the longest
  step stands for one.
evidence: >-
  The gaps must cover all the time in which the kernel says that the loop did not run.
  The CPU's interrupts and the thread's switches must be enough to account for the gaps. A guest does
  not see its hypervisor's, so there an excess is inconclusive. oslat spins on the same CPU.
finding: the CPU's interrupts and switches account for the gaps
metrics:
  os.noise: {title: Gap in a spinning loop, unit: ns, margin: 0.5}
headline:
  - metric: os.noise
    params: {stat: share}
    label: OS noise
    names: [os jitter, noise share]
    unit: ratio
    absolute_margin: 0.001
bounds:
  - {metric: os.noise, params: {stat: share}, by: whole}
tolerances:
  lost_ns: 0.10
  interrupts: 0.25
  oslat: 1.0 # rare long gaps decide a share, and oslat's second meets more of them
profiles:
  smoke:
    seconds: 0.1
    series: [{stats: [share, tail], ms: 20}]
  quick:
    seconds: 17
    visit_seconds: 2.5
    series:
      - &visited {stats: share, ms: 50, often: 1}
      - &tail {stats: tail, ms: 400}
      - {tool: oslat, per_pass: 2}
  full:
    seconds: 25
    visit_seconds: 12
    series: [*visited, *tail, {tool: oslat}]
