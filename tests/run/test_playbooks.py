import yaml

from tests.support.runs import osmeter


def test_an_inventory_that_counts_on_facts_is_refused_with_the_reason(tmp_path):
    host = {"ansible_connection": "local", "osmeter_address": "{{ ansible_eth1.ipv4.address }}"}
    (tmp_path / "hosts.yml").write_text(yaml.dump({"client": {"hosts": {"here": host}}}))
    done = osmeter("doctor", "-i", "hosts.yml", cwd=tmp_path)
    assert done.returncode == 2
    assert "ansible_eth1" in done.stderr
    assert "gathers no facts" in done.stderr
