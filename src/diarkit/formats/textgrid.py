"""Praat's TextGrid. An interval with a label is speech; points are ignored.

Praat reads only the strings and free-standing numbers of a file, which makes its long and short
forms one. So does this reader: praatio's drops minus signs and refuses much that Praat writes.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from praatio.utilities.textgrid_io import getTextgridAsStr

from diarkit.core.intervals import speaker_spans
from diarkit.core.turns import Diarization
from diarkit.errors import DiarkitError
from diarkit.formats.tiers import Mark, from_marks
from diarkit.runtime.reading import read_prose, reading

VALUE = re.compile(r'"((?:[^"]|"")*+)"|(?<![^\s=])([-+.\d][^\s!"]*)|!.*')  # ! starts a comment


def read(path: Path) -> dict[str, Diarization]:
    text = read_prose(path)
    values = (
        float(found[2]) if found[2] else found[1].replace('""', '"')
        for found in VALUE.finditer(text)
        if found.lastindex
    )
    with reading(path, "TextGrid"):
        try:
            marks = [mark for mark in _intervals(values) if mark.label.strip()]
        except StopIteration:
            raise DiarkitError(f"{path}: is not a whole TextGrid; is it cut short?") from None
        return {"": Diarization("", from_marks(path, marks))}


def _intervals(values: Iterator[Any]) -> list[Mark]:
    def take(count: int) -> list[Any]:
        return [next(values) for _ in range(count)]

    chronological = "chronological" in str(next(values, ""))
    if not chronological and next(values, "") != "TextGrid":
        raise ValueError("in Praat, save it as a text file")
    take(2)  # the time domain
    tiers, marks = [], []

    def read_item(kind: str, tier: str) -> None:
        if kind == "IntervalTier":
            marks.append(Mark(*take(3), tier))  # type: ignore[call-arg]
        else:
            take(2)

    for _ in range(int(next(values))):
        tiers.append(take(4)[:2])
        for _ in range(0 if chronological else int(next(values))):
            read_item(*tiers[-1])
    for number in values:
        if not chronological:
            raise ValueError("it holds more than its sizes say")
        read_item(*tiers[int(number) - 1])
    return marks


def dumps(diarization: Diarization) -> str:
    # Praat wants some time and a tier, even when nobody spoke.
    extent = {"xmin": 0, "xmax": max((turn.end for turn in diarization.turns), default=1)}
    entries = {
        name: [(start, end, name) for start, end in spans.tolist()]
        for name, spans in speaker_spans(diarization).items()
    } or {"speakers": []}
    tiers = [
        {"class": "IntervalTier", "name": name, "entries": intervals, **extent}
        for name, intervals in entries.items()
    ]
    return getTextgridAsStr({"tiers": tiers, **extent}, "long_textgrid", includeBlankSpaces=True)
