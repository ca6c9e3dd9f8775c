import re

from osmeter.crosscheck_tools.recognition import figure, signature
from osmeter.crosscheck_tools.refusal import Refused
from osmeter.readings import Reading

SIGNATURE = signature(r"^\d+\+\d+ records out")


def read(text):
    found = re.search(r"^(\d+) bytes .*copied, (\S+) s", text, re.MULTILINE)
    if found is None:
        raise Refused("dd", "it gave no totals")
    return int(found[1]) / float(found[2])


def figures(text):
    return Reading(source="dd", rows=[figure("zeros.rate", {}, read(text), "B/s")])
