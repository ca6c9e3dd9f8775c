"""JUnit XML, in which a finding is a failure and what could not be judged is an error."""

from collections import Counter
from collections.abc import Mapping
from typing import Literal, NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from osmeter.errors import printable

Outcome = Literal["passed", "failure", "error", "skipped"]


class Case(NamedTuple):
    name: str
    outcome: Outcome = "passed"
    kind: str = ""
    text: str = ""


class Suite(NamedTuple):
    name: str
    cases: list[Case]
    facts: Mapping[str, str] = {}


def _suite(suite: Suite) -> Element:
    """XML cannot hold control characters, escaped or not."""
    facts = {key: printable(text) for key, text in {"name": suite.name, **suite.facts}.items()}
    element = Element("testsuite", facts)
    for case in suite.cases:
        test = SubElement(element, "testcase", name=printable(case.name), classname=facts["name"])
        text = printable(case.text)
        if case.outcome != "passed":
            message = f"{case.kind}: {' '.join(text.split())}"
            SubElement(test, case.outcome, type=case.kind, message=message).text = text
        elif text:
            SubElement(test, "system-out").text = f"{case.kind}: {text}"
    return element


def _count(element: Element) -> None:
    tags = Counter(child.tag for child in element.iter())
    counted = {"tests": "testcase", "failures": "failure", "errors": "error"}
    if element.tag == "testsuite":  # the schema allows it nowhere else
        counted["skipped"] = "skipped"
    element.attrib |= {name: str(tags[tag]) for name, tag in counted.items()}


def render_junit(name: str, suites: list[Suite]) -> bytes:
    root = Element("testsuites", name=name)
    root.extend(list(map(_suite, suites)))
    for element in (root, *root):
        _count(element)
    indent(root)
    document: bytes = tostring(root, encoding="utf-8", xml_declaration=True)
    return document + b"\n"
