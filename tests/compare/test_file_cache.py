import json

from tests.support.kept_bundles import FIXTURES


def test_the_first_releases_limited_size_is_not_set_against_a_machines(cli, tmp_path):
    theirs = tmp_path / "theirs.csv"
    theirs.write_text("File cache size,3 GB\n")
    (row,) = json.loads(cli("compare", FIXTURES[0], theirs, "--json").out)["rows"]
    assert (row["verdict"], row["ratio"]) == ("not comparable", None)
    assert row["reason"] == "the memory limit was 64 MiB in A and none in B"
