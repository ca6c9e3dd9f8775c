import re

import pytest

from osmeter.errors import BadInput
from osmeter.run.tags import OTHER_TAGS, SETTINGS, select
from tests.support.runs import LOCAL_INVENTORY, ansible_playbook

ALWAYS = {"preflight", "host_lock", "collect"}
MEASURE = {"build", "firewall", "nfs_export", "nfs_mount", "machine_facts", "benchmark"}


@pytest.mark.parametrize(
    ("tags", "skipped", "purpose", "roles"),
    [
        ("all", "", "run", set(OTHER_TAGS)),
        ("measure", "", "run", MEASURE),
        ("preflight", "", "doctor", set()),
        ("provision", "", "provision", set(SETTINGS)),
        ("isolcpus nfs_export", "", "provision", {"isolcpus", "nfs_export"}),
        ("build", "", "provision", {"build"}),
        ("collect", "", "restore", set()),
        ("restore", "", "restore", {"restore"}),
        ("all", "restore isolcpus", "run", set(OTHER_TAGS) - {"restore", "isolcpus"}),
        ("all", "provision", "run", {"build", "machine_facts", "benchmark", "restore"}),
        ("all", "measure", "provision", set(OTHER_TAGS) - MEASURE),
    ],
)
def test_tags_choose_the_purpose_and_the_roles(tags, skipped, purpose, roles):
    found, selected = select(tags.split(), skipped.split())
    assert (found, set(selected)) == (purpose, roles | ALWAYS)


@pytest.mark.parametrize(("tags", "skipped"), [(["isolcpu"], []), (["all"], ["isolcpu"])])
def test_an_unknown_tag_is_refused_with_the_nearest(tags, skipped):
    with pytest.raises(BadInput, match=r"Unknown tag 'isolcpu'\. Did you mean 'isolcpus'"):
        select(tags, skipped)


@pytest.mark.parametrize("tag", ["host_lock", "collect", "build", "machine_facts"])
def test_what_measuring_needs_cannot_be_skipped(tag):
    with pytest.raises(BadInput, match=f"need {tag}. Take it out of --skip-tags"):
        select(["all"], [tag])


def test_the_playbooks_have_the_tags_that_the_controller_counts_on(tmp_path):
    listing = ansible_playbook(LOCAL_INVENTORY, "--list-tasks", cwd=tmp_path).stdout
    tasks = re.findall(r"^ {6}(?:(\w+) : )?.*TAGS: \[(.*)\]", listing, re.MULTILINE)
    tasks = [(role, set(re.findall(r"\w+", tags))) for role, tags in tasks]
    for name, others in OTHER_TAGS.items():
        of_role = [tags for role, tags in tasks if role == name and name in tags]
        of_role = of_role or [tags for _, tags in tasks if name in tags]
        assert {name, *others} in of_role, name
    known = {tag for name, others in OTHER_TAGS.items() for tag in (name, *others)}
    assert set().union(*(tags for _, tags in tasks)) == known
