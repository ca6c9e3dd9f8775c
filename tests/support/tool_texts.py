"""The least that each tool prints for a good run."""

import json

FIO = json.dumps(
    {
        "fio version": "fio-3.33",
        "jobs": [
            {
                "jobname": "j",
                "error": 0,
                "job options": {"rw": "randread", "direct": "1", "size": "4m", "runtime": "9"},
                "read": {
                    "io_bytes": 4194304,
                    "io_kbytes": 4096,
                    "bw_bytes": 41943040,
                    "iops": 10240.0,
                    "runtime": 100,
                    "clat_ns": {"mean": 90000.5},
                    "lat_ns": {"mean": 95000.5},
                },
            }
        ],
    },
    indent=2,
)
IPERF3 = json.dumps(
    {
        "start": {
            "connected": [{"local_host": "198.51.100.7", "remote_host": "198.51.100.8"}],
            "version": "iperf 3.12",
            "test_start": {"protocol": "TCP", "num_streams": 1, "blksize": 8192, "duration": 2},
        },
        "end": {
            "sum_sent": {"seconds": 2, "bytes": 2100, "bits_per_second": 8400, "retransmits": 3},
            "sum_received": {"seconds": 2, "bytes": 2000, "bits_per_second": 8000},
        },
    },
    indent=2,
)
HYPERFINE = json.dumps(
    {"results": [{"command": "true", "mean": 0.5, "times": [0.25, 0.75], "exit_codes": [0, 0]}]},
    indent=2,
)
PING = """\
PING 198.51.100.8 (198.51.100.8) 56(84) bytes of data.
64 bytes from 198.51.100.8: icmp_seq=1 ttl=64 time=0.250 ms

--- 198.51.100.8 ping statistics ---
40 packets transmitted, 39 received, 2.5% packet loss, time 390ms
rtt min/avg/max/mdev = 0.125/0.250/1.500/0.062 ms
"""
PERF = """\
# Running 'sched/pipe' benchmark:
# Executed 2000 pipe operations between two threads

     Total time: 0.025 [sec]

      12.500000 usecs/op
          80000 ops/sec
"""
LIKWID = """\
LIKWID MICRO BENCHMARK
Test: load_avx
Using 2 threads
Size (Byte):\t\t10000000
MByte/s:\t\t27000.50
"""
SOCKPERF = """\
sockperf: == version #3.7-no.git ==
[ 0] IP = 127.0.0.1       PORT = 40001 # UDP
sockperf: Summary: Round trip is 30.125 usec
sockperf: ---> percentile 75.000 =   29.455
sockperf: ---> percentile 50.000 =   25.500
"""
CYCLICTEST = """\
       0:       0:    9000
       0:       1:    5000
       0:       2:    4000
T: 0 ( 4242) P: 0 I:1000 C:      3 Min:   4000 Act:    4000 Avg:    6000 Max:    9000
"""
OSLAT = """\
oslat V 2.40
        Core:\t 1
    001 (us):\t 40000000
    ...
    005 (us):\t 200
    1024 (us):\t 0 (including overflows)
     Maximum:\t 5 (us)
    Duration:\t 1.000 (sec)
"""
FIO_TEXT = """\
j: (g=0): rw=randread, bs=(R) 4096B-4096B, (W) 4096B-4096B, ioengine=psync, iodepth=1
fio-3.38
j: Laying out IO file (1 file / 64MiB)

j: (groupid=0, jobs=1): err= 0: pid=71: Mon Jan  5 10:00:00 2026
  read: IOPS=8192, BW=32.0MiB/s (33.6MB/s)(64.0MiB/2000msec)
    clat (usec): min=61, max=900, avg=120.25, stdev=20.00
     lat (usec): min=61, max=901, avg=120.50, stdev=20.00
  lat (usec)   : 100=10.00%, 250=90.00%
  cpu          : usr=1.00%, sys=9.00%, ctx=16390, majf=0, minf=9
  IO depths    : 1=100.0%, 2=0.0%

Disk stats (read/write):
  vda: ios=15000/0, sectors=120000/0, merge=0/0, ticks=1700/0, in_queue=1700, util=95.00%
"""
IPERF3_TEXT = """\
Connecting to host 198.51.100.8, port 5201
[  5] local 198.51.100.7 port 40000 connected to 198.51.100.8 port 5201
[ ID] Interval           Transfer     Bitrate         Retr
[  5]   0.00-2.00   sec   200 MBytes   840 Mbits/sec    3             sender
[  5]   0.00-2.00   sec   191 MBytes   800 Mbits/sec                  receiver
"""
HYPERFINE_TEXT = """\
Benchmark 1: true
  Time (mean ± \u03c3):     512.5 µs ±  40.0 µs    [User: 400.0 µs, System: 60.0 µs]
  Range (min … max):   450.0 µs … 900.0 µs    5000 runs
"""
LMBENCH = """\
Simple syscall: 0.1250 microseconds
Select on 250 tcp fd's: 9.5000 microseconds
Pagefaults on /var/tmp/XXX: 0.2500 microseconds
TCP latency using localhost: 21.5000 microseconds
TCP/IP connection cost to 198.51.100.8: 310.0000 microseconds

"size=0k ovr=0.75
2 1.50
4 1.75

Memory load latency
"stride=128
0.00391 1.250
64.00000 20.500

Random load latency
"stride=16
0.00391 1.375

Memory read bandwidth
0.000512 30000.00
67.11 9000.00

"""
LMBENCH_TEXT = """\
                 L M B E N C H  3 . 0   S U M M A R Y

*Local* Communication bandwidths in MB/s - bigger is better
-----------------------------------------------------------------------------
Host                OS  Pipe AF    TCP  File   Mmap  Bcopy  Bcopy  Mem   Mem
                             UNIX      reread reread (libc) (hand) read write
--------- ------------- ---- ---- ---- ------ ------ ------ ------ ---- -----
one        Linux 6.12.0 2100      4100 7000.5  12.5K 8000.0 5000.0 11.K 9000.
two        Linux 6.12.0                                            7000
"""


def texts_of(tool):
    """Its own form, and the one that it prints for people."""
    names = (tool.upper(), f"{tool.upper()}_TEXT")
    return [globals()[name] for name in names if name in globals()]
