# How people word the course's operations. A spec's own `label` and `names` are understood
# without any entry here; this file lets their words be varied, reordered and combined.

# Each meaning, and its spellings. Plurals need no entry. The longest spelling wins.
meanings:
  arg: [argument, param, parameter, integer argument, int arg, int argument]
  bandwidth: [bw, b w, throughput, transfer rate, max bandwidth, maximum bandwidth, max throughput,
              maximum throughput]
  cache: [data cache, dcache, cache hit]
  call: [procedure, function, func, method call, proc call, subroutine, routine]
  cold: [uncached, not cached, no cache, without cache]
  connection: [conn, socket]
  contention: [contended, concurrent]
  copy: [memcpy, copying]
  counter: [rdtsc, rdtscp, tsc, cycle counter, time stamp counter, timestamp counter, cntvct]
  create: [creation, creating, new, launch]
  exec: [execve, execv, execl, execvp]
  fault: [page fault, pagefault, page faulting, faulting]
  file: [filesystem, file system, fs, disk, ssd, hdd, nvme, storage, drive, hard drive, hard disk]
  file cache: [page cache, buffer cache, filecache, pagecache]
  file remote: [nfs, network file, network file system]
  first: [first call, first time, 1st, 1st call]
  fork: [forking]
  frequency: [freq, clock rate, clock speed]
  icmp: [ping, icmp echo]
  l1: [l1d, level 1, l 1, first level]
  l2: [level 2, l 2, second level]
  l3: [level 3, l 3, third level, llc, last level]
  local: [locally]
  loop: [looping, for loop, while loop]
  loopback: [loop back, localhost, lo, local host, same host, same machine]
  major: [hard]
  memory: [ram, dram, mem, main memory, physical memory]
  minor: [soft]
  monotonic: [clock gettime, clock monotonic]
  network: [net, networking]
  o0: [unoptimised, unoptimized, no optimisation, no optimization]
  o2: [optimised, optimized]
  penalty: [network penalty, slowdown]
  perarg: [per arg, per argument, per param, per parameter, each arg, each argument, increment,
           incremental, additional arg, additional argument, extra arg, extra argument]
  perbyte: [per byte, a byte, one byte, single byte]
  process: [processes, proc, user process]
  pthread: [posix thread]
  random: [rand, rnd, randomly]
  read: [reading, load]
  remote: [lan, ethernet, remotely, remote host, remote machine, remote server, over the network]
  resolution: [granularity]
  rtt: [round trip, roundtrip]
  sequential: [seq, sequentially]
  setup: [set up, connect, connecting, establish, establishment, handshake, connection open]
  size: [capacity]
  switch: [switches, switching, context switch, context switches, context switching, ctx switch,
           ctxsw, ctx, cswitch, contextswitch]
  syscall: [system call, sys call, systemcall, kernel call, null syscall, null system call]
  tcp: [tcp ip, application level]
  teardown: [tear down, close, closing, disconnect, shutdown, termination]
  thread: [kthread, threaded]
  timer: [timing, measurement overhead, measuring overhead, timestamp, time stamp]
  udp: [datagram]
  warm: [cached, subsequent, later, repeated]
  write: [writing, store, memset]
  "0": ["no", zero, without, void]
  "1": [one, single]
  "2": [two]
  "3": [three]
  "4": [four]
  "5": [five]
  "6": [six]
  "7": [seven]
  "8": [eight]

# Words that change nothing.
filler: [a, about, access, accessing, actual, an, and, at, average, avg, basic, benchmark, between,
         block, by, cost, cpu, delay, direct, duration, each, empty, experiment, for, from, hit, i o,
         in, int, integer, interface, io, is, iteration, kernel, latencies, latency, level, linux,
         loop unrolling, mean, measure, measured, measurement, measuring, median, minimal, mmap,
         "null", number, num, observed, of, "on", operation, os, our, over, overhead, peak, per, per call,
         per iteration, performance, plain, processor, result, run, scheduling, service, servicing,
         simple, speed, summary, system, take, test, the, time, to, took, unrolled, using, value, via,
         was, with]

# Words that make a row something that osmeter does not measure, even in brackets.
foreign: [http, dns, tls, rdma, gpu, tlb, user thread, user level thread, green thread,
          coroutine, instruction, icache, l1i, miss, sd, std, stdev, stddev, deviation, variance, min,
          max, minimum, maximum, error, predicted, prediction, estimated, estimate, expected,
          theoretical, datasheet]

