import pytest

from osmeter.build.flake import copy_flake
from osmeter.locations import experiments_dir, project_root
from tests.support.network import require
from tools.sanitize.__main__ import sanitize


@pytest.mark.slow
def test_a_fault_in_a_child_of_the_peer_is_reported(tmp_path):
    require("gcc", "setarch")
    copy_flake(project_root(), tmp_path)
    path = experiments_dir(tmp_path) / "net_rtt" / "net_rtt.c"
    good, bad = "char *message = allocate(bytes, 1);", "char *message = allocate(bytes - 1, 1);"
    assert good in path.read_text()
    path.write_text(path.read_text().replace(good, bad))
    (tmp_path / "scratch").mkdir()
    faults = sanitize("address", tmp_path, tmp_path / "scratch", ["net_rtt"])
    assert any("heap-buffer-overflow" in fault and "serve_echo" in fault for fault in faults)
