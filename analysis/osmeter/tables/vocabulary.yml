# How people word the course's operations. A spec's own `label` and `names` are understood
# without any entry here; this file lets their words be varied, reordered and combined.

# Each meaning, and its spellings. Plurals need no entry. The longest spelling wins.
meanings:
  arg: [argument, param, parameter, para, argc, integer argument, int arg, int argument]
  bandwidth: [bw, b w, throughput, transfer rate, transfer speed, max bandwidth, maximum bandwidth, max throughput,
              maximum throughput]
  cache: [data cache, dcache, cache hit]
  call: [procedure, function, func, method call, proc call, subroutine, routine]
  cold: [uncached, not cached, no cache, without cache]
  connection: [conn, socket]
  download: [down link, downlink, downstream, receive, recv]
  upload: [uplink, upstream, send]
  contention: [contended, concurrent, contending, competing, simultaneous]
  copy: [memcpy, copying]
  counter: [rdtsc, rdtscp, tsc, cycle counter, time stamp counter, timestamp counter, cntvct]
  create: [creation, creating, new, launch, spawn, spawning]
  exec: [execve, execv, execl, execvp]
  fault: [page fault, pagefault, page faulting, faulting]
  file: [filesystem, file system, fs, disk, ssd, hdd, nvme, storage, drive, hard drive, hard disk]
  file cache: [page cache, buffer cache, filecache, pagecache]
  file remote: [nfs, network file, network file system]
  first: [first call, first time, 1st, 1st call]
  fork: [forking]
  frequency: [freq, clock rate, clock speed]
  icmp: [ping, icmp echo, kernel level rtt]
  l1: [l1d, level 1, l 1, first level]
  l2: [level 2, l 2, second level]
  l3: [level 3, l 3, third level, llc, last level]
  local: [locally]
  loop: [looping, for loop, while loop]
  loopback: [loop back, localhost, lo, local host, same host, same machine]
  major: [hard]
  memory: [ram, dram, mem, main memory, physical memory, array, working set, footprint]
  minor: [soft]
  monotonic: [clock gettime, clock monotonic]
  network: [net, networking]
  o0: [unoptimised, unoptimized, no optimisation, no optimization]
  o2: [optimised, optimized]
  payload: [packet, message, msg]
  penalty: [network penalty, slowdown]
  perarg: [per arg, per argument, per param, per parameter, each arg, each argument, increment,
           incremental, additional arg, additional argument, extra arg, extra argument]
  perbyte: [per byte, a byte, one byte, single byte]
  process: [processes, proc, user process, nprocesses, nproc]
  pthread: [posix thread, pthread create]
  random: [rand, rnd, randomly]
  read: [reading, load]
  remote: [lan, ethernet, remotely, remote host, remote machine, remote server, over the network,
           wifi, wi fi, wireless, two machine, second machine]
  resolution: [granularity]
  rtt: [round trip, roundtrip]
  sequential: [seq, sequentially]
  setup: [set up, connect, connecting, establish, establishment, handshake, connection open,
          open connection, establishing, three way handshake, 3 way handshake]
  size: [capacity]
  switch: [switches, switching, context switch, context switches, context switching, ctx switch,
           ctxsw, ctx, cswitch, contextswitch]
  syscall: [system call, sys call, systemcall, kernel call, null syscall, null system call]
  tcp: [tcp ip, tcpping, tcp ping, application level, application, app, user level rtt, vs ping, versus ping, and ping,
        ping vs, ping and, compared with ping, compared to ping, comparison with ping, against ping]
  teardown: [tear down, close, closing, disconnect, shutdown, shut down, termination, disconnection]
  thread: [kthread, threaded]
  timer: [timing, measurement overhead, measuring overhead, timestamp, time stamp,
          reading time overhead, overhead of reading, time measurement, get time]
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
         block, buffer, by, cost, cpu, delay, direct, duration, each, empty, experiment, for, from, hit, i o,
         in, int, integer, interface, io, is, iteration, kernel, latencies, latency, level, linux,
         loop unrolling, mean, measure, measured, measurement, measuring, median, minimal, mmap,
         "null", number, num, observed, of, "on", operation, os, our, over, overhead, peak, per, per call,
         per iteration, performance, plain, processor, result, run, scheduling, service, servicing,
         simple, speed, summary, system, take, test, the, time, to, took, unrolled, using, value, via,
         was, with, sys, running, or, taken, consumed, spent, this, all, different, various, rate, cycle, standard, data,
         overall, single block, one block, log2, converted, equivalent, wall clock]

