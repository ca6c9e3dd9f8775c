"""The Python targets by name. Each imports only its own readers, as instrumenting is slow."""

from pathlib import Path

from osmeter.crosscheck_tools.recognition import readers
from tools.fuzz.target import Target

_TOOLS = tuple(readers())
_TEXT_TABLES = ("csv", "markdown", "latex", "pasted")
_BUNDLE_FILES = {
    "bundle_csv": ("*.csv", "SHA256SUMS"),
    "bundle_json": ("manifest.json", "machines/*.json"),
}
PYTHON_TARGETS = (
    *_TOOLS,
    *_TEXT_TABLES,
    "xlsx",
    "series",
    "notes",
    "raw",
    *_BUNDLE_FILES,
    "archive",
    "kit",
)


def make_target(name: str, scratch: Path) -> Target:
    if name in (*_TOOLS, *_TEXT_TABLES, "xlsx", "series"):
        from tools.fuzz import file_targets

        if name == "series":
            return file_targets.series(scratch)
        if name == "xlsx":
            return file_targets.workbook(scratch)
        return file_targets.tool(name) if name in _TOOLS else file_targets.text_table(name, scratch)
    if name == "kit":
        from tools.fuzz.kit_target import kit

        return kit(scratch)
    from tools.fuzz import bundle_targets

    if name in _BUNDLE_FILES:
        return bundle_targets.resealed(_BUNDLE_FILES[name], scratch)
    others = bundle_targets.notes, bundle_targets.raw, bundle_targets.archive
    return next(make for make in others if make.__name__ == name)(scratch)
