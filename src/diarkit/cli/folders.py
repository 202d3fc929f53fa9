"""A command on each recording of a folder, with a file for each in another folder."""

from collections.abc import Callable, Iterable
from pathlib import Path

import click
from tqdm import tqdm

from diarkit.errors import DiarkitError
from diarkit.formats import SUFFIXES
from diarkit.runtime.files import check_outputs
from diarkit.runtime.folders import files_in
from diarkit.tasks.collection.pairs import Pair, attempted


def check_folder(folder: Path) -> None:
    suffixes = [suffix.lower() for suffix in (*SUFFIXES, ".html", ".srt", ".vtt")]
    if folder.is_file() or (folder.suffix.lower() in suffixes and not folder.is_dir()):
        raise DiarkitError(f"{folder}: names a file; several recordings need a folder")


def for_each(
    pairs: list[Pair],
    work: Callable[[Pair, Path], object],
    folder: Path | None,
    suffix: str,
    overwrite: bool,
    inputs: Iterable[object],
) -> None:
    if folder is None:
        raise click.UsageError("give a folder for the results, with -o DIR")
    if click.get_current_context().params.get("recording"):
        raise click.UsageError("--recording picks from a file; a folder is done whole")
    check_folder(folder)
    outputs = {pair.name: folder / f"{pair.name}{suffix}" for pair in pairs}
    check_outputs(outputs.values(), files_in(*inputs), overwrite)
    quiet = click.get_current_context().params.get("quiet")
    with tqdm(pairs, unit="file", leave=False, disable=quiet or None) as bar:
        attempted(bar, lambda pair: work(pair, outputs[pair.name]))
