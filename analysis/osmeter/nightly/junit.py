"""Tonight as JUnit XML: a test for the run, and one for each headline row."""

from collections import Counter
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from osmeter.errors import printable
from osmeter.history.judging import Track
from osmeter.history.wording import explain, track_title
from osmeter.nightly.tonight import Tonight

_TAGS = {
    **dict.fromkeys(("regression", "drift"), "failure"),
    **dict.fromkeys(("invalid", "missing", "learning", "skipped"), "skipped"),
    "broken": "error",
}
_STRICT_TAGS = _TAGS | dict.fromkeys(("invalid", "missing"), "failure")


def _case(suite: Element, name: str, tag: str | None, kind: str, text: str) -> None:
    """XML cannot hold control characters, escaped or not."""
    case = SubElement(suite, "testcase", name=printable(name), classname=suite.attrib["name"])
    text = printable(text)
    if tag:
        message = f"{kind}: {' '.join(text.split())}"
        SubElement(case, tag, type=kind, message=message).text = text
    elif text:
        SubElement(case, "system-out").text = f"{kind}: {text}"


def _track_suite(track: Track, strict: bool) -> Element:
    suite = Element(
        "testsuite",
        name=printable(track_title(track)),
        hostname=printable(track.configuration.host),
        timestamp=track.nights[-1].started.strftime("%Y-%m-%dT%H:%M:%S"),
    )
    for trend in track.trends:
        tag = (_STRICT_TAGS if strict else _TAGS).get(trend.state)
        _case(suite, trend.label, tag, trend.state, explain(trend))
    return suite


def _count(element: Element) -> None:
    tags = Counter(child.tag for child in element.iter())
    counted = {"tests": "testcase", "failures": "failure", "errors": "error"}
    if element.tag == "testsuite":  # the schema allows it nowhere else
        counted["skipped"] = "skipped"
    element.attrib |= {name: str(tags[tag]) for name, tag in counted.items()}


def as_junit(tonight: Tonight, strict: bool) -> bytes:
    run, problems = Element("testsuite", name="osmeter"), "\n".join(tonight.problems)
    _case(run, "The run", "error" if problems else None, "broken", problems)
    root = Element("testsuites", name="osmeter nightly")
    root.extend([run, *(_track_suite(track, strict) for track in tonight.history.current)])
    for element in (root, *root):
        _count(element)
    indent(root)
    document: bytes = tostring(root, encoding="utf-8", xml_declaration=True)
    return document + b"\n"
