"""SubRip. It has no field for a speaker, so the name leads the text."""

import re
from pathlib import Path

from diarkit.transcripts.cues import Cue, Transcript, lines_of
from diarkit.transcripts.subtitles import clock, parse, times

# SubRip cannot escape anything, so only what players take for styling is not text.
STYLING = re.compile(r"</?[biu]>|</font>|<font [^<>]*>|\{\\an\d\}", re.IGNORECASE)


def read(path: Path) -> Transcript:
    cues = (
        Cue(*times(caption, path), STYLING.sub("", caption.raw_text), original=caption.raw_text)
        for caption in parse(path, "srt").captions
    )
    return Transcript(tuple(cues))


def dumps(transcript: Transcript) -> str:
    """Not through webvtt-py, whose writer drops any text between < and >."""
    blocks = []
    for number, cue in enumerate(transcript.cues, 1):
        timing = f"{clock(cue.start)} --> {clock(cue.end)}".replace(".", ",")
        text = "\n".join(lines_of(cue.original if isinstance(cue.original, str) else cue.text))
        blocks.append(f"{number}\n{timing}\n{cue.speaker}: {text}\n\n")
    return "".join(blocks)