# Words that make a row something that osmeter does not measure, even in brackets.
foreign: [http, dns, tls, rdma, gpu, tlb, user thread, user level thread, green thread, coroutine,
          instruction, icache, l1i, miss, block size, pipe overhead, seek]
# These do so in a row's name, but not in a caption.
statistics: [sd, std, stdev, stddev, deviation, variance, min, max, minimum, maximum, error,
             predicted, prediction, estimated, estimate, estimation, expected, theoretical, datasheet,
             spec, ideal, rated, guess]

# Words that pick one of an operation's rows, and so may stand alone, or in a list.
alternatives: [[process, fork, thread, pthread], [loopback, local, remote], [tcp, icmp],
               [read, write, copy], [sequential, random], [setup, teardown], [major, minor],
               [upload, download], [l1, l2, l3, memory, cache]]

# when:    any one of these groups of meanings names the operation
# also:    other meanings that may appear
# unless:  meanings that rule it out when a heading has them
# params:  for each parameter, the meanings that select each value
# count:   a parameter that takes a number, and what the number may be counting
# size:    the parameter that a size sets. `sweep` in `when` stands for a size in each row or column
# assume:  what is meant when the name does not say
# fixed:   parameters that the name always implies
# domain:  the name is loose, so it does not hold under a heading about another domain
# rated:   a data sheet gives such a figure, so it is not taken from a machine's description
# most:    the largest value that it can have
operations:
  - metric: clock.rate
    when: [frequency]
    also: [clock, timer]
    unless: [server, remote, memory, file, network]
    params: {clock: {counter: [counter], core: [core]}}
    assume: {clock: core}
  - &timer
    metric: timer.read
    when: [timer, counter, monotonic, gettimeofday, clock read, clock overhead]
    params: {clock: {counter: [counter], monotonic: [monotonic], gettimeofday: [gettimeofday]}}
    assume: {clock: counter}
  - {<<: *timer, when: [measurement, read time, read overhead], domain: cpu}
  - {<<: *timer, metric: timer.resolution, when: [resolution], also: [timer, clock]}
  - &loop
    metric: loop.iteration
    when: [loop]
    also: [timer]
    params: &opt {opt: {O0: [o0], O2: [o2]}}
    assume: {opt: O2}
  - metric: call.args
    when: [call, arg]
    count: {args: [arg, call]}
    params: *opt
    assume: {args: 0, opt: O2}
  - {<<: *loop, metric: call.per_arg, when: [perarg], also: [call, arg]}
  - metric: syscall
    when: [syscall, getpid, getppid, getcwd]
    also: [call]
    params:
      call: {getppid: [getppid], getpid: [getpid], getcwd: [getcwd], dup: [dup], pipe: [pipe]}
      state: {warm: [warm], first: [first, cold]}
    assume: {call: getppid, state: warm}
  - metric: task.create
    when: [create task, create process, create thread, fork, pthread]
    also: [wait, join, exit]
    params: &kinds {kind: {process: [process, fork], thread: [thread, pthread]}}
  - metric: task.create
    when: [exec]
    also: [create, task, process, fork, wait, exit]
    fixed: {kind: exec}
    assume: {until: started}
  - metric: context_switch
    when: [switch]
    also: [context, task]
    params: {<<: *kinds, method: {pipe: [pipe], yield: [yield]}}
    assume: {kind: process, method: pipe}
  - metric: switch.round_trip
    when: [switch rtt, pipe rtt]
    params: *kinds
  - &level
    metric: memory.level.latency
    when: [l1, l2, l3]
    also: [memory, cache, read, random]
    params: {level: {L1: [l1], L2: [l2], L3: [l3]}}
    rated: true
  - metric: memory.level.latency
    when: [memory, memory latency, memory access]
    also: [read, random]
    unless: [bandwidth, fault]
    fixed: {level: RAM}
    rated: true
  - &curve
    metric: memory.latency
    when: [memory sweep]
    also: [cache, read, stride, l1, l2, l3]
    unless: [bandwidth, fault, switch, rtt, create, call, syscall, tcp, setup, copy, write]
    params: {pattern: {random: [random]}}
    size: size
    domain: memory
    most: 2000
  - {<<: *curve, when: [sweep], also: [memory, cache, stride], params: {}}
  - {<<: *curve, also: [memory, cache, read], when: [stride sweep], count: {stride: [stride]},
     fixed: {pattern: stride}}
  - {<<: *level, metric: memory.level.size, when: [l1 size, l2 size, l3 size], rated: false}
  - &ram
    metric: memory.bandwidth.peak
    when: [memory bandwidth]
    also: [sequential]
    count: {threads: [thread, core]}
    params: {op: {read: [read], write: [write], copy: [copy]}}
    assume: {threads: 1}
    rated: true
  - {<<: *ram, when: [read bandwidth, write bandwidth, copy bandwidth], also: [memory], domain: memory}
  - metric: page_fault
    when: [fault]
    also: [memory, file, page, read, random, handling, size]
    params: {kind: {major: [major], minor: [minor]}}
    assume: {kind: major}
  - metric: page_fault.per_byte
    when: [fault perbyte]
    also: [memory, file, major]
  - &rtt
    metric: net.rtt
    when: [rtt, icmp]
    also: [network, echo, connection, payload, server]
    params:
      path: &paths {loopback: [loopback, local], remote: [remote]}
      proto: {tcp: [tcp], icmp: [icmp], udp: [udp]}
    size: bytes
    assume: {proto: tcp}
  - <<: *rtt
    when: [tcp latency, network latency, loopback latency]
    unless: [connection, setup, teardown, bandwidth, file]
  - &peak
    metric: net.bandwidth.peak
    when: [bandwidth]
    also: [network, tcp, connection]
    unless: [sequential, random, contention, udp]
    params: {path: *paths}
    domain: network
    rated: true
  - <<: *peak
    metric: net.bandwidth
    when: [upload bandwidth, download bandwidth, bandwidth sweep]
    also: [network, tcp, payload]
    params: {path: *paths, direction: {up: [upload], down: [download]}}
    size: payload
    assume: {direction: up, payload: 131072}
  - &setup
    metric: net.setup
    when: [setup, connection create, connection]
    also: [network, tcp]
    params: {path: *paths}
  - {<<: *setup, metric: net.teardown, when: [teardown], also: [network, tcp, connection]}
  - metric: file.cache.size
    when: [file cache size]
    also: [memory]
    rated: true
  - metric: file.cache.read
    when: [file cache size sweep]
    also: [read, sequential]
    size: size
  - &local
    metric: file.read
    when: [file read, file sequential, file random, sequential read, random read, sequential access,
           random access, local sequential, local random, sequential block, random block]
    also: [local, cold, size]
    unless: [contention, warm]
    params: &orders {order: {sequential: [sequential], random: [random]}}
    fixed: {where: local}
    size: size
    domain: file
    rated: true
  - <<: *local
    when: [remote read, remote file, remote sequential, remote random, smb read]
    also: [network, server, cache, size]
    unless: [contention]
    params: {<<: *orders, server_cache: {cold: [cold], warm: [warm]}}
    fixed: {where: remote}
    assume: {server_cache: cold}
    domain: null
  - metric: file.penalty
    when: [penalty]
    also: [file, remote, read, network]
    params: *orders
  - metric: file.contention
    when: [contention, reader, process block, process read]
    also: [file, read, local]
    count: {readers: [reader, process, thread, contention]}
    params: *orders
    assume: {order: sequential}
