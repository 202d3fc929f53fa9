"""Options that commands share, and where a result goes: a file, or standard output."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import click

from diarkit import formats
from diarkit.cli.options import together
from diarkit.core.turns import Diarization
from diarkit.runtime.files import check_outputs, write_text

output_option = click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path, readable=False),
    callback=lambda _context, _option, path: None if str(path) == "-" else path,
    help="Where to write; standard output if not given.",
)
format_option = click.option(
    "--format",
    type=click.Choice(list(formats.FORMATS), case_sensitive=False),
    help="The output's format.  [default: by its extension, or rttm]",
)
confidence_option = click.option(
    "--confidence", is_flag=True, help="Fill in RTTM's confidence field, as JSON and CSV always do."
)
recording_option = click.option(
    "--recording", metavar="ID", help="Take the turns that have this id."
)


table_options = together(
    click.option("--json", "layout", flag_value="json", help="Print JSON in place of the table."),
    click.option("--csv", "layout", flag_value="csv", help="Print CSV in place of the table."),
)


def aligned(rows: Sequence[Sequence[str]], names: int = 1) -> str:
    """A table whose first columns are names, and the others numbers."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join(
            [*map(str.ljust, row[:names], widths), *map(str.rjust, row[names:], widths[names:])]
        )
        for row in rows
    )


def number(value: float | None) -> str:
    return "-" if value is None else str(value) if isinstance(value, int) else f"{value:.2f}"


def prepare(output: Path | None, format: str | None, inputs: Iterable[object] = ()) -> str:
    """Refuse a bad output before the work starts, and return the name of its format."""
    format = formats.output_format(output, format)
    if output:
        check_outputs([output], inputs)
    return format


def emit(
    diarization: Diarization,
    output: Path | None,
    format: str,
    media: Path | None,
    confidence: bool = False,
) -> None:
    emit_text(
        formats.dumps(diarization, format, confidence, media, output and output.parent), output
    )


def emit_text(text: str, output: Path | None = None) -> None:
    if output:
        write_text(output, text)
    else:
        click.echo(text.encode(), nl=False)  # as bytes, to be UTF-8 in any locale
