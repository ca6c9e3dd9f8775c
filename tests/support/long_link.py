"""A link with a delay, made of two TUN devices, since not every kernel has netem."""

import fcntl
import os
import select
import struct
import threading
import time
from collections import deque

import pytest

ADDRESSES = "198.51.100.1", "198.51.100.2"
_TUNSETIFF, _TUN_WITHOUT_HEADER = 0x400454CA, 0x1001


def _device(host, address):
    with host.entered():
        try:
            fd = os.open("/dev/net/tun", os.O_RDWR)
        except OSError as error:
            pytest.skip(f"needs a TUN device: {error}")
        fcntl.ioctl(fd, _TUNSETIFF, struct.pack("16sH22x", b"far", _TUN_WITHOUT_HEADER))
    host.run("ip", "-batch", "-", text=f"address add {address}/24 dev far\nlink set far up\n")
    return fd


def _carry(one, other, delay_s, stop):
    in_flight = deque()
    while not stop.is_set():
        wait_s = max(0, in_flight[0][0] - time.monotonic()) if in_flight else 0.05
        for fd in select.select([one, other], [], [], wait_s)[0]:
            far_end = other if fd == one else one
            in_flight.append((time.monotonic() + delay_s, far_end, os.read(fd, 65536)))
        while in_flight and in_flight[0][0] <= time.monotonic():
            os.write(*in_flight.popleft()[1:])


def lengthen(network, round_trip_s):
    """From now on the client reaches the server over a link with this round trip."""
    ends = list(map(_device, (network.client, network.server), ADDRESSES))
    for fd in ends:
        network.stack.callback(os.close, fd)
    stop = threading.Event()
    carrier = threading.Thread(target=_carry, args=(*ends, round_trip_s / 2, stop))
    carrier.start()
    network.stack.callback(carrier.join)
    network.stack.callback(stop.set)
    network.addresses = ADDRESSES
