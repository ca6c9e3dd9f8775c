"""How the figures were made: the statistics, the build and the run."""

from osmeter.bundle.manifest import Manifest
from osmeter.report.document import Block, Cell, Column, Paragraph, Row, Section, Table
from osmeter.report.wording import count, rough, some

STATISTICS = (
    "A figure is the median of its rounds, and the mean and standard deviation (SD) are across "
    "them. The 95% interval is made from their order alone, so it assumes no distribution. Cycles "
    "are time multiplied by the core clock measured alongside. Ticks are those of the CPU's time "
    "counter, whose rate is fixed."
)
_DIGITS = (
    "An interval needs six rounds; where there are many, it allows for neighbours meeting the same "
    "noise. A figure ends at the first digit that its interval leaves uncertain, or at its second."
)
_STATUSES = (
    "Ok: no check failed. It is marked if no counter or tool supports it, or if a counter was "
    "inconclusive. Suspect: a check failed, so the figure may not be what its name says. Skipped: "
    "it cannot be measured here. Failed: it was not finished. Disturbed: half or more of its "
    "rounds were hit by other work, a pause or throttling, so the figure may be far off."
)
_PREDICTIONS = (
    "A default prediction is a formula over the machine's description, round figures for typical "
    "hardware, and the measurements of other experiments. It never uses its own experiment. For a "
    "rate or a size, the hardware sets a limit and the overhead is the part of it that is lost."
)
CHARTS = "In a figure, the bar through a point is its 95% interval, and may be hidden by the point."


def _facts(manifest: Manifest) -> dict[str, str | None]:
    commit = manifest.source_commit
    limit, requested = manifest.parameters.cache_limit_bytes, manifest.parameters.requested
    library = "musl, linked statically: task creation is musl's, not glibc's"
    if manifest.kit and not manifest.kit.startswith("linux"):
        library = "the system's own"
    return {
        "osmeter": f"{manifest.version}, analysis {manifest.analysis_version}",
        "Source commit": commit and commit + (", with changes" if manifest.source_dirty else ""),
        **{
            f"The user's own experiment {name} (SHA-256)": own.sha256
            for name, own in manifest.user_experiments.items()
        },
        **({"The user's own series": ", ".join(requested)} if requested else {}),
        "Compiler": manifest.compiler,
        "Flags": " ".join(manifest.flags),
        "C library": library if manifest.toolchain == "pinned" else None,
        "Toolchain": manifest.toolchain and f"{manifest.toolchain}, built by {manifest.built_by}",
        **{f"Binary SHA-256 ({name})": digest for name, digest in manifest.binary_sha256.items()},
        **({"Label": manifest.label} if manifest.label else {}),
        "Profile and seed": f"{manifest.profile}, {manifest.seed}",
        **({"File cache limit": rough(limit, "B")} if limit else {}),
        "Started": manifest.started,
        "Finished": manifest.finished,
        **{
            f"Tools on {host}": "; ".join(f"{tool} {version}" for tool, version in tools.items())
            for host, tools in manifest.tool_versions.items()
            if tools
        },
    }


def provenance_section(manifest: Manifest) -> Section:
    passes = manifest.parameters.rounds_per_pass
    rounds = (
        f"A round is one fresh process. This run took {count(sum(passes), 'round')}, in "
        f"{count(len(passes), 'pass', 'passes')} of the suite, and may have visited "
        "the headline series in many more. The tables give each row's count."
    )
    if own := manifest.parameters.rounds:
        rounds += f" The user set the rounds of {some(list(own))}."
    rows = [
        Row([Cell(title), Cell(text) if text else Cell("unknown", tone="muted")])
        for title, text in _facts(manifest).items()
    ]
    blocks: list[Block] = [
        Paragraph(f"{rounds} {STATISTICS} {_DIGITS}", "Statistics."),
        Paragraph(_STATUSES, "Status."),
        Paragraph(_PREDICTIONS, "Predictions."),
        Paragraph(CHARTS, "Figures."),
        Table("build", "The build and the run.", [Column("Item"), Column("Value")], rows),
    ]
    return Section("About this run", "about", blocks)
