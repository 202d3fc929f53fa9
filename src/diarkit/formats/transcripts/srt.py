"""SubRip. It has no field for a speaker, so the name leads the text."""

import re
from pathlib import Path

from diarkit.errors import DiarkitError
from diarkit.formats.transcripts.cues import Cue, Transcript, lines_of
from diarkit.formats.transcripts.subtitles import clock, from_clock, read_standard, spoken

# SubRip cannot escape anything, so only what players take for styling is not text.
STYLING = re.compile(r"</?[biu]>|</font>|<font [^<>]*>|\{\\an\d\}", re.IGNORECASE)


def read(path: Path) -> Transcript:
    """A cue is all that follows its times, so neither numbers nor blank lines need be in order."""
    text = read_standard(path)
    # A file that lacks its last line break runs into the first number of one joined to it.
    number = r"(?:^ *\d+|1) *\n" if re.match(r"\d+ *\n", text) else r"^ *\d+ *\n"
    head, *parts = re.split(rf"(?m)(?:{number})?^(\d+:\S+) --> (\S+).*$", text)
    if head.strip():
        raise DiarkitError(f"{path}: is not valid SRT: {head.strip()[:40]!r} is in no cue")
    texts = spoken(["\n".join(map(str.rstrip, lines_of(body))) for body in parts[2::3]], _plain)
    cues = (
        Cue(from_clock(start), from_clock(end), _plain(text), original=text)
        for start, end, text in zip(parts[::3], parts[1::3], texts, strict=True)
        if text
    )
    return Transcript(tuple(cues))


def _plain(text: str) -> str:
    return STYLING.sub("", text)


def dumps(transcript: Transcript) -> str:
    blocks = []
    for number, cue in enumerate(transcript.cues, 1):
        timing = f"{clock(cue.start)} --> {clock(cue.end)}".replace(".", ",")
        text = "\n".join(lines_of(cue.original if isinstance(cue.original, str) else cue.text))
        blocks.append(f"{number}\n{timing}\n{cue.speaker}: {text}\n\n")
    return "".join(blocks)
