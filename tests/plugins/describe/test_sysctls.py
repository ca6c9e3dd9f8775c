from osmeter_host.describe.sysctls import describe_sysctls


def test_values_are_read_as_the_kernel_writes_them_and_keys_are_never_read(bare_host):
    bare_host.put(
        {
            "/proc/sys/net/ipv4/tcp_rmem": "4096\t131072\t6291456",
            "/proc/sys/net/ipv4/tcp_fastopen_key": "01234567-89abcdef-01234567-89abcdef",
            "/sys/kernel/mm/transparent_hugepage/defrag": "always [defer+madvise] never",
            "/sys/kernel/debug/sched/preempt": "none (voluntary) full ",
            "/sys/class/net/enx0a1b2c/tx_queue_len": 1000,
        }
    )
    assert describe_sysctls(bare_host, "/data", "enx0a1b2c", "/nfs") == {
        "net.ipv4.tcp_rmem": "4096 131072 6291456",
        "/sys/kernel/mm/transparent_hugepage/defrag": "defer+madvise",
        "/sys/kernel/debug/sched/preempt": "voluntary",
        "link/tx_queue_len": "1000",
    }


def test_read_ahead_is_the_topmost_devices_and_a_mount_gives_no_address(bare_host):
    mounts = (
        "1 1 9:0 / / rw - xfs /dev/md0 rw\n"
        "2 1 0:50 / /nfs ro - nfs4 192.0.2.1:/x vers=4.1,rsize=524288,proto=tcp,addr=192.0.2.1"
    )
    queue = "/sys/dev/block/9:0/slaves/sda/queue"
    bare_host.put({"/proc/self/mountinfo": mounts, "/sys/class/bdi/0:50/read_ahead_kb": 128})
    bare_host.put({f"{queue}/read_ahead_kb": 256, f"{queue}/nr_requests": 64})
    assert describe_sysctls(bare_host, "/data", None, "/none")["disk/read_ahead_kb"] == "256"
    bare_host.put({"/sys/class/bdi/9:0/read_ahead_kb": 2048})
    assert describe_sysctls(bare_host, "/data", None, "/nfs") == {
        "disk/read_ahead_kb": "2048",
        "disk/nr_requests": "64",
        "nfs/vers": "4.1",
        "nfs/proto": "tcp",
        "nfs/rsize": "524288",
        "nfs/nconnect": "1",
        "nfs/read_ahead_kb": "128",
    }
