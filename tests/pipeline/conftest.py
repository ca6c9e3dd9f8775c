import pytest

from tests.support.beds import running_bed
from tests.support.redaction import MARKED_FOLDER
from tests.support.runs import Running

THREE_STEPS = ("--profile", "quick", "--only", "syscall,net_connect")


@pytest.fixture
def bed():
    with running_bed() as bed:
        yield bed


@pytest.fixture
def start(bed, tmp_path):
    def start(*arguments, **variables):
        inventory = bed.inventory(**{"osmeter_data_dir": MARKED_FOLDER, **variables})
        return Running("-i", inventory, *(arguments or THREE_STEPS), cwd=tmp_path)

    return start
