"""Talk statistics of files and folders of turns."""

from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path

from diarkit.core.turns import Diarization
from diarkit.errors import attempting, fail
from diarkit.formats.belonging import all_turns
from diarkit.runtime.files import PathLike
from diarkit.scoring.talk import Talk, measure_talk


def stats(*turns: Diarization | PathLike, pooled: bool = False) -> Talk:
    """Measure each recording and each of its speakers, in diarizations, files and folders.

    `pooled` adds up each person over all the recordings.
    """
    found: dict[str, Diarization] = {}
    for diarization, origin in _gathered(turns):
        if found.setdefault(diarization.recording, diarization) is not diarization:
            fail(origin, f"recording {diarization.recording} is given twice")
    return measure_talk(list(found.values()), pooled)


def _gathered(sources: tuple[Diarization | PathLike, ...]) -> Iterator[tuple[Diarization, object]]:
    for source in sources:
        if isinstance(source, Diarization):
            yield source, "the turns given"
            continue
        with attempting(source) if len(sources) > 1 else nullcontext():
            yield from all_turns(Path(source))
