"""What SRT and WebVTT share: times as people write them, and text that is not speech."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise
from pathlib import Path

from diarkit.core.turns import Seconds
from diarkit.errors import DiarkitError
from diarkit.formats.names import among_names
from diarkit.formats.text import seconds
from diarkit.runtime.reading import read_prose

TIME = r"(?:(\d{1,4}):)?(\d{1,4}):(\d\d?)(?:[.,:](\d{1,9}))?"
TIMING = re.compile(rf"^[ \t]*{TIME}[ \t]*[-\u2013\u2014]+ ?>[ \t]*{TIME}(?!\S)", re.MULTILINE)
BROKEN_TIMING = re.compile(r"\s*(-?\w*\d\w*:\S+\s*-+ ?>|.*-->\s*-?\d+:\d)")
NAME = re.compile(r"\[?([^:\n<>\[\]]{1,60})\]?:[ \xa0]")


def read_standard(path: Path) -> str:
    """The text of a file, with every cue's times as 00:00:00.000 --> 00:00:00.000."""
    text = read_prose(path).strip()
    for number, line in enumerate(text.split("\n"), 1):
        if BROKEN_TIMING.match(line) and not TIMING.match(line):
            raise DiarkitError(f"{path}, line {number}: {line[:40]!r} is not a pair of times")
    # Teams pads nothing, so its 0:0:2.90 has 90 milliseconds.
    unpadded = re.search(r"(?m)^\d+:(\d:\d+|\d+:\d)\.\d+ -->", text)
    pad = str.rjust if unpadded else str.ljust

    def time(hours: str, minutes: str, whole: str, fraction: str) -> Seconds:
        total = 3600 * int(hours or 0) + 60 * int(minutes) + int(whole)
        return seconds(f"{total}.{pad(fraction, 3, '0')}", str(path))

    def standard(timing: re.Match[str]) -> str:
        start, end = time(*timing.groups("")[:4]), time(*timing.groups("")[4:])
        return f"{clock(start)} --> {clock(max(start, end))}"

    return TIMING.sub(standard, text)


def clock(time: Seconds) -> str:
    minutes, milliseconds = divmod(round(time * 1000), 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"


def from_clock(time: str) -> Seconds:
    hours, minutes, rest = map(float, time.split(":"))
    return round(3600 * hours + 60 * minutes + rest, 3)


def spoken(texts: Sequence[str], plain: Callable[[str], str]) -> list[str]:
    """Each cue's marked-up text, less the lines that it repeats and the name that leads it."""
    return _without_names(_without_repeats(texts, plain))


def _without_repeats(texts: Sequence[str], plain: Callable[[str], str]) -> Sequence[str]:
    """In rolling captions, such as YouTube's, most cues start with the last one's last line."""
    cues = [[line for line in text.split("\n") if plain(line).strip()] for text in texts]
    repeats = [False] + [
        bool(before and lines) and plain(lines[0]).split() == plain(before[-1]).split()
        for before, lines in pairwise(cues)
    ]
    rolled = any(repeat and len(lines) > 1 for repeat, lines in zip(repeats, cues, strict=False))
    if not rolled or 2 * sum(repeats) < sum(map(bool, cues)):
        return texts
    return ["\n".join(lines[repeat:]) for repeat, lines in zip(repeats, cues, strict=True)]


def _without_names(texts: Sequence[str]) -> list[str]:
    """Zoom, WhisperX and our own SRT write the speaker first. Then most cues have a name."""
    leads = [NAME.match(text) for text in texts]
    names = among_names(lead[1] for lead in leads if lead)
    ends = [lead.end() if lead and lead[1] in names else 0 for lead in leads]
    named = sum(map(bool, ends))
    if named < 2 or 3 * named < 2 * sum(map(bool, texts)):
        return list(texts)
    return [text[end:] for text, end in zip(texts, ends, strict=True)]
