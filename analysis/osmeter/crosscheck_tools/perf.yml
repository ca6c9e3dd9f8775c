program: perf
homepage: https://github.com/torvalds/linux/tree/master/tools/perf
apt: linux-perf
dnf: perf
ubuntu: linux-tools-$(uname -r)
prints: |
  Running; sched/pipe; syscall/basic; benchmark; Executed; getppid() calls
  pipe operations between two processes; pipe operations between two threads
  Total time; sec; usecs/op; ops/sec
  futex/hash; Averaged; operations/sec; total secs