# when:    any one of these groups of meanings names the operation
# also:    other meanings that may appear
# params:  for each parameter, the meanings that select each value
# count:   a parameter that takes a number, and what the number may be counting
# assume:  what is meant when several headline rows remain
# fixed:   parameters that the name always implies
# domain:  the name is loose, so it does not hold under a heading about another domain
operations:
  - metric: clock.rate
    when: [frequency]
    also: [clock, timer]
    params: {clock: {counter: [counter], core: [core]}}
    assume: {clock: core}
  - metric: timer.read
    when: [timer, counter, monotonic, gettimeofday, measurement, clock read, clock overhead,
           read time, read overhead]
    params: &clocks {clock: {counter: [counter], monotonic: [monotonic], gettimeofday: [gettimeofday]}}
    assume: {clock: counter}
    domain: cpu
  - metric: timer.resolution
    when: [resolution]
    also: [timer, clock]
    params: *clocks
    assume: {clock: counter}
  - metric: loop.iteration
    when: [loop]
    also: [timer]
    params: &opt {opt: {O0: [o0], O2: [o2]}}
    assume: {opt: O2}
  - metric: call.args
    when: [call, arg]
    count: {args: [arg, call]}
    params: *opt
    assume: {args: 0, opt: O2}
  - metric: call.per_arg
    when: [perarg]
    also: [call, arg]
    params: *opt
    assume: {opt: O2}
  - metric: syscall
    when: [syscall, getpid, getppid, getcwd]
    also: [call]
    params:
      call: {getppid: [getppid], getpid: [getpid], getcwd: [getcwd], dup: [dup], pipe: [pipe]}
      state: {warm: [warm], first: [first, cold]}
    assume: {call: getppid, state: warm}
  - metric: task.create
    when: [create task, create process, create thread, spawn process, spawn thread, fork, pthread]
    also: [wait, join, exit]
    params: &kinds {kind: {process: [process, fork], thread: [thread, pthread]}}
  - metric: task.create
    when: [exec]
    also: [create, task, process, fork, wait, exit]
    fixed: {kind: exec}
  - metric: context_switch
    when: [switch]
    also: [context, task]
    params: {<<: *kinds, method: {pipe: [pipe], yield: [yield]}}
    assume: {kind: process, method: pipe}
  - metric: switch.round_trip
    when: [switch rtt, pipe rtt]
    params: *kinds
  - metric: memory.level.latency
    when: [l1, l2, l3]
    also: [memory, cache, read, random]
    params: &levels {level: {L1: [l1], L2: [l2], L3: [l3]}}
  - metric: memory.level.latency
    when: [memory]
    also: [read, random]
    fixed: {level: RAM}
  - metric: memory.level.size
    when: [l1 size, l2 size, l3 size]
    also: [memory, cache]
    params: *levels
  - metric: memory.bandwidth.peak
    when: [memory bandwidth]
    also: [sequential]
    count: &threads {threads: [thread, core]}
    params: &ops {op: {read: [read], write: [write], copy: [copy]}}
    assume: {threads: 1}
  - metric: memory.bandwidth.peak
    when: [read bandwidth, write bandwidth, copy bandwidth]
    also: [memory]
    count: *threads
    params: *ops
    assume: {threads: 1}
    domain: memory
  - metric: page_fault
    when: [fault]
    also: [memory, file, page, read, random, handling]
    params: {kind: {major: [major], minor: [minor]}}
    assume: {kind: major}
  - metric: page_fault.per_byte
    when: [fault perbyte]
    also: [memory, file, major]
  - metric: net.rtt
    when: [rtt, icmp, tcp latency, network latency, loopback latency]
    also: [network, echo]
    params:
      path: &paths {loopback: [loopback, local], remote: [remote]}
      proto: {tcp: [tcp], icmp: [icmp], udp: [udp]}
    assume: {proto: tcp}
  - metric: net.bandwidth.peak
    when: [tcp bandwidth, network bandwidth, loopback bandwidth]
    params: {path: *paths}
    also: [network, tcp]
  - metric: net.bandwidth.peak
    when: [bandwidth]
    params: {path: *paths}
    also: [network, tcp]
    domain: network
  - metric: net.setup
    when: [setup, connection create]
    also: [network, tcp]
    params: {path: *paths}
  - metric: net.teardown
    when: [teardown]
    also: [network, tcp, connection]
    params: {path: *paths}
  - metric: file.cache.size
    when: [file cache size]
  - metric: file.read
    when: [file read, file sequential, file random, sequential read, random read, sequential access,
           random access, local sequential, local random]
    also: [local, cold]
    params: &orders {order: {sequential: [sequential], random: [random]}}
    fixed: {where: local}
    domain: file
  - metric: file.read
    when: [remote read, remote file, remote sequential, remote random, smb read]
    also: [network, server, cache]
    params: {<<: *orders, server_cache: {cold: [cold], warm: [warm]}}
    fixed: {where: remote}
    assume: {server_cache: cold}
  - metric: file.penalty
    when: [penalty]
    also: [file, remote, read, network]
    params: *orders
  - metric: file.contention
    when: [contention, reader]
    also: [file, read, local]
    count: {readers: [reader, process, contention]}
    params: *orders
    assume: {order: sequential}
