import base64
import shutil

import pytest

from osmeter.catalog.plan import plan_text
from osmeter_host.lock.session import Session
from osmeter_host.tasks import Task, alternate
from tests.support.fake_host import FakeHost
from tests.support.fake_roles import session

SERIES = {"call": "getppid", "state": "warm", "ms": 1}


@pytest.fixture
def host(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return FakeHost(tmp_path / "host").with_cores([(core,) for core in range(4)])


@pytest.fixture
def block(host, binary, tmp_path):
    """Takes a block with the real benchmark, on a host whose kernel values are files."""
    (tmp_path / "run").mkdir()
    shutil.copy(binary, tmp_path / "run/osmeter-bench")
    task = Task(host, Session(**session(folder=str(tmp_path / "run"))), {})

    def take(kind, value="", order="ABBA"):
        step = {"number": 1, "file_name": "f", "order": order}
        step |= {"seconds": 60, "limit_s": 60, "lease_s": 60, "fewest_pairs": 0}
        plans = {"syscall": plan_text({"experiment": "syscall", "is_visit": 1}, [SERIES])}
        change = {"kind": kind, "value": value, "folder": "", "kernel_a": ""}
        result = alternate.main(task, {}, change, step, plans, [])
        return result.get("refused") or base64.b64decode(result["files"][0][1])

    return take
