import pytest

from osmeter.bundle.scrubber import Scrubber


@pytest.mark.parametrize(
    ("text", "scrubbed"),
    [
        ("while mounting filer3:/export", "while mounting redacted:/export"),
        ("Shared connection to gateway closed.", "Shared connection to redacted closed."),
        ("PATH=/usr/bin:/bin", "PATH=/usr/bin:/bin"),
    ],
)
def test_a_host_that_the_inventory_does_not_name_is_found_by_its_place(text, scrubbed):
    assert Scrubber({}, []).text(text) == scrubbed
