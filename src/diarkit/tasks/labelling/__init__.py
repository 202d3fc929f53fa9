"""Speakers put on an existing transcript."""

import math
from dataclasses import replace
from pathlib import Path

from diarkit.core.turns import Diarization, Seconds
from diarkit.errors import DiarkitError
from diarkit.formats import transcripts
from diarkit.formats.belonging import turns_of
from diarkit.formats.transcripts import Transcript
from diarkit.runtime.files import PathLike, check_outputs, write_text
from diarkit.tasks.labelling.fitting import Fit
from diarkit.tasks.labelling.speakers import assign


def label(
    turns: Diarization | PathLike,
    transcript: PathLike,
    output: PathLike | None = None,
    *,
    format: str | None = None,
    recording: str | None = None,
    max_line_length: int | None = None,
    max_duration: Seconds | None = None,
) -> Transcript:
    """Give a speaker to each cue and word of an SRT, WebVTT or Whisper JSON file.

    A cue with word times is split where the speaker changes. The result is also written to
    `output`, if given, in `format` or else that of its suffix. Out of a file of turns with several
    recordings, `recording` picks one; by default, the one that the transcript is named after.
    For subtitles, cues are also split to last `max_duration`, and to fill two lines, at most.
    """
    transcript, output = Path(transcript), None if output is None else Path(output)
    plain = transcripts.read(transcript)
    if output:
        format = transcripts.output_format(output, format)
        check_outputs([output], [transcript, turns])
    if (max_line_length or max_duration) and format in ("json", "txt"):
        raise DiarkitError("limits on lines and durations are for subtitles: write .srt or .vtt")
    turns = turns_of(turns, transcript, recording, any_lone=True, quiet=True)
    if plain.cues and not turns.turns:
        raise DiarkitError(f"recording {turns.recording} has no turns, so nobody to name")
    fit = Fit(max_line_length or math.inf, max_duration or math.inf, name_shown=format != "vtt")
    cues = (fitted for cue in assign(plain.cues, turns) for fitted in fit.cues(cue))
    labelled = replace(plain, cues=tuple(cues))
    if output:
        write_text(output, transcripts.dumps(labelled, format or "txt"))
    return labelled
