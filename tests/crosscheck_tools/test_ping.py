import pytest

from osmeter.crosscheck_tools import ping
from osmeter.crosscheck_tools.refusal import Refused
from tests.support.tool_runs import needs, output_of
from tests.support.tool_texts import PING

GERMAN = """\
PING 198.51.100.8 (198.51.100.8) 56(84) Bytes an Daten.

--- 198.51.100.8 Ping-Statistiken ---
40 Pakete übertragen, 39 empfangen, 2,5% Paketverlust, Zeit 390ms
RTT Min/Mittel/Max/Abw = 0,125/0,250/1,500/0,062 ms
"""
CHINESE = """\
PING 198.51.100.8 (198.51.100.8) 56(84) 字节的数据。

--- 198.51.100.8 ping 统计 ---
已发送 40 个包\uff0c 已接收 39 个包, 2.5% 包丢失, 耗时 390 毫秒
rtt min/avg/max/mdev = 0.125/0.250/1.500/0.062 ms
"""


@pytest.mark.parametrize(
    "program",
    [pytest.param(p.split(), marks=needs(p.split()[0])) for p in ("ping", "busybox ping")],
)
def test_a_real_run_is_read(program):
    text = output_of(*program, "-c", "1", "-s", "100", "127.0.0.1")
    if "permi" in text:
        pytest.skip("this user may not send ICMP")
    reading = ping.read(text)
    assert (reading.target, reading.payload_bytes, reading.loss) == ("127.0.0.1", 100, 0)
    assert reading.min_ns == reading.mean_ns == reading.max_ns >= 1000


@needs("ping")
def test_a_real_failure_is_refused_in_pings_words():
    with pytest.raises(Refused, match="invalid argument"):
        ping.read(output_of("ping", "-c", "many", "127.0.0.1"))


@pytest.mark.parametrize("text", [PING, GERMAN, CHINESE, PING.replace("\n", "\r\n")], ids=range(4))
def test_each_language_reads_the_same(text):
    reading = ping.read(text)
    assert reading == ping.PingReading("198.51.100.8", 56, 40, 39, 125e3, 250e3, 1500e3, 62e3)
    assert reading.loss == pytest.approx(0.025)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (PING.partition("\n\n")[0], "without its statistics"),
        (PING.replace("39 received", "0 received, +3 errors"), "no reply came"),
        (PING.replace("39 received", "39 received, +5 duplicates"), "more than one host"),
        (GERMAN.replace("39 empfangen", "39 empfangen, +5 Duplikate"), "more than one host"),
        (PING.replace("0.125/", "9.125/"), "not a minimum"),
        (PING + PING, "2 runs"),
    ],
    ids=range(6),
)
def test_times_that_are_not_one_runs_round_trips_are_refused(text, reason):
    with pytest.raises(Refused, match=reason):
        ping.read(text)
