"""Audacity's label track, for File > Import > Labels: start, end and text, with tabs between."""

from diarkit.core.turns import Diarization


def dumps(diarization: Diarization) -> str:
    return "".join(f"{t.start:.6f}\t{t.end:.6f}\t{t.speaker}\n" for t in diarization.turns)
