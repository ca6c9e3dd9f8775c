"""`osmeter pack`."""

from pathlib import Path
from typing import Annotated

import typer

from osmeter.errors import BadInput, Finding


def command(
    bundle: Annotated[Path, typer.Argument(help="A bundle's folder, or a packed bundle.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE.tar.gz", help="The file to write.")
    ],
    redact: Annotated[
        bool,
        typer.Option("--redact", help="Remove names, paths, addresses, serials and the label."),
    ] = False,
) -> None:
    """Pack a bundle into one small file to send. `osmeter report` remakes its report."""
    import tempfile

    from osmeter.bundle.archive import pack
    from osmeter.bundle.opening import Bundle, open_bundle
    from osmeter.bundle.redact import write_redacted
    from osmeter.bundle.writing import write_atomically
    from osmeter.derive.verify import verify_bundle
    from osmeter.units import format_size

    with open_bundle(bundle) as opened, tempfile.TemporaryDirectory(prefix="osmeter-") as scratch:
        _check_output(output, bundle)
        # Redacting writes new sums, which must never vouch for a damaged bundle.
        verify_bundle(opened)
        if redact:
            write_redacted(opened, Path(scratch))
            opened = Bundle(Path(scratch))
            try:
                verify_bundle(opened)
            except Finding as fault:
                raise BadInput(
                    f"{bundle} cannot be redacted without changing its results, so nothing was "
                    f"written. Pack it without --redact, or send its summary.csv. ({fault})"
                ) from fault
        packed = pack(opened.folder, opened.manifest.started)
    write_atomically(output, packed)
    kind = "redacted bundle" if redact else "bundle"
    print(f"Packed the {kind} into {output} ({format_size(len(packed))}).")


def _check_output(output: Path, bundle: Path) -> None:
    if output.is_dir() or not output.name.lower().endswith((".tar.gz", ".tgz")):
        raise BadInput(f"-o {output} must name a file that ends in .tar.gz.")
    target, source = output.resolve(), bundle.resolve()
    if target == source or any(target.is_relative_to(source / p) for p in ("raw", "machines")):
        raise BadInput(f"Writing {output} would change the bundle itself. Give -o another place.")
