"""A dialogue to read: a paragraph for each stretch of one speaker, with its time."""

from itertools import groupby

from diarkit.formats.transcripts.cues import Transcript, lines_of


def dumps(transcript: Transcript) -> str:
    spoken = (cue for cue in transcript.cues if cue.text.strip())
    paragraphs = []
    for speaker, group in groupby(spoken, lambda cue: cue.speaker):
        cues = list(group)
        minutes, seconds = divmod(int(cues[0].start), 60)
        text = " ".join(line.strip() for cue in cues for line in lines_of(cue.text))
        paragraphs.append(
            f"[{minutes // 60:02}:{minutes % 60:02}:{seconds:02}] {speaker}: {text}\n"
        )
    return "\n".join(paragraphs)
