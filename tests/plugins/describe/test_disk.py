import pytest

from osmeter_host.describe.disk import describe_disk


@pytest.mark.parametrize(("rate", "rpm"), [(7200, 7200), (1, None), (0, None)])
def test_a_disks_speed_is_read_only_if_it_tells_one(host, rate, rpm):
    disk = "/sys/dev/block/8:0"
    host.put({"/proc/self/mountinfo": "1 1 8:0 / / rw - ext4 /dev/sda rw"})
    host.put({f"{disk}/queue/rotational": 1, f"{disk}/device/vpd_pgb1": ""})
    host.path(f"{disk}/device/vpd_pgb1").write_bytes(b"\0\xb1\0\x3c" + rate.to_bytes(2, "big"))
    assert describe_disk(host, "/var")["rpm"] == rpm
