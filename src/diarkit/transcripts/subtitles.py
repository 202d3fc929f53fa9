"""What SRT and WebVTT share: reading through webvtt-py, without letting it lose any text."""

import io
import re
from collections import Counter
from itertools import pairwise
from pathlib import Path

from webvtt import Caption, WebVTT
from webvtt.models import Timestamp

from diarkit.errors import DiarkitError
from diarkit.formats.text import read_text, reading, span
from diarkit.turns import Seconds

TIMES = re.compile(r"\s*\d+:[\d:.,]+\s*-+ ?>")


def parse(path: Path, format: str) -> WebVTT:
    text = read_text(path).rstrip()
    if not text:
        return WebVTT()
    if format == "srt":  # in WebVTT a line of spaces is part of its cue, and YouTube writes them
        text = "\n".join(line.rstrip() for line in text.split("\n"))
    with reading(path, format.upper()):
        document = WebVTT.from_buffer(io.StringIO(text.lstrip()), format)
        if format == "vtt":
            _ = document.content  # it reads some broken comments and styles that it won't write
    _check_nothing_lost(path, text, document)
    return document


def _check_nothing_lost(path: Path, text: str, document: WebVTT) -> None:
    """Like a player, the library skips a cue that it cannot read, or takes it for more text."""
    kept = Counter(line for cue in document.captions for line in (cue.identifier, *cue.lines))
    aside, previous = False, ""
    for number, (line, following) in enumerate(pairwise([*text.split("\n"), ""]), 1):
        if not previous.strip():
            aside = line.lstrip().startswith(("WEBVTT", "NOTE", "STYLE", "REGION"))
        is_index = line.strip().isdigit() and TIMES.match(following) is not None
        previous, is_text = line, not is_index and kept[line] > 0
        kept[line] -= is_text
        if TIMES.match(line):
            aside, fine = False, not is_text
        else:
            fine = is_text or is_index or aside or not line.strip()
        if not fine:
            raise DiarkitError(
                f"{path}, line {number}: {line[:40]!r} is in no cue with valid times"
            )


def times(caption: Caption, path: Path) -> tuple[Seconds, Seconds]:
    start, end = (time.in_milliseconds() / 1000 for time in (caption.start_time, caption.end_time))
    return span(start, end, f"{path}, the cue at {caption.start}")


def clock(time: Seconds) -> str:
    return str(Timestamp.from_seconds(time))
