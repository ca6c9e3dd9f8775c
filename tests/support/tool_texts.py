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
